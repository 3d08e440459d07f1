"""Which timers, alarms or reminders a few words mean, and which of their rings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from itertools import islice, takewhile

from jarvis.core.errors import Unclear
from jarvis.memory.matching import either
from jarvis.memory.naming import matches
from jarvis.skills.timers.spoken import names, stretch
from jarvis.skills.timers.timer import Timer
from jarvis.times import When, parse_duration, read_period
from jarvis.times.clocks import hour_in
from jarvis.times.said import NIGHT_ENDS_HOUR
from jarvis.times.schedule import Stretch, whole_days
from jarvis.tools.results import Wording

MOST_OFFERED = 50
MOST_RINGS_LOOKED_AT = 1500
LONGEST_TIME_WORDS = 12

_PARTS = {
    "morning": range(12),
    "midday": range(11, 15),
    "afternoon": range(12, 19),
    "evening": range(17, 24),
    "night": (*range(17, 24), 0, 1, 2, 3, 4),
}
_KIND = re.compile(r"(.*)\b(timer|alarm|reminder)(s?)\b(.*)", re.IGNORECASE | re.DOTALL)
_OPENING = re.compile(r"\s*(all\b)?\s*(?:(?:of )?(?:the|my)\b)?\s*(.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Wanted:
    """A tool's `which`, taken apart: "all alarms", "Friday's gym alarm", "t0a1b2c tomorrow"."""

    kind: str
    is_all: bool
    words: str

    @classmethod
    def read(cls, which: str) -> "Wanted":
        kind = _KIND.fullmatch(which)
        opening = _OPENING.fullmatch(f"{kind[1]}{kind[4]}" if kind else which)
        assert opening
        return cls(
            kind[2].lower() if kind else "", bool(opening[1] or (kind and kind[3])), " ".join(opening[2].split())
        )


@dataclass(frozen=True)
class Found:
    timers: Sequence[Timer]
    is_sure: bool = True
    when: When | None = None
    said: str = ""
    """The words of `when`."""
    days: Stretch | None = None
    """Those that it names, of which each of the timers has a ring."""

    def rings(self, timer: Timer, now: datetime) -> Iterator[datetime]:
        first, last = self.days or (datetime.min, datetime.max)
        rings = islice(takewhile(lambda ring: ring <= last, timer.rings(now, first)), MOST_RINGS_LOOKED_AT)
        return (ring for ring in rings if not self.when or self.when.repeats or _is_at(ring, self.when))


def find(wanted: Wanted, timers: Sequence[Timer], say: Wording) -> Found:
    """By id, length, name, days and time. No words mean them all. `timers` are in the order that they were set."""
    timers = [timer for timer in timers if wanted.kind in ("", timer.kind)]
    first, _, rest = wanted.words.partition(" ")
    soonest = sorted(timers, key=lambda timer: timer.due)
    if by_id := [timer for timer in timers if timer.id == first]:
        return _by_time(by_id, rest, say) or Found(by_id)
    if wanted.words in ("", "last"):
        return Found(timers[-1:] if wanted.words else soonest)
    if timers and wanted.words == "next":
        first_up = min(soonest, key=lambda timer: bool(timer.left))  # A paused one is not about to ring.
        return Found([first_up], days=(ring := next(first_up.rings(say.now)), ring))
    seconds = parse_duration(wanted.words)
    if by_length := [timer for timer in soonest if timer.seconds == seconds]:
        return Found(by_length)
    readings = [*_readings(wanted.words.split(), soonest, say)]
    return min(readings, key=lambda found: (not found.timers, not found.is_sure))


def _readings(words: list[str], timers: Sequence[Timer], say: Wording) -> Iterator[Found]:
    """The time may stand before the name or after it."""
    counts = range(min(len(words), LONGEST_TIME_WORDS), 0, -1)
    ways = [(words[count:], words[:count]) for count in counts] + [(words[:-count], words[-count:]) for count in counts]
    for name, said in ways:
        if by_time := _by_time(timers, " ".join(said), say):
            named = matches(" ".join(name), by_time.timers, lambda timer: timer.label, say.language) if name else None
            yield replace(by_time, timers=named.items, is_sure=named.sure) if named is not None else by_time
    yield Found(*matches(" ".join(words), timers, lambda timer: timer.label, say.language))
    if words and (stem := re.fullmatch(say.words("timers.gerund"), words[0].lower())):  # "Basting" for "baste".
        for verb in (stem[1], f"{stem[1]}e", stem[1][:-1]):
            alike = [timer for timer in timers if verb in timer.label.lower().split()]
            yield Found(*matches(" ".join([verb, *words[1:]]), alike, lambda timer: timer.label, say.language))


