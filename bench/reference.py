"""A yardstick for the machine: one plain Whisper pass, the same however Jarvis is tuned.

Whisper base in int8 on 2 threads, the audio padded to 15 s, Jarvis's prompt, and one greedy decode.
"""

import time
from collections.abc import Sequence

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from bench.assistants import WHISPER
from bench.clips import Clip
from bench.report import p50
from jarvis.audio.pcm import Signal
from jarvis.core.messages import RATE

WINDOW_SECONDS = 15


class Reference:
    def __init__(self) -> None:
        self._model = WhisperModel(str(WHISPER), "cpu", compute_type="int8", cpu_threads=2)
        self._tokenizer = Tokenizer(self._model.hf_tokenizer, True, "transcribe", "en")
        hint = self._tokenizer.encode(" Jarvis.")
        self._prompt = self._model.get_prompt(self._tokenizer, hint, without_timestamps=True)

    def transcribe(self, signal: Signal) -> str:
        signal = signal[: WINDOW_SECONDS * RATE]
        padded = np.pad(signal, (0, WINDOW_SECONDS * RATE - len(signal)))
        encoded = self._model.encode(self._model.feature_extractor(padded)[:, : WINDOW_SECONDS * 100])
        (result,) = self._model.model.generate(encoded, [self._prompt], beam_size=1, max_length=len(self._prompt) + 60)
        return str(self._tokenizer.decode(result.sequences_ids[0])).strip()

    def pass_ms(self, clips: Sequence[Clip]) -> float:
        """The median, once warm."""
        times = []
        for clip in (clips[0], *clips):
            began = time.perf_counter()
            self.transcribe(clip.signal)
            times.append((time.perf_counter() - began) * 1000)
        return p50(times[1:])
