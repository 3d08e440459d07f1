import json
import os
import re
import signal
import socket
import stat

import psutil
import pytest

from fsm import groups, record
from jarvis.core import files, sockets
from jarvis.core.errors import JarvisError
from jarvis.memory.conversation import Conversations
from jarvis.testing import until
from jarvis.testing.brain import crash, wait_for
from jarvis.testing.voices import STALL
from tests.daemon.rig import STAGES, is_alive


def all_die(pids):
    until(lambda: not any(map(is_alive, pids)), f"{pids} to die")


def start_work(jarvis):
    """Leaves him speaking, with a stubborn tool running. Gives the tool's processes."""
    jarvis.script("work", "On it. ", jarvis.stubborn_tool())
    jarvis.request("work")
    jarvis.wait_for("playing")
    return until(jarvis.tool_pids)


def test_the_state_files_keep_their_contract(jarvis):
    start_work(jarvis)
    run, last = jarvis.home.run, jarvis.of_type("state")[-1]
    assert (run / "state").read_bytes() == b"speaking"
    line = rf"state=speaking epoch={last['epoch']} owner={jarvis.daemon.pid} since=(\d+)\n"
    assert 0 <= last["at"] - int(re.fullmatch(line, (run / "state.rec").read_text())[1]) < 60_000
    assert stat.S_IMODE(run.stat().st_mode) == 0o700
    leaders = {stage: jarvis.group(stage).id for stage in STAGES}
    assert len(set(leaders.values())) == 5
    for stage, leader in leaders.items():
        assert (run / "pids" / stage).read_text() == f"{os.getpgid(leader)} {groups.start_time(leader)}\n"
    assert jarvis.command("state").stdout == "speaking\n"
    assert all({"type", "epoch", "at"} <= set(event) for event in jarvis.events)


def test_a_cancel_kills_what_is_busy_and_leaves_the_rest_warm(jarvis):
    tool = start_work(jarvis)
    busy, warm = [jarvis.group(stage).id for stage in ("brain", "play")], jarvis.group("audio")
    assert jarvis.command("cancel").returncode == 0
    jarvis.reach("idle")
    all_die(busy + tool)
    assert warm.is_led() and jarvis.ask("again") == "You said: again."


def test_a_client_that_hangs_up_cancels_its_exchange(jarvis):
    jarvis.script("work", jarvis.stubborn_tool())
    with jarvis.client.stream("ask", text="work", quiet=True):
        tool = until(jarvis.tool_pids)
    jarvis.wait_for("done", outcome="cancelled")
    all_die(tool)


def test_a_cancel_works_with_the_daemon_frozen_and_writes_nothing(jarvis):
    doomed = [*start_work(jarvis), *(jarvis.group(stage).id for stage in ("brain", "play"))]
    jarvis.daemon.send_signal(signal.SIGSTOP)
    try:
        before = [(jarvis.home.run / name).read_bytes() for name in ("state", "state.rec")]
        assert jarvis.command("cancel").returncode == 0
        all_die(doomed)
        assert [(jarvis.home.run / name).read_bytes() for name in ("state", "state.rec")] == before
    finally:
        jarvis.daemon.send_signal(signal.SIGCONT)
    assert jarvis.ask("again") == "You said: again."


def test_a_reply_that_a_crash_cut_off_is_marked_and_a_whole_one_is_not(jarvis):
    def crash_and_read_the_last_reply():
        jarvis.daemon.kill()
        jarvis.daemon.wait()
        jarvis.start()
        last = Conversations(jarvis.home).transcript()[-1]
        return last["text"], last["interrupted"]

    jarvis.script("dose", "Take two pills. ", wait_for("never"), "But not with alcohol.")
    jarvis.request("dose")
    jarvis.wait_for("clause")
    assert crash_and_read_the_last_reply() == ("Take two pills.", True)
    jarvis.ask("again")
    assert crash_and_read_the_last_reply() == ("You said: again.", False)


def test_nothing_outlives_a_killed_daemon_and_the_next_one_carries_on(jarvis):
    family = [*start_work(jarvis), *jarvis.family()]
    epoch = record.read(jarvis.home.run).epoch
    jarvis.group("stt").signal(signal.SIGSTOP)
    jarvis.daemon.kill()
    jarvis.daemon.wait()
    all_die(family)
    assert jarvis.command("state").stdout == "stopped\n"
    assert jarvis.command("cancel").returncode == 0
    assert (jarvis.home.run / "state").read_text() == "speaking"

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("")
        systemd.settimeout(60)
        jarvis.environment["NOTIFY_SOCKET"] = "@" + systemd.getsockname()[1:].decode()
        try:
            jarvis.start()
        finally:
            del jarvis.environment["NOTIFY_SOCKET"]
        assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
        assert "NOTIFY_SOCKET" not in psutil.Process(jarvis.group("brain").id).environ()
    assert jarvis.status["epoch"] > epoch and jarvis.transcript[0] == ("work", False)


def test_a_mute_and_the_epoch_survive_a_restart_with_a_damaged_record(jarvis):
    jarvis.wake()
    jarvis.reach("listening")
    assert jarvis.command("mute").returncode == 0
    epoch, family = jarvis.reach("idle")["epoch"], jarvis.family()
    jarvis.stop()
    assert jarvis.daemon.returncode == 0 and (jarvis.home.run / "state").read_text() == "stopped"
    all_die(family)
    (jarvis.home.run / "state.rec").write_bytes(b"state=\xff\0")

    jarvis.start()
    assert jarvis.status["muted"] and jarvis.status["epoch"] > epoch
    assert "state record was damaged" in jarvis.log and list(jarvis.home.run.glob("state.rec.damaged-*"))
    assert not jarvis.microphone_is_open()
    with pytest.raises(JarvisError, match="jarvis unmute"):
        jarvis.client.call("press")
    jarvis.client.call("mute", on=False)
    until(jarvis.microphone_is_open, "the microphone to open")
    jarvis.request("what time is it")
    jarvis.wait_for("heard")


