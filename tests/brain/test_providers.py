"""What each provider's documentation says that it wants, refuses and sends."""

import json
import time
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis import settings
from jarvis.brain import background
from jarvis.brain.report import check_key
from jarvis.core import keys
from jarvis.testing.local_servers import LlamaServer
from jarvis.testing.messages_server import MessagesServer
from jarvis.testing.model_server import Refuse, Reply, Thinking, Use
from jarvis.testing.openai_server import DeepSeekServer, GeminiServer, OpenAIServer, OpenRouterServer
from jarvis.tools import table
from jarvis.tools.base import Context, Tool

SUM = Use("calculate", {"expression": "6*7"})


def use(talk, server, model="some-model"):
    talk.configure(provider="openai", url=f"{server.url}/v1", model=model)
    return server


def work(home, **more):
    return background.work(Context(home, settings.load(home), "mission"), "Work.", "Go.", **more)


def test_sonnet_5_5_is_told_not_to_think_in_its_own_word(talk, cloud):
    talk.configure(model="claude-sonnet-5-5")
    cloud.add(Reply(Thinking("Working it out."), SUM), "Forty-two.")
    assert talk("A sum, please") == "Forty-two."
    assert cloud.requests[-1]["thinking"] == {"type": "between_tools"}


def test_a_later_model_that_wants_that_word_is_asked_wrongly_only_once(talk, cloud):
    cloud.add(Refuse(400, 'To turn thinking off on this model, send "thinking": {"type": "between_tools"} instead.'))
    cloud.check = lambda body: None
    assert talk("Say something nice") == talk("Hello again") == "Very good."
    assert [body["thinking"]["type"] for body in cloud.requests] == ["disabled", "between_tools", "between_tools"]


def test_a_short_rate_limit_is_waited_out(talk, cloud):
    times = []
    limit = Refuse(429, "Slow down.", {"retry-after": "0.3"})
    cloud.add(*(lambda _, step=step: times.append(time.monotonic()) or step for step in (limit, "Hello to you.")))
    assert talk("Say something nice") == "Hello to you." and times[1] - times[0] >= 0.3


def test_a_long_rate_limit_is_named_with_its_time_and_not_hammered(talk, cloud):
    cloud.default = Refuse(429, "Slow down.", {"retry-after": "40"})
    assert "rate limit: ask me again in 40 seconds" in talk("Say something nice") and len(cloud.requests) == 1


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [(Refuse(429, "Slow down.", {"retry-after": "40"}), "rate limit"), (MessagesServer.SPEND_CAP, "spending limit")],
)
def test_at_a_limit_the_local_brain_takes_over_and_he_says_why(talk, cloud, local, refusal, cause):
    cloud.default = refusal
    reply = talk("Say something nice")
    assert cause in reply and reply.endswith("The local brain answers.") and len(cloud.requests) == 1


