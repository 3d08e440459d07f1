"""A time of day, as it is said or written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jarvis.times.numbers import whole_numbers
from jarvis.times.words import Words


class Clock(NamedTuple):
    hour: int
    minute: int = 0
    is_sure: bool = True
    """False for "7" and "7:30", which may be in the morning or in the evening."""
    is_bare: bool = False
    """Nothing but a number, which need not be a time at all."""
    is_named: bool = False
    """Noon or midnight."""


def clocks(words: Words, start: int) -> Iterator[tuple[int, Clock]]:
    """ "noon", "7:30 pm", "7h30", "seven oh five", "quarter to 8", "8 heures moins dix"."""
    for end, clock in _with_half(words, start, 0):
        yield end, clock
        yield from ((after, clock._replace(is_bare=False)) for after in words.past("after_clock", end))
    for at, minutes in words.meanings("before_hour", start):  # "Half seven".
        yield from _with_half(words, at, minutes)
    for at, minutes in _minutes(words, start):
        for end, sign in words.meanings("past_or_to", at):
            yield from _with_half(words, end, sign * minutes)


def hour_in(part: str, hour: int) -> int:
    """The 24-hour clock's hour for "8 in the evening"."""
    if part == "midday":
        return hour + 12 if hour < 6 else hour
    is_early = part == "morning" or (part == "night" and hour < 5) or (part != "afternoon" and hour == 12)
    return hour % 12 if is_early else hour % 12 + 12


def _with_half(words: Words, start: int, offset_minutes: int) -> Iterator[tuple[int, Clock]]:
    for end, clock in _faces(words, start):
        if offset_minutes and clock.minute:
            continue
        readings = [(end, clock)]
        for after, half in words.meanings("halves", end):
            if clock.hour <= 12:
                readings.append((after, Clock(clock.hour % 12 + half, clock.minute)))
        for after, (hour, minute, is_sure, is_bare, is_named) in readings:
            hour, minute = divmod((hour * 60 + minute + offset_minutes) % (24 * 60), 60)
            is_bare = is_bare and not offset_minutes
            yield after, Clock(hour if is_sure else hour or 12, minute, is_sure, is_bare, is_named)


def _faces(words: Words, start: int) -> Iterator[tuple[int, Clock]]:
    """What the clock's face shows, before any am or pm."""
    word = words[start]
    written = re.fullmatch(r"([0-9]{1,2})[:.]([0-5][0-9])(?::00)?|(0?[0-9])([0-5][0-9])", word)
    if not written and words.past("halves", start + 1):
        written = re.fullmatch(r"(1[0-2])([0-5][0-9])", word)
    if written:
        hour, minute = (int(part) for part in written.groups() if part)
        if (hour, minute) <= (24, 0):
            clock = Clock(hour, minute, word[0] == "0" or hour > 12, is_bare=word.isdigit())
            yield from ((end, clock) for end in words.maybe_past("oclock", start + 1))
        return
    hours = [(end, Clock(hour, is_named=True)) for end, hour in words.meanings("named_hours", start)]
    for end, hour in whole_numbers(words, start, 25):
        clock = Clock(hour, 0, word[0] == "0" or not 1 <= hour <= 12)
        yield end, clock._replace(is_bare=True)
        hours += [(after, clock) for after in words.past("oclock", end)]
        for at in words.maybe_past("oh", end):
            said = whole_numbers(words, at, 60 if at == end else 10)
            yield from (
                (after, clock._replace(minute=n)) for after, n in said if n > 9 or at > end or words[at][0] == "0"
            )
    for end, clock in hours:
        yield end, clock
        yield from ((after, clock._replace(minute=n)) for after, n in whole_numbers(words, end, 60))
        for at, sign in words.meanings("plus_or_minus", end):
            yield from ((after, clock._replace(minute=sign * n)) for after, n in _minutes(words, at))


def _minutes(words: Words, start: int) -> Iterator[tuple[int, int]]:
    yield from words.meanings("parts_of_an_hour", start)
    for end, minutes in whole_numbers(words, start, 30):
        yield from ((after, minutes) for after, unit in words.meanings("units", end) if unit == 60)
        if minutes and minutes % 5 == 0:
            yield end, minutes
