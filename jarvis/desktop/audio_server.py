"""The audio server's devices and streams, through `pactl` and `parec`. PipeWire and PulseAudio both answer to them."""

import os
import re
import select
import shutil
import subprocess
import threading
import time
from array import array
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from typing import Literal, NamedTuple

from jarvis.core.errors import JarvisError
from jarvis.core.keys import without_keys
from jarvis.desktop.programs import Programs

Kind = Literal["microphone", "speaker"]

NOUNS: dict[Kind, str] = {"microphone": "source", "speaker": "sink"}
FULL_LEVEL = 65536
TIMEOUT_SECONDS = 2.0
TAP_SECONDS = 1.0
TAP_RATE = 8000
SAMPLE_BYTES = TAP_RATE * 2 // 5  # A fifth of a second.
QUIETEST_PEAK = 33  # -60 dBFS
_PROPERTY = re.compile(r'^\t\t([\w.-]+) = "((?:[^"\\]|\\.)*)"', re.M)


class Device(NamedTuple):
    name: str
    description: str = ""
    port: str = ""
    is_default: bool = False
    number: int = -1
    muted: bool = False
    volume: tuple[int, ...] = ()
    """One level a channel, where the server gives them."""

    @property
    def is_bluetooth(self) -> bool:
        return self.name.startswith("bluez")

    @property
    def is_private(self) -> bool:
        return self.is_bluetooth or bool(re.search("head(phone|set)", self.port + self.description, re.IGNORECASE))


class Stream(NamedTuple):
    number: int
    device: int
    application: str
    pid: int | None
    """None for a stream of the server's own, such as a loopback."""
    paused: bool
    muted: bool
    is_filter: bool
    """A level meter, a loopback or an effect, which nobody talks to."""
    volume: list[int]


class _Entry(NamedTuple):
    """One block of `pactl list`."""

    number: int
    fields: dict[str, str]
    properties: dict[str, str]

    @property
    def volume(self) -> list[int]:
        return [int(level) for level in re.findall(r": (\d+) /", self.fields.get("Volume", ""))]

    @property
    def pid(self) -> int | None:
        pid = self.properties.get("application.process.id", "")
        return int(pid) if pid.isdigit() else None

    @property
    def is_filter(self) -> bool:
        marks = (self.properties.get(name) for name in ("stream.monitor", "resample.peaks", "node.virtual"))
        return "true" in marks or "node.link-group" in self.properties or self.fields.get("Resample method") == "peaks"


def is_installed() -> bool:
    """Whether this machine's sound belongs to an audio server, even one that has not started yet."""
    return "PULSE_SERVER" in os.environ or any(map(shutil.which, ("pipewire", "pulseaudio")))


def is_same_level(one: Sequence[int], other: Sequence[int]) -> bool:
    """PipeWire rounds a level on its way through floats."""
    return abs(max(one, default=0) - max(other, default=0)) <= 4


