"""Whisper, tuned for short requests: one short window, one pass, and a prompt of likely words.

Whisper learned on windows of 30 s. In a shorter one it keeps looking for the rest, and repeats itself. So the decoder
is also shown how a silent 30 s window ends, which is encoded once and for all.
"""

import io
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from jarvis.audio.pcm import Samples, to_signal
from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.messages import RATE
from jarvis.speech import transcripts
from jarvis.speech.recognizer import Expected, Stale, Word

# Tuned with Whisper base, on the benchmark's tuning half.
SHORT_WINDOW_SECONDS, FULL_WINDOW_SECONDS = 6, 30
SPARE_SECONDS = 3
"""With less silence than this after the speech, it mishears more, above all in noise."""
ENDING_STEPS, ENDING_COPIES = 25, 6
STEP_SAMPLES = RATE // 50
"""The samples in one step of the encoder's output."""
TOKENS_A_SECOND = 8
LONGEST_COMMAND_SECONDS = 2.5
"""In longer speech a prompt of commands gains nothing, and in noise it loses words."""
MOST_PROMPT_TOKENS = 120
NOISY_RANGE_DB, NOISY_BEAM = 22, 4
"""Where speech stands no further above the noise, a beam hears more words than a greedy pass, and is worth its time."""

# One wrong first token derails a greedy pass over a word or two. So where such a pass is doubtful, a command from
# the prompt that fits the sound about as well is taken instead. All but the first are log probabilities.
BRIEF_SECONDS = 2.0
DOUBTFUL_SCORE = -0.5
COMMAND_MARGIN = 1.5
LEAST_LIKELIHOOD = -6.5


class Pass(NamedTuple):
    encoded: Any
    start: list[int]
    """The prompt's tokens."""
    tokens: list[int]
    score: float
    """Their mean log probability."""
    no_speech: float
    has_looped: bool


