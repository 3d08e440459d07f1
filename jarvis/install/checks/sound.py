"""Checks of the audio server, the devices and the wake word's model. None of them makes a sound."""

from collections.abc import Iterator

from jarvis import settings
from jarvis.core.findings import Finding, failure, note, ok
from jarvis.core.home import Home
from jarvis.desktop import audio_server
from jarvis.desktop.programs import Programs
from jarvis.ears.wake import load_detector
from jarvis.install import devices
from jarvis.install.checks.running import status


def server(home: Home) -> Iterator[Finding]:
    programs = Programs()
    if not audio_server.is_installed():
        yield note("There is no audio server, so he keeps the sound card to himself: install PipeWire to share it.")
    elif not programs.has("pactl"):
        yield note("Without pactl he can't choose devices or lower music: run ./install.sh, or install it.")
    elif name := audio_server.AudioServer().name():
        yield ok(name)
    else:
        units = "pipewire pipewire-pulse wireplumber" if programs.has("pipewire-pulse") else "pulseaudio"
        yield failure(f"The audio server does not answer: run `systemctl --user restart {units}`.")


def microphone(home: Home) -> Iterator[Finding]:
    if status(home).get("muted"):  # A promise that the microphone stays closed, and the doctor keeps it too.
        yield failure("He is muted: run `jarvis unmute`.")
    else:
        yield ok(devices.try_microphone(settings.load(home).audio))


def speaker(home: Home) -> Iterator[Finding]:
    yield ok(devices.try_speaker(settings.load(home).audio, aloud=False))


def wake(home: Home) -> Iterator[Finding]:
    ears = settings.load(home).ears
    load_detector(home, ears)
    yield ok(f"{ears.wake_model or ears.wake_engine}, at a threshold of {ears.wake_threshold:g}.")
