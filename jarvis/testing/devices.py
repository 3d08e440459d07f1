"""A microphone and a speaker that are files in a sandbox."""

import os
from collections.abc import Callable
from pathlib import Path

from jarvis.audio.devices import Stream
from jarvis.audio.paced import Paced, room_tone
from jarvis.audio.pcm import FRAME, Samples
from jarvis.audio.routing import Device, Kind
from jarvis.core.errors import JarvisError
from jarvis.testing import voices

PAUSE = "\f"
"""10 ms of quiet."""
FRAMES_AT_ONCE = 100


class FakeDevices:
    """The microphone says what is appended to `microphone`. The speaker appends what it plays to `speaker`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def watch(self, on_change: Callable[[], None], on_end: Callable[[], None]) -> None:
        pass

    def find(self, kind: Kind) -> Device:
        if (self._folder / f"{kind}.unplugged").exists():
            raise JarvisError(f"There is no {kind}: plug one in.")
        return Device(kind)

    def open_microphone(self, device: Device, deliver: Callable[[Samples], bool | None]) -> Stream:
        script = (self._folder / "microphone").open(newline="")
        script.seek(0, os.SEEK_END)  # What was said while it was closed is gone.

        waits = (self._folder / "microphone.waits").exists()

        def step() -> None:
            if (self._folder / "microphone.unplugged").exists():
                return
            characters = script.read(FRAMES_AT_ONCE) if waits else script.read(1) or PAUSE
            for character in characters:
                deliver(room_tone() if character == PAUSE else voices.encode(character))
            if not characters:
                deliver(voices.encode(""))  # No time passes, yet the stream is alive.

        return Paced(step)

    def open_speaker(self, device: Device, pull: Callable[[], Samples]) -> Stream:
        played = (self._folder / "speaker").open("ab", buffering=0)
        return Paced(lambda: played.write(voices.decode(pull()[:FRAME]).encode()))

    def open_monitor(self, device: Device, deliver: Callable[[Samples], None]) -> Stream:
        raise JarvisError("No other program plays into a file.")
