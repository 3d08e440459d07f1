"""Which item a few words name. Only a sure match changes anything: a near one is a question."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from jarvis import languages
from jarvis.languages.spelling import singular
from jarvis.memory.matching import Unclear, closest, either, key_words, plain_words

T = TypeVar("T")


@cache
def naming_words(name: str, language: str) -> frozenset[str]:
    """One word list of `naming.toml`."""
    return frozenset(languages.words(language, f"naming.{name}"))


class Choice(NamedTuple):
    name: str
    """As it is said."""
    handle: str
    """What names it for sure in the next call: a todo's number, a memory's id or a list's name."""


class NoMatch(Unclear):
    """Nothing has that name, or one like it."""


class WhichOne(Unclear):
    """Several items match, or one nearly does."""

    def __init__(self, choices: Sequence[Choice], shown: Callable[[Choice], str] = lambda choice: f'"{choice.name}"'):
        names = [shown(choice) for choice in choices]
        super().__init__(f"Do you mean {either(names) if names[1:] else names[0]}?")
        self.candidates = choices


class Matches(NamedTuple, Generic[T]):
    items: list[T]
    sure: bool


def matches(wanted: str, items: Sequence[T], text_of: Callable[[T], str], language: str) -> Matches[T]:
    """Sure: the items with the very same words, else those that hold all its key words. Else the near misses."""
    words, keys = plain_words(wanted), key_words(wanted, language)
    if not words:
        return Matches([item for item in items if text_of(item) == wanted], sure=True)
    worded = [(item, plain_words(text_of(item))) for item in items]
    sure = (
        [item for item in items if text_of(item).casefold() == wanted.casefold()]
        or [item for item, its in worded if its == words]
        or [
            item
            for item, its in worded
            if _holds(its, keys, language) and not _may_mean_otherwise(words, its, language)
        ]
    )
    return Matches(sure or closest(wanted, items, text_of, language), bool(sure))


def _holds(words: Sequence[str], keys: Sequence[str], language: str) -> bool:
    """Only the last word may differ in number: "apples" names "Buy an apple", but not "Apple juice"."""
    return bool(words) and all(key in words or singular(key, language) == singular(words[-1], language) for key in keys)


def _may_mean_otherwise(wanted: Sequence[str], item: Sequence[str], language: str) -> bool:
    """Whether the item may be about someone else ("I am allergic", "Anna is allergic"), or say the opposite."""

    def has(words: Sequence[str], kind: str) -> bool:
        return not naming_words(kind, language).isdisjoint(words)

    return (
        (has(wanted, "speaker") and not has(item, "speaker"))
        or (has(wanted, "speakers_own") and "s" in item and "s" not in wanted)
        or (len(wanted) > 1 and has(wanted, "negations") != has(item, "negations"))
    )
