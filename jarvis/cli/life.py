"""The verbs for what Jarvis does between exchanges."""

import sys
import time
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from jarvis.core.client import Client
from jarvis.core.errors import JarvisError, NotRunning
from jarvis.core.home import Home
from jarvis.core.terminal import printable

if TYPE_CHECKING:
    from jarvis.life.world import World
    from jarvis.memory.routines import Action

PATIENCE_FOR_A_GROWING_FILE_SECONDS = 600


def _world() -> "World":
    from jarvis.life.world import World

    return World(home := Home.find(), Client(home))


def _show(text: str) -> None:
    """A document or a model may have written it, so the terminal gets no control character from it."""
    print(printable(text).encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)


def _require(switch: str, is_on: bool) -> None:
    if not is_on:
        raise JarvisError(f"That is switched off: set {switch} = true under [life] in config.toml.")


@click.command()
def tick() -> None:
    """One beat of the pulse: start whatever is due."""
    from jarvis.life import pulse

    if problems := pulse.beat(Home.find()):
        raise JarvisError("\n".join(problems))


@click.command()
@click.option("--drop", metavar="ID", help="Call off a mission or a routine's question that is waiting.")
def jobs(drop: str | None) -> None:
    """List the work that runs or waits in the background."""
    from jarvis.life import box
    from jarvis.memory.errands import Errands

    daemon = Client(home := Home.find())
    if drop is not None:
        _show(f"Called off: {Errands(home).drop(drop, daemon).title}")
        return
    rows, errands = [], Errands(home).read()
    with suppress(NotRunning):
        for job in daemon.call("jobs")["jobs"]:
            since = time.strftime("since %H:%M", time.localtime(job["since"] / 1000))
            rows.append((job["id"], job["kind"], since, job["title"]))
        errands = [each for each in errands if not each.job]
    rows += [(each.id, each.kind, "waiting", each.title) for each in errands]
    rows += [("-", "inbox", "parked", entry.name) for entry in box.parked(home)]
    _show("\n".join("{!s:<9} {:<10} {:<12} {}".format(*row) for row in rows) or "Nothing is running.")


@click.group(invoke_without_command=True)
@click.pass_context
def routines(context: click.Context) -> None:
    """List, add, pause or remove routines."""
    if not context.invoked_subcommand:
        context.invoke(list_routines)


@routines.command("list")
def list_routines() -> None:
    """List them, with any line of ROUTINES.md that can't be read."""
    from jarvis.memory.routines import Routines
    from jarvis.tools.base import local_now

    reading = Routines(Home.find()).read()
    if reading.routines or not reading.problems:
        _show("\n".join(reading.listing(local_now())) or "There are no routines: see `jarvis routines add --help`.")
    if reading.problems:
        raise JarvisError("\n".join(reading.problems))


@routines.command("add")
@click.argument("when")
@click.argument("action", type=click.Choice(["say", "ask", "notify", "mission"], case_sensitive=False))
@click.argument("text", nargs=-1, required=True)
def add_routine(when: str, action: "Action", text: tuple[str, ...]) -> None:
    """Add one, as in: jarvis routines add "every weekday at 8" ask "What is on my list?" """
    from jarvis.brain import reflex
    from jarvis.memory.routines import make
    from jarvis.skills.routines.check import refuse_if_hopeless
    from jarvis.skills.routines.tools import store_routine

    context = _world().context("terminal")
    routine = make(when, action, " ".join(text), context.now())
    refuse_if_hopeless(replace(context, reflex_call=reflex.first_call), routine)
    _show(store_routine(context, routine).reply(context.say))


def _add_change(change: str) -> None:
    @routines.command(change, help=f"{change.capitalize()} one, by its number in the list.")
    @click.argument("number", type=int)
    def command(number: int) -> None:
        from jarvis.memory.routines import Routines

        store = Routines(Home.find())
        routine = replace(store.read().numbered(number), paused=change == "pause")
        store.put(number, None if change == "remove" else routine)
        _show(f"{change.capitalize()}d: {routine.when}, {routine.action}: {routine.text}")


