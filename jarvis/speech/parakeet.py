"""Parakeet. Where it doubts, what is expected is held against the sound, and wins if it fits nearly as well."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from jarvis.audio.pcm import Samples
from jarvis.core.errors import JarvisError
from jarvis.core.messages import RATE
from jarvis.speech.recognizer import COMMAND_ODDS, NAME_ODDS, TAUGHT_ODDS, Expected, Word, likelier, text_of
from jarvis.speech.transducer import BLANK, STEP_SAMPLES, DecoderContext, Emitted, Tokens, Transducer

SCRIPTS = {"bg": "CYRILLIC", "ru": "CYRILLIC", "uk": "CYRILLIC", "el": "GREEK"}
"""The other languages' is Latin, which is never barred, since names are written in it."""
SPACE, MARKS = "▁", " .,?!"

# Tuned on the benchmark's tuning half.
LONGEST_COMMAND_SAMPLES = 2 * RATE
SURE_PROBABILITY = 0.8
LEAST_COMMAND, LEAST_NAME = 0.2, 0.06
"""The least probability of each, times its odds."""
MOST_DOUBTS = 4
"""Each costs about 10 ms."""


class Parakeet:
    def __init__(self, folder: Path) -> None:
        if not (folder / "encoder.onnx").is_file():
            raise JarvisError(f"The speech recognition model is not in {folder}: run `jarvis setup`.")
        try:
            self._model = Transducer(folder, threads=min(os.cpu_count() or 1, 4))
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._model.encode(np.zeros(2 * STEP_SAMPLES, np.int16), lambda: True)  # Reads the weights from disk.
        except Exception:  # Neither ONNX Runtime nor the tokenizer has an error class of its own.
            raise JarvisError(f"The model in {folder} is damaged: delete it and run `jarvis setup`.") from None
        self._pieces = [str(self._tokenizer.id_to_token(token)).replace(SPACE, " ") for token in range(BLANK)]
        self._marks = [token for token, piece in enumerate(self._pieces) if piece.strip() and not piece.strip(MARKS)]
        self._in_any_case = defaultdict(list)
        for token, piece in enumerate(self._pieces):
            self._in_any_case[piece.lower()].append(token)
        self._barred, self._tokens = lru_cache(self._find_barred), lru_cache(4096)(self._tokenize)

    def recognize(
        self, samples: Samples, languages: Sequence[str], expected: Expected, wanted: Callable[[], bool]
    ) -> list[Word]:
        if len(samples) < 2 * STEP_SAMPLES:
            return []
        sound = self._model.encode(samples, wanted)
        spelled = self._by_word(self._model.decode(sound, self._barred(tuple(languages))))
        words = [self._word(tokens) for tokens in spelled]
        if command := self._command(sound, words, expected):
            return command
        return _with_last_mark(self._with_names(sound, spelled, words, expected))

    def _find_barred(self, languages: tuple[str, ...]) -> Any:
        """It can't be told a language, but it can be kept to an alphabet."""
        foreign = set(SCRIPTS.values()) - {SCRIPTS.get(language) for language in languages}
        scripts = ({unicodedata.name(letter, "?").split()[0] for letter in piece} for piece in self._pieces)
        barred = np.array([*(bool(used & foreign) for used in scripts), False])
        barred[[token for token, piece in enumerate(self._pieces) if piece.startswith("<")]] = True
        return barred

    def _tokenize(self, text: str) -> Tokens:
        return tuple(token for token in self._tokenizer.encode(text).ids if token not in self._marks)

    def _by_word(self, emitted: list[Emitted]) -> list[list[Emitted]]:
        spelled: list[list[Emitted]] = []
        for each in emitted:
            if not spelled or self._pieces[each.token].startswith(" "):
                spelled.append([])
            spelled[-1].append(each)
        words: list[list[Emitted]] = []
        for tokens in spelled:
            if self._sounded(tokens):
                words.append(tokens)
            elif words:  # French sets some marks apart.
                words[-1] += tokens
        return words

    def _sounded(self, tokens: list[Emitted]) -> list[Emitted]:
        return [each for each in tokens if self._pieces[each.token].strip(MARKS)]

    def _word(self, tokens: list[Emitted]) -> Word:
        sounded, probability = self._sounded(tokens), 1.0
        for each in sounded:  # Neither a capital nor the very moment matters.
            alike = self._in_any_case[self._pieces[each.token].lower()]
            probability *= float(each.odds[alike].sum() / each.odds[:BLANK].sum())
        text = "".join(self._pieces[each.token] for each in tokens)
        end = sounded[-1].step + max(sounded[-1].steps, 1)
        return Word(text, tokens[0].step * STEP_SAMPLES, end * STEP_SAMPLES, probability)

    def _fits(
        self, sound: Any, texts: Iterable[str], least: float, context: DecoderContext | None = None
    ) -> dict[str, float]:
        """The probability of each text, with a capital or without."""
        cases = {self._tokens(case): text for text in texts for case in (text, text.lower(), _capital(text))}
        total: dict[str, float] = defaultdict(float)
        for tokens, probability in self._model.fits(sound, cases, least, self._marks, context).items():
            total[cases[tokens]] += probability
        return total

    def _rival(
        self,
        sound: Any,
        heard: str,
        texts: Iterable[str],
        odds: float,
        least: float,
        context: DecoderContext | None = None,
    ) -> tuple[str, float] | None:
        """The text that fits best, if it fits well enough beside what was heard."""
        least = max(least, self._fits(sound, [heard], least, context)[heard] / odds)
        fits = self._fits(sound, texts, least, context)
        return max((fit for fit in fits.items() if fit[1] >= least), key=lambda fit: fit[1], default=None)

    def _command(self, sound: Any, words: list[Word], expected: Expected) -> list[Word]:
        """One wrong first token derails a greedy pass over a word or two, so whole commands are tried too."""
        is_command = expected.is_command(words)
        is_sure = words and min(word.probability for word in words) >= SURE_PROBABILITY
        if not is_command and (is_sure or len(sound) * STEP_SAMPLES > LONGEST_COMMAND_SAMPLES):
            return []
        least = 0 if is_command else LEAST_COMMAND / COMMAND_ODDS
        rival = self._rival(sound, text_of(words), expected.commands, COMMAND_ODDS, least)
        if not rival:
            return []
        start, end = (words[0].start, words[-1].end) if words else (0, len(sound) * STEP_SAMPLES)
        return _spread(f"{_capital(rival[0])}.", start, end, rival[1])

    def _with_names(
        self, sound: Any, spelled: list[list[Emitted]], words: list[Word], expected: Expected
    ) -> list[Word]:
        doubts = [at for at, word in enumerate(words) if word.probability < SURE_PROBABILITY]
        doubts = sorted(doubts, key=lambda at: words[at].probability)[:MOST_DOUBTS]
        named, free_until = list(words), len(words)
        for at in sorted(doubts, reverse=True):
            found = [
                (probability, name, first, end)
                for first, end in ((at, at + 1), (at - 1, at + 1), (at, at + 2))  # A name may be heard as two words.
                if first >= 0 and end <= free_until
                for name, probability in self._names(sound, spelled, first, end, text_of(words[first:end]), expected)
            ]
            if found:
                probability, name, free_until, end = max(found)
                last = words[end - 1]
                text = (name if free_until else _capital(name)) + last.text[len(last.text.rstrip(MARKS)) :]
                named[free_until:end] = _spread(text, words[free_until].start, last.end, probability)
        return named

    def _names(
        self, sound: Any, spelled: list[list[Emitted]], first: int, end: int, heard: str, expected: Expected
    ) -> Iterator[tuple[str, float]]:
        """Those that may stand in the place of these words."""
        since = spelled[first - 1][-1].step + spelled[first - 1][-1].steps if first else 0
        stretch, context = sound[since : spelled[end][0].step if end < len(spelled) else None], spelled[first][0].before
        for names, odds in ((expected.names + expected.usual, NAME_ODDS), (expected.taught, TAUGHT_ODDS)):
            if (
                names
                and len(stretch)
                and (rival := self._rival(stretch, heard, names, odds, LEAST_NAME / odds, context))
            ):
                yield rival[0], likelier(rival[1], odds)


def _with_last_mark(words: list[Word]) -> list[Word]:
    """It often leaves out the full stop when the sound ends with the last word, and dictation counts on one."""
    if not words or not words[-1].text[-1].isalnum():
        return words
    return [*words[:-1], words[-1]._replace(text=f"{words[-1].text}.")]


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _spread(text: str, start: int, end: int, probability: float) -> list[Word]:
    """The words of a text, with equal shares of its time."""
    edges = np.linspace(start, end, len(parts := text.split()) + 1, dtype=int).tolist()
    return [Word(f" {part}", edges[at], edges[at + 1], probability) for at, part in enumerate(parts)]
