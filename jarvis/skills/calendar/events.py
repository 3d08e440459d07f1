"""iCalendar text: the events in a span of time, and the text after a change."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any

import icalendar
import recurring_ical_events

from jarvis.skills.calendar.caldav import Resource

LONGEST_TITLE_CHARACTERS = 120

_EVENT = re.compile(r"^BEGIN:VEVENT(?:(?!^BEGIN:VEVENT).)*?^END:VEVENT[^\n]*\n", re.DOTALL | re.MULTILINE | re.I)
_NOT_ONE_SPAN = re.compile(r"^(RRULE|RDATE|RECURRENCE-ID|DURATION)\b", re.MULTILINE | re.IGNORECASE)
_DAY = re.compile(r"^DT(?:START|END)\b.*:(\d{8})", re.MULTILINE | re.IGNORECASE)
_ENDLESS = re.compile(r"^RRULE.*FREQ=(SECONDLY|MINUTELY)", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Occurrence:
    """One occurrence, in the user's zone. An all-day one runs from midnight to midnight."""

    title: str
    place: str
    start: datetime
    end: datetime
    is_all_day: bool
    calendar: str
    resource: Resource
    component: Any


def between(
    calendar: str, resources: Iterable[Resource], start: datetime, end: datetime
) -> tuple[list[Occurrence], int]:
    """The events that overlap the span, and how many could not be read."""
    events, unreadable = [], 0
    for resource in resources:
        text, endless = _near(resource.text, start.date(), end.date())
        unreadable += endless
        try:
            parts = icalendar.Calendar.from_ical(text, multiple=True)
        except ValueError:
            unreadable += 1
            continue
        for part in parts:
            unreadable += _drop_damaged(part)
            for found in recurring_ical_events.of(part, skip_bad_series=True).between(start, end):
                if str(found.get("STATUS", "")).upper() != "CANCELLED":
                    events.append(_event(calendar, resource, found, start.tzinfo))
    return events, unreadable


def _near(text: str, first: date, last: date) -> tuple[str, int]:
    """Without the single events that are far from the span, since parsing years of them takes seconds.

    Also without those that repeat each minute or second, which are counted.
    """
    margin = timedelta(days=2)  # More than any two zones differ by.
    earliest, latest, endless = f"{first - margin:%Y%m%d}", f"{last + margin:%Y%m%d}", 0

    def kept(event: re.Match[str]) -> str:
        nonlocal endless
        if _ENDLESS.search(event[0]):
            endless += 1
            return ""
        days = [] if _NOT_ONE_SPAN.search(event[0]) else _DAY.findall(re.sub(r"\r?\n[ \t]", "", event[0]))
        return "" if days and (max(days) < earliest or min(days) > latest) else event[0]

    return _EVENT.sub(kept, text), endless


def _drop_damaged(calendar: Any) -> int:
    def is_damaged(part: Any) -> bool:
        with suppress(ValueError):
            return (part.name == "VEVENT" and not (part.start and part.end)) or "RRULE" in dict(part.errors)
        return True

    damaged = [id(part) for part in calendar.subcomponents if is_damaged(part)]
    calendar.subcomponents = [part for part in calendar.subcomponents if id(part) not in damaged]
    return len(damaged)


def _event(calendar: str, resource: Resource, found: Any, zone: tzinfo | None) -> Occurrence:
    title, place = (_plain(found.get(name, "")) for name in ("SUMMARY", "LOCATION"))
    start, end = _local(found.start, zone), _local(found.end, zone)
    return Occurrence(title, place, start, end, not isinstance(found.start, datetime), calendar, resource, found)


def _plain(text: object) -> str:
    """Anyone can send an invitation, so its text is kept short, on one line, and out of quotation marks."""
    printable = "".join(c if c.isprintable() and c not in '"“”«»' else " " for c in str(text))
    return " ".join(printable.split())[:LONGEST_TITLE_CHARACTERS]


def _local(moment: date, zone: tzinfo | None) -> datetime:
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time(), zone)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def new(uid: str, title: str, start: date, end: date, place: str) -> str:
    event = icalendar.Event.new(uid=uid, summary=title, start=start, end=end, location=place or None)
    calendar = icalendar.Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//Jarvis//EN")
    calendar.add_component(event)
    return _text(calendar)


def moved(event: Occurrence, start: date, end: date) -> str:
    """Of a series, only this occurrence moves."""
    calendar = icalendar.Calendar.from_ical(event.resource.text)
    part = _own_part(calendar, event)
    if part is None:
        calendar.add_component(part := event.component.copy())
        part.subcomponents = list(event.component.subcomponents)
    part.pop("DURATION", None)
    part.DTSTART, part.DTEND = start, end
    _mark_changed(part)
    return _text(calendar)


def without(event: Occurrence) -> str | None:
    """The rest of its series, or None if nothing is left."""
    calendar = icalendar.Calendar.from_ical(event.resource.text)
    own = _own_part(calendar, event)
    calendar.subcomponents = [part for part in calendar.subcomponents if part is not own]
    for series in filter(_is_series, calendar.events):
        series.add("EXDATE", event.component["RECURRENCE-ID"].dt)
        _mark_changed(series)
    return _text(calendar) if calendar.events else None


def _is_series(part: Any) -> bool:
    return "RECURRENCE-ID" not in part and ("RRULE" in part or "RDATE" in part)


def _own_part(calendar: Any, event: Occurrence) -> Any:
    """The VEVENT that describes this occurrence alone, if there is one."""
    occurrence = event.component["RECURRENCE-ID"].dt
    for part in calendar.events:
        if part["RECURRENCE-ID"].dt == occurrence if "RECURRENCE-ID" in part else not _is_series(part):
            return part
    return None


def _mark_changed(part: Any) -> None:
    part.sequence += 1
    part.DTSTAMP = part.LAST_MODIFIED = datetime.now(UTC)


def _text(calendar: Any) -> str:
    return str(calendar.to_ical().decode())
