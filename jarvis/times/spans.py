"""The stretch of time that a question is about: "tomorrow", "Friday afternoon", "this weekend"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from jarvis import languages
from jarvis.times import When, parse_day, parse_moment, read_period, spoken_day
from jarvis.times.when import periods
from jarvis.times.words import Words, meanings, split

_NAMED = ("this_week", "this_weekend", "next_weekend", "now")
SATURDAY = 5
_HOURS = {
    "": (0, 24),
    "morning": (5, 12),
    "midday": (11, 14),
    "afternoon": (12, 18),
    "evening": (17, 24),
    "night": (18, 30),
}


class Span(NamedTuple):
    first: date
    days: int = 1
    part: str = ""
    """Of one day."""
    at: time | None = None
    """Then it is only the hour from that time."""

    @property
    def dates(self) -> list[date]:
        return [self.first + timedelta(day) for day in range(self.days)]

    def bounds(self, zone: tzinfo | None) -> tuple[datetime, datetime]:
        if self.at is not None:
            return (moment := datetime.combine(self.first, self.at, zone)), moment + timedelta(hours=1)
        midnight, (start, end) = datetime.combine(self.first, time(), zone), _HOURS[self.part]
        return midnight + timedelta(hours=start), midnight + timedelta(self.days - 1, hours=end)

    def spoken(self, today: date, language: str, clock: Callable[[time], str]) -> str:
        day = spoken_day(self.first, today, language)
        if self.at is not None:
            return languages.say(language, "spans.at", day=day, time=clock(self.at))
        if self.days == 2:
            return languages.say(language, "common.or", first=day, last=spoken_day(self.dates[1], today, language))
        if self.days > 1:
            return languages.say(language, "spans.until", first=day, day=spoken_day(self.dates[-1], None, language))
        key = f"spans.{'this_' * (self.first == today)}{self.part}"
        return languages.say(language, key, day=day) if self.part else day


def read_span(text: str, now: datetime, language: str) -> Span:
    """No text means today."""
    today, said = now.date(), " ".join(_without_possessives(split(text), language))
    saturday = today + timedelta(SATURDAY - today.weekday())
    named = {
        "this_week": Span(today, 7),
        "this_weekend": Span(max(today, saturday), 1 if today > saturday else 2),
        "next_weekend": Span(saturday + timedelta(7), 2),
        "now": Span(today),
    }
    if name := _name(said, language) or _name(said, languages.FALLBACK):
        return named[name]
    if re.match(r"\d{4}-\d\d-\d\d[T ](?!00:00)\d\d:", text):
        return Span((moment := parse_moment(text, now)).date(), at=moment.time())
    if not re.search(r"\d[-/.]\d", text) and (when := read_period(said, language)) and _is_one_stretch(when):
        if when.has_time and (moments := when.moments(now, "reminder")):
            return Span(moments[0].date(), at=moments[0].time().replace(second=0, microsecond=0))
        if stretch := when.stretch(today):
            days = (stretch[1] - stretch[0]).days + 1
            return Span(stretch[0].date(), days, when.part if days == 1 else "")
        if not when.names_a_day:
            return Span(today, 1, when.part)
    return Span(parse_day(text, today) if said else today)


def spans(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """Where one that begins here can end."""
    plain = replace(words, words=_without_possessives(words.words, words.language))
    for at in {start, *plain.past("spans.leads", start)}:
        yield from ((end, None) for name in _NAMED for end in plain.past(f"spans.{name}", at))
        for end, when in periods(plain, at):
            says_at = any(plain.past("at", place) for place in range(at, end))
            if _is_one_stretch(when) and (says_at or not any(clock.is_bare for clock in when.clocks)):
                yield end, None


def _is_one_stretch(when: When) -> bool:
    is_one_hour = len(when.clocks) < 2 and not (when.until or when.lasting or when.starting or when.whole)
    return not (when.repeats or when.window or when.excepted) and (is_one_hour or not when.has_time)


def _without_possessives(words: Sequence[str], language: str) -> list[str]:
    """ "Tomorrow's" is "tomorrow"."""
    owners = meanings(language, "spans.possessive")
    return [word[:-1] if word.endswith("s") and word[:-1] in owners else word for word in words]


def _name(said: str, language: str) -> str:
    words = Words(said.split(), language)
    starts = words.maybe_past("spans.leads", 0)
    return next((n for n in _NAMED for at in starts if len(words.words) in words.past(f"spans.{n}", at)), "")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
