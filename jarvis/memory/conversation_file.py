"""Reading a conversation's file from its end, so that its length costs nothing."""

import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.memory.conversation_view import Record

VERSION = 1
BLOCK_BYTES = 16 * 1024
LONGEST_LINE_BYTES = 4 * files.MEGABYTE
UNDATED = datetime.fromtimestamp(0, UTC)


def header(path: Path) -> Record:
    """The first record. Refuses a file that a later Jarvis wrote."""
    try:
        with path.open("rb") as file:
            first = parse(file.readline(BLOCK_BYTES)) or {}
    except FileNotFoundError:
        return {}
    if isinstance(version := first.get("version"), int) and version > VERSION:
        raise JarvisError(f"{path} was written by a newer Jarvis: upgrade, or run `jarvis reset` to leave it aside.")
    return first


def newest_first(path: Path) -> Iterator[Record]:
    """The records, with `at` as a datetime. A torn or mangled line is skipped, and stays in the file."""
    later = UNDATED
    for line in _lines_backwards(path):
        if record := parse(line):
            try:
                later = datetime.fromisoformat(record["at"]).astimezone()
            except (KeyError, TypeError, ValueError, OverflowError):
                later = datetime.fromtimestamp(path.stat().st_mtime).astimezone() if later is UNDATED else later
            yield record | {"at": later}


def parse(line: bytes) -> Record | None:
    try:
        record = json.loads(files.decode(line))
    except (ValueError, RecursionError, JarvisError):
        return None
    return record if isinstance(record, dict) else None


def _lines_backwards(path: Path) -> Iterator[bytes]:
    try:
        file = path.open("rb")
    except FileNotFoundError:
        return
    with file:
        end = file.seek(0, os.SEEK_END)
        partial = b""
        while end:
            size = min(end, max(BLOCK_BYTES, len(partial)))
            end = file.seek(end - size)
            partial, *lines = (file.read(size) + partial).split(b"\n")
            partial = partial[:LONGEST_LINE_BYTES]
            yield from reversed(lines)
        yield partial
