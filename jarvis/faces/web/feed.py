"""All that an open page follows, on one connection: the daemon through its restarts, and changes to his files."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path

from jarvis.core.client import Event
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.faces import follow
from jarvis.faces.web import relay
from jarvis.faces.web.messages import Waiting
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


async def everything(home: Home, waiting: Waiting) -> relay.Events:
    """A page loads all that it shows at each `status`, so changes count from just before the first."""
    events: asyncio.Queue[Event] = asyncio.Queue(maxsize=1)
    look = partial(_stamps, home, waiting)
    sources = (_follow_daemon(home, events.put), _follow_changes(look, look(), events.put))
    tasks = [asyncio.create_task(source) for source in sources]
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


async def _follow_changes(look: Callable[[], dict[str, str]], seen: dict[str, str], publish: Publish) -> None:
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        for what, found in look().items():
            if found != seen[what]:
                seen[what] = found
                await publish({"type": "changed", "what": what})


def _stamps(home: Home, waiting: Waiting) -> dict[str, str]:
    stores = {"todos": Todos, "memories": Facts, "timers": Timers, "missed": Missed}
    return {what: _stamp(store(home).path) for what, store in stores.items()} | {"messages": str(waiting.changes)}


def _stamp(path: Path) -> str:
    try:
        return stamp(path)
    except OSError:
        return "unreadable"  # The page is told why when it loads the list.