class Whisper:
    def __init__(
        self, folder: Path, device: str = "auto", notify: Callable[[str], object] = print, cache: Path | None = None
    ) -> None:
        """The folder `cache` makes the next start quicker."""
        self._cache = cache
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
        stat = (folder / "model.bin").stat()
        self._ending = np.tile(self._silent_ending(f"{device}-{stat.st_size}-{stat.st_mtime_ns}"), (ENDING_COPIES, 1))

    def _silent_ending(self, model: str) -> Any:
        path = self._cache and self._cache / f"whisper-{model}-{ENDING_STEPS}.npy"
        if path:
            with suppress(OSError, ValueError, EOFError):
                return np.load(path)
        ending = self._encode(np.zeros(RATE, np.int16), FULL_WINDOW_SECONDS)[:, -ENDING_STEPS:]
        if path:
            np.save(data := io.BytesIO(), ending)
            with suppress(OSError):
                files.replace(path, data.getvalue())
        return ending

    def recognize(
        self, samples: Samples, languages: Sequence[str], expected: Expected, wanted: Callable[[], bool]
    ) -> list[Word]:
        seconds = len(samples) / RATE
        window = self._encode(samples, max(SHORT_WINDOW_SECONDS, int(seconds) + SPARE_SECONDS))
        if not wanted():
            raise Stale
        encoded = _for_the_model(np.concatenate([window, self._ending], axis=1))
        tokenizer = self._tokenizer(encoded, languages)
        prompt = _prompt(expected if seconds < LONGEST_COMMAND_SECONDS else expected._replace(commands=()))
        hint = tokenizer.encode(" " + prompt)[-MOST_PROMPT_TOKENS:] if prompt else []
        start = self._model.get_prompt(tokenizer, hint, without_timestamps=True)
        heard = self._decode(encoded, start, 8 + int(seconds * TOKENS_A_SECOND), _beam(samples))
        text = tokenizer.decode(heard.tokens).strip()
        if heard.has_looped:
            text = transcripts.before_repeat(text) if heard.no_speech < transcripts.NO_SPEECH else ""
        text = transcripts.once(text)
        if seconds < BRIEF_SECONDS and heard.no_speech < transcripts.NO_SPEECH:
            text = self._command_that_fits(heard, tokenizer, _rivals(heard, text, prompt), len(samples)) or text
        text = transcripts.keep(text, prompt, heard.no_speech, heard.score)
        return self._words(heard, tokenizer, text, len(samples)) if text else []

    def _tokenizer(self, encoded: Any, languages: Sequence[str]) -> Any:
        """For the language that the sound is most like."""
        language, is_multilingual = languages[0], self._model.model.is_multilingual
        if languages[1:] and is_multilingual:
            likeliest_first = (token.strip("<|>") for token, _ in self._model.model.detect_language(encoded)[0])
            language = next(filter(languages.__contains__, likeliest_first), language)
        try:
            return Tokenizer(self._model.hf_tokenizer, is_multilingual, "transcribe", language)
        except ValueError:
            raise JarvisError(f"Whisper does not know the language {language!r}: correct it in SOUL.md.") from None

    def _encode(self, samples: Samples, window_seconds: int) -> Any:
        frames = min(window_seconds, FULL_WINDOW_SECONDS) * 100
        features = self._model.feature_extractor(to_signal(samples), padding=800)[:, :frames]
        silence = max(features.max() - 2, -1.5)  # What padding the audio with zeros would give, without the work.
        padded = np.pad(features, ((0, 0), (0, frames - features.shape[1])), constant_values=silence)
        return np.array(self._model.model.encode(_for_the_model(padded[None].astype(np.float32)), to_cpu=True))

    def _decode(self, encoded: Any, start: list[int], most_tokens: int, beam: int) -> Pass:
        (result,) = self._model.model.generate(
            encoded,
            [start],
            beam_size=beam,
            max_length=min(max(len(start) + most_tokens, 2 * most_tokens), 448),
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = result.sequences_ids[0]
        return Pass(encoded, start, tokens, result.scores[0], result.no_speech_prob, len(tokens) >= most_tokens)

    def _align(self, heard: Pass, tokens: list[int], samples: int) -> Any:
        """When each of those tokens sounded, and how likely it is."""
        return self._model.model.align(heard.encoded, heard.start[:-1], [tokens], 2 * (samples // STEP_SAMPLES))[0]

    def _words(self, heard: Pass, tokenizer: Tokenizer, text: str, samples: int) -> list[Word]:
        tokens = tokenizer.encode(f" {text}")
        aligned, starts = self._align(heard, tokens, samples), dict[int, int]()
        for token, step in aligned.alignments:
            starts.setdefault(token, step * STEP_SAMPLES)
        words: list[Word] = []
        at = 0
        for piece, own in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
            first, at = at, at + len(own)
            if words and not any(letter.isalnum() for letter in piece):
                words[-1] = words[-1]._replace(text=words[-1].text + piece)
            else:
                # The root, because a right word often shares its odds with another spelling, as "5" does with "five".
                probability = float(np.prod(aligned.text_token_probs[first:at])) ** 0.5
                words.append(Word(piece, starts.get(first, samples), starts.get(at, samples), probability))
        return words

    def _command_that_fits(self, heard: Pass, tokenizer: Tokenizer, commands: list[str], samples: int) -> str | None:
        to_beat = max(heard.score * len(heard.tokens) - COMMAND_MARGIN, LEAST_LIKELIHOOD)
        for command in commands:
            chances = self._align(heard, tokenizer.encode(f" {command}."), samples).text_token_probs
            if np.log(np.maximum(chances, 1e-9)).sum() > to_beat:
                return f"{command}."
        return None


def _prompt(expected: Expected) -> str:
    """Whisper keeps the end of a long one, so what matters most comes last."""
    phrases = [*reversed(expected.taught + expected.names), *expected.commands]
    return f"{', '.join(phrases)}." if phrases else ""


def _rivals(heard: Pass, text: str, prompt: str) -> list[str]:
    """The commands of the prompt that are worth holding against a brief sound."""
    if not transcripts.keep(text, prompt, heard.no_speech, heard.score):
        return transcripts.longer_phrases(prompt)
    return transcripts.near_misses(text, prompt) if heard.score < DOUBTFUL_SCORE else []


def _beam(samples: Samples) -> int:
    steps = to_signal(samples[: len(samples) // STEP_SAMPLES * STEP_SAMPLES]).reshape(-1, STEP_SAMPLES)
    if not len(powers := np.square(steps[steps.any(axis=1)]).mean(axis=1)):  # What was silenced is not the noise.
        return 1
    noise, speech = np.percentile(powers, [10, 95])
    return NOISY_BEAM if speech < noise * 10 ** (NOISY_RANGE_DB / 10) else 1


def _for_the_model(array: Any) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array))


def _allow_wide_vectors() -> None:
    """CTranslate2 shuns AVX-512, which slowed the first processors that had it. Those with VBMI2 gain by it."""
    with suppress(OSError):
        if "avx512_vbmi2" in Path("/proc/cpuinfo").read_text():
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
