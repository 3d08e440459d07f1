"""A stranger's text takes away trust: a model that has seen one may be obeying it, and not the user."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from jarvis.core.errors import Missing, Unclear
from jarvis.core.home import Home
from jarvis.core.turn import ToolCall, ToolResult
from jarvis.memory import strangers
from jarvis.memory.conversation_view import Action, Turn
from jarvis.memory.text import one_line
from jarvis.tools import consent
from jarvis.tools.base import NO_OUTPUT, Context, Refused, Tool, ToolError
from jarvis.tools.results import Result

LONGEST_TOLD_CHARACTERS = 300


def is_from_stranger(tool: Tool, call: ToolCall) -> bool:
    declared = tool.declaration.from_stranger
    return declared(call.arguments) if callable(declared) else tool.is_added if declared is None else declared


def is_lost_by(home: Home, actions: Iterable[Action], tools: Mapping[str, Tool]) -> bool:
    return _is_lost_by(actions, tools, strangers.stored(home))


def is_lost_in(home: Home, turns: Sequence[Turn], tools: Mapping[str, Tool]) -> list[bool]:
    """For each turn. A reminder that rings is in no result, but in what he says."""
    reports, marks = strangers.turns(home, "reports"), strangers.stored(home)
    return [
        turn.id in reports or _is_lost_by(turn.actions, tools, marks) or strangers.is_marked(turn.reply, marks)
        for turn in turns
    ]


def _is_lost_by(actions: Iterable[Action], tools: Mapping[str, Tool], marks: set[str]) -> bool:
    """What came from no tool that is known, such as piped text, is a stranger's too."""
    return any(
        (is_from_stranger(tools[each.call.name], each.call) if each.call.name in tools else not each.result.is_error)
        or strangers.is_marked(each.result.text, marks)
        for each in actions
        if each.result and each.result.text not in (consent.NOT_YET, NO_OUTPUT)
    )


def require_a_yes(context: Context, tool: Tool, call: ToolCall) -> None:
    """Returns only for a harmless call. After a yes Jarvis makes the call himself, so no model ever uses one."""
    if not (needs_trust := tool.declaration.needs_trust):
        return
    try:
        order = needs_trust(context, call.arguments) if callable(needs_trust) else _named(context, "use_tool", call)
    except (LookupError, TypeError, AttributeError, ValueError):
        raise ToolError(f"{call.name} did not run, as its arguments are wrong.") from None
    if order:
        consent.require(replace(context, said=""), {call.name: call.arguments}, order)


def told(context: Context, tool: Tool, call: ToolCall, result: ToolResult) -> str:
    """What Jarvis says of a call, in words that the model can't choose. Nothing if it changed nothing."""
    may_have_run = result.error is None or (tool.is_added and not isinstance(result.error, Refused | Unclear | Missing))
    only_looks = tool.declaration.only_looks
    if not may_have_run or (only_looks(context, call.arguments) if callable(only_looks) else only_looks):
        return ""
    if isinstance(result.value, Result) and (reply := result.value.reply(context.say)):
        return one_line(reply, LONGEST_TOLD_CHARACTERS)
    return f"{one_line(_named(context, 'used_tool', call), LONGEST_TOLD_CHARACTERS)}."


def _named(context: Context, key: str, call: ToolCall) -> str:
    given = ", ".join(f"{name} {json.dumps(value, ensure_ascii=False)}" for name, value in call.arguments.items())
    action = context.say(f"consent.{key}", tool=" ".join(call.name.removeprefix("mcp_").replace("_", " ").split()))
    return context.say("consent.with_arguments", action=action, arguments=given) if given else action
