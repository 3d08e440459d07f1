"""Where `jarvis setup` puts each model. Looking here never touches the network."""

from collections.abc import Sequence
from pathlib import Path

from jarvis.core.home import Home

AUTO, PARAKEET = "auto", "parakeet"
PARAKEET_NAME = "parakeet-tdt-0.6b-v3"
PARAKEET_LANGUAGES = frozenset({
    "bg", "cs", "da", "de", "el", "en", "es", "et", "fi", "fr", "hr", "hu", "it",
    "lt", "lv", "mt", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "uk",
})  # fmt: skip


def parakeet_folder(home: Home) -> Path:
    return home.models / PARAKEET_NAME


def hears_with_parakeet(home: Home, model: str, languages: Sequence[str]) -> bool:
    """`model` is the setting."""
    is_there = (parakeet_folder(home) / "encoder.onnx").is_file()
    return model == PARAKEET or (model == AUTO and is_there and PARAKEET_LANGUAGES.issuperset(languages))


def smart_turn_file(home: Home) -> Path:
    return home.models / "smart-turn" / "smart-turn-v3.2-cpu.onnx"


def whisper_name(model: str) -> str:
    """The Whisper that the setting calls for. Parakeet has one beside it, for a second opinion."""
    return "base" if model in (AUTO, PARAKEET) else model


def whisper_folder(home: Home, model: str) -> Path:
    """`model` is a size ("base"), the hub name of a CTranslate2 model ("owner/name") or a folder."""
    if model.startswith(("/", "~", ".")):
        return home.config / Path(model).expanduser()
    return home.models / (model.replace("/", "--") if "/" in model else f"whisper-{model}")


def voice_file(home: Home, voice: str) -> Path:
    """`voice` is a Piper name ("en_US-john-medium") or an .onnx file. Its .onnx.json lies beside it."""
    if voice.endswith(".onnx"):
        return home.config / Path(voice).expanduser()
    return home.models / "voices" / f"{voice}.onnx"


def voice_halves(voice: Path) -> tuple[Path, Path]:
    """The planner and the vocoder that a downloaded voice is cut into."""
    return voice.with_suffix(".planner.onnx"), voice.with_suffix(".vocoder.onnx")


def embedding_folder(home: Home, language: str = "en") -> Path:
    """Holds model.onnx and tokenizer.json. The model for other languages needs six times the memory."""
    return home.models / ("all-MiniLM-L6-v2" if language == "en" else "paraphrase-multilingual-MiniLM-L12-v2")
