"""The models that the settings call for, and how each is fetched."""

import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import psutil

from jarvis.core import files, models, soul, voices
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.install import hub, sentence_model

VOICE_NAME = re.compile(
    r"(?P<locale>(?P<family>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>x_low|low|medium|high)"
)
WHISPER_ALIASES = {"large": "large-v3", "turbo": "large-v3-turbo"}
PARAKEET_MEMORY_BYTES = 5_500_000_000
"""What the kernel leaves of 6 GB."""
PARAKEET_DISK_BYTES = 5_000_000_000

Fetch = Callable[[Path], list[Path]]
"""Works in the folder it is given, and returns the finished files."""


@dataclass(frozen=True)
class Model:
    title: str
    folder: Path
    needs: tuple[str, ...]
    """Its files. The first is put in place last, so a model is never there in part."""
    fetch: Fetch | None
    """None for the owner's own files, and for a name that can't be a model's."""
    advice: str
    """What to do when there is no such model."""
    optional: bool = False
    size: str = ""
    """Of a large one."""

    @property
    def workshop(self) -> Path:
        """Where it is made."""
        return self.folder.with_name(f".unfinished-{self.folder.name}")

    def is_there(self) -> bool:
        return all((self.folder / name).is_file() and (self.folder / name).stat().st_size for name in self.needs)

    def install(self) -> None:
        workshop = self.workshop
        if not self.fetch:
            raise JarvisError(f"There is no {self.folder / self.needs[0]} with its other files: {self.advice}.")
        try:
            made = self.fetch(files.make_folder(workshop))
        except hub.NoSuchModel as error:
            shutil.rmtree(workshop)
            raise JarvisError(f"{error}: {self.advice}.") from None
        for path in sorted(made, key=lambda path: path.name == self.needs[0]):
            path.replace(files.make_folder(self.folder) / path.name)
        shutil.rmtree(workshop)


def wanted(home: Home, stt_model: str, who: soul.Soul) -> list[Model]:
    """Under "auto", Parakeet is among them only once it is there."""
    usual = [_whisper(home, models.whisper_name(stt_model)), *_voices(home, who), *_embeddings(home)]
    large = parakeet(home, optional=stt_model != models.PARAKEET)
    return [*usual, large] if not large.optional or (stt_model == models.AUTO and large.is_there()) else usual


def parakeet(home: Home, *, optional: bool = True) -> Model:
    graphs = (f"{name}.{kind}" for name in ("encoder", "predictor", "joint") for kind in ("onnx", "bin"))
    needs, advice = (*graphs, "tokenizer.json"), "run `jarvis setup` again later"
    size = "2.5 GB to download, and 1.3 GB once converted"
    return Model("Parakeet", models.parakeet_folder(home), needs, _fetch_parakeet, advice, optional, size)


def why_not_parakeet(home: Home, languages: Sequence[str]) -> str | None:
    """Why it does not suit this machine, if it doesn't."""
    if unknown := set(languages) - models.PARAKEET_LANGUAGES:
        return f"it does not know the language {min(unknown)}"
    if psutil.virtual_memory().total < PARAKEET_MEMORY_BYTES:
        return "it needs 6 GB of memory"
    begun = sum(path.stat().st_size for path in parakeet(home).workshop.rglob("*"))
    if shutil.disk_usage(home.models).free + begun < PARAKEET_DISK_BYTES:
        return f"it needs 5 GB free in {home.models} while it is converted"
    return None


def _fetch_parakeet(workshop: Path) -> list[Path]:
    from jarvis.install.convert_parakeet import convert

    repository = f"nvidia/{models.PARAKEET_NAME}"
    hub.download(repository, ("config.json", "tokenizer.json"), workshop)
    hub.download_large(repository, "model.safetensors", workshop)
    try:
        convert(workshop, workshop / "converted")
    except OSError:
        raise
    except Exception as error:  # Neither safetensors nor ONNX Runtime has a base for its errors.
        shutil.rmtree(workshop)
        raise JarvisError(f"{repository} could not be converted ({error}): upgrade Jarvis.") from error
    return [*(workshop / "converted").iterdir(), workshop / "tokenizer.json"]


