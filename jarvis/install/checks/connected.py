"""Checks of the home, the weather and the calendars. One that is not set up has no finding, and imports nothing."""

from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING

from jarvis import languages, settings
from jarvis.core import keys
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.install.checks import Finding, failure, note, ok
from jarvis.settings.locale import Locale
from jarvis.settings.services import HOME_TOKEN
from jarvis.tools.base import local_now
from jarvis.understanding.wording import Wording

if TYPE_CHECKING:
    from jarvis.skills.calendar.sources import CalendarSource
    from jarvis.skills.home.devices import Inventory


def home_assistant(home: Home) -> Iterator[Finding]:
    if not (url := settings.load(home).home.url):
        return
    if not (token := keys.load(home).get(HOME_TOKEN)):
        raise JarvisError(languages.say("en", "home.no_token"))
    (found := inventory(url, token)).save(home)
    if found.devices:
        yield ok(f"Home Assistant answers, with {len(found.devices)} exposed devices.")
    else:
        yield note("Home Assistant exposes no device: choose some under Settings, Voice assistants, Expose.")


def weather(home: Home) -> Iterator[Finding]:
    if (chosen := settings.load(home).weather).place:
        from jarvis.skills.weather.forecast import forecast

        yield ok(f"There is a forecast for {forecast(chosen, '', 'en', metric=True).name}.")


def calendars(home: Home) -> Iterator[Finding]:
    for name, calendar in settings.load(home).calendars.items():
        from jarvis.skills.calendar.sources import CalendarSource

        try:
            yield ok(try_calendar(CalendarSource(home, name, calendar, "en")))
        except JarvisError as error:
            yield failure(str(error))


def inventory(url: str, token: str) -> "Inventory":
    from jarvis.services.remote import require_extra

    require_extra("home", "websockets")
    from jarvis.skills.home.link import talk

    return talk(url, token, "en", lambda link: link.inventory())


def try_calendar(source: "CalendarSource") -> str:
    from jarvis.services.remote import require_extra

    require_extra("calendar", "recurring_ical_events")
    from jarvis.skills.calendar.agenda import Agenda

    copy = source.fetch(now := local_now())
    agenda = Agenda({source: copy}, now, "en")
    found, writable = agenda.between(now, now + timedelta(7)), [c.name for c in copy.collections if c.is_writable]
    can = f"read and changed, and new events go to {writable[0]}" if writable else "read"
    verdict = f"The calendar {source.name} can be {can}. Events in the next 7 days: {len(found)}."
    return agenda.doubts().after(verdict, Wording("en", now, Locale()))
