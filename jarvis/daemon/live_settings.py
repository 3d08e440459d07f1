"""The settings and the soul as they are now. A bad edit keeps the last good ones."""

from dataclasses import replace
from pathlib import Path

from jarvis import settings
from jarvis.core import soul
from jarvis.core.errors import JarvisError, explain
from jarvis.core.home import Home
from jarvis.settings import Settings
from jarvis.stages.parts import Parts


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Changes whenever the file does."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


class LiveSettings:
    def __init__(self, home: Home, kind: type[Parts] = Parts, files: tuple[Path, Path] | None = None) -> None:
        self.home = home
        self._stamps = self._look()
        self.soul = soul.load(home)
        self.parts = kind(home, settings.load(home), self.soul.voice, files, self.soul.languages)
        self.problem: str | None = None
        self.outdated: set[str] = set()
        """The processes that still run on earlier settings."""

    @property
    def settings(self) -> Settings:
        return self.parts.settings

    def _look(self) -> tuple[object, ...]:
        return stamp(self.home.settings_file), stamp(self.home.soul_file), stamp(self.home.keys_file)

    def refresh(self) -> None:
        if (stamps := self._look()) == self._stamps:
            return
        if stamps[-1] != self._stamps[-1]:
            self.outdated.add("brain")
        self._stamps = stamps
        try:
            new_soul, new_settings = soul.load(self.home), settings.load(self.home)
        except (JarvisError, OSError) as error:
            self.problem = explain(error) if isinstance(error, OSError) else str(error)
            return
        before = _loaded_from(self.parts)
        self.soul, self.problem = new_soul, None
        self.parts = replace(self.parts, settings=new_settings, voice=new_soul.voice, languages=new_soul.languages)
        self.outdated |= {name for name, source in _loaded_from(self.parts).items() if source != before[name]}


def _loaded_from(parts: Parts) -> dict[str, object]:
    now, ears = parts.settings, parts.settings.ears
    return {
        "audio": (now.audio, ears.wake_engine, ears.wake_model, ears.wake_threshold),
        "stt": now.stt,
        "brain": now.brain,
        "voice": (now.voice, parts.voices),
    }
