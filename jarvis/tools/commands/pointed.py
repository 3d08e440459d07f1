"""The files that the user has pointed at: by naming them in their own words, or by a yes."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from jarvis.core import files
from jarvis.tools import own_words
from jarvis.tools.base import Context
from jarvis.tools.permissions import PEOPLE

YES_LASTS_SECONDS = 1800
"""So that the second part of a document, or a second question about it, needs no second yes."""


class Pointed:
    """For one call."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._path = context.home.run / "opened.json"

    def at(self, path: str) -> bool:
        """Words that name only a folder, or a file without its extension, could be chance, and open nothing."""
        if path in self._agreed:
            return True
        if _plain(os.path.basename(path)) not in self._words:
            return False
        parts = Path(path).parts
        spellings = [os.path.join(*parts[start:]) for start in range(len(parts))]
        if Path(path).is_relative_to(home := os.path.realpath(Path.home())):
            spellings += [f"{start}/{Path(path).relative_to(home)}" for start in ("~", ".", Path.home())]
        named = "|".join(re.escape(_plain(each)) for each in spellings if re.search(r"/|\w\.\w", each))
        return bool(re.search(rf"(?<![\w./~-])(?:{named})(?![\w/-]|\.\w)", self._words))

    def note_yes(self, paths: Iterable[str]) -> None:
        if new := dict.fromkeys(paths, self._context.now().timestamp()):
            with files.locked(self._path):
                files.replace(self._path, json.dumps(self._recent() | new))

    @cached_property
    def _words(self) -> str:
        said = "\n".join(own_words.lately(self._context))
        return _plain(re.sub(r"file://(\S+)", lambda address: unquote(address[1]), said))

    @cached_property
    def _agreed(self) -> dict[str, float]:
        return self._recent() if self._context.caller in PEOPLE else {}

    def _recent(self) -> dict[str, float]:
        now = self._context.now().timestamp()
        return {path: at for path, at in files.read_json(self._path).items() if 0 <= now - at < YES_LASTS_SECONDS}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
