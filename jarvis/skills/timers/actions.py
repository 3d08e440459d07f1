"""What the sentences about timers, alarms and reminders ask of the tools. `references` tells which one is meant."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from jarvis import languages
from jarvis.core.errors import Missing
from jarvis.skills.timers import stopwatch, tools
from jarvis.skills.timers.choice import Wanted
from jarvis.skills.timers.references import all_but, meant, named, repeats, ring_of, spoken_of, with_its_twins
from jarvis.times import When, read_period, read_when
from jarvis.times.numbers import durations, numbers, ordinals
from jarvis.times.said import DAY_SECONDS
from jarvis.times.when import periods, whens
from jarvis.times.words import Words
from jarvis.understanding.actions import Known, Plan, action, call
from jarvis.understanding.slots import COMMON, Slot

LONGEST_VERB_WORDS = 3
FEWEST_SURE_MINUTES = 13
"""After "two hours", a smaller number alone may count hours too."""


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


def _verb(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """The end of a task, in a language that puts the time before the verb."""
    for end in range(start + 1, min(start + LONGEST_VERB_WORDS, len(words.words)) + 1):
        if re.fullmatch(languages.words(words.language, "timers.closing_verb"), " ".join(words.words[start:end])):
            yield end, None


def _supposed(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """What the speaker takes it to be, as in "fifty, not forty" or "is it still at six". Nothing depends on it."""
    return ((end, None) for read in (whens, durations, numbers) for end, _ in read(words, start))


def _person(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """No greeting, and not whoever speaks."""
    for end, _ in COMMON["label"].read(words, start):
        if words.past("common.speakers", end - 1) or words.past("common.courtesies", end - 1):
            return
        yield end, None


def _dish(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """What people time. With any name, "kids, five minutes" would set a timer."""
    return ((end, None) for end, _ in COMMON["label"].read(words, start) if words.past("timers.dishes", end - 1))


SLOTS = {
    "person": Slot(_person, is_free=True),
    "dish": Slot(_dish, is_free=True),
    "clock": Slot(_clock),
    "verb": Slot(_verb, is_free=True),
    "which": Slot(_period_or_length),
    "supposed": Slot(_supposed),
    **dict.fromkeys(("other_duration", "third_duration"), COMMON["duration"]),
    **dict.fromkeys(("other_number", "third_number"), COMMON["number"]),
    **dict.fromkeys(("other_label", "third_label", "kept"), COMMON["label"]),
    **dict.fromkeys(("days", "until", "added", "dropped", "without"), Slot(_period)),
}


@action
def set_timer(
    known: Known,
    duration: float = 0,
    number: float = 0,
    label: str = "",
    text: str = "",
    repeat: bool | None = None,
    is_fragment: bool = False,
    other_label: str = "",
    other_duration: float = 0,
    other_number: float = 0,
    third_label: str = "",
    third_duration: float = 0,
    third_number: float = 0,
    dish: str = "",
    is_another: bool = False,
    is_subject: bool = False,
    pause_after: str = "",
) -> Plan:
    """Only a pause tells "it's going in, ten minutes" from "he's going in ten minutes"."""
    if is_another and not spoken_of(known, "timer"):
        return None
    if pause_after and not re.search(rf"\b(?:{pause_after})[,.:]", known.said):
        return None
    label = re.sub(r"['’]s$", "", label) if is_subject else label
    seconds = _seconds(duration, number)
    if seconds > tools.LONGEST_SECONDS or (is_fragment and seconds >= DAY_SECONDS):
        return None
    calls = [call(tools.set_timer, seconds=seconds, label=text or label or dish, repeat=repeat)]
    for name, length, count in (
        (other_label, other_duration, other_number),
        (third_label, third_duration, third_number),
    ):
        if count and not 60 <= seconds < 3600 and count < FEWEST_SURE_MINUTES:
            return None
        if name:
            calls.append(call(tools.set_timer, seconds=(seconds := _seconds(length, count)), label=name))
    return calls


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
    is_another: bool = False,
) -> Plan:
    if is_another:
        last, new = spoken_of(known, "alarm"), read_when(time, known.language)
        if not last or not new or not new.clocks or (last.series and not (new.names_a_day or new.repeats)):
            return None
        days = "" if new.names_a_day or new.repeats else known.say.day(next(last.rings(known.now)).date())
    delay = known.say("timers.in", duration=known.say.duration(duration)) if duration else ""
    period = read_period(days, known.language)
    if period and (period.until or period.lasting) and not period.repeats:  # "At 7 for the next three days".
        days = f"{known.say('times.daily')} {days}"
    if not (said := _one_time(known, "timers.what_time", days, when, time, clock, delay)):
        return None
    return call(tools.set_alarm, when=said, label=label or text, hour="waking" if purpose == "waking" else "likely")


@action
def set_reminder(
    known: Known,
    text: str = "",
    time: str = "",
    when: str = "",
    days: str = "",
    clock: str = "",
    person: str = "",
    verb: str = "",
    is_another: bool = False,
) -> Plan:
    if is_another and known.topic.get("last_action") != "set_reminder":
        return None
    if person and read_when(person, known.language):
        return None
    if not text:
        raise Missing("timers.remind_what", slot="reminder")
    text = f"{text} {verb}".strip()
    for pattern, replacement in known.say.words("timers.as_a_task"):
        text = re.sub(pattern, replacement, text)
    said = _one_time(known, "timers.remind_when", days, when, time, clock)
    return (
        call(tools.set_reminder, text=f"{person}, {text}" if person else text, when=said, hour="likely")
        if said
        else None
    )


@action
def remind_before(
    known: Known,
    duration: float = 0,
    text: str = "",
    when: str = "",
    time: str = "",
    person: str = "",
    label: str = "",
    is_of_a_timer: bool = False,
) -> Plan:
    """Ahead of a timer's end or the event that is named, or else of the reminder that was just spoken of."""
    if is_of_a_timer:
        timers = named(known, f"{label} timer") if label else [spoken_of(known, "timer")]
        timer = timers[0] if len(timers) == 1 else None
        if not timer or timer.left or (seconds := round(timer.seconds_left(known.now) - duration)) < 1:
            return None
        return call(tools.set_reminder, text=text, when=f"in {seconds} seconds")
    if text:
        event = read_when(when, known.language)
        if not event or not event.clocks or event.repeats or event.needs_a_day:
            return None
        text = re.sub(r"^(\w+)['’]s$", r"\1", f"{person} {text}".strip())  # "The plumber's coming".
        starts = event.moments(known.now, "reminder")
        moments = [_ahead(known, at, time) if time else at - timedelta(seconds=duration) for at in starts]
        return [call(tools.set_reminder, text=text, when=f"{at:%Y-%m-%dT%H:%M}") for at in moments if at] or None
    if not (last := spoken_of(known, "reminder")) or last.series:
        return None
    earlier = next(last.rings(known.now)) - timedelta(seconds=duration)
    return call(tools.set_reminder, text=last.label, when=earlier.isoformat(timespec="minutes"))


