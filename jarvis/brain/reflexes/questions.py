"""What one reflex leaves for the next turn: a question that waits for its answer, or what "it" means."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from jarvis.brain.reflexes.book import Entry
from jarvis.brain.reflexes.request import Match, Request
from jarvis.brain.reflexes.slots import FREE
from jarvis.core import files
from jarvis.dialogue.answers import yes_or_no
from jarvis.memory.naming import matches
from jarvis.times import parse_duration, read_when
from jarvis.times.numbers import ordinals
from jarvis.times.words import Words, split
from jarvis.tools.base import Context

PATIENCE_SECONDS = 120
MOST_KEPT = 16
"""Each room has a conversation of its own."""


class Left(BaseModel):
    turn: str
    at: float
    entry: Entry
    slots: dict[str, Any]
    wanted: str = ""
    """The answer is the phrase `answer_WANTED`."""
    choices: dict[str, dict[str, Any]] = {}
    """Or else one of these, which stand for slots."""

    def filled(self, slots: Mapping[str, Any]) -> Match:
        return Match(self.entry, {**self.slots, **slots})


class _File(BaseModel):
    left: list[Left]


def leave(context: Context, left: Left) -> None:
    """On disk, since a cancel between two turns replaces this process."""
    with files.locked(path := context.home.run / "reflex.json"):
        files.replace(path, _File(left=[*_read(context), left][-MOST_KEPT:]).model_dump_json())


def left_for(context: Context) -> Left | None:
    """Any other turn in between, or a long wait, drops it."""
    now = context.now().timestamp()
    fresh = (left for left in reversed(_read(context)) if 0 <= now - left.at < PATIENCE_SECONDS)
    return next((left for left in fresh if left.turn == context.previous_turn), None)


def _read(context: Context) -> list[Left]:
    try:
        return _File.model_validate(files.read_json(context.home.run / "reflex.json")).left
    except ValidationError:
        return []


def sure_answer(left: Left, request: Request) -> Match | None:
    """One that can be nothing else, and so goes before any new request."""
    said = yes_or_no(request.text, request.book.language)
    if said in left.choices:
        return left.filled(left.choices[said or ""])
    if said == "no" and (left.choices or left.wanted):
        return Match(Entry(say=[request.text], do="drop_question"))
    if (name := _chosen([name for name in left.choices if name not in ("yes", "no")], request)) is not None:
        return left.filled(left.choices[name])
    slots = _wanted(left, request)
    return left.filled(slots) if slots and not slots.keys() & FREE else None


def free_answer(left: Left, request: Request) -> Match | None:
    """Any words at all, unless they read like another request."""
    if (
        request.text.endswith("?")
        or yes_or_no(request.text, request.book.language)
        or request.whole(request.book.phrases["new_request"])
    ):
        return None
    return left.filled(slots) if (slots := _wanted(left, request)) else None


def _wanted(left: Left, request: Request) -> dict[str, Any]:
    reading = left.wanted and request.whole(request.book.phrases[f"answer_{left.wanted}"])
    return request.slots(reading) if reading else {}


def _chosen(names: list[str], request: Request) -> str | None:
    """By its words, by its length or time however that is spelled, or as "the second"."""
    if not names or not (reading := request.whole(request.book.phrases["answer_choice"])):
        return None
    said = request.slots(reading)["text"]
    found, sure = matches(said, names, str, request.book.language)
    alike = [name for name in names if _same_time(said, name)]
    if len(fitting := alike or found * sure) == 1:
        return fitting[0]
    words = Words(split(said), request.book.language)
    places = [*ordinals(words, 0), *((end, len(names)) for end in words.past("common.last", 0))]
    return next((names[place - 1] for end, place in places if end == len(words.words) and place <= len(names)), None)


def _same_time(said: str, name: str) -> bool:
    if seconds := parse_duration(said):
        return seconds == parse_duration(name)
    heard, named = read_when(said), read_when(name)
    if not (heard and named and heard.clocks and named.clocks):
        return False
    one, other = heard.clocks[0], named.clocks[0]
    return (one.hour - other.hour) % (24 if one.is_sure else 12) == 0 and one.minute == other.minute
