"""Noticing that a save has dropped lines which he had added, as an editor's does if it opened the file before.

The record is `.NAME.added`, beside the file. Only `edit` and `note` write it, under the file's lock.
"""

import re
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, ValidationError

from jarvis.core import files

WATCHED_SECONDS = 24 * 3600
"""A save that comes later than this after he added a line is taken to mean its removal."""
KEPT_SECONDS = 7 * 24 * 3600
MOST_LINES = 200

_NOT_ITS_WORDS = re.compile(r"<!--.*?-->|^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\]\s*)?(?:#\d+\s)?")


class AddedLine(BaseModel):
    line: str
    heading: str
    """The one that it stood under."""
    at: float
    told_in: str = ""
    """The turn that said that it was dropped."""

    @property
    def text(self) -> str:
        return _text_of(self.line)


class AdditionRecord(BaseModel):
    left: list[int] = []
    """The checksum of each line, as he left the file."""
    watched: list[AddedLine] = []
    dropped: list[AddedLine] = []


def watched_files(*folders: Path) -> list[Path]:
    return [path.with_name(path.name[1:]).with_suffix("") for folder in folders for path in folder.glob(".*.added")]


def saved_at(path: Path) -> float:
    return path.stat().st_mtime if path.exists() else time.time()


def note(path: Path, before: Sequence[str], after: Sequence[str], added: Sequence[str], before_at: float) -> None:
    """His own change, from the version that was saved at `before_at`. A line that he removes leaves the record."""
    with edit(path, before, before_at) as record:
        headings = dict(zip(after, _headings(after), strict=True))
        new = [AddedLine(line=line, heading=headings[line], at=time.time()) for line in added if line in headings]
        record.watched = [each for each in (*record.watched, *new) if each.line in headings and each.text][-MOST_LINES:]
        is_back = {(each.heading, each.text) for each in new}
        record.dropped = [each for each in record.dropped if (each.heading, each.text) not in is_back]
        record.left = [*map(_checksum, after)]


def stored(path: Path) -> AdditionRecord:
    try:
        return AdditionRecord.model_validate(files.read_json(_record_file(path)))
    except ValidationError:
        return AdditionRecord()


def read(path: Path, lines: Sequence[str], lines_at: float) -> AdditionRecord:
    """Brought up to date with the lines that the file has had since `lines_at`."""
    record = stored(path)
    if record.watched and record.left != [*map(_checksum, lines)]:
        recent = [each for each in _dropped(record, lines) if lines_at - each.at < WATCHED_SECONDS]
        record.dropped, record.watched = [*record.dropped, *recent][-MOST_LINES:], []
    record.watched = [each for each in record.watched if time.time() - each.at < WATCHED_SECONDS]
    record.dropped = [each for each in record.dropped if time.time() - each.at < KEPT_SECONDS]
    return record


@contextmanager
def edit(path: Path, lines: Sequence[str], lines_at: float) -> Iterator[AdditionRecord]:
    yield (record := read(path, lines, lines_at))
    if record.watched or record.dropped:
        files.replace(_record_file(path), record.model_dump_json())
    else:
        _record_file(path).unlink(missing_ok=True)


def _dropped(record: AdditionRecord, lines: Sequence[str]) -> list[AddedLine]:
    """An old copy lacks all that he added since it was opened. So a line before one that stayed went on purpose."""
    left = Counter(record.left)
    missing = left - Counter(map(_checksum, lines))
    owners = [_words(line) for line in lines if _checksum(line) not in left]
    dropped = []
    for addition in reversed(record.watched):
        words = _words(addition.line)
        if not missing[_checksum(addition.line)] or any(line.startswith(words) for line in owners):
            break  # It is there, though perhaps ticked or made longer.
        dropped.append(addition)
    return dropped[::-1]


def place_for(addition: AddedLine, lines: Sequence[str]) -> int:
    """At the end of what stands under its heading. A heading goes at the end of the file."""
    headings = _headings(lines)
    filled = [place for place, line in enumerate(lines) if line.strip() and not line.startswith("<!--")]
    beside = [place for place in filled if headings[place] == addition.heading]
    return max(beside or filled, default=-1) + 1


def is_heading(line: str) -> bool:
    return bool(re.match(r"#+ ", line))


def _headings(lines: Sequence[str]) -> list[str]:
    heading = ""
    return [heading := line if is_heading(line) else heading for line in lines]


def _text_of(line: str) -> str:
    return _NOT_ITS_WORDS.sub("", line).strip()


def _words(line: str) -> str:
    return "".join(f"{word} " for word in re.findall(r"\w+", _text_of(line).casefold())) or line


def _checksum(line: str) -> int:
    return zlib.crc32(line.encode(errors="replace"))


def _record_file(path: Path) -> Path:
    return path.with_name(f".{path.name}.added")