@action
def agenda(known: Known, days: str = "") -> Plan:
    """With no calendar, the alarms and reminders are all that he knows of a day."""
    days = days or known.say("times.today")
    if known.settings.calendars or repeats(known, days):
        return None
    kinds = [kind for kind in ("alarm", "reminder") if named(known, f"{days} {kind}")]
    kinds = kinds or (["reminder"] if named(known, "reminder") else [])
    return [call(tools.list_timers, which=f"{days} {kind}") for kind in kinds] or None


@action
def snooze(known: Known, duration: float = 0, number: float = 0) -> Plan:
    return call(tools.snooze_timer, seconds=round(duration or 60 * number) or None)


@action(name="stopwatch")
def use_stopwatch(known: Known, does: str = "start", is_it: bool = False, text: str = "") -> Plan:
    """`text` is what is being timed, which he does not keep."""
    if is_it and known.topic.get("last_action") != "stopwatch":
        return None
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
        kept: str = "",
        supposed: str = "",
        person: str = "",
        is_a_statement: bool = False,
        if_paused: bool = False,
    ) -> Plan:
        if if_paused and not ((last := spoken_of(known, kind)) and last.left):
            return None
        if is_a_statement and known.said.rstrip().endswith("?"):
            return None
        if kept:
            return [call(tool, which=f"{timer.id} {kind}", **fixed) for timer in all_but(known, kind, kept)] or None
        length = known.say.duration(duration) if duration else ""
        which_one = meant(known, kind, pick, label or text, which, days, when, time, length)
        which_one = with_its_twins(known, which_one) if fixed.get("scope") == "series" else which_one
        return None if which_one is None else call(tool, which=which_one, **fixed)

    return action(name=name)(plan)


