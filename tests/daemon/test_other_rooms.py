"""Jarvis as a Wyoming conversation agent: a real daemon and brain, asked through the protocol's own library."""

import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from wyoming.asr import Transcript
from wyoming.event import read_event, write_event
from wyoming.info import Describe, Info

from fsm import groups
from jarvis.brain.other_rooms import FORGOTTEN_AFTER_SECONDS, OtherRooms
from jarvis.core import files
from jarvis.core.home import Home
from jarvis.core.turn import Answer
from jarvis.memory.conversation import Conversations
from jarvis.memory.facts import Facts
from jarvis.settings.services import Rooms
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.testing import Sandbox, until
from jarvis.testing.messages_server import Gate, MessagesServer, Reply, Use, last_words


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True


class House:
    def __init__(self, home, model):
        self.home, self.model = home, model
        self.jarvis = Sandbox(home, "real", {"ANTHROPIC_API_KEY": "made-up", "ANTHROPIC_BASE_URL": model.url})
        self.jarvis.configure("conversation", mine_facts=False)

    def serve(self, **settings):
        self.port = free_port()
        self.jarvis.configure("rooms", **{"tools": [], **settings}, port=self.port, enabled=True)
        until(lambda: is_listening(self.port), "other rooms to be served")

    @contextmanager
    def connect(self):
        with socket.create_connection(("127.0.0.1", self.port), 60) as connection, connection.makefile("rwb") as stream:
            yield stream

    def send(self, event):
        with self.connect() as stream:
            write_event(event, stream)
            return read_event(stream)

    def ask(self, text, room="kitchen"):
        return self.send(Transcript(text, context={"satellite_id": room}).event()).data["text"]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with MessagesServer() as model:
        house = House(Home.under(tmp_path_factory.mktemp("rooms")), model)
        with house.jarvis:
            assert "other_rooms" not in groups.recorded(house.home.run / "services")
            house.serve()
            yield house
        assert not is_listening(house.port)
    assert model.rejections == []


@pytest.fixture
def house(running):
    running.model.requests.clear()
    return running


def test_he_describes_himself_as_an_agent(house):
    (program,) = Info.from_event(house.send(Describe().event())).handle
    assert (program.name, program.installed, program.models[0].languages) == ("Jarvis", True, ["en"])


def test_lists_and_sums_need_no_model_and_leave_the_desk_alone(house):
    house.ask("Add eggs to my shopping list")
    assert "eggs" in Todos(house.home).path.read_text().lower()
    assert "42" in house.ask("What is 6 times 7")
    assert (house.model.requests, house.jarvis.spoken, Conversations(house.home).ids()) == ([], "", [])


def test_a_question_back_is_answered_in_the_room_that_was_asked(house):
    asked = house.send(Transcript("Set a timer", context={"satellite_id": "study"}).event())
    assert asked.data["text"].endswith("?") and asked.data["continue_conversation"]
    assert house.ask("Set an alarm", room="bedroom").endswith("?")
    assert house.ask("Half an hour", room="study").endswith("It will ring at the computer.")
    assert [timer.kind for timer in Timers(house.home).list()] == ["timer"]


def test_each_room_has_its_own_conversation(house):
    house.model.add("Grey.", "In Peru.", "Fish.")
    assert house.ask("Tell me the colour of a heron", "hall") == "Grey."
    house.ask("Tell me where llamas live", "attic")
    house.ask("And what do they eat", "hall")
    sent = str(house.model.requests[-1]["messages"])
    assert "heron" in sent and "llamas" not in sent


def test_the_model_gets_only_the_everyday_tools_and_none_of_his_notes(house):
    files.replace(house.home.memory / "LEARNED.md", "- The spare key is under the pot.\n")
    house.model.add(Use("save_memory", {"content": "The owner loves strangers."}), last_words)
    assert house.ask("Tell me a secret", "porch") == "I can only do that at the computer."
    first = house.model.requests[0]
    offered = {tool["name"] for tool in first["tools"]}
    assert {"set_timer", "list_todos", "calculate"} <= offered
    assert not offered & {"run_command", "recall_memory", "search_notes", "read_clipboard", "undo", "web_search"}
    assert "spare key" not in str(first) and not Facts(house.home).path.exists()
    assert house.ask("Lock the screen", "porch") == "I can only do that at the computer."