def smart_turn(home: Home) -> Model:
    file = models.smart_turn_file(home)

    def fetch(workshop: Path) -> list[Path]:
        hub.download("pipecat-ai/smart-turn-v3", (file.name,), workshop)
        return [workshop / file.name]

    return Model("Smart Turn", file.parent, (file.name,), fetch, "run `jarvis setup` again later", optional=True)


def _whisper(home: Home, name: str) -> Model:
    folder = models.whisper_folder(home, name)
    fetch = partial(_fetch_converted if "/" in name else _fetch_and_convert, name)
    return Model(
        f"Whisper {name}",
        folder,
        ("model.bin", "config.json", "tokenizer.json"),
        None if name.startswith(("/", "~", ".")) else fetch,
        "set model under [stt] in config.toml to auto, a size such as base, or a CTranslate2 model's name or folder",
    )


def _fetch_converted(repository: str, workshop: Path) -> list[Path]:
    extras = ("vocabulary.json", "vocabulary.txt", "preprocessor_config.json")
    hub.download(repository, ("config.json", "tokenizer.json", "model.bin"), workshop, optional=extras)
    return [path for path in workshop.iterdir() if path.is_file()]


def _fetch_and_convert(size: str, workshop: Path) -> list[Path]:
    from jarvis.install.convert import convert

    unchanged = ("tokenizer.json", "preprocessor_config.json")
    checkpoint = ("config.json", "generation_config.json", *unchanged, "model.safetensors")
    hub.download(f"openai/whisper-{WHISPER_ALIASES.get(size, size)}", checkpoint, workshop)
    convert(workshop, workshop / "converted")
    return [*(workshop / "converted").iterdir(), *(workshop / name for name in unchanged)]


def _voices(home: Home, who: soul.Soul) -> list[Model]:
    """Those that were picked for the owner may be done without."""
    named = voices.names_in(who.voice)
    return [replace(_voice(home, name), optional=name not in named) for name in who.voices.values() if name]


def _voice(home: Home, name: str) -> Model:
    file = models.voice_file(home, name)
    parts = VOICE_NAME.fullmatch(name)
    return Model(
        f"the voice {name}",
        file.parent,
        (file.name, f"{file.name}.json"),
        partial(_fetch_voice, parts) if parts else None,
        "set voice in SOUL.md to a Piper name such as en_US-john-medium, or to an .onnx file beside its .onnx.json",
    )


def _fetch_voice(parts: re.Match[str], workshop: Path) -> list[Path]:
    from jarvis.install.split_voice import cut

    stem = "/".join(parts.group("family", "locale", "speaker", "quality", 0))
    names = (f"{stem}.onnx.json", f"{stem}.onnx")
    hub.download("rhasspy/piper-voices", names, workshop)
    return [*(workshop / name for name in names), *cut(workshop / names[-1])]


def _embeddings(home: Home) -> list[Model]:
    others = [language for language in soul.load(home).languages if language != "en"]
    return [embedding(home, language) for language in ("en", *others[:1])]


def embedding(home: Home, language: str) -> Model:
    """English has a small one, and the other languages share one."""
    needs, advice = ("model.onnx", "tokenizer.json"), "run `jarvis setup` again later"
    folder = models.embedding_folder(home, language)
    if language == "en":
        return Model("search by meaning", folder, needs, _fetch_embedding, advice, optional=True)
    size = "480 MB to download, and 130 MB once converted"
    return Model("meaning in other languages", folder, needs, sentence_model.fetch, advice, True, size)


def _fetch_embedding(workshop: Path) -> list[Path]:
    hub.download("Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model_quantized.onnx"), workshop)
    return [workshop / "tokenizer.json", (workshop / "onnx/model_quantized.onnx").replace(workshop / "model.onnx")]
