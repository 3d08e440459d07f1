"""iCalendar text, taken apart by lines. Parsing years of events takes seconds, and one bad line must cost one event."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from icalendar.parser import Contentline, Parameters

from jarvis.settings.services import MOST_CALENDARS

LONGEST_TITLE_CHARACTERS = 120
NEVER, FOR_EVER = "00000000", "99999999"

_FLAGS = re.MULTILINE | re.IGNORECASE
_FOLD = r"\r?\n[ \t]"
_ALARM = re.compile(r"^BEGIN:VALARM\n.*?^END:VALARM\n", _FLAGS | re.DOTALL)
_ZONE = re.compile(r"^BEGIN:VTIMEZONE\n.*?^END:VTIMEZONE\n", _FLAGS | re.DOTALL)
_DAY = re.compile(r"(?:[:,/]|UNTIL=) ?(\d{4}(?:0\d|1[0-2])[0-3]\d)", re.IGNORECASE)
_DAYS_LONG = re.compile(r"[1-9]\d*[DW]|\d{3}|[2-9]\dH", re.IGNORECASE)


class Property(NamedTuple):
    parameters: Parameters
    value: str


@dataclass(frozen=True)
class Part:
    """A VEVENT, or the lines of a calendar that come before its first."""

    text: str

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        """By the name of the property, and without those of its alarms."""
        found = defaultdict(list)
        for line in _ALARM.sub("", self.text).split("\n"):
            found[line.partition(":")[0].partition(";")[0].upper()].append(line)
        return dict(found)

    def all(self, name: str) -> list[Property]:
        """Raises ValueError if one is damaged."""
        return [Property(*Contentline(line).parts()[1:]) for line in self.lines.get(name, ())]

    def value(self, name: str) -> str:
        line = self.lines.get(name, [""])[0]
        return re.sub(r'^(?:[^":]|"[^"]*")*:', "", line).strip()

    def words(self, name: str) -> str:
        return plain(re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nN" else escape[1], self.value(name)))

    @cached_property
    def title(self) -> str:
        return self.words("SUMMARY")

    @property
    def sequence(self) -> int:
        return int(number) if re.fullmatch(r"[0-9]{1,18}", number := self.value("SEQUENCE")) else 0

    @property
    def repeats(self) -> bool:
        return "RECURRENCE-ID" not in self.lines and bool(self.value("RRULE") or self.value("RDATE"))

    @property
    def changes_the_rest(self) -> bool:
        return "THISANDFUTURE" in "".join(self.lines.get("RECURRENCE-ID", ())).upper()

    def edited(self, drop: tuple[str, ...], add: list[str]) -> str:
        """Its text, with every other line as it was."""
        kept = [line for name, lines in self.lines.items() if name not in (*drop, "END", "") for line in lines]
        return "\n".join([*kept, *add, "".join(_ALARM.findall(self.text)) + "END:VEVENT\n"])


@dataclass(frozen=True)
class Heading:
    """What a calendar says of all its events."""

    zones: tuple[tuple[str, str], ...]
    """Each TZID, and the VTIMEZONE that defines it."""
    zone: str
    name: str


@dataclass(frozen=True)
class Series:
    """An event, and the changes to single occurrences of it."""

    parts: tuple[Part, ...]
    heading: Heading
    first: str = field(compare=False)
    last: str = field(compare=False)
    """As YYYYMMDD. Zones aside, none of it lies outside these days."""


def unfolded(data: bytes) -> bytes:
    """Before it is decoded, since a line may be folded inside a letter."""
    return re.sub(_FOLD.encode(), b"", data)


def tidy(text: str) -> str:
    return "".join(f"{line.rstrip()}\n" for line in re.sub(_FOLD, "", text).split("\n") if line.strip())


def folded(text: str) -> str:
    return "".join(f"{Contentline(line).to_ical().decode()}\r\n" for line in text.split("\n") if line)


def plain(text: str) -> str:
    """Anyone can send an invitation, so its text is kept short, on one line, and out of quotation marks."""
    printable = text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
    return " ".join(re.sub('["“”«»]', " ", printable).split())[:LONGEST_TITLE_CHARACTERS]


@lru_cache(2 * MOST_CALENDARS)
def series_of_each(texts: tuple[str, ...]) -> list[list[Series]]:
    """Made once for each version of a calendar."""
    return [[each for one in re.split(r"(?mi)^BEGIN:VCALENDAR\n", text) for each in _series(one)] for text in texts]


def _series(calendar: str) -> Iterator[Series]:
    top, *events = re.split(r"(?mi)^(?=BEGIN:VEVENT\n)", calendar)
    zones = tuple((name, zone) for zone in _ZONE.findall(calendar) for name in _names(zone))
    heading = Heading(zones, Part(top).value("X-WR-TIMEZONE"), Part(top).value("X-WR-CALNAME"))
    by_uid: dict[str, list[Part]] = defaultdict(list)
    for number, text in enumerate(events):
        part = Part(re.split(r"(?i)(?<=\nEND:VEVENT\n)", text, maxsplit=1)[0])
        by_uid[part.value("UID") or f"\n{number}"].append(part)
    for parts in by_uid.values():
        for group in _groups(parts):
            days = [day for part in group for day in _days(part)]
            yield Series(group, heading, min(days), max(days))


def _names(zone: str) -> list[str]:
    return [line.partition(":")[2].replace("\\", "").strip('" ') for line in Part(zone).lines.get("TZID", ())]


def _groups(parts: list[Part]) -> list[tuple[Part, ...]]:
    """Some programs give many events one UID. Only an earlier edition, with the same title or start, is left out."""
    if len(parts) == 1:
        return [(parts[0],)]
    changes = [part for part in parts if "RECURRENCE-ID" in part.lines]
    events = sorted((part for part in parts if "RECURRENCE-ID" not in part.lines), key=lambda part: part.sequence)
    by_title, by_start = {p.title: p.sequence for p in events}, {p.value("DTSTART"): p.sequence for p in events}
    newest = (part for part in events if part.sequence == by_title[part.title] == by_start[part.value("DTSTART")])
    kept = sorted(newest, key=lambda part: not part.repeats)
    return [(*kept[:1], *changes), *((part,) for part in kept[1:])]


def _days(part: Part) -> list[str]:
    def named(*names: str) -> list[str]:
        return _DAY.findall(" ".join(line for name in names for line in part.lines.get(name, ())))

    if not (days := named("DTSTART", "DTEND")):
        return [NEVER, FOR_EVER]
    is_long = part.repeats and int(max(days)) - int(min(days)) > 1  # Its last occurrence outlasts its UNTIL.
    is_endless = len(named("RRULE")) < len(part.lines.get("RRULE", ())) or part.changes_the_rest
    is_open = is_long or is_endless or _DAYS_LONG.search(part.value("DURATION"))
    return [*days, *named("RRULE", "RDATE"), *([FOR_EVER] if is_open else [])]
