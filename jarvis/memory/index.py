"""The SQLite caches behind recall and search. They hold nothing that the files don't, so damage costs a rebuild."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from jarvis.core import files
from jarvis.core.home import Home
from jarvis.memory.matching import key_words

T = TypeVar("T")

TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"
MOST_QUERY_WORDS = 32


def consult(home: Home, name: str, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    """Runs `work` on a cache. The name carries the version of the schema."""
    path = files.make_folder(home.state / "index") / f"{name}.sqlite"

    def attempt() -> T:
        if not path.exists():
            # Closing any descriptor of a database drops this process's locks on it, so only a new one is opened.
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
        with closing(sqlite3.connect(path, timeout=5)) as database, database:
            database.executescript("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;")
            if not database.execute("PRAGMA user_version").fetchone()[0]:
                database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = 1; COMMIT")
            return work(database)

    try:
        return attempt()
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_FULL")):
            raise
    for damaged in (path, Path(f"{path}-journal")):
        damaged.unlink(missing_ok=True)
    return attempt()


def query_words(query: str, language: str) -> list[str]:
    return [*dict.fromkeys(key_words(query[:2000], language))][:MOST_QUERY_WORDS]


def any_word(query: str, language: str) -> str:
    """An FTS5 query for any of the key words. They are quoted, so nothing in them is syntax."""
    return " OR ".join(f'"{word}"' for word in query_words(query, language)) or '""'


def stamp(path: Path) -> str:
    """Differs after any edit, even one that puts the old modification time back."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return "missing"
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
