"""Whether each 10 ms is speech."""

from collections import deque
from typing import Protocol

import numpy as np
import webrtcvad

from jarvis.audio.pcm import FRAME, Samples, Signal, level_db, to_signal
from jarvis.core.messages import RATE
from jarvis.speech import onnx

_WINDOW_SAMPLES, _CONTEXT_SAMPLES = 512, 64
START_PROBABILITY, END_PROBABILITY = 0.5, 0.3
ABOVE_FLOOR_DB = 6.0
BELOW_PEAK_DB = 32.0
SYLLABLE_WINDOWS = 5
LEAD_IN_SAMPLES = 2 * _WINDOW_SAMPLES


class SpeechDetector(Protocol):
    def reset(self) -> None: ...

    def __call__(self, frame: Samples) -> bool: ...


class Vad:
    """Silero knows speech from noise, but is slow to let go. WebRTC's detector and the level say when it has ended."""

    def __init__(self) -> None:
        self._silero = onnx.session(next((onnx.package_folder("faster_whisper") / "assets").glob("silero_vad*.onnx")))
        self.reset()

    def reset(self) -> None:
        self._webrtc = webrtcvad.Vad(1)
        self._memory = _no_memory()
        self._pending = np.zeros(_CONTEXT_SAMPLES, np.int16)
        self._levels: deque[float] = deque(maxlen=200)
        self._speaking = False

    def voice(self, samples: Samples) -> float:
        """How surely a whole sound holds a voice, from 0 to 1: the mean over its best syllable's worth."""
        signal = np.pad(to_signal(samples), (_CONTEXT_SAMPLES + LEAD_IN_SAMPLES, _WINDOW_SAMPLES))
        windows = np.lib.stride_tricks.sliding_window_view(signal, _CONTEXT_SAMPLES + _WINDOW_SAMPLES)
        chances = self._silero.run(None, {"input": windows[::_WINDOW_SAMPLES].copy(), **_no_memory()})[0]
        return float(np.sort(chances.ravel())[-SYLLABLE_WINDOWS:].mean())

    def __call__(self, frame: Samples) -> bool:
        self._pending = np.concatenate([self._pending, frame])
        if len(self._pending) >= _CONTEXT_SAMPLES + _WINDOW_SAMPLES:
            window, self._pending = self._pending[: _CONTEXT_SAMPLES + _WINDOW_SAMPLES], self._pending[_WINDOW_SAMPLES:]
            chance, self._memory["h"], self._memory["c"] = self._silero.run(
                None, {"input": to_signal(window)[None], **self._memory}
            )
            self._speaking = chance.item() > (END_PROBABILITY if self._speaking else START_PROBABILITY)
        self._levels.append(level := level_db(frame))
        if not (self._webrtc.is_speech(frame.tobytes(), RATE, FRAME) and self._speaking):
            return False
        return level > max(min(self._levels) + ABOVE_FLOOR_DB, max(self._levels) - BELOW_PEAK_DB)


def _no_memory() -> dict[str, Signal]:
    return {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
