"""All that an open page follows, on one connection: the daemon through its restarts, and changes to his files."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from pathlib import Path

from jarvis.core.client import Event
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.faces import follow
from jarvis.faces.web import relay
from jarvis.memory.facts import Facts
from jarvis.memory.index import stamp
from jarvis.memory.missed import Missed
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers

LOOK_SECONDS = 0.25

Publish = Callable[[Event], Awaitable[None]]


async def until_stopped(home: Home) -> relay.Events:
    """One life of the daemon, if there is one, and then a status whose state is `stopped`."""
    with suppress(JarvisError):
        async with aclosing(relay.stream(home, "events")) as stream:
            async for event in stream:
                yield event
    yield follow.stopped(home)


async def everything(home: Home) -> relay.Events:
    events: asyncio.Queue[Event] = asyncio.Queue(maxsize=1)
    tasks = [asyncio.create_task(source(home, events.put)) for source in (_follow_daemon, _follow_files)]
    try:
        while True:
            yield await events.get()
    finally:
        for task in tasks:
            task.cancel()


async def _follow_daemon(home: Home, publish: Publish) -> None:
    was_stopped = False
    while True:
        async with aclosing(until_stopped(home)) as events:
            async for event in events:
                is_stopped = event.get("state") == "stopped"
                if not (was_stopped and is_stopped):
                    await publish(event)
                was_stopped = is_stopped
        await asyncio.sleep(LOOK_SECONDS)


async def _follow_files(home: Home, publish: Publish) -> None:
    """Each counts as changed at first, so that a page misses nothing between loading it and following it."""
    paths = {
        "todos": Todos(home).path,
        "memories": Facts(home).path,
        "timers": Timers(home).path,
        "missed": Missed(home).path,
    }
    seen: dict[str, str] = {}
    while True:
        for what, path in paths.items():
            if (found := _stamp(path)) != seen.get(what):
                seen[what] = found
                await publish({"type": "changed", "what": what})
        await asyncio.sleep(LOOK_SECONDS)


def _stamp(path: Path) -> str:
    try:
        return stamp(path)
    except OSError:
        return "unreadable"  # The page is told why when it loads the list.
