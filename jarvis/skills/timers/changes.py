"""What a request makes of an alarm or a reminder. Nothing is stored here."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from jarvis.core.errors import Missing, Unclear
from jarvis.skills.timers import spoken
from jarvis.skills.timers.choice import Found
from jarvis.skills.timers.results import Change
from jarvis.skills.timers.store import new_id
from jarvis.skills.timers.timer import Repeat, Timer, fixed, repeating
from jarvis.times import Schedule, When, parse_moment, read_period, read_when
from jarvis.times.said import Purpose
from jarvis.times.schedule import Stretch, whole_days
from jarvis.tools.results import Wording

MOST_MOVED = 31
"""Rings of one series, in one request."""

Scope = Literal["series", "next", "ask"]


def planned(
    text: str, say: Wording, purpose: Purpose | None, repeat: Repeat | None = None, days: Sequence[int] = ()
) -> list[Schedule | datetime]:
    """One for each time that was said. What is a length of time away is a moment, and the rest is by the wall clock."""
    now, when = say.now, read_when(text, say.language if purpose else "")
    if purpose or (when and when.repeats):
        if not when or not when.has_time:
            raise Missing("timers.what_time", slot="time")
        is_any_day = (
            purpose == "reminder" and not when.repeats and when.weeks_ahead is not None and when.weekdays[1:]
        )  # "This weekend".
        if when.needs_a_day or is_any_day:
            raise Missing("timers.which_day", slot="time")
        if when.repeats:
            each = [replace(when, clocks=(clock,)) for clock in when.clocks] or [when]
            return [_schedule(replace(one, weekdays=one.weekdays or tuple(days)), now, purpose) for one in each]
        moments = sorted(set(when.moments(now, purpose)))
    else:
        moments = [parse_moment(text, now)]
        if repeat or days:
            return [repeating(moments[0], "weekly" if days or not repeat else repeat, days)]
    if not moments or moments[0].timestamp() <= now.timestamp():
        raise _anew("timers.passed" if moments else "timers.no_such_day")
    return [*moments] if when and when.delay_seconds and not when.clocks else [*map(Schedule.once, moments)]


def _schedule(when: When, now: datetime, purpose: Purpose | None) -> Schedule:
    try:
        return when.schedule(now, purpose)
    except ValueError:
        raise _anew("timers.no_such_day") from None


def _anew(key: str) -> Missing:
    return Missing(key, slot="time", drop=("time", "when"))


def is_whole_series(timer: Timer, found: Found, scope: Scope, say: Wording) -> bool:
    """A day means that day alone, and words such as "weekday" mean the series. Without either he may have to ask."""
    if found.days or scope == "next":
        return False
    if scope == "series" or (found.when and found.when.repeats):
        return True
    day = say.day(next(found.rings(timer, say.now)).date())
    once, always = say("timers.just_then", day=day), say("timers.every_time")
    choices = {once: {"scope": "next"}, always: {"scope": "series"}}
    choices |= {words: {"scope": meant} for meant in ("next", "series") for words in say.words(f"timers.{meant}_scope")}
    raise Unclear(say("timers.once_or_always", rule=spoken.at_times(timer, say), once=once, always=always), choices)


def cancelled(timer: Timer, found: Found, scope: Scope, say: Wording) -> Change:
    if not timer.series:
        return Change("cancelled", timer)
    if is_whole_series(timer, found, scope, say):
        others = _other_days(timer.series, found)
        return Change("moved", timer, timer.scheduled(others, say.now) if others else None)
    rings = found.rings(timer, say.now)
    ring = next(rings)
    is_one = not found.days or not any(rings)
    days = found.days if found.days and not is_one else whole_days(ring.date(), ring.date())
    if is_one and len([*timer.series.within(*days)]) > 1:
        days = (ring, ring)
    return skipped(timer, timer.series, days, say.now, ring if is_one else None)


def skipped(timer: Timer, series: Schedule, days: Stretch, now: datetime, ring: datetime | None = None) -> Change:
    return Change("skipped" if ring else "paused", timer, timer.scheduled(series.skipping(*days), now), ring, days)


def _other_days(series: Schedule, found: Found) -> Schedule | None:
    """What "the alarm on Fridays" leaves of one for all weekdays."""
    named = found.when.weekdays if found.when and found.when.repeats else ()
    left = tuple(day for day in series.weekdays or range(7) if day not in named)
    return replace(series, unit="week", weekdays=left) if named and left and series.interval == 1 else None


def moved(timer: Timer, found: Found, scope: Scope, text: str, seconds: int, say: Wording) -> Change:
    """To the time in `text`, or by `seconds`. What is not said stays: the day, the time, the half of the day."""
    now, series, when = say.now, timer.series, read_when(text, say.language)
    if series and when and not found.days and not when.repeats and (day := when.day(now.date())):
        that_day = replace(found, days=whole_days(day, day))  # "Move my alarm to 8 tomorrow".
        found, scope = that_day if any(that_day.rings(timer, now)) else found, "next"
    ring = next(found.rings(timer, now))
    if when and when.repeats:
        return _repeating_anew(timer, found, when, ring, now)
    to = _new_time(timer, ring, when, text, seconds, now)
    if not series:
        is_exact = not timer.schedule if seconds else bool(when and when.delay_seconds and not when.clocks)
        new = replace(timer, due=fixed(to), schedule=None if is_exact else Schedule.once(to))
        return Change("moved", timer, new)
    if not is_whole_series(timer, found, scope, say):
        if to <= now:
            raise _anew("timers.passed")
        wall = to.replace(tzinfo=None)
        rings = [*found.rings(timer, now)] if found.days else [ring]
        if len(rings) > MOST_MOVED:
            raise _anew("timers.say_the_repeat")
        if rings[1:]:
            for each in rings:
                series = series.moving(each, each + (wall - ring))
            return Change("moved_days", timer, timer.scheduled(series, now), wall)
        return Change("moved_once", timer, timer.scheduled(series.moving(ring, wall), now), wall)
    if series.step_minutes or to.date() != ring.date():
        raise _anew("timers.say_the_repeat")
    at = (datetime.combine(ring, series.times[0]) + timedelta(seconds=seconds)).time() if seconds else to.time()
    retimed = replace(series, times=(at,), moved=())
    if (others := _other_days(series, found)) and found.when:
        named = tuple(day for day in series.weekdays or range(7) if day in found.when.weekdays)
        split_off = replace(timer, id=new_id()).scheduled(replace(retimed, unit="week", weekdays=named), now)
        return Change("moved", timer, timer.scheduled(others, now), split_off=split_off)
    return _set_anew(timer, retimed, now)


def _repeating_anew(timer: Timer, found: Found, when: When, ring: datetime, now: datetime) -> Change:
    """A series keeps its end, its holidays, and the days that were not spoken of."""
    if not (series := timer.series):
        return _set_anew(timer, _schedule(when.like(ring.time()), now, "alarm"), now)
    when, dropped = when.like(series.times[0]), tuple(day for each in when.excepted for day in each.weekdays)
    if when.weekdays and dropped and set(dropped).isdisjoint(when.weekdays):  # "Thursdays, not Tuesdays".
        found = replace(found, when=When(weekdays=dropped, repeats=True))
    if not (when.names_a_day or when.step_minutes) and when.unit in (None, series.unit) and when.unit != "day":
        when = replace(when, weekdays=series.weekdays, nth=series.nth)
    if when.unit and not (when.names_a_day or when.starting) and (when.interval > 1 or when.unit != "day"):
        when = replace(when, starting=When(dated=(ring.year, ring.month, ring.day)))
    new = _schedule(when, now, "alarm")
    new = replace(new, until=new.until or series.until, skipped=tuple(sorted({*new.skipped, *series.skipped})))
    if not (others := _other_days(series, found)):
        return _set_anew(timer, new, now)
    if (new.times, new.unit, new.interval) == (others.times, "week", 1):
        return _set_anew(timer, replace(others, weekdays=tuple(sorted({*others.weekdays, *new.weekdays}))), now)
    return Change(
        "moved", timer, timer.scheduled(others, now), split_off=replace(timer, id=new_id()).scheduled(new, now)
    )


def ended(timer: Timer, text: str, say: Wording) -> Change:
    """It rings on that day for the last time. A length counts from the end that it had, or else from today."""
    if not (series := timer.series):
        raise _anew("timers.say_the_repeat")
    when = read_period(text, say.language)
    since = series.until.date() + timedelta(1) if when and when.lasting and series.until else say.now.date()
    if not (days := when and when.stretch(since)):
        raise Missing("timers.until_when", slot="until")
    if not (new := timer.scheduled(replace(series, until=days[1]), say.now)):
        raise Missing("timers.until_when", slot="until")
    return Change("moved", timer, new)


def with_days(timer: Timer, text: str, say: Wording, *, are_added: bool) -> Change:
    series, when = timer.series, read_when(text, say.language)
    if not (series and when and when.weekdays) or not (
        series.unit == "week" or (series.unit, series.interval) == ("day", 1)
    ):
        raise Unclear(say("timers.say_the_repeat"))
    had = set(series.weekdays or range(7))
    if not (days := tuple(sorted(had.union(when.weekdays) if are_added else had.difference(when.weekdays)))):
        raise Unclear(say("timers.say_the_repeat"))
    is_daily = len(days) == 7 and series.interval == 1
    new = replace(series, unit="day", weekdays=()) if is_daily else replace(series, unit="week", weekdays=days)
    return _set_anew(timer, new, say.now)


def _set_anew(timer: Timer, schedule: Schedule, now: datetime) -> Change:
    if not (new := timer.scheduled(schedule, now)):
        raise _anew("timers.passed")
    return Change("moved", timer, new)


def _new_time(timer: Timer, ring: datetime, when: When | None, text: str, seconds: int, now: datetime) -> datetime:
    if seconds:
        moments = [(ring + timedelta(seconds=seconds)).replace(tzinfo=now.tzinfo)]
    elif not when and text:
        moments = [parse_moment(text, now)]
    elif not when or (when.part and not when.clocks):
        raise Missing("timers.what_time", slot="time")
    elif when.needs_a_day:
        raise Missing("timers.which_day", slot="time")
    elif when.has_time and not when.clocks:
        moments = when.moments(now)
    else:
        when = when.like(ring.time(), "reminder" if timer.kind == "reminder" else "alarm")
        keeps_its_day = not when.names_a_day and (timer.series or ring.date() > now.date())
        same_day = [datetime.combine(ring, at.time(), now.tzinfo) for at in when.moments(now, "alarm")]
        moments = same_day if keeps_its_day else when.moments(now, "alarm")
    if len(moments) != 1 or (moments[0] <= now and not timer.series):
        raise _anew("timers.passed" if len(moments) == 1 else "timers.what_time")
    return moments[0]
