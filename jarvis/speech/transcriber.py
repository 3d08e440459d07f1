"""From an utterance to the user's words, with any recognizer: no wake word, no noise, and a second opinion in doubt."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple, Protocol

from jarvis.audio.pcm import FRAME, Samples, level_db, quietest_point
from jarvis.core.messages import RATE
from jarvis.languages.spelling import plain
from jarvis.speech.recognizer import (
    COMMAND_ODDS,
    DOUBTFUL_PROBABILITY,
    Expected,
    SpeechRecognizer,
    Stale,
    Word,
    likelier,
    text_of,
)

LONGEST_PASS_SAMPLES = 30 * RATE
OVERLAP_SAMPLES, LEAST_SAVED_SAMPLES, SAME_WORD_SAMPLES = 3 * RATE, 2 * RATE, RATE // 4

# The rest was tuned on the benchmark's tuning half.
WAKE_WORD_BEFORE_SAMPLES, WAKE_WORD_AFTER_SAMPLES = RATE * 35 // 100, RATE * 40 // 100
"""Its last word starts this long before it is recognized, at the latest, and ends this long after."""
WAKE_WORD_END_SAMPLES = RATE // 6
"""It usually ends this near to where it is recognized."""
GAP_FRAMES, GAP_DB = 10, 20
SHORTEST_WORD_SAMPLES = RATE * 35 // 100
"""With the pause after it."""
LEAST_LEFT_OUT_SAMPLES, SAME_VOICE_DB = RATE * 3 // 2, 3
BRIEF_SAMPLES, BRIEF_WORDS = 2 * RATE, 2
CLEAR_VOICE = 0.7
"""A kitchen reached 0.64, and its "Okay." was as probable to Parakeet as a real "yes"."""
FAINT_VOICE = 0.65
"""One short word may reach no more. It then counts if two recognizers together are sure of it."""
SURE_WITHOUT_VOICE, SURE_ALONE = 0.9, 0.7

Recognize = Callable[[Samples], list[Word]]


class _Pass(NamedTuple):
    """It keeps no sound."""

    samples: int
    digest: int
    words: list[Word]

    def carried_on(self, sound: Samples, recognize: Recognize) -> list[Word]:
        """The words of a sound that goes on from this one, hearing only the end of this one again. Or none."""
        starts = (word.start for word in reversed(self.words) if word.start < self.samples - OVERLAP_SAMPLES)
        start = next(starts, 0)
        if start < LEAST_SAVED_SAMPLES or hash(sound[: self.samples].tobytes()) != self.digest:
            return []
        new = _later(recognize(sound[start:]), start)
        # Each pass is at its worst at its edge, so they are joined in between, on a word that both heard.
        seams = [
            (abs(word.start - (start + self.samples) // 2), old_at, new_at)
            for old_at, word in enumerate(self.words[:-1])
            for new_at, same in enumerate(new[1:], 1)
            if abs(word.start - same.start) < SAME_WORD_SAMPLES and word.text == same.text
        ]
        return self.words[: min(seams)[1]] + new[min(seams)[2] :] if seams else []


class RecognizerChoice(Protocol):
    def first(self, languages: Sequence[str]) -> SpeechRecognizer: ...

    def second(self, languages: Sequence[str]) -> SpeechRecognizer | None: ...


class Transcriber:
    def __init__(self, recognizers: RecognizerChoice, voice: Callable[[Samples], float]) -> None:
        """`voice` says how surely a sound holds one."""
        self._recognizers, self._voice = recognizers, voice
        self._last: _Pass | None = None

    def transcribe(
        self,
        samples: Samples,
        languages: Sequence[str],
        expected: Expected,
        wanted: Callable[[], bool] = lambda: True,
        woke_at: int | None = None,
    ) -> list[Word]:
        """The words after the wake word, and none for noise. Raises `Stale` once they are no longer `wanted`."""

        def ask(recognizer: SpeechRecognizer, expected: Expected, sound: Samples) -> list[Word]:
            if not wanted():
                raise Stale
            if len(sound) <= LONGEST_PASS_SAMPLES:
                words = recognizer.recognize(sound, languages, expected, wanted)
                if words and self._goes_on(sound, words[-1].end):
                    words += _later(ask(recognizer, expected, sound[words[-1].end :]), words[-1].end)
                odds = COMMAND_ODDS if expected.is_command(words) else 1
                return [word._replace(probability=likelier(word.probability, odds)) for word in words]
            cut = quietest_point(sound, len(sound) // 3, 2 * len(sound) // 3, 10)
            return ask(recognizer, expected, sound[:cut]) + _later(ask(recognizer, expected, sound[cut:]), cut)

        def first(sound: Samples) -> list[Word]:
            recognize = partial(ask, self._recognizers.first(languages), expected)
            words = (self._last and self._last.carried_on(sound, recognize)) or recognize(sound)
            self._last = _Pass(len(sound), hash(sound.tobytes()), words)
            return words

        start, words = (0, first(samples)) if woke_at is None else _after_wake_word(samples, woke_at, first)
        samples = samples[start:]
        least, heard_first = _least(words), plain(text_of(words))
        voice = self._voice(samples) if least < SURE_WITHOUT_VOICE else 1
        if voice < (FAINT_VOICE if expected.is_command(words) else CLEAR_VOICE):
            return []
        # Parakeet may give nothing for clear speech, and is weak on a word or two.
        is_weak = not words or (len(words) <= BRIEF_WORDS and len(samples) < BRIEF_SAMPLES)
        is_unsure = least < DOUBTFUL_PROBABILITY or voice < CLEAR_VOICE
        if is_weak and is_unsure and (second := self._recognizers.second(languages)):
            words = _better(words, ask(second, expected._replace(names=()), samples), expected)
        is_confirmed = plain(text_of(words)) == heard_first and _least(words) >= SURE_WITHOUT_VOICE
        return _later(words, start) if voice >= CLEAR_VOICE or is_confirmed else []

    def _goes_on(self, sound: Samples, end: int) -> bool:
        """Whether the same voice speaks after the last word. A recognizer may take one sentence for all."""
        before, rest = sound[:end], sound[end:]
        is_as_loud = len(rest) > LEAST_LEFT_OUT_SAMPLES and end and level_db(rest) > level_db(before) - SAME_VOICE_DB
        return bool(is_as_loud) and self._voice(rest) >= CLEAR_VOICE


def wake_word_end(samples: Samples, woke_at: int, frames: int = 3) -> int:
    """Where it probably is, by the sound alone."""
    reach = WAKE_WORD_END_SAMPLES + frames * FRAME // 2
    return quietest_point(samples, max(woke_at - reach, 0), woke_at + reach, frames)


def _after_wake_word(samples: Samples, woke_at: int, recognize: Recognize) -> tuple[int, list[Word]]:
    """Where the request starts, and its words, timed from there.

    A recognizer may take the wake word for all that was said, so it is cut from the sound: at the gap after it, or
    else by when each word sounded.
    """
    cut, half = wake_word_end(samples, woke_at, GAP_FRAMES), GAP_FRAMES * FRAME // 2
    if level_db(samples[cut - half : cut + half]) > level_db(samples[:woke_at]) - GAP_DB:
        words, cut = recognize(samples), wake_word_end(samples, woke_at)
        earliest, latest = woke_at - WAKE_WORD_BEFORE_SAMPLES, woke_at + WAKE_WORD_AFTER_SAMPLES
        while words and words[0].start <= earliest and (words[0].end <= latest or not words[1:]):
            last, *words = words
            cut = wake_word_end(samples, last.end) if earliest < last.end <= latest else cut
        is_whole = bool(words) and words[0].start < cut + SHORTEST_WORD_SAMPLES
        if is_whole and (len(words) > BRIEF_WORDS or not any(word.is_doubtful for word in words)):
            return cut, _later(words, -cut)
    return cut, recognize(samples[cut:]) if len(samples) - cut > SHORTEST_WORD_SAMPLES else []


def _better(first: list[Word], second: list[Word], expected: Expected) -> list[Word]:
    if len(first) == len(second) and plain(text_of(first)) == plain(text_of(second)):
        both = zip(first, second, strict=True)
        return [one._replace(probability=1 - (1 - one.probability) * (1 - other.probability)) for one, other in both]
    if not first:  # Whisper makes up a sentence for what it can't hear.
        return second if second and fmean(word.probability for word in second) >= SURE_ALONE else []
    return second if expected.is_command(second) and not expected.is_command(first) else first


def _least(words: list[Word]) -> float:
    return min((word.probability for word in words), default=0.0)


def _later(words: list[Word], samples: int) -> list[Word]:
    return [word._replace(start=word.start + samples, end=word.end + samples) for word in words]