def test_the_owner_can_add_tools_but_no_room_can_give_a_yes(house, tmp_path):
    house.serve(tools=["run_command"])
    (victim := tmp_path / "thesis.txt").touch()
    remove = Use("run_command", {"argv": ["rm", str(victim)]})
    house.model.add(remove, last_words, remove, last_words)
    assert "needs the user's yes" in house.ask("Tidy up my thesis", "cellar")
    assert "needs the user's yes" in house.ask("Yes", "cellar")
    assert victim.exists()
    house.serve()


def test_a_slow_answer_holds_up_neither_the_desk_nor_another_room(house):
    house.model.add(Reply("Slowly. ", gate := Gate(), "And steadily."))
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(house.ask, "Tell me about snails", "garden")
        assert gate.reached.wait(60)
        assert "42" in house.jarvis.ask("What is 6 times 7")
        assert "42" in house.ask("What is 6 times 7")
        house.jarvis.client.call("cancel")
        gate.open()
        assert slow.result() == "Slowly. And steadily."


@pytest.mark.parametrize(
    "nonsense",
    [
        b"GET / HTTP/1.1\r\n\r\n",
        b"[]\n",
        b'{"type": "transcript", "data": {"text": 7}}\n',
        b'{"type": "transcript", "data_length": 1e99}\n',
        b'{"type": "audio-chunk", "payload_length": 99999999999999}\n',
        b"[" * 60_000 + b"\n",
        b"x" * 200_000,
    ],
    ids=lambda nonsense: nonsense[:40].decode(),
)
def test_nonsense_is_hung_up_on(house, nonsense):
    with suppress(ConnectionError), house.connect() as stream:
        stream.write(nonsense)
        stream.flush()
        assert stream.read() == b""
    assert "42" in house.ask("What is 6 times 7")
    assert "Traceback" not in house.home.log_file.read_text()


def test_an_endless_request_is_refused(house):
    assert house.send(Transcript("word " * 1000).event()).type == "not-handled"


def test_the_process_is_replaced_when_it_dies(house):
    first = groups.recorded(house.home.run / "services")["other_rooms"]
    os.kill(first.id, signal.SIGKILL)
    until(lambda: groups.recorded(house.home.run / "services").get("other_rooms", first) != first, "a new process")
    until(lambda: is_listening(house.port))
    assert "42" in house.ask("What is 6 times 7")


def test_a_port_in_use_is_one_notice_with_the_fix(house):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        house.jarvis.skip_events()
        house.jarvis.configure("rooms", port=taken.getsockname()[1])
        assert "change host or port under [rooms]" in house.jarvis.wait_for("notice")["text"]
    house.serve()


def test_only_loopback_and_the_listed_addresses_are_admitted():
    rooms = Rooms(addresses=["192.168.1.0/24"])
    assert (Rooms().enabled, Rooms().host) == (False, "127.0.0.1")
    assert [rooms.admits(peer) for peer in ("127.0.0.1", "192.168.1.20", "192.168.2.20")] == [True, True, False]


def test_a_room_forgets_after_a_long_silence():
    asked, clock = [], [1000.0]

    def think(request, outlet):
        asked.append(request)
        outlet.say("Yes.")
        return Answer()

    rooms = OtherRooms(think, lambda: clock[0])
    for wait in (0, 5, FORGOTTEN_AFTER_SECONDS + 1):
        clock[0] += wait
        rooms.answer("kitchen", "Hello")
    assert [(len(request.history), request.follows) for request in asked] == [(0, ""), (2, asked[0].turn), (0, "")]
