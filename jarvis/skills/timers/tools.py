"""Timers, alarms and reminders. The daemon rings them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import Field

from jarvis.core.errors import Missing, Problem, Unclear
from jarvis.memory.sheet import checked_line
from jarvis.skills.timers import changes, rings
from jarvis.skills.timers.changes import Scope
from jarvis.skills.timers.choice import Found, Wanted, chosen, find
from jarvis.skills.timers.results import Change, TimersChanged, TimersListed, TimersSet
from jarvis.skills.timers.spoken import names
from jarvis.skills.timers.store import Timers
from jarvis.skills.timers.timer import Repeat, Timer
from jarvis.times import read_period
from jarvis.times.said import Purpose
from jarvis.tools.base import Arguments, Context, Refused, declare
from jarvis.tools.permissions import is_locked_out
from jarvis.tools.results import Wording
from jarvis.tools.undo import undoable

LONGEST_LABEL = 500
SHORTEST_REPEAT_SECONDS = 30
LONGEST_SECONDS = 366 * 86400

Seconds = Annotated[int, Field(ge=1, le=LONGEST_SECONDS)]
Moment = Annotated[str, Field(max_length=200)]
Which = Annotated[str, Field(max_length=LONGEST_LABEL)]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
Hour = Literal["exact", "likely", "waking"]

_OF_THE_CLOCK = ("skip", "move", "end", "add_days", "drop_days")
"""What can be done to an alarm or a reminder, and not to a timer."""


@declare("changes", undoable=True, background=("routine",), when_locked="anyone", from_other_rooms=True)
def set_timer(context: Context, seconds: Seconds, label: str = "", repeat: bool = False) -> TimersSet:
    """Start a countdown that rings aloud. `label` is a name such as "pasta". With `repeat` it starts over each time."""
    if repeat and seconds < SHORTEST_REPEAT_SECONDS:
        raise Problem("timers.repeats_too_fast", seconds=SHORTEST_REPEAT_SECONDS)
    return TimersSet([_store(context, "setting_timer").start(seconds, context.now(), _label(label), repeat)])


@declare("changes", undoable=True, when_locked="anyone", from_other_rooms=True)
def set_alarm(
    context: Context,
    when: Moment,
    days: list[Weekday] | None = None,
    label: str = "",
    hour: Hour = "exact",
    sound: Which = "",
) -> TimersSet:
    """Set an alarm, which rings until it is stopped, even when muted. `when` is as for set_reminder. With `days` it
    repeats. `sound` is music or a station to wake to. It can't ring while the computer is suspended."""
    store, label = _store(context, "setting_alarm"), _label(label)
    planned = changes.planned(when, context.say, _purpose(hour, "alarm"), days=_numbered(days))
    return TimersSet([store.set("alarm", label, each, context.now(), sound) for each in planned])


@declare("changes", undoable=True, background=("routine",), when_locked="anyone", from_other_rooms=True)
def set_reminder(
    context: Context,
    text: str,
    when: Moment,
    repeat: Repeat | None = None,
    days: list[Weekday] | None = None,
    hour: Hour = "exact",
) -> TimersSet:
    """Have `text` said aloud at a time. `when` is local: "2027-03-25T19:00", "19:00" for the next such time,
    "in 20 minutes", or any repeat in words: "every other Thursday at 19:00 until 1 June except 15 April". If the user
    gave no clear time, ask. With `hour` "likely", "at 7" is the next 7 that makes sense."""
    store, text = _store(context, "setting_reminder"), checked_line(text, "A reminder", LONGEST_LABEL)
    planned = changes.planned(when, context.say, _purpose(hour, "reminder"), repeat, _numbered(days))
    return TimersSet([store.remind(text, each, context.now()) for each in planned])


@declare("reads", background=("routine", "mission"), when_locked="anyone", from_other_rooms=True)
def list_timers(context: Context, which: Which = "", countdown: bool = False) -> TimersListed:
    """List the timers, alarms and reminders, with the time that each has left. `which` is as for cancel_timer."""
    store, wanted, say = Timers(context.home), Wanted.read(which), context.say
    timers = [timer for timer in _within_reach(context, wanted) if wanted.kind in ("", timer.kind)]
    problems = [f"Line {n} of {store.path} can't be read and won't ring." for n in store.unreadable_lines()[:5]]
    soonest = sorted(timers, key=lambda timer: timer.due)
    return TimersListed(wanted.kind, find(wanted, timers, say), soonest, problems, countdown)


