"""The conversations: one append-only JSON Lines file each, described in docs/brain.md."""

import os
import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.core.turn import ToolCall, ToolResult
from jarvis.memory import conversation_file
from jarvis.memory.conversation_view import Record, Turn, fold, messages

LONGEST_SUMMARY_BYTES = 64 * 1024
UNASKED_PER_TURN = 3
"""Bounds a read of the tail when Jarvis has mostly spoken unasked."""

_ID = re.compile(r"\w[\w.-]{0,99}")


class Conversations:
    """The daemon alone appends to the owner's conversations. Background work keeps its own in another folder."""

    def __init__(self, home: Home, now: Callable[[], datetime] = datetime.now, *, background: bool = False) -> None:
        self.folder = home.state / "background" if background else home.memory / "conversations"
        self._pointer = self.folder / "open"
        self._now = now
        self._durable = not background

    def path(self, conversation: str, suffix: str = ".jsonl") -> Path:
        if not _ID.fullmatch(conversation):
            raise JarvisError(f"{conversation[:100]!r} is not a conversation's id: `jarvis conversations` lists them.")
        return self.folder / f"{conversation}{suffix}"

    def ids(self) -> list[str]:
        """Oldest first."""
        return sorted(path.stem for path in self.folder.glob("*.jsonl") if _ID.fullmatch(path.stem))

    def open_id(self) -> str | None:
        conversation = files.read_state(self._pointer, files.MEGABYTE).strip()
        return conversation if _ID.fullmatch(conversation) and self.path(conversation).exists() else None

    def is_stale(self, conversation: str, now: datetime, close_after_hours: float) -> bool:
        """One in which nothing has been said never is."""
        last = next((r for r in conversation_file.newest_first(self.path(conversation)) if "turn" in r), None)
        return last is not None and now.astimezone() - last["at"] >= timedelta(hours=close_after_hours)

    def current(self, now: datetime, close_after_hours: float) -> str:
        """The open conversation. After a long silence it is closed, and another one follows it."""
        previous = self.open_id()
        if previous and not self.is_stale(previous, now, close_after_hours):
            return previous
        conversation = self.start(now, follows=previous)
        files.replace(self._pointer, f"{conversation}\n")
        return conversation

    def start(self, now: datetime, follows: str | None = None) -> str:
        conversation = f"{now:%Y-%m-%d-%H%M%S}-{os.urandom(2).hex()}"
        header = {"type": "conversation", "version": conversation_file.VERSION, "at": _stamp(now), "follows": follows}
        files.append_json(self.path(conversation), header, durable=self._durable)
        return conversation

    def close(self) -> str | None:
        """The next turn starts afresh. Returns the conversation that was open."""
        conversation = self.open_id()
        self._pointer.unlink(missing_ok=True)
        return conversation

    def add_user(self, conversation: str, turn: str, text: str, source: str) -> None:
        self._add(conversation, "user", turn, text=text, source=source)

    def add_clause(self, conversation: str, turn: str, text: str) -> None:
        self._add(conversation, "clause", turn, text=text)

    def add_tool_call(self, conversation: str, turn: str, call: ToolCall) -> None:
        self._add(conversation, "tool_call", turn, id=call.id, name=call.name, arguments=call.arguments)

    def add_tool_result(self, conversation: str, turn: str, call: ToolCall, result: ToolResult) -> None:
        self._add(conversation, "tool_result", turn, id=call.id, text=result.text, is_error=result.is_error)

    def add_cut(self, conversation: str, turn: str, offset: int) -> None:
        """Only the first `offset` characters of the turn's clauses were heard."""
        self._add(conversation, "cut", turn, offset=offset)

    def mark_cut(self, conversation: str, turn: str) -> None:
        """Of the last turn, if it broke off after all that is stored of it."""
        for last in self.turns(conversation, last=1):
            if last.id == turn and last.cut is None:
                self.add_cut(conversation, turn, len(last.reply))

    def add_asked(self, conversation: str, turn: str) -> None:
        """The reply ended in a question of consent, and all of it was played or shown."""
        self._add(conversation, "asked", turn)

    def retract(self, conversation: str, turn: str) -> None:
        self._add(conversation, "retract", turn)

    def _add(self, conversation: str, kind: str, turn: str, **fields: Any) -> None:
        record = {"type": kind, "turn": turn, "at": _stamp(self._now()), **fields}
        # A write survives any crash of Jarvis. Waiting for the platter too would delay every spoken word.
        files.append_json(self.path(conversation), record, durable=self._durable and kind == "tool_call")

    def turns(self, conversation: str, last: int | None = None) -> list[Turn]:
        """The cut view, oldest first. With `last`, only the file's end is read, back to that many requests."""
        records = self._newest_first(conversation)
        return fold(reversed(list(records if last is None else _back_to(records, last))))

    def turns_since(self, conversation: str, moment: datetime) -> list[Turn]:
        """The turns that began after `moment`."""
        records = takewhile(lambda record: record["at"] >= moment, self._newest_first(conversation))
        return [turn for turn in fold(reversed(list(records))) if turn.at > moment]

    def replaced(self, conversation: str, turn: str) -> list[Turn]:
        """A turn that is being amended, and those that it had itself amended, oldest first."""
        chain, records = {turn}, []
        newest_first = dropwhile(lambda record: record.get("turn") != turn, self._newest_first(conversation))
        for record in newest_first:
            if record.get("type") == "retract":
                chain.add(str(record.get("turn")))
            elif record.get("turn") in chain:
                records.append(record)
            elif record.get("type") == "user" and records:
                break
        return fold(reversed(records))

    def _newest_first(self, conversation: str) -> Iterator[Record]:
        conversation_file.header(self.path(conversation))
        return conversation_file.newest_first(self.path(conversation))

    def transcript(self, limit: int | None = None, conversation: str | None = None) -> list[Record]:
        """The last `limit` messages of a conversation, by default the open one."""
        if not (conversation := conversation or self.open_id()):
            return []
        found = list(messages(self.turns(conversation, limit)))
        return found if limit is None else found[max(len(found) - limit, 0) :]

    def last_reply(self) -> str:
        """What he last said, to the end of the clause in which he was interrupted."""
        turn = self._last_spoken()
        return "".join(turn.clauses)[: turn.cut_clause()[1]].strip() if turn else ""

    def unheard(self) -> str:
        """What a cut left unsaid of his last reply, from the start of the clause in which it fell."""
        turn = self._last_spoken()
        return "".join(turn.clauses)[turn.cut_clause()[0] :].strip() if turn else ""

    def _last_spoken(self) -> Turn | None:
        turns = self.turns(conversation, last=6) if (conversation := self.open_id()) else []
        return next((turn for turn in reversed(turns) if "".join(turn.clauses).strip()), None)

    def summary(self, conversation: str) -> str:
        return files.read_text(self.path(conversation, ".md"), LONGEST_SUMMARY_BYTES).strip()

    def followed(self, conversation: str) -> str | None:
        """The conversation whose silence ended when this one began."""
        previous = conversation_file.header(self.path(conversation)).get("follows")
        return previous if isinstance(previous, str) and _ID.fullmatch(previous) else None


def _stamp(moment: datetime) -> str:
    return moment.astimezone().isoformat(timespec="microseconds")


def _back_to(newest_first: Iterator[Record], requests: int) -> Iterator[Record]:
    seen: set[str] = set()
    retracted: set[str] = set()
    most_turns = (requests + 1) * (1 + UNASKED_PER_TURN)
    for record in newest_first:
        seen.add(turn := str(record.get("turn")))
        if requests <= 0 or len(seen) > most_turns:
            return
        yield record
        if record.get("type") == "retract":
            retracted.add(turn)
        requests -= record.get("type") == "user" and turn not in retracted
