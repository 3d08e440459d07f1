"""SUGGESTIONS.md: changes that a dream may only propose. Nothing comes of one until the owner accepts it."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, cast

from jarvis import settings
from jarvis.core import files, soul
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.memory import routines
from jarvis.memory.sheet import Sheet, editing
from jarvis.memory.text import one_line
from jarvis.skills.lists.store import Todos

Kind = Literal["soul", "allow", "routine", "todo"]

LIMIT_BYTES = files.MEGABYTE
HEADER = (
    "# Suggestions",
    "",
    "<!-- suggestions v1: decide with `jarvis suggestions`. An edit here applies none. -->",
    "",
)
EFFECTS: dict[Kind, str] = {
    "soul": "Add to SOUL.md",
    "allow": "Let him run without asking",
    "routine": "Add the routine",
    "todo": "Add the todo",
}

_LINE = re.compile(r"\s*[-*+•]\s*\[(open|accepted|rejected)\]\s*(soul|allow|routine|todo)\s*:(.+)", re.IGNORECASE)
_WHY = " -- because "


class Suggestion(NamedTuple):
    kind: Kind
    text: str
    why: str = ""
    state: str = "open"

    def line(self) -> str:
        return f"- [{self.state}] {self.kind}: {self.text}" + (f"{_WHY}{self.why}" if self.why else "")


def make(kind: Kind, text: str, why: str) -> Suggestion:
    """Refuses one that could not be applied."""
    if not (text := one_line(text, 400)) or _WHY in f"{text} ":
        raise JarvisError("A suggestion needs a text, with its reason kept apart.")
    if kind == "routine":
        routines.parse_line(text)
    return Suggestion(kind, text, one_line(why, 300))


class Suggestions:
    """Numbers count every suggestion in the file, so deciding on one renumbers no other."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.path = home.memory / "SUGGESTIONS.md"

    def read(self) -> list[Suggestion]:
        return [*_found(Sheet(self.path, LIMIT_BYTES)).values()]

    def add(self, suggestions: Iterable[Suggestion]) -> int:
        """Returns how many were new. What was rejected once is not proposed again."""
        with editing(self.path, LIMIT_BYTES) as sheet:
            known = {(each.kind, each.text.casefold()) for each in _found(sheet).values()}
            new = {key: each.line() for each in suggestions if (key := (each.kind, each.text.casefold())) not in known}
            if new:
                sheet.lines = [*(sheet.lines or HEADER), *new.values()]
        return len(new)

    def decide(self, number: int, *, accept: bool) -> Suggestion:
        with editing(self.path, LIMIT_BYTES) as sheet:
            found = [*_found(sheet).items()]
            if not 1 <= number <= len(found) or found[number - 1][1].state != "open":
                raise JarvisError(f"There is no open suggestion {number}: `jarvis suggestions` lists them.")
            place, suggestion = found[number - 1]
            if accept:
                self._apply(suggestion)
            sheet.replace(place, suggestion._replace(state="accepted" if accept else "rejected").line())
        return suggestion

    def _apply(self, suggestion: Suggestion) -> None:
        match suggestion.kind:
            case "soul":
                soul.add_paragraph(self.home, suggestion.text)
            case "allow":
                allowed = dict.fromkeys([*settings.load(self.home).commands.allow, suggestion.text])
                settings.save(self.home, "commands", "allow", [*allowed])
            case "routine":
                routines.Routines(self.home).add(routines.parse_line(suggestion.text))
            case "todo":
                Todos(self.home).add(suggestion.text)


def _found(sheet: Sheet) -> dict[int, Suggestion]:
    found = {}
    for place, line in enumerate(sheet.lines):
        if match := _LINE.fullmatch(line):
            text, _, why = one_line(match[3], 2000).partition(_WHY)
            found[place] = Suggestion(cast(Kind, match[2].lower()), text, why, match[1].lower())
    return found
