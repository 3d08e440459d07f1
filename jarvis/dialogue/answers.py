"""Whether some words answer the pending question, and with what."""

import re
from dataclasses import replace
from typing import Any, Literal

from jarvis import languages
from jarvis.core.turn import Intent
from jarvis.dialogue.state import PendingQuestion
from jarvis.memory.naming import matches
from jarvis.times.clocks import Clock, clocks
from jarvis.times.numbers import durations, ordinals, whole_numbers
from jarvis.understanding import pieces
from jarvis.understanding.recognizer import Recognizer
from jarvis.understanding.utterance import Placed

YesOrNo = Literal["yes", "always", "no"]


def yes_or_no(said: str, language: str) -> YesOrNo | None:
    """What these words are, if they are a plain answer and nothing more."""
    words = " ".join(re.findall(r"\w+", said.casefold()))
    yes, always, no, courtesy, noted = (
        languages.words(language, f"consent.{name}") for name in ("yes", "always", "no", "courtesy", "noted")
    )

    def is_only(kind: str, filler: str) -> bool:
        return bool(re.fullmatch(rf"(?:(?:{filler}) ){{0,3}}(?:{kind})(?: (?:{kind}|{filler})){{0,4}}", words))

    if "?" in said or re.fullmatch(noted, words):
        return None
    if is_only(yes, courtesy):
        return "yes"
    return "always" if is_only(always, f"{yes}|{courtesy}") else "no" if is_only(no, courtesy) else None


def sure(recognizer: Recognizer, question: PendingQuestion, text: str) -> Intent | None:
    """The intent as an answer completes it that can be nothing else, and so goes before any new request."""
    intent, names = question.intents[question.about], [name for name in question.choices if name not in ("yes", "no")]
    name: str | None = yes_or_no(text, recognizer.known.language)
    if name not in question.choices:
        name = _chosen(recognizer, names, text)
    if name is None:
        return _with_slot(recognizer, question, text, is_free=False)
    chosen: dict[str, Any] = question.choices[name]
    if question.step:
        return replace(intent, chosen=intent.chosen | {question.step: intent.chosen.get(question.step, {}) | chosen})
    return replace(intent, arguments=intent.arguments | chosen)


def free(recognizer: Recognizer, question: PendingQuestion, text: str) -> Intent | None:
    """Any words at all, unless they read like another request, or like none."""
    is_other = text.endswith("?") or yes_or_no(text, recognizer.known.language) or recognizer.is_all(text, "no_answer")
    return None if is_other else _with_slot(recognizer, question, text, is_free=True)


def _with_slot(recognizer: Recognizer, question: PendingQuestion, text: str, *, is_free: bool) -> Intent | None:
    intent, heard = question.intents[question.about], recognizer.heard(text)
    action, scope = recognizer.grammar.actions[intent.action], recognizer.grammar.scopes[intent.action]
    phrase = scope.phrases.get(f"answer_{question.slot}")
    if not phrase or not (reading := heard.whole(phrase)) or bool(reading.free) != is_free:
        return None
    if any(recognizer.is_suspect(heard, filled.words, intent.action) for filled in reading.free.values()):
        return None
    if is_free and action.free_text == "items" and recognizer.is_all(text, "no_name"):
        return None
    slots = heard.slots(reading)
    for name, said in slots.items():
        # "Tomorrow", and then "at 7".
        both = f"{intent.slots.get(name, '')} {said}".strip()
        slots[name] = both if name not in reading.free and scope.slots[name].value(both, recognizer.known) else said
    return replace(intent, slots=intent.slots | slots) if all(map(action.takes, slots)) else None


def _chosen(recognizer: Recognizer, names: list[str], text: str) -> str | None:
    """By its words, by its length or time however that is spelled, or by its place: "the second", "number 1"."""
    heard = recognizer.heard(text)
    if not names or not (reading := heard.whole(recognizer.grammar.common.phrases["answer_choice"])):
        return None
    said = recognizer.heard(heard.slots(reading)["text"])
    found, is_sure = matches(said.text, names, str, recognizer.known.language)
    alike = [name for name in names if _same_time(said, recognizer.heard(name))]
    if len(fitting := alike or (found if is_sure else [])) == 1:
        return fitting[0]
    words = said.words
    places = [*ordinals(words, 0), *((end, len(names)) for end in words.past("common.last", 0))]
    places += [place for at in words.past("common.number", 0) for place in whole_numbers(words, at)]
    return next((names[place - 1] for end, place in places if end == said.size and 0 < place <= len(names)), None)


def _same_time(said: Placed, name: Placed) -> bool:
    def held(kind: pieces.Kind, placed: Placed) -> list[Any]:
        spans = pieces.spans(kind, placed)
        return [value for span in spans for end, value in kind(placed.words, span.start) if end == span.stop]

    def is_same(one: Clock, other: Clock) -> bool:
        return (one.hour - other.hour) % (24 if one.is_sure else 12) == 0 and one.minute == other.minute

    if pieces.is_one(durations, said):
        return held(durations, said)[0] in held(durations, name)
    start = max(said.words.maybe_past("common.leads", 0))
    return pieces.is_one(clocks, said, start) and any(
        is_same(held(clocks, said)[0], other) for other in held(clocks, name) if not other.is_bare
    )
