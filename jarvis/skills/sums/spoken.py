"""Spoken arithmetic as an expression for the calculator. In it, `that` stands for the last answer."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from jarvis.times.clocks import clocks
from jarvis.times.numbers import counts, numbers, whole_numbers
from jarvis.times.words import Words

_NAMES = {"+": "plus", "mean": "plus", "-": "minus", "*": "times", "/": "divide"}
_OF_A_PRICE = ("/ 100 *", "off")


def expressions(words: Words, start: int) -> Iterator[tuple[int, str]]:
    """ "six times 7", "15 percent of 80", "the sum of 3, 7 and 9", "subtract 3 from 10". A number alone is no sum."""
    if not _operand(words, start) or words.past("sums.operators", start):
        yield from _chain(words, start, "that")
    if first := _operand(words, start):
        if not first[1].strip("()").replace("/", "", 1).replace(".", "").isalnum():
            yield first
        yield from _chain(words, *first)
    for place, sign in words.meanings("sums.openers", start):
        terms: list[str] = []
        while operand := _operand(words, place):
            place, term = _as_a_share(words, *operand) if sign in "+-" and not terms else operand
            terms.append(term)
            if len(terms) > 1:
                yield place, _joined(sign, terms)
            if not (joined := words.past(f"sums.after_{_NAMES[sign]}", place)) and _NAMES[sign] != "plus":
                break
            place = max(joined, default=place)


def prices(words: Words, start: int) -> Iterator[tuple[int, float]]:
    """ "62 pounds 40", "3 dollars and 5 cents"."""
    for place, whole in whole_numbers(words, start):
        for after in words.past("sums.money", place):
            for at in words.maybe_past("and", after):
                for end, cents in whole_numbers(words, at, below=100):
                    # In "5 pounds and 20", the 20 may be another price.
                    ends = words.past("sums.cents", end) if at > after else words.maybe_past("sums.cents", end)
                    yield from ((each, round(whole + cents / 100, 2)) for each in ends)


def in_two_parts(words: Words, start: int) -> Iterator[tuple[int, float]]:
    """ "One ninety-six" is 196, and "sixty-four fifty" is a price."""
    for place, first in whole_numbers(words, start, below=100) if words[start].isalpha() else ():
        for end, second in whole_numbers(words, place, below=100) if first else ():
            if second >= 10:
                yield end, first * 100 + second if first < 10 else round(first + second / 100, 2)


def _joined(sign: str, terms: list[str]) -> str:
    if sign == "mean":
        return f"({' + '.join(terms)}) / {len(terms)}"
    if terms[0].endswith("%"):
        return f"{terms[1]} * (1 {sign} {terms[0][:-1]} / 100)"
    return f" {sign} ".join(reversed(terms) if sign == "-" else terms)


def _as_a_share(words: Words, place: int, term: str) -> tuple[int, str]:
    """In "80 plus 15 percent", the 15 percent are of the 80."""
    is_of_another = any(sign != "+" for end, sign in words.meanings("sums.operators", place) if end > place + 1)
    return next(((end, f"{term}%") for end in words.past("sums.percent", place) if not is_of_another), (place, term))


def _chain(words: Words, place: int, so_far: str) -> Iterator[tuple[int, str]]:
    while operator := max(words.meanings("sums.operators", max(words.maybe_past("sums.money", place))), default=None):
        # After a "/", another divides too: 10 / 3 / 2 holds no fraction.
        if not (operand := _operand(words, operator[0], may_be_a_fraction=words[place] != "/")):
            return
        sign = operator[1]
        # Elsewhere "four fifty" is as likely a price, and "nineteen eighty" a year.
        parted = [each for each in in_two_parts(words, operator[0]) if sign in _OF_A_PRICE or 100 < each[1] < 200]
        operand = max([operand, *((end, str(number)) for end, number in parted)])
        place, term = _as_a_share(words, *operand) if sign in "+-" else operand
        if sign == "off":
            so_far = _joined("-", [f"{so_far}%", term])
        else:
            so_far = _joined(sign, [term, f"({so_far})"]) if term.endswith("%") else f"{so_far} {sign} {term}"
        yield place, so_far


def _operand(words: Words, start: int, *, may_be_a_fraction: bool = True) -> tuple[int, str] | None:
    """The longest reading, so that "twenty four" is one number."""
    read = [*words.meanings("sums.constants", start), *_numbers(words, start, may_be_a_fraction)]
    for end, term in [*read]:
        if "/" in term:
            read += [(at, f"({term} * {rest})") for of in words.past("sums.of", end) for at, rest in _inner(words, of)]
    for end, form in words.meanings("sums.prefixes", start):
        inner = [*_inner(words, end), *((at, str(number)) for at, number in in_two_parts(words, end) if number > 100)]
        times = {at for at, _ in clocks(words, start)}  # "Half five".
        read += [(at, form.format(rest)) for at, rest in inner if at not in times]
    if not read:
        return None
    end, term = max(read)
    if suffix := max(words.meanings("sums.suffixes", end), default=None):
        return suffix[0], suffix[1].format(term)
    return end, term


def _inner(words: Words, start: int) -> list[tuple[int, str]]:
    """An operand, or the "a" of "half of a cup"."""
    return [found] if (found := _operand(words, start)) else [(end, "1") for end in words.past("one", start)]


def _numbers(words: Words, start: int, may_be_a_fraction: bool) -> Iterator[tuple[int, str]]:
    for end, number in numbers(words, start):
        exact = Fraction(number).limit_denominator(100)
        has_a_slash = words[start + 1] == "/" and end > start + 1
        if has_a_slash and not (may_be_a_fraction and number < 1):
            continue
        is_a_fraction = exact.denominator > 1 and (
            has_a_slash or words.past("sums.shares", end - 1) or words[end - 2] == "/"
        )
        yield end, f"({exact})" if is_a_fraction else f"{Decimal(repr(number)).normalize():f}"
    yield from ((end, str(price)) for end, price in prices(words, start) if not words.past("sums.units", end))
    for end, count in counts(words, start):
        yield from ((at, f"({count:.0f}/{parts})") for at, parts in words.meanings("sums.shares", end) if not count % 1)
