"""ROUTINES.md: one routine a line. Every line that isn't changed on purpose is kept as it is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, NamedTuple

from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.memory.sheet import Sheet, Watcher, editing
from jarvis.times import Schedule, parse_schedule, spoken_schedule

Action = Literal["say", "ask", "notify", "mission"]

LIMIT_BYTES = 256 * 1024
MOST_ROUTINES = 200
LONGEST_TEXT_CHARACTERS = 2000
EXAMPLE = "every weekday at 8:00, ask: What is on my list?"
HEADER = f"""\
# Routines

One routine a line: when, then say, ask, notify or mission, then the text.
<!-- - {EXAMPLE} -->

"""

_ACTIONS: dict[str, Action] = {"say": "say", "ask": "ask", "notify": "notify", "mission": "mission", "tell": "ask"}
_ACTION = re.compile(
    r"\b(say|ask|notify(?: me)?|(?:start an? )?mission|(?=tell me\b)tell)(?![^\W_])[*_`]*", re.IGNORECASE
)
_BULLET = re.compile(r"\s*(?:(?:[-*+•–]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s*)?|[-•](?=\w))")
_STARTS_LIKE_ONE = re.compile(
    r"\W*(?:(?:every|each) ?\w*day|every \d|daily|hourly|monthly|week(?:day|end))", re.IGNORECASE
)
_PAUSED = re.compile(r"^[(\[]paused[)\]]|[(\[]paused[)\]]$", re.IGNORECASE)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|^ {0,3}```.*?(?:^ {0,3}```|\Z)", re.DOTALL | re.MULTILINE)
_SEPARATORS = " \t\xa0,;:|*_`-–—=>→"


@dataclass(frozen=True)
class Routine:
    when: str
    schedule: Schedule
    action: Action
    text: str
    paused: bool = False
    line: int = 0

    @property
    def meaning(self) -> tuple[Schedule, Action, str]:
        """The same however the line is spelled, and wherever it stands."""
        return self.schedule, self.action, self.text.casefold()

    def next_after(self, now: datetime) -> datetime | None:
        return next(self.schedule.after(now), None)

    def __str__(self) -> str:
        return f"{self.when}, {self.action}: {self.text}" + " (paused)" * self.paused


class ParsedRoutines(NamedTuple):
    routines: list[Routine]
    problems: list[str]

    def numbered(self, number: int) -> Routine:
        if not 1 <= number <= len(self.routines):
            raise JarvisError(f"There is no routine {number}: `jarvis routines` lists them by number.")
        return self.routines[number - 1]

    def listing(self, now: datetime) -> list[str]:
        def state(routine: Routine) -> str:
            coming = routine.next_after(now)
            return "" if routine.paused else f" (next: {coming:%a %d %b %H:%M})" if coming else " (over)"

        return [f"{number}. {routine}{state(routine)}" for number, routine in enumerate(self.routines, 1)]


def make(when: str, action: Action, text: str, now: datetime | None = None) -> Routine:
    """With `now`, `when` may count from today. It is then put in words that will always mean the same."""
    when, text = " ".join(when.split()), " ".join(text.split())
    if not 0 < len(text) <= LONGEST_TEXT_CHARACTERS:
        raise JarvisError(f"A routine needs a text of 1 to {LONGEST_TEXT_CHARACTERS:,} characters: write {EXAMPLE!r}.")
    schedule = parse_schedule(when, now)
    with suppress(JarvisError):
        if not now or parse_schedule(when) == schedule:
            return Routine(when, schedule, action, text)
    return make(written(schedule), action, text)


def written(schedule: Schedule) -> str:
    words = spoken_schedule(schedule, None, "en", has_24_hours=True)
    return words if schedule.step_minutes else f"at {words}"


def parse_line(line: str) -> Routine:
    line = line.strip()
    struck = line.startswith("~~") and line.endswith("~~")
    line, marks = _PAUSED.subn("", line.strip("~") if struck else line)
    if not (match := _ACTION.search(line)):
        raise JarvisError(f"The routine has none of the words say, ask, notify or mission: write {EXAMPLE!r}.")
    word = next(word for word in _ACTIONS if word in match[1].lower())
    text = line[match.start() :] if word == "tell" else re.sub(r"^\s*(?:[:,|]|[-–—]\s)[*_]*", "", line[match.end() :])
    routine = make(re.sub("[*_`]", "", line[: match.start()]).strip(_SEPARATORS), _ACTIONS[word], text.rstrip("| "))
    return replace(routine, paused=struck or marks > 0)


def _candidates(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are meant as routines: list items, and those that start like a schedule."""
    visible = _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)
    for number, line in enumerate(visible.split("\n"), 1):
        if (bullet := _BULLET.match(line)) and re.search(r"\w", line[bullet.end() :]):
            yield number, line[bullet.end() :]
        elif not line.lstrip().startswith(("#", ">")) and (_STARTS_LIKE_ONE.match(line) or _is_routine(line)):
            yield number, line


def _is_routine(line: str) -> bool:
    try:
        return bool(parse_line(line))
    except JarvisError:
        return False


def parse(text: str) -> ParsedRoutines:
    parsed = ParsedRoutines([], [])
    for number, line in _candidates(text):
        if len(parsed.routines) + len(parsed.problems) == MOST_ROUTINES:
            parsed.problems.append(f"ROUTINES.md line {number}: Only {MOST_ROUTINES} routines are read: remove some.")
            break
        try:
            parsed.routines.append(replace(parse_line(line), line=number))
        except JarvisError as error:
            parsed.problems.append(f"ROUTINES.md line {number}: {error}")
    return parsed


class Routines:
    def __init__(self, home: Home, watcher: Watcher | None = None) -> None:
        self.path = home.memory / "ROUTINES.md"
        self._watcher = watcher

    def read(self) -> ParsedRoutines:
        return _parse_sheet(Sheet(self.path, LIMIT_BYTES))

    def add(self, routine: Routine) -> None:
        def is_there() -> bool:
            return any(known.meaning == routine.meaning for known in _parse_sheet(sheet).routines)

        with editing(self.path, LIMIT_BYTES, self._watcher) as sheet:
            if is_there():
                raise JarvisError("That routine is there already: `jarvis routines` lists them.")
            sheet.lines = sheet.lines or HEADER.splitlines()
            sheet.insert(len(sheet.lines), f"- {routine}")
            if not is_there():
                raise JarvisError(
                    f"{self.path} would not read that routine back: keep under {MOST_ROUTINES} routines, "
                    "close any open comment or code block there, and leave such marks out of the text."
                )

    def put(self, number: int, new: Routine | None) -> None:
        """`number` counts the readable routines, from 1. None removes it. A comment on its line stays."""
        with editing(self.path, LIMIT_BYTES, self._watcher) as sheet:
            place = _parse_sheet(sheet).numbered(number).line - 1
            if kept := " ".join([*([f"- {new}"] if new else []), *_HIDDEN.findall(sheet.lines[place])]):
                sheet.replace(place, kept)
            else:
                sheet.remove(place)
            if new and _parse_sheet(sheet).numbered(number).meaning != new.meaning:
                raise JarvisError(f"{self.path} would not read that routine back: leave such marks out of the text.")


def _parse_sheet(sheet: Sheet) -> ParsedRoutines:
    return parse("\n".join(sheet.lines))
