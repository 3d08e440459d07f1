"""Home Assistant's own Wyoming integration, with Jarvis as its conversation agent."""

import socket
import subprocess

import pytest

from jarvis.skills.lists.store import Todos
from jarvis.testing import Sandbox, until
from jarvis.testing.messages_server import Gate, MessagesServer, Reply
from tests.daemon.test_other_rooms import is_listening

pytestmark = pytest.mark.real

PORT = 10800


@pytest.fixture
def model(hass):
    with MessagesServer() as server:
        yield server


@pytest.fixture
def jarvis(home, model):
    sandbox = Sandbox(home, "real", {"ANTHROPIC_API_KEY": "made-up", "ANTHROPIC_BASE_URL": model.url})
    sandbox.configure("conversation", mine_facts=False)
    sandbox.configure("rooms", enabled=True)
    with sandbox:
        until(lambda: is_listening(PORT), "other rooms to be served")
        yield sandbox


def test_a_satellite_is_answered_while_the_desk_is_in_mid_reply(hass, jarvis, model, home):
    flow = hass.post("/api/config/config_entries/flow", handler="wyoming")["flow_id"]
    assert hass.post(f"/api/config/config_entries/flow/{flow}", host="127.0.0.1", port=PORT)["title"] == "Jarvis"
    until(lambda: hass.http.get("/api/states/conversation.jarvis").is_success, "the agent to be added")

    def ask(text, **more):
        answer = hass.post("/api/conversation/process", text=text, agent_id="conversation.jarvis", **more)
        return answer["response"]["speech"]["plain"]["speech"], answer

    model.add(Reply("Once upon a time. There ", gate := Gate(), "was a fox."), "Herons eat fish.")
    with jarvis.client.stream("ask", text="Tell me a story", quiet=False) as desk:
        jarvis.wait_for("state", state="speaking")
        assert ask("Tell me what herons eat")[0] == "Herons eat fish."
        _, question = ask("Add an item to my shopping list")
        assert question["continue_conversation"]
        ask("Oranges", conversation_id=question["conversation_id"])
        assert jarvis.state == "speaking"
        gate.open()
        assert [event["outcome"] for event in desk if event["type"] == "done"] == ["finished"]
    assert "oranges" in Todos(home).path.read_text().lower()
    assert "fox" in jarvis.spoken and "Herons" not in jarvis.spoken


def test_an_address_that_is_not_listed_is_turned_away(hass, jarvis):
    """The network is this test's own, so it can have a second address."""
    subprocess.run(["ip", "address", "replace", "192.0.2.7/32", "dev", "lo"], check=True)

    def describe():
        with socket.create_connection(("127.0.0.1", PORT), 60, ("192.0.2.7", 0)) as connection:
            connection.sendall(b'{"type": "describe"}\n')
            return connection.recv(1000)

    def is_answered():
        try:
            return b"info" in describe()
        except ConnectionError:
            return False

    assert not is_answered()
    assert "192.0.2.7 was turned away" in jarvis.wait_for("notice")["text"]
    jarvis.configure("rooms", addresses=["192.0.2.0/24"])
    until(is_answered, "the address to be admitted")
