"""When the microphone is open, what is left on disk, and whom he contacts."""

import json
from contextlib import suppress

import psutil
import pytest

from jarvis.testing.messages_server import MessagesServer, Use

pytestmark = pytest.mark.real

KEY = "sk-ant-that-no-log-may-hold"


def written(house):
    """Every file and folder of his. The home, temporary and runtime folders that he was given are in there too."""
    root = house.home.run.parent
    return [path for path in root.rglob("*") if "fakes" not in path.relative_to(root).parts]


def of_each_process(house, look):
    daemon = psutil.Process(house.jarvis.daemon.pid)
    for process in (daemon, *daemon.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            yield from look(process)


def test_mute_closes_the_microphone_itself_and_survives_a_restart(house):
    house.undo.callback(house.jarvis.client.call, "mute", on=False)
    assert house.jarvis.command("mute").returncode == 0
    house.listens_to()
    house.restart()
    house.say("Hey Jarvis.", "What time is it?")
    assert "jarvis unmute" in house.jarvis.command("press").stderr
    assert house.status["muted"] and house.microphones == []
    assert "listening" not in house.seen("state", "state")
    assert house.jarvis.command("unmute").returncode == 0
    house.listens_to("room.monitor")
    house.wakes()


@pytest.mark.recognition
def test_push_to_talk_opens_the_microphone_only_after_a_press(house):
    house.configure("ears", push_to_talk=True, followup_seconds=50)
    house.listens_to()
    house.say("Hey Jarvis.")
    assert house.seen("state", "state") == []
    question = house.voice("What is the date?")
    house.jarvis.client.call("press")
    house.listens_to("room.monitor")
    house.room.play(*question)
    assert "date" in house.jarvis.wait_for("heard")["text"]
    house.listens_to()
    house.jarvis.wait_for("state", state="idle")
    assert house.seen("state", "state").count("listening") == 1 and house.microphones == []


def test_a_spoken_exchange_leaves_only_private_text_and_sends_only_text(house):
    house.give_key()
    note = Use("add_todo", {"task": "Oil the gate"})
    # By what is asked, since a guess that he drops would use up a scripted step.
    house.model.default = lambda body: "Noted." if "tool_result" in json.dumps(body["messages"]) else note
    house.say("Hey Jarvis.", "Could you see to it that the garden gate gets some oil?")
    house.jarvis.wait_for("done", outcome="finished")
    house.rest()
    content = [message["content"] for request in house.model.requests for message in request["messages"]]
    assert "garden gate" in json.dumps(content) and max(len(json.dumps(part)) for part in content) < 8000
    names = {path.name for path in written(house)}
    assert {"TODO.md", "jarvis.log", "socket"} <= names
    for path in written(house):
        # A file in a folder that others can't enter is private already, but it may be moved.
        assert not path.lstat().st_mode & 0o077, path
        if path.is_file():
            assert b"\0" not in path.read_bytes(), path
    held = [file.path for file in of_each_process(house, psutil.Process.open_files) if file.mode != "r"]
    assert all(path.startswith(str(house.home.run.parent)) for path in held), held
    assert "garden gate" not in house.home.log_file.read_text()


def test_a_key_that_the_server_refuses_and_quotes_is_in_no_log_event_or_report(house, capfd, monkeypatch):
    monkeypatch.setattr(house.model, "key", "another")
    house.give_key(KEY)
    reply = house.jarvis.ask("Who are you?")
    assert "jarvis key" in reply
    reports = [house.jarvis.command(*verb) for verb in (["doctor", "brain"], ["status"])]
    stored = [path.read_text() for path in written(house) if path.is_file() and path != house.home.keys_file]
    shown = [reply, json.dumps(house.jarvis.events), *(report.stdout + report.stderr for report in reports)]
    assert not [text for text in (*stored, *shown, *capfd.readouterr()) if KEY in text]


@pytest.mark.recognition
def test_with_the_models_there_he_starts_and_answers_without_contacting_the_hub_or_anyone(house, monkeypatch, tmp_path):
    with MessagesServer() as hub:
        for name in ("HF_ENDPOINT", "HTTPS_PROXY", "HTTP_PROXY"):
            monkeypatch.setitem(house.jarvis.environment, name, hub.url)
        house.restart()
        house.answers("Hey Jarvis.", "What is the date?")
        assert hub.connections == []
        assert list(of_each_process(house, psutil.Process.net_connections)) == []

        monkeypatch.setitem(house.jarvis.environment, "JARVIS_MODELS", str(tmp_path))
        house.jarvis.command("setup")
        assert hub.connections, "the stand-in for the hub would not have noticed"
