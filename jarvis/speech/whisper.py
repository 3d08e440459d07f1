"""Whisper, tuned for short requests: a short window, one greedy pass, and a prompt of likely words."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from jarvis.audio.pcm import Samples, to_signal
from jarvis.core.errors import JarvisError
from jarvis.core.messages import RATE
from jarvis.speech import transcripts

SHORT_WINDOW_SECONDS = 8
FULL_WINDOW_SECONDS = 30
SPARE_SECONDS = 6
"""With less silence than this after the speech, the decoder often loops."""
MOST_PROMPT_TOKENS = 120

# One wrong first token derails a greedy pass over a word or two. So where such a pass is doubtful, a command from
# the prompt that fits the sound about as well is taken instead. All but the first are log probabilities.
BRIEF_SECONDS = 2.0
DOUBTFUL = -0.5
COMMAND_ODDS = 1.5
LEAST_LIKELIHOOD = -6.5


class Pass(NamedTuple):
    text: str
    length: int
    """In tokens."""
    score: float
    no_speech: float
    likelihood: Callable[[list[int]], float]
    """Of any other tokens, given the same sound."""


class Whisper:
    def __init__(self, folder: Path, device: str = "auto", notify: Callable[[str], object] = print) -> None:
        if not all((folder / name).is_file() for name in ("model.bin", "tokenizer.json")):
            raise JarvisError(f"The speech recognition model is not in {folder}: run `jarvis setup`.")
        _allow_wide_vectors()
        if device == "cuda" or (device == "auto" and ctranslate2.get_cuda_device_count()):
            try:
                self._load(folder, "cuda", "auto")
                return
            except (RuntimeError, ValueError) as error:
                notify(f"The GPU can't be used ({error}), so speech is recognized on the CPU: install CUDA to use it.")
        try:
            self._load(folder, "cpu", "int8")
        except Exception:  # Neither CTranslate2 nor the tokenizer has an error class of its own.
            raise JarvisError(f"The model in {folder} is damaged: delete it and run `jarvis setup`.") from None

    def _load(self, folder: Path, device: str, compute_type: str) -> None:
        threads = min(os.cpu_count() or 1, 4)
        self._model = WhisperModel(str(folder), device, compute_type=compute_type, cpu_threads=threads)
        # Missing CUDA libraries show only when something is computed.
        self._model.encode(np.zeros((self._model.model.n_mels, 20), np.float32))

    def transcribe(
        self, samples: Samples, language: str, prompt: str, wanted: Callable[[], bool] = lambda: True
    ) -> str:
        """The words, or "" for noise. It gives up between steps once the answer is no longer `wanted`."""
        if len(samples) > FULL_WINDOW_SECONDS * RATE:
            halves = np.split(samples, [_quietest_point(samples)])
            return " ".join(self.transcribe(half, language, prompt, wanted) for half in halves).strip()
        try:
            tokenizer = Tokenizer(self._model.hf_tokenizer, self._model.model.is_multilingual, "transcribe", language)
        except ValueError:
            raise JarvisError(f"Whisper does not know the language {language!r}: correct it in SOUL.md.") from None
        seconds = len(samples) / RATE
        window = max(SHORT_WINDOW_SECONDS, int(seconds) + SPARE_SECONDS)
        heard = self._listen(samples, tokenizer, prompt, window, wanted)
        if heard and heard.score < DOUBTFUL and heard.no_speech < transcripts.NO_SPEECH and wanted():
            if seconds < BRIEF_SECONDS and (command := self._command_that_fits(heard, tokenizer, prompt)):
                return f"{command}."
            if transcripts.owes_nothing_to(heard.text, prompt):  # Then the prompt may only have misled it.
                heard = self._listen(samples, tokenizer, "", 2 * window, wanted)
        return transcripts.once(transcripts.keep(heard.text, prompt, heard.no_speech, heard.score)) if heard else ""

    def _listen(
        self, samples: Samples, tokenizer: Tokenizer, prompt: str, window_seconds: int, wanted: Callable[[], bool]
    ) -> Pass | None:
        """One greedy pass, and another in a window twice as long whenever the decoder loops."""
        window_seconds = min(window_seconds, FULL_WINDOW_SECONDS)
        encoded = self._encode(samples, window_seconds)
        if not wanted():
            return None
        hint = tokenizer.encode(" " + prompt)[-MOST_PROMPT_TOKENS:] if prompt else []
        start = self._model.get_prompt(tokenizer, hint, without_timestamps=True)
        most_tokens = 12 + int(len(samples) / RATE * 8)
        tokens, score, no_speech = self._decode(encoded, start, most_tokens)
        text = tokenizer.decode(tokens).strip()
        has_looped = len(tokens) >= most_tokens or transcripts.loops(text)
        if has_looped and window_seconds < FULL_WINDOW_SECONDS and wanted():
            return self._listen(samples, tokenizer, prompt, 2 * window_seconds, wanted)
        return Pass(text, len(tokens), score, no_speech, partial(self._likelihood, encoded, window_seconds, start))

    @staticmethod
    def _command_that_fits(heard: Pass, tokenizer: Tokenizer, prompt: str) -> str | None:
        to_beat = max(heard.score * heard.length - COMMAND_ODDS, LEAST_LIKELIHOOD)
        commands = transcripts.near_misses(heard.text, prompt)
        return next((each for each in commands if heard.likelihood(tokenizer.encode(f" {each}.")) > to_beat), None)

    def _encode(self, samples: Samples, window_seconds: int) -> Any:
        features = self._model.feature_extractor(to_signal(samples), padding=800)[:, : window_seconds * 100]
        silence = max(features.max() - 2, -1.5)  # What padding the audio with zeros would give, without the work.
        padding = ((0, 0), (0, window_seconds * 100 - features.shape[1]))
        return self._model.encode(np.pad(features, padding, constant_values=silence).astype(np.float32))

    def _decode(self, encoded: Any, start: list[int], most_tokens: int) -> tuple[list[int], float, float]:
        """The tokens, their mean log probability, and the chance that there was no speech."""
        (result,) = self._model.model.generate(
            encoded,
            [start],
            beam_size=1,
            max_length=min(max(len(start) + most_tokens, 2 * most_tokens), 448),
            return_scores=True,
            return_no_speech_prob=True,
        )
        return result.sequences_ids[0], result.scores[0], result.no_speech_prob

    def _likelihood(self, encoded: Any, window_seconds: int, start: list[int], tokens: list[int]) -> float:
        """The log probability that these were the words."""
        (result,) = self._model.model.align(encoded, start[:-1], [tokens], window_seconds * 100)
        return float(np.log(np.maximum(result.text_token_probs, 1e-9)).sum())


def _allow_wide_vectors() -> None:
    """CTranslate2 shuns AVX-512, which slowed the first processors that had it. Those with VBMI2 gain by it."""
    with suppress(OSError):
        if "avx512_vbmi2" in Path("/proc/cpuinfo").read_text():
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


def _quietest_point(samples: Samples) -> int:
    """The middle of the quietest tenth of a second, in the middle third of the audio."""
    tenths = np.abs(to_signal(samples[: len(samples) - len(samples) % 1600])).reshape(-1, 1600).sum(axis=1)
    third = len(tenths) // 3
    return (third + int(tenths[third : 2 * third].argmin())) * 1600 + 800