def _by_time(timers: Sequence[Timer], said: str, say: Wording) -> Found | None:
    if not (when := read_period(said, say.language)) or (when.delay_seconds and not when.names_a_day):
        return None
    now = say.now
    if when.repeats:
        series = [timer for timer in timers if _repeats_so(timer, when)]
        same = [timer for timer in series if timer.series and timer.series.weekdays == when.weekdays]
        return Found(same or series, True, when, said)
    found = Found([], True, when, said)
    for days in _stretches(when, now):
        found = Found([], True, when, said, days)
        if ringing := [timer for timer in timers if any(found.rings(timer, now))]:
            return replace(found, timers=ringing)
    return replace(found, days=when.stretch(now.date()))


def _stretches(when: When, now: datetime) -> Iterator[Stretch | None]:
    """The likeliest first."""
    today = now.date()
    if when.days_ahead == 1 and now.hour < NIGHT_ENDS_HOUR:  # Tomorrow begins after sleep.
        yield datetime.combine(today, time()), datetime.combine(today, time(12))
    if not (days := when.days_off(now)):
        yield from () if when.names_a_day or when.until or when.lasting else (None,)
        return
    yield (days[0] + timedelta(hours=12), days[1] + timedelta(hours=5)) if when.part == "night" else days
    if len(when.weekdays) == 1 and days[0].date() == today and when.weeks_ahead is None and not when.dated:
        yield whole_days(today + timedelta(7), today + timedelta(7))


def _repeats_so(timer: Timer, when: When) -> bool:
    if not (series := timer.series) or not _is_at(series.times[0], when):
        return False
    if when.weekdays:
        return series.unit in ("day", "week") and not set(when.weekdays).isdisjoint(series.weekdays or range(7))
    is_daily = when.unit == "day" and series.unit == "week" and len(series.weekdays) > 4
    return (when.unit in (None, series.unit) or is_daily) and when.step_minutes in (0, series.step_minutes)


def _is_at(ring: datetime | time, when: When) -> bool:
    if not when.clocks:
        return not when.part or ring.hour in _PARTS[when.part]
    for clock in when.clocks:
        hour = hour_in(when.part, clock.hour) if when.part and not clock.is_sure else clock.hour
        if ring.minute == clock.minute and (ring.hour - hour) % (24 if clock.is_sure or when.part else 12) == 0:
            return True
    return False


def chosen(wanted: Wanted, timers: Sequence[Timer], say: Wording, usual_kind: str) -> Found:
    """All that were asked for, or the only one. Or else the question to ask."""
    wanted = wanted if wanted.kind or wanted.words or wanted.is_all else replace(wanted, kind=usual_kind)
    found, kind = find(wanted, timers, say), wanted.kind or usual_kind
    if not found.timers:
        raise Unclear(none_such(kind, found, any(timer.kind == kind for timer in timers), say))
    if wanted.is_all and found.is_sure:
        return found
    named = names(found.timers[:MOST_OFFERED], say)
    choices = {name: {"which": f"{timer.id} {found.said}".strip()} for name, timer in named.items()}
    if len(choices) > 1:
        raise Unclear(say("timers.which", choices=either([*choices], say.language)), choices)
    if not found.is_sure:
        raise Unclear(say("timers.do_you_mean", name=found.timers[0].label), {"yes": choices.popitem()[1]})
    return replace(found, timers=found.timers[:1])


def none_such(kind: str, found: Found, has_others: bool, say: Wording) -> str:
    if found.days and found.when and not (found.when.clocks or found.when.part) and found.is_sure and kind != "timer":
        return say(f"timers.no_{kind}_then", days=stretch(found.days, say))
    return say(f"timers.no_such_{kind}" if has_others else f"timers.no_{kind}s")
