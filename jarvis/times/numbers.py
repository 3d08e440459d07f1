"""Numbers and durations, in digits or spelled out."""

import re
from collections.abc import Iterator
from functools import lru_cache

from jarvis import languages
from jarvis.times.words import Words, meanings

MOST_NUMBER_PARTS = 8

_DIGITS = re.compile(r"[0-9]{1,15}(?:[.,][0-9]{1,15})?")
_WHOLE = re.compile(r"[0-9]{1,9}")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}(?:\.[0-9]+)?")


def numbers(words: Words, start: int) -> Iterator[tuple[int, float]]:
    """ "2.5", "1,000", "a hundred and five", "three point one four", "1/2", "two and a half"."""
    yield from _fractions(words, start)
    for end, number in _digits(words, start) if words[start][:1].isdigit() else whole_numbers(words, start):
        yield end, number
        if words[start].isdigit() or not words[start][0].isdigit():
            yield from ((after, number + part) for after, part in _and_a_fraction(words, end))
            yield from _decimals(words, end, number)
        if words[start][0].isdigit():
            yield from ((after, number * scale) for after, scale in words.meanings("scales", end))


def whole_numbers(words: Words, start: int, below: float = 1e12) -> Iterator[tuple[int, int]]:
    if _WHOLE.fullmatch(words[start]):
        if int(words[start]) < below:
            yield start + 1, int(words[start])
        return
    yield from _scaled(words, start, 1, below)
    for end, number in words.meanings("numbers", start):
        if number < below:
            yield end, number
            yield from _scaled(words, end, number, below)
            for after, rest in _after_tens(words, end, number, "numbers"):
                yield after, number + rest
                yield from _scaled(words, after, number + rest, below)
    for end in words.past("one", start):
        yield from _scaled(words, end, 1, below)
    if (joined := _run_together(words[start], words.language)) and joined < below:
        yield start + 1, joined


def ordinals(words: Words, start: int) -> Iterator[tuple[int, int]]:
    """ "22nd", "twenty second"."""
    if re.fullmatch(r"[0-9]{1,2}", words[start]):
        yield from ((end, int(words[start])) for end in words.past("ordinal_endings", start + 1))
    yield from words.meanings("ordinals", start)
    for end, tens in words.meanings("numbers", start):
        yield from ((after, tens + rest) for after, rest in _after_tens(words, end, tens, "ordinals"))


def durations(words: Words, start: int, below: float = 1e9) -> Iterator[tuple[int, float]]:
    """The seconds in "an hour and a half" or "3 hours 10 minutes"."""
    for at, count in counts(words, start):
        for end, unit in words.meanings("units", at):
            if unit >= below:
                continue
            seconds = count * unit
            yield end, seconds
            yield from ((after, seconds + part * unit) for after, part in _and_a_fraction(words, end))
            if unit in (60, 3600):  # "1 heure 30" leaves out the smaller unit.
                for at in words.maybe_past("and", end) if unit == 3600 else [end]:
                    yield from ((after, seconds + n * unit / 60) for after, n in whole_numbers(words, at, 60))
            for joined in words.maybe_past("and", end):
                yield from ((after, seconds + rest) for after, rest in durations(words, joined, below=unit))


def counts(words: Words, start: int) -> Iterator[tuple[int, float]]:
    """A number before a unit, which may also be "an", "about 20", "half an" or "3/4 of a"."""
    for at in words.past("about", start):
        yield from counts(words, at)
    yield from ((end, 1) for end in words.past("one", start))
    yield from words.meanings("few", start)
    for end, count in numbers(words, start):
        yield end, count
        if count < 1:
            yield from ((after, count) for after in words.past("of_a", end))


def _digits(words: Words, start: int) -> Iterator[tuple[int, float]]:
    word = words[start]
    if _THOUSANDS.fullmatch(word) and not languages.words(words.language, "times.has_decimal_comma"):
        word = word.replace(",", "")
    if _DIGITS.fullmatch(word):
        yield start + 1, float(word.replace(",", "."))


def _scaled(words: Words, start: int, count: int, below: float) -> Iterator[tuple[int, int]]:
    for end, scale in words.meanings("scales", start):
        if count < scale and count * scale < below:
            totals = [(end, count * scale)]
            for joined in words.maybe_past("and", end):
                totals += [(after, count * scale + rest) for after, rest in whole_numbers(words, joined, scale)]
            for after, total in totals:
                yield after, total
                yield from _scaled(words, after, total, below)


@lru_cache(maxsize=4096)
def _run_together(word: str, language: str) -> int:
    """A large number that is written as one word, or 0."""
    scales = sorted(meanings(language, "scales"), key=len, reverse=True)
    parts = [part for part in re.split(f"({'|'.join(scales)})", word) if part]
    read = whole_numbers(Words(parts, language), 0) if 1 < len(parts) <= MOST_NUMBER_PARTS else ()
    return next((number for end, number in read if end == len(parts)), 0)


def _after_tens(words: Words, start: int, tens: int, table: str) -> Iterator[tuple[int, int]]:
    if tens >= 20 and tens % 10 == 0:
        yield from ((end, rest) for end, rest in words.meanings(table, start) if 0 < rest < 10)


def _decimals(words: Words, start: int, whole: float) -> Iterator[tuple[int, float]]:
    for place in words.past("point", start):
        digits = ""
        while len(digits) < 12 and (read := list(whole_numbers(words, place, 1000))):
            place, number = max(read)
            digits += words[place - 1] if words[place - 1].isdigit() else str(number)
            yield place, float(f"{whole:.0f}.{digits}")


def _fractions(words: Words, start: int) -> Iterator[tuple[int, float]]:
    yield from words.meanings("fractions", start)
    if re.fullmatch(r"[1-9]/[1-9][0-9]?", words[start] + words[start + 1] + words[start + 2]) and words[start + 2]:
        yield start + 3, int(words[start]) / int(words[start + 2])


def _and_a_fraction(words: Words, start: int) -> Iterator[tuple[int, float]]:
    """ "and a half", "and a 1/2", or the end of "2 1/2"."""
    places = [place for joined in words.past("and", start) for place in words.maybe_past("one", joined)]
    for place in places or [start] * words[start].isdigit():
        yield from ((end, part) for end, part in _fractions(words, place) if part < 1)
