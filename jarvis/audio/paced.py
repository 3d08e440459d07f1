"""Devices with no hardware behind them, such as files, kept to real time by a clock."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from jarvis.audio.devices import SPEAKER_RATE, Stream
from jarvis.audio.pcm import FRAME, FRAME_SECONDS, Samples, open_wav, read_file
from jarvis.audio.routing import Device, Kind
from jarvis.core.errors import JarvisError


class Paced:
    """Calls `step` every 10 ms until it is closed."""

    def __init__(self, step: Callable[[], object]) -> None:
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(step,), daemon=True)
        self._thread.start()

    def _run(self, step: Callable[[], object]) -> None:
        due = time.monotonic()
        while not self._closed.wait(due - time.monotonic()):
            step()
            due += FRAME_SECONDS

    def close(self) -> None:
        self._closed.set()
        self._thread.join()


def room_tone() -> Samples:
    """A frame of faint noise. Pure zeros would mean a dead microphone."""
    return np.random.default_rng().integers(-3, 4, FRAME, np.int16)


class FileDevices:
    def __init__(self, input_file: Path, output_file: Path) -> None:
        self._input = read_file(input_file)
        self._read = 0
        self._output = open_wav(output_file, SPEAKER_RATE)
        self._on_end: Callable[[], None] = lambda: None

    def watch(self, on_change: Callable[[], None], on_end: Callable[[], None]) -> None:
        self._on_end = on_end

    def find(self, kind: Kind) -> Device:
        return Device("file")

    def open_microphone(self, device: Device, deliver: Callable[[Samples], bool | None]) -> Stream:
        # The wake word is recognized a moment after it ends.
        last = (len(self._input) // FRAME + 60) * FRAME

        def step() -> None:
            frame = self._input[self._read : self._read + FRAME]
            deliver(frame if len(frame) == FRAME and frame.any() else room_tone())
            self._read += FRAME
            if self._read == last:
                self._on_end()

        return Paced(step)

    def open_speaker(self, device: Device, pull: Callable[[], Samples]) -> Stream:
        return Paced(lambda: self._output.writeframes(pull().tobytes()))

    def open_monitor(self, device: Device, deliver: Callable[[Samples], None]) -> Stream:
        raise JarvisError("No other program plays into a file.")
