"""What may stand in a slot. These kinds serve every skill, and a skill adds its own in `SLOTS`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from jarvis.times.clocks import clocks
from jarvis.times.numbers import counts, durations, numbers, ordinals
from jarvis.times.when import whens
from jarvis.times.words import Words, split
from jarvis.understanding.known import Known

LONGEST_LABEL_WORDS = 3

Ends = Iterable[tuple[int, Any]]
"""Each place where a slot can end, with its value. The value None stands for the words as they were said."""
Reader = Callable[[Words, int], Ends]


@dataclass(frozen=True, eq=False)
class Slot:
    read: Callable[..., Ends]
    """A `Reader`. One that `looks` is given the `Known` as a third argument."""
    is_free: bool = False
    """Nothing vouches for its words."""
    looks: bool = False

    def ends(self, words: Words, start: int, known: Known) -> Ends:
        return self.read(words, start, known) if self.looks else self.read(words, start)

    def value(self, said: str, known: Known) -> Any:
        """None if the words don't fill it."""
        words = Words(split(said), known.language, is_spoken=True)
        for end, value in self.ends(words, 0, known):
            if end == len(words.words):
                return said if value is None else int(value) if isinstance(value, float) and not value % 1 else value
        return None


def one_of(lookup: Callable[[Any], Iterable[str]]) -> Slot:
    """A slot for one of the names that `lookup` finds, given a tool's `Context`. Its value is that name as stored."""

    def by_words(context: object) -> tuple[Mapping[tuple[str, ...], str], int]:
        names = {tuple(split(name)): name for name in lookup(context)}
        return names, max(map(len, names), default=0)

    def read(words: Words, start: int, known: Known) -> Iterator[tuple[int, str]]:
        names, longest = known.look(by_words)
        for end in range(start + 1, min(start + longest, len(words.words)) + 1):
            if name := names.get(tuple(words.words[start:end])):
                yield end, name

    return Slot(read, looks=True)


def any_words(words: Words, start: int) -> Ends:
    return ((end, None) for end in range(start + 1, len(words.words) + 1))


def label(words: Words, start: int) -> Ends:
    """A short name, with no word of grammar and no time of day in it."""
    for place in range(start, min(start + LONGEST_LABEL_WORDS, len(words.words))):
        is_a_time = words[place][0].isdigit() and any(not clock.is_bare for _, clock in clocks(words, place))
        if is_a_time or words.past("common.never_in_a_label", place):
            return
        yield place + 1, None


def time(words: Words, start: int) -> Ends:
    """Not the number in "two alarms" or "a second one"."""
    counted = {
        end for read in (ordinals, numbers) for end, _ in read(words, start) if words.past("common.counted", end)
    }
    return ((end, None) for end, _ in whens(words, start) if end not in counted)


def time_beside_text(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """Free text must not be robbed of "a table for 4" or "prepare for tomorrow"."""
    opens_a_day = words.past("days", start)  # "Next Monday", "the day after tomorrow".
    if (words.past("common.leans_on_text", start) and not opens_a_day) or words.past("common.leans_on_text", start - 1):
        return
    if any(piece.keys() == {"part"} for _, piece in words.meanings("days", start)):  # "Parents evening at 6".
        return
    mere_ordinals = {end for end, _ in ordinals(words, start)}
    for end, when in whens(words, start):
        says_at = any(words.past("at", place) for place in range(start, end))
        if end not in mere_ordinals and (says_at or not any(clock.is_bare for clock in when.clocks)):
            yield end, None


COMMON: Mapping[str, Slot] = {
    "duration": Slot(durations),
    "number": Slot(numbers),
    "amount": Slot(counts),
    "time": Slot(time),
    "when": Slot(time_beside_text),
    "text": Slot(any_words, is_free=True),
    "old": Slot(any_words, is_free=True),
    "label": Slot(label, is_free=True),
}
