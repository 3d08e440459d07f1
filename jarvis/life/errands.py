"""Carrying out a mission, or a routine's question."""

from jarvis.brain import background, reflex
from jarvis.brain.errors import Outage, OverBudget
from jarvis.core.errors import JarvisError, explain
from jarvis.core.turn import ToolCall
from jarvis.life import missions, telling
from jarvis.life.world import World
from jarvis.memory.errands import Errand, Errands
from jarvis.tools.toolbox import Toolbox

RETRY_SECONDS = 600

ROUTINE = """\
This request comes from one of your owner's routines, on a schedule. He may not be there, so ask nothing back.
Use your tools for whatever you need, then answer in a few spoken sentences."""


def carry_out(world: World, errand_id: str) -> None:
    errands = Errands(world.home)
    if not (errand := errands.find(errand_id)):
        return
    if _attempt(world, errand):
        errands.remove(errand)
        telling.tell_when_free(world)
    else:
        errands.put_off(errand, world.now().timestamp() + RETRY_SECONDS)


def _attempt(world: World, errand: Errand) -> bool:
    """Whether it is over, for better or worse."""
    try:
        if errand.kind == "mission":
            world.record(missions.perform(world, errand.text).sentence, "when_free")
        elif answer := _answer(world, errand.text).strip():
            world.record(telling.with_lateness(world, errand.due, answer), "now")
    except (Outage, OverBudget) as reason:
        world.record(f'"{errand.title}" has to wait. {reason}', once=f"{errand.id}-waits")
        return False
    except (JarvisError, OSError) as error:
        world.announce(f'"{errand.title}" failed. {explain(error) if isinstance(error, OSError) else error}')
    return True


def _answer(world: World, request: str) -> str:
    """A reflex needs no model, so the morning's list is read out even offline."""
    context = world.context("routine")
    toolbox = Toolbox(context)
    if reply := reflex.of_a_routine(context, request).perform(lambda *call: toolbox.call(ToolCall("reflex", *call))):
        return reply.text
    return background.work(context, f"{world.soul.text}\n\n{ROUTINE}", request)
