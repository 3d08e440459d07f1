"""Comparing a transcript with what was said."""

import re
from collections.abc import Iterable

from num2words import num2words
from rapidfuzz.distance import Levenshtein


def normalised(text: str, language: str = "en") -> list[str]:
    """Lower case with no punctuation, numbers and "%" spelled out, and "what's" as "what is"."""
    text = text.casefold().replace("’", "'").replace("%", " percent")
    text = re.sub(r"\b(per|pour) ?cent\b", "percent", text)
    text = re.sub(r"\b(what|it|that|how|who|where)'s\b", r"\1 is", text)
    text = re.sub(r"(?<![a-z])oz\b|\bounces\b", " ounce", text)
    text = re.sub(r"\d+", lambda number: f" {num2words(int(number[0]), lang=language)} ", text)
    return re.findall(r"[^\W\d_]+", text.replace("'", "").replace("vingts", "vingt"))


def errors(said: str, heard: str, language: str = "en") -> int:
    """Words substituted, left out or put in."""
    return Levenshtein.distance(normalised(said, language), normalised(heard, language))


def key_words_heard(key_words: Iterable[str], heard: str) -> list[bool]:
    """For each word of the key phrases, whether the transcript has it."""
    found = set(normalised(heard))
    return [word in found for phrase in key_words for word in normalised(phrase)]
