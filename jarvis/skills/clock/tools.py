"""The date and the time, here or elsewhere."""

from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field

from jarvis.tools.base import Context, ToolError, declare


@declare("reads", background=("routine", "mission", "round", "dream"), when_locked="anyone", from_other_rooms=True)
def current_datetime(context: Context, timezone: Annotated[str, Field(max_length=60)] = "") -> str:
    """The date and time now. For another place, give its IANA `timezone`, such as Asia/Tokyo."""
    now = context.now().astimezone(_zone(timezone)) if timezone else context.now()
    return f"{now:%A} {now.day} {now:%B %Y, %H:%M} {now:%Z} ({now.isoformat(timespec='seconds')})"


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        wanted = name.lower().replace(" ", "_")
    for zone in sorted(available_timezones()):
        if wanted in (zone.lower(), zone.lower().rpartition("/")[2]):
            return ZoneInfo(zone)
    raise ToolError(f"I don't know the time zone {name!r}: give a name such as Asia/Tokyo.")
