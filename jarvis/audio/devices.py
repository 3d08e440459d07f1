"""The microphone and the speaker, through PortAudio."""

import json
import os
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

import numpy as np
import soxr

from jarvis.audio import routing
from jarvis.audio.pcm import FRAME, Samples
from jarvis.audio.routing import Device, Kind
from jarvis.core.errors import JarvisError
from jarvis.core.messages import RATE
from jarvis.desktop import audio_server
from jarvis.desktop.audio_server import AudioServer
from jarvis.settings.sound import Audio

SPEAKER_RATE = 48_000
MICROPHONE_BLOCK_SECONDS = 0.03
SPEAKER_BUFFER_SECONDS = 0.04
MONITOR_LATENCY_MS = 30
NAP_SECONDS = 0.15
BRIDGES = ["pulse", "pipewire"]


class Stream(Protocol):
    def close(self) -> None: ...


class Devices(Protocol):
    """Each method raises a JarvisError that says what is missing."""

    def watch(self, on_change: Callable[[], None], on_end: Callable[[], None]) -> None:
        """Calls back when `find` may give another answer, and when the microphone has run out for good."""

    def find(self, kind: Kind) -> Device: ...

    def open_microphone(self, device: Device, deliver: Callable[[Samples], bool | None]) -> Stream:
        """`deliver` gets blocks of 16 kHz mono, on another thread, and says whether the next few may come late."""

    def open_speaker(self, device: Device, pull: Callable[[], Samples]) -> Stream:
        """`pull` gives 10 ms at the speaker's rate, on another thread."""

    def open_monitor(self, device: Device, deliver: Callable[[Samples], None]) -> Stream:
        """`deliver` gets all that any program plays on that speaker, in frames of 16 kHz mono, on another thread."""


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError:
        raise JarvisError("PortAudio is missing: run ./install.sh, or install libportaudio2.") from None
    except Exception as error:  # Its own error class can't be imported when it fails to start.
        raise JarvisError(f"PortAudio can't start ({error}): check the audio server with `jarvis doctor`.") from None
    return sounddevice


def _asks_the_server() -> bool:
    return audio_server.is_installed() and bool(shutil.which("pactl"))


def list_devices() -> dict[Kind, list[Device]]:
    if _asks_the_server():
        return {kind: AudioServer().devices(kind) for kind in audio_server.NOUNS}
    portaudio = _portaudio()

    def listed(side: str, default: int) -> list[Device]:
        usable = [device for device in portaudio.query_devices() if device[f"max_{side}_channels"]]
        return [Device(device["name"], device["name"], is_default=device["index"] == default) for device in usable]

    return {
        "microphone": listed("input", portaudio.default.device[0]),
        "speaker": listed("output", portaudio.default.device[1]),
    }


def _bridge_variables(kind: Kind, device: Device) -> dict[str, str]:
    """What either ALSA bridge reads from the environment as it opens a stream."""
    properties = {
        # The server remembers a level by application, and he must not share one with every other Python program.
        "application.name": "Jarvis",
        "application.process.id": str(os.getpid()),
        # Or WirePlumber would take the stream along to a new default, which may be a Bluetooth microphone.
        "node.dont-reconnect": str(kind == "microphone").lower(),
    }
    return {
        f"PULSE_{audio_server.NOUNS[kind].upper()}": device.name,
        **{f"PULSE_PROP_{name}": value for name, value in properties.items()},
        "PIPEWIRE_NODE": device.name.removesuffix(".monitor"),
        "PIPEWIRE_PROPS": json.dumps({**properties, "stream.capture.sink": device.name.endswith(".monitor")}),
    }


class _Opened:
    def __init__(self, stream: Any, streams: set["_Opened"]) -> None:
        self._stream, self._streams = stream, streams
        streams.add(self)

    def close(self) -> None:
        self._streams.discard(self)
        self._stream.close(ignore_errors=True)


class _Monitor:
    def __init__(self, speaker: str, deliver: Callable[[Samples], None]) -> None:
        self._recorder = AudioServer().record(f"--device={speaker}.monitor", RATE, MONITOR_LATENCY_MS)
        self._reader = threading.Thread(target=self._read, args=(deliver,), daemon=True)
        self._reader.start()

    def _read(self, deliver: Callable[[Samples], None]) -> None:
        with self._recorder:
            assert self._recorder.stdout
            while len(data := self._recorder.stdout.read(2 * FRAME)) == 2 * FRAME:
                deliver(np.frombuffer(data, np.int16))

    def close(self) -> None:
        self._recorder.kill()
        self._reader.join()