@pytest.mark.parametrize(
    ("kind", "refusal", "cause"),
    [
        (MessagesServer, MessagesServer.SPEND_CAP, "spending limit"),
        (MessagesServer, MessagesServer.OWN_LIMIT, "spending limit"),
        (MessagesServer, MessagesServer.NO_CREDIT, "no credit"),
        (OpenAIServer, OpenAIServer.NO_QUOTA, "no credit"),
        (OpenRouterServer, OpenRouterServer.NO_CREDIT, "no credit"),
        (GeminiServer, GeminiServer.over_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", 9), "for today"),
        (GeminiServer, GeminiServer.over_quota("GenerateRequestsPerMinutePerProjectPerModel", 13), "in 13 seconds"),
    ],
)
def test_an_empty_or_capped_account_is_named_and_not_asked_again(talk, home, kind, refusal, cause):
    keys.save(home, keys.ANTHROPIC, "key")
    with kind(default=refusal) as server:
        talk.configure(url=server.url) if kind is MessagesServer else use(talk, server)
        assert cause in talk("Say something nice")
    assert len(server.requests) - len(server.rejections) == 1


def test_geminis_400_for_a_wrong_key_is_a_wrong_key(talk):
    with GeminiServer(key="right") as server:
        use(talk, server)
        assert "refused my key" in talk("Say something nice")


def test_gemini_takes_a_tool_call_that_it_did_not_sign(talk):
    with GeminiServer(SUM, "Forty-two.") as server:
        use(talk, server)
        assert talk("A sum, please") == "Forty-two."


@pytest.mark.parametrize("message", ['Send {"a": 1} instead.', '[{"loc": ["body"]}]', "<html>Bad</html>"])
def test_an_errors_json_is_never_spoken(talk, cloud, message):
    cloud.add(Refuse(400, message))
    assert "refused my request (status 400)" in talk("Say something nice")


@pytest.mark.parametrize(
    ("kind", "model", "effort"),
    [
        (OpenAIServer, "gpt-5.6", "none"),
        (OpenAIServer, "gpt-5-mini", "low"),
        (OpenAIServer, "gpt-4.1", None),
        (OpenRouterServer, "always/thinking", "low"),
    ],
)
def test_a_model_reasons_as_little_as_it_can_with_tools_in_the_background_and_in_the_key_check(
    talk, home, kind, model, effort
):
    with kind(SUM, "Forty-two.") as server:
        use(talk, server, model)
        assert talk("A sum, please") == "Forty-two."
        refused = len(server.rejections)
        assert talk("Hello again") == "Very good." and len(server.rejections) == refused
        assert server.requests[-1].get("reasoning_effort") == effort
        assert work(home) == "Very good."
        check_key(home, "key")


def test_reasoning_goes_back_to_a_server_that_wants_it_and_is_not_spoken(talk):
    with DeepSeekServer(Reply(Thinking("Six sevens."), SUM), "Forty-two.") as server:
        use(talk, server)
        assert talk("A sum, please") == "Forty-two." and not server.rejections
        assert server.requests[1]["messages"][-2]["reasoning_content"] == "Six sevens."
        assert talk("Hello again") == "Very good."
    assert "sevens" not in talk.log.path(talk.conversation).read_text()


def test_claudes_signed_reasoning_goes_back_whole_through_openrouter(talk):
    with OpenRouterServer(Reply(Thinking("Six times seven, then."), SUM), "Forty-two.") as server:
        use(talk, server)
        assert talk("A sum, please") == "Forty-two."
        [detail] = server.requests[-1]["messages"][-2]["reasoning_details"]
        assert detail["text"] == "Six times seven, then."


@pytest.mark.parametrize(
    ("pieces", "spoken"),
    [
        (["<th", "ink>\nA secret. ", "Another.</thi", "nk>", "\n\nSay something nice."], "Say something nice."),
        (["Well. <", "thinking>A secret.<", "/thinking>Hello."], "Well. Hello."),
        (["<think>A secret that never ends."], "The model gave me no answer: please ask again."),
        (["It writes a <think> tag, and 2 <", " 3."], "It writes a <think> tag, and 2 < 3."),
    ],
)
def test_reasoning_in_think_tags_is_neither_spoken_nor_stored(talk, local, pieces, spoken):
    local.add(Reply(*pieces))
    assert talk("Say something nice") == spoken
    assert "secret" not in talk.log.path(talk.conversation).read_text()


def test_reasoning_in_think_tags_stays_out_of_background_work(local, home):
    local.add(Reply("<think>A secret.</think>", SUM), "<think>Another secret.</think> A summary.")
    assert work(home) == "A summary." and "secret" not in json.dumps(local.requests[1])


def test_a_long_max_length_does_not_break_llama_cpps_grammar(talk):
    with LlamaServer() as server:
        server.context_tokens = 100_000
        talk.configure(local_url=server.url)
        assert talk("Copy that text to the clipboard for me") == "Very good."
    assert "write_clipboard" in json.dumps(server.requests[0]["tools"])


@pytest.mark.parametrize(
    ("properties", "complaint"),
    [({"a": {"required": True}}, "JSON schema is invalid"), ({"$filter": {}}, "Property keys should match")],
)
def test_a_tool_whose_schema_is_refused_is_left_out_and_the_others_work(
    talk, cloud, monkeypatch, properties, complaint
):
    odd = Tool("odd", "Odd.", {"type": "object", "properties": properties}, lambda *_: "")
    monkeypatch.setattr(table, "built_in", lambda tools=table.built_in(): {"odd": odd} | tools)  # noqa: B008
    cloud.add(SUM, "Forty-two.")
    assert talk("A sum, please") == "Forty-two." and talk("Hello again") == "Very good."
    assert complaint in cloud.rejections.pop()


def test_openai_is_sent_no_more_tools_than_it_takes(talk, home):
    one = Tool("one", "One.", {"type": "object"}, lambda *_: "")
    with OpenAIServer() as server:
        use(talk, server)
        assert work(home, extra_tools=[replace(one, name=f"tool_{n}") for n in range(200)]) == "Very good."


KEYWORDS = st.sampled_from(["type", "properties", "items", "anyOf", "$ref", "enum", "required", "maxLength", "a"])
LEAVES = st.sampled_from(["object", "array", "null", "#/properties/a", "#/items", 100_000, True, None])
SCHEMAS = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYWORDS, inner))


@given(st.dictionaries(KEYWORDS, SCHEMAS))
def test_any_schema_becomes_a_plain_object(schema):
    from jarvis.brain.providers.schemas import plain

    simple = plain(schema)
    assert simple["type"] == "object" and simple.keys().isdisjoint({"$ref", "maxLength"})
    assert all(isinstance(part, dict) for part in simple["properties"].values())
