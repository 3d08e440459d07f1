"""Piper, made to start at once, and with its silences trimmed so that the pieces of a reply join naturally.

Most of a voice's work is its vocoder, which looks only a few frames around. So where `jarvis setup` has cut the voice
in two, the planner lays out a whole sentence and the vocoder makes its sound a stretch at a time.
"""

import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from piper import PiperConfig, PiperVoice, SynthesisConfig

from jarvis.audio.pcm import Signal, to_samples
from jarvis.core import models
from jarvis.core.errors import JarvisError
from jarvis.core.messages import Speech
from jarvis.speech import onnx

PEAK = 0.8
AUDIBLE = 0.01
SENTENCE_PAUSE_SECONDS, CLAUSE_PAUSE_SECONDS = 0.2, 0.06
PHONEME_SECONDS = 0.06

# In frames of about 12 ms.
FIRST_STRETCH, LONGEST_STRETCH = 20, 128
CONTEXT = 13

SLOWEST_PACE = 0.35
"""Seconds of work for a second of speech. Any slower, and the next stretch might come too late."""


class Piper:
    def __init__(self, model: Path, speed: float = 1.0) -> None:
        description = model.with_name(model.name + ".json")
        if not (model.is_file() and description.is_file()):
            raise JarvisError(f"The voice {model.stem} is not in {model.parent}: run `jarvis setup`.")
        planner, vocoder = models.voice_halves(model)
        threads = min(os.cpu_count() or 1, 4)
        try:
            self._config = config = PiperConfig.from_dict(json.loads(description.read_bytes()))
            self._vocoder = onnx.session(vocoder, threads) if planner.is_file() and vocoder.is_file() else None
            first = (
                onnx.session(planner, threads, is_simplified=True) if self._vocoder else onnx.session(model, threads)
            )
            self._voice = PiperVoice(first, config)
        except Exception:  # ONNX Runtime's errors share no base.
            raise JarvisError(f"The voice {model} is damaged: run `jarvis setup --again`.") from None
        self._manner = SynthesisConfig(length_scale=config.length_scale / speed)
        self._loudest = AUDIBLE
        self.synthesize("Ah.")

    def synthesize(self, text: str) -> Speech:
        parts = self.stream(text, LONGEST_STRETCH)
        return Speech(self._config.sample_rate, b"".join(part.pcm for part in parts))

    def stream(self, text: str, first_stretch: int = FIRST_STRETCH) -> Iterator[Speech]:
        """The sound in parts, each soon enough to follow the one before with no gap."""
        text = text.replace("[[", "").replace("]]", "")  # Piper would read these as raw phonemes.
        pause = SENTENCE_PAUSE_SECONDS if text.rstrip().endswith(tuple(".!?")) else CLAUSE_PAUSE_SECONDS
        sentences = [phonemes for phonemes in self._voice.phonemize(text) if phonemes]
        for number, phonemes in enumerate(sentences):
            later = PHONEME_SECONDS * sum(map(len, sentences[number + 1 :]))
            for samples, seconds_to_come in self._sentence(phonemes, pause, first_stretch):
                yield Speech(self._config.sample_rate, to_samples(samples).tobytes(), seconds_to_come + later)
        if not sentences:
            yield Speech(self._config.sample_rate, b"")

    def _sentence(self, phonemes: list[str], pause: float, first_stretch: int) -> Iterator[tuple[Signal, float]]:
        rate = self._config.sample_rate
        held, gain = np.zeros(0, np.float32), None
        for sound, samples_to_come, is_quick in self._stretches(self._voice.phonemes_to_ids(phonemes), first_stretch):
            self._loudest = max(self._loudest, float(np.abs(sound).max()))
            held = np.concatenate([held, sound])
            audible = np.flatnonzero(np.abs(held) > AUDIBLE * self._loudest)
            if samples_to_come and not (is_quick and len(audible) and len(held) - audible[0] > len(sound) // 2):
                continue
            start = max(audible[0] - rate // 200, 0) if gain is None and len(audible) else 0
            gain = min(gain or PEAK / self._loudest, 1 / self._loudest)
            if samples_to_come:
                yield held[start:] * gain, samples_to_come / rate + pause
                held = held[:0]
            else:
                end = audible[-1] + rate // 30 if len(audible) else 0
                yield np.pad(held[start:end] * gain, (0, round(pause * rate))), 0.0

    def _stretches(self, ids: list[int], length: int) -> Iterator[tuple[Signal, int, bool]]:
        """Each with the number of samples still to come, and whether it was made quickly."""
        plan: Any = self._voice.phoneme_ids_to_audio(ids, self._manner)
        if not self._vocoder:
            yield plan, 0, False
            return
        seam, *others = (given.name for given in self._vocoder.get_inputs())
        speaker = {name: np.array([self._config.default_speaker_id], np.int64) for name in others}
        start, frames, hop = 0, plan.shape[1], self._config.hop_length
        while start < frames:
            end = frames if frames - start < length + FIRST_STRETCH else start + length
            first, began = max(start - CONTEXT, 0), time.monotonic()
            sound = self._vocoder.run(None, {seam: plan[None, :, first : end + CONTEXT], **speaker})[0].ravel()
            is_quick = time.monotonic() - began < SLOWEST_PACE * (end - start) * hop / self._config.sample_rate
            yield sound[(start - first) * hop : (end - first) * hop], (frames - end) * hop, is_quick
            start, length = end, min(length * 3 // 2, LONGEST_STRETCH)
