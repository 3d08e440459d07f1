"""Adding, listing and changing routines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Literal

from jarvis.core.errors import Missing, Problem, Unclear
from jarvis.memory import routines
from jarvis.memory.matching import either
from jarvis.memory.naming import matches
from jarvis.memory.routines import Action, ParsedRoutines, Routine, Routines
from jarvis.memory.sheet import Watcher
from jarvis.skills.routines.check import refuse_if_hopeless
from jarvis.times import Schedule, read_period, read_when, spoken_schedule, spoken_stretch
from jarvis.times.schedule import Stretch, whole_days
from jarvis.tools import consent
from jarvis.tools.base import Arguments, Context, declare
from jarvis.tools.results import Result, Wording
from jarvis.tools.undo import undoable

Change = Literal["pause", "resume", "remove", "skip", "move", "rename"]


@dataclass(frozen=True)
class RoutineChanged(Result):
    change: Change | Literal["add"]
    routine: Routine
    warning: str = ""
    skipped: Stretch | None = None

    def reply(self, say: Wording) -> str:
        coming = None if self.routine.paused or self.change == "remove" else self.routine.next_after(say.now)
        days = self.skipped and spoken_stretch(*self.skipped, say.now.date(), say.language)
        parts = [say(f"routines.{self.change}", routine=_spoken(self.routine, say), days=days)]
        parts += [say("routines.next", clock=say.clock(coming), day=say.day(coming.date()))] if coming else []
        return " ".join([*parts, say(f"routines.{self.warning}")] if self.warning else parts)


@dataclass(frozen=True)
class RoutinesListed(Result):
    parsed: ParsedRoutines
    found: Sequence[Routine]

    def reply(self, say: Wording) -> str:
        if not self.found:
            return say("routines.no_such" if self.parsed.routines else "routines.none")
        each = [say("routines.paused", routine=_spoken(r, say)) if r.paused else _spoken(r, say) for r in self.found]
        return say("routines.several" if each[1:] else "routines.one", count=len(each), all=say.series(each))

    def for_model(self, say: Wording) -> str:
        lines = zip(self.parsed.routines, self.parsed.listing(say.now), strict=True)
        found = [line for routine, line in lines if routine in self.found]
        return "\n".join(found + self.parsed.problems) or self.reply(say)


@declare("changes", undoable=True)
def add_routine(context: Context, when: str, action: Action, text: str, tools: tuple[str, ...] = ()) -> RoutineChanged:
    """Set up something that repeats on a schedule. For a single occasion, set a reminder instead.

    `when` is in English, with a 24-hour clock: "every weekday at 8:00", "every 2 hours from 9 to 17", "every month on
    the 1st at 9:00", "every other Monday at 18:30 until 1 June". `action` is "say" (speak the text as it is), "ask"
    (put the text to yourself as a request, and speak the answer), "notify" (a desktop notification) or "mission".
    `tools` names those that the text will need, since few can be used while nobody is there.
    A routine is no alarm: it speaks once, not in quiet hours, and wakes nobody. To wake someone, use set_alarm.
    It can't ask the user anything, see the screen or watch for an event.
    """
    routine = routines.make(when, action, text, context.now())
    refuse_if_hopeless(context, routine, tools)
    _confirm(context, routine)
    return store_routine(context, routine, undoable(context, context.say("routines.adding", routine=routine)))


def store_routine(context: Context, routine: Routine, watcher: Watcher | None = None) -> RoutineChanged:
    life = context.settings.life
    Routines(context.home, watcher).add(routine)
    is_hushed = routine.action in ("say", "ask") and any(map(life.is_quiet, routine.schedule.times_of_day))
    return RoutineChanged(
        "add", routine, "off" if not (life.pulse and life.routines) else "hushed" if is_hushed else ""
    )


@declare("reads", background=("routine",))
def list_routines(context: Context, which: str = "", days: str = "") -> RoutinesListed:
    """List the routines, with their numbers and when each runs next: all, or by words of their text, or by `days`."""
    parsed = Routines(context.home).read()
    found = matches(which, parsed.routines, _text, context.language).items if which else parsed.routines
    if days:
        stretch = _stretch(days, context)
        found = [routine for routine in found if not routine.paused and any(routine.schedule.within(*stretch))]
    return RoutinesListed(parsed, found)


def _asking_to_change(context: Context, arguments: Arguments) -> str:
    reading = Routines(context.home).read()
    number = arguments.get("number") or _number(arguments.get("which") or "", reading.routines, context.say)
    how = filter(None, (arguments.get("change") or "pause", arguments.get("when"), arguments.get("text")))
    return context.say("consent.change_routine", text=reading.numbered(int(number)).text, how=" ".join(how))


@declare("changes", undoable=True, needs_trust=_asking_to_change)
def change_routine(
    context: Context, number: int = 0, change: Change = "pause", which: str = "", when: str = "", text: str = ""
) -> RoutineChanged:
    """Change a routine, by its `number` in list_routines or by words of its text. Pause, resume or remove it, skip
    the days in `when` ("Friday", "until 11 March"), move it to the time or schedule in `when`, or rename its `text`."""
    store, now = Routines(context.home, undoable(context, context.say("routines.changing"))), context.now()
    number = number or _number(which, store.read().routines, context.say)
    old = store.read().numbered(number)
    change = "skip" if when and change in ("pause", "remove") else change
    new = replace(old, paused=change == "pause") if change in ("pause", "resume") else old
    days = None
    if change == "skip":
        coming = (old.next_after(now) or now).date()
        days = _stretch(when, context) if when else whole_days(coming, coming)
        new = _rescheduled(old, old.schedule.since(now).skipping(*days))
    elif change == "resume" and not old.paused and old.schedule.skipped:
        new = _rescheduled(old, replace(old.schedule, skipped=()))
    elif change == "move":
        new = _rescheduled(old, _moved(old.schedule, when, now, context.language))
    elif change == "rename":
        new = replace(routines.make(old.when, old.action, text), paused=old.paused)
        refuse_if_hopeless(context, new)
    if change in ("resume", "move", "rename"):
        _confirm(context, new)
    store.put(number, None if change == "remove" else new)
    return RoutineChanged(change, new, skipped=days)


def _moved(old: Schedule, text: str, now: datetime, language: str) -> Schedule:
    if not (when := read_when(text, language)) or not (when.clocks or when.repeats) or when.needs_a_day:
        raise Missing("routines.what_time", slot="time", drop=("time",))
    if not when.repeats and (when.names_a_day or old.step_minutes):
        raise Problem("routines.moves_whole")
    try:
        new = when.like(old.times[0]).schedule(now, "alarm")
    except ValueError:
        raise Missing("routines.what_time", slot="time", drop=("time",)) from None
    return new if when.repeats else replace(old, times=new.times)


def _rescheduled(old: Routine, schedule: Schedule) -> Routine:
    return replace(routines.make(routines.written(schedule), old.action, old.text), paused=old.paused)


def _stretch(text: str, context: Context) -> Stretch:
    when = read_period(text, context.language)
    if (
        not when
        or when.repeats
        or when.has_time
        or not (days := when.days_off(datetime.combine(context.now(), time())))
    ):
        raise Missing("routines.which_days", slot="days", drop=("days",))
    return days


def _number(which: str, known: Sequence[Routine], say: Wording) -> int:
    found, is_sure = matches(which, known, _text, say.language) if which else (known, True)
    choices = {_spoken(routine, say): {"number": known.index(routine) + 1} for routine in found}
    if not found:
        raise Unclear(say("routines.no_such" if known else "routines.none"))
    if len(choices) > 1:
        raise Unclear(say("routines.which", choices=either([*choices], say.language)), choices)
    if not is_sure:
        raise Unclear(say("routines.do_you_mean", name=found[0].text), {"yes": choices.popitem()[1]})
    return known.index(found[0]) + 1


def _text(routine: Routine) -> str:
    return routine.text


def _spoken(routine: Routine, say: Wording) -> str:
    when = spoken_schedule(routine.schedule, say.now.date(), say.language, say.locale.has_24_hours(say.language))
    return say("routines.routine", text=routine.text.rstrip("."), when=when)


def _confirm(context: Context, routine: Routine) -> None:
    """These two kinds put their text to a model later, when nobody is watching."""
    if routine.action in ("ask", "mission"):
        description = context.say(f"consent.routine_{routine.action}", when=routine.when, text=routine.text)
        consent.require(context, {"routine": [routine.when, routine.action, routine.text]}, description)
