"""Settings for hearing and speaking."""

from typing import Literal

from pydantic import Field

from jarvis.settings.section import Section


class Audio(Section):
    microphone: str = ""
    """Part of the microphone's name. Empty means the system's default."""
    speaker: str = ""
    """Part of the speaker's name. Empty means the system's default."""
    lead_in_seconds: float = Field(0.0, ge=0, le=2)
    """Near-silence played before a sound, for a speaker that swallows its start. Try 0.4."""
    chime: bool = True
    """The chime, and the quiet sound while an answer is slow."""
    duck: bool = True
    """Lowers music while he listens or speaks."""


class Ears(Section):
    wake_engine: Literal["openwakeword", "microwakeword"] = "openwakeword"
    """openwakeword often wakes on a bare "Jarvis". microwakeword is lighter, and wants the "hey"."""
    wake_model: str = ""
    """An openWakeWord .onnx file, for another word than "hey Jarvis"."""
    wake_threshold: float = Field(0.35, gt=0, lt=1)
    """Higher means fewer wakes, true and false. `jarvis doctor --mic` suggests one."""
    silence_seconds: float = Field(1.2, ge=0.3, le=10)
    """The silence that ends a request when its words don't tell that it is over."""
    followup_seconds: float = Field(6.0, ge=0, le=60)
    """How long he listens after a reply, with no wake word. 0 turns follow-ups off."""
    max_followups: int = Field(8, ge=0, le=100)
    """Requests in a row with no wake word."""
    barge_in: Literal["voice", "wake", "off"] = "voice"
    """What interrupts him: any speech (voice), only the wake word (wake), or only the button (off)."""
    barge_in_fallback: bool = True
    """If he hears himself, only the wake word interrupts him from then on."""
    push_to_talk: bool = False
    """The microphone opens only on a press."""


class Stt(Section):
    model: str = Field("auto", min_length=1)
    """What turns speech into words: auto, parakeet, or a Whisper's size, name or folder."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where Whisper runs: auto, cpu or cuda. A GPU that can't compute gives one notice, and the CPU is used."""
    words: list[str] = Field(default_factory=list, max_length=200)
    """Names that he should expect to hear, besides the words on your lists."""
    server: str = ""
    """A Wyoming server that hears in his place, as tcp://host:port."""


class Voice(Section):
    speed: float = Field(1.0, ge=0.5, le=2)
    """How fast he speaks, from 0.5 to 2."""
    server: str = ""
    """A Wyoming server that speaks in his place, as tcp://host:port."""