def _asking(context: Context, arguments: Arguments) -> str:
    """To cancel or to change, with each timer that it could mean by name."""
    wanted, say = Wanted.read(arguments.get("which") or ""), context.say
    found = find(wanted, _within_reach(context, wanted), say)
    each = [say(f"timers.ask_{timer.kind}", name=name) for name, timer in names(found.timers, say).items()]
    named = say.series(each or [wanted.words or say("timers.what_rings")])
    how = " ".join(str(arguments.get(name) or "") for name in ("action", "seconds", "when", "label")).split()
    which = f"{named} ({found.said})" if found.said else named
    return (
        say("timers.ask_to_change", which=which, how=" ".join(how)) if how else say("timers.ask_to_cancel", which=which)
    )


@declare("changes", undoable=True, when_locked="anyone", from_other_rooms=True, needs_trust=_asking)
def cancel_timer(context: Context, which: Which = "", scope: Scope = "series") -> TimersChanged:
    """Cancel a timer, alarm or reminder. `which` is its id, words, length or time, or "all timers", "all alarms",
    "all reminders" or "all". Leave it out for the one that is ringing, else the only timer. With days, as in
    "Friday's alarm" or "all alarms next week", one that repeats only loses those. Else `scope` says how much of it
    goes: use "ask" unless the user said so."""
    store, wanted, say = _store(context, "cancelling"), Wanted.read(which), context.say
    rang = [] if wanted.is_all else store.just_rang(say.now)
    if wanted.words:
        named = find(replace(wanted, kind=""), rang, say)
        rang = named.timers if named.is_sure and not named.when and wanted.words not in ("next", "last") else []
    if rang:
        store.dismiss(rang, say.now)
        rings.Ringing(context.home).answer()
        return TimersChanged([Change("stopped", timer) for timer in rang])
    found = chosen(wanted, _within_reach(context, wanted), say, "timer")
    scope = "series" if wanted.is_all and scope == "ask" else scope
    return _stored(store, [changes.cancelled(timer, found, scope, say) for timer in found.timers])


@declare("changes", undoable=True, when_locked="anyone", from_other_rooms=True, needs_trust=_asking)
def change_timer(
    context: Context,
    action: Literal["add", "restart", "pause", "resume", "skip", "move", "rename", "end", "add_days", "drop_days"],
    which: Which = "",
    seconds: Annotated[int, Field(ge=-LONGEST_SECONDS, le=LONGEST_SECONDS)] = 0,
    when: Moment = "",
    label: str = "",
    scope: Scope = "series",
) -> TimersChanged:
    """Add `seconds` to a timer (negative takes off), restart it (with `seconds` as its new length), pause or resume
    it. Skip the next ring of an alarm or reminder, move it to `when` or by `seconds`, pause it for the days in `when`
    ("until 11 March"), or resume it. End a series on the day in `when`, or add or drop its weekdays. Rename any to
    `label`. `which` and `scope` are as for cancel_timer."""
    store, wanted, say = _store(context, "changing"), Wanted.read(which), context.say
    timers, now = _within_reach(context, wanted), say.now
    if action == "add" and seconds > 0 and not wanted.words and store.just_rang(now):
        return snooze_timer(context, seconds)
    if action == "resume" and wanted.kind in ("alarm", "reminder"):
        return _resumed(store, wanted, timers, when, say)
    found = chosen(wanted, _fitting(timers, action, wanted), say, "alarm" if action in _OF_THE_CLOCK else "timer")
    if action == "rename":
        label = checked_line(label, "A label", LONGEST_LABEL)
        made = [Change("renamed", timer, replace(timer, label=label)) for timer in found.timers]
    elif countdowns := [timer for timer in found.timers if timer.kind == "timer"]:
        made = [_counted(timer, action, seconds, say) for timer in countdowns]
    elif action == "pause":
        return _paused(store, found, when, say)
    elif action == "resume":
        return _resumed(store, wanted, timers, when, say)
    elif action == "skip":
        made = [changes.cancelled(timer, found, "next", say) for timer in found.timers]
    elif action == "end":
        made = [changes.ended(timer, when, say) for timer in found.timers]
    elif action in ("add_days", "drop_days"):
        made = [changes.with_days(timer, when, say, are_added=action == "add_days") for timer in found.timers]
    else:
        made = [changes.moved(timer, found, scope, when, seconds, say) for timer in found.timers]
    return _stored(store, made)


