"""What the user says. Every clip is cut to its speech and brought to one level.

Speech is every 10 ms frame within 30 dB of the clip's loudest, so a clip's last sample is its last sound of speech.

The speakers of each set are dealt in turn, by name, to two halves. Tune on `tuning` only. Figures come from `held-out`.
"""

import argparse
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bench.report import share_of
from jarvis.audio.pcm import FRAME, Signal, read_file, resample, to_signal
from jarvis.core import models
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.core.messages import RATE

RECORDINGS = Path(__file__).resolve().parents[2] / "shared/audio"
DEFAULTS = Home.under(Path(), Home.find().models)
VOICE_DBFS = -26
SPEECH_RANGE_DB = 30
AFTER_WAKE_SECONDS = 0.3
USER_VOICE = "en_US-ljspeech-medium"
HALVES = ("tuning", "held-out")


class Clip(NamedTuple):
    name: str
    text: str
    signal: Signal
    key_words: tuple[str, ...] = ()

    @property
    def seconds(self) -> float:
        return len(self.signal) / RATE


def _speech_frames(signal: Signal) -> tuple[Any, Any]:
    """Which frames are speech, and the power of each."""
    power = np.square(signal[: len(signal) // FRAME * FRAME]).reshape(-1, FRAME).mean(axis=1)
    speech = np.flatnonzero(power >= power.max() / 10 ** (SPEECH_RANGE_DB / 10))
    return speech, power[speech]


def speech_dbfs(signal: Signal) -> float:
    """The level of the speech, without its pauses."""
    return float(10 * np.log10(_speech_frames(signal)[1].mean()))


def _prepared(signal: Signal) -> Signal:
    speech, _ = _speech_frames(signal)
    return signal[speech[0] * FRAME : (speech[-1] + 1) * FRAME] * 10 ** ((VOICE_DBFS - speech_dbfs(signal)) / 20)


def recording(name: str) -> Signal:
    if not RECORDINGS.is_dir():
        raise JarvisError(f"This part plays recordings of people: put them in {RECORDINGS}.")
    return to_signal(read_file(RECORDINGS / name))


def silence(seconds: float) -> Signal:
    return np.zeros(round(seconds * RATE), np.float32)


@cache
def wake_word() -> Signal:
    """With the gap that follows it."""
    return np.concatenate([_prepared(recording("hey-jarvis/2.wav")), silence(AFTER_WAKE_SECONDS)])


def _rows(table: str) -> list[list[str]]:
    wake_word()  # Says so if the recordings are absent.
    return sorted(line.split("\t") for line in (RECORDINGS / table).read_text().splitlines())


def _in_half(half: str | None, speakers: Iterable[str]) -> Callable[[str], bool]:
    names = sorted(set(speakers))
    return set(names[HALVES.index(half) :: 2] if half else names).__contains__


def commands(half: str | None = None, language: str = "en") -> list[Clip]:
    """Their speakers are not named, so each clip counts as one."""
    rows = _rows(f"commands-{language}/transcripts.tsv")
    is_wanted = _in_half(half, (name for name, _ in rows))
    return [
        Clip(name[:-4], text, _prepared(recording(f"commands-{language}/{name}")))
        for name, text in rows
        if is_wanted(name)
    ]


def accents(half: str) -> list[Clip]:
    rows = _rows("accents/transcripts.tsv")
    is_wanted = _in_half(half, (name.split("-")[0] for name, _ in rows))
    rows = [row for row in rows if is_wanted(row[0].split("-")[0])]
    return [Clip(f"accent-{name[:-4]}", text, _prepared(recording(f"accents/{name}"))) for name, text in rows]


def orders(half: str) -> list[Clip]:
    """They have key words and no transcripts. Each clip counts as one speaker."""
    rows = _rows("orders/labels.tsv")
    is_wanted = _in_half(half, (row[0] for row in rows))
    rows = [row for row in rows if is_wanted(row[0])]
    return [Clip(f"order-{name[:-4]}", "", _prepared(recording(f"orders/{name}")), tuple(keys)) for name, *keys in rows]


def radio(half: str, under_db: float) -> Signal:
    """People who read on and on, one after another, that far under the user."""
    paths = sorted(RECORDINGS.glob("readers/*.wav"))
    is_wanted = _in_half(half, (path.name.split("-")[0] for path in paths))
    read = [_prepared(recording(f"readers/{path.name}")) for path in paths if is_wanted(path.name.split("-")[0])]
    return np.concatenate([part for clip in read for part in (clip, silence(0.3))]) * np.float32(10 ** (-under_db / 20))


def long_requests() -> list[Clip]:
    """They come with no transcripts."""
    paths = sorted(RECORDINGS.glob("long-requests/*.wav"))
    return [Clip(f"long-{path.stem}", "", _prepared(recording(f"long-requests/{path.name}"))) for path in paths]


def matching(clips: Iterable[Clip], pattern: str) -> list[Clip]:
    if not (found := [clip for clip in clips if re.search(pattern, f"{clip.name} {clip.text}")]):
        raise JarvisError(f"No clip matches {pattern!r}: give --only part of a clip's name or words.")
    return found


def chosen(options: argparse.Namespace, *sets: list[Clip]) -> list[Clip]:
    """Those that `--only` names, or else `--share` of each set, evenly spread."""
    if options.only:
        return matching((clip for each in sets for clip in each), options.only)
    return [
        each[n * len(each) // count] for each in sets for count in [share_of(len(each), options)] for n in range(count)
    ]


def for_the_model() -> Clip:
    """A request that no reflex takes."""
    return accents("tuning")[0]


@cache
def _voice(name: str) -> Any:
    from piper import PiperVoice

    if not (path := models.voice_file(DEFAULTS, name)).exists():
        raise JarvisError(f"The voice {name} is missing: start the benchmark with bench/run, which fetches it.")
    return PiperVoice.load(path)


def synthesized(text: str, pace: float = 1.0, name: str = USER_VOICE) -> Signal:
    """By default another voice than his own. The same samples in every run."""
    from piper import SynthesisConfig

    voice = _voice(name)
    chunks = voice.synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1 / pace))
    samples = np.concatenate([chunk.audio_int16_array // 2 for chunk in chunks])
    return _prepared(to_signal(resample(samples, voice.config.sample_rate, RATE)))
