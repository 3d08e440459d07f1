"""The doctor's check of each calendar."""

from collections.abc import Iterator
from datetime import timedelta

from jarvis import settings
from jarvis.core.errors import JarvisError
from jarvis.core.findings import Finding, failure, ok
from jarvis.core.home import Home
from jarvis.settings.locale import Locale
from jarvis.settings.services import Calendar
from jarvis.times.zone import local_now
from jarvis.understanding.wording import Wording

NAME = "calendars"


def check(home: Home) -> Iterator[Finding]:
    for name, calendar in settings.load(home).calendars.items():
        try:
            yield ok(verdict(home, name, calendar))
        except JarvisError as error:
            yield failure(str(error))


def verdict(home: Home, name: str, calendar: Calendar, password: str | None = None) -> str:
    from jarvis.services.remote import require_extra

    require_extra("calendar", "recurring_ical_events")
    from jarvis.skills.calendar.agenda import Agenda
    from jarvis.skills.calendar.sources import CalendarSource

    source, now = CalendarSource(home, name, calendar, "en", password), local_now()
    agenda = Agenda({source: (copy := source.fetch(now))}, now, "en")
    found, writable = agenda.between(now, now + timedelta(7)), [c.name for c in copy.collections if c.is_writable]
    can = f"read and changed, and new events go to {writable[0]}" if writable else "read"
    told = f"The calendar {name} can be {can}. Events in the next 7 days: {len(found)}."
    return agenda.doubts().after(told, Wording("en", now, Locale()))
