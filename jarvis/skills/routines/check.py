"""Refusing a routine that could never run, while the owner is there to hear why."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from jarvis import languages
from jarvis.core.turn import ToolCall
from jarvis.desktop import session
from jarvis.memory.routines import Routine
from jarvis.tools.base import Context, Refused
from jarvis.tools.commands.rules import Rules

_TOOL_NAME = re.compile(r"[^\W_]+(?:[_-]+[^\W_]+)+")
"""With an underscore in it, a word is a tool's name and no chance likeness."""


def refuse_if_hopeless(context: Context, routine: Routine, needed: Sequence[str] = ()) -> None:
    """Judges by the reflex that its text is, by the tools that its text names, and by those said to be `needed`."""
    from jarvis.tools.toolbox import Toolbox  # It imports the tools, among which is the one that adds routines.

    if routine.action not in ("ask", "mission"):
        return
    later = replace(context, caller="routine" if routine.action == "ask" else "mission", said="", turn="")
    existing = {tool.name: tool for tool in Toolbox(replace(later, caller="terminal")).tools(for_reflexes=True)}
    granted = {tool.name: tool for tool in Toolbox(later).tools(for_reflexes=True)}
    if routine.action == "ask" and (call := context.reflex_call(later, routine.text)):
        calls = [call]
    else:
        named = (word for word in _TOOL_NAME.findall(routine.text) if word in existing or word.startswith("mcp__"))
        calls = [ToolCall("", name, {}) for name in (*named, *(name for name in needed if name in existing))]
    for call in calls:
        if call.name not in existing:
            reason = "no_such_tool"
        elif call.name not in granted:
            can_be_named = routine.action == "ask" and existing[call.name].is_added
            reason = "not_named" if can_be_named else "not_unattended"
        elif granted[call.name].always_asks or _is_a_command_that_asks(later, call):
            reason = "needs_a_yes"
        else:
            continue
        raise Refused(languages.say(context.language, f"tools.{reason}", tool=call.name))


def _is_a_command_that_asks(context: Context, call: ToolCall) -> bool:
    argv = call.arguments.get("argv")
    if call.name != "run_command" or not argv or not isinstance(argv, list):
        return False
    rules = Rules(context.settings.commands, os.get_exec_path(session.environment()))
    return rules.judge([os.path.expanduser(str(word)) for word in argv]).decision != "allow"
