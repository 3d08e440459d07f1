"""Reading all the calendars together."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from jarvis.core.errors import JarvisError
from jarvis.memory.matching import closest, key_words
from jarvis.skills.calendar import events, ical
from jarvis.skills.calendar.caldav import Resource
from jarvis.skills.calendar.events import Occurrence
from jarvis.skills.calendar.results import Doubts
from jarvis.skills.calendar.sources import PAST_KEPT, CalendarSource, Collection, Copy
from jarvis.skills.calendar.titles import without_kind
from jarvis.tools.base import Context

DAYS_SEARCHED = (7, 60, 366)
"""For the next event. Most are found in the first stretch, which is quick to expand."""
_MARGIN = timedelta(days=3)
"""More than two zones differ by, and a night besides."""


class Connected(NamedTuple):
    """One calendar, where it comes from, and the addresses of its owner."""

    collection: Collection
    source: CalendarSource
    owner: frozenset[str]


class Entry(NamedTuple):
    event: Occurrence
    resource: Resource
    calendar: Connected


class Agenda:
    """Each calendar as it is now, or else as it last was."""

    def __init__(self, copies: dict[CalendarSource, Copy], now: datetime, language: str) -> None:
        self._now, self._language = now, language
        self.calendars = [
            Connected(each, source, _owner(source, copy))
            for source, copy in copies.items()
            for each in copy.collections
        ]
        self._unreadable: list[tuple[str, str]] = []
        self._reaches_too_far_back = False
        if not any(each.collection.at for each in self.calendars):
            raise JarvisError(" ".join(self.doubts().problems))

    @classmethod
    def read(cls, context: Context) -> "Agenda":
        now, calendars = context.now(), context.settings.calendars
        sources = [CalendarSource(context.home, name, each, context.language) for name, each in calendars.items()]
        with ThreadPoolExecutor(len(sources)) as pool:
            copies = pool.map(lambda source: source.read(now), sources)
        return cls(dict(zip(sources, copies, strict=True)), now, context.language)

    def between(self, start: datetime, end: datetime, title: str = "") -> list[Entry]:
        """In order, and with a `title` only those that it fits best. An event that is in two calendars comes once."""
        self._unreadable = []
        self._reaches_too_far_back = start < self._now - PAST_KEPT and any(c.collection.url for c in self.calendars)
        once: dict[object, Entry] = {}
        for entry in self._entries(start, end, self._may_be(title)):
            once.setdefault((entry.event.start, entry.event.end, entry.event.title), entry)
        found = sorted(once.values(), key=lambda each: (each.event.start, not each.event.is_all_day, each.event.title))
        if not title:
            return found
        # "Dentist" and "Dentist appointment" are both of that name, and "Call the dentist" is not.
        name = cache(lambda text: key_words(without_kind(text, self._language), self._language))
        same = [each for each in found if name(each.event.title) == name(title)]
        return same or closest(title, found, lambda each: each.event.title, self._language)

    def coming(self, title: str) -> list[Entry]:
        """With no title, those that have yet to start."""
        if title:
            return self.between(self._now, self._now + timedelta(DAYS_SEARCHED[-1]), title)
        for days in DAYS_SEARCHED:
            found = self.between(self._now, self._now + timedelta(days))
            if found := [each for each in found if each.event.start >= self._now]:
                self.between(self._now, found[0].event.start)  # Only a doubt about an earlier one matters.
                return found
        return []

    def doubts(self) -> Doubts:
        """What the last search may have missed."""
        failed = [each for each in self.calendars if each.collection.problem]
        is_whole = {each.source: True for each in failed} | {
            each.source: False for each in self.calendars if not each.collection.problem
        }
        copies = {
            each.source.name if is_whole[each.source] else each.collection.name: self._now - each.collection.at
            for each in failed
            if each.collection.at
        }
        problems = [*dict.fromkeys(each.collection.problem for each in failed)]
        return Doubts(problems, copies, [*dict.fromkeys(self._unreadable)], self._reaches_too_far_back)

    def _may_be(self, wanted: str) -> Callable[[str], bool]:
        return cache(lambda title: not wanted or bool(closest(wanted, [title], str, self._language)))

    def _entries(self, start: datetime, end: datetime, is_wanted: Callable[[str], bool]) -> Iterator[Entry]:
        first, last = f"{start - _MARGIN:%Y%m%d}", f"{end + _MARGIN:%Y%m%d}"
        for calendar in self.calendars:
            resources = calendar.collection.resources
            for resource, all_series in zip(
                resources, ical.series_of_each((*(r.text for r in resources),)), strict=True
            ):
                for series in all_series:
                    if series.first <= last and series.last >= first and any(is_wanted(p.title) for p in series.parts):
                        try:
                            found = events.between(series, start, end, calendar.owner)
                            yield from (Entry(event, resource, calendar) for event in found)
                        except events.UnreadableEvent:
                            self._unreadable.append((series.parts[0].title, calendar.collection.name))


def _owner(source: CalendarSource, copy: Copy) -> frozenset[str]:
    known = [source.settings.email, source.settings.user, *(copy.account.addresses if copy.account else ())]
    return frozenset(map(events.address, filter(None, known)))
