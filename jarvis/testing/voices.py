"""Fake speech: sound that spells its own text, so that it can travel the real chain and be read back.

Each character is 10 ms at a constant level of its own.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from jarvis.audio.pcm import FRAME, Samples
from jarvis.core import files
from jarvis.core.messages import RATE, Speech
from jarvis.speech.recognizer import Expected, Word

_BASE = 8192
_HIGHEST = 0x3000
WAKE_WORD = "\a" * 3
NOISE = "\0"
"""Sounds like speech to the ears, and like nothing to the recognizer."""
MUMBLED = "\1"
"""The recognizer is unsure of a word that starts with this."""
STALL = "forevermore"
"""The recognizer and the synthesizer never get past this word."""


def encode(text: str) -> Samples:
    return np.array([_BASE + (ord(c) if ord(c) < _HIGHEST else ord("?")) for c in text], np.int16).repeat(FRAME)


def decode(samples: Samples) -> str:
    runs = np.split(samples, np.flatnonzero(np.diff(samples)) + 1) if len(samples) else []
    return "".join(chr(run[0] - _BASE) * round(len(run) / FRAME) for run in runs if run[0] >= _BASE)


def is_speech(frame: Samples) -> bool:
    return bool(frame.max() >= _BASE)


class FakeSpeechDetector:
    """Adds a line to `notes` each time that it starts to follow the microphone."""

    def __init__(self, notes: Path) -> None:
        self._notes, self._is_fresh = notes, False

    def reset(self) -> None:
        self._is_fresh = True

    def __call__(self, frame: Samples) -> bool:
        if self._is_fresh:
            self._is_fresh = False
            files.append_line(self._notes, "", durable=False)
        return is_speech(frame) and decode(frame) != WAKE_WORD[0]


class FakeWakeDetector:
    def __init__(self) -> None:
        self._recent = ""

    def __call__(self, block: Samples) -> bool:
        self._recent = self._recent[-len(WAKE_WORD) :] + decode(block)
        woke = WAKE_WORD in self._recent
        self._recent = "" if woke else self._recent
        return woke


def _unless_stalled(text: str) -> str:
    if STALL in text:
        threading.Event().wait()
    return text


class FakeRecognizer:
    def __init__(self, notes: Path) -> None:
        self._notes = notes

    def transcribe(
        self,
        samples: Samples,
        languages: Sequence[str],
        expected: Expected,
        wanted: Callable[[], bool] = lambda: True,
        woke_at: int | None = None,
    ) -> list[Word]:
        text = " ".join(decode(samples[woke_at:]).replace(NOISE, "").replace(WAKE_WORD[0], "").split())
        files.append_line(self._notes, text, durable=False)
        words = _unless_stalled(text).split()
        return [Word(f" {word.strip(MUMBLED)}", 0, 0, 0.0 if MUMBLED in word else 1.0) for word in words]


class FakeSynthesizer:
    def synthesize(self, text: str) -> Speech:
        return Speech(RATE, encode(_unless_stalled(text) + " ").tobytes())

    def stream(self, text: str) -> Iterator[Speech]:
        rest = Speech(RATE, encode(_unless_stalled(text)[1:] + " ").tobytes())
        yield Speech(RATE, encode(text[0]).tobytes(), rest.seconds)
        yield rest
