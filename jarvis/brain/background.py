"""Work that nobody waits for: its own log, its caller's fixed tools, and the background share of the budget."""

import time
from collections.abc import Sequence
from contextlib import suppress

from jarvis.brain import window
from jarvis.brain.images import image_block
from jarvis.brain.loop import Loop
from jarvis.brain.prompt import clock
from jarvis.brain.providers import Prompt, text_block
from jarvis.brain.router import Nobody, Router
from jarvis.core.turn import ToolCall, ToolResult
from jarvis.memory.conversation import Conversations
from jarvis.memory.conversation_view import Action
from jarvis.tools import trust
from jarvis.tools.base import Context, Tool
from jarvis.tools.toolbox import Toolbox

MAX_TOKENS = 16_000
KEEP_LOGS_SECONDS = 14 * 24 * 3600


def work(
    context: Context,
    system: str,
    prompt: str,
    *,
    extra_tools: Sequence[Tool] = (),
    images: Sequence[bytes] = (),
    max_steps: int = 20,
) -> str:
    """The model's last words. Raises a `BrainError`: `NoBrain`, `Outage`, `OverBudget`, `Unfinished` or another."""
    router, toolbox = Router(context, background=True), Toolbox(context, extra_tools)
    log = Conversations(context.home, context.now, background=True)
    _prune(log)
    conversation = log.start(context.now())
    turn = context.turn or context.caller
    log.add_user(conversation, turn, prompt, context.caller)

    tools, is_trusted = {tool.name: tool for tool in toolbox.tools(for_reflexes=True)}, True

    def call(call: ToolCall) -> ToolResult:
        nonlocal is_trusted
        if call.name in tools and tools[call.name].declaration.for_model is False:
            return ToolResult(f"There is no tool called {call.name}: use one of those listed.", is_error=True)
        log.add_tool_call(conversation, turn, call)
        log.add_tool_result(conversation, turn, call, result := toolbox.call(call, is_trusted=is_trusted))
        is_trusted &= not trust.is_lost_by(context.home, [Action(call, result)], tools)
        return result

    content = [text_block(clock(context.now())), *map(image_block, images), text_block(prompt)]
    messages = window.joined([{"role": "user", "content": content}])
    web_search = context.settings.brain.web_search and context.caller == "mission"
    question = Prompt(system, messages, toolbox.tools(), MAX_TOKENS, may_think=True, web_search=web_search)
    answer = Loop(router, Nobody(), call, max_steps).run(question)
    log.add_clause(conversation, turn, answer)
    return answer


def ask(context: Context, system: str, prompt: str) -> str:
    """One question, with no tools, no thinking and no log."""
    question = Prompt(system, window.from_user(clock(context.now()), prompt))
    refuse = ToolResult("There are no tools here: answer in words.", is_error=True)
    return Loop(Router(context, background=True), Nobody(), lambda _: refuse, max_steps=2).run(question)


def _prune(log: Conversations) -> None:
    for path in map(log.path, log.ids()):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime < KEEP_LOGS_SECONDS:
                return
            path.unlink()
