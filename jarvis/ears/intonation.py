"""Whether speech sounds finished, by Smart Turn: from its melody and pace, and not from its words."""

import logging
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from jarvis.audio.pcm import FRAME, Samples, to_signal
from jarvis.core.messages import RATE
from jarvis.speech import onnx

HEARD_SECONDS = 8

log = logging.getLogger(__name__)


class SmartTurn:
    def __init__(self, model: Path) -> None:
        self._model = model

    def __call__(self, samples: Samples) -> float | None:
        """The probability that the speaker has finished. None without the model."""
        if not (self._model.is_file() and self._session):
            return None
        signal = to_signal(samples[-HEARD_SECONDS * RATE :])
        signal = np.pad(signal, (HEARD_SECONDS * RATE - len(signal), 0))
        signal = ((signal - signal.mean()) / np.sqrt(signal.var() + 1e-7)).astype(np.float32)
        mels = FeatureExtractor(chunk_length=HEARD_SECONDS)(signal, padding=0)[None, :, : len(signal) // FRAME]
        return float(self._session.run(None, {"input_features": mels.astype(np.float32)})[0].item())

    @cached_property
    def _session(self) -> Any:
        """Loaded within the first long pause, where nobody waits for it."""
        try:
            return onnx.session(self._model)
        except Exception:  # ONNX Runtime's errors share no base.
            log.warning("%s is damaged, so words alone end a turn: run `jarvis setup --again`.", self._model)
            return None
