"""Timers, alarms and reminders. The daemon rings them."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import Field

from jarvis import languages
from jarvis.core.errors import Unclear
from jarvis.memory.matching import either
from jarvis.memory.sheet import checked_line
from jarvis.skills.timers.choice import meant
from jarvis.skills.timers.rings import Ringing
from jarvis.skills.timers.store import Repeat, Timer, Timers
from jarvis.times import parse_moment, spoken_clock, spoken_day, spoken_days, spoken_duration
from jarvis.tools.base import Context, ToolError, declare
from jarvis.tools.undo import undoable

LONGEST_LABEL = 500
SHORTEST_REPEAT_SECONDS = 30
LONGEST_SECONDS = 366 * 86400
MOST_LISTED = 50

Seconds = Annotated[int, Field(ge=1, le=LONGEST_SECONDS)]
Moment = Annotated[str, Field(max_length=100)]
Which = Annotated[str, Field(max_length=LONGEST_LABEL)]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)

_KIND = re.compile(r"\b(timer|alarm|reminder)s?$", re.IGNORECASE)


@declare("changes", undoable=True, background=("routine",), when_locked="anyone", from_other_rooms=True)
def set_timer(context: Context, seconds: Seconds, label: str = "", repeat: bool = False) -> str:
    """Start a countdown that rings aloud. `label` is a name such as "pasta". With `repeat` it starts over each time."""
    if repeat and seconds < SHORTEST_REPEAT_SECONDS:
        raise ToolError(f"A repeating timer needs {SHORTEST_REPEAT_SECONDS} seconds at least: make it longer.")
    label = label and checked_line(label, "A label", LONGEST_LABEL)
    timers, now = _store(context, f"setting a timer for {spoken_duration(seconds)}"), context.now()
    return f"Set: {_described(timers.start(seconds, now, label, repeat), now)}"


@declare("changes", undoable=True, when_locked="anyone", from_other_rooms=True)
def set_alarm(context: Context, when: Moment, days: list[Weekday] | None = None, label: str = "") -> str:
    """Set an alarm, which rings until it is stopped, even when muted. `when` is as for set_reminder. With `days` it
    repeats. It can't ring while the computer is suspended."""
    now, label = context.now(), label and checked_line(label, "A label", LONGEST_LABEL)
    moment = _ahead(context, when, repeats=bool(days))
    alarm = _store(context, "setting an alarm").alarm(moment, now, label, days=_numbered(days))
    return f"Set: {_described(alarm, now)}"


@declare("changes", undoable=True, background=("routine",), when_locked="anyone", from_other_rooms=True)
def set_reminder(
    context: Context, text: str, when: Moment, repeat: Repeat | None = None, days: list[Weekday] | None = None
) -> str:
    """Have `text` said aloud at a time. `when` is local: "2027-03-25T19:00", "19:00" for the next such time, or
    "in 20 minutes". If the user gave no clear time, ask."""
    now, text = context.now(), checked_line(text, "A reminder", LONGEST_LABEL)
    moment = _ahead(context, when, repeats=bool(repeat or days))
    reminder = _store(context, f'setting the reminder "{text}"').remind(text, moment, now, repeat, _numbered(days))
    return f"Set: {_described(reminder, now)}"


@declare("reads", background=("routine", "mission"), when_locked="anyone", from_other_rooms=True)
def list_timers(context: Context) -> str:
    """List the timers, alarms and reminders, with the time that each has left."""
    timers = Timers(context.home)
    every = timers.list()
    lines = [_described(timer, context.now()) for timer in every[:MOST_LISTED]]
    lines += [f"...and {len(every) - MOST_LISTED:,} more."] * (len(every) > MOST_LISTED)
    lines += [f"Line {n} of {timers.path} can't be read and won't ring." for n in timers.unreadable_lines()[:5]]
    return "\n".join(lines) or "No timer or reminder is set."


@declare("changes", undoable=True, when_locked="anyone", from_other_rooms=True)
def cancel_timer(context: Context, which: Which = "") -> str:
    """Cancel a timer, alarm or reminder. `which` is its id, words, length or time, or "all timers", "all alarms",
    "all reminders" or "all". Leave it out for the one that is ringing, else the only timer."""
    timers, now = _store(context, "cancelling a timer, alarm or reminder"), context.now()
    kind, words = _kind_and_words(which)
    if words.lower() == "all":
        chosen = [timer for timer in timers.list() if kind in ("", timer.kind)]
    elif (rang := timers.just_rang(now)) and (
        not words or (rang.label and meant(words, [rang], now, context.language).sure)
    ):
        timers.dismiss(rang, now)
        Ringing(context.home).answer()
        return f"Stopped what was ringing: {_name(rang)}."
    else:
        chosen = [_the_one(context, which, timers.list())]
    if not chosen:
        raise Unclear(languages.say(context.language, f"timers.no_{kind or 'timer'}s"))
    timers.cancel(chosen)
    more = [f"{len(chosen) - MOST_LISTED:,} more"] * (len(chosen) > MOST_LISTED)
    return f"Cancelled: {'; '.join([*map(_name, chosen[:MOST_LISTED]), *more])}."


