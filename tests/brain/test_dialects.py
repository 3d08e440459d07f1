"""OpenAI-compatible servers each bend the protocol a little."""

import json

import pytest

from jarvis.brain.phrases import phrase
from jarvis.testing.openai_server import OpenAIServer

SIGNATURE = {"google": {"thought_signature": "abc"}}


class Verbatim(OpenAIServer):
    """Sends the given lines as its first reply."""

    def __init__(self, *lines):
        super().__init__()
        self.lines = lines

    def events(self, reply, body):
        return (f"{line}\n\n".encode() for line in self.lines) if self.lines else super().events(reply, body)


def chunk(finish_reason=None, **delta):
    return "data: " + json.dumps({"choices": [{"delta": delta, "finish_reason": finish_reason}]})


def calculation(arguments, **more):
    return {"function": {"name": "calculate", "arguments": arguments}, **more}


@pytest.mark.parametrize("index", [{}, {"index": 0}])
def test_whole_calls_with_one_index_or_none_are_kept_apart(talk, index):
    first = calculation('{"expression": "1+1"}', extra_content=SIGNATURE, **index)
    second = calculation({"expression": "2+2"}, **index)
    with Verbatim(
        ": keep-alive", chunk(tool_calls=[first], content=None), chunk("stop", tool_calls=[second])
    ) as server:
        talk.configure(local_url=server.url)
        talk.on_commit = lambda: setattr(server, "lines", ())
        assert talk("Two sums") == "Very good."
    assert [call.arguments["expression"] for call in talk.calls] == ["1+1", "2+2"]
    assert server.requests[1]["messages"][2]["tool_calls"][0]["extra_content"] == SIGNATURE


@pytest.mark.parametrize("line", ["<html>", "data: <html>", "data: [1]", 'data: {"choices": [7]}', chunk(content=7)])
def test_a_server_that_talks_nonsense_is_an_outage(talk, line):
    with Verbatim(line) as server:
        talk.configure(local_url=server.url)
        assert talk("Say something nice") == phrase("local_down")


def test_a_context_that_is_too_small_is_named_as_the_cause(talk):
    error = {"error": {"code": 400, "message": "the request exceeds the available context size"}}
    with Verbatim(f"data: {json.dumps(error)}") as server:
        talk.configure(local_url=server.url)
        assert talk("Say something nice") == phrase("too_long")