timer_status = _simple("timer_status", tools.list_timers, "timer", countdown=True)
list_alarms = _simple("list_alarms", tools.list_timers, "alarm")
list_reminders = _simple("list_reminders", tools.list_timers, "reminder")
cancel_timer = _simple("cancel_timer", tools.cancel_timer, "timer", scope="ask")
cancel_all_timers = _simple("cancel_all_timers", tools.cancel_timer, "timer", "all")
cancel_series = _simple("cancel_series", tools.cancel_timer, "alarm", scope="series")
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
    return _change(known, "skip", meant(known, kind, "next" if is_next else pick, label or text, which, days))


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
    which_one = with_its_twins(known, meant(known, kind, pick, label or text, which))
    return _change(known, "pause", which_one, when=until or days)


@action
def add_time(
    known: Known,
    duration: float = 0,
    number: float = 0,
    sign: int = 1,
    pick: str = "",
    which: str = "",
    label: str = "",
    is_it: bool = False,
    are_two: bool = False,
) -> Plan:
    """A timer that stands paused is "it" only if it was just spoken of."""
    timers = named(known, "timer")
    if is_it and timers and all(timer.left for timer in timers) and not spoken_of(known, "timer"):
        return None
    if pick == "all" and (not timers or (are_two and len(timers) != 2)):
        return None
    return _change(known, "add", meant(known, "timer", pick, label, which), seconds=sign * _seconds(duration, number))


@action
def restart_timer(
    known: Known,
    duration: float = 0,
    number: float = 0,
    pick: str = "",
    which: str = "",
    label: str = "",
    supposed: str = "",
    may_resume: bool = False,
) -> Plan:
    which_one = meant(known, "timer", pick, label, which)
    if may_resume and which_one and any(timer.left for timer in named(known, which_one)):
        return _change(known, "resume", which_one)  # After a pause, "start it again" loses no time.
    if number and pick and which_one and not all(60 <= timer.seconds < 3600 for timer in named(known, which_one)):
        return None  # The number may count hours or seconds.
    return _change(known, "restart", which_one, seconds=round(duration or 60 * number))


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
    dropped: str = "",
    without: str = "",
    is_a_statement: bool = False,
) -> Plan:
    """`dropped` are the days whose rings move, and `without` those that the series loses. "The bins are on Fridays
    now" is an order only for its repeat."""
    time = re.sub(r"['’]s$", "", time)  # "Saturday's better".
    new = read_when(time, known.language)
    if is_a_statement and not (new and new.repeats):
        return None
    is_one_day = new and new.names_a_day and not new.repeats
    if dropped and not (days := dropped if is_one_day else _every(known, dropped)):
        return None
    which_one = meant(known, kind, pick, label or text, which, days)
    if not without:
        return _change(known, "move", which_one, when=time, scope=scope)
    timers, lost = named(known, which_one) if which_one else [], _every(known, without)
    if len(timers) != 1 or not timers[0].series or not lost:
        return None
    change = partial(call, tools.change_timer, which=f"{timers[0].id} {timers[0].kind}")
    return [change(action="move", when=time, scope="series"), change(action="drop_days", when=lost)]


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
    scope: str = "next",
    minute: int = 0,
) -> Plan:
    """With `minute`, to the nearest "half past" or the like, and to the later of two."""
    if not (which_one := meant(known, kind, pick, label or text, which, days)):
        return None
    if (days or which) and not named(known, which_one) and (last := spoken_of(known)) and not last.series:
        return None  # "Make it Friday" is then its new day.
    if minute and not ((ring := ring_of(known, which_one)) and (number := (minute - ring.minute + 29) % 60 - 29)):
        return None
    seconds = sign * _seconds(duration, number)
    if Wanted.read(which_one).kind == "timer":
        return _change(known, "add", which_one, seconds=seconds)
    return _change(
        known, "move", which_one, seconds=seconds, scope="series" if repeats(known, days or which) else scope
    )


