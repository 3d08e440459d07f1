"""Keyword search over a folder of Markdown files, a passage at a time."""

import hashlib
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.memory import index

LIMIT_BYTES = 4 * files.MEGABYTE
PASSAGE_CHARACTERS = 1000

_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp TEXT, first INTEGER, last INTEGER);
    CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(name, heading, text, {index.TOKENIZER})
"""

log = logging.getLogger(__name__)


class Hit(NamedTuple):
    path: Path
    heading: str
    """The headings above the passage, as "tar > Options"."""
    text: str


def search_folder(home: Home, folder: Path, query: str, limit: int = 5, language: str = "en") -> list[Hit]:
    """The best passages of the .md and .txt files under `folder`. Only files that have changed are read."""

    def work(database: Connection) -> list[Hit]:
        _follow(database, folder)
        rows = database.execute(
            "SELECT name, heading, text FROM passages WHERE passages MATCH ? ORDER BY bm25(passages, 2, 4, 1) LIMIT ?",
            [index.any_word(query, language), limit],
        )
        return [Hit(folder / name, heading, text) for name, heading, text in rows]

    name = hashlib.blake2s(os.fsencode(folder), digest_size=4).hexdigest()
    # The first version's index would keep the text of files that are deleted from now on.
    (home.state / "index" / f"{folder.name}-{name}-1.sqlite").unlink(missing_ok=True)
    return index.consult(home, f"{folder.name}-{name}-2", _SCHEMA, work)


def too_large(folder: Path) -> list[Path]:
    """Those that a search passes over."""
    return [path for path in documents(folder) if path.stat().st_size > LIMIT_BYTES]


def _follow(database: Connection, folder: Path) -> None:
    present = {str(path.relative_to(folder)): index.stamp(path) for path in documents(folder)}
    indexed = dict(database.execute("SELECT name, stamp FROM files"))
    if present == indexed:
        return
    database.execute("BEGIN IMMEDIATE")  # Or two processes could give out the same row numbers.
    last = database.execute("SELECT coalesce(max(last), 0) FROM files").fetchone()[0]
    for name in sorted({name for name, _ in present.items() ^ indexed.items()}):
        # By row number: to find a file's passages by its name, FTS5 would read them all.
        for span in database.execute("SELECT first, last FROM files WHERE name = ?", [name]).fetchall():
            database.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", span)
            database.execute("DELETE FROM files WHERE name = ?", [name])
        if name in present:
            rows = [(row, name, *passage) for row, passage in enumerate(_passages(_read(folder / name)), last + 1)]
            database.executemany("INSERT INTO passages (rowid, name, heading, text) VALUES (?, ?, ?, ?)", rows)
            database.execute("INSERT INTO files VALUES (?, ?, ?, ?)", [name, present[name], last + 1, last + len(rows)])
            last += len(rows)


def documents(folder: Path) -> Iterator[Path]:
    """No symlink is followed, since it could lead to a secret."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            readable = path.suffix.lower() in (".md", ".markdown", ".txt") and not re.search(
                "[\ud800-\udfff]", str(path)
            )
            if readable and path.is_file() and not path.is_symlink():
                yield path


def _read(path: Path) -> str:
    try:
        return files.read_text(path, LIMIT_BYTES)
    except (JarvisError, OSError) as error:
        log.warning("Not searching %s: %s", path, error)
        return ""


def _passages(text: str) -> Iterator[tuple[str, str]]:
    headings: dict[int, str] = {}
    body: list[str] = []
    in_code = False
    for line in text.split("\n"):
        in_code ^= line.startswith("```")
        if in_code or not (heading := re.match(r"(#{1,6}) +(\S.*)", line)):
            body.append(line)
            continue
        yield from _section(headings, body)
        level, body = len(heading[1]), []
        headings = {above: title for above, title in headings.items() if above < level} | {level: heading[2][:200]}
    yield from _section(headings, body) or ([(" > ".join(headings.values()), "")] if headings else [])


def _section(headings: dict[int, str], body: list[str]) -> list[tuple[str, str]]:
    """Cut at a paragraph where one is near, else at a line, else at a word."""
    text, start, passages = "\n".join(body).strip(), 0, []
    while start < len(text):
        end = start + PASSAGE_CHARACTERS
        if end < len(text):
            cuts = (text.rfind(gap, start + PASSAGE_CHARACTERS // 3, end) for gap in ("\n\n", "\n", " "))
            end = next((cut for cut in cuts if cut > 0), end)
        passages.append((" > ".join(headings.values()), text[start:end].strip()))
        start = end
    return passages
