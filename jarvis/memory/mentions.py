"""Whether a text gives a fact away, in the fact's words or in others."""

import re

from jarvis.languages.spelling import fold, stem
from jarvis.memory.facts import Fact
from jarvis.memory.matching import key_words, plain_words
from jarvis.memory.naming import naming_words

_CODE = re.compile(r"(?!(?:19|20)\d\d$)(?=.*\d).{4,}")
"""A number or a password that nothing else would hold by chance, as a year would."""


class Mentions:
    def __init__(self, fact: Fact, language: str) -> None:
        self._language = language
        self._keys = self._stems(key_words(fact.content, language)) - self._stems(["user"])
        self._marks = {fact.id, *filter(_CODE.fullmatch, self._keys)}
        self._whole = fold(fact.content)
        halves = subject_and_value(fact.content, language)
        self._subject, self._value = (self._stems(key_words(half, language)) & self._keys for half in halves)

    def may_be_in(self, text: str) -> bool:
        """A quick first look at a whole file."""
        folded = fold(text)
        return self._whole in folded or self._suffice({word for word in self._keys | self._marks if word in folded})

    def tell(self, text: str) -> bool:
        """One line has its id, a code of it, or two thirds of its key words."""
        lines = filter(self.may_be_in, text.splitlines())
        return any(self._suffice(self._stems(plain_words(line))) or fold(line) == self._whole for line in lines)

    def hint(self, text: str, *, by_subject: bool = True) -> bool:
        """For what follows a telling: "sunflower" alone, or "your PIN is four seven one one"."""
        words = self._stems(plain_words(text))
        halves = (self._subject, self._value) if by_subject else (self._value,)
        return self.tell(text) or any(half and half <= words for half in halves)

    def _suffice(self, words: set[str]) -> bool:
        return bool(words & self._marks) or 3 * len(words & self._keys) >= 2 * len(self._keys) > 0

    def _stems(self, words: list[str]) -> set[str]:
        return {stem(word, self._language) if word.isalpha() else word for word in words}


def subject_and_value(content: str, language: str) -> tuple[str, str]:
    """ "My PIN" and "4711", or two empty texts for a fact of another shape."""
    halves = re.split(rf"\b(?:{'|'.join(naming_words('copulas', language))})\b|[:=](?!\d)", content, maxsplit=1)
    return (halves[0].strip(" ,"), halves[1].strip()) if halves[1:] else ("", "")
