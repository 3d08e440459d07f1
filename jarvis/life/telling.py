"""Speaking unasked: only when he is free, and never in quiet hours or under do-not-disturb."""

from contextlib import suppress
from datetime import datetime, timedelta

from jarvis import languages
from jarvis.core import files
from jarvis.core.errors import NotRunning
from jarvis.life.locks import alone
from jarvis.life.world import World
from jarvis.memory import strangers
from jarvis.memory.missed import Happening, Missed

LATE = timedelta(minutes=5)
LONGEST_CHARACTERS = 4000
MOST_AT_ONCE = 5
FREE_STATES = ("idle", "sleeping")


def with_lateness(world: World, due: datetime | None, text: str) -> str:
    now = world.now().replace(tzinfo=None)
    if due is None or now - due < LATE:
        return text
    key = "life.late" if due.date() == now.date() else "life.days_late"
    return f"{languages.say(world.soul.language, key, due=due)} {text}"


def tell(world: World) -> bool:
    """Says what can be said now. Returns whether something is left to say."""
    missed = Missed(world.home)
    with alone(world.home, "telling") as first:
        if first and (untold := [each for each in missed.read() if each.untold]):
            if _is_hushed(world):
                _show(world, [each for each in untold if each.voice == "now"])
            elif world.daemon.call("status")["state"] in FREE_STATES and (sayable := _for_this_room(world, untold)):
                _say(world, sayable[:MOST_AT_ONCE])
    return any(each.untold for each in missed.read())


def tell_when_free(world: World) -> None:
    """Waits out a conversation. Whatever is left after that is the pulse's."""
    with suppress(NotRunning):
        if tell(world) and not _is_hushed(world) and not world.is_locked():
            with world.daemon.stream("events") as events:
                next((event for event in events if event.get("state") in FREE_STATES), None)
            tell(world)


def _for_this_room(world: World, untold: list[Happening]) -> list[Happening]:
    """At a locked screen he says only what the owner has set for this time, as he would ring a reminder."""
    return [each for each in untold if each.voice == "now"] if world.is_locked() else untold


def _is_hushed(world: World) -> bool:
    now, until = world.now(), files.read_json(world.home.quiet_file).get("until", 0)
    return now.timestamp() < until or world.settings.life.is_quiet(now.time()) or world.do_not_disturb()


def _show(world: World, happenings: list[Happening]) -> None:
    for happening in happenings:
        Missed(world.home).set_voice(happening, "silent")
    world.show([happening.text for happening in happenings])


def _say(world: World, happenings: list[Happening]) -> None:
    """They count as said from their first word on: a restart neither loses them nor has them said twice."""
    text = "\n".join(each.text[:LONGEST_CHARACTERS] for each in happenings)
    is_a_report = any(each.voice == "when_free" for each in happenings)
    with world.daemon.stream("say", text=text, unasked=True) as events:
        for event in events:
            if is_a_report and "turn" in event:
                strangers.note_turn(world.home, "reports", event["turn"])
                is_a_report = False
            if event.get("outcome") == "failed":
                _show(world, happenings)
            elif event["type"] in ("clause", "done"):
                for happening in (each for each in happenings if each.untold):
                    happening.voice = "said"
                    Missed(world.home).set_voice(happening, "said")
