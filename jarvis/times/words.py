"""A text as words, and what a language's times.toml says that they mean."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from jarvis import languages
from jarvis.languages.spelling import plain


def split(text: str) -> list[str]:
    """Plain words. "5min" and "1h30" come apart, ".5" is 0.5, "p.m." is "pm" and "what's" is "whats"."""
    text = re.sub(r"[¼-¾⅐-⅞]", lambda sign: " " + unicodedata.normalize("NFKD", sign[0]).replace("⁄", "/"), text)
    text = re.sub(r"(?i)(?<![a-z])([ap])\.m\b", r"\1m", re.sub(r"(?<![\w.])\.(?=\d)", "0.", text))
    return re.sub(r"(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)", " ", plain(text).replace("'", "")).split()


@dataclass(frozen=True)
class Words:
    """Every reader takes a place in these, and yields each way to read on from there as (where it ends, value)."""

    words: Sequence[str]
    language: str
    is_spoken: bool = False
    """Then "sun" and "mar" are no abbreviations."""
    is_schedule: bool = False
    """Then it repeats without saying so, and may list days and times loosely, as a line of ROUTINES.md does."""
    periods: dict[int, list[tuple[int, Any]]] = field(default_factory=dict, init=False, compare=False, repr=False)
    """Those read so far, by their start. Many rules ask for the same."""

    def __getitem__(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else ""

    def meanings(self, table: str, start: int) -> Iterator[tuple[int, Any]]:
        """The phrases of one table that begin here."""
        for phrase, value in _by_first_word(self.language, table).get(self[start], ()):
            if len(phrase) == 1 or [*self.words[start : start + len(phrase)]] == phrase:
                yield start + len(phrase), value

    def names(self, table: str) -> Mapping[str, int]:
        """The months or the weekdays."""
        return (meanings if self.is_spoken else names)(self.language, table)

    def past(self, table: str, start: int) -> list[int]:
        """The places after one of its phrases."""
        begins_one = self[start] in _by_first_word(self.language, table)  # Seldom, and this is the quickest no.
        return [end for end, _ in self.meanings(table, start)] if begins_one else []

    def maybe_past(self, table: str, start: int) -> list[int]:
        return [start, *self.past(table, start)]


@cache
def meanings(language: str, table: str) -> Mapping[str, Any]:
    """A table gives "these | phrases" a value each. In a list their value is their place, and a string has none.

    A table with no topic in its name is in times.toml.
    """
    written = languages.words(language, table if "." in table else f"times.{table}")
    if not isinstance(written, dict):
        written = {names: place for place, names in enumerate([written] if isinstance(written, str) else written)}
    return {" ".join(split(name)): value for names, value in written.items() for name in names.split("|")}


@cache
def _by_first_word(language: str, table: str) -> Mapping[str, list[tuple[list[str], Any]]]:
    """The shortest phrase first."""
    found: dict[str, list[tuple[list[str], Any]]] = {}
    for phrase, value in sorted(meanings(language, table).items(), key=lambda each: each[0].count(" ")):
        if words := phrase.split():
            found.setdefault(words[0], []).append((words, value))
    return found


@cache
def of_time(language: str) -> frozenset[str]:
    """Every word in the tables of the language's times.toml."""
    tables = languages.read(language if language in languages.known() else languages.FALLBACK, "times")["words"]
    phrases = (each for table in tables.values() for each in (table if isinstance(table, dict | list) else [table]))
    return frozenset(word for phrase in phrases for word in split(str(phrase)))


@cache
def names(language: str, table: str) -> Mapping[str, int]:
    """The months or the weekdays, from 0, by any three or more of their first letters that only one of them has."""
    whole = meanings(language, table)
    starts = {name[:length] for name in whole for length in range(3, len(name) + 1)}
    fits = {start: [place for name, place in whole.items() if name.startswith(start)] for start in starts}
    return {start: places[0] for start, places in fits.items() if len(places) == 1}
