"""What speech recognition is told to expect: his commands, and the owner's words that it is least likely to guess.

A skill adds its own in a module `hearing`, with any of `names`, `commands` and `texts`, whose rarest words are
taken. Each is a function of `(home, language)`.
"""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from jarvis import languages
from jarvis.core import skills
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.dialogue.state import Dialogues
from jarvis.memory.facts import Facts
from jarvis.memory.matching import fillers
from jarvis.speech.recognizer import Expected

MOST_WORDS, MOST_CHOICES = 20, 6
SPELLED_OUT = re.compile(r"(?<![\w-])(?:[^\W\d_]-){2,39}[^\W\d_](?![\w-])")
"""As in "K-A-L-E"."""


def expected(home: Home, own: Sequence[str], codes: Sequence[str]) -> Expected:
    """`own` are the words in the settings, and `codes` the languages."""
    commands = _choices(home)
    names: list[str] = []
    usual: list[str] = []
    for language in codes:
        names += [*words(home, language), *_of_skills("names", home, language)]
        if language in languages.known():
            commands += [*_of_skills("commands", home, language), *languages.words(language, "hearing.commands")]
            usual += languages.words(language, "hearing.usual")
    return Expected(tuple(dict.fromkeys(commands)), tuple(dict.fromkeys(names)), (*own, *taught(home)), tuple(usual))


def _choices(home: Home) -> list[str]:
    """Those of the question that he has just asked."""
    with suppress(JarvisError, OSError):
        if question := Dialogues(home, time.time()).last().question:
            return [*question.choices][:MOST_CHOICES]
    return []


def _of_skills(kind: str, home: Home, language: str) -> Iterator[str]:
    for module in skills.modules("hearing").values():
        with suppress(JarvisError, OSError):  # A file that can't be read must not make him deaf.
            yield from getattr(module, kind)(home, language) if hasattr(module, kind) else ()


def taught(home: Home) -> tuple[str, ...]:
    """The words that his memories spell out, the newest first. A damaged file gives none."""
    with suppress(JarvisError, OSError):
        stat = Facts(home).path.stat()
        return _taught(home, (stat.st_ino, stat.st_mtime_ns, stat.st_size))
    return ()


@lru_cache(maxsize=1)
def _taught(home: Home, version: object) -> tuple[str, ...]:
    spellings = (found for fact in Facts(home).list() for found in SPELLED_OUT.findall(fact.content))
    return tuple(dict.fromkeys(spelling.replace("-", "").capitalize() for spelling in spellings))[:MOST_WORDS]


def words(home: Home, language: str = "en") -> list[str]:
    """From the skills' `texts`: names and acronyms first, then the longest. A damaged list gives none."""
    ranks: dict[str, tuple[bool, int, str]] = {}
    for text in _of_skills("texts", home, language):
        for place, word in enumerate(re.findall(r"\b[^\W\d_]{3,24}\b", text)):
            is_name = not word[0 if place else 1 :].islower()
            if word.lower() not in fillers(language) and (is_name or len(word) > 4):
                ranks.setdefault(word.lower(), (not is_name, -len(word), word))
    return [word for *_, word in sorted(ranks.values())[:MOST_WORDS]]