@action
def change_repeat(
    known: Known,
    kind: str = "alarm",
    pick: str = "",
    which: str = "",
    label: str = "",
    text: str = "",
    until: str = "",
    added: str = "",
    dropped: str = "",
    duration: float = 0,
    are_the_only: bool = False,
) -> Plan:
    """The end of a series, or its days of the week. "Not Fridays" is every week, and "not Friday" is once."""
    which_one = with_its_twins(known, meant(known, kind, pick, label or text, which))
    if not which_one or not (timers := named(known, which_one)) or not all(timer.series for timer in timers):
        return None
    if duration:
        until = known.say("timers.for", duration=known.say.duration(duration))
    if until:
        period = read_period(until, known.language)
        starts_later = period and period.starting not in (None, When(days_ahead=0))
        is_an_end = period and not (period.repeats or period.has_time or starts_later or duration % DAY_SECONDS)
        return _change(known, "end", which_one, when=until) if is_an_end else None
    added = added if are_the_only else _every(known, added) or added
    when = read_when(added or dropped, known.language)
    if when and when.repeats and not re.search(r"['’]s\b", dropped):
        is_plain = _every(known, added or dropped)
        if is_plain and are_the_only:
            return _change(known, "move", which_one, when=added)
        return (
            _change(known, "add_days" if added else "drop_days", which_one, when=added or dropped) if is_plain else None
        )
    is_a_day = dropped and when and not when.has_time and not timers[1:]
    return _change(known, "skip", f"{timers[0].id} {dropped} {timers[0].kind}") if is_a_day else None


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
    is_a_statement: bool = False,
) -> Plan:
    """ "That's for the rice" only names a timer that was just set with no name."""
    is_new = known.topic.get("last_action") == "set_timer" and (last := spoken_of(known, kind)) and not last.label
    if is_a_statement and (not is_new or known.said.rstrip().endswith("?")):
        return None
    return _change(known, "rename", meant(known, kind, pick, label or old, which, days), label=text)


def _change(known: Known, how: str, which: str | None, **arguments: object) -> Plan:
    return None if which is None else call(tools.change_timer, action=how, which=which, **arguments)


def _ahead(known: Known, event: datetime, time: str) -> datetime | None:
    """The last such time of day before the event, on its day."""
    when = read_when(time, known.language)
    if not when or len(when.clocks) != 1 or when.names_a_day or when.repeats or when.part:
        return None
    clock = when.clocks[0]
    hours = [clock.hour] if clock.is_sure else [clock.hour % 12 + 12, clock.hour % 12]
    return next((at for hour in hours if (at := event.replace(hour=hour, minute=clock.minute)) <= event), None)


def _every(known: Known, days: str) -> str:
    """Empty unless they are days of the week and no more."""
    when = read_when(days, known.language)
    if not when or not when.weekdays or when != When(weekdays=when.weekdays, repeats=when.repeats, unit=when.unit):
        return ""
    return days if repeats(known, days) else known.say("times.weekly", days=days)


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
