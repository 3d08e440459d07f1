"""The iCalendar text after a change. Every line that the change is not about stays as it was."""

from datetime import UTC, date, datetime

import icalendar

from jarvis.skills.calendar.events import Occurrence
from jarvis.skills.calendar.ical import Part, folded

_RULES = ("RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")
_STAMPS = ("SEQUENCE", "DTSTAMP", "LAST-MODIFIED")


def new(uid: str, title: str, start: date, end: date, place: str) -> str:
    calendar = icalendar.Calendar({"VERSION": "2.0", "PRODID": "-//Jarvis//EN"})
    calendar.add_component(icalendar.Event.new(uid=uid, summary=title, start=start, end=end, location=place or None))
    return str(calendar.to_ical().decode())


def moved(text: str, event: Occurrence, start: date, end: date) -> str:
    """Of a series, only this occurrence moves. `start` and `end` are days, or times in UTC."""
    part, times = event.part, ("DTSTART", "DTEND", "DURATION")
    lines = [
        f"{name}:{at:%Y%m%dT%H%M%SZ}" if isinstance(at, datetime) else f"{name};VALUE=DATE:{at:%Y%m%d}"
        for name, at in (("DTSTART", start), ("DTEND", end))
    ]
    if _is_its_own(event):
        return folded(text.replace(part.text, _changed(part, times, lines)))
    own = _changed(part, (*times, *_RULES), [*lines, _naming(event, "RECURRENCE-ID")])
    return folded(text.replace(part.text, part.text + own))


def without(text: str, event: Occurrence) -> str | None:
    """The rest of its series, or None if nothing is left."""
    first = event.series.parts[0]
    if _is_its_own(event):
        text = text.replace(event.part.text, "")
    if first.repeats:
        text = text.replace(first.text, _changed(first, (), [_naming(event, "EXDATE")]))
    return folded(text) if "\nBEGIN:VEVENT\n" in text.upper() else None


def _is_its_own(event: Occurrence) -> bool:
    """Whether its part describes no other occurrence."""
    return not event.part.repeats and not event.part.changes_the_rest


def _naming(event: Occurrence, name: str) -> str:
    """The occurrence, written as its series writes its start."""
    first = event.series.parts[0]
    head, _, value = first.lines["DTSTART"][0][len("DTSTART") :].rpartition(":")
    at = event.original
    if isinstance(at, datetime) and value.endswith("Z"):
        return f"{name}:{at.astimezone(UTC):%Y%m%dT%H%M%SZ}"
    return f"{name}{head}:{at:%Y%m%dT%H%M%S}" if isinstance(at, datetime) else f"{name}{head}:{at:%Y%m%d}{value[8:]}"


def _changed(part: Part, drop: tuple[str, ...], add: list[str]) -> str:
    now = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    stamps = [f"SEQUENCE:{part.sequence + 1}", f"DTSTAMP:{now}", f"LAST-MODIFIED:{now}"]
    return part.edited((*drop, *_STAMPS), [*add, *stamps])
