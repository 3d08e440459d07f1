"""The shape of what Jarvis knows about a language, to tell whether more is coming.

The patterns run on `words.plain` text, and the first rule that fits the whole of it gives the verdict.
"""

import re
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["complete", "unsure", "unfinished"]


@dataclass(frozen=True)
class TurnRules:
    preamble: re.Pattern[str]
    """What people say before the request itself."""
    stop: re.Pattern[str]
    backchannel: re.Pattern[str]
    ring_answer: re.Pattern[str]
    """What is said to something that rings, besides "stop"."""
    fresh_start: re.Pattern[str]
    """The start of something that stands by itself."""
    rules: tuple[tuple[Verdict, re.Pattern[str]], ...]


def grammar(
    *,
    preamble: str,
    stop: str,
    polite: str,
    backchannel: str,
    ring_answer: str,
    fresh_start: str,
    rules: list[tuple[Verdict, str]],
) -> TurnRules:
    stops, padding = any_of(stop), any_of(polite)
    return TurnRules(
        re.compile(rf"(?:{any_of(preamble)} )*"),
        re.compile(rf"(?:{padding} )*{stops}(?: (?:{stops}|{padding}))*"),
        re.compile(rf"{any_of(backchannel)}(?: {any_of(backchannel)}){{0,3}}"),
        re.compile(rf"(?:(?:{padding}|{stops}) )*(?:{ring_answer})(?: {padding})*"),
        re.compile(rf"(?:{fresh_start})(?: |$)"),
        # In a rule, ~ stands for any words or none, with their trailing space.
        tuple((verdict, re.compile(rule.replace("~", r"(?:\S+ )*"))) for verdict, rule in rules),
    )


def any_of(phrases: str) -> str:
    """A regular expression for any of the phrases, which are written a space apart with _ for their own spaces."""
    return "(?:" + "|".join(phrases.split()).replace("_", " ") + ")"
