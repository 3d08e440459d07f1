"""What the sentences about timers, alarms and reminders ask of the tools.

Which one is meant may be said by a time or a length before its noun (`which`), by a name (`label`, `text`), by days
after the noun (`days`), or by `pick`: "all", "next", "last", "it", or "known" for a name that must be there.
"""

from collections.abc import Callable, Iterator
from typing import Any

from jarvis.core.errors import Missing
from jarvis.skills.timers import stopwatch, tools
from jarvis.skills.timers.choice import Wanted, find
from jarvis.skills.timers.store import Timers
from jarvis.skills.timers.timer import Timer
from jarvis.times import read_period, read_when
from jarvis.times.numbers import durations, numbers, ordinals
from jarvis.times.said import DAY_SECONDS
from jarvis.times.when import periods, whens
from jarvis.times.words import Words
from jarvis.tools.base import Context
from jarvis.understanding.actions import Known, Plan, action, call
from jarvis.understanding.slots import Slot


def _period(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """Not the number in "two alarms" or "the second alarm"."""
    places = words.maybe_past("padding", start)
    counted = {end for at in places for end, _ in ordinals(words, at) if words.past("common.counted", end)}
    counted |= {end for at in places for end, _ in numbers(words, at) if words.past("timers.plurals", end)}
    return ((end, None) for end, _ in periods(words, start) if end not in counted)


def _period_or_length(words: Words, start: int) -> Iterator[tuple[int, None]]:
    yield from _period(words, start)
    yield from ((end, None) for end, _ in durations(words, start))


def _clock(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """A time of day that can be no length and no count: "5 pm" and "tomorrow at 5", but not "1:30" or "4"."""
    for end, when in whens(words, start):
        has_a_half = any(words.past("halves", at) for at in range(start, end)) or words.past("named_hours", end - 1)
        if when.clocks and (has_a_half or when.names_a_day or when.part):
            yield end, None


SLOTS = {"clock": Slot(_clock), "which": Slot(_period_or_length), "days": Slot(_period), "until": Slot(_period)}


@action
def set_timer(
    known: Known,
    duration: float = 0,
    number: float = 0,
    label: str = "",
    text: str = "",
    repeat: bool | None = None,
    is_fragment: bool = False,
) -> Plan:
    seconds = _seconds(duration, number)
    if seconds > tools.LONGEST_SECONDS or (is_fragment and seconds >= DAY_SECONDS):
        return None
    return call(tools.set_timer, seconds=seconds, label=label or text, repeat=repeat)


@action
def set_alarm(
    known: Known,
    time: str = "",
    when: str = "",
    days: str = "",
    clock: str = "",
    duration: float = 0,
    label: str = "",
    text: str = "",
    purpose: str = "alarm",
) -> Plan:
    delay = known.say("timers.in", duration=known.say.duration(duration)) if duration else ""
    period = read_period(days, known.language)
    if period and (period.until or period.lasting) and not period.repeats:  # "At 7 for the next three days".
        days = f"{known.say('times.daily')} {days}"
    if not (said := _one_time(known, "timers.what_time", days, when, time, clock, delay)):
        return None
    return call(tools.set_alarm, when=said, label=label or text, hour="waking" if purpose == "waking" else "likely")


@action
def set_reminder(known: Known, text: str = "", time: str = "", when: str = "", days: str = "", clock: str = "") -> Plan:
    if not text:
        raise Missing("timers.remind_what", slot="reminder")
    said = _one_time(known, "timers.remind_when", days, when, time, clock)
    return call(tools.set_reminder, text=text, when=said, hour="likely") if said else None


@action
def snooze(known: Known, duration: float = 0, number: float = 0) -> Plan:
    return call(tools.snooze_timer, seconds=round(duration or 60 * number) or None)


@action(name="stopwatch")
def use_stopwatch(known: Known, does: str = "start") -> Plan:
    return call(stopwatch.stopwatch, action=does)


def _simple(name: str, tool: Callable[..., object], usual_kind: str, usual_pick: str = "", **fixed: Any) -> Any:
    """An action that needs to know nothing but which one is meant."""

    def plan(
        known: Known,
        kind: str = usual_kind,
        pick: str = usual_pick,
        which: str = "",
        label: str = "",
        text: str = "",
        days: str = "",
        time: str = "",
        when: str = "",
        duration: float = 0,
    ) -> Plan:
        length = known.say.duration(duration) if duration else ""
        meant = _which(known, kind, pick, label or text, which, days, when, time, length)
        return None if meant is None else call(tool, which=meant, **fixed)

    return action(name=name)(plan)


timer_status = _simple("timer_status", tools.list_timers, "timer", countdown=True)
list_alarms = _simple("list_alarms", tools.list_timers, "alarm")
list_reminders = _simple("list_reminders", tools.list_timers, "reminder")
cancel_timer = _simple("cancel_timer", tools.cancel_timer, "timer", scope="ask")
cancel_all_timers = _simple("cancel_all_timers", tools.cancel_timer, "timer", "all")
cancel_series = _simple("cancel_series", tools.cancel_timer, "alarm")
pause_timer = _simple("pause_timer", tools.change_timer, "timer", action="pause")
resume_timer = _simple("resume_timer", tools.change_timer, "timer", action="resume")


@action
def skip_alarm(
    known: Known,
    kind: str = "alarm",
    pick: str = "",
    which: str = "",
    label: str = "",
    text: str = "",
    days: str = "",
    is_next: bool = False,
) -> Plan:
    return _change(known, "skip", _which(known, kind, "next" if is_next else pick, label or text, which, days))


@action
def pause_alarms(
    known: Known,
    kind: str = "alarm",
    pick: str = "",
    which: str = "",
    label: str = "",
    text: str = "",
    days: str = "",
    until: str = "",
) -> Plan:
    """Asked until when, people answer with a day."""
    period = read_period(until, known.language)
    if period and not (period.until or period.lasting or period.whole or period.weekdays[1:]):
        until = known.say("timers.until", day=until)
    return _change(known, "pause", _which(known, kind, pick, label or text, which), when=until or days)


@action
def add_time(
    known: Known,
    duration: float = 0,
    number: float = 0,
    sign: int = 1,
    pick: str = "",
    which: str = "",
    label: str = "",
) -> Plan:
    return _change(known, "add", _which(known, "timer", pick, label, which), seconds=sign * _seconds(duration, number))


@action
def restart_timer(
    known: Known, duration: float = 0, number: float = 0, pick: str = "", which: str = "", label: str = ""
) -> Plan:
    return _change(known, "restart", _which(known, "timer", pick, label, which), seconds=round(duration or 60 * number))


@action
def move_alarm(
    known: Known,
    time: str = "",
    kind: str = "alarm",
    pick: str = "",
    which: str = "",
    label: str = "",
    text: str = "",
    days: str = "",
    scope: str = "ask",
) -> Plan:
    return _change(known, "move", _which(known, kind, pick, label or text, which, days), when=time, scope=scope)


@action
def shift_alarm(
    known: Known,
    duration: float = 0,
    number: float = 0,
    sign: int = 1,
    kind: str = "alarm",
    pick: str = "",
    which: str = "",
    label: str = "",
    text: str = "",
    days: str = "",
) -> Plan:
    meant = _which(known, kind, pick, label or text, which, days)
    return _change(known, "move", meant, seconds=sign * _seconds(duration, number), scope="next")


@action
def rename_timer(
    known: Known,
    text: str,
    kind: str = "timer",
    pick: str = "",
    which: str = "",
    label: str = "",
    old: str = "",
    days: str = "",
) -> Plan:
    return _change(known, "rename", _which(known, kind, pick, label or old, which, days), label=text)


def _change(known: Known, how: str, which: str | None, **arguments: object) -> Plan:
    return None if which is None else call(tools.change_timer, action=how, which=which, **arguments)


def _which(known: Known, kind: str, pick: str, name: str, *times: str) -> str | None:
    """As the tools take it. None if the words are about something else."""
    said = " ".join(filter(None, times))
    if pick == "it":
        timer_id, _, its_kind = known.topic.get("timer", "").partition(" ")
        return f"{timer_id} {said} {its_kind}" if timer_id and its_kind in (kind.split() or [its_kind]) else None
    if pick in ("next", "last") and not (name or said):
        return f"{pick} {kind}"
    which = " ".join(filter(None, ("all" if pick == "all" else "", name, said, kind)))
    if pick == "known":
        found = find(Wanted.read(which), known.look(_timers), known.say)
        return which if found.timers and found.is_sure else None
    return which


def _timers(context: Context) -> list[Timer]:
    return [*Timers(context.home).list(context.now())]


def _seconds(duration: float, number: float) -> int:
    """A number alone counts minutes."""
    if not (seconds := round(duration or 60 * number)):
        raise Missing("timers.how_long", slot="duration")
    return seconds


def _one_time(known: Known, question: str, *parts: str) -> str:
    """Empty if the parts contradict each other."""
    if not (said := " ".join(filter(None, parts))):
        raise Missing(question, slot="time")
    return said if read_when(said, known.language) else ""