class SystemDevices:
    def __init__(self, settings: Audio) -> None:
        self._settings = settings
        self._streams: set[_Opened] = set()
        self._listed: dict[Kind, list[Device]] | None = None
        self._changed, self._is_needed = threading.Event(), threading.Event()

    def watch(self, on_change: Callable[[], None], on_end: Callable[[], None]) -> None:
        def changed() -> None:
            self._changed.set()
            on_change()

        if _asks_the_server():
            AudioServer().watch(changed)

    def find(self, kind: Kind) -> Device:
        if self._changed.is_set():  # Cleared before listing, so that a change during it is not missed.
            self._changed.clear()
            self._listed = None
        try:
            self._listed = listed = self._listed or list_devices()
            if kind == "speaker":
                return routing.choose_speaker(listed["speaker"], self._settings.speaker)
            return routing.choose_microphone(listed["microphone"], listed["speaker"], self._settings.microphone)
        except JarvisError:
            self._listed = None
            if not _asks_the_server():
                self._rescan()
            raise

    def open_microphone(self, device: Device, deliver: Callable[[Samples], bool | None]) -> Stream:
        def attempt(index: int, rate: int, channels: int) -> Any:
            bridge = _portaudio().query_devices(index)["name"]
            can_nap = bridge in BRIDGES  # They keep what is not read in time. A sound card would lose it.
            converter = soxr.ResampleStream(rate, RATE, 1, dtype="int16", quality="MQ") if rate != RATE else None

            def callback(data: Any, *_: object) -> None:
                block = np.frombuffer(bytes(data), np.int16)
                if channels > 1:
                    block = block.reshape(-1, channels).mean(axis=1).astype(np.int16)
                if deliver(converter.resample_chunk(block) if converter else block) and can_nap:
                    self._is_needed.wait(NAP_SECONDS)  # This halves what a quiet room costs.
                    self._is_needed.clear()

            size = round(rate * MICROPHONE_BLOCK_SECONDS)
            # PipeWire's bridge keeps only what its buffer holds. So that is made deep, and still read block by block.
            buffer_seconds = 2 * NAP_SECONDS if bridge == "pipewire" else MICROPHONE_BLOCK_SECONDS
            os.environ["PIPEWIRE_ALSA"] = json.dumps({"alsa.period-bytes": 2 * size * channels})
            try:
                return _portaudio().RawInputStream(
                    rate, size, index, channels, "int16", buffer_seconds, callback=callback
                )
            finally:
                del os.environ["PIPEWIRE_ALSA"]

        return self._open("microphone", device, attempt, [(RATE, 1), (48_000, 1), (48_000, 2), (44_100, 2)])

    def open_speaker(self, device: Device, pull: Callable[[], Samples]) -> Stream:
        def attempt(index: int, rate: int, channels: int) -> Any:
            def callback(data: Any, *_: object) -> None:
                data[:] = pull().repeat(channels).tobytes()

            return _portaudio().RawOutputStream(
                rate, rate // 100, index, channels, "int16", SPEAKER_BUFFER_SECONDS, callback=callback
            )

        self._is_needed.set()  # The echo canceller needs the microphone up to date.
        return self._open("speaker", device, attempt, [(SPEAKER_RATE, 1), (SPEAKER_RATE, 2)])

    def open_monitor(self, device: Device, deliver: Callable[[Samples], None]) -> Stream:
        if not (_asks_the_server() and shutil.which("parec")):
            raise JarvisError("The speaker can't be monitored: install pulseaudio-utils.")
        self._is_needed.set()
        return _Monitor(device.name, deliver)

    def _open(
        self, kind: Kind, device: Device, attempt: Callable[[int, int, int], Any], formats: list[tuple[int, int]]
    ) -> Stream:
        portaudio = _portaudio()
        index = self._index(kind, device)
        reason = ""
        for rate, channels in formats:
            try:
                opened = _Opened(stream := attempt(index, rate, channels), self._streams)
            except portaudio.PortAudioError as error:
                reason = error.args[0]
                continue
            with suppress(portaudio.PortAudioError):
                stream.start()
                return opened
            opened.close()
        self._listed = None
        raise JarvisError(f"The {kind} {device.name} can't be opened ({reason}): try another with `jarvis devices`.")

    def _index(self, kind: Kind, device: Device) -> int:
        """Where there is an audio server, only its bridge is opened: raw hardware would be taken from everyone else."""
        names = [device.name]
        if audio_server.is_installed():
            names = BRIDGES
        if _asks_the_server():
            os.environ.update(_bridge_variables(kind, device))
        for _ in range(2):
            known = {entry["name"]: int(entry["index"]) for entry in _portaudio().query_devices()}
            if present := [known[name] for name in names if name in known]:
                return present[0]
            self._rescan()
        raise JarvisError(f"PortAudio can't reach the {kind}: install libasound2-plugins or pipewire-alsa.")

    def _rescan(self) -> None:
        """PortAudio lists devices only when it starts, and restarting it would close the open streams."""
        if not self._streams:
            portaudio = _portaudio()
            with suppress(portaudio.PortAudioError):
                portaudio._terminate()
                portaudio._initialize()
