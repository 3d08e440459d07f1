import io
import json

import pytest
from PIL import Image

from jarvis.brain import background, loop
from jarvis.brain.errors import Unfinished
from jarvis.core.turn import ToolResult
from jarvis.skills.lists.store import Todos
from jarvis.testing.messages_server import Refuse, Reply, Search, Thinking, Use, last_words
from jarvis.tools.base import Context, Tool

ADD = Use("add_todo", {"task": "Buy stamps"})


def test_the_loop_stops_at_its_bound_and_says_so(talk, cloud):
    talk.configure(max_steps=3)
    cloud.default = Use("list_todos")
    assert "limit of 3 tool steps" in talk("Keep looking")
    assert len(cloud.requests) == 3


def test_tools_called_together_are_answered_together(talk, cloud):
    cloud.add(Reply(" ", Use("calculate", {"expression": "6*7"}), Use("no_such_tool")), "Forty-two.")
    assert talk("Do two things") == "Forty-two."
    results = cloud.requests[1]["messages"][-1]["content"]
    assert [result["is_error"] for result in results] == [False, True] and "42" in results[0]["content"]


@pytest.mark.parametrize(
    "reply",
    [
        Reply(Use("add_todo", '{"task": "Buy sta'), stop_reason="max_tokens"),
        Reply(Use("clear_completed", ""), stop_reason="max_tokens"),
        Reply(Use("add_todo", '["Buy stamps"]')),
    ],
)
def test_half_a_tool_call_never_runs(talk, cloud, reply):
    cloud.add(reply)
    talk("Stamps have been on my mind")
    assert not talk.calls and last_words(cloud.requests[1]) == loop.CUT_OFF.text


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Reply("It is a long", stop_reason="max_tokens"), "It is a long I reached the limit"),
        (Reply(ADD, stop_reason="refusal"), "declined"),
        (Reply(ADD, stop_reason="schema_enforcement_failed"), "Very good."),
        (Reply(stop_reason="model_context_window_exceeded"), "more than the model can hold"),
        (Reply("Fine.", stop_reason="stop_sequence"), "Fine."),
        (Reply("Fine.", stop_reason="a_reason_of_the_future"), "Fine."),
        (Reply(" \n"), "no answer"),
        (Refuse(404), "doesn't know the model"),
        (Refuse(403, "This region is not served."), "(This region is not served)"),
    ],
)
def test_every_way_of_stopping_ends_in_words_and_a_history_that_still_works(talk, cloud, reply, words):
    cloud.add(reply)
    assert words in talk("Stamps have been on my mind") and not talk.calls
    assert talk("Hello again") == "Very good."


def test_a_model_that_acts_and_says_nothing_is_confirmed(talk, cloud, home):
    cloud.add(ADD, Reply())
    assert talk("Stamps have been on my mind") == "Done." and len(Todos(home).list("all")) == 1


@pytest.mark.parametrize(
    "overflow", [Refuse(400, "prompt is too long"), Reply(stop_reason="model_context_window_exceeded")]
)
def test_a_history_that_does_not_fit_is_left_out(talk, cloud, overflow):
    talk("Tell me about otters")
    cloud.add(Reply(Thinking("Hm."), ADD), overflow, "Added.")
    assert talk("Stamps have been on my mind") == "Added." and len(talk.calls) == 1
    assert "otters" not in json.dumps(cloud.requests[-1])


def test_thinking_goes_back_within_a_turn_and_is_dropped_after_it(talk, cloud):
    cloud.add(Reply(Thinking("The list first."), Use("list_todos")), Reply(Thinking("Now add."), ADD), "Added.")
    assert talk("Stamps have been on my mind") == "Added."
    assert "The list first." in json.dumps(cloud.requests[2])
    talk("Thanks a lot for that")
    assert "The list first." not in json.dumps(cloud.requests[3])


def test_a_model_that_must_think_is_allowed_to(talk, cloud):
    cloud.add(Refuse(400, '"thinking.type.disabled" is not supported for this model.'))
    assert talk("Say something nice") == "Very good." and "thinking" not in cloud.requests[1]


def test_web_search_is_a_setting_and_a_paused_search_is_resumed(talk, cloud):
    talk("Say something nice")
    talk.configure(web_search=True)
    cloud.add(Reply("Searching.", Search("tides"), stop_reason="pause_turn"), "High tide is at noon.")
    assert talk("When is high tide?") == "Searching. High tide is at noon."
    offered = [any(tool["name"] == "web_search" for tool in request["tools"]) for request in cloud.requests]
    assert offered == [False, True, True]
    assert cloud.requests[2]["messages"][-1]["content"][1]["input"] == {"query": "tides"}


def test_a_picture_too_large_for_the_api_is_shrunk_and_never_stored(cloud, home):
    Image.new("P", (3200, 20)).save(picture := io.BytesIO(), "PNG")
    look = Tool("look", "Looks.", {"type": "object"}, lambda *_: ToolResult("Here.", image=picture.getvalue()))
    cloud.add(Use("look"), "A line.")
    images = [picture.getvalue(), b"not a picture"]
    assert background.work(Context(home, caller="inbox"), "Read.", "What?", extra_tools=[look], images=images)
    assert json.dumps(cloud.requests[1]).count("image/jpeg") == 2
    assert "/9j/" not in next((home.state / "background").glob("*.jsonl")).read_text()


def test_background_work_has_its_own_model_tools_and_log(cloud, home):
    cloud.add(ADD, "I could not.")
    assert background.work(Context(home, caller="dream"), "Dream.", "Go.") == "I could not."
    assert cloud.requests[0]["model"] == "claude-sonnet-5" and "not allowed" in last_words(cloud.requests[1])
    assert not home.memory.exists() and not home.box.exists()


def test_background_work_that_never_ends_is_an_error(cloud, home):
    cloud.default = Use("current_datetime")
    with pytest.raises(Unfinished):
        background.work(Context(home, caller="mission"), "Work.", "Go.", max_steps=2)
