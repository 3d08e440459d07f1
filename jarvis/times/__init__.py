"""The one reader of numbers, durations, days and times, for speech, tools and files alike, and how they are said."""

from jarvis.times.said import When
from jarvis.times.schedule import Schedule
from jarvis.times.spoken import spoken_clock, spoken_day, spoken_duration, spoken_schedule, spoken_stretch
from jarvis.times.written import (
    parse_day,
    parse_duration,
    parse_moment,
    parse_schedule,
    parse_time,
    read_period,
    read_when,
    written_day,
)  # fmt: skip

__all__ = [
    "Schedule", "When", "parse_day", "parse_duration", "parse_moment", "parse_schedule", "parse_time", "read_period",
    "read_when", "spoken_clock", "spoken_day", "spoken_duration", "spoken_schedule", "spoken_stretch", "written_day",
]  # fmt: skip
