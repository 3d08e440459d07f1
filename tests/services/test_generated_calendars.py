"""Calendars in each exporter's habits, whose occurrences are known because they were chosen first."""

import random
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from jarvis import settings
from jarvis.core.turn import ToolCall
from jarvis.tools.base import Context
from jarvis.tools.toolbox import Toolbox
from tests.services.calendars import ics

FIRST_DAY, DAYS = date(2027, 3, 8), 35  # The clocks change in America, in Europe and in Australia.
ZONES = {
    "Europe/Paris": ("Romance Standard Time", "(UTC+01:00) Brussels, Copenhagen, Madrid, Paris"),
    "America/New_York": ("Eastern Standard Time", "(UTC-05:00) Eastern Time (US & Canada)"),
    "America/Los_Angeles": ("Pacific Standard Time", "(UTC-08:00) Pacific Time (US & Canada)"),
    "Australia/Sydney": ("AUS Eastern Standard Time", "(UTC+10:00) Canberra, Melbourne, Sydney"),
}
# For summer and then winter: the offset, and the Sunday and the month in which it begins.
RULES = {
    "Europe/Paris": (("+0200", -1, 3), ("+0100", -1, 10)),
    "America/New_York": (("-0400", 2, 3), ("-0500", 1, 11)),
    "America/Los_Angeles": (("-0700", 2, 3), ("-0800", 1, 11)),
    "Australia/Sydney": (("+1100", 1, 10), ("+1000", 1, 4)),
}
EXPORTERS = ("google", "outlook", "exchange", "apple", "thunderbird", "nextcloud")
WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


@dataclass
class Exporter:
    name: str
    zone: str

    def top(self):
        if self.name == "google":
            return f"X-WR-CALNAME:anna@example.org\nX-WR-TIMEZONE:{self.zone}\n"
        summer, winter = RULES[self.zone]
        parts = [
            f"BEGIN:{kind}\nDTSTART:16010101T020000\nTZOFFSETFROM:{before[0]}\nTZOFFSETTO:{offset}\n"
            f"RRULE:FREQ=YEARLY;BYDAY={sunday}SU;BYMONTH={month}\nEND:{kind}\n"
            for kind, (offset, sunday, month), before in (("STANDARD", winter, summer), ("DAYLIGHT", summer, winter))
        ]
        return "" if self.name == "outlook" else f"BEGIN:VTIMEZONE\nTZID:{self.tzid()}\n{''.join(parts)}END:VTIMEZONE\n"

    def tzid(self):
        windows, label = ZONES[self.zone]
        own = {"outlook": f'"{label}"', "exchange": windows if "America" in self.zone else "Customized Time Zone"}
        return own.get(self.name, self.zone)

    def moment(self, name, at, in_utc=False):
        if isinstance(at, datetime):
            return f"{name}:{utc(at)}" if in_utc else f"{name};TZID={self.tzid()}:{at:%Y%m%dT%H%M%S}"
        if self.name == "exchange" and name in ("EXDATE", "RECURRENCE-ID"):
            return f"{name};TZID={self.tzid()}:{at:%Y%m%d}T000000"
        return f"{name}{f';TZID={self.zone}' if self.name == 'thunderbird' else ''};VALUE=DATE:{at:%Y%m%d}"

    def until(self, last):
        is_timed = isinstance(last, datetime)
        midnight = datetime.combine(last, time(), ZoneInfo(self.zone))
        if self.name in ("google", "apple") and (is_timed or self.name == "apple"):
            return utc(midnight + timedelta(1, -1))
        if self.name == "nextcloud" or not (is_timed or self.name in ("exchange", "outlook")):
            return f"{last:%Y%m%d}"
        return utc(last if is_timed else midnight)

    def event(self, uid, title, start, *lines, is_single=False):
        length = timedelta(minutes=15) if isinstance(start, datetime) else timedelta(1)
        in_utc = is_single and self.name == "google"
        times = [self.moment("DTSTART", start, in_utc), self.moment("DTEND", start + length, in_utc)]
        if self.name == "thunderbird" and any("RECURRENCE-ID" in line for line in lines):
            times.append("DURATION:PT0S")
        alarm = ["BEGIN:VALARM\nUID:alarm\nSUMMARY:Ring\nTRIGGER:-PT5M\nEND:VALARM"] if self.name == "apple" else []
        return "\n".join([f"UID:{uid}", f"SUMMARY:{title}", *times, *lines, *alarm])


