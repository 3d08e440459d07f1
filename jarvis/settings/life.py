"""Settings for what Jarvis does between exchanges."""

from datetime import time
from typing import Any

from pydantic import Field, field_validator

from jarvis.settings.section import Section
from jarvis.times import parse_time


class Life(Section):
    pulse: bool = True
    """The beat that starts all background work. false stops all of it."""
    routines: bool = True
    """Runs your routines when they are due."""
    missions: bool = True
    """Looks into topics in the background."""
    inbox: bool = True
    """Reads the files that you put in the box's input/."""
    rounds: bool = True
    """Looks over the machine while you are away."""
    dreams: bool = True
    """Tidies his memory and makes suggestions while you are away."""
    index: bool = True
    """Gathers the manuals of the allowed programs."""
    journal: bool = True
    """Keeps a journal of what he did."""
    quiet_hours: bool = True
    """He says nothing unasked between quiet_from and quiet_until."""
    quiet_from: time = time(23)
    """When the quiet hours begin."""
    quiet_until: time = time(7)
    """When the quiet hours end."""
    idle_minutes: float = Field(10, ge=0, le=1440)
    """How long the user must have been away before a round or a dream."""
    keep_traces_days: int = Field(30, ge=1, le=3650)
    """How long the records of his tool calls are kept."""
    routine_tools: list[str] = Field(default_factory=list, max_length=200)
    """The owner's own and MCP tools that routines may use, where * matches anything."""

    @field_validator("quiet_from", "quiet_until", mode="before")
    @classmethod
    def _as_people_write_it(cls, given: Any) -> time:
        if isinstance(given, time):
            return given
        if (moment := parse_time(str(given))) is None:
            raise ValueError('it should be a time of day, such as "23:00"')
        return moment

    def is_quiet(self, moment: time) -> bool:
        start, end = self.quiet_from, self.quiet_until
        return self.quiet_hours and (start <= moment < end if start <= end else not end <= moment < start)
