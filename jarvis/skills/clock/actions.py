"""Telling the time and the date. None of it is the owner's, so no tool is needed."""

import re
from datetime import date
from math import ceil
from zoneinfo import ZoneInfo

from dateutil.easter import easter

from jarvis.memory.facts import Facts
from jarvis.skills.clock import places
from jarvis.times import When, read_when, spoken_day
from jarvis.times.when import whens
from jarvis.times.words import Words, split
from jarvis.tools.permissions import is_locked_out
from jarvis.understanding.actions import ForTheModel, Known, Plan, Say, action
from jarvis.understanding.slots import Slot

SLOTS = {"place": Slot(lambda words, start: ((end, None) for end in places.ends(words, start)))}


@action(name="time")
def tell_time(known: Known, place: str = "", duration: float = 0) -> Plan:
    say, zone = known.say, places.zone_of(place, known.language, known.now) if place else None
    if place and not zone:
        return None
    then = known.now.fromtimestamp(known.now.timestamp() + duration, ZoneInfo(zone) if zone else known.now.tzinfo)
    clock = say.clock(then)
    if then.date() != known.now.date():
        clock = say("clock.on_weekday", clock=clock, weekday=say.words("times.weekdays")[then.weekday()])
    key = "clock.will_be" if duration else "clock.it_is"
    return Say(say(f"{key}_there" if place else key, clock=clock, place=place))


@action(name="date")
def tell_date(known: Known, time: str = "", is_past: bool = False) -> Plan:
    if not time and re.search(known.say.words("clock.another_day"), known.said):
        return that_date(known)
    day = _day(known, time, is_past=is_past) if time else known.now.date()
    return _telling(known, day) if day else None


@action
def that_date(known: Known) -> Plan:
    """With no day spoken of, "that" is not today."""
    day = _spoken_of(known)
    return _telling(known, day) if day else ForTheModel(known.say("clock.which_day"))


def _spoken_of(known: Known) -> date | None:
    """The day that he has just told, or the one date in the fact that he has."""
    if day := known.just("clock", "day"):
        return date.fromisoformat(day)
    if not (told := known.just("memory", "memory")):
        return None
    facts = known.look(lambda context: [] if is_locked_out(context) else Facts(context.home).list())
    words = Words(split(next((fact.content for fact in facts if fact.id == told), "")), known.language)
    dated = [(end, when) for at in range(len(words.words)) for end, when in whens(words, at) if when.dated]
    days = {when.day(known.now.date()) for _, when in dated if when.dated and when.dated[1]}
    return days.pop() if len(days) == 1 else None


def _telling(known: Known, day: date) -> Say:
    today = known.now.date()
    spoken = spoken_day(day, None, known.language)
    if day == today:
        return Say(known.say("clock.today_is", date=spoken))
    if day.year != today.year:
        spoken = known.say("clock.with_year", date=spoken, year=day.year)
    return Say(known.say("clock.day_was" if day < today else "clock.day_is", date=spoken), {"day": day.isoformat()})


@action
def date_and_time(known: Known) -> Plan:
    day = spoken_day(known.now.date(), None, known.language)
    return Say(known.say("clock.both", clock=known.say.clock(known.now), date=day))


@action
def year(known: Known) -> Plan:
    return Say(known.say("clock.year", year=known.now.year))


@action
def week(known: Known) -> Plan:
    return Say(known.say("clock.week", week=known.now.isocalendar().week))


@action
def days_until(known: Known, time: str = "") -> Plan:
    if time and (when := read_when(time, known.language)) and when.clocks and not when.repeats:
        return _time_until(known, when)
    if not (day := _day(known, time) if time else _spoken_of(known)) or (days := (day - known.now.date()).days) < 0:
        return None
    key = {0: "clock.is_today", 1: "clock.is_tomorrow"}.get(days, "clock.days_until")
    return Say(known.say(key, days=days, date=spoken_day(day, None, known.language)), {"day": day.isoformat()})


def _time_until(known: Known, when: When) -> Plan:
    moments = when.moments(known.now, "reminder")
    if len(moments) != 1 or (minutes := ceil((moments[0].timestamp() - known.now.timestamp()) / 60)) < 1:
        return None
    return Say(
        known.say("clock.time_until", length=known.say.duration(60 * minutes), clock=known.say.clock(moments[0]))
    )


def _day(known: Known, said: str, *, is_past: bool = False) -> date | None:
    """Anything more than a day is for the model."""
    if said == "easter":  # It moves, so it is not among the named dates.
        return next(day for year in (0, 1) if (day := easter(known.now.year + year)) >= known.now.date())
    when = read_when(said, known.language)
    if not when or when.has_time or when.repeats or when.needs_a_day:
        return None
    return when.day(known.now.date(), is_past=is_past)
