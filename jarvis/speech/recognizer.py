"""What every recognizer takes and gives."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from jarvis.languages.spelling import plain

if TYPE_CHECKING:
    from jarvis.audio.pcm import Samples

DOUBTFUL_PROBABILITY = 0.7
"""Under it, more than half of Parakeet's words in the benchmark's accents and commands were wrong."""
COMMAND_ODDS, NAME_ODDS, TAUGHT_ODDS = 10, 30, 3000
"""How many times likelier each is for being expected. Tuned on the benchmark's tuning half."""


class Word(NamedTuple):
    text: str
    """With its punctuation, and with the space before it in a language that has spaces."""
    start: int
    end: int
    """Both in samples."""
    probability: float

    @property
    def is_doubtful(self) -> bool:
        return self.probability < DOUBTFUL_PROBABILITY


class Expected(NamedTuple):
    """What is likelier here than in speech at large."""

    commands: tuple[str, ...] = ()
    """Each is a whole utterance."""
    names: tuple[str, ...] = ()
    """Each may come anywhere. The most important is first."""
    taught: tuple[str, ...] = ()
    """Names that the owner gave him because he gets them wrong."""
    usual: tuple[str, ...] = ()
    """Words that many of his commands hold."""

    def is_command(self, words: Iterable[Word]) -> bool:
        return plain(text_of(words)) in map(plain, self.commands)


class Stale(Exception):
    """The words are no longer wanted."""


class SpeechRecognizer(Protocol):
    def recognize(
        self, samples: "Samples", languages: Sequence[str], expected: Expected, wanted: Callable[[], bool]
    ) -> list[Word]:
        """Of at most 30 s of sound, in one of those languages. It may raise `Stale` once it is not `wanted`."""


def likelier(probability: float, odds: float) -> float:
    return odds * probability / (1 + (odds - 1) * probability)


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()