def test_a_second_daemon_refuses_to_start_and_disturbs_nothing(jarvis):
    before, brain = (jarvis.home.run / "state.rec").read_bytes(), jarvis.group("brain")
    second = jarvis.command("run")
    assert second.returncode == 1 and "already running" in second.stderr and second.stderr.count("\n") == 1
    assert (jarvis.home.run / "state.rec").read_bytes() == before and brain.is_led()


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_that_crashes_in_a_turn_is_replaced_and_he_says_why(jarvis, stage):
    jarvis.script("think", wait_for("never"))
    jarvis.script("stammer", STALL)
    jarvis.script("talk", "Well. ", wait_for("never"))
    victim = jarvis.group(stage)
    if stage == "record":
        with jarvis.ear_opening():
            jarvis.wake()
    else:
        jarvis.request({"stt": STALL, "brain": "think", "voice": "stammer", "play": "talk"}[stage])
        jarvis.wait_for({"stt": "state", "brain": "heard", "voice": "clause", "play": "playing"}[stage])
        until(lambda: jarvis.transcripts)
    victim.signal(signal.SIGKILL)
    jarvis.reach("cancelling")
    assert jarvis.wait_for("clause")["text"].startswith(f"The {stage} stage crashed")
    jarvis.hear_him_say(f"The {stage}")
    assert jarvis.group(stage) != victim


def test_a_stage_whose_pid_file_could_not_be_written_works_and_is_recorded_later(jarvis):
    pids, victim = jarvis.home.run / "pids", jarvis.group("brain")
    (obstacle := pids / ".brain.draft").mkdir()
    try:
        victim.signal(signal.SIGKILL)
        until(lambda: "brain" not in groups.recorded(pids))
        jarvis.script("hello", "Hello.")
        assert jarvis.ask("hello") == "Hello." and "brain" not in groups.recorded(pids)
    finally:
        obstacle.rmdir()
    assert jarvis.group("brain") != victim


def test_whoever_typed_reads_why_the_turn_failed(jarvis):
    jarvis.script("boom", crash())
    result = jarvis.command("ask", "boom")
    assert (result.returncode, result.stderr) == (1, "The brain stage crashed and was replaced: please try again.\n")
    assert not jarvis.spoken


def test_a_frozen_stage_is_replaced(jarvis):
    jarvis.script("think", wait_for("never"))
    with jarvis.client.stream("ask", text="think", quiet=True) as stream:
        until(lambda: jarvis.requests)
        (frozen := jarvis.group("brain")).signal(signal.SIGSTOP)
        assert "froze" in list(stream)[-1]["reason"]
    all_die([frozen.id])


def test_a_microphone_unplugged_in_a_request_ends_it_with_what_was_heard(jarvis):
    jarvis.wake("add milk and", 0.2)
    jarvis.understand("add milk and")
    jarvis.plug("microphone", False)
    try:
        assert jarvis.wait_for("heard")["text"] == "add milk and" and jarvis.status["deaf"]
    finally:
        jarvis.plug("microphone", True)
    jarvis.wait_for("flags", deaf=False)


def test_a_state_that_outlasts_its_deadline_is_given_up(jarvis):
    jarvis.script("work", jarvis.stubborn_tool())
    with jarvis.client.stream("ask", text="work", quiet=True) as stream:
        tool = until(jarvis.tool_pids)
        jarvis.wait_for("tool_call")
        jarvis.let_time_pass(89)
        assert jarvis.status["state"] == "thinking"
        jarvis.let_time_pass(2)
        assert "thinking for too long" in list(stream)[-1]["reason"]
    jarvis.reach("idle")
    all_die(tool)


def test_a_hundred_interruptions_leak_no_process_and_no_descriptor(jarvis):
    def descriptors():
        return sum(psutil.Process(pid).num_fds() for pid in (jarvis.daemon.pid, jarvis.group("audio").id))

    until(jarvis.is_lean)
    before = descriptors()
    for _ in range(50):
        with jarvis.client.stream("say", text="A long story.") as stream:
            next(stream)
            jarvis.client.call("press")
            jarvis.client.call("cancel")
    assert jarvis.ask("again") == "You said: again."
    until(jarvis.is_lean, "the killed stages to go")
    until(lambda: descriptors() <= before + 1, "descriptors to close")  # The speaker may have opened since.


def test_a_bad_edit_of_the_settings_is_reported_and_the_last_good_ones_stay(jarvis):
    jarvis.configure("ears", barge_in="off")
    files.replace(jarvis.home.settings_file, "[ears]\nbarge_inn = 1\n")
    jarvis.client.call("reload")
    assert "write ears.barge_in," in jarvis.status["problems"][0] and jarvis.status["barge_in"] == "off"


@pytest.mark.parametrize(
    "line",
    [
        b"",
        b"[1]",
        b"\xff",
        b"[" * 100_000,
        b'{"op": "dance"}',
        b'{"op": "ask", "text": " "}',
        b'{"op": "hear", "pcm": 3}',
    ],
    ids=range(7),
)
def test_a_bad_request_gets_one_sentence(jarvis, line):
    with sockets.connect(jarvis.home.socket) as connection:
        connection.sendall(line + b"\n")
        answer = json.loads(connection.makefile("rb").read())
    assert answer["type"] == "error" and ": " in answer["message"] and "\n" not in answer["message"]
