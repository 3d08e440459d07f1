"""Which of his own records hold a stranger's words: turns, and text that was stored on a stranger's say-so."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from jarvis.core import files
from jarvis.core.home import Home
from jarvis.memory.conversation_view import Turn
from jarvis.memory.matching import plain_words

MOST_TURNS = 2000
RUN_WORDS = 4
LONGEST_HARMLESS_WORD_CHARACTERS = 12
"""One such word is no order, and to mark it would distrust every later "milk"."""
LIMIT_BYTES = 16 * files.MEGABYTE

Kind = Literal["reports", "passers-by"]
"""He told what background work had read, or somebody spoke at the locked screen."""


def note_turn(home: Home, kind: Kind, turn: str) -> None:
    with files.locked(path := home.state / f"{kind}.json"):
        if turn not in (noted := turns(home, kind)):
            files.replace(path, json.dumps({"turns": [*noted, turn][-MOST_TURNS:]}))


def turns(home: Home, kind: Kind) -> list[str]:
    return [*files.read_json(home.state / f"{kind}.json").get("turns", [])]


def without_passers_by(home: Home, every: Sequence[Turn]) -> list[Turn]:
    theirs = set(turns(home, "passers-by"))
    return [turn for turn in every if turn.id not in theirs]


def marks_of(texts: Iterable[str], own_words: str = "") -> set[str]:
    """A digest of each run of words, so that a text is known again in any file, cut short or inside another."""
    marks: set[str] = set()
    for words in map(plain_words, texts):
        if sum(not word.isdigit() for word in words) > 1 or len("".join(words)) > LONGEST_HARMLESS_WORD_CHARACTERS:
            marks.update(_digests(words, min(len(words), RUN_WORDS)))
    return marks.difference(_all_digests(own_words))


def note_stored(home: Home, marks: set[str]) -> None:
    with files.locked(path := home.state / "strangers-words"):
        if not marks <= (noted := stored(home)):
            files.replace(path, "\n".join(sorted(noted | marks)))


def stored(home: Home) -> set[str]:
    return set(files.read_state(home.state / "strangers-words", LIMIT_BYTES).split())


def is_marked(text: str, marks: set[str]) -> bool:
    return bool(marks) and not marks.isdisjoint(_all_digests(text))


def _all_digests(text: str) -> Iterator[str]:
    words = plain_words(text)
    return (digest for size in range(1, RUN_WORDS + 1) for digest in _digests(words, size))


def _digests(words: Sequence[str], size: int) -> Iterator[str]:
    for run in (words[start : start + size] for start in range(len(words) - size + 1)):
        if not all(map(str.isdigit, run)):
            yield hashlib.blake2s(" ".join(run).encode(), digest_size=6).hexdigest()
