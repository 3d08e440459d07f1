"""When the occurrences of a series are. The library counts them out, once each exporter's habits are set right."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import Any, NamedTuple

import icalendar
import recurring_ical_events
from icalendar.prop import vDDDTypes, vDuration, vRecur

from jarvis.skills.calendar import zones
from jarvis.skills.calendar.ical import Part, Property, Series, plain

WIDEST_OFFSET = timedelta(hours=14)
SERIES_KEPT = 20_000

_ENDLESS = re.compile(r"FREQ=(SECONDLY|MINUTELY)|INTERVAL=[-0]*(;|$)")


class UnreadableEvent(Exception):
    """It may fall in the span, but when is not known."""


@dataclass(frozen=True)
class Occurrence:
    """In the user's zone. An all-day one runs from midnight to midnight."""

    start: datetime
    end: datetime
    is_all_day: bool
    part: Part
    series: Series
    original: date
    """The start that names it in its series, and in the zone of that."""

    @property
    def title(self) -> str:
        return self.part.title

    @property
    def place(self) -> str:
        return self.part.words("LOCATION")

    @property
    def begins_a_change(self) -> bool:
        """Whether moving it would move the later ones too."""
        return self.part.changes_the_rest and _read(self.series, self.start.tzinfo).named(self.part) == self.original

    def other_organizer(self, owner: Collection[str]) -> str:
        return next((one.name for one in self._people("ORGANIZER") if one.address not in owner), "")

    def told_of_a_change(self, owner: Collection[str]) -> list[str]:
        """A guest's change goes to the organizer, and the organizer's to the guests. In doubt, all are named."""
        is_a_guest = self.other_organizer(owner) and any(one.address in owner for one in self._people("ATTENDEE"))
        everyone = self._people("ORGANIZER") + ([] if is_a_guest else self._people("ATTENDEE"))
        return [*{one.address: one.name for one in everyone if one.address not in owner}.values()]

    def _people(self, role: str) -> "list[Person]":
        return people(self.part, role) or people(self.series.parts[0], role)


class Person(NamedTuple):
    address: str
    name: str
    has_declined: bool


def people(part: Part, role: str) -> list[Person]:
    """Its ORGANIZER, or each ATTENDEE. Apple's address for one is an id, with the real one beside it."""

    def person(line: str) -> Person:
        def parameter(name: str) -> str:
            found = re.search(rf';{name}=(?:"([^"]*)"|([^;:]*))', line, re.IGNORECASE)
            return (found[1] or found[2] or "") if found else ""

        mail = address(parameter("EMAIL") or Part(line).value(role))
        return Person(mail, plain(parameter("CN") or mail), parameter("PARTSTAT").upper() == "DECLINED")

    return [person(line) for line in part.lines.get(role, ())]


def address(text: str) -> str:
    return text.strip().lower().removeprefix("mailto:")


def between(series: Series, start: datetime, end: datetime, owner: Collection[str]) -> list[Occurrence]:
    """Those that overlap the span, less what is cancelled, and what one of the `owner`'s addresses has declined."""
    zone = start.tzinfo or UTC
    owner = {*owner, address(series.heading.name)}  # Google names a main calendar after its owner.
    try:
        reader = _read(series, zone)
        margin = timedelta() if reader.is_sure else 2 * WIDEST_OFFSET
        found = [reader.occurrence(each) for each in reader.between(start - margin, end + margin)]
    except Exception as error:  # Damage comes out of the libraries as errors of many kinds.
        raise UnreadableEvent from error
    found = [
        each
        for each in found
        if each.part.value("STATUS").upper() != "CANCELLED"
        and not any(one.has_declined and one.address in owner for one in people(each.part, "ATTENDEE"))
    ]
    if found and not reader.is_sure:
        raise UnreadableEvent
    return found


