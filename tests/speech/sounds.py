"""Sound for the real recognizers: the same samples in every run."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from jarvis.audio.pcm import read_file, resample
from jarvis.core import models
from jarvis.core.home import Home
from jarvis.core.messages import RATE

RECORDINGS = Path(__file__).parents[3] / "shared/audio"


@cache
def _voice(name):
    from piper import PiperVoice

    return PiperVoice.load(models.voice_file(Home.find(), f"en_US-{name}-medium"))


def spoken(text, before=5_000, voice="ljspeech", pace=1):
    from piper import SynthesisConfig

    chunks = _voice(voice).synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1 / pace))
    samples = np.concatenate([chunk.audio_int16_array // 3 for chunk in chunks])
    return np.pad(resample(samples, _voice(voice).config.sample_rate, RATE), (before, 0))


def recorded(name):
    if not RECORDINGS.is_dir():
        pytest.skip("the recordings of people are not in ../shared/audio")
    return read_file(RECORDINGS / f"{name}.wav")


def with_hiss(samples, seed=0):
    return samples + np.random.default_rng(seed).normal(0, 50, len(samples)).astype(np.int16)
