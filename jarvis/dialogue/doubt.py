"""Whether a word that the recognizer was unsure of decides what he does."""

from collections.abc import Iterable

from jarvis import languages
from jarvis.memory.matching import fillers
from jarvis.times.numbers import numbers
from jarvis.times.words import Words, split


def decides(doubtful: Iterable[str], language: str, *, names_a_thing: bool) -> bool:
    """A number, or a word such as "on" does. So does any telling word, where it names an item or what is deleted."""
    words = Words([word for each in doubtful for word in split(each)], language)
    opposites = languages.words(language, "hearing.deciding").split()
    return any(
        word in opposites or any(numbers(words, at)) or (names_a_thing and word not in fillers(language))
        for at, word in enumerate(words.words)
    )