@declare("changes", undoable=True, when_locked="anyone", from_other_rooms=True)
def snooze_timer(context: Context, seconds: Seconds | None = None) -> TimersChanged:
    """Have the timers, alarms and reminders that have just rung ring again a little later."""
    store, now = _store(context, "snoozing"), context.now()
    if not (again := store.snooze(seconds, now)):
        raise Unclear(context.say("timers.nothing_to_snooze"))
    rings.strike_off(context.home, [timer.id for timer in store.last_rung(now)])
    rings.Ringing(context.home).answer()
    return TimersChanged([Change("snoozed", timer, timer) for timer in again])


def _within_reach(context: Context, wanted: Wanted) -> Sequence[Timer]:
    """A reminder is the owner's own words, so for a passer-by at a locked screen there are none."""
    timers = Timers(context.home).in_order_set(context.now())
    if "reminder" not in (wanted.kind, *(timer.kind for timer in timers)) or not is_locked_out(context):
        return timers
    others = [timer for timer in timers if timer.kind != "reminder"]
    if wanted.kind == "reminder" or not (wanted.kind or find(wanted, others, context.say).timers):
        raise Refused(context.say("tools.locked"))
    return others


def _fitting(timers: Sequence[Timer], action: str, wanted: Wanted) -> Sequence[Timer]:
    """Those that it can be done to. Of two timers, "resume the timer" means the one that is paused."""
    if action in ("add", "restart", *_OF_THE_CLOCK):
        return [timer for timer in timers if (timer.kind == "timer") == (action in ("add", "restart"))]
    if action == "rename" or wanted.words or wanted.kind not in ("", "timer"):
        return timers
    return [timer for timer in timers if timer.kind == "timer" and bool(timer.left) == (action == "resume")] or timers


def _counted(timer: Timer, action: str, seconds: int, say: Wording) -> Change:
    now, left = say.now, timer.seconds_left(say.now)
    if action == "restart":
        length = seconds if seconds >= (SHORTEST_REPEAT_SECONDS if timer.repeat else 1) else timer.seconds
        return Change("moved", timer, replace(timer, seconds=length).with_left(length, now, is_paused=False))
    if left + seconds < 1:
        raise Unclear(say("timers.too_little_left", duration=say.duration(left)))
    is_paused = bool(timer.left) if action == "add" else action == "pause"
    return Change("moved", timer, timer.with_left(left + seconds, now, is_paused))


def _paused(store: Timers, found: Found, text: str, say: Wording) -> TimersChanged:
    when = read_period(text, say.language)
    if not (days := when.days_off(say.now) if when and not when.repeats else found.days):
        raise Missing("timers.until_when", slot="until")
    ringing = [timer for timer in found.timers if any(Found([], days=days).rings(timer, say.now))]
    paused = [changes.skipped(timer, timer.series, days, say.now) for timer in ringing if timer.series]
    return replace(_stored(store, paused), still_ringing=[timer for timer in ringing if not timer.series])


def _resumed(store: Timers, wanted: Wanted, timers: Sequence[Timer], text: str, say: Wording) -> TimersChanged:
    """They are looked for as they would ring with nothing skipped."""
    whole = {
        unskipped: timer
        for timer in timers
        if timer.series and timer.series.skipped
        if (unskipped := timer.scheduled(replace(timer.series, skipped=()), say.now))
    }
    if not find(wanted, [*whole], say).timers:
        return TimersChanged([])
    found, when = chosen(wanted, [*whole], say, "alarm"), read_period(text, say.language)
    days = (when and when.days_off(say.now)) or found.days or (datetime.min, datetime.max)
    olds = [(old, old.series) for old in map(whole.__getitem__, found.timers) if old.series]
    return _stored(store, [Change("resumed", old, old.scheduled(rule.resuming(*days), say.now)) for old, rule in olds])


def _stored(store: Timers, made: Sequence[Change]) -> TimersChanged:
    made = [change for change in made if change.new != change.old or change.old.kind == "timer"]
    store.change({change.old: change.new for change in made}, [each.split_off for each in made if each.split_off])
    return TimersChanged(made)


def _store(context: Context, change: str) -> Timers:
    return Timers(context.home, undoable(context, context.say(f"timers.{change}")), context.caller, context.language)


def _label(text: str) -> str:
    return text and checked_line(text, "A label", LONGEST_LABEL)


def _purpose(hour: Hour, kind: Purpose) -> Purpose | None:
    return None if hour == "exact" else "waking" if hour == "waking" else kind


def _numbered(days: Sequence[Weekday] | None) -> tuple[int, ...]:
    return tuple(sorted({get_args(Weekday).index(day) for day in days or ()}))
