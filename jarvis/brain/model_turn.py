"""A request put to the model, with its tools, until there is an answer that claims no more than was done."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from jarvis.brain import claims, prompt, window
from jarvis.brain.errors import BrainError
from jarvis.brain.loop import Loop
from jarvis.brain.model_calls import ModelCalls
from jarvis.brain.phrases import phrase
from jarvis.brain.providers import Completion, Message, Prompt, text_block
from jarvis.brain.reply_writer import ReplyWriter
from jarvis.brain.router import Audience, Nobody, Router
from jarvis.brain.small_prompt import SmallPrompt
from jarvis.core.soul import Soul
from jarvis.core.turn import Request, ToolCall, ToolResult
from jarvis.memory.conversation_view import Action
from jarvis.tools.base import Context, Tool


class ModelTurn:
    def __init__(self, context: Context, soul: Soul, request: Request, calls: ModelCalls) -> None:
        self._context, self._soul, self._request, self._guarded = context, soul, request, calls
        self._small = SmallPrompt(context.home, soul, request.text)
        self._calls: list[tuple[str, ToolResult]] = []
        self.router = Router(context, unasked=request.source == "routine", small=self._small)

    def answer(
        self, tools: Sequence[Tool], history: Sequence[Message], writer: ReplyWriter, done: Sequence[Action]
    ) -> None:
        """`done` are calls that Jarvis has already made in this turn, whose results the model is to put into words."""
        question = prompt.question(self._context, self._soul, self._request, tools)
        question = replace(question, messages=window.joined(question.messages, window.from_actions(done)))
        self._calls += [(action.call.name, action.result) for action in done if action.result]
        words = self._run(question, history, writer)
        if self._results_of_acts(tools, failed=False):
            return
        if not claims.claims_an_act(self._request.text, words, has_looked=bool(self._calls)):
            return
        if not self._results_of_acts(tools, failed=True):
            claim = [{"role": "assistant", "content": [text_block(words)]}]
            messages = window.joined(question.messages, claim, window.from_user(claims.CHALLENGE))
            words = ""
            with suppress(BrainError):
                words = self._run(replace(question, messages=messages), history, Nobody())
        is_done = self._results_of_acts(tools, failed=False)
        writer.begin()
        writer.hear(words if is_done else phrase("nothing_changed", self._context.language))
        writer.flush()

    def ask(self, prompt: Prompt, audience: Audience, history: Sequence[Message] = ()) -> Completion:
        reply = self.router.ask(prompt, audience, history)
        # A search that the provider ran itself brings pages too.
        self._guarded.is_trusted &= not any(block["type"].endswith("_tool_result") for block in reply.content)
        return reply

    def _run(self, question: Prompt, history: Sequence[Message], audience: Audience) -> str:
        return Loop(self, audience, self._call, self._context.settings.brain.max_steps).run(question, history)

    def _call(self, call: ToolCall) -> ToolResult:
        if call.name == self._small.finder.name:
            return self._small.find(call.arguments)
        self._calls.append((call.name, result := self._guarded.make(call)))
        return result

    def _results_of_acts(self, tools: Sequence[Tool], *, failed: bool) -> list[ToolResult]:
        acting = {tool.name for tool in tools if tool.declaration.effect != "reads"}
        return [result for name, result in self._calls if name in acting and result.is_error == failed]
