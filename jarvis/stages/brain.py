"""The brain stage: from a request to clauses and tool calls."""

from dataclasses import replace

from jarvis.core.messages import AboutToAct, Acted, Clause, Foreseen, Proceed, Recognized, Report
from jarvis.core.turn import Answer, Request, Superseded, ToolCall, ToolResult
from jarvis.stages.parts import Parts
from jarvis.stages.worker import Task, Worker


class TaskOutlet:
    """Everything goes through the daemon, which alone knows whether the turn is still wanted."""

    def __init__(self, task: Task) -> None:
        self._task, self._language = task, ""

    def speak_in(self, language: str) -> None:
        self._language = language

    def say(self, clause: str) -> None:
        self._send(Clause(clause, self._language))

    def foresee(self, opening: str) -> None:
        self._send(Foreseen(opening, self._language))

    def recognized(self) -> None:
        self._send(Recognized())

    def commit(self) -> None:
        self._ask(AboutToAct(None))

    def before_tool(self, call: ToolCall) -> None:
        self._ask(AboutToAct(call))

    def after_tool(self, call: ToolCall, result: ToolResult) -> None:
        self._send(Acted(call, replace(result, image=None)))

    def _send(self, message: Report) -> None:
        if self._task.dropped:
            raise Superseded
        self._task.report(message)

    def _ask(self, message: AboutToAct) -> None:
        self._send(message)
        if not isinstance(self._task.inbox.get(), Proceed):
            raise Superseded


def main(worker: Worker, parts: Parts) -> None:
    mind = parts.mind()

    def handle(task: Task) -> Answer | None:
        if not isinstance(task.order, Request):
            mind.warm()
            return None
        try:
            return mind.answer(task.order, TaskOutlet(task))
        except Superseded:
            return None

    worker.serve(handle, side_by_side=True)  # A dropped guess may still be waiting for its first token.
