"""Whether a word that the recognizer was unsure of decides what he does."""

from collections.abc import Iterable

from jarvis import languages
from jarvis.memory.matching import fillers
from jarvis.times.numbers import numbers
from jarvis.times.words import Words, split


def decides(doubtful: Iterable[str], language: str, *, all_words_count: bool) -> bool:
    """A number, or a word such as "on" does. With `all_words_count`, so does any telling word."""
    words = Words([word for each in doubtful for word in split(each)], language)
    opposites = languages.words(language, "hearing.deciding").split()
    return any(
        word in opposites or any(numbers(words, at)) or (all_words_count and word not in fillers(language))
        for at, word in enumerate(words.words)
    )
