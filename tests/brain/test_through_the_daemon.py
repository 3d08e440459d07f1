"""The real daemon, brain and SDK, against the strict fake server."""

import json
import re

import pytest

from jarvis.memory.facts import Facts
from jarvis.skills.lists.store import Todos
from jarvis.testing.messages_server import Fault, Gate, Reply, Use, last_words
from jarvis.testing.sandbox import Sandbox, until

pytestmark = pytest.mark.real


@pytest.fixture
def jarvis(home, cloud):
    sandbox = Sandbox(home, brain="real")
    sandbox.configure("conversation", mine_facts=False)
    with sandbox:
        yield sandbox


def test_the_list_is_kept_by_conversation_over_a_restart(jarvis, cloud, home):
    def ask(text, *calls):
        """The model makes these calls one after another, then reads the last result out."""
        cloud.add(*calls, last_words)
        asked = len(cloud.requests)
        reply = jarvis.ask(text)
        assert len(cloud.requests) == asked + len(calls) + 1
        return reply

    def on_the_list():
        return re.findall(r"- \[(.)\] .*?(groceries|plumber|Ana)", Todos(home).path.read_text())

    groceries = {"task": "Buy groceries", "due_date": "tomorrow", "priority": "high"}
    ask("Add buy groceries tomorrow as high priority", Use("add_todo", groceries))
    ask("I must call the plumber", Use("add_todo", {"task": "Call the plumber"}))
    ask("My sister Ana loves tulips", Use("save_memory", {"content": "Sister Ana loves tulips."}))
    assert "high" in Todos(home).path.read_text()

    jarvis.stop()
    jarvis.start()

    listed = jarvis.ask("What's on my list?")
    assert "groceries" in listed and "plumber" in listed
    ask("I am through with the second task, I think", Use("update_todo", {"todo": 2, "status": "completed"}))
    assert on_the_list() == [(" ", "groceries"), ("x", "plumber")]
    ask("The groceries task can go, in my view", Use("delete_todo", {"todo": "groceries"}))
    assert on_the_list() == [("x", "plumber")]
    ask("Clear everything I've finished", Use("clear_completed"))
    assert on_the_list() == []

    def add_what_was_recalled(body):
        (flowers,) = re.findall(r"Ana loves (\w+)", json.dumps(body["messages"][-3]))
        return Use("add_todo", {"task": f"Buy {flowers} for Ana"})

    chain = (Use("recall_memory", {"query": "sister"}), Use("list_todos"), add_what_was_recalled)
    assert "tulips" in ask("Think of a present for my sister, and note it unless I have already", *chain)
    assert on_the_list() == [(" ", "Ana")]
    first, last = cloud.requests[0], cloud.requests[-1]
    assert "tomorrow as high priority" in json.dumps(last["messages"]) and first["system"] == last["system"]


def test_after_a_cancel_and_a_broken_stream_the_conversation_goes_on(jarvis, cloud, home):
    cloud.add(Use("add_todo", {"task": "Buy stamps"}), Reply("I have added your stamps. Also ", Gate()))
    with jarvis.client.stream("ask", text="Stamps have been on my mind", quiet=True):
        jarvis.wait_for("clause")
        jarvis.client.call("cancel")
        jarvis.wait_for("done", outcome="cancelled")
    cloud.add(Reply("They are on the list. And ", Fault.DROP))
    assert "lost the connection" in jarvis.ask("Did that work?")
    assert jarvis.ask("Never you mind that") == "Very good."
    assert len(Todos(home).list("all")) == 1 and "cut off" in json.dumps(cloud.requests[-1]["messages"])


def test_a_spoken_request_is_answered_and_then_mined(jarvis, cloud, home):
    def answer(body):
        if body["model"] != "claude-sonnet-5":
            return "Lyon is lovely."
        return Use("save_memory", {"content": "Lives in Lyon."}) if len(body["messages"]) == 1 else "done"

    cloud.default = answer
    jarvis.configure("conversation", mine_facts=True)
    jarvis.configure("ears", followup_seconds=0)
    jarvis.wake("I have just moved to Lyon.")
    jarvis.wait_for("done", outcome="finished")
    assert "Lyon is lovely." in jarvis.spoken
    assert [fact.content for fact in until(Facts(home).list, "mining")] == ["Lives in Lyon."]
