"""The files of memory/notes/."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from jarvis.core import files
from jarvis.core.errors import Problem
from jarvis.core.home import Home
from jarvis.memory import search
from jarvis.memory.matching import plain_words
from jarvis.memory.sheet import Step, Watcher, checked_line, editing, watched
from jarvis.memory.text import unused

LONGEST_NOTE_CHARACTERS = 32_000


@dataclass(frozen=True)
class Note:
    name: str
    title: str
    content: str
    written: date

    @property
    def text(self) -> str:
        """A dictated note's title is only its first words."""
        is_repeated = self.content.casefold().startswith(self.title.casefold())
        return self.content if is_repeated else ": ".join(filter(None, (self.title, self.content)))


def folder(home: Home) -> Path:
    return home.memory / "notes"


def create(home: Home, title: str, content: str, today: date, watcher: Watcher | None = None) -> Note:
    """Never replaces another note, whatever the title."""
    if len(content) > LONGEST_NOTE_CHARACTERS:
        raise Problem("notes.too_long", limit=LONGEST_NOTE_CHARACTERS)
    title = checked_line(title, "A title", 200)
    lines = [f"# {title}", "", *content.replace("\0", " ").encode(errors="replace").decode().strip().splitlines()]
    stem = f"{today}-{'-'.join(plain_words(title))[:50].strip('-') or 'note'}"
    with files.locked(folder(home)):
        path = unused(folder(home) / f"{stem}.md")
        with watched(path, watcher) as steps:
            files.replace(path, "\n".join(lines) + "\n")
            steps += [Step(place, None, line) for place, line in enumerate(lines)]
    return read(home, path)


def newest_first(home: Home) -> list[Path]:
    return sorted(search.documents(folder(home)), key=lambda path: (path.stat().st_mtime_ns, path.stem), reverse=True)


def read(home: Home, path: Path) -> Note:
    text = files.read_text(path, search.LIMIT_BYTES).strip()
    first, _, rest = text.partition("\n")
    title, content = (first.lstrip("# "), rest.strip()) if first.startswith("# ") else ("", text)
    return Note(str(path.relative_to(folder(home))), title, content, _written(path))


def _written(path: Path) -> date:
    """He names a note by its day, which outlasts a copy, a restore and an undo."""
    try:
        return date.fromisoformat(path.name[:10])
    except ValueError:
        return date.fromtimestamp(path.stat().st_mtime)


def delete(path: Path, watcher: Watcher | None) -> None:
    """Line by line, so that it can be undone."""
    with editing(path, search.LIMIT_BYTES, watcher) as sheet:
        for place in reversed(range(len(sheet.lines))):
            sheet.remove(place)
    path.unlink(missing_ok=True)
