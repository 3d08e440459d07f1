"""Turns of the conversation as messages that a model server accepts, whatever happened to them. Pure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from jarvis.brain.images import image_block
from jarvis.brain.providers import Block, Message, Prompt, text_block
from jarvis.core.turn import LONGEST_ATTACHED_CHARACTERS, ToolResult
from jarvis.memory.conversation_view import Action, Turn

LONGEST_WINDOW_CHARACTERS = 100_000
LONGEST_RESULT_CHARACTERS = LONGEST_ATTACHED_CHARACTERS
LONGEST_OLD_RESULT_CHARACTERS = 4_000

CUT = "[Your reply was cut off there, and the user heard no more of it.]"
CUT_EARLY = "[The turn was cut off before the user heard any reply.]"
UNASKED = "[You spoke unasked.]"
GO_ON = "[The connection broke there. Go on from that point, and repeat nothing.]"
NO_RESULT = "Interrupted while it ran. It may have taken effect, so check before you run it again."


def add(messages: list[Message], role: str, content: Iterable[Block]) -> None:
    """Keeps the roles alternating and leaves blank text out, as the Messages API demands."""
    content = [block for block in content if block["type"] != "text" or block["text"].strip()]
    if messages and messages[-1]["role"] == role:
        messages[-1] = {"role": role, "content": messages[-1]["content"] + content}
    elif content:
        messages.append({"role": role, "content": content})


def joined(*parts: Sequence[Message]) -> list[Message]:
    messages: list[Message] = []
    for part in parts:
        for message in part:
            add(messages, message["role"], message["content"])
    return messages


def from_user(*texts: str) -> list[Message]:
    return joined([{"role": "user", "content": map(text_block, texts)}])


def from_pairs(history: Iterable[tuple[str, str]]) -> list[Message]:
    """A history that another program keeps."""
    messages: list[Message] = []
    for role, text in history:
        if role == "assistant" and not messages:
            add(messages, "user", [text_block(UNASKED)])
        add(messages, "assistant" if role == "assistant" else "user", [text_block(text)])
    return messages


def from_turns(turns: Sequence[Turn]) -> list[Message]:
    """Whole turns only, so a tool call is never parted from its result."""
    messages: list[Message] = []
    taken: set[str] = set()
    for turn in _fitting(turns):
        add(messages, "user", [text_block((turn.request or "").strip() or UNASKED)])
        words = ""
        for part in turn.heard():
            if isinstance(part, str):
                words += part
                continue
            call_id = _unique(part.call.id, taken)
            use = {"type": "tool_use", "id": call_id, "name": _plain(part.call.name), "input": part.call.arguments}
            add(messages, "assistant", [text_block(words.strip()), use])
            result = part.result or ToolResult(NO_RESULT, is_error=True)
            add(messages, "user", [result_block(call_id, result, LONGEST_OLD_RESULT_CHARACTERS)])
            words = ""
        add(messages, "assistant", [text_block(words.strip())])
        if turn.cut is not None:
            add(messages, "user", [text_block(CUT if turn.reply.strip() else CUT_EARLY)])
    return messages


def from_actions(actions: Sequence[Action]) -> list[Message]:
    """Calls that Jarvis has just made himself."""
    uses = [{"type": "tool_use", "id": a.call.id, "name": a.call.name, "input": a.call.arguments} for a in actions]
    results = [result_block(a.call.id, a.result or ToolResult(NO_RESULT, is_error=True)) for a in actions]
    return joined([{"role": "assistant", "content": uses}, {"role": "user", "content": results}])


def result_block(call_id: str, result: ToolResult, limit: int = LONGEST_RESULT_CHARACTERS) -> Block:
    words = text_block(shortened(result.text, limit) if result.text.strip() else "(no output)")
    content = [words, image_block(result.image)] if result.image else words["text"]
    return {"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": result.is_error}


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}\n[{len(text) - limit:,} more characters are left out.]"


def continued(prompt: Prompt, said: str) -> Prompt:
    """The same request, for a brain that takes over in mid-reply."""
    so_far = [{"role": "assistant", "content": [text_block(said.strip())]}]
    return replace(prompt, messages=joined(prompt.messages, so_far, from_user(GO_ON)))


def without_thinking(messages: Iterable[Message]) -> list[Message]:
    """A thinking block is refused once anything before it has changed."""
    return joined([m | {"content": [b for b in m["content"] if "thinking" not in b["type"]]} for m in messages])


def blocks(messages: Iterable[Message]) -> Iterator[Block]:
    """Every block, those inside a tool's result included."""
    for message in messages:
        for block in message["content"]:
            yield block
            if block["type"] == "tool_result" and isinstance(block["content"], list):
                yield from block["content"]


def _fitting(turns: Sequence[Turn]) -> Sequence[Turn]:
    room = LONGEST_WINDOW_CHARACTERS
    for count, turn in enumerate(reversed(turns)):
        room -= len(turn.request or "") + len(turn.reply) + sum(map(_size, turn.actions))
        if room < 0:
            return turns[len(turns) - count :]
    return turns


def _size(action: Action) -> int:
    result = action.result.text if action.result else ""
    return len(str(action.call.arguments)) + min(len(result), LONGEST_OLD_RESULT_CHARACTERS)


def _plain(name: str) -> str:
    return re.sub(r"[^a-zA-Z0-9_-]", "_", name)[:64] or "_"


def _unique(call_id: str, taken: set[str]) -> str:
    call_id = _plain(call_id)
    while call_id in taken:
        call_id = f"{call_id}_{len(taken)}"
    taken.add(call_id)
    return call_id
