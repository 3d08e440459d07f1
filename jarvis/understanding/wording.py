"""Putting things into the user's language, and the owner's way of telling the time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from jarvis import languages
from jarvis.settings.locale import Locale
from jarvis.times import spoken_clock, spoken_day, spoken_duration

MOST_READ_ALOUD = 10


@dataclass(frozen=True)
class Wording:
    language: str
    now: datetime
    locale: Locale

    def __call__(self, key: str, /, **fields: object) -> str:
        return languages.say(self.language, key, **fields)

    def words(self, key: str) -> Any:
        return languages.words(self.language, key)

    def clock(self, at: datetime | time) -> str:
        return spoken_clock(at, self.language, self.locale.has_24_hours(self.language))

    def day(self, day: date) -> str:
        """ "tomorrow", "on Friday", "on Monday, March 1"."""
        return spoken_day(day, self.now.date(), self.language)

    def duration(self, seconds: float) -> str:
        return spoken_duration(seconds, self.language)

    def series(self, items: Sequence[str]) -> str:
        """ "a, b and c", or the first few and how many more."""
        said = list(items[:MOST_READ_ALOUD])
        if len(items) > MOST_READ_ALOUD:
            said.append(self("common.more", count=len(items) - MOST_READ_ALOUD))
        return languages.series(self.language, said)
