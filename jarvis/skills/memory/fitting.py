"""Whether a fact clearly answers a question. Sharing words with it is not enough: it must be about the same thing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from jarvis import languages
from jarvis.languages.spelling import stem
from jarvis.memory.facts import Fact, Facts
from jarvis.memory.matching import fillers, plain_words
from jarvis.memory.mentions import subject_and_value
from jarvis.memory.naming import naming_words
from jarvis.times.numbers import numbers
from jarvis.times.words import Words, split
from jarvis.understanding.known import Known
from jarvis.understanding.slots import Reader, time_beside_text

Asks = Literal["thing", "place", "time", "person", "amount", "age", "whether"]

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(frozen=True)
class ComparedText:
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

    @property
    def head(self) -> str:
        """The key that says what a thing is."""
        return self.keys[languages.words(self.language, "memory.head")] if self.keys else ""

    @cached_property
    def halves(self) -> tuple["ComparedText", "ComparedText"]:
        """The subject and its value, both empty in a statement of another shape."""
        subject, value = subject_and_value(self.text, self.language)
        return ComparedText(subject, self.language), ComparedText(value, self.language)

    def has(self, *kinds: str) -> bool:
        return any(not self._listed(kind).isdisjoint(self.words) for kind in kinds)

    @property
    def is_personal(self) -> bool:
        return self.has("speakers", "own")

    @property
    def is_negative(self) -> bool:
        return not naming_words("negations", self.language).isdisjoint(self.words)

    @property
    def is_statement(self) -> bool:
        has_a_subject = not self._listed("subjects").isdisjoint(self.words[:1])
        return not self.starts_with_a_verb and (self.has("verbs") or has_a_subject)

    @property
    def starts_with_a_verb(self) -> bool:
        return not self._listed("asking").isdisjoint(self.words[:1])

    @property
    def starts_with_a_name(self) -> bool:
        return self.text[:1].isupper() and self.keys[:1] == [stem(self.words[0], self.language)]

    @property
    def from_the_name(self) -> "ComparedText | None":
        """ "Priya is six", of "my niece Priya is six"."""
        owner, kind, rest = [*self.text.split(" ", 2), "", ""][:3]
        is_introduced = (
            ComparedText(owner, self.language).has("own", "possessive") and kind.isalpha() and kind.islower()
        )
        return ComparedText(rest, self.language) if is_introduced and rest[:1].isupper() else None

    def holds(self, read: Reader) -> bool:
        words = Words(split(self.text), self.language, is_spoken=True)
        return any(True for start in range(len(words.words)) for _ in read(words, start))

    def parted_at_a_place(self) -> tuple["ComparedText", "ComparedText"]:
        places = self._listed("places")
        at = next((place for place, word in enumerate(self.words) if word in places and place), len(self.words))
        return ComparedText(" ".join(self.words[:at]), self.language), ComparedText(
            " ".join(self.words[at:]), self.language
        )

    def _listed(self, kind: str) -> set[str]:
        return set(languages.words(self.language, f"memory.{kind}").split())


def about(known: Known, topic: ComparedText) -> list[Fact]:
    """Those that hold all its key words."""
    found: Sequence[Fact] = known.look(lambda context: Facts(context.home).holding(topic.clues)) if topic.keys else ()
    distinct = {fact.id: fact for fact in found}.values()
    return [fact for fact in distinct if set(topic.keys) <= set(ComparedText(fact.content, known.language).keys)]


def are_alike(one: ComparedText, other: ComparedText) -> bool:
    """Whether both give a place, a time or an amount."""
    values = [each.halves[1] if each.halves[1].text else each for each in (one, other)]
    kinds: tuple[Asks, ...] = ("place", "time", "amount")
    return any(all(_is_a(kind, value) for value in values) for kind in kinds)


def fit(question: ComparedText, asks: Asks, fact: ComparedText) -> Literal["exact", "narrower", ""]:
    """The garage code is a "narrower" answer to a question about the code."""
    wanted = set(question.keys)
    if not wanted or not wanted <= set(fact.keys) or question.has("pointing"):
        return ""
    if question.has("others") and not fact.has("others"):
        return ""  # "Your birthday" is not mine.
    if (named := fact.from_the_name) and named.keys[:1] == question.keys[:1] and fit(question, asks, named) == "exact":
        return "exact"
    subject, value = fact.halves
    if asks == "whether":
        return "exact" if _settles(question, fact) else ""
    if wanted == set(fact.keys) or question.is_negative != fact.is_negative:
        return ""
    if question.has("naming") and not fact.has("naming") and not any(map(str.istitle, value.text.split())):
        return ""  # "My sister is a nurse" is not her name.
    if asks == "person" and wanted == set(value.keys) and subject.has("own"):
        return "exact"  # "Who is Anna?" "My sister is Anna."
    if asks == "person" and wanted == set(fact.keys[1:]) and fact.starts_with_a_name and not question.is_personal:
        return "exact"  # "Who lives in Leeds?"
    is_a_thing = bool(subject.keys) or fact.has("placing")
    if asks == "place" and not subject.keys:
        subject, value = fact.parted_at_a_place()
    elif not subject.keys:
        # What is asked about is then who does what: "Anna likes", or with the user only the verb.
        if fact.has("speakers") != question.is_personal:
            return ""
        subject = ComparedText(" ".join(fact.keys[: 1 if fact.has("speakers") else 2]), fact.language)
        return "exact" if set(fact.keys[: len(subject.words)]) <= wanted and _is_a(asks, fact) else ""
    if not subject.keys or not _is_a(asks, value):
        return ""
    if set(subject.keys) <= wanted:
        return "exact"
    may_be_anothers = question.has("own") or subject.has("possessive")
    is_narrower = is_a_thing and subject.head in wanted and wanted <= set(subject.keys)
    return "narrower" if is_narrower and not may_be_anothers else ""


def _settles(question: ComparedText, fact: ComparedText) -> bool:
    """It names the fact's subject, and something that is said of it: "is Tom allergic", but not "is Tom in"."""
    wanted, subject = set(question.keys), set(fact.halves[0].keys)
    if fact.has("speakers") and not subject:
        return question.has("speakers") and fact.keys[0] in wanted
    return (subject or {fact.keys[0]}) < wanted and not question.has("speakers")


def _is_a(asks: Asks, answer: ComparedText) -> bool:
    if asks == "place":
        return answer.has("places")
    if asks == "time":
        return answer.holds(time_beside_text) or answer.has("times") or bool(_YEAR.search(answer.text))
    if asks == "age":
        return answer.holds(numbers) and (len(answer.words) == 1 or answer.has("ages"))
    if asks == "amount":
        return answer.holds(numbers)
    return asks == "thing" or answer.has("own") or any(word.istitle() for word in answer.text.split())
