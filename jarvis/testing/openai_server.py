"""Fakes of the services that speak OpenAI's chat completions. The base address of each is `url + "/v1"`.

They are scripted like the fake Messages server. Each refuses what its service is documented to, in the same words.
"""

import json
from collections.abc import Iterator
from itertools import count, takewhile

from jarvis.testing.model_server import Body, Fault, Gate, ModelServer, Refuse, Reply, Thinking, Use, tokens

_FINISH_REASONS = {"end_turn": "stop", "tool_use": "tool_calls", "max_tokens": "length", "refusal": "content_filter"}


class CompatibleServer(ModelServer):
    """What every such server demands."""

    endpoints: tuple[str, ...] = ("/v1/chat/completions",)

    def check(self, body: Body) -> None:
        if not (body.get("model") and body.get("stream")) or body.get("tools") == []:
            raise Refuse(400, "a request needs a model and a stream, and no empty list of tools")
        awaited: list[str] = []
        for message in body["messages"]:
            expected = awaited.pop(0) if awaited else None
            if message.get("tool_call_id") != expected:
                raise Refuse(400, "tool calls must be followed by their tool messages")
            for call in message.get("tool_calls", []):
                if not isinstance(call["function"]["arguments"], str):
                    raise Refuse(400, "arguments must be JSON text")
                awaited.append(call["id"])
        if awaited or body["messages"][-1]["role"] not in ("user", "tool"):
            raise Refuse(400, "the conversation must end with a user or tool message")

    def error(self, refusal: Refuse) -> object:
        return {"error": {"message": refusal.message, "type": "invalid_request_error", "code": None} | refusal.more}

    def prompt_tokens(self, body: Body) -> int:
        return len(json.dumps(body)) // 4

    def thinking(self, text: str) -> list[Body]:
        return [{"reasoning_content": token} for token in tokens(text)]

    def events(self, reply: Reply, body: Body) -> Iterator[bytes | Gate | Fault | None]:
        numbers, written = count(), 0
        for part in reply.parts:
            deltas: list[Body] = []
            if isinstance(part, Gate | Fault):
                yield part
            elif isinstance(part, str):
                deltas = [{"content": token} for token in tokens(part)]
            elif isinstance(part, Thinking):
                deltas = self.thinking(part.text)
            elif isinstance(part, Use):
                index = next(numbers)
                text = part.arguments if isinstance(part.arguments, str) else json.dumps(part.arguments)
                calls: list[Body] = [{"id": f"call:{index}", "type": "function", "function": {"name": part.name}}]
                calls += [{"function": {"arguments": token}} for token in tokens(text)]
                deltas = [{"tool_calls": [{"index": index, **call}]} for call in calls]
            for delta in deltas:
                written += 1
                yield from (None, _chunk({"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}))
        yield _chunk({"choices": [{"index": 0, "delta": {}, "finish_reason": _FINISH_REASONS[reply.stop_reason]}]})
        yield _chunk(
            {"choices": [], "usage": {"prompt_tokens": self.prompt_tokens(body), "completion_tokens": written}}
        )
        yield b"data: [DONE]\n\n"


class OpenAIServer(CompatibleServer):
    """It has the rules of OpenAI's own models if one of them is named."""

    NO_QUOTA = Refuse(
        429,
        "You exceeded your current quota, please check your plan and billing details.",
        more={"type": "insufficient_quota", "code": "insufficient_quota"},
    )

    def check(self, body: Body) -> None:
        super().check(body)
        model, effort = body["model"], body.get("reasoning_effort")
        if len(body.get("tools", [])) > 128:
            raise Refuse(400, "Invalid 'tools': array too long. Expected an array with maximum length 128.")
        if model.startswith("gpt-4") and effort:
            raise Refuse(400, "Unrecognized request argument supplied: reasoning_effort")
        if not model.startswith("gpt-5"):
            return
        if "max_tokens" in body:
            unsupported = "Unsupported parameter: 'max_tokens' is not supported with this model."
            raise Refuse(400, f"{unsupported} Use 'max_completion_tokens' instead.")
        if model.startswith("gpt-5.6") and "tools" in body and effort != "none":
            raise Refuse(
                400,
                f"Function tools with reasoning_effort are not supported for {model} in /v1/chat/completions. "
                "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
            )
        if not model.startswith("gpt-5.") and effort == "none":
            raise Refuse(
                400,
                "Unsupported value: 'reasoning_effort' does not support 'none' with this model. "
                "Supported values are: 'minimal', 'low', 'medium', and 'high'.",
            )
        if body["max_completion_tokens"] == 1:
            raise Refuse(400, "Could not finish the message because max_tokens or model output limit was reached.")


class DeepSeekServer(CompatibleServer):
    def check(self, body: Body) -> None:
        super().check(body)
        if any("tool_calls" in message and not message.get("reasoning_content") for message in body["messages"]):
            raise Refuse(400, "The `reasoning_content` in the thinking mode must be passed back to the API.")


class OpenRouterServer(CompatibleServer):
    """With a model that always reasons."""

    NO_CREDIT = Refuse(402, "Insufficient credits. Add more using https://openrouter.ai/settings/credits")

    def check(self, body: Body) -> None:
        super().check(body)
        if body.get("reasoning_effort") == "none":
            raise Refuse(400, "Reasoning is mandatory for this endpoint and cannot be disabled.")
        for detail in (detail for message in body["messages"] for detail in message.get("reasoning_details", ())):
            if detail.get("signature") != detail.get("text", "")[::-1]:
                raise Refuse(400, "Invalid `signature` in `thinking` block")

    def thinking(self, text: str) -> list[Body]:
        """Claude's: pieces of text, then the signature of them all."""
        pieces = [*({"text": token, "signature": ""} for token in tokens(text)), {"signature": text[::-1]}]
        block = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
        return [{"reasoning_details": [block | piece]} for piece in pieces]

    def error(self, refusal: Refuse) -> object:
        return {"error": {"code": refusal.status, "message": refusal.message}}


class GeminiServer(CompatibleServer):
    """Its errors come in a list, a wrong key is a 400, and the time to wait is in the body."""

    @staticmethod
    def over_quota(quota: str, seconds: float) -> Refuse:
        details = [
            {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
            {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds}s"},
        ]
        more = {"status": "RESOURCE_EXHAUSTED", "details": details}
        return Refuse(429, OpenAIServer.NO_QUOTA.message, more=more)

    def check(self, body: Body) -> None:
        super().check(body)
        this_turn = takewhile(lambda message: message["role"] != "user", reversed(body["messages"]))
        if any("extra_content" not in message["tool_calls"][0] for message in this_turn if "tool_calls" in message):
            raise Refuse(400, "Function call is missing a thought_signature in functionCall parts.")

    def wrong_key(self, key: str) -> Refuse:
        return Refuse(400, "API key not valid. Please pass a valid API key.")

    def error(self, refusal: Refuse) -> object:
        error = {"code": refusal.status, "message": refusal.message, "status": "INVALID_ARGUMENT"}
        return [{"error": error | refusal.more}]


def _chunk(content: Body) -> bytes:
    return f"data: {json.dumps(content)}\n\n".encode()
