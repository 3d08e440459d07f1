"""Starting, listing and calling off missions, and telling what was missed."""

from contextlib import suppress

from jarvis.core.client import Client
from jarvis.core.errors import NotRunning
from jarvis.memory import errands
from jarvis.memory.errands import Errands
from jarvis.memory.missed import Missed
from jarvis.tools.base import Arguments, Context, ToolError, declare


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


def _asking_to_drop(context: Context, arguments: Arguments) -> str:
    titles = {errand.id: errand.title for errand in Errands(context.home).read()}
    return context.say("consent.drop_mission", title=titles.get(arguments["mission"], arguments["mission"]))


@declare("changes", needs_trust=_asking_to_drop)
def drop_mission(context: Context, mission: str) -> str:
    """Call off a mission, by its id in list_missions."""
    return f"Called off: {Errands(context.home).drop(mission, Client(context.home)).title}"


def _asking_to_tell(context: Context, arguments: Arguments) -> str:
    """What is told is struck off, and a distrusted model may keep it to itself."""
    return "" if context.caller == "routine" or not Missed(context.home).read() else context.say("consent.tell_missed")


@declare("changes", background=("routine",), from_stranger=True, needs_trust=_asking_to_tell)
def what_was_missed(context: Context) -> str:
    """Tell what happened while the user was away: routines, finished missions, filed documents, findings."""
    missed = Missed(context.home)
    # A routine may be reading this to an empty room.
    happenings = missed.read() if context.caller == "routine" else missed.take()
    return "\n".join(happening.line(context.now()) for happening in happenings) or context.say("talk.nothing_missed")
