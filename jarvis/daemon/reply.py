"""One turn's reply. Until it is committed it is a guess: nothing of it is stored, shown, spoken or done."""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, Protocol

from jarvis.core.errors import explain
from jarvis.core.messages import AboutToAct, Acted, Clause, Finished, Foreseen, Proceed
from jarvis.core.turn import Answer, Request
from jarvis.daemon.backstage import Backstage
from jarvis.daemon.crew import Task
from jarvis.daemon.delivery import Delivery, Line, Sink
from jarvis.daemon.hub import Listener
from jarvis.speech.clauses import Splitter

Outcome = Literal["finished", "interrupted", "cancelled", "failed"]


class Audience(Protocol):
    def reply_speaks(self) -> None: ...

    def reply_is_out(self, position: int | None) -> None: ...

    def fail(self, reason: str) -> None: ...


class Reply:
    def __init__(
        self,
        backstage: Backstage,
        audience: Audience,
        sink: Sink,
        listener: Listener | None = None,
        rings: bool = False,
    ) -> None:
        self._backstage, self._audience, self.listener = backstage, audience, listener
        self._brain: Task | None = None
        self._waiting: list[object] = []
        self._is_committed = self._are_tools_held = False
        self._on_ready: Callable[[], None] = lambda: None
        self.turn = secrets.token_hex(6)
        self.delivery = Delivery(backstage, sink, self.emit, audience.reply_speaks, audience.reply_is_out, rings)
        self.request: Request | None = None
        self.answer = Answer()
        self.conversation: str | None = None
        self.marks: dict[str, float] = {}
        """When each step was done, by the monotonic clock."""

    @property
    def is_ready(self) -> bool:
        """The brain has something to say or do."""
        return bool(self._waiting)

    def think(self, request: Request, on_ready: Callable[[], None] = lambda: None) -> None:
        self.request, self._on_ready = request, on_ready
        self._brain = self._backstage.crew.give("brain", request, self._on_brain)

    def recite(self, text: str) -> None:
        splitter = Splitter()
        self._waiting = [*map(self.delivery.add, splitter.feed(text) + splitter.flush()), Finished()]

    def drop(self) -> None:
        self.delivery.drop()
        if self._brain:
            self._brain.drop()

    def record_request(self) -> None:
        """Raises OSError if it can't be stored."""
        request, scribe = self.request, self._backstage.scribe
        if not request or request.history is None:
            self.conversation = scribe.current()
        if not request:
            return
        if self.conversation:
            if request.amends:
                scribe.log.retract(self.conversation, request.amends)
            scribe.log.add_user(self.conversation, self.turn, request.text, request.source)
        quiet, apart = self.delivery.sink != "speaker", request.history is not None
        self.emit("heard", text=request.text, source=request.source, quiet=quiet, apart=apart, amends=request.amends)

    def commit(self) -> None:
        self._is_committed = True
        self._work_through()

    def hold_tools(self, on: bool) -> None:
        """No tool starts while the user may be saying "stop"."""
        was_held, self._are_tools_held = self._are_tools_held, on
        if was_held and not on:
            self._work_through()

    def end(self, outcome: Outcome, reason: str | None = None) -> None:
        if self._is_committed and not self.delivery.is_out:
            offset = self.delivery.heard
            if self.conversation:
                with suppress(OSError):  # A full disk must not stop a cancel.
                    self._backstage.scribe.log.add_cut(self.conversation, self.turn, offset)
            self.emit("cut", offset=offset)
        self.emit("done", outcome=outcome, reason=reason)

    def emit(self, kind: str, /, public: bool = True, **fields: Any) -> None:
        self.marks.setdefault(kind, time.monotonic())
        hub = self._backstage.hub
        event = (hub.publish if public else hub.event)(kind, turn=self.turn, **fields)
        if self.listener:
            self.listener(event)

    def _on_brain(self, report: object) -> None:
        if isinstance(report, Foreseen):
            self.delivery.foresee(report.text)
            return
        self.marks.setdefault("brain", time.monotonic())
        self._waiting.append(self.delivery.add(report.text) if isinstance(report, Clause) else report)
        if self._is_committed:
            self._work_through()
        else:
            self._on_ready()

    def _work_through(self) -> None:
        try:
            while self._waiting and not (self._are_tools_held and isinstance(self._waiting[0], AboutToAct)):
                self._act_on(self._waiting.pop(0))
        except OSError as error:
            self._audience.fail(explain(error))

    def _act_on(self, report: object) -> None:
        log, conversation = self._backstage.scribe.log, self.conversation
        match report:
            case Line(text, offset):
                if conversation:
                    with suppress(*(() if self.request else (OSError,))):  # A timer rings even on a full disk.
                        log.add_clause(conversation, self.turn, text)
                self.emit("clause", text=text, offset=offset)
                self.delivery.release(report)
            case AboutToAct(call) if self._brain:
                if call and conversation:
                    log.add_tool_call(conversation, self.turn, call)
                if call:
                    self.emit("tool_call", id=call.id, name=call.name, arguments=call.arguments)
                self._brain.tell(Proceed())
            case Acted(call, result):
                if conversation:
                    log.add_tool_result(conversation, self.turn, call, result)
                self.emit("tool_result", id=call.id, name=call.name, text=result.text, is_error=result.is_error)
            case Finished(answer):
                self.answer = answer or self.answer
                self.delivery.close()
