"""A file of lines that Jarvis and its owner both edit. Only the lines that a change names are touched."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.shared_file import SharedFile
from jarvis.memory import additions


class Step(NamedTuple):
    """One line changed. `old` is None for an insertion, and `new` for a removal."""

    place: int
    old: str | None
    new: str | None

    def inverse(self) -> "Step":
        return Step(self.place, self.new, self.old)


Watcher = Callable[[Path], AbstractContextManager[list[Step]]]
"""Is entered around a change to that file, and before its lock. The steps go into its list once they are on disk."""


def watched(path: Path, watcher: Watcher | None) -> AbstractContextManager[list[Step]]:
    return watcher(path) if watcher else nullcontext([])


class Sheet:
    """Changes made through the methods are steps that can be undone. Upkeep edits `lines` itself."""

    def __init__(self, path: Path, limit_bytes: int) -> None:
        self.path = path
        self._file = SharedFile(path, limit_bytes)
        self.lines = [*self._file.lines]
        self.steps: list[Step] = []

    def insert(self, place: int, line: str) -> None:
        self.lines.insert(place, line)
        self.steps.append(Step(place, None, line))

    def replace(self, place: int, line: str) -> None:
        if line != self.lines[place]:
            self.steps.append(Step(place, self.lines[place], line))
            self.lines[place] = line

    def remove(self, place: int) -> None:
        self.steps.append(Step(place, self.lines.pop(place), None))

    def replay(self, step: Step) -> None:
        """Takes a step on lines that may have moved since. Raises LookupError when its line is gone."""
        if step.old is None:
            self.insert(min(step.place, len(self.lines)), step.new or "")
            return
        if not (places := [place for place, line in enumerate(self.lines) if line == step.old]):
            raise LookupError(step.old)
        place = min(places, key=lambda place: abs(place - step.place))
        if step.new is None:
            self.remove(place)
        else:
            self.replace(place, step.new)

    def save(self) -> None:
        self._file.save(self.lines)


@contextmanager
def editing(path: Path, limit_bytes: int, watcher: Watcher | None = None) -> Iterator[Sheet]:
    """Saves the whole change on leaving, or none of it after an exception."""
    with watched(path, watcher) as steps, files.locked(path):
        sheet = Sheet(path, limit_bytes)
        before, saved_at = [*sheet.lines], additions.saved_at(path)
        yield sheet
        sheet.save()
        if path.suffix == ".md" and sheet.lines != before:
            asked_for = [step.new for step in sheet.steps if watcher and step.old is None and step.new]
            with suppress(OSError, JarvisError):  # The change itself is made.
                additions.note(path, before, sheet.lines, asked_for, saved_at)
        steps += sheet.steps


def checked_line(text: str, what: str, limit: int) -> str:
    """Text that can't spill into the next line of a file."""
    if len(text) > limit:
        raise JarvisError(f"{what} can have {limit:,} characters at most: shorten it.")
    if not (line := " ".join(text.replace("\0", " ").split())):
        raise JarvisError(f"{what} can't be empty: say what it is about.")
    return line