class _Reader:
    def __init__(self, series: Series, zone: tzinfo) -> None:
        self._series, self._zone = series, zone
        self._home = zones.find(series.heading.zone, series.heading) if series.heading.zone else None
        self.is_sure = True
        """Not if it names a zone that is not known."""
        self._first = self._start(series.parts[0])
        calendar = icalendar.Calendar()
        for number, part in enumerate(series.parts):
            calendar.add_component(self._event(part, number))
        self._is_timed = all(isinstance(event.start, datetime) for event in calendar.events)
        self._query = recurring_ical_events.of(calendar)

    def between(self, start: datetime, end: datetime) -> Any:
        if isinstance(self._first, datetime) and self._is_timed:
            start, end = (at.astimezone(self._first.tzinfo) for at in (start, end))  # Many times quicker to compare.
        return self._query.between(start, end)

    def occurrence(self, found: Any) -> Occurrence:
        start, end, original = (found[name].dt for name in ("DTSTART", "DTEND", "RECURRENCE-ID"))
        if isinstance(original, datetime) and isinstance(self._first, datetime):
            original = original.astimezone(self._first.tzinfo)
        part, is_all_day = self._series.parts[int(found["X-PART"])], not isinstance(start, datetime)
        return Occurrence(self._local(start), self._local(end), is_all_day, part, self._series, original)

    def named(self, part: Part) -> date:
        """The occurrence that this part changes."""
        return self._like(self._first, part.all("RECURRENCE-ID")[0])

    def _local(self, at: date) -> datetime:
        return at.astimezone(self._zone) if isinstance(at, datetime) else datetime.combine(at, time(), self._zone)

    def _event(self, part: Part, number: int) -> icalendar.Event:
        if "END" not in part.lines:
            raise ValueError("cut short")
        event, start = icalendar.Event(), self._start(part)
        for name, value in {"UID": "one", "X-PART": str(number), "SEQUENCE": part.sequence, "DTSTART": start}.items():
            event.add(name, value)
        event.add("DTEND", self._end(part, start))
        if "RECURRENCE-ID" in part.lines:
            event.add("RECURRENCE-ID", self.named(part), {"RANGE": "THISANDFUTURE"} if part.changes_the_rest else {})
        for name in ("RDATE", "EXDATE"):
            for each in part.all(name):
                for value in filter(None, each.value.split(",")):
                    begins, *ends = (each._replace(value=one) for one in value.split("/"))
                    at = self._like(start, begins)
                    event.add(name, [(at, self._length_or_moment(ends[0]))] if ends else [at])
        for each in part.all("RRULE"):
            if rule := each.value.upper().replace(" ", "").strip(";"):
                event.add("RRULE", self._rule(rule, start))
        return event

    def _start(self, part: Part) -> date:
        start = self._moment(part.all("DTSTART")[0])
        is_midnight = isinstance(start, datetime) and (start.time() == time() or part.value("DTSTART").endswith("Z"))
        if is_midnight and part.value("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE":
            return self._like(date.min, part.all("DTSTART")[0])
        return start

    def _end(self, part: Part, start: date) -> date:
        """Thunderbird writes both, and DTEND is the right one."""
        if part.value("DTEND"):
            end = self._like(start, part.all("DTEND")[0])
        else:
            end = start + vDuration.from_ical(part.value("DURATION") or "PT0S")
        return max(end, start if isinstance(start, datetime) else start + timedelta(1))

    def _rule(self, rule: str, start: date) -> Any:
        def until(found: re.Match[str]) -> str:
            given = Property(icalendar.Parameters(), found[1])
            if not isinstance(start, datetime):
                return f"UNTIL={self._like(start, given):%Y%m%d}"
            last = vDDDTypes.from_ical(found[1] if "T" in found[1] else f"{found[1]}T235959")
            last = last.replace(year=min(last.year, 9000), tzinfo=last.tzinfo or start.tzinfo)
            return f"UNTIL={last.astimezone(UTC):%Y%m%dT%H%M%SZ}"

        if _ENDLESS.search(rule):
            raise ValueError("too many to count")
        return vRecur.from_ical(re.sub("UNTIL=([^;]*)", until, rule))

    def _like(self, start: date, given: Property) -> date:
        """A day if the start is a day, and else a time."""
        at = self._moment(given)
        if not isinstance(at, datetime):
            return datetime.combine(at, start.timetz()) if isinstance(start, datetime) else at
        if isinstance(start, datetime):
            return at
        if not given.value.endswith("Z"):
            return at.date()
        # The first or the last second of the day where the author was: from 11 hours behind UTC to 13 ahead.
        return (at.astimezone(UTC) + timedelta(hours=-11 if at.second == 59 else 13, seconds=1)).date()

    def _length_or_moment(self, given: Property) -> timedelta | date:
        return vDuration.from_ical(given.value) if given.value.startswith("P") else self._moment(given)

    def _moment(self, given: Property) -> date:
        at = vDDDTypes.from_ical(given.value.strip().upper())
        if not isinstance(at, date):
            raise ValueError("no day")
        if not isinstance(at, datetime):
            return at
        if at.tzinfo:
            return at.astimezone(self._home or UTC)
        if not (name := given.parameters.get("TZID")):
            return at.replace(tzinfo=self._home or self._zone)
        # A name with commas and no quotation marks is parsed as a list.
        zone = zones.find(name if isinstance(name, str) else ",".join(name), self._series.heading)
        self.is_sure &= zone is not None
        return at.replace(tzinfo=zone or self._zone)


_read = lru_cache(SERIES_KEPT)(_Reader)
