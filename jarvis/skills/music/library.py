"""The index of the music folders. It is a cache: the files are the truth."""

import math
import re
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from jarvis.core import soul
from jarvis.core.home import Home
from jarvis.memory import index
from jarvis.settings import Settings
from jarvis.skills.music import names, tracks
from jarvis.skills.music.names import Key
from jarvis.skills.music.settings import Music
from jarvis.skills.music.tracks import Track

T = TypeVar("T")
Tag = Literal["title", "artist", "album", "genre", "playlist"]

MOST_TRACKS = 1_000_000
STILL_ADDING_SECONDS = 10
BATCH_TRACKS = 200
MOST_OF_A_GENRE = 1000
MOST_NEAR_NAMES = 12

_COLUMNS = ", ".join(Track._fields)
_TAG_OF_COLUMN: dict[str, Tag] = {
    "title": "title", "artist": "artist", "album_artist": "artist", "album": "album", "genre": "genre",
    "playlist": "playlist",
}  # fmt: skip
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS tracks ({_COLUMNS}, stamp, UNIQUE (path));
CREATE TABLE IF NOT EXISTS names (tag, name, spelling, sound, best_fit, UNIQUE (tag, name, spelling));
CREATE INDEX IF NOT EXISTS by_spelling ON names (spelling);
CREATE INDEX IF NOT EXISTS by_sound ON names (sound);
CREATE INDEX IF NOT EXISTS by_length ON names (tag, length(spelling), spelling, sound);
{";".join(f"CREATE INDEX IF NOT EXISTS by_{column} ON tracks ({column})" for column in _TAG_OF_COLUMN)}"""


class Named(NamedTuple):
    tag: Tag
    name: str
    fit: float


@dataclass(frozen=True)
class Library:
    home: Home
    folders: tuple[Path, ...]
    language: str
    """In which names are sounded out."""

    @classmethod
    def of(cls, home: Home, settings: Settings) -> "Library":
        return cls(home, tuple(settings.of(Music).paths), soul.load(home).language)

    @property
    def _path(self) -> Path:
        return self.home.state / "index" / f"music-1-{self.language}.sqlite"

    def _consult(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return index.consult(self.home, self._path.stem, _SCHEMA, work)

    def _rows(self, query: str, *values: object) -> list[Any]:
        """With no index there are none, and none is made."""
        return self._consult(lambda database: database.execute(query, values).fetchall()) if self.exists() else []

    def refresh(self, seconds: float = math.inf) -> bool:
        """Reads what is new or changed, and says whether that was done in time. What was read is kept either way."""
        deadline, unseen = time.monotonic() + seconds, dict(self._rows("SELECT path, stamp FROM tracks"))
        seen: set[bytes] = set()
        batch: list[tuple[Track, str]] = []
        was_changed = False
        for folder in self.folders:
            for path, stamp in tracks.walk(folder):
                if time.monotonic() > deadline:
                    self._add(batch)
                    return False
                if path in seen or len(seen) == MOST_TRACKS:
                    continue
                seen.add(path)
                if (known := unseen.pop(path, None)) != stamp:
                    was_changed |= bool(known)
                    batch.append((tracks.read(path, folder), stamp))
                if len(batch) == BATCH_TRACKS:
                    self._add(batch)
                    batch = []
        self._add(batch)
        absent = tuple(bytes(folder) + b"/" for folder in self.absent_folders())
        if (gone := [(path,) for path in unseen if not path.startswith(absent)]) or was_changed:
            self._consult(lambda database: _remove(database, gone))
        return True

    def exists(self) -> bool:
        return self._path.exists()

    def stamp(self) -> str:
        return index.stamp(self._path)

    def is_behind(self) -> bool:
        """Whether tracks are still being added. Looking through many that have not changed also takes time."""
        return self.exists() and time.time() - self._path.stat().st_mtime < STILL_ADDING_SECONDS

    def absent_folders(self) -> list[Path]:
        """Missing or empty, as one is that isn't mounted. Their tracks stay in the index."""
        return [folder for folder in self.folders if not folder.is_dir() or not any(folder.iterdir())]

    def _add(self, batch: list[tuple[Track, str]]) -> None:
        tagged = {(tag, getattr(track, column)) for track, _ in batch for column, tag in _TAG_OF_COLUMN.items()}
        keyed = [
            (tag, name, *names.key(way, self.language), fit)
            for tag, name in tagged
            for way, fit in sorted(_ways_to_say(tag, name).items(), key=lambda each: -each[1])
        ]

        def write(database: sqlite3.Connection) -> None:
            database.executemany("REPLACE INTO tracks VALUES (?,?,?,?,?,?,?,?,?)", [(*t, stamp) for t, stamp in batch])
            database.executemany("INSERT OR IGNORE INTO names VALUES (?,?,?,?,?)", keyed)

        if batch:
            self._consult(write)

    def size(self) -> int:
        return sum(count for (count,) in self._rows("SELECT count(*) FROM tracks WHERE playlist = ''"))

    def named(self, said: str, tags: Sequence[Tag], *, nearly: bool = False) -> list[Named]:
        """The names that are spelled or sound like this, and with `nearly` those that come close."""
        if not self.exists():
            return []
        key = names.key(said, self.language)
        spellings, sounds = self._near(key, tags) if nearly else ([key.spelling], [key.sound])
        query = f"SELECT * FROM names WHERE spelling IN ({_marks(spellings)}) OR sound IN ({_marks(sounds)})"
        found = (
            Named(tag, name, names.likeness(key, Key(spelling, sound)) * best_fit)
            for tag, name, spelling, sound, best_fit in self._rows(query, *spellings, *sounds)
            if tag in tags
        )
        return [each for each in found if each.fit >= names.WORTH_ASKING]

    def _near(self, key: Key, tags: Sequence[Tag]) -> tuple[list[str], list[str]]:
        from rapidfuzz import process
        from rapidfuzz.distance.Levenshtein import normalized_similarity

        size, stamp = len(key.spelling), self.stamp()
        lengths = range(math.floor(size * names.WORTH_ASKING), math.ceil(size / names.WORTH_ASKING) + 1)
        near: tuple[list[str], list[str]] = [], []
        for side, (said, found) in enumerate(zip(key, near, strict=True)):
            every = [each for tag in tags for length in lengths for each in _keys(self, stamp, tag, length)[side]]
            best = process.extract(
                said, every, scorer=normalized_similarity, score_cutoff=names.WORTH_ASKING, limit=MOST_NEAR_NAMES
            )
            found += [each for each, *_ in best]
        return near

    def tracks_of(self, tag: Tag, name: str) -> list[Track]:
        """Album by album, each in its order. Of a genre, some at random."""
        either = " OR ".join(f"{column} = ?1" for column, its in _TAG_OF_COLUMN.items() if its == tag)
        order = f"random() LIMIT {MOST_OF_A_GENRE}" if tag == "genre" else "album, place, path"
        query = f"SELECT {_COLUMNS} FROM tracks WHERE {either} ORDER BY {order}"
        return [Track(*row) for row in self._rows(query, name)]

    def playlists(self) -> list[Track]:
        return [Track(*row) for row in self._rows(f"SELECT {_COLUMNS} FROM tracks WHERE playlist > ''")]

    def at_random(self, count: int) -> list[Track]:
        chosen = "SELECT rowid FROM tracks WHERE playlist = '' ORDER BY random() LIMIT ?"
        return [Track(*row) for row in self._rows(f"SELECT {_COLUMNS} FROM tracks WHERE rowid IN ({chosen})", count)]

    def artists(self, count: int) -> list[str]:
        """Those with the most tracks."""
        query = "SELECT artist FROM tracks WHERE artist != '' GROUP BY artist ORDER BY count(*) DESC LIMIT ?"
        return [artist for (artist,) in self._rows(query, count)]


