"""The stretch of time that a question is about: "tomorrow", "Friday afternoon", "this weekend"."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from jarvis import languages
from jarvis.core.errors import Unclear
from jarvis.times import parse_day, read_when, spoken_day
from jarvis.times.when import whens
from jarvis.times.words import Words, meanings, split

SATURDAY = 5
_HOURS = {"": (0, 24), "morning": (5, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (18, 30)}


class Span(NamedTuple):
    first: date
    days: int = 1
    part: str = ""
    """Of one day."""

    @property
    def dates(self) -> list[date]:
        return [self.first + timedelta(day) for day in range(self.days)]

    def bounds(self, zone: tzinfo | None) -> tuple[datetime, datetime]:
        midnight, (start, end) = datetime.combine(self.first, time(), zone), _HOURS[self.part]
        return midnight + timedelta(hours=start), midnight + timedelta(self.days - 1, hours=end)

    def spoken(self, today: date, language: str) -> str:
        day = spoken_day(self.first, today, language)
        if self.days > 1:
            return languages.say(language, "spans.until", day=spoken_day(self.dates[-1], None, language))
        key = f"spans.{'this_' * (self.first == today)}{self.part}"
        return languages.say(language, key, day=day) if self.part else day


def read_span(text: str, today: date) -> Span:
    """No text means today."""
    words, monday = _plain(text), today - timedelta(today.weekday())
    saturday = monday + timedelta(SATURDAY)
    weeks = {
        "this_week": Span(today, 7),
        "next_week": Span(monday + timedelta(7), 7),
        "this_weekend": Span(max(today, saturday), 1 if today > saturday else 2),
        "next_weekend": Span(saturday + timedelta(7), 2),
        "now": Span(today),
    }
    if name := _name(words):
        return weeks[name]
    if not re.search(r"\d[-/.]\d", text) and (when := read_when(words)) and not when.repeats:
        if day := when.day(today):
            return Span(day, 1, when.part)
        if not when.dated and not any(clock.is_bare for clock in when.clocks):
            return Span(today, 1, when.part)
    return Span(parse_day(text, today) if words else today)


def is_span(text: str, today: date, language: str) -> bool:
    """As it is spoken, where "sun" is not short for Sunday."""
    if not (words := _plain(text).split()) or _name(" ".join(words)):
        return True
    with suppress(Unclear):
        is_whole = any(end == len(words) for end, _ in whens(Words(words, language, is_spoken=True), 0))
        return is_whole and bool(read_span(text, today))
    return False


def _plain(text: str) -> str:
    """ "Tomorrow's" is "tomorrow"."""
    owners = {word for language in languages.known() for word in meanings(language, "spans.possessive")}
    return " ".join(word[:-1] if word.endswith("s") and word[:-1] in owners else word for word in split(text))


def _name(words: str) -> str:
    names = ("this_week", "next_week", "this_weekend", "next_weekend", "now")
    return next((name for name in names for each in languages.known() if words in meanings(each, f"spans.{name}")), "")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
