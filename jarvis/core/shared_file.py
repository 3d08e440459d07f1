"""Changing a file that its owner may be saving in the same instant. An editor takes no lock.

The new version trades places with the old one in one step, so what was really replaced is at hand. If that is not what
was read, both edits are merged, and the merge is put in place in the same way.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.line_change import LineChange
from jarvis.core.swaps import Swaps


class SharedFile:
    """The lines as they were read. Reading writes nothing."""

    def __init__(self, path: Path, limit_bytes: int) -> None:
        self.path = path
        self._limit_bytes = limit_bytes
        self._data = files.read_bytes(path, limit_bytes)
        self.lines: Sequence[str] = self._split(self._data)

    def save(self, lines: Sequence[str]) -> None:
        """Keeps the file's mode, its links, and the very bytes of each line that stays."""
        if lines == self.lines:
            return
        with Swaps(self.path.resolve()) as swaps:
            on_disk = swaps.current()
            if on_disk != self._data and not LineChange(self.lines, lines).removed <= set(self._split(on_disk)):
                raise JarvisError(f"{self.path.name} was being edited just then, so I left it alone: try again.")
            if on_disk == self._data:
                swaps.install(self._join(lines, on_disk), in_place_of=on_disk)
            self._settle(swaps, lines)
            swaps.sync()

    def _settle(self, swaps: Swaps, lines: Sequence[str]) -> None:
        """Merges until the file has held every edit for as long as it is to be watched."""
        changes: list[LineChange] = []
        checked = swaps.installed
        while True:
            surprises, is_final = swaps.surprises()
            on_disk = swaps.current()
            if surprises or on_disk != checked:
                swaps.note_edit()
                changes = changes or [LineChange(self.lines, lines)]
                for known, found, _ in surprises:
                    # A save that began earlier lacks the lines added since, and doesn't mean to remove them.
                    added = set[str]().union(*(change.added for change in changes))
                    changes.append(LineChange(self._split(known), self._split(found), sparing=added))
                # The merge starts from the owner's newest version, so that it keeps their order and layout.
                swapped_out = surprises and surprises[-1].is_latest and on_disk == swaps.installed
                merged = self._split(newest := surprises[-1].found if swapped_out else on_disk)
                for change in changes:
                    merged = change.made_on(merged)
                checked = on_disk
                if merged != self._split(on_disk):
                    swaps.install(checked := self._join(merged, newest), in_place_of=on_disk)
                    continue
            if is_final and not surprises:
                return
            swaps.pause()

    def _split(self, data: bytes) -> list[str]:
        text = files.decode(data, self.path)
        if "\0" in text[:16]:  # Further on it is a crash's leftover, and spoils one line only.
            raise JarvisError(f"{self.path} is not plain text: save it as UTF-8, or move it away.")
        return text.removesuffix("\n").split("\n") if text else []

    def _join(self, lines: Sequence[str], like: bytes) -> bytes:
        text, encoding = files.decode_exactly(like, self.path)
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        parts = re.split(r"(\r\n?|\n)", text.removeprefix(mark))
        endings: dict[str, list[str]] = defaultdict(list)
        for line, ending in reversed([*zip(parts[::2], parts[1::2], strict=False)]):
            endings[line].append(ending)
        usual = parts[1] if len(parts) > 1 else "\n"
        text = mark + "".join(line + (endings[line].pop() if endings[line] else usual) for line in lines)
        try:
            data = text.encode(errors="replace").decode().encode(encoding)
        except UnicodeEncodeError as error:
            lacks = f"is in an old encoding, which has no {text[error.start]!r}"
            raise JarvisError(f"{self.path} {lacks}: save it as UTF-8, and ask again.") from None
        return files.within_limit(data, self.path, self._limit_bytes)


def rewrite(path: Path, limit_bytes: int, change: Callable[[str], str]) -> None:
    """Saves the text that `change` makes of the file's."""
    with files.locked(path):
        file = SharedFile(path, limit_bytes)
        text = change("".join(f"{line}\n" for line in file.lines))
        file.save(text.removesuffix("\n").split("\n") if text else [])