_add_change("pause")
_add_change("resume")
_add_change("remove")


@click.command()
def missed() -> None:
    """Tell what happened since you last asked."""
    from jarvis.skills.missions import tools

    _show(tools.what_was_missed(_world().context("terminal")))


@click.command()
@click.argument("topic", nargs=-1, required=True)
def dispatch(topic: tuple[str, ...]) -> None:
    """Have him look into TOPIC and write it up. With no daemon, it is done here and now."""
    from jarvis.memory import errands
    from jarvis.skills.missions import tools

    world, text = _world(), errands.mission(" ".join(topic)).text
    _require("missions", world.settings.life.missions)
    if world.is_running():
        _show(tools.start_mission(world.context("terminal"), text))
        return
    from jarvis.life import missions

    result = missions.perform(world, text)
    world.note(result.sentence)
    _show(f"{result.sentence}\n{result.path}")


@click.command()
def inbox() -> None:
    """Read the files in the box's input/, and those that are parked."""
    if (world := _world()).settings.life.inbox:
        _read_inbox(world)
    elif sys.stdout.isatty():  # The path unit must not fail for it.
        _require("inbox", is_on=False)


def _read_inbox(world: "World") -> None:
    from jarvis.core import files
    from jarvis.life import box

    folder = files.make_folder(world.home.box / "input")
    if not (box.arrivals(world.home) or box.parked(world.home)):
        _show(f"Nothing to read: drop a file into {folder}.")
    deadline, seen = time.monotonic() + PATIENCE_FOR_A_GROWING_FILE_SECONDS, set[str]()
    while True:
        for refusal in box.collect(world):
            _show(refusal)
        if (parked := {entry.name for entry in box.parked(world.home)}) - seen:
            _read_parked(world, len(parked))
        seen = parked
        if not box.arrivals(world.home) or time.monotonic() > deadline:
            return


def _read_parked(world: "World", count: int) -> None:
    if world.is_running():
        if world.jobs("inbox") < 2:  # One reads, and one waits behind it for whatever that one has missed.
            world.daemon.call("start_job", kind="inbox", title="Reading the inbox", arguments={"at_once": True})
        _show(f"Reading {count} file(s) in the background: `jarvis missed` will tell how it went.")
        return
    from jarvis.life.inbox import read_parked

    for sentence in read_parked(world, at_once=True):
        _show(sentence)


@click.command()
def save() -> None:
    """File the clipboard's text in the inbox."""
    from jarvis.core import files
    from jarvis.desktop import clipboard
    from jarvis.memory.text import unused

    world = _world()
    _require("inbox", world.settings.life.inbox)
    if not (text := clipboard.read()).strip():
        raise JarvisError("The clipboard holds no text: copy some, and try again.")
    path = unused(world.home.box / "parked" / f"clipboard-{world.now():%Y-%m-%d-%H%M%S}.txt")
    files.replace(path, text)
    _show(f"Saved as {path.name}.")
    _read_parked(world, 1)


@click.group(invoke_without_command=True)
@click.pass_context
def suggestions(context: click.Context) -> None:
    """List, accept or reject what his dreams have proposed."""
    if context.invoked_subcommand:
        return
    from jarvis.life.suggestions import EFFECTS, Suggestions

    lines = [
        f"{number}. {EFFECTS[each.kind]}: {each.text}" + f"\n   Why: {each.why}" * bool(each.why)
        for number, each in enumerate(Suggestions(Home.find()).read(), 1)
        if each.state == "open"
    ]
    _show("\n".join(lines) or "There are no open suggestions.")


@suggestions.command()
@click.argument("number", type=int)
def accept(number: int) -> None:
    """Make the change."""
    from jarvis.life.suggestions import Suggestions

    _show(f"Accepted: {Suggestions(Home.find()).decide(number, accept=True).text}")


@suggestions.command()
@click.argument("number", type=int)
def reject(number: int) -> None:
    """Turn it down for good."""
    from jarvis.life.suggestions import Suggestions

    _show(f"Rejected: {Suggestions(Home.find()).decide(number, accept=False).text}")
