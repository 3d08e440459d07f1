"""Putting a few words in the place of their like: a length for a length, a time of day for one, a day for a day."""

from collections.abc import Callable, Iterable, Iterator

from jarvis.times.clocks import clocks
from jarvis.times.numbers import counts, durations, numbers
from jarvis.times.when import whens
from jarvis.times.words import Words
from jarvis.understanding.known import Known
from jarvis.understanding.utterance import Placed

HOUR_SECONDS = 3600
MOST_HOURS_FOR_A_BARE_NUMBER = 12
"""After "an hour", "make that 45" hardly means hours."""

Kind = Callable[[Words, int], Iterable[tuple[int, object]]]


def days(words: Words, start: int) -> Iterator[tuple[int, object]]:
    """Days and repeats, with no time of day."""
    if not words.past("common.leads", start):
        yield from ((end, when) for end, when in whens(words, start) if not (when.clocks or when.delay_seconds))


def named_days(placed: Placed) -> str:
    """The words that tell its day or repeat, with no part of that day."""

    def alone(words: Words, start: int) -> Iterator[tuple[int, object]]:
        return ((end, when) for end, when in days(words, start) if not getattr(when, "part", ""))

    return " ".join(placed.said(span.start, span.stop) for span in spans(alone, placed))


def open_clocks(words: Words, start: int) -> Iterator[tuple[int, object]]:
    """Those that leave morning or evening open, so that "7 pm" keeps its "pm" when it becomes 8."""
    return ((end, clock) for end, clock in clocks(words, start) if not clock.is_sure)


KINDS: tuple[Kind, ...] = (durations, days, numbers, open_clocks, clocks)


def is_one(kind: Kind, placed: Placed, start: int = 0) -> bool:
    return any(end == placed.size for end, _ in kind(placed.words, start))


def spans(kind: Kind, placed: Placed) -> list[range]:
    """Those that no longer one holds, in their order."""
    found: list[range] = []
    for start in range(placed.size):
        end = max((end for end, _ in kind(placed.words, start)), default=0)
        if end > (found[-1].stop if found else 0):
            found.append(range(start, end))
    return found


def replaced(old: str, new: str, known: Known, *, is_a_time: bool) -> str | None:
    """`old` with its last piece of the kind that `new` is exchanged for that. None if it has none."""
    before, piece = Placed(old, known), Placed(new, known)
    # « À 7 heures » is no length.
    is_by_the_clock = is_a_time and not any(when.delay_seconds for _, when in whens(before.words, 0))
    lengths = [] if is_by_the_clock else spans(durations, before)
    if is_one(durations, piece) and not (is_by_the_clock and is_one(clocks, piece)):
        kind: Kind = durations
    elif lengths and is_one(numbers, piece):
        return _with_other_count(before, lengths[-1], piece)
    elif is_one(numbers, piece) and not is_a_time:
        kind = numbers
    elif is_one(clocks, piece):
        old_clock = None if lengths else _last_clock(before, keeps_its_half=is_one(open_clocks, piece))
        return before.with_other(old_clock.start, old_clock.stop, new) if old_clock else None
    elif is_one(days, piece):
        kind = _days_alone(piece)
    else:
        return _finished(before, new, known) if is_a_time else None
    found = spans(kind, before)
    if (
        found
        and kind is numbers
        and before.words.past("of_a", found[-1].stop)
        and before.words.past("fractions", found[-1].start)
    ):
        return None  # "Half a dozen" is one amount.
    return before.with_other(found[-1].start, found[-1].stop, new) if found else None


def _last_clock(before: Placed, *, keeps_its_half: bool) -> range | None:
    """Not the number of a date."""
    dates = spans(days, before)
    times = [each for each in spans(clocks, before) if not any(each.start in d and each.stop <= d.stop for d in dates)]
    faces = [each for each in spans(open_clocks, before) if times and each.start == times[-1].start]
    return faces[0] if faces and keeps_its_half else times[-1] if times else None


def _days_alone(piece: Placed) -> Kind:
    """ "Friday" leaves the "morning" of "tomorrow morning" and the "every" of "every Monday"."""

    def shape(when: object) -> tuple[bool, bool]:
        return bool(getattr(when, "part", "")), any(value for key, value in _said(when).items() if key != "part")

    wanted = {shape(when) for end, when in days(piece.words, 0) if end == piece.size}
    repeats = any(getattr(when, "repeats", False) for end, when in days(piece.words, 0) if end == piece.size)

    def alike(words: Words, start: int) -> Iterator[tuple[int, object]]:
        for end, when in days(words, start):
            if shape(when) in wanted and (repeats or not getattr(when, "repeats", False)):
                yield end, when

    return alike


def _said(when: object) -> dict[str, bool]:
    return {key: value != getattr(type(when), key, None) for key, value in vars(when).items()}


def _with_other_count(before: Placed, length: range, piece: Placed) -> str | None:
    """ "15" for the 10 of "10 minutes". A length with two units does not tell which is meant."""
    units = dict(before.words.meanings("units", length.stop - 1))
    count = next(number for end, number in numbers(piece.words, 0) if end == piece.size)
    is_plain = any(end == length.stop - 1 for end, _ in counts(before.words, length.start))
    if not is_plain or (units.get(length.stop) == HOUR_SECONDS and count > MOST_HOURS_FOR_A_BARE_NUMBER):
        return None
    return before.with_other(length.start, length.stop - 1, piece.text)


def _finished(before: Placed, new: str, known: Known) -> str | None:
    """ "Quarter past" and "pm" lack the hour, which is then the one that was said."""
    whole_time, face = (_last_clock(before, keeps_its_half=keeps) for keeps in (False, True))
    if not (whole_time and face):
        return None
    said = before.said(face.start, face.stop)
    clock = next(clock for end, clock in clocks(before.words, face.start) if end == face.stop)
    for whole, end in ((f"{said} {new}", whole_time.stop), (f"{new} {clock.hour}", face.stop)):
        if is_one(clocks, Placed(whole, known)):
            return before.with_other(face.start, end, whole)
    return None
