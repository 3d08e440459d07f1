"""Whether a fact clearly answers a question. Sharing words with it is not enough: it must be about the same thing."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from jarvis import languages
from jarvis.languages.spelling import stem
from jarvis.memory.matching import fillers, plain_words
from jarvis.memory.mentions import subject_and_value
from jarvis.memory.naming import naming_words
from jarvis.times.numbers import numbers
from jarvis.times.words import Words, split
from jarvis.understanding.slots import Reader, time_beside_text

Asks = Literal["thing", "place", "time", "person", "amount"]

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(frozen=True)
class Phrase:
    text: str
    language: str

    @cached_property
    def words(self) -> list[str]:
        return plain_words(self.text)

    @cached_property
    def keys(self) -> list[str]:
        """In order, with one stem for all the ways to name a thing."""
        same, idle = languages.words(self.language, "memory.same"), self._listed("idle") | self._listed("placing")
        telling = (word for word in self.words if word not in idle and word not in fillers(self.language))
        return [*dict.fromkeys(stem(same.get(word, word), self.language) for word in telling)]

    @property
    def clues(self) -> list[str]:
        """A text that has one of its keys holds one of these."""
        same = languages.words(self.language, "memory.same")
        return [*self.keys, *(word for word, meant in same.items() if stem(meant, self.language) in self.keys)]

    def has(self, kind: str) -> bool:
        return not self._listed(kind).isdisjoint(self.words)

    @property
    def is_personal(self) -> bool:
        return self.has("speakers") or self.has("own")

    @property
    def is_negative(self) -> bool:
        return not naming_words("negations", self.language).isdisjoint(self.words)

    @property
    def is_statement(self) -> bool:
        return self.has("verbs") or (bool(self.words) and self.words[0] in self._listed("subjects"))

    def holds(self, read: Reader) -> bool:
        words = Words(split(self.text), self.language, is_spoken=True)
        return any(True for start in range(len(words.words)) for _ in read(words, start))

    def parted_at_a_place(self) -> tuple["Phrase", "Phrase"]:
        places = self._listed("places")
        at = next((place for place, word in enumerate(self.words) if word in places and place), len(self.words))
        return Phrase(" ".join(self.words[:at]), self.language), Phrase(" ".join(self.words[at:]), self.language)

    def _listed(self, kind: str) -> set[str]:
        return set(languages.words(self.language, f"memory.{kind}").split())


def fit(question: Phrase, asks: Asks, fact: Phrase) -> Literal["exact", "narrower", ""]:
    """The garage code is a "narrower" answer to a question about the code."""
    wanted = set(question.keys)
    if (
        not wanted
        or not wanted < set(fact.keys)
        or question.is_negative != fact.is_negative
        or question.has("pointing")
    ):
        return ""
    subject, value = (Phrase(half, fact.language) for half in subject_and_value(fact.text, fact.language))
    if asks == "person" and wanted == set(value.keys) and subject.has("own"):
        return "exact"  # "Who is Anna?" "My sister is Anna."
    is_a_thing = bool(subject.keys) or fact.has("placing")
    if asks == "place" and not subject.keys:
        subject, value = fact.parted_at_a_place()
    elif not subject.keys:
        # What is asked about is then who does what: "Anna likes", or with the user only the verb.
        if fact.has("speakers") != question.is_personal:
            return ""
        subject = Phrase(" ".join(fact.keys[: 1 if fact.has("speakers") else 2]), fact.language)
        return "exact" if set(fact.keys[: len(subject.words)]) <= wanted and _is_a(asks, fact) else ""
    if not subject.keys or not _is_a(asks, value):
        return ""
    if set(subject.keys) <= wanted:
        return "exact"
    head = subject.keys[languages.words(fact.language, "memory.head")]
    may_be_anothers = question.has("own") or subject.has("possessive")
    return "narrower" if is_a_thing and head in wanted and wanted <= set(subject.keys) and not may_be_anothers else ""


def _is_a(asks: Asks, answer: Phrase) -> bool:
    if asks == "place":
        return answer.has("places")
    if asks == "time":
        return answer.holds(time_beside_text) or answer.has("times") or bool(_YEAR.search(answer.text))
    if asks == "amount":
        return answer.holds(numbers)
    return asks == "thing" or answer.has("own") or any(word.istitle() for word in answer.text.split())
