"""Reads the files of reflexes: the topics of a language, and the owner's own."""

import logging
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator

from jarvis import languages
from jarvis.brain.reflexes import phrases
from jarvis.brain.reflexes.actions import ACTIONS, NEEDED_SLOTS
from jarvis.brain.reflexes.phrases import Choice
from jarvis.brain.reflexes.slots import READERS
from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.languages.spelling import stem
from jarvis.settings.section import Section, plain_key
from jarvis.times.words import split

LIMIT_BYTES = 64 * 1024
LONGEST_PHRASE = 5000
SLOT = re.compile(rf"\{{({'|'.join(READERS)})\}}")

Effect = Literal["tells", "changes", "deletes"]

log = logging.getLogger(__name__)


class Entry(Section):
    """One [[reflex]], as written."""

    say: list[str] = Field(min_length=1)
    unless: str = ""
    do: str = ""
    tool: str = ""
    arguments: dict[str, Any] = Field(default_factory=dict)
    reply: str = ""

    @field_validator("say", mode="before")
    @classmethod
    def _one_or_many(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given

    @field_validator("do", "tool")
    @classmethod
    def _any_letter_case(cls, name: str) -> str:
        return name if name.startswith("mcp__") else plain_key(name)


class _File(Section):
    version: int = Field(1, ge=1, le=1)
    prompt: str = ""
    phrases: dict[str, str] = Field(default_factory=dict)
    replies: dict[str, str] = Field(default_factory=dict)
    reflex: list[Entry] = Field(default_factory=list)


@dataclass(frozen=True)
class Reflex:
    say: Choice
    unless: Choice | None
    entry: Entry
    is_owners: bool = False


@dataclass(frozen=True)
class Meaning:
    """One [[meaning]]. With no reflex, its examples are near misses that belong to the model."""

    number: int
    reflex: Reflex | None
    holds: tuple[Choice, ...]
    """Each is found somewhere in the request. They fill the slots."""
    examples: tuple[str, ...]
    words: frozenset[str]
    stems: frozenset[str]
    pairs: frozenset[tuple[str, str]]
    """A negation is only accounted for where an example has it before the same word."""
    effect: Effect


@dataclass(frozen=True)
class Book:
    reflexes: tuple[Reflex, ...]
    phrases: Mapping[str, Choice]
    language: str = languages.FALLBACK
    meanings: tuple[Meaning, ...] = ()


def load(home: Home, language: str) -> Book:
    """The owner's reflexes, then the built-in ones. Raises JarvisError for a mistake in the owner's file."""
    path = home.config / "reflexes.toml"
    return _with_owners(files.read_text(path, LIMIT_BYTES), str(path), language)


def load_what_works(home: Home, language: str) -> Book:
    """A mistake in the owner's file must not cost them "cancel the timer". `jarvis doctor` names it."""
    try:
        return load(home, language)
    except (JarvisError, OSError) as error:
        log.warning("%s", error)
        return built_in(language)


@cache
def built_in(language: str) -> Book:
    """A language with no folder has the English ones."""
    language = language if language in languages.known() else languages.FALLBACK
    reflexes: list[Reflex] = []
    named: Mapping[str, Choice] = {}
    for topic in languages.topics(language):
        data = languages.read(language, topic)
        written = _File(phrases=data.get("phrases", {}), reflex=data.get("reflex", []))
        more = _parse(written, f"{language}/{topic}.toml", named)
        reflexes += more.reflexes
        named = {**more.phrases, **named}
    written_meanings = (
        m for topic in languages.topics(language) for m in languages.read(language, topic).get("meaning", [])
    )
    meanings = tuple(_meaning(number, m, named, language) for number, m in enumerate(written_meanings))
    return Book(tuple(reflexes), named, language, meanings)


@cache
def of_topic(language: str, topic: str) -> tuple[Reflex, ...]:
    """Those of a service, which `built_in` leaves out."""
    data = languages.read(language, topic)
    written = _File(phrases=data.get("phrases", {}), reflex=data.get("reflex", []))
    return _parse(written, f"{language}/{topic}.toml", built_in(language).phrases).reflexes


def _meaning(number: int, written: Mapping[str, Any], named: Mapping[str, Choice], language: str) -> Meaning:
    stand_ins, examples = languages.words(language, "common.stand_ins"), written["examples"]
    entry = Entry(say=examples[:1], **{key: written[key] for key in Entry.model_fields if key in written})
    unless = _phrase(entry.unless, named) if entry.unless else None
    own = [split(SLOT.sub(" ", example)) for example in examples]
    words = _idle(language).union(split(written.get("words", "")), *own)
    holds = tuple(phrases.parse(phrase, named) for phrase in written.get("holds", ()))
    return Meaning(
        number,
        Reflex(Choice(()), unless, entry) if entry.do or entry.tool else None,
        holds,
        tuple(" ".join(split(example.format(**stand_ins))) for example in examples),
        words,
        frozenset(stem(word, language) for word in words),
        frozenset(pair for words in own for pair in pairwise([*words, ""])),
        written.get("effect", "tells"),
    )


@cache
def _idle(language: str) -> frozenset[str]:
    return frozenset(split(languages.words(language, "common.idle")))


@lru_cache(maxsize=2)
def _with_owners(text: str, name: str, language: str) -> Book:
    base = built_in(language)
    own = _parse(_validate(text, name), name, base.phrases)
    first = (replace(reflex, is_owners=True) for reflex in own.reflexes)
    return replace(base, reflexes=(*first, *base.reflexes), phrases=own.phrases)


def _parse(written: _File, name: str, earlier: Mapping[str, Choice]) -> Book:
    named, reflexes, where = dict(earlier), [], ""
    try:
        for key, phrase in written.phrases.items():
            where = f"phrase {key}"
            named[key.lower()] = _phrase(phrase, named)
        for number, entry in enumerate(written.reflex, 1):
            where = f"reflex {number} ({entry.say[0][:60]!r})"
            reflexes.append(_reflex(entry, named))
    except ValueError as error:
        raise JarvisError(f"{name} has a wrong {where}: {error}.") from None
    return Book(tuple(reflexes), named)


def _validate(text: str, name: str) -> _File:
    try:
        return _File.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise JarvisError(f'{name} is not valid TOML, {error}: write `key = "value"` lines under [[reflex]].') from None
    except ValidationError as error:
        problem = error.errors()[0]
        where = " ".join(str(part + 1) if isinstance(part, int) else part for part in problem["loc"])
        fix = {
            "extra_forbidden": "a [[reflex]] takes say, unless, do, tool, arguments and reply",
            "missing": "add the words that set it off",
            "list_type": "write [[reflex]] with double brackets, and its phrases in quotes",
        }.get(problem["type"], problem["msg"].removeprefix("Value error, ").replace("Input should", "it should"))
        raise JarvisError(f"{name} has a wrong {where or 'key'}: {fix}.") from None


def _reflex(entry: Entry, named: Mapping[str, Choice]) -> Reflex:
    if bool(entry.do) == bool(entry.tool or entry.reply):
        raise ValueError("give it either a `do`, or else a `tool`, a `reply` or both")
    if entry.do and entry.do not in ACTIONS:
        raise ValueError(f"`do` should be one of {', '.join(sorted(ACTIONS))}")
    say = Choice(tuple((_phrase(phrase, named),) for phrase in entry.say))
    if not phrases.has_a_word(say):
        raise ValueError("each of its phrases should have a word that is always said")
    used = {*SLOT.findall(f"{entry.arguments} {entry.reply}"), *NEEDED_SLOTS.get(entry.do, ())}
    if missing := used - phrases.certain_slots(say) - set(entry.arguments if entry.do else ()):
        raise ValueError(f"each of its phrases should hold {{{min(missing)}}}")
    return Reflex(say, _phrase(entry.unless, named) if entry.unless else None, entry)


def _phrase(text: str, named: Mapping[str, Choice]) -> Choice:
    if len(text) > LONGEST_PHRASE:
        raise ValueError(f"a phrase should have at most {LONGEST_PHRASE} characters")
    return phrases.parse(text, named)
