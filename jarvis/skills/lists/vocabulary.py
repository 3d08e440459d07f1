"""What a language's goods.toml says of a word."""

from functools import cache

from jarvis import languages
from jarvis.languages.spelling import singular
from jarvis.memory.matching import plain_words
from jarvis.times.words import meanings


def nouns(text: str, language: str) -> list[str]:
    """Its words, spelled as the tables have them."""
    return [singular(word, language) for word in plain_words(text)]


@cache
def table(names: str, language: str, *, as_nouns: bool = True) -> frozenset[str]:
    """The words of one table or of several, such as "goods things"."""
    written = " ".join(languages.words(language, f"goods.{name}") for name in names.split())
    return frozenset(nouns(written, language) if as_nouns else plain_words(written))


def is_a_number(word: str, language: str) -> bool:
    return word[0].isdigit() or word in _number_words(language)


def counts(word: str, language: str) -> bool:
    return word in table("counting", language) or is_a_number(word, language)


def only_describes(word: str, language: str) -> bool:
    return word in table("describing", language) or is_a_number(word, language)


def noun_first(first: str, second: str, language: str) -> tuple[str, str]:
    """Of two words as they were said, the one that would name the thing, and then the one that tells its kind."""
    return (second, first) if languages.words(language, "goods.noun_is_last") else (first, second)


def is_a_compound(first: str, second: str, language: str) -> bool:
    return noun_first(first, second, language) in _compounds(language)


@cache
def _number_words(language: str) -> frozenset[str]:
    """As `nouns` spells them: « trois » loses its last letter like any plural."""
    words = (word for name in ("numbers", "fractions", "scales") for word in meanings(language, name))
    return frozenset(singular(word, language) for word in words if " " not in word)


@cache
def _compounds(language: str) -> frozenset[tuple[str, str]]:
    written = languages.words(language, "goods.compounds").items()
    return frozenset((nouns(noun, language)[0], kind) for noun, kinds in written for kind in nouns(kinds, language))
