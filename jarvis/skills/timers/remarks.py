"""What he adds to a reply about rings: one that nobody may hear, or one that nobody answered."""

from collections.abc import Callable, Iterator, Set

from jarvis.audio.alarm_volume import AlarmVolume
from jarvis.desktop.notify import notify
from jarvis.skills.timers import rings
from jarvis.tools.base import Context
from jarvis.tools.permissions import is_locked_out

SET_A_QUIET_RING = {"set_timer", "set_reminder"}
"""An alarm turns the sound up by itself."""


def warnings(context: Context, tools_that_worked: Set[str]) -> Iterator[str]:
    if context.caller == "satellite" and tools_that_worked & {*SET_A_QUIET_RING, "set_alarm"}:
        yield context.say("rooms.rings_at_the_computer")
    elif (
        context.caller in ("room", "terminal", "browser")
        and tools_that_worked & SET_A_QUIET_RING
        and AlarmVolume(context.home.state).is_too_quiet(context.settings.audio.speaker)
    ):
        yield (warning := context.say("rings.muted"))
        notify("Jarvis", warning)  # He can't be heard saying it.


def news(context: Context, commit: Callable[[], None]) -> Iterator[str]:
    if (untold := rings.untold(context.home)) and not is_locked_out(context):
        commit()
        yield rings.tell(context.home, untold, context.language)