def utc(at):
    return f"{at.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def some_days(chance):
    """The days of a series, and its rule."""
    first = FIRST_DAY + timedelta(chance.randrange(-400, 20))
    every = [first + timedelta(day) for day in range((FIRST_DAY - first).days + DAYS + 5)]
    step, weekdays = chance.randint(1, 3), {first.weekday(), chance.randrange(7)}
    names, nth = ",".join(WEEKDAYS[day] for day in weekdays), (first.day - 1) // 7
    rules = {
        f"FREQ=DAILY;INTERVAL={step + 1}": lambda day: (day - first).days % (step + 1) == 0,
        f"FREQ=WEEKLY;INTERVAL={step};WKST=MO;BYDAY={names}": lambda day: (
            day.weekday() in weekdays and ((day - first).days + first.weekday()) // 7 % step == 0
        ),
        "FREQ=MONTHLY": lambda day: day.day == first.day,
        f"FREQ=MONTHLY;BYDAY={nth + 1}{WEEKDAYS[first.weekday()]}": lambda day: (
            day.weekday() == first.weekday() and (day.day - 1) // 7 == nth
        ),
    }
    rule = chance.choice([*rules])
    return [*filter(rules[rule], every)], rule


def some_series(chance, exporter, title):
    """Its VEVENTs, and when it really is."""
    (days, rule), at = some_days(chance), time(chance.randrange(5, 23), chance.choice((0, 30)))
    starts = days if chance.random() < 0.3 else [datetime.combine(day, at, ZoneInfo(exporter.zone)) for day in days]
    if chance.random() < 0.25:
        return [exporter.event(title, title, starts[-1], is_single=True)], starts[-1:]
    if ending := chance.choice(("", "COUNT", "UNTIL", "UNTIL")):
        starts = starts[: max(1, len(starts) - chance.randrange(6))]
        rule += f";{ending}={len(starts) if ending == 'COUNT' else exporter.until(starts[-1])}"
    first, lines, changes = starts[0], [f"RRULE:{rule}"], []
    for odd in chance.sample(starts[-8:], min(3, len(starts))):
        starts.remove(odd)
        naming = exporter.moment("RECURRENCE-ID", odd, in_utc=exporter.name == "nextcloud")
        match chance.choice(("deleted", "moved", "moved", "cancelled", "declined")):
            case "moved":
                starts.append(to := odd + timedelta(days=chance.randint(-9, 9), hours=0.5 * isinstance(odd, datetime)))
                changes.append(exporter.event(title, title, to, naming))
            case "cancelled":
                changes.append(exporter.event(title, title, odd, naming, "STATUS:CANCELLED"))
            case "declined" if exporter.name == "google":
                changes.append(
                    exporter.event(title, title, odd, naming, "ATTENDEE;PARTSTAT=DECLINED:mailto:anna@example.org")
                )
            case _:
                lines.append(exporter.moment("EXDATE", odd))
    return [exporter.event(title, title, first, *lines), *changes], starts


@pytest.mark.parametrize("seed", range(12))
def test_every_day_is_told_rightly(home, tmp_path, seed):
    chance = random.Random(seed)
    here, expected = ZoneInfo(chance.choice([*ZONES, "Asia/Kolkata"])), set()
    for name in EXPORTERS:
        exporter, parts = Exporter(name, chance.choice([*ZONES])), []
        for title in (f"{name} {number}" for number in range(4)):
            written, starts = some_series(chance, exporter, title)
            parts += written
            for start in starts:
                at = start.astimezone(here) if isinstance(start, datetime) else None
                told = f"at {at.hour}:{at:%M}" if at else "all day"
                expected.add((at.date() if at else start, f'"{title}" {told}'))
        chance.shuffle(parts)
        (tmp_path / name).write_text(ics(*parts, top=exporter.top()))
        settings.save_all(home, "calendars", {name: {"source": str(tmp_path / name)}})
    settings.save(home, "locale", "clock", "24")
    toolbox = Toolbox(Context(home, settings.load(home), "browser", now=lambda: datetime(2027, 3, 1, tzinfo=here)))
    for day in (FIRST_DAY + timedelta(days) for days in range(DAYS)):
        answer = toolbox.call(ToolCall("1", "list_events", {"when": f"{day}"})).text
        told = answer.partition(": ")[2].removesuffix(".").replace(" and ", ", ").split(", ")
        assert sorted(filter(None, told)) == sorted(event for on, event in expected if on == day), (day, answer)
