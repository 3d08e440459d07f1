"""Any server that speaks OpenAI's chat completions: llama.cpp, LM Studio, Gemini, OpenRouter and others."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

import httpx2

from jarvis.brain.errors import Rejected
from jarvis.brain.providers import (
    CACHED_TOKENS_PER_TOKEN,
    REASONING,
    Block,
    Completion,
    Endpoint,
    Listener,
    Model,
    Prompt,
    chat,
    parse_arguments,
    text_block,
    wire,
)
from jarvis.brain.providers.refusals import outage

_STOP_REASONS = {"length": "max_tokens", "content_filter": "refusal"}
_NOT_GEMINIS_CALL = {"google": {"thought_signature": "skip_thought_signature_validator"}}
_OWNERS = {"llamacpp": "llama.cpp", "organization_owner": "LM Studio"}
_ABOUT_EFFORT = re.compile(r"reasoning|thinking|chat_template_kwargs|invalid argument", re.IGNORECASE)
_MUST_THINK = re.compile(r"\blow\b|mandatory|only works in thinking mode|invalid argument", re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """How one model wants to be asked. No listing says, so it is learned from what the server refuses."""

    effort: str | None
    limit_name: str
    wants_reasoning_back: bool = False
    wants_signatures: bool = False

    def after(self, complaint: str) -> "Dialect":
        if "max_completion_tokens" in complaint:
            return replace(self, limit_name="max_completion_tokens")
        if "reasoning_content" in complaint:
            return replace(self, wants_reasoning_back=True)
        if "thought_signature" in complaint:
            return replace(self, wants_signatures=True)
        if "reasoning_effort to 'none'" in complaint.replace("\\", ""):
            return replace(self, effort="none")
        if _ABOUT_EFFORT.search(complaint):
            return replace(self, effort="low" if self.effort == "none" and _MUST_THINK.search(complaint) else None)
        return self


class ApiClient:
    def __init__(self, url: str, key: str) -> None:
        address = httpx2.URL(url)
        self._connections = wire.Connections(url if address.path != "/" else f"{url}/v1", key)
        self._limit_name = "max_completion_tokens" if address.host == "api.openai.com" else "max_tokens"
        self._dialects: dict[tuple[str, bool], Dialect] = {}

    def warm(self, endpoint: Endpoint) -> None:
        self._connections.warm()

    def stream(self, endpoint: Endpoint, prompt: Prompt, listener: Listener) -> Completion:
        model = endpoint.model or chat.first_name(self.models(endpoint))
        first_guess = Dialect(None if prompt.may_think else "none", self._limit_name)
        dialect, refused = self._dialects.get((model, prompt.may_think), first_guess), set()
        while True:
            body = {"model": model} | _body(prompt, dialect, is_local=endpoint.is_local)
            try:
                with self._connections.post(endpoint, "/chat/completions", body) as response:
                    self._dialects[model, prompt.may_think] = dialect
                    with wire.Events(endpoint, response) as events:
                        return _read(events, endpoint, listener)
            except Rejected as rejection:
                if "output limit was reached" in rejection.complaint:  # OpenAI's, when reasoning took all the room.
                    return Completion([], "max_tokens")
                refused.add(dialect)
                if (dialect := dialect.after(rejection.complaint)) in refused:
                    raise

    def models(self, endpoint: Endpoint) -> list[Model]:
        with self._connections.in_use(endpoint):
            listed = [entry for entry in self._connections.get_list("/models", "data") if "id" in entry]
        return [
            Model(str(entry["id"]), (entry.get("meta") or {}).get("n_ctx"), _OWNERS.get(entry.get("owned_by", ""), ""))
            for entry in listed
            if chat.can_chat(str(entry["id"]))
        ]


def _body(prompt: Prompt, dialect: Dialect, *, is_local: bool) -> dict[str, Any]:
    messages = chat.messages(prompt)
    if dialect.wants_reasoning_back:  # That of earlier turns is not kept, and an empty one counts as missing.
        messages = [{"reasoning_content": "."} | m if m["role"] == "assistant" else m for m in messages]
    for message in messages if dialect.wants_signatures else ():
        for call in message.get("tool_calls", ()):
            call.setdefault("extra_content", _NOT_GEMINIS_CALL)
    body = {"messages": messages, "stream": True, "stream_options": {"include_usage": True}}
    if dialect.effort:
        body["reasoning_effort"] = dialect.effort
    if is_local and dialect.effort == "none":
        body["chat_template_kwargs"] = {"enable_thinking": False}  # What llama.cpp and vLLM go by.
    return body | {dialect.limit_name: prompt.max_tokens} | chat.tools(prompt)


def _read(events: wire.Events, endpoint: Endpoint, listener: Listener) -> Completion:
    text, finish_reason = "", None
    calls: list[Block] = []
    reasoning: dict[str, Any] = {}
    usage: dict[str, Any] = {}
    for event in events:
        usage = event.get("usage") or usage
        for choice in (event.get("choices") or [])[:1]:
            delta = choice.get("delta") or {}
            if thought := delta.get("reasoning_content"):
                reasoning["reasoning_content"] = reasoning.get("reasoning_content", "") + thought
            for fragment in delta.get("reasoning_details") or []:
                _merge(reasoning.setdefault("reasoning_details", []), fragment)
            text += (piece := delta.get("content") or "")
            listener.hear(piece)
            for fragment in delta.get("tool_calls") or []:
                events.is_working = True
                listener.flush()
                _extend(calls, fragment)
            finish_reason = choice.get("finish_reason") or finish_reason
    if not finish_reason:
        raise outage(endpoint)
    kept = [{"type": REASONING, "fields": reasoning}] if reasoning and calls else []
    content = [*kept, text_block(text), *map(_tool_use, calls)]
    return Completion(content, _STOP_REASONS.get(finish_reason, "end_turn"), _tokens(usage), usage.get("prompt_tokens"))


def _merge(details: list[Block], fragment: Block) -> None:
    """OpenRouter streams a block of reasoning in pieces of one index, and its signature holds only for the whole."""
    kind, index = fragment.get("type"), fragment.get("index")
    block = next((each for each in details if (each.get("type"), each.get("index")) == (kind, index)), None)
    if block is None or "data" in fragment:  # An encrypted block comes whole, and several may have one index.
        details.append(dict(fragment))
        return
    for name, value in fragment.items():
        if value:
            block[name] = (block.get(name) or "") + value if name in ("text", "summary") else value


def _extend(calls: list[Block], fragment: Block) -> None:
    """A name starts a call, since some servers give every call the same index, or none."""
    function, index = fragment.get("function") or {}, fragment.get("index")
    call = next((call for call in reversed(calls) if call["index"] == index), None)
    if call is None or (
        function.get("name") and call["name"] and parse_arguments(call["arguments"] or "?") is not None
    ):
        calls.append(call := {"index": index, "name": "", "arguments": ""})
    arguments = function.get("arguments") or ""
    call["name"] = function.get("name") or call["name"]
    call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)
    if "extra_content" in fragment:  # Gemini's thought signature, which it wants back.
        call["extra_content"] = fragment["extra_content"]


def _tool_use(call: Block) -> Block:
    signed = {"extra_content": call["extra_content"]} if "extra_content" in call else {}
    return chat.tool_use(call["name"], parse_arguments(call["arguments"])) | signed


def _tokens(usage: dict[str, Any]) -> int | None:
    cached: int = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    total: int = (usage.get("prompt_tokens") or 0) + (usage.get("completion_tokens") or 0)
    return total - cached + cached // CACHED_TOKENS_PER_TOKEN or None
