"""The calls that the model makes in one turn, and how far it is trusted with them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from jarvis.brain.performing import spoken
from jarvis.brain.reply_writer import ReplyWriter
from jarvis.core.turn import ToolCall, ToolResult
from jarvis.memory.conversation_view import Action, Turn
from jarvis.tools import table, trust
from jarvis.tools.base import Context, Tool


class Erased(Exception):
    """Words have been taken out of the conversation, so the model must start again without them."""


class ModelCalls:
    """`done` are those that Jarvis has already made himself in this turn."""

    def __init__(
        self,
        context: Context,
        offered: Sequence[Tool],
        call: Callable[[ToolCall, bool], ToolResult],
        writer: ReplyWriter,
        done: Sequence[Action],
    ) -> None:
        self._context, self._call, self._writer, self._made = context, call, writer, [*done]
        self._tools = table.built_in() | {tool.name: tool for tool in offered}
        self.is_trusted = not trust.is_lost_by(context.home, done, self._tools)
        self.tells_all = False
        """Whether changes are told even while it is trusted."""

    def is_shown(self, turns: Sequence[Turn]) -> None:
        self.is_trusted &= not any(trust.is_lost_in(self._context.home, turns, self._tools))

    @property
    def has_erased(self) -> bool:
        return any(map(self._erased, self._made))

    def to_show(self) -> list[Action]:
        """After an erasure, only what must not be done twice. What was only read may hold the erased words."""
        if not self.has_erased:
            return [*self._made]
        changes = (
            action for action in self._made if self._worked(action, lambda tool: tool.declaration.effect != "reads")
        )
        return [Action(replace(a.call, arguments={}), a.result) if self._erased(a) else a for a in changes]

    def make(self, call: ToolCall) -> ToolResult:
        """Jarvis tells of a change at once, since the model's reply may be cut off, fail or lie."""
        tool, was_trusted = self._tools.get(call.name), self.is_trusted
        if tool and not tool.declaration.for_model:
            return ToolResult(f"There is no tool called {call.name}: use one of those listed.", is_error=True)
        self._made.append(action := Action(call, result := self._call(call, was_trusted)))
        self.is_trusted &= not trust.is_lost_by(self._context.home, [action], self._tools)
        if self._erased(action):
            self._writer.remark(spoken(self._context, result))
            raise Erased
        if tool and (self.tells_all or not was_trusted) and (sentence := trust.told(self._context, tool, call, result)):
            self._writer.remark(sentence)
        return result

    def _erased(self, action: Action) -> bool:
        return self._worked(action, lambda tool: tool.declaration.erases)

    def _worked(self, action: Action, is_such: Callable[[Tool], bool]) -> bool:
        tool = self._tools.get(action.call.name)
        return bool(tool and is_such(tool) and action.result and not action.result.is_error)
