"""Fakes in place of every device and model, for the real stages to run on."""

from collections.abc import Callable
from pathlib import Path

from jarvis.audio.devices import Devices
from jarvis.audio.echo import Canceller
from jarvis.audio.pcm import Samples
from jarvis.audio.tape import Heard
from jarvis.core.home import Home
from jarvis.core.messages import RATE
from jarvis.stages.parts import Mind, Parts, Synthesizer, Transcribing
from jarvis.testing import voices
from jarvis.testing.brain import ScriptedBrain
from jarvis.testing.devices import FakeDevices


def fakes_folder(home: Home) -> Path:
    return home.run.parent / "fakes"


class FakeSenses(Parts):
    """The real brain, with fake ears and a fake voice."""

    speaker_rate = RATE

    def _preload_libraries(self) -> None:
        pass

    def devices(self) -> Devices:
        return FakeDevices(fakes_folder(self.home))

    def canceller(self) -> Canceller:
        return lambda near, far: Heard(near, near, near * 0)

    def wake_detector(self) -> Callable[[Samples], bool]:
        return voices.FakeWakeDetector()

    def speech_detector(self) -> voices.FakeSpeechDetector:
        return voices.FakeSpeechDetector(fakes_folder(self.home) / "openings")

    def intonation(self) -> Callable[[Samples], float | None]:
        return lambda _: None

    def transcriber(self, notify: Callable[[str], None]) -> Transcribing:
        return voices.FakeRecognizer(fakes_folder(self.home) / "transcripts")

    def has_voice(self, name: str) -> bool:
        return bool(name)

    def synthesizer(self, voice: str) -> Synthesizer:
        return voices.FakeSynthesizer()


class FakeParts(FakeSenses):
    def preload_mind(self) -> None:
        pass

    def mind(self) -> Mind:
        return ScriptedBrain(fakes_folder(self.home))
