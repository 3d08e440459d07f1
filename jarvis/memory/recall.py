"""Ranks the lines of a file by keywords and by meaning, through an index that follows the file."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from jarvis import languages
from jarvis.core.home import Home
from jarvis.memory import index

if TYPE_CHECKING:
    from jarvis.memory.embedding import MiniLM, Space

LEAST_COSINE = 0.1
KEYWORD_WEIGHT = 0.25
"""What having every word of the query adds to a cosine: enough for a name or a number to win among near equals."""
EMBEDDED_PER_SEARCH = 400
"""After a rebuild the rest waits for later searches or for `catch_up`, and is found by keywords meanwhile."""
CANDIDATES = 50

_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS source (stamp TEXT, edition INTEGER);
    CREATE TABLE IF NOT EXISTS lines (id INTEGER PRIMARY KEY AUTOINCREMENT, line TEXT, heading TEXT);
    CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY, vector BLOB);
    CREATE TABLE IF NOT EXISTS embedder (name TEXT);
    CREATE TABLE IF NOT EXISTS unembedded (id INTEGER PRIMARY KEY);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, heading, {index.TOKENIZER})
"""


@dataclass(frozen=True)
class Recall:
    home: Home
    path: Path
    read_lines: Callable[[], dict[str, str]]
    """Each line with its heading."""
    text_of: Callable[[str], str]

    def search(self, query: str, limit: int, language: str) -> list[tuple[str, str]]:
        """The best lines, each with its heading."""

        def work(database: Connection) -> list[tuple[str, str]]:
            self._follow_file(database)
            self._embed(database, EMBEDDED_PER_SEARCH)
            scores = self._by_meaning(database, query, max(limit, CANDIDATES))
            for number, share in _by_keywords(database, query, language).items():
                scores[number] = scores.get(number, LEAST_COSINE) + KEYWORD_WEIGHT * share
            best = [number for _, number in heapq.nlargest(limit, zip(scores.values(), scores, strict=True))]
            return [row for n in best for row in database.execute("SELECT line, heading FROM lines WHERE id = ?", [n])]

        return index.consult(self.home, "facts-1", _SCHEMA, work)

    def catch_up(self) -> None:
        def work(database: Connection) -> None:
            self._follow_file(database)
            while self._embed(database, 50):
                pass

        index.consult(self.home, "facts-1", _SCHEMA, work)

    def purge(self) -> None:
        """FTS5 keeps the words of a deleted line until it merges its segments."""

        def work(database: Connection) -> None:
            self._follow_file(database)
            database.execute("INSERT INTO words (words) VALUES ('optimize')")

        index.consult(self.home, "facts-1", _SCHEMA, work)

    def _follow_file(self, database: Connection) -> None:
        stamp = index.stamp(self.path)
        if database.execute("SELECT stamp FROM source").fetchall() == [(stamp,)]:
            return
        with database:
            database.execute("DELETE FROM source")
            database.execute("INSERT INTO source VALUES (?, random())", [stamp])
            lines = self.read_lines()
            for number, line, heading in database.execute("SELECT id, line, heading FROM lines").fetchall():
                if lines.get(line) == heading:
                    del lines[line]
                    continue
                for table in ("lines", "vectors", "unembedded", "words"):
                    database.execute(f"DELETE FROM {table} WHERE rowid = ?", [number])
            for line, heading in lines.items():
                number = database.execute("INSERT INTO lines VALUES (NULL, ?, ?)", [line, heading]).lastrowid
                database.execute("INSERT INTO unembedded VALUES (?)", [number])
                database.execute(
                    "INSERT INTO words (rowid, text, heading) VALUES (?, ?, ?)", [number, self.text_of(line), heading]
                )

    def _embed(self, database: Connection, most: int) -> bool:
        """Whether any was done. The model runs outside the transaction, so it holds up no other process."""
        if not database.execute("SELECT 1 FROM lines LIMIT 1").fetchall() or not (model := self._model()):
            return False
        if database.execute("SELECT name FROM embedder").fetchall() != [(model.name,)]:
            with database:  # One model's vectors mean nothing to another.
                database.execute("DELETE FROM embedder")
                database.execute("INSERT INTO embedder VALUES (?)", [model.name])
                database.execute("DELETE FROM vectors")
                database.execute("INSERT OR IGNORE INTO unembedded SELECT id FROM lines")
        waiting = database.execute(
            "SELECT id, line FROM unembedded JOIN lines USING (id) ORDER BY id DESC LIMIT ?", [most]
        ).fetchall()
        if not waiting:
            return False
        vectors = [(model.embed(self.text_of(line)), number) for number, line in waiting]
        with database:
            database.executemany("INSERT OR REPLACE INTO vectors SELECT id, ? FROM unembedded WHERE id = ?", vectors)
            database.executemany("DELETE FROM unembedded WHERE id = ?", [(number,) for number, _ in waiting])
            database.execute("UPDATE source SET edition = random()")
        return True

    def _by_meaning(self, database: Connection, query: str, limit: int) -> dict[int, float]:
        if not query.strip() or not (space := _space(database)) or not (model := self._model()):
            return {}
        nearest = space.nearest(model.embed(query[:2000]), limit)
        return {number: cosine for number, cosine in nearest.items() if cosine >= LEAST_COSINE}

    def _model(self) -> "MiniLM | None":
        from jarvis.memory import embedding

        return embedding.for_recall(self.home)


_last_space: "dict[int, Space]" = {}


def _space(database: Connection) -> "Space | None":
    """Reading every vector would be most of a recall's time, so they are kept until the index changes."""
    [edition] = database.execute("SELECT edition FROM source").fetchone()
    space = _last_space.get(edition)
    if not space and (rows := database.execute("SELECT id, vector FROM vectors").fetchall()):
        from jarvis.memory.embedding import Space

        _last_space.clear()
        _last_space[edition] = space = Space(rows)
    return space


def _by_keywords(database: Connection, query: str, language: str) -> dict[int, float]:
    """The share of the query that each line holds, from 0 to 1, with rare words counting for more."""
    [total] = database.execute("SELECT count(*) FROM lines").fetchone()
    shares: defaultdict[int, float] = defaultdict(float)
    whole = 0.0
    # Words that a small model links only faintly to the word that covers them, and keywords not at all.
    narrower = languages.words(language, "memory.narrower")
    for word in index.query_words(query, language):
        match = index.any_word(f"{word} {narrower.get(word, '')}", language)
        rows = database.execute("SELECT rowid FROM words WHERE words MATCH ?", [match]).fetchall()
        rarity = math.log(1 + (total + 1) / (len(rows) + 1))
        whole += rarity
        for (number,) in rows:
            shares[number] += rarity
    return {number: share / whole for number, share in shares.items()}
