"""Parakeet's three networks, and the two searches over them: what was said, and how well a given text fits."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime

from jarvis.audio.pcm import FRAME, Samples, to_signal
from jarvis.speech import onnx
from jarvis.speech.recognizer import Stale

FFT_SAMPLES, WINDOW_SAMPLES = 512, 400
PRE_EMPHASIS = 0.97
STEP_FRAMES = 8
STEP_SAMPLES = STEP_FRAMES * FRAME
MOST_STEPS = 400
MOST_TOKENS_A_STEP = 10
BLANK = 8192
STATE_WIDTH = 4 * 640
STALE_CHECK_SECONDS = 0.01

_WINDOW = np.pad(np.hanning(WINDOW_SAMPLES), (FFT_SAMPLES - WINDOW_SAMPLES) // 2).astype(np.float32)


Tokens = tuple[int, ...]


class DecoderContext(NamedTuple):
    """What the predictor makes of the tokens so far."""

    vector: Any
    state: Any


class Emitted(NamedTuple):
    token: int
    step: int
    steps: int
    odds: Any
    """The probability of every token at that point."""
    before: DecoderContext


class Transducer:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = onnx.session(folder / "encoder.onnx", threads)
        self._predictor, self._joint = onnx.session(folder / "predictor.onnx"), onnx.session(folder / "joint.onnx")
        self._start = self._after(DecoderContext(None, np.zeros((1, STATE_WIDTH), np.float32)), BLANK)

    def encode(self, samples: Samples, wanted: Callable[[], bool]) -> Any:
        """A vector for each step, of which there may be MOST_STEPS."""
        power = _spectrogram(samples)
        steps = np.arange(-(-len(power) // STEP_FRAMES))
        inputs = {
            "power": power,
            "distances": np.arange(-steps[-1], len(steps)) + MOST_STEPS,
            "by_pair": steps[:, None] - steps + steps[-1],
        }
        with _ended_when_stale(wanted) as options:
            return self._encoder.run(None, inputs, options)[0]

    def decode(self, sound: Any, barred: Any) -> list[Emitted]:
        """Takes the likeliest token each time, but none of the `barred`."""
        emitted: list[Emitted] = []
        context, step, at_this_step = self._start, 0, 0
        while step < len(sound):
            (odds,), (durations,) = self._odds(sound[step : step + 1], context)
            token, steps = int(np.where(barred, 0, odds).argmax()), int(durations.argmax())
            if token != BLANK:
                emitted.append(Emitted(token, step, steps, odds, context))
                context = self._after(context, token)
            at_this_step += 1
            if steps or token == BLANK or at_this_step == MOST_TOKENS_A_STEP:
                step, at_this_step = step + max(steps, 1), 0
        return emitted

    def fits(
        self,
        sound: Any,
        texts: Iterable[Tokens],
        least: float,
        silent: list[int],
        context: DecoderContext | None = None,
    ) -> dict[Tokens, float]:
        """For each text, the probability that it is all that was said, summed over its timings.

        A text is given up as soon as its opening falls below `least`. The `silent` tokens may come anywhere.
        """
        found: dict[Tokens, float] = {}
        pending = [(0, list(texts), context or self._start, np.eye(len(sound) + 1)[0])]
        while pending:
            length, group, context, arrivals = pending.pop()
            odds, durations = self._odds(sound, context)
            waiting = _wait(arrivals, odds[:, [BLANK, *silent]].sum(axis=1), durations)
            by_next_token = defaultdict(list)
            for text in group:
                if len(text) == length:
                    found[text] = float(waiting[-1])
                else:
                    by_next_token[text[length]].append(text)
            for token, longer in by_next_token.items():
                if (chances := waiting[:-1] * odds[:, token]).sum() >= least:
                    pending.append((length + 1, longer, self._after(context, token), _jump(chances, durations)))
        return found

    def _odds(self, sound: Any, context: DecoderContext) -> Any:
        return self._joint.run(None, {"sums": sound + context.vector})

    def _after(self, context: DecoderContext, token: int) -> DecoderContext:
        return DecoderContext(*self._predictor.run(None, {"tokens": np.array([token]), "state": context.state}))


def _wait(arrivals: Any, silence: Any, durations: Any) -> Any:
    """The chance of being at each step with no new token, given that of arriving there. The last is past the end."""
    chances = arrivals.tolist()
    for step, jumps in enumerate((silence[:, None] * durations).tolist()):
        for steps, chance in enumerate(jumps):
            chances[min(step + max(steps, 1), len(silence))] += chances[step] * chance
    return np.array(chances)


def _jump(chances: Any, durations: Any) -> Any:
    """The chance of arriving at each step, given that of a token at each."""
    ends = np.minimum(np.add.outer(np.arange(len(chances)), np.arange(durations.shape[1])), len(chances))
    return np.bincount(ends.ravel(), (chances[:, None] * durations).ravel())


def _spectrogram(samples: Samples) -> Any:
    signal = to_signal(samples)
    signal[1:] -= PRE_EMPHASIS * signal[:-1]
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(signal, FFT_SAMPLES // 2), FFT_SAMPLES)[::FRAME]
    return np.square(np.abs(np.fft.rfft(frames[: len(samples) // FRAME] * _WINDOW)))


@contextmanager
def _ended_when_stale(wanted: Callable[[], bool]) -> Iterator[Any]:
    options, done = onnxruntime.RunOptions(), threading.Event()
    options.log_severity_level = 4

    def watch() -> None:
        while not done.wait(STALE_CHECK_SECONDS):
            options.terminate = not wanted()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield options
    except Exception:  # ONNX Runtime's errors share no base.
        if options.terminate:
            raise Stale from None
        raise
    finally:
        done.set()
