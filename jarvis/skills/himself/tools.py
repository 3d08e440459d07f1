"""The few settings that a voice or a model may change. No other can be reached from here."""

import re
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field

from jarvis.core import files
from jarvis.core.client import Client
from jarvis.core.errors import Problem
from jarvis.settings import editing
from jarvis.times import parse_moment
from jarvis.tools.base import Context, declare
from jarvis.tools.results import Result, Sentence

LONGEST_PAUSE = timedelta(days=7)
SPEED_STEP = 0.15
SLOWEST, FASTEST = 0.5, 2.0

# It goes into his soul, which a model reads as its orders.
_NAME = re.compile(r"[^\W\d_]{1,20}(?:\.?[ '’-][^\W\d_]{1,20}){0,2}")


@declare("changes", needs_trust=True)
def change_setting(
    context: Context,
    speed: Literal["slower", "faster", "normal"] | None = None,
    call_user: Annotated[str, Field(max_length=60)] = "",
    clock: Literal["12", "24"] | None = None,
    units: Literal["metric", "imperial"] | None = None,
    quiet_until: Annotated[str, Field(max_length=100)] = "",
) -> Result:
    """Changes one of your own settings. Until `quiet_until`, a time or "now", you say nothing unasked."""
    if sum(map(bool, (speed, call_user, clock, units, quiet_until))) != 1:
        raise Problem("himself.one_setting")
    if speed:
        return _change_speed(context, speed)
    if quiet_until:
        return _keep_quiet(context, quiet_until)
    if call_user:
        if not _NAME.fullmatch(call_user):
            raise Problem("himself.no_name")
        return Sentence("himself.address", {"name": editing.change(context.home, "soul.address", call_user).value})
    key, value = ("clock", clock) if clock else ("units", units)
    return Sentence(f"himself.{key}_{editing.change(context.home, f'locale.{key}', value).value}")


@declare("acts", when_locked="anyone", needs_trust=True)
def stop_listening(context: Context, seconds: Annotated[int, Field(ge=0, le=7 * 86_400)] = 0) -> Result:
    """Closes your microphone, for `seconds` if given. No voice can open it again: that takes `jarvis unmute`."""
    Client(context.home).call("mute", on=True, **({"seconds": seconds} if seconds else {}))
    return Sentence(
        "himself.not_listening_for" if seconds else "himself.not_listening", {"time": context.say.duration(seconds)}
    )


def _change_speed(context: Context, wanted: str) -> Result:
    before = context.settings.voice.speed
    step = SPEED_STEP if wanted == "faster" else -SPEED_STEP
    speed = 1.0 if wanted == "normal" else round(min(max(before + step, SLOWEST), FASTEST), 2)
    if speed == before and wanted != "normal":
        return Sentence(f"himself.no_{wanted}")
    editing.change(context.home, "voice.speed", speed)
    return Sentence(f"himself.{wanted}")


def _keep_quiet(context: Context, said: str) -> Result:
    say = context.say
    if said == "now":
        context.home.quiet_file.unlink(missing_ok=True)
        return Sentence("himself.not_quiet")
    until = parse_moment(said, say.now)
    if not timedelta() < until - say.now <= LONGEST_PAUSE:
        raise Problem("himself.too_long")
    files.replace(context.home.quiet_file, f'{{"until": {until.timestamp()}}}')
    return Sentence("himself.quiet", {"clock": say.clock(until), "day": say.day(until.date())})
