"""The zone that a TZID means in one calendar. The library's own look-up would share definitions between calendars."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Any, cast
from zoneinfo import ZoneInfo, available_timezones

from icalendar import Timezone
from icalendar.timezone import tzp
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from jarvis.skills.calendar.ical import Heading

_LABEL = re.compile(r"\(?(?:UTC|GMT) ?(?:([+-])(\d\d?)[:.]?(\d\d)?)?\)? *(.*)", re.IGNORECASE)


@lru_cache(256)
def find(name: str, heading: Heading) -> tzinfo | None:
    """An exported definition often has only this year's rules, so a well-known name goes before it."""
    is_well_known = "/" in name or name in WINDOWS_TO_OLSON
    definition = dict(heading.zones).get(name)
    return (_known(name) if is_well_known else None) or _defined(definition) or _known(name) or _labelled(name)


def _known(name: str) -> tzinfo | None:
    with suppress(ValueError, OSError):
        return tzp.timezone(name) or tzp.timezone("/".join(name.split("/")[-2:]))
    return None


def _defined(definition: str | None) -> tzinfo | None:
    if definition:
        rules = re.findall(r"(?mi)^(?:BEGIN|END|DTSTART|RRULE|RDATE|TZOFFSET).*\n", definition)
        with suppress(Exception):  # Damage comes out of the two libraries as errors of many kinds.
            zone: Any = Timezone.from_ical("".join([rules[0], "TZID:Its own\n", *rules[1:]]))
            return cast(tzinfo, zone.to_tz(lookup_tzid=False))
    return None


def _labelled(name: str) -> tzinfo | None:
    """ "GMT+0100", or as in Windows: "(UTC-08:00) Pacific Time (US & Canada)", "(UTC+01:00) Amsterdam, Berlin"."""
    if not (label := _LABEL.fullmatch(name)):
        return _american(name)
    sign, hours, minutes, places = label.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
    if not places:  # In brackets it is a zone's winter time, and its summer time is not known.
        return timezone(offset) if "(" not in name and abs(offset) < timedelta(1) else None
    cities = {key.rpartition("/")[2].replace("_", " "): key for key in sorted(available_timezones())}
    named = [_american(places), *(ZoneInfo(cities[each]) for each in re.split(" *[,:/] *", places) if each in cities)]
    return next((zone for zone in named if zone and _winter_offset(zone) == offset), None)


def _american(name: str) -> tzinfo | None:
    found = re.fullmatch(r"(\w+) Time \((US (&|and) )?Canada\)", name)
    return _known(f"{found[1]} Standard Time") if found else None


def _winter_offset(zone: tzinfo) -> timedelta:
    return min(datetime(2025, month, 1, tzinfo=UTC).astimezone(zone).utcoffset() or timedelta() for month in (1, 7))
