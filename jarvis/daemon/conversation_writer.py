"""The daemon as the one writer of the conversation."""

from contextlib import suppress
from datetime import datetime

from jarvis.core import files
from jarvis.core.client import Event
from jarvis.core.errors import JarvisError
from jarvis.core.turn import ToolCall, ToolResult
from jarvis.daemon.jobs import Jobs
from jarvis.daemon.live_settings import LiveSettings
from jarvis.exchange import events
from jarvis.memory.conversation import Conversations


class ConversationWriter:
    def __init__(self, live: LiveSettings, jobs: Jobs) -> None:
        self._live, self._jobs = live, jobs
        self._log = Conversations(live.home)
        self._turn = self._conversation = ""
        self._unfinished = live.home.state / "unfinished-turn"
        """Names the turn in hand. One that is found at the start was cut off by a crash."""
        with suppress(OSError, JarvisError, ValueError):
            conversation, turn = self._unfinished.read_text().split()
            self._log.mark_cut(conversation, turn)
            self._unfinished.unlink()

    def note(self, event: Event) -> None:
        if (event["type"] == "done" and event.get("turn") == self._turn) or event.get("state") == "idle":
            with suppress(OSError):
                self._unfinished.unlink()

    def conversation_of(self, turn: str) -> str | None:
        """Known only of the last turn that was stored."""
        return self._conversation if turn == self._turn else None

    def store(self, turn: str, event: events.Stored) -> None:
        if turn != self._turn:
            self._conversation, self._turn = self._current(), turn
            with suppress(OSError):
                self._unfinished.unlink(missing_ok=True)
                files.append_line(self._unfinished, f"{self._conversation} {turn}", durable=False)
        log, conversation = self._log, self._conversation
        match event:
            case events.Heard(text, source, amends=amends):
                if amends:
                    log.retract(conversation, amends)
                log.add_user(conversation, turn, text, source)
            case events.Clause(text):
                log.add_clause(conversation, turn, text)
            case events.ToolCalled(call, name, arguments):
                log.add_tool_call(conversation, turn, ToolCall(call, name, arguments))
            case events.ToolReturned(call, name, text, is_error):
                log.add_tool_result(conversation, turn, ToolCall(call, name, {}), ToolResult(text, is_error))
            case events.Question():
                log.add_asked(conversation, turn)
            case events.Cut(offset):
                log.add_cut(conversation, turn, offset)

    def close_if_stale(self) -> None:
        if self._log.open_id():
            self._current()

    def close(self) -> None:
        if closed := self._log.close():
            self._summarize(closed)

    def _current(self) -> str:
        before = self._log.open_id()
        now = self._log.current(datetime.now().astimezone(), self._live.settings.conversation.close_after_hours)
        if before and before != now:
            self._summarize(before)
        return now

    def _summarize(self, conversation: str) -> None:
        self._jobs.start("summarize", "a summary", {"conversation": conversation})
