"""Finding the one item that a few words mean, or the question to ask."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from jarvis import languages
from jarvis.core.errors import Unclear as Unclear
from jarvis.languages.spelling import fold

T = TypeVar("T")

NEAR_MISS_SCORE = 80


@cache
def fillers(language: str) -> frozenset[str]:
    return frozenset(languages.words(language, "common.fillers").split())


def plain_words(text: str) -> list[str]:
    """The words, without case, accents or punctuation."""
    return re.findall(r"[^\W_]+", fold(text))


def key_words(text: str, language: str) -> list[str]:
    """The words that tell one text from another. A last letter is one of them, as in "vitamin D"."""
    words = plain_words(text)
    keys = [word for word in words if word not in fillers(language)]
    return [*keys, words[-1]] if re.search(r"\w [a-z]\W*$", fold(text)) and words[-1] not in keys else keys or words


def closest(wanted: str, items: Sequence[T], text_of: Callable[[T], str], language: str) -> list[T]:
    """The items with the very same words, else those with all its key words, else those with near misses of them."""
    whole, keys = plain_words(wanted), key_words(wanted, language)
    if not whole:
        return [item for item in items if text_of(item) == wanted]
    worded = [(item, plain_words(text_of(item))) for item in items]
    return (
        [item for item, words in worded if words == whole]
        or [item for item, words in worded if all(key in words for key in keys)]
        or [item for item, words in worded if all(_nearly_in(key, words) for key in keys)]
    )


def _nearly_in(key: str, words: list[str]) -> bool:
    from rapidfuzz import fuzz

    if key in words or not key.isalpha():
        return key in words
    # Two slips are allowed in a long word, and none in a short one: "milk" is not "silk".
    return any(word[:2] == key[:2] and fuzz.ratio(key, word) > NEAR_MISS_SCORE for word in words)


def either(choices: Sequence[str], language: str = "en") -> str:
    """ "a, b or c", kept short enough to say."""
    *first, last = choices if len(choices) <= 5 else [*choices[:4], languages.say(language, "common.another")]
    return languages.say(language, "common.or", first=", ".join(first), last=last)