class AudioServer:
    """Every method blocks. A server that does not answer has no streams."""

    def __init__(self, environment: dict[str, str] | None = None) -> None:
        # The audio server is found without the graphical session, which saves a process at every look.
        self._programs = Programs(environment or without_keys(os.environ))

    def name(self) -> str:
        """Empty if it does not answer."""
        return self._info().get("Server Name", "")

    def devices(self, kind: Kind) -> list[Device]:
        """Raises JarvisError if it does not answer."""
        if not (info := self._info()):
            raise JarvisError("The audio server does not answer: start PipeWire or PulseAudio.")
        default = info.get(f"Default {NOUNS[kind].title()}")
        return [
            Device(
                name := entry.fields.get("Name", ""),
                entry.fields.get("Description", ""),
                entry.fields.get("Active Port", ""),
                name == default,
                entry.number,
                entry.fields.get("Mute") == "yes",
                tuple(entry.volume),
            )
            for entry in self._list(f"{NOUNS[kind]}s")
        ]

    def device_names(self, kind: Kind) -> dict[int, str]:
        listing = self._pactl("list", "short", f"{NOUNS[kind]}s") or ""
        return {int(number): name for number, name in re.findall(r"^(\d+)\t([^\t]+)", listing, re.M)}

    def streams(self, kind: Kind) -> list[Stream]:
        """What plays on the speakers, or records from the microphones."""

        @cache
        def client_pids() -> dict[str, int | None]:
            return {str(client.number): client.pid for client in self._list("clients")}

        def pid_of(entry: _Entry) -> int | None:
            """A stream of PipeWire's own protocol, as through pipewire-alsa, names no process. Its client does."""
            client = entry.fields.get("Client", "")
            return entry.pid or (client_pids().get(client) if client.isdigit() and not entry.is_filter else None)

        return [
            Stream(
                entry.number,
                int(device),
                entry.properties.get("application.name", ""),
                pid_of(entry),
                paused=entry.fields.get("Corked") == "yes",
                muted=entry.fields.get("Mute") == "yes",
                is_filter=entry.is_filter,
                volume=entry.volume,
            )
            for entry in self._list("sink-inputs" if kind == "speaker" else "source-outputs")
            if (device := entry.fields.get(NOUNS[kind].title(), "")).isdigit()
        ]

    def set_stream_volume(self, stream: Stream, volume: Sequence[int]) -> bool:
        return self._pactl("set-sink-input-volume", str(stream.number), *map(str, volume)) is not None

    def set_speaker_volume(self, name: str, volume: Sequence[int]) -> bool:
        return self._pactl("set-sink-volume", name, *map(str, volume)) is not None

    def set_speaker_mute(self, name: str, muted: bool) -> bool:
        return self._pactl("set-sink-mute", name, str(int(muted))) is not None

    def watch(self, on_change: Callable[[], None]) -> None:
        """Calls back, from a thread, whenever devices or defaults may have changed or the server has come or gone."""

        def follow() -> None:
            while True:
                for line in self._programs.lines("pactl", "subscribe"):
                    if re.search(r"on (server|card)|'(new|remove)' on (sink|source) ", line):
                        on_change()
                on_change()
                time.sleep(1)

        threading.Thread(target=follow, daemon=True).start()

    def sounding(self, streams: Sequence[Stream]) -> Stream | None:
        """Listens to these streams alone, all at once, and returns the first that makes a sound."""
        deadline = time.monotonic() + TAP_SECONDS
        with ExitStack() as stack, suppress(OSError):
            taps = {self._tap(stream, stack): stream for stream in streams}
            heard = dict.fromkeys(taps, b"")
            while heard and (ready := select.select(list(heard), [], [], max(0, deadline - time.monotonic()))[0]):
                for tap in ready:
                    heard[tap] += (chunk := os.read(tap, SAMPLE_BYTES))
                    samples = array("h", heard[tap][: len(heard[tap]) // 2 * 2])
                    if max(map(abs, samples), default=0) >= QUIETEST_PEAK:
                        return taps[tap]
                    if not chunk or len(heard[tap]) >= SAMPLE_BYTES:
                        del heard[tap]
        return None

    def record(self, source_option: str, rate: int, latency_ms: int) -> subprocess.Popen[bytes]:
        """It prints 16-bit mono samples until it is killed."""
        shape = f"--raw --format=s16ne --channels=1 --rate={rate} --latency-msec={latency_ms} --client-name=Jarvis"
        return subprocess.Popen(
            ["parec", source_option, *shape.split()],
            env=self._programs.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def _tap(self, stream: Stream, stack: ExitStack) -> int:
        recorder = stack.enter_context(self.record(f"--monitor-stream={stream.number}", TAP_RATE, 40))
        stack.callback(recorder.kill)
        assert recorder.stdout
        return recorder.stdout.fileno()

    def _info(self) -> dict[str, str]:
        return dict(re.findall(r"^([\w ]+): (.*)", self._pactl("info") or "", re.M))

    def _list(self, what: str) -> list[_Entry]:
        text, entries = self._pactl("list", what) or "", []
        for number, block in re.findall(r"^[A-Z][\w ]+ #(\d+)\n(.*?)(?=^[A-Z][\w ]+ #\d+$|\Z)", text, re.M | re.S):
            # A property may hold anyone's text, line breaks included, so fields are read outside the quotes only.
            properties = dict(re.findall(_PROPERTY, block))
            fields = dict(re.findall(r"^\t([\w ]+): (.*)", re.sub(_PROPERTY, "", block), re.M))
            entries.append(_Entry(int(number), fields, properties))
        return entries

    def _pactl(self, *arguments: str) -> str | None:
        return self._programs.output("pactl", *arguments, timeout_seconds=TIMEOUT_SECONDS)
