"""Tools for what happens between exchanges: routines, missions and what was missed."""

from contextlib import suppress

from jarvis import languages
from jarvis.core.client import Client
from jarvis.core.errors import NotRunning
from jarvis.memory import errands, routines
from jarvis.memory.errands import Errands
from jarvis.memory.missed import Missed
from jarvis.memory.routines import Action, Change, Routine, Routines
from jarvis.memory.sheet import Watcher
from jarvis.tools import consent
from jarvis.tools.base import Context, ToolError, declare
from jarvis.tools.routine_check import refuse_if_hopeless
from jarvis.tools.undo import undoable


@declare("changes", undoable=True)
def add_routine(context: Context, when: str, action: Action, text: str, tools: tuple[str, ...] = ()) -> str:
    """Set up something that repeats on a schedule. For a single occasion, set a reminder instead.

    `when` is in English, with a 24-hour clock: "every weekday at 8:00", "every Monday and Friday at 18:30",
    "every 2 hours from 9 to 17", "every month on the 1st at 9:00". `action` is "say" (speak the text as it is), "ask"
    (put the text to yourself as a request, and speak the answer), "notify" (a desktop notification) or "mission".
    `tools` names those that the text will need, since few can be used while nobody is there.
    A routine is no alarm: it speaks once, not in quiet hours, and wakes nobody. To wake someone, use set_alarm.
    It can't ask the user anything, see the screen or watch for an event.
    """
    routine = routines.make(when, action, text, context.now())
    refuse_if_hopeless(context, routine, tools)
    _confirm(context, routine)
    return store_routine(context, routine, undoable(context, f'adding the routine "{routine}"'))


def store_routine(context: Context, routine: Routine, watcher: Watcher | None = None) -> str:
    life = context.settings.life
    Routines(context.home, watcher).add(routine)
    reply = f"Added. It first runs on {routine.next_after(context.now()):%A %d %B at %H:%M}."
    if not (life.pulse and life.routines):
        return f"{reply} But routines are switched off, under [life] in config.toml."
    if routine.action in ("say", "ask") and any(map(life.is_quiet, routine.schedule.times_of_day)):
        return f"{reply} In quiet hours it will be a notification, and not spoken."
    return reply


@declare("reads", background=("routine",))
def list_routines(context: Context) -> str:
    """List the routines, with their numbers and when each runs next."""
    reading = Routines(context.home).read()
    return "\n".join(reading.listing(context.now()) + reading.problems) or "There are no routines."


@declare("changes", undoable=True)
def change_routine(context: Context, number: int, change: Change) -> str:
    """Pause, resume or remove a routine, by its number in list_routines."""
    if change == "resume":
        _confirm(context, Routines(context.home).read().numbered(number))
    return store_change(context, number, change, undoable(context, f"changing routine {number}"))


def store_change(context: Context, number: int, change: Change, watcher: Watcher | None = None) -> str:
    routine = Routines(context.home, watcher).change(number, change)
    return f"{change.capitalize()}d: {routine.when}, {routine.action}: {routine.text}"


def _confirm(context: Context, routine: Routine) -> None:
    """These two kinds put their text to a model later, when nobody is watching."""
    if routine.action in ("ask", "mission"):
        key = f"consent.routine_{routine.action}"
        description = languages.say(context.language, key, when=routine.when, text=routine.text)
        consent.require(context, {"routine": [routine.when, routine.action, routine.text]}, description)


@declare("changes")
def start_mission(context: Context, topic: str) -> str:
    """Look into something in the background and write it up as a file, while the conversation goes on.

    The mission doesn't see this conversation, so put all that it needs in `topic`. It only reads and writes its report:
    it can't run commands, change or send anything, buy, book, ask the user, wait or keep watch.
    """
    if not context.settings.life.missions:
        raise ToolError("Missions are switched off: set missions = true under [life] in config.toml.")
    errand, queue, daemon = errands.mission(topic), Errands(context.home), Client(context.home)
    queue.add(errand)
    with suppress(NotRunning):
        if daemon.call("status")["ears"]:  # A borrowed daemon would be gone before the mission ends.
            started = queue.start_next(daemon, lambda each: each.id == errand.id)
            return f"{f'Started as job {started.job}' if started else 'Queued'}. I will report when it is written up."
    return "Queued. It starts once Jarvis is running, with `jarvis run`."


@declare("reads", background=("routine",))
def list_missions(context: Context) -> str:
    """List the missions that are running or waiting, with their ids."""
    missions = [errand for errand in Errands(context.home).read() if errand.kind == "mission"]
    lines = [f"{each.id} ({'waiting' if each.job is None else 'running'}): {each.text}" for each in missions]
    return "\n".join(lines) or "No mission is running or waiting."


@declare("changes")
def drop_mission(context: Context, mission: str) -> str:
    """Call off a mission, by its id in list_missions."""
    return f"Called off: {Errands(context.home).drop(mission, Client(context.home)).title}"


@declare("changes", background=("routine",))
def what_was_missed(context: Context) -> str:
    """Tell what happened while the user was away: routines, finished missions, filed documents, findings."""
    missed = Missed(context.home)
    # A routine may be reading this to an empty room.
    happenings = missed.read() if context.caller == "routine" else missed.take()
    return "\n".join(happening.line(context.now()) for happening in happenings) or "Nothing was missed."
