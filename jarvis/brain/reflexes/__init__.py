"""The everyday commands, which need no model and no network. docs/things-to-say.md lists them."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from jarvis.brain.reflexes import book, phrases, questions
from jarvis.brain.reflexes.actions import ACTIONS
from jarvis.brain.reflexes.book import SLOT, Entry
from jarvis.brain.reflexes.meaning import by_meaning
from jarvis.brain.reflexes.request import Match, Request
from jarvis.brain.reflexes.scene import Ask, Call, Declined, NotMine, Scene
from jarvis.core.home import Home
from jarvis.memory.conversation import Conversations
from jarvis.speech.completeness import interjection
from jarvis.tools.base import Context

LONGEST_REQUEST_CHARACTERS = 300
# With fewer words there is too little around a near miss to vouch for it.
WORDS_TO_FORGIVE_ONE = 3

_NEVER_A_REFLEX = re.compile(r"\n|(?<!\w)-\d")


def match(home: Home, text: str, language: str, spoken: bool = True) -> Match | None:
    """The reflex that the whole request is word for word, if any. Only `spoken` text may hold a near miss."""
    request = _request(home, text, language)
    return next(_exact(home, request, spoken), None) if request else None


def candidates(context: Context, text: str, spoken: bool = True, after_a_question: bool = False) -> Iterator[Match]:
    """What the request may be, the surest first: an answer, an exact reflex, a reflex by meaning. Changes nothing.

    After a question of the model's, a fragment such as "5 minutes" is its answer and no command.
    """
    if not (request := _request(context.home, text, context.language)):
        return
    left = questions.left_for(context)
    if left and (found := questions.sure_answer(left, request)):
        yield found
    found_in = _exact_then_by_meaning(context.home, request, spoken)
    yield from (each for each in found_in if not (after_a_question and "is_fragment" in each.slots))
    if left and (found := questions.free_answer(left, request)):
        yield found


def perform(match: Match, context: Context, call: Call, commit: Callable[[], None] = lambda: None) -> str | None:
    """Acts, and returns the reply, or None to leave it to the model.

    `call` runs a tool by name, and `commit` returns once the turn is known to be wanted.
    """
    earlier = questions.left_for(context)
    scene = Scene(context, match.slots, call, earlier.slots if earlier else {})
    left: dict[str, Any]
    try:
        reply = ACTIONS[match.entry.do](scene) if match.entry.do else _use_and_reply(match.entry, scene)
        left = {"slots": scene.kept} if scene.kept else {}
    except Ask as ask:
        reply, left = str(ask), {"slots": {**match.slots, **ask.known}, "wanted": ask.slot, "choices": ask.choices}
    except Declined as declined:
        return str(declined)
    except NotMine:
        return None
    if earlier and match.entry.do == "repeat":  # A question that is said again still takes its answer.
        match, left = Match(earlier.entry), earlier.model_dump(include={"slots", "wanted", "choices"})
    if left and context.turn:
        commit()
        questions.leave(
            context, questions.Left(turn=context.turn, at=context.now().timestamp(), entry=match.entry, **left)
        )
    return reply


def preload(home: Home, language: str) -> None:
    """Loads the embedding model too, which has no threads and so outlives a fork."""
    from jarvis.brain.reflexes import classifier

    match(home, "what time is it in two words", language)
    classifier.preload(home, book.built_in(language))


def train(home: Home, language: str) -> None:
    """Spares the first request by meaning the seconds of training."""
    from jarvis.brain.reflexes import classifier

    classifier.load(home, book.built_in(language))


def check(home: Home, language: str) -> None:
    """Raises JarvisError for a mistake in the owner's file, which `match` goes on without."""
    book.load(home, language)


def _request(home: Home, text: str, language: str) -> Request | None:
    text = text.strip()
    if len(text) > LONGEST_REQUEST_CHARACTERS or _NEVER_A_REFLEX.search(text):
        return None
    return Request(text, book.built_in(language))


def _exact_then_by_meaning(home: Home, request: Request, spoken: bool) -> Iterator[Match]:
    yield from _exact(home, request, spoken)
    if (found := by_meaning(home, request)) and _applies(found, home, request.text):
        yield found


def _exact(home: Home, request: Request, spoken: bool) -> Iterator[Match]:
    """Exact before near, then the owner's first, then the one that leaves least to free text."""
    forgiving = spoken and bool(request.words) and min(request.ends) - max(request.starts) >= WORDS_TO_FORGIVE_ONE
    matcher, fits = replace(request.matcher, forgiving=forgiving), []
    for reflex in request.book.reflexes:
        if (reading := request.whole(reflex.say, matcher)) and not request.is_barred(reflex, reading):
            slipped, free_words = phrases.rank(reading)
            fits.append(((slipped, -1 if reflex.is_owners else free_words), request.match(reflex.entry, reading)))
    yield from (found for _, found in sorted(fits, key=lambda fit: fit[0]) if _applies(found, home, request.text))
    if interjection(request.text, request.book.language) == "stop":
        yield Match(Entry(say=[request.text], do="stop"))


def _applies(match: Match, home: Home, text: str) -> bool:
    """For the model after all: "go on" with nothing cut, "volume 150" and "remember that film?"."""
    action, slots = match.entry.do, match.slots
    if action == "go_on":
        return bool(Conversations(home).unheard())
    if action and (slots.get("duration") == 0 or ("number" in slots and not _fits(action, slots["number"]))):
        return False
    return action != "remember" or (" " in slots["text"] and not text.endswith("?"))


def _fits(action: str, number: float) -> bool:
    return isinstance(number, int) and (number <= 100 or action in ("tick_off", "remove_from_list"))


def _use_and_reply(entry: Entry, scene: Scene) -> str:
    result = scene.use(entry.tool, _filled(entry.arguments, scene.slots)) if entry.tool else ""
    spoken = {name: scene.duration(value) if name == "duration" else value for name, value in scene.slots.items()}
    return str(_filled(entry.reply, spoken)) or result


def _filled(template: Any, slots: Mapping[str, Any]) -> Any:
    """A string that is only a slot takes the slot's type. What was said is never read as a template itself."""
    if isinstance(template, dict):
        return {key: _filled(value, slots) for key, value in template.items()}
    if isinstance(template, list):
        return [str(_filled(value, slots)) if isinstance(value, str) else value for value in template]
    if not isinstance(template, str):
        return template
    whole = SLOT.fullmatch(template)
    return slots[whole[1]] if whole else SLOT.sub(lambda slot: str(slots[slot[1]]), template)
