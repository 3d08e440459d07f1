"""Words made comparable, whatever their letter case, accents, punctuation and endings."""

import re
import unicodedata
from functools import lru_cache

from jarvis import languages

_WORD = re.compile(r"\d+(?:[.,:]\d+)+|[^\W_]+(?:'[^\W_]+)*|[%+*/=×÷]")
_ELISION = re.compile(r"\b(qu|jusqu|lorsqu|[cdjlmnst])'(?=\w)")


def fold(text: str) -> str:
    """Lower case, with no accents and one kind of apostrophe."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'").replace("œ", "oe"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def plain(text: str) -> str:
    """Folded words, one space apart. "what's" stays one word, and "l'heure" becomes two."""
    return " ".join(_WORD.findall(_ELISION.sub(r"\1 ", fold(text))))


@lru_cache(maxsize=4096)
def singular(word: str, language: str) -> str:
    """The same for a folded noun and its plural, in most cases. It is for comparing, and need not be a word."""
    for ending, replacement in languages.words(language, "naming.plurals"):
        word = re.sub(ending, replacement, word)
    return word


@lru_cache(maxsize=4096)
def stem(word: str, language: str) -> str:
    """What "plays", "played" and "playing" have in common. Too loose to name a thing by: dressing is no dress."""
    return re.sub(languages.words(language, "common.endings"), r"\1", word)


def pair_pattern(language: str) -> str:
    """A regular expression for what is one thing although it holds an "and", as fish and chips is."""
    return rf"(?i)\b(?:{'|'.join(languages.words(language, 'common.pairs'))})\b"
