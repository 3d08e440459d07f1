"""Words for the recordings that come with none. They are model-labelled, by plain Whisper base."""

from functools import cache

from faster_whisper import WhisperModel

from bench.assistants import WHISPER
from jarvis.audio.pcm import Signal


@cache
def _model() -> WhisperModel:
    return WhisperModel(str(WHISPER), "cpu", compute_type="int8")


def label(signal: Signal) -> str:
    segments, _ = _model().transcribe(signal, language="en", beam_size=1, temperature=0, without_timestamps=True)
    return "".join(segment.text for segment in segments).strip()
