"""The little language that sentences are written in, and matching a whole request against it.

    (set|start) [a] <timer> for {duration}

has a choice, an optional word, a named phrase and a slot.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from jarvis import languages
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
    def firsts(self) -> frozenset[str] | None:
        """The words that it can begin with, and "" if it can be left out. None if it can begin with a slot."""
        found: set[str] = set()
        for option in self.options:
            for part in option:
                words = part.firsts if isinstance(part, Choice) else {part} if isinstance(part, str) else None
                if words is None:
                    return None
                found |= words - {""}
                if "" not in words:
                    break
            else:
                found.add("")
        return frozenset(found)

    @cached_property
    def keys(self) -> frozenset[str] | None:
        """Words of which one is always said, as rare as can be had. None if there are none."""
        found: set[str] = set()
        for option in self.options:
            needed = (part.keys if isinstance(part, Choice) else {part} for part in option if not isinstance(part, Gap))
            if not (rarest := min(filter(None, needed), key=_commonness, default=None)):
                return None
            found |= rarest
        return frozenset(found)

    @cached_property
    def slots(self) -> frozenset[str]:
        parts = [part for option in self.options for part in option if not isinstance(part, str)]
        return frozenset().union(*(part.slots if isinstance(part, Choice) else {part.name} for part in parts))

    @cached_property
    def words(self) -> frozenset[str]:
        parts = [part for option in self.options for part in option if not isinstance(part, Gap)]
        return frozenset().union(*(part.words if isinstance(part, Choice) else {part} for part in parts))

    def can_be_said_with(self, words: Set[str], known: dict[int, bool]) -> bool:
        """Whether some way to say it needs only these words. `known` keeps the answers so far."""
        if self.keys and self.keys.isdisjoint(words):
            return False
        if self.keys and id(self) not in known:
            known[id(self)] = False
            for option in self.options:
                for part in option:
                    if isinstance(part, str):
                        if part not in words:
                            break
                    elif isinstance(part, Choice) and not part.can_be_said_with(words, known):
                        break
                else:
                    known[id(self)] = True
                    break
        return known.get(id(self), True)


def _commonness(words: Set[str]) -> float:
    """Short words are the common ones."""
    return sum(1 / len(word) ** 3 for word in words)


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


class Matcher:
    """Of one sentence. One of its words may be only nearly one of `forgiven`."""

    def __init__(self, words: Words, known: Known, forgiven: frozenset[str] = frozenset()) -> None:
        self.words, self._known = words, known
        exact = languages.words(words.language, "hearing.never_misheard")
        alike = (frozenset[str]() if word in exact else _sounds_like(word, forgiven) for word in words.words)
        self._may_be = [*(each | {word} for each, word in zip(alike, words.words, strict=True)), frozenset[str]()]
        self._all = frozenset().union(*self._may_be)
        self._read: dict[tuple[Slot, int], list[tuple[int, object]]] = {}
        self._sayable: dict[int, bool] = {}

    def may_hold(self, phrase: Choice) -> bool:
        """A quick look at the words alone, in any order, which rules out most phrases."""
        return phrase.can_be_said_with(self._all, self._sayable)

    def reach(self, phrase: Choice, starts: Iterable[int]) -> dict[int, Reading]:
        """Where the phrase can end, having begun at one of `starts`, and how it reads then."""
        return self._after(phrase, dict.fromkeys(starts, Reading({}))) if self.may_hold(phrase) else {}

    def _after(self, part: str | Gap | Choice, readings: dict[int, Reading]) -> dict[int, Reading]:
        """Keeps the best reading for each place that the part can reach, so no phrase takes long."""
        if isinstance(part, str):
            return self._past_word(part, readings)
        if isinstance(part, Choice) and (firsts := part.firsts) is not None:
            begun = {at: reading for at, reading in readings.items() if not firsts.isdisjoint(self._may_be[at])}
            if "" in firsts and not begun:
                return readings
            readings = readings if "" in firsts else begun
        best: dict[int, Reading] = {}
        for end, reading in self._ways(part, readings) if readings else ():
            if end not in best or (reading.slipped, reading.free_words) < (best[end].slipped, best[end].free_words):
                best[end] = reading
        return best

    def _past_word(self, word: str, readings: dict[int, Reading]) -> dict[int, Reading]:
        reached = {}
        for at, reading in readings.items():
            if word == self.words[at]:
                reached[at + 1] = reading
            elif word in self._may_be[at] and not reading.slipped:
                reached[at + 1] = reading._replace(slipped=True)
        return reached

    def _ways(self, part: Gap | Choice, readings: dict[int, Reading]) -> Iterator[tuple[int, Reading]]:
        if isinstance(part, Gap):
            for at, (slots, slipped) in readings.items():
                for end, value in self._fill(part.kind, at):
                    filled = Filled(range(at, end), value is not None, part.kind.is_free)
                    yield end, Reading({**slots, part.name: filled}, slipped)
            return
        for option in part.options:
            reached = readings
            for step in option:
                if not (reached := self._after(step, reached)):
                    break
            yield from reached.items()

    def _fill(self, slot: Slot, at: int) -> list[tuple[int, object]]:
        if (slot, at) not in self._read:
            self._read[slot, at] = [*slot.ends(self.words, at, self._known)]
        return self._read[slot, at]


@lru_cache(maxsize=4096)
def _sounds_like(heard: str, words: frozenset[str]) -> frozenset[str]:
    """Short words must be exact: "what's the rate" and "what's the data" are not about the date."""
    alike = (word for word in words if word[0] == heard[0] and len(word) >= 5)
    return frozenset(word for word in alike if Levenshtein.distance(heard, word) <= (1 if len(word) == 5 else 2))
