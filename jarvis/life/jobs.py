"""What the daemon runs, each in a process group of its own. A kind imports only what it needs."""

import logging
from typing import TYPE_CHECKING, Any

from jarvis.core import skills
from jarvis.core.client import Client
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home

if TYPE_CHECKING:
    from jarvis.life.world import World

log = logging.getLogger(__name__)


def run(home: Home, kind: str, arguments: dict[str, Any]) -> dict[str, Any] | None:
    """A dream returns what it would like to keep, and an alarm's sound that it plays."""
    if kind == "pulse":
        from jarvis.life import pulse

        for problem in pulse.beat(home):
            log.warning("%s", problem)
        return None
    if kind == "upkeep":
        for module in skills.modules("upkeep").values():
            module.run(home)
        return None
    if kind == "alarm_sound":
        return (
            {"plays": True} if any(each.play(home, **arguments) for each in skills.modules("alarm").values()) else None
        )
    if kind in skills.having("job"):
        skills.module(kind, "job").run(home, **arguments)
        return None
    from jarvis.life.world import World

    return perform(World(home, Client(home)), kind, arguments)


def perform(world: "World", kind: str, arguments: dict[str, Any]) -> dict[str, Any] | None:
    match kind:
        case "mission" | "routine":
            from jarvis.life import errands

            errands.carry_out(world, arguments["id"])
        case "inbox":
            from jarvis.life import box, inbox

            box.collect(world)
            for sentence in inbox.read_parked(world, at_once=arguments.get("at_once", False)):
                log.info("%s", sentence)
        case "round":
            from jarvis.life import rounds

            rounds.make(world)
        case "dream":
            from jarvis.life import dreams

            return dreams.dream(world)
        case "keep_dream":
            from jarvis.life import dreams

            dreams.keep(world, arguments)
        case "index":
            from jarvis.tools import knowledge

            knowledge.reindex(world.home, world.settings)
        case "mine":
            from jarvis.brain import upkeep

            upkeep.mine(world.home, arguments["conversation"])
        case "summarize":
            _summarize(world, arguments["conversation"])
        case _:
            raise JarvisError(f"There is no kind of job called {kind!r}: see docs/life.md for the kinds.")
    return None


def _summarize(world: "World", conversation: str) -> None:
    from jarvis.brain import upkeep
    from jarvis.memory.conversation import Conversations

    conversations = Conversations(world.home)
    try:
        upkeep.summarize(world.home, conversation)
    finally:
        if requests := sum(turn.request is not None for turn in conversations.turns(conversation)):
            world.note(f"Conversation {conversation}, {requests} request(s). {conversations.summary(conversation)}")
