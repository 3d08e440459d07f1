"""Taking a forgotten fact out of everything else that Jarvis wrote: conversations, summaries, traces and lessons."""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from jarvis.core import files
from jarvis.core.home import Home
from jarvis.memory import conversation_file
from jarvis.memory.conversation import LONGEST_SUMMARY_BYTES, Conversations
from jarvis.memory.conversation_view import Record
from jarvis.memory.facts import Fact, Facts
from jarvis.memory.mentions import Mentions
from jarvis.memory.sheet import editing
from jarvis.memory.text import texts_in

FORGOTTEN = "[forgotten]"
_OWN_WRITINGS = ("FAILURES.md", "LEARNED.md", "SUGGESTIONS.md", "skills/*.md", "journal/*.md")
_LIMIT_BYTES = 16 * files.MEGABYTE


def note_cloud_request(home: Home, now: datetime) -> None:
    with suppress(OSError):
        files.make_folder(home.state)
        _cloud_mark(home).touch(0o600)
        os.utime(_cloud_mark(home), (now.timestamp(), now.timestamp()))


def erase(home: Home, fact: Fact, language: str, turn: str = "") -> bool:
    """Whether a cloud brain has been asked anything since it was first mentioned. `turn` is the one that forgets."""
    mentions, own = Mentions(fact, language), Conversations(home)
    told: list[datetime] = []
    # A summary that is being written now would bring it back.
    with files.locked(own.folder / "upkeep"):
        for log in (own, Conversations(home, background=True)):
            for conversation in log.ids():
                told += (found := _from_conversation(log.path(conversation), mentions, turn))
                _from_summary(log.path(conversation, ".md"), mentions.hint if found else mentions.tell)
    for trace in (path for folder in (home.memory, home.state) for path in folder.glob("trace/*.log")):
        _from_trace(trace, mentions)
    for path in (path for pattern in _OWN_WRITINGS for path in home.memory.glob(pattern)):
        if mentions.may_be_in(files.read_state(path, _LIMIT_BYTES)):
            with editing(path, _LIMIT_BYTES) as sheet:
                sheet.lines[:] = [line for line in sheet.lines if not mentions.tell(line)]
    Facts(home).purge_index()
    files.replace(mark(home), "")
    return bool(told) and min(told).timestamp() <= _last_cloud_request(home)


def mark(home: Home) -> Path:
    """It is there while "undo" may still hold the words of a forgotten fact."""
    return home.state / "has-forgotten"


def _from_conversation(path: Path, mentions: Mentions, forgetting: str) -> list[datetime]:
    """Whole turns go, since a reply may say it in any words. Returns when they were."""
    if not mentions.may_be_in(path.read_text(errors="replace")):
        return []
    gone: dict[str, datetime] = {}
    for record in reversed([*conversation_file.newest_first(path)]):
        is_said = record.get("type") in ("user", "clause")
        if (mentions.hint if gone and is_said else mentions.tell)(_words_of(record)):
            gone.setdefault(str(record.get("turn")), record["at"])

    def emptied(record: Record) -> Record | None:
        if str(record.get("turn")) not in gone or not (words := _words_of(record)):
            return None
        blank = {"type": "forgotten", "turn": record.get("turn"), "at": record.get("at")}
        if record.get("turn") != forgetting:
            return blank
        # The turn that forgets goes on, so it keeps its shape.
        if not mentions.hint(words, by_subject=False):
            return None
        return record | {"arguments": {}} if "arguments" in record else record | {"text": FORGOTTEN}

    _overwrite(path, emptied)
    return [*gone.values()]


def _from_summary(path: Path, gives_away: Callable[[str], bool]) -> None:
    sentences = re.split(r"(?<=[.!?]\s)|(?<=\n)", files.read_state(path, LONGEST_SUMMARY_BYTES))
    if (kept := [sentence for sentence in sentences if not gives_away(sentence)]) != sentences:
        files.replace(path, "".join(kept))


def _from_trace(path: Path, mentions: Mentions) -> None:
    def emptied(record: Record) -> Record | None:
        kept = {name: value for name, value in record.items() if name != "why"}
        return kept | {"arguments": {}} if mentions.tell(_words_of(record)) else None

    if mentions.may_be_in(path.read_text(errors="replace")):
        _overwrite(path, emptied)


def _words_of(record: Record) -> str:
    return " ".join(text for name in ("text", "arguments", "why") for text in texts_in(record.get(name, [])))


def _overwrite(path: Path, emptied: Callable[[Record], Record | None]) -> None:
    """In place and at the same length, so that nothing is lost of what another process appends meanwhile."""
    with path.open("r+b") as file:
        offset = 0
        for line in file:
            if (record := conversation_file.parse(line)) and (new := emptied(record)):
                length = len(line.rstrip(b"\r\n"))
                data = json.dumps(new, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
                os.pwrite(file.fileno(), (data if len(data) <= length else b"{}").ljust(length), offset)
            offset += len(line)
        os.fsync(file.fileno())


def _cloud_mark(home: Home) -> Path:
    return home.state / "last-cloud-request"


def _last_cloud_request(home: Home) -> float:
    """A release that kept no such mark shows only that it has used the cloud, and not when."""
    with suppress(FileNotFoundError):
        return _cloud_mark(home).stat().st_mtime
    return float("inf") if (home.state / "health.json").exists() else 0
