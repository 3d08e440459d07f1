"""A local model, on a server as it comes."""

import json

import pytest

from jarvis.brain.report import probe
from jarvis.core import files
from jarvis.core.turn import ToolResult
from jarvis.testing.local_servers import LlamaServer, LMStudioServer, OllamaServer
from jarvis.testing.model_server import Refuse, Reply, Use
from jarvis.tools import table
from jarvis.tools.base import Tool


@pytest.fixture
def ollama(talk):
    with OllamaServer() as server:
        talk.configure(local_url=f"{server.url}/v1")
        yield server


@pytest.fixture
def more_tools(monkeypatch):
    """A hundred more, of which one waters the garden and gives a long report."""
    tools = [Tool(f"gadget_{n}", "Does a thing. " * 50, {"type": "object"}, lambda *_: "") for n in range(100)]
    tools.append(Tool("water", "Waters the garden.", {"type": "object"}, lambda *_: ToolResult("Wet. " * 6000)))
    every = table.built_in() | {tool.name: tool for tool in tools}
    monkeypatch.setattr(table, "built_in", lambda: every)


def offered(body):
    return [tool["function"]["name"] for tool in body["tools"]]


@pytest.mark.parametrize("kind", [OllamaServer, LlamaServer, LMStudioServer])
def test_a_tool_is_called_and_answered_from_within_4096_tokens(talk, kind, more_tools):
    with kind(Use("water"), "The garden is wet.") as server:
        talk.configure(local_url=f"{server.url}/v1")
        assert talk("The garden looks dry to me") == "The garden is wet."
    first, second = server.requests
    assert "water" in offered(first) and "embed" not in first["model"]
    assert "Wet. Wet." in second["messages"][-1]["content"] and len(json.dumps(second)) / 4 < 3500


def test_ollama_is_told_not_to_think_to_stay_loaded_and_never_to_cut(talk, ollama):
    assert talk("Say something nice") == "Very good."
    [body] = ollama.requests
    assert (body["model"], body["think"], body["truncate"], body["keep_alive"]) == ("qwen3:4b", False, False, 86400)
    assert "num_ctx" not in body["options"]
    assert "more than the model can hold" in talk("Read this. " * 2000)
    talk.configure(local_context_tokens=16384)
    assert talk("Read this. " * 2000) == "Very good."


def test_a_model_without_tools_or_memory_is_named_as_the_cause(talk, ollama):
    ollama.add(Refuse(400, "registry.ollama.ai/library/gemma3:1b does not support tools"))
    assert "can't use tools" in talk("Say something nice")
    ollama.add(Refuse(500, "model requires more system memory (5.5 GiB) than is available (3.2 GiB)"))
    assert "more system memory" in talk("Say something nice")


def test_the_doctor_sees_a_prompt_that_is_cut_in_silence(ollama, home):
    assert probe(home) == [("local brain", "")]
    ollama.context_tokens, ollama.knows_truncate = 512, False
    assert "does not fit the model's context of 512" in probe(home)[0][1]


def test_the_doctor_sees_a_template_that_drops_the_tools(local, home):
    local.prompt_tokens = lambda body: len(json.dumps(body["messages"])) // 4
    assert "cut his prompt" in probe(home)[0][1]


def test_the_prompt_stays_under_1500_tokens_and_starts_the_same_whatever_came_before(talk, ollama, home, more_tools):
    files.replace(home.soul_file, "You are a pirate. " * 2000)
    files.replace(home.memory / "LEARNED.md", "- A lesson.\n" * 500)
    ollama.default = "A long answer. " * 200
    for text in ["Tell me about the gadget thing", "Which windows are open on my desktop?", "Otters, then?"] * 3:
        talk(text)
    assert max(len(json.dumps(body)) for body in ollama.requests) / 3.5 < 1500
    assert len({json.dumps([body["messages"][0], body["tools"][:2]]) for body in ollama.requests}) == 1
    assert "Which windows" in json.dumps(ollama.requests[-1]["messages"])


def test_the_model_can_ask_for_a_tool_that_it_was_not_given(talk, ollama, more_tools):
    ollama.add(Use("find_tools", {"need": "water the garden"}), Use("water"), "There.")
    assert talk("Arrose le potager") == "There."
    assert ["water" in offered(body) for body in ollama.requests] == [False, True, True]
    assert [call.name for call in talk.calls] == ["water"]


def test_a_follow_up_keeps_the_tools_of_the_turn_before(talk, ollama, more_tools):
    ollama.add(Use("water"), "There.")
    talk("The garden looks dry to me")
    talk("Once more for luck")
    assert "water" in offered(ollama.requests[-1])


def test_the_cloud_gets_the_whole_prompt_and_the_spare_brain_the_small_one(talk, cloud, local):
    cloud.add(Reply(Use("calculate", {"expression": "6*7"})))
    cloud.default = Refuse(529)
    talk("Say something nice")
    assert len(cloud.requests[0]["tools"]) > 30 and len(local.requests[0]["tools"]) < 10
    assert "find_tools" not in json.dumps(cloud.requests)


def test_a_large_local_model_can_have_the_whole_prompt(talk, local):
    talk.configure(local_prompt="whole")
    talk("Say something nice")
    assert len(local.requests[0]["tools"]) > 30


def test_the_prompt_says_where_his_folders_are_and_how_the_request_came(talk, cloud, home):
    talk("Say something nice")
    talk("Hello again", source="room", spoken=True)
    typed, spoken = (json.dumps(body["messages"][-1]) for body in cloud.requests)
    assert "Typed" in typed and "Spoken" in spoken and "Typed" not in spoken
    assert all(str(folder) in cloud.requests[0]["system"][0]["text"] for folder in (home.memory, home.box, home.config))
