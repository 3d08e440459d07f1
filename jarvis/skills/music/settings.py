"""The [music] section of config.toml."""

import os
import re
from pathlib import Path

from pydantic import Field, field_validator

from jarvis.core import files, places
from jarvis.settings.section import Section
from jarvis.settings.services import Address


class Music(Section):
    folders: list[str] | None = Field(None, max_length=50)
    """Where the music is. By default, the desktop's music folder."""
    radio_browser: Address = ""
    """Where other stations are looked up. `jarvis connect radio` sets it."""

    @field_validator("folders", mode="before")
    @classmethod
    def _may_be_one(cls, folders: object) -> object:
        return [folders] if isinstance(folders, str) else folders

    @field_validator("folders")
    @classmethod
    def _are_whole_paths(cls, folders: list[str] | None) -> list[str] | None:
        if not all(folder.startswith(("/", "~")) for folder in folders or ()):
            raise ValueError('write whole paths, such as "~/Music"')
        return folders

    @property
    def paths(self) -> list[Path]:
        if self.folders is None:
            return _desktops_folder()
        return [Path(os.path.expanduser(folder)) for folder in self.folders]


def _desktops_folder() -> list[Path]:
    user = Path(places.user_folder(os.environ))
    listed = files.read_state(Path(os.environ.get("XDG_CONFIG_HOME") or user / ".config", "user-dirs.dirs"), 65_536)
    named = re.search(r'^XDG_MUSIC_DIR="(.+)"', listed, re.MULTILINE)
    chosen = os.environ.get("XDG_MUSIC_DIR") or (named[1] if named else "$HOME/Music")
    folder = Path(chosen.replace("$HOME", str(user)))
    return [] if folder == user else [folder]  # That is how a desktop says that there is none.


SECTION = Music