@lru_cache(maxsize=256)
def _keys(library: Library, stamp: str, tag: Tag, length: int) -> list[list[str]]:
    """The spellings and the sounds of that length. One string each, which is many times quicker than rows."""
    query = "SELECT group_concat(spelling, ' '), group_concat(sound, ' ') FROM names WHERE tag=? AND length(spelling)=?"
    return [(joined or "").split() for row in library._rows(query, tag, length) or [("", "")] for joined in row]


def _ways_to_say(tag: Tag, name: str) -> dict[str, float]:
    if tag == "genre":
        return dict.fromkeys(filter(str.strip, (name, *re.split("[;,/]", name))), names.SAME)
    return names.ways_to_say(name, is_artist=tag == "artist")


def _marks(values: Sequence[object]) -> str:
    return ",".join("?" * len(values))


def _remove(database: sqlite3.Connection, paths: Iterable[tuple[bytes]]) -> None:
    database.executemany("DELETE FROM tracks WHERE path = ?", paths)
    for tag in set(_TAG_OF_COLUMN.values()):
        used = " UNION ".join(f"SELECT {column} FROM tracks" for column, its in _TAG_OF_COLUMN.items() if its == tag)
        database.execute(f"DELETE FROM names WHERE tag = ? AND name NOT IN ({used})", (tag,))
