"""The basics in a language that has no folder, from the sentences and replies of `home-assistant-intents`.

A skill takes part with a module `basics`, whose INTENTS name a function for each of Home Assistant's intents. Its
parameters are the slots that it takes, and a sentence with any other slot is not taken.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from jarvis.core import skills
from jarvis.core.errors import Unclear
from jarvis.core.turn import Intent, ToolResult
from jarvis.understanding.actions import Call, Step
from jarvis.understanding.known import Known
from jarvis.understanding.recognizer import Match

if TYPE_CHECKING:
    from hassil import Intents, RecognizeResult

LONGEST_FREE_TEXT_WORDS = 4
LONGEST_FREE_TEXT_CHARACTERS = 40

_ALIASES = {"no": "nb", "zh": "zh-CN"}
_HERE = "here"
"""Stands for the room that a sentence about "the" player presumes."""


@dataclass(frozen=True)
class Phrasebook:
    """What he can say in such a language."""

    language: str
    intent: str = ""
    response: str = "default"

    def reply(self, **slots: object) -> str:
        """The intent's own reply. Empty if it has none, or needs more than these slots."""
        return _rendered(_written(self.language)["responses"]["intents"].get(self.intent, {}).get(self.response), slots)

    def error(self, key: str) -> str:
        errors = _written(self.language)["responses"]["errors"]
        return _rendered(errors.get(key), {}) or _rendered(errors.get("no_intent"), {})

    def after(self, call: Call, reply: Callable[[Any], str] | None = None, missing: str = "handle_error") -> Call:
        """The call, told by `reply` from its typed result. `missing` is the error for nothing to act on."""

        def tell(result: ToolResult) -> str:
            if result.is_error:
                is_unclear = isinstance(result.error, Unclear) and bool(result.error.choices)
                return self.error("multiple_timers_matched" if is_unclear else missing)
            return reply(result.value) if reply else self.reply()

        return replace(call, tell=tell, may_fail=True)

    def duration(self, seconds: float) -> str:
        from babel.units import format_unit

        minutes, rest = divmod(round(seconds), 60)
        counts = {"hour": minutes // 60, "minute": minutes % 60, "second": rest}
        return " ".join(format_unit(n, f"duration-{unit}", locale=self.locale) for unit, n in counts.items() if n)

    def series(self, items: list[str]) -> str:
        from babel.lists import format_list

        return format_list(items, locale=self.locale)

    def parts(self, text: str) -> list[str]:
        """At the language's "and", if that is a word by itself."""
        joiner = self.series(["", ""])
        return [part.strip() for part in (text.split(joiner) if joiner[:1] == joiner[-1:] == " " else [text])]

    @property
    def locale(self) -> str:
        return (code_of(self.language) or "en").replace("-", "_")


def code_of(language: str) -> str | None:
    from home_assistant_intents import get_languages

    return code if (code := _ALIASES.get(language, language)) in get_languages() else None


def intents_of(language: str) -> set[str]:
    """Those that he takes in that language."""
    return set(_intents(language).intents) if code_of(language) else set()


def recognize(text: str, known: Known) -> Match | None:
    """The intent that leaves least to free text, if the rest is plainly a name and no second request."""
    if not code_of(known.language):
        return None
    # A pause inside may mark a repair, and hassil drops it from free text.
    has_a_pause = bool(re.search(r"[,;:，、]", text))
    for found in sorted(_readings(text, known.language), key=lambda each: -each.text_chunks_matched):
        plan = _plans()[found.intent.name]
        slots = {name: slot.value for name, slot in found.entities.items() if slot.value != _HERE}
        free = [slot.text.strip() for slot in found.entities.values() if slot.is_wildcard]
        if free and has_a_pause:
            continue
        if slots.keys() <= inspect.signature(plan).parameters.keys() and all(
            _is_a_name(t, known.language) for t in free
        ):
            book = Phrasebook(known.language, found.intent.name, found.response or "default")
            if step := plan(known, book, **slots):
                return Match(Intent(found.intent.name), [step])
    return None


def _is_a_name(text: str, language: str) -> bool:
    words = text.split()
    is_short = 0 < len(words) <= LONGEST_FREE_TEXT_WORDS and len(text) <= LONGEST_FREE_TEXT_CHARACTERS
    if not is_short or re.search(r"\s\d", text):  # A number after the first word may be a time.
        return False
    return not any(next(_readings(" ".join(words[at:]), language), None) for at in range(1, len(words)))


def _readings(text: str, language: str) -> Iterator["RecognizeResult"]:
    from hassil import recognize_all

    return iter(recognize_all(text, _intents(language), intent_context={"area": _HERE}, language=code_of(language)))


@cache
def _plans() -> Mapping[str, Callable[..., Step | None]]:
    return {name: plan for module in skills.modules("basics").values() for name, plan in module.INTENTS.items()}


@cache
def _written(language: str) -> Mapping[str, Any]:
    from home_assistant_intents import get_intents

    return get_intents(code_of(language) or "en") or {}


@cache
def _intents(language: str) -> "Intents":
    """Without the sentences that name a device or a room."""
    from hassil import Intents

    written, kept = _written(language), {}
    for name, intent in written["intents"].items():
        usable = [each for each in intent["data"] if not _needs_a_home(name, each)]
        if name in _plans() and usable:
            kept[name] = {"data": usable}
    nothing: dict[str, Any] = {name: {"values": []} for name in ("area", "floor", "name")}
    return Intents.from_dict({**written, "intents": kept, "lists": nothing | written.get("lists", {})})


def _needs_a_home(intent: str, sentences: Mapping[str, Any]) -> bool:
    named = set(sentences.get("metadata", {}).get("slot_combination", "").split("_"))
    return bool(named & {"area", "floor", "command"}) or ("name" in named and "Timer" not in intent)


def _rendered(template: str | None, slots: Mapping[str, object]) -> str:
    from jinja2 import TemplateError
    from jinja2.sandbox import SandboxedEnvironment

    try:
        return " ".join(SandboxedEnvironment().from_string(template or "").render(slots=slots).split())
    except TemplateError:
        return ""
