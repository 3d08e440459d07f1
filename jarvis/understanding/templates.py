"""The little language that sentences are written in, and matching a whole request against it.

    (set|start) [a] <timer> for {duration}

has a choice, an optional word, a named phrase and a slot.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from jarvis.times.words import Words, split
from jarvis.understanding.known import Known
from jarvis.understanding.slots import Slot


@dataclass(frozen=True)
class Gap:
    """Where a slot stands in a phrase."""

    name: str
    kind: Slot


@dataclass(frozen=True)
class Choice:
    options: tuple[tuple["str | Gap | Choice", ...], ...]

    @cached_property
    def initials(self) -> frozenset[str] | None:
        """The letters that it can begin with, which a near miss shares. None if it can begin with anything."""
        letters: set[str] = set()
        for option in self.options:
            first = option[0] if option else None
            found = first.initials if isinstance(first, Choice) else {first[0]} if isinstance(first, str) else None
            if found is None:
                return None
            letters |= found
        return frozenset(letters)

    @cached_property
    def slots(self) -> frozenset[str]:
        parts = [part for option in self.options for part in option if not isinstance(part, str)]
        return frozenset().union(*(part.slots if isinstance(part, Choice) else {part.name} for part in parts))

    def can_be_said_with(self, has: Callable[[str], bool], known: dict[int, bool]) -> bool:
        """Whether some way to say it needs only words that the request `has`. `known` keeps the answers so far."""
        if id(self) not in known:
            known[id(self)] = False
            for option in self.options:
                for part in option:
                    if isinstance(part, str):
                        if not has(part):
                            break
                    elif isinstance(part, Choice) and not part.can_be_said_with(has, known):
                        break
                else:
                    known[id(self)] = True
                    break
        return known[id(self)]


class Filled(NamedTuple):
    words: range
    has_value: bool
    is_free: bool


class Reading(NamedTuple):
    """One way in which a phrase fits the words so far."""

    slots: Mapping[str, Filled]
    slipped: bool = False
    """One word was only nearly right."""

    @property
    def free(self) -> dict[str, Filled]:
        return {name: filled for name, filled in self.slots.items() if filled.is_free}

    @property
    def free_words(self) -> int:
        return sum(len(filled.words) for filled in self.slots.values() if filled.is_free)


def parse(phrase: str, named: Mapping[str, Choice], slots: Mapping[str, Slot]) -> Choice:
    """Raises ValueError, saying what to write instead."""
    return _choice(iter(re.findall(r"\{[^{}]*\}|<[^<>]*>|[^][(){}<>|]+|.", phrase)), "", named, slots)


def _choice(marks: Iterator[str], closer: str, named: Mapping[str, Choice], slots: Mapping[str, Slot]) -> Choice:
    options: list[list[str | Gap | Choice]] = [[]]
    while (mark := next(marks, "")) != closer:
        name = mark[1:-1].strip().lower()
        if mark in ("", ")", "]", "{", "}", "<", ">"):
            raise ValueError("its brackets should come in pairs")
        if mark == "|":
            options.append([])
        elif mark in "([":
            options[-1].append(_choice(marks, ")" if mark == "(" else "]", named, slots))
        elif mark[0] == "{":
            if name not in slots:
                raise ValueError(f"{mark} should be {{duration}}, {{number}}, {{when}}, {{label}} or {{text}}")
            options[-1].append(Gap(name, slots[name]))
        elif mark[0] == "<":
            if name not in named:
                raise ValueError(f"{mark} should be defined under [phrases]")
            options[-1].append(named[name])
        else:
            options[-1] += split(mark)
    return Choice(tuple(map(tuple, options)) + ((),) * (closer == "]"))


def certain_slots(part: str | Gap | Choice) -> set[str]:
    """The slots that are filled whichever way the phrase is said."""
    if isinstance(part, Choice):
        return set.intersection(*(set[str]().union(*map(certain_slots, option)) for option in part.options))
    return {part.name} if isinstance(part, Gap) else set()


def has_a_word(part: str | Gap | Choice) -> bool:
    """Whichever way it is said. Free text alone could take every request."""
    if isinstance(part, Choice):
        return all(any(map(has_a_word, option)) for option in part.options)
    return isinstance(part, str) or not part.kind.is_free


@dataclass(frozen=True)
class Matcher:
    words: Words
    known: Known
    forgiving: bool = False
    """Whether one word may be only nearly right."""
    _read: dict[tuple[Slot, int], list[tuple[int, object]]] = field(default_factory=dict)
    _sayable: dict[int, bool] = field(default_factory=dict, init=False)
    _heard: dict[str, bool] = field(default_factory=dict, init=False)

    def may_hold(self, phrase: Choice) -> bool:
        """A quick look at the words alone, in any order, which rules out most phrases."""
        return phrase.can_be_said_with(self._has, self._sayable)

    def _has(self, word: str) -> bool:
        if word not in self._heard:
            words = self.words.words
            self._heard[word] = word in words or (self.forgiving and any(_sounds_like(each, word) for each in words))
        return self._heard[word]

    def reach(self, phrase: Choice, starts: Iterable[int]) -> dict[int, Reading]:
        """Where the phrase can end, having begun at one of `starts`, and how it reads then."""
        return self._after(phrase, dict.fromkeys(starts, Reading({}))) if self.may_hold(phrase) else {}

    def _after(self, part: str | Gap | Choice, readings: dict[int, Reading]) -> dict[int, Reading]:
        """Keeps the best reading for each place that the part can reach, so no phrase takes long."""
        if isinstance(part, str):
            return self._past_word(part, readings)
        if isinstance(part, Choice) and (initials := part.initials):
            readings = {at: reading for at, reading in readings.items() if self.words[at][:1] in initials}
        best: dict[int, Reading] = {}
        for end, reading in self._ways(part, readings) if readings else ():
            if end not in best or (reading.slipped, reading.free_words) < (best[end].slipped, best[end].free_words):
                best[end] = reading
        return best

    def _past_word(self, word: str, readings: dict[int, Reading]) -> dict[int, Reading]:
        words, reached = self.words.words, {}
        for at, reading in readings.items():
            if at == len(words):
                continue
            if word == words[at]:
                reached[at + 1] = reading
            elif self.forgiving and not reading.slipped and _sounds_like(words[at], word):
                reached[at + 1] = reading._replace(slipped=True)
        return reached

    def _ways(self, part: Gap | Choice, readings: dict[int, Reading]) -> Iterator[tuple[int, Reading]]:
        if isinstance(part, Gap):
            for at, (slots, slipped) in readings.items():
                for end, value in self._fill(part.kind, at):
                    yield (
                        end,
                        Reading(
                            {**slots, part.name: Filled(range(at, end), value is not None, part.kind.is_free)}, slipped
                        ),
                    )
            return
        for option in part.options:
            reached = readings
            for step in option:
                if not (reached := self._after(step, reached)):
                    break
            yield from reached.items()

    def _fill(self, slot: Slot, at: int) -> list[tuple[int, object]]:
        if (slot, at) not in self._read:
            self._read[slot, at] = [*slot.ends(self.words, at, self.known)]
        return self._read[slot, at]


def _sounds_like(heard: str, word: str) -> bool:
    """Short words must be exact: "what's the rate" and "what's the data" are not about the date."""
    if len(word) < 5 or heard[0] != word[0]:
        return False
    return Levenshtein.distance(heard, word) <= (1 if len(word) == 5 else 2)
