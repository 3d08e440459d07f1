"""What the calendar's tools found or changed, and how it is said."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal

from jarvis import languages
from jarvis.times.spans import Span, sentence
from jarvis.tools.results import Result, Wording

if TYPE_CHECKING:
    from jarvis.skills.calendar.events import Occurrence

MOST_EVENTS_TOLD = 20

Which = Literal["all", "first", "last"]
Detail = Literal["when", "where", "days"]


@dataclass(frozen=True)
class Doubts:
    problems: Sequence[str]
    ages_of_copies: Mapping[str, timedelta]
    unreadable: Sequence[tuple[str, str]]
    """The title of each, and its calendar."""
    is_too_long_ago: bool

    def after(self, answer: str, say: Wording) -> str:
        return " ".join([answer, *self._sentences(say)])

    def nothing(self, key: str, say: Wording, **fields: object) -> str:
        """He says that there is nothing only if he is sure."""
        return self.after(say(f"{key}_unsure" if any(self._sentences(say)) else key, **fields), say)

    def _sentences(self, say: Wording) -> Iterator[str]:
        for name, age in self.ages_of_copies.items():
            seconds = max(age.total_seconds(), 60)
            unit = next(unit for unit in (86_400, 3600, 60) if seconds >= unit)
            yield say("calendar.old_copy", name=name, age=say.duration(round(seconds / unit) * unit))
        yield from self.problems
        if self.unreadable:
            named = [say("calendar.event_in", title=titled(title, say), name=name) for title, name in self.unreadable]
            yield say("calendar.unreadable", events=say.series(named))
        if self.is_too_long_ago:
            yield say("calendar.too_long_ago")


@dataclass(frozen=True)
class EventsFound(Result):
    span: Span
    events: Sequence["Occurrence"]
    which: Which
    doubts: Doubts

    def reply(self, say: Wording) -> str:
        when = self.span.spoken(say.now.date(), say.language, say.clock)
        if not self.events:
            return self.doubts.nothing("calendar.nothing", say, when=when)
        start = self.span.bounds(say.now.tzinfo)[0]
        if self.which != "all" and (timed := [e for e in self.events if not e.is_all_day and e.start >= start]):
            event = timed[0] if self.which == "first" else max(timed, key=lambda each: each.end)
            return self.doubts.after(say(f"calendar.{self.which}", **named(event, say), end=say.clock(event.end)), say)
        sentences = []
        for day, of_day in groupby(self.events[:MOST_EVENTS_TOLD], lambda event: max(event.start, start).date()):
            told = languages.series(say.language, [self._entry(event, start, say) for event in of_day])
            sentences.append(sentence(say("calendar.day", when=say.day(day), events=told)))
        if len(self.events) > MOST_EVENTS_TOLD:
            sentences.append(say("calendar.more", count=len(self.events) - MOST_EVENTS_TOLD))
        return self.doubts.after(" ".join(sentences), say)

    def _entry(self, event: "Occurrence", start: datetime, say: Wording) -> str:
        title, last_day = titled(event.title, say), (event.end - timedelta(seconds=1)).date()
        lasts_the_day = event.start < start and event.end.date() > start.date()
        if (event.is_all_day or lasts_the_day) and self.span.days > 1 and last_day > max(event.start, start).date():
            return say("calendar.for_days", title=title, last=say.day(last_day))
        if event.is_all_day or lasts_the_day:
            return say("calendar.all_day", title=title)
        if event.start < start:
            return say("calendar.until", title=title, time=say.clock(event.end))
        return say("calendar.at", title=title, time=say.clock(event.start))


@dataclass(frozen=True)
class NextEvent(Result):
    event: "Occurrence | None"
    wanted: str
    detail: Detail
    doubts: Doubts

    def reply(self, say: Wording) -> str:
        if not (event := self.event):
            key = "calendar.none_called" if self.wanted else "calendar.nothing_next"
            return self.doubts.nothing(key, say, title=self.wanted)
        days = (event.start.date() - say.now.date()).days
        if self.detail == "days" and days > 1:
            key = "in_days"
        else:
            key = "next_with_place" if event.place else "next_no_place" if self.detail == "where" else "next"
        return self.doubts.after(say(f"calendar.{key}", **named(event, say), place=event.place, count=days), say)

    def topic(self) -> Mapping[str, Any]:
        return {"event": [self.event.title, f"{self.event.start:%Y-%m-%d}"]} if self.event else {}


@dataclass(frozen=True)
class EventChanged(Result):
    change: Literal["added", "moved", "cancelled"]
    title: str
    start: datetime
    is_all_day: bool

    def reply(self, say: Wording) -> str:
        when = moment(self.start, self.is_all_day, say)
        return say(f"calendar.{self.change}", title=titled(self.title, say), when=when)


def titled(title: str, say: Wording) -> str:
    return title or say("calendar.untitled")


def moment(at: datetime, is_all_day: bool, say: Wording) -> str:
    day = say.day(at.date())
    return day if is_all_day else say("calendar.moment", day=day, time=say.clock(at))


def named(event: "Occurrence", say: Wording) -> dict[str, str]:
    return {"title": titled(event.title, say), "when": moment(event.start, event.is_all_day, say)}
