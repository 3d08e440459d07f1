"""The clock, devices and models that he runs on. `jarvis.testing` swaps them for fakes."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from jarvis.core import models, voices
from jarvis.core.home import Home
from jarvis.core.messages import Speech
from jarvis.core.turn import Answer, Outlet, Request
from jarvis.settings import Settings

if TYPE_CHECKING:  # The daemon holds a `Parts` too, and must stay light.
    from jarvis.audio.devices import Devices
    from jarvis.audio.echo import Canceller
    from jarvis.audio.pcm import Samples
    from jarvis.ears.vad import SpeechDetector
    from jarvis.speech.recognizer import Expected, Word

_HEAVY_MODULES = (
    "jarvis.stages.audio", "jarvis.stages.record", "jarvis.stages.stt", "jarvis.stages.brain",
    "jarvis.stages.voice", "jarvis.stages.play",
)  # fmt: skip


class Transcribing(Protocol):
    def transcribe(
        self,
        samples: "Samples",
        languages: Sequence[str],
        expected: "Expected",
        wanted: Callable[[], bool] = ...,
        woke_at: int | None = None,
    ) -> "list[Word]": ...


class Synthesizer(Protocol):
    def synthesize(self, text: str) -> Speech: ...

    def stream(self, text: str) -> Iterator[Speech]: ...


class Mind(Protocol):
    def warm(self) -> None: ...

    def answer(self, request: Request, outlet: Outlet) -> Answer: ...


@dataclass(frozen=True)
class Parts:
    home: Home
    settings: Settings
    voice: str
    files: tuple[Path, Path] | None = None
    """An input and an output file to use as devices."""
    languages: tuple[str, ...] = ("en",)

    speaker_rate = 48_000

    @property
    def voices(self) -> dict[str, str]:
        return voices.chosen(self.languages, self.voice)

    def now(self) -> float:
        """The exchange's clock."""
        return time.monotonic()

    def preload(self) -> None:
        """Imports, once, what would make a replaced stage slow. Models can't load yet: their threads die in a fork."""
        for module in _HEAVY_MODULES:
            import_module(module)
        self._preload_libraries()

    def _preload_libraries(self) -> None:
        for module in ("speech.recognizers", "speech.piper", "ears.vad", "ears.wake", "ears.intonation"):
            import_module(f"jarvis.{module}")

    def preload_mind(self) -> None:
        """Apart, because it takes longer than all the rest, and depends on the settings."""
        import_module("jarvis.brain.mind").preload(self.home)

    def devices(self) -> "Devices":
        from jarvis.audio.devices import SystemDevices
        from jarvis.audio.paced import FileDevices

        return FileDevices(*self.files) if self.files else SystemDevices(self.settings.audio)

    def canceller(self) -> "Canceller":
        from jarvis.audio.echo import EchoCanceller

        return EchoCanceller()

    def wake_detector(self) -> Callable[["Samples"], bool]:
        from jarvis.ears.wake import load_detector

        return load_detector(self.home, self.settings.ears)

    def speech_detector(self) -> "SpeechDetector":
        from jarvis.ears.vad import Vad

        return Vad()

    def intonation(self) -> Callable[["Samples"], float | None]:
        from jarvis.ears.intonation import SmartTurn

        return SmartTurn(models.smart_turn_file(self.home))

    def transcriber(self, notify: Callable[[str], None]) -> Transcribing:
        from jarvis.ears.vad import Vad
        from jarvis.speech.recognizers import Recognizers
        from jarvis.speech.transcriber import Transcriber

        recognizers = Recognizers(self.home, self.settings.stt, notify)
        recognizers.first(self.languages)
        return Transcriber(recognizers, Vad().voice)

    def has_voice(self, name: str) -> bool:
        return bool(name) and models.voice_file(self.home, name).is_file()

    def synthesizer(self, voice: str) -> Synthesizer:
        from jarvis.speech.piper import Piper

        return Piper(models.voice_file(self.home, voice), self.settings.voice.speed)

    def mind(self) -> Mind:
        from jarvis.brain.mind import Brain

        return Brain(self.home)
