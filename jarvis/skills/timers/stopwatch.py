"""The stopwatch, one line of JSON in state/stopwatch.json."""

from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from jarvis.memory.sheet import editing
from jarvis.tools.base import Context, declare
from jarvis.tools.results import Sentence
from jarvis.tools.undo import undoable

LIMIT_BYTES = 4096
FORGOTTEN_SECONDS = 6 * 3600
"""Whoever starts one that has run this long did not know that it was running."""


class Stopwatch(BaseModel):
    version: Literal[1] = 1
    seconds: float = 0
    """Counted before `since`."""
    since: AwareDatetime | None = None
    """None while it stands."""


@declare("changes", undoable=True, when_locked="anyone", from_other_rooms=True)
def stopwatch(context: Context, action: Literal["start", "read", "stop", "resume", "restart", "reset"]) -> Sentence:
    """Count up from zero."""
    now, say = context.now(), context.say
    with editing(
        context.home.state / "stopwatch.json", LIMIT_BYTES, undoable(context, say("timers.stopwatch"))
    ) as sheet:
        try:
            old = Stopwatch.model_validate_json("".join(sheet.lines))
        except ValidationError:
            old = Stopwatch()
        seconds = old.seconds + (max(now.timestamp() - old.since.timestamp(), 0) if old.since else 0)
        if action == "restart" or (action == "start" and (not old.since or seconds > FORGOTTEN_SECONDS)):
            new, key = Stopwatch(since=now), "started"
        elif not old.since and not old.seconds:
            new, key = old, "none"
        elif action == "reset":
            new, key = Stopwatch(), "reset"
        elif action == "stop" or (action == "read" and not old.since):
            new, key = Stopwatch(seconds=seconds), "stopped"
        else:
            new, key = old if old.since else Stopwatch(seconds=seconds, since=now), "running"
        if new != old:
            (sheet.replace if sheet.lines else sheet.insert)(0, new.model_dump_json())
    return Sentence(f"timers.stopwatch_{key}", {"duration": say.duration(seconds)})
