"""Telling the time and the date. None of it is the owner's, so no tool is needed."""

from datetime import date
from zoneinfo import ZoneInfo

from jarvis.skills.clock import places
from jarvis.times import read_when, spoken_day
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
    day = _day(known, time, is_past=is_past) if time else known.now.date()
    return _telling(known, day) if day else None


@action
def that_date(known: Known) -> Plan:
    """With no day spoken of, "that" is not today."""
    day = known.just("clock", "day")
    return _telling(known, date.fromisoformat(day)) if day else ForTheModel(known.say("clock.which_day"))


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
def days_until(known: Known, time: str) -> Plan:
    if not (day := _day(known, time)) or (days := (day - known.now.date()).days) < 0:
        return None
    key = {0: "clock.is_today", 1: "clock.is_tomorrow"}.get(days, "clock.days_until")
    return Say(known.say(key, days=days, date=spoken_day(day, None, known.language)), {"day": day.isoformat()})


def _day(known: Known, said: str, *, is_past: bool = False) -> date | None:
    """Anything more than a day is for the model."""
    when = read_when(said, known.language)
    if not when or when.has_time or when.repeats or when.needs_a_day:
        return None
    return when.day(known.now.date(), is_past=is_past)
