"""Reading all the calendars together, and saying what is in them."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from jarvis import languages
from jarvis.core.errors import JarvisError, explain
from jarvis.skills.calendar import events
from jarvis.skills.calendar.events import Occurrence
from jarvis.skills.calendar.sources import CalendarSource, Copy
from jarvis.times import spoken_clock, spoken_day, spoken_duration
from jarvis.times.spans import sentence
from jarvis.tools.base import Context, ToolError

MOST_EVENTS_TOLD = 20


class _Fetched(NamedTuple):
    copy: Copy | None
    problem: str = ""


class Agenda:
    """Each calendar as it is now, or else as it last was."""

    def __init__(self, context: Context) -> None:
        self._context, self._now = context, context.now()
        calendars = context.settings.calendars
        self.sources = {
            name: CalendarSource(context.home, name, each, context.language) for name, each in calendars.items()
        }
        with ThreadPoolExecutor(len(calendars)) as pool:
            readings = dict(zip(calendars, pool.map(self._read, self.sources.values()), strict=True))
        self.copies = {name: reading.copy for name, reading in readings.items() if reading.copy}
        self.problems = {name: reading.problem for name, reading in readings.items() if reading.problem}
        self._unreadable = 0
        if not self.copies:
            raise ToolError(" ".join(self.problems.values()))

    def _read(self, source: CalendarSource) -> _Fetched:
        try:
            return _Fetched(source.fetch(self._now))
        except (JarvisError, OSError) as error:
            return _Fetched(source.last_copy(), explain(error) if isinstance(error, OSError) else str(error))

    def between(self, start: datetime, end: datetime) -> list[Occurrence]:
        """In order. An event that is in two calendars comes once."""
        found = [events.between(name, copy.resources, start, end) for name, copy in self.copies.items()]
        self._unreadable = sum(unreadable for _, unreadable in found)
        once = {(event.start, event.end, event.title): event for each, _ in reversed(found) for event in each}
        return sorted(once.values(), key=lambda event: (event.start, not event.is_all_day, event.title))

    def with_caveats(self, answer: str) -> str:
        """Adds what the answer may lack."""
        sentences = [answer]
        for name, problem in self.problems.items():
            if copy := self.copies.get(name):
                sentences.append(self.say("old_copy", name=name, age=self._age(copy)))
            sentences.append(problem)
        if self._unreadable:
            sentences.append(self.say("unreadable", count=self._unreadable))
        return " ".join(sentences)

    def _age(self, copy: Copy) -> str:
        seconds = max((self._now - copy.at).total_seconds(), 60)
        unit = next(unit for unit in (86_400, 3600, 60) if seconds >= unit)
        return spoken_duration(round(seconds / unit) * unit, self._context.language)

    def listing(self, found: list[Occurrence], start: datetime) -> str:
        """A sentence for each day."""
        sentences = []
        for day, of_day in groupby(found[:MOST_EVENTS_TOLD], lambda event: max(event.start, start).date()):
            told = languages.series(self._context.language, [self._entry(event, start) for event in of_day])
            when = spoken_day(day, self._now.date(), self._context.language)
            sentences.append(sentence(self.say("day", when=when, events=told)))
        if len(found) > MOST_EVENTS_TOLD:
            sentences.append(self.say("more", count=len(found) - MOST_EVENTS_TOLD))
        return " ".join(sentences)

    def _entry(self, event: Occurrence, start: datetime) -> str:
        if event.is_all_day or (event.start < start and event.end.date() > start.date()):
            return self.say("all_day", title=self.title(event))
        if event.start < start:
            return self.say("until", title=self.title(event), time=self._clock(event.end))
        return self.say("at", title=self.title(event), time=self._clock(event.start))

    def title(self, event: Occurrence) -> str:
        return event.title or self.say("untitled")

    def moment(self, at: datetime, *, is_all_day: bool) -> str:
        day = spoken_day(at.date(), self._now.date(), self._context.language)
        return day if is_all_day else self.say("moment", day=day, time=self._clock(at))

    def _clock(self, at: datetime) -> str:
        language = self._context.language
        return spoken_clock(at, language, self._context.settings.locale.has_24_hours(language))

    def say(self, name: str, /, **fields: object) -> str:
        return languages.say(self._context.language, f"calendar.{name}", **fields)