@declare("changes", undoable=True, when_locked="anyone", from_other_rooms=True)
def change_timer(
    context: Context,
    action: Literal["add", "pause", "resume", "skip", "move"],
    which: Which = "",
    seconds: Annotated[int, Field(ge=-LONGEST_SECONDS, le=LONGEST_SECONDS)] = 0,
    when: Moment = "",
) -> str:
    """Add `seconds` to a timer (negative takes off), pause or resume it. Skip the next ring of an alarm or reminder,
    or move it to `when`. `which` is as for cancel_timer."""
    timers, now = _store(context, "changing a timer, alarm or reminder"), context.now()
    fitting = [timer for timer in timers.list() if (timer.kind == "timer") != (action in ("skip", "move"))]
    if action in ("pause", "resume") and not _kind_and_words(which)[1]:
        fitting = [timer for timer in fitting if bool(timer.left) == (action == "resume")] or fitting
    if action == "add" and seconds > 0 and not _kind_and_words(which)[1] and timers.just_rang(now):
        return snooze_timer(context, seconds)
    old = _the_one(context, which, fitting, "alarm" if action in ("skip", "move") else "timer")
    match action:
        case "add" if old.seconds_left(now) + seconds < 1:
            left = spoken_duration(old.seconds_left(now), context.language)
            raise Unclear(languages.say(context.language, "timers.too_little_left", duration=left))
        case "add":
            new = old.extended(seconds)
        case "pause":
            new = old.paused(now)
        case "resume":
            new = old.resumed(now)
        case "skip" if not old.repeat:
            timers.cancel([old])
            return f"Cancelled, as it rings only once: {_name(old)}."
        case "skip":
            new = old.skipped(now)
        case "move":
            new = old.moved(_ahead(context, when, repeats=bool(old.repeat)), now)
    timers.change(old, new)
    return f"Now: {_described(new, now)}"


@declare("changes", undoable=True, when_locked="anyone", from_other_rooms=True)
def snooze_timer(context: Context, seconds: Seconds | None = None) -> str:
    """Have the timer, alarm or reminder that has just rung ring again a little later."""
    now = context.now()
    if not (timer := _store(context, "snoozing").snooze(seconds, now)):
        raise Unclear(languages.say(context.language, "timers.nothing_to_snooze"))
    Ringing(context.home).answer()
    return f"Snoozed: {_described(timer, now)}"


def ring_time(timer: Timer, context: Context) -> str:
    """ "7:00 AM tomorrow", "7:00 AM on weekdays", in the user's language."""
    language, now = context.language, context.now()
    due = timer.due.astimezone(now.tzinfo)
    day = spoken_days(timer.weekdays, language) if timer.weekdays else spoken_day(due.date(), now.date(), language)
    clock = spoken_clock(due, language, context.settings.locale.has_24_hours(language))
    return languages.say(language, "timers.ring_time", clock=clock, day=day)


def _store(context: Context, change: str) -> Timers:
    return Timers(context.home, undoable(context, change), source=context.caller)


def _numbered(days: Sequence[Weekday] | None) -> tuple[int, ...]:
    return tuple(sorted({WEEKDAYS.index(day) for day in days or ()}))


def _ahead(context: Context, when: str, repeats: bool) -> datetime:
    moment = parse_moment(when, now := context.now())
    if moment.timestamp() <= now.timestamp() and not repeats:
        raise Unclear(f"{moment:%A %Y-%m-%d %H:%M} has already passed. When should it be?")
    return moment


def _kind_and_words(which: str) -> tuple[str, str]:
    kind = _KIND.search(which)
    return kind[1].lower() if kind else "", re.sub(r"(?i)^(the|my)\b", "", _KIND.sub("", which)).strip()


def _the_one(context: Context, which: str, timers: Sequence[Timer], usual_kind: str = "timer") -> Timer:
    """Or else the question to ask."""
    language, (kind, words) = context.language, _kind_and_words(which)
    kind = kind or ("" if words else usual_kind)
    found, sure = meant(words, [timer for timer in timers if kind in ("", timer.kind)], context.now(), context.language)
    if not found:
        raise Unclear(languages.say(language, f"timers.no_such_{kind or usual_kind}"))
    named = _told_apart(found[:MOST_LISTED], context)
    if len(named) > 1:
        question = languages.say(language, "timers.which", choices=either([*named], language))
        raise Unclear(question, {name: {"which": timer.id} for name, timer in named.items()})
    if not sure:
        question = languages.say(language, "timers.do_you_mean", name=found[0].label)
        raise Unclear(question, {"yes": {"which": found[0].id}})
    return found[0]


def _told_apart(timers: Sequence[Timer], context: Context) -> dict[str, Timer]:
    """A name for each, as it is said. Those that nothing tells apart are as good as one."""

    def name(timer: Timer, fully: bool) -> str:
        if timer.kind != "timer":
            return timer.label if timer.label and not fully else f"{timer.label} {ring_time(timer, context)}".strip()
        left = spoken_duration(timer.seconds_left(context.now()), context.language)
        plain = timer.label or spoken_duration(timer.seconds, context.language)
        return languages.say(context.language, "timers.with_left", name=plain, duration=left) if fully else plain

    short = {name(timer, fully=False): timer for timer in timers}
    return short if len(short) == len(timers) else {name(timer, fully=True): timer for timer in timers}


def _name(timer: Timer) -> str:
    label = f' "{timer.label}"' if timer.label else ""
    return f"timer{label} of {spoken_duration(timer.seconds)}" if timer.kind == "timer" else f"{timer.kind}{label}"


def _described(timer: Timer, now: datetime) -> str:
    left = spoken_duration(timer.seconds_left(now))
    if timer.left:
        return f"[{timer.id}] {_name(timer)}, paused with {left} left"
    repeat = {None: "", "interval": ", repeating"}.get(timer.repeat, f", repeating {timer.repeat}")
    repeat += f" on {' '.join(WEEKDAYS[day] for day in timer.days)}" if timer.days else ""
    return f"[{timer.id}] {_name(timer)}, rings {timer.due.astimezone(now.tzinfo):%A %Y-%m-%d %H:%M}, in {left}{repeat}"
