"""What may stand in each slot of a phrase. A reader yields each place where it can end, and a number if it is one."""

from collections.abc import Callable, Iterator

from jarvis.times.clocks import clocks
from jarvis.times.numbers import counts, durations, numbers, ordinals
from jarvis.times.when import whens
from jarvis.times.words import Words

LONGEST_LABEL_WORDS = 3

Ends = Iterator[tuple[int, float | None]]


def _text(words: Words, start: int) -> Ends:
    return ((end, None) for end in range(start + 1, len(words.words) + 1))


def _label(words: Words, start: int) -> Ends:
    """A short name, with no word of grammar and no time of day in it."""
    yield from ((end, None) for end in words.past("lists.to_do", start))
    for place in range(start, min(start + LONGEST_LABEL_WORDS, len(words.words))):
        is_a_time = words[place][0].isdigit() and any(not clock.is_bare for _, clock in clocks(words, place))
        if is_a_time or words.past("common.never_in_a_label", place):
            return
        yield place + 1, None


def _time(words: Words, start: int) -> Ends:
    """Not the number in "two alarms" or "a second alarm"."""
    counted = {
        end for read in (ordinals, numbers) for end, _ in read(words, start) if words.past("common.counted", end)
    }
    return ((end, None) for end, _ in whens(words, start) if end not in counted)


def _when(words: Words, start: int) -> Ends:
    """A time beside free text, which must not be robbed of "a table for 4" or "prepare for tomorrow"."""
    if words.past("common.leans_on_text", start) or (start and words.past("common.leans_on_text", start - 1)):
        return
    mere_ordinals = {end for end, _ in ordinals(words, start)}
    for end, when in whens(words, start):
        says_at = any(words.past("at", place) for place in range(start, end))
        if end not in mere_ordinals and (says_at or not any(clock.is_bare for clock in when.clocks)):
            yield end, None


def _which(words: Words, start: int) -> Ends:
    """What tells one timer or alarm from another."""
    for read in (_time, durations, _label):
        yield from ((end, None) for end, _ in read(words, start))


READERS: dict[str, Callable[[Words, int], Ends]] = {
    "duration": durations,
    "number": numbers,
    "text": _text,
    "old": _text,
    "label": _label,
    "when": _when,
    "time": _time,
    "which": _which,
    "amount": counts,
}
FREE = ("text", "label")
"""Nothing vouches for the words in these."""
