"""The sentences of one language, read from the skills' files and the owner's."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, Literal

from pydantic import Field, field_validator

from jarvis import languages
from jarvis.languages.spelling import stem
from jarvis.settings.section import Section, plain_key
from jarvis.times.words import meanings, split
from jarvis.understanding import slots, templates
from jarvis.understanding.actions import Action
from jarvis.understanding.slots import Slot
from jarvis.understanding.templates import Choice

SLOT = re.compile(r"\{(\w+)\}")

Effect = Literal["tells", "changes", "deletes"]


class WrittenRule(Section):
    """One [[reflex]], [[meaning]] or [[fragment]] of a skill."""

    say: list[str] = Field(default_factory=list)
    unless: str = ""
    do: str = ""
    arguments: dict[str, Any] = Field(default_factory=dict)
    is_fragment: bool = False
    """After a question of the model's, words such as "5 minutes" are its answer and no command."""
    yields: bool = False
    """It comes after the other sentences with as little free text."""
    holds: list[str] = Field(default_factory=list)
    words: str = ""
    examples: list[str] = Field(default_factory=list)
    effect: Effect = "tells"

    @field_validator("say", mode="before")
    @classmethod
    def _one_or_many(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given

    @field_validator("do")
    @classmethod
    def _any_letter_case(cls, name: str) -> str:
        return plain_key(name)


@dataclass(frozen=True)
class Scope:
    """The names that a skill's sentences may use."""

    phrases: Mapping[str, Choice]
    slots: Mapping[str, Slot]

    def parse(self, phrase: str) -> Choice:
        return templates.parse(phrase, self.phrases, self.slots)

    def with_phrases(self, written: Mapping[str, str]) -> "Scope":
        """Each may use those above it."""
        grown = Scope(named := dict(self.phrases), self.slots)
        for name, phrase in written.items():
            named[name.lower()] = grown.parse(phrase)
        return grown


@dataclass(frozen=True)
class Wordings:
    """What a rule allows around its phrases, when it is no sentence to be said word for word."""

    words: frozenset[str]
    stems: frozenset[str]
    pairs: frozenset[tuple[str, str]]
    """A negation is only accounted for where an example has it before the same word."""
    examples: tuple[str, ...]
    stand_ins: Mapping[str, str]
    effect: Effect


@dataclass(frozen=True, eq=False)
class Rule:
    """A request fits when each of its words is in one of the `phrases`, or is allowed by the `wordings`."""

    action: str
    """Empty for near misses, which belong to the model."""
    phrases: tuple[Choice, ...]
    wordings: Wordings | None = None
    unless: Choice | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    is_fragment: bool = False
    yields: bool = False
    is_owners: bool = False


@dataclass(frozen=True)
class SkillSource:
    written: Mapping[str, Any]
    """Its file for one language."""
    actions: Mapping[str, Action] = field(default_factory=dict)
    slots: Mapping[str, Slot] = field(default_factory=dict)


@dataclass(frozen=True)
class Grammar:
    language: str
    common: Scope
    rules: tuple[Rule, ...] = ()
    fragments: tuple[Rule, ...] = ()
    """What may be said to change the last intent of that action, such as "to the other list"."""
    actions: Mapping[str, Action] = field(default_factory=dict)
    scopes: Mapping[str, Scope] = field(default_factory=dict)
    """For each action."""

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*(phrase.words for rule in self.rules for phrase in rule.phrases))

    def with_skill(self, skill: SkillSource) -> "Grammar":
        """Raises ValueError if a sentence has a slot that its action would ignore, or lacks one that it needs."""
        scope = Scope(self.common.phrases, {**self.common.slots, **skill.slots})
        scope = scope.with_phrases(skill.written.get("phrases", {}))
        words = skill.written.get("words", {})
        stand_ins = languages.words(self.language, "common.stand_ins") | words.get("stand_ins", {})

        def rules(*tables: str) -> Iterator[Rule]:
            for table in tables:
                for written in map(WrittenRule.model_validate, skill.written.get(table, ())):
                    written = written.model_copy(update={"words": f"{written.words} {words.get('in_any_meaning', '')}"})
                    rule = sentence(written, scope) if written.say else self._loose(written, scope, stand_ins)
                    if rule.action:
                        _check(rule, skill.actions, is_whole=table != "fragment")
                    yield rule

        return replace(
            self,
            rules=(*self.rules, *rules("reflex", "meaning")),
            fragments=(*self.fragments, *rules("fragment")),
            actions={**self.actions, **skill.actions},
            scopes={**self.scopes, **dict.fromkeys(skill.actions, scope)},
        )

    def _loose(self, written: WrittenRule, scope: Scope, stand_ins: Mapping[str, str]) -> Rule:
        own = [split(SLOT.sub(" ", example)) for example in written.examples]
        words = _idle(self.language).union(split(written.words), *own)
        if not own:  # No classifier would notice a second request made of idle words.
            words = words.difference(meanings(self.language, "common.joiners"))
        wordings = Wordings(
            words,
            frozenset(stem(word, self.language) for word in words),
            frozenset(pair for words in own for pair in pairwise([*words, ""])),
            tuple(" ".join(split(example.format(**stand_ins))) for example in written.examples),
            stand_ins,
            written.effect,
        )
        return replace(sentence(written, scope), phrases=tuple(map(scope.parse, written.holds)), wordings=wordings)


def empty(language: str) -> Grammar:
    return Grammar(language, Scope({}, slots.COMMON).with_phrases(languages.read(language, "common")["phrases"]))


def sentence(written: WrittenRule, scope: Scope) -> Rule:
    say = Choice(tuple((scope.parse(phrase),) for phrase in written.say))
    unless = scope.parse(written.unless) if written.unless else None
    return Rule(written.do, (say,), None, unless, written.arguments, written.is_fragment, written.yields)


def _check(rule: Rule, actions: Mapping[str, Action], *, is_whole: bool) -> None:
    if not (action := actions.get(rule.action)):
        raise ValueError(f"there is no action {rule.action}")
    given = set(rule.arguments).union(*(phrase.slots for phrase in rule.phrases))
    if ignored := sorted(name for name in given if not action.takes(name)):
        raise ValueError(f"the action {rule.action} would ignore {ignored[0]}")
    certain = set(rule.arguments).union(*map(templates.certain_slots, rule.phrases))
    if is_whole and (missing := action.needs - certain):
        raise ValueError(f"the action {rule.action} needs {min(missing)}")


@cache
def _idle(language: str) -> frozenset[str]:
    return frozenset(split(languages.words(language, "common.idle")))
