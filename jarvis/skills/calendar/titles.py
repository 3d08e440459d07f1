"""What an event is called, among the words that are said of it."""

import re

from jarvis import languages
from jarvis.memory.matching import plain_words


def names_its_kind(text: str, language: str) -> bool:
    return bool(re.search(_any_of("kinds", language), " ".join(plain_words(text))))


def without_kind(text: str, language: str) -> str:
    """ "Dentist", of "my dentist appointment". Empty if only a kind was said."""
    padding = f"{_any_of('kinds', language)}|{_any_of('beside_a_kind', language)}"
    return " ".join(re.sub(padding, " ", " ".join(plain_words(text))).split())


def _any_of(name: str, language: str) -> str:
    return rf"\b({languages.words(language, f'calendar.{name}').replace(' | ', '|')})\b"
