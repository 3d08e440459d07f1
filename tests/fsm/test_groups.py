import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from fsm import groups
from jarvis.testing import until

LEADER = """
import os, subprocess, sys
from fsm import groups
groups.lead()
subprocess.Popen(["sh", "-c", sys.argv[1]])
sys.stdin.read()
"""


def is_dead(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def start():
    """Starts a leader with a shell script under it. Gives the group, and the processes whose ids the script prints."""
    leaders, printed = [], []

    def start(script, count=1):
        leader = subprocess.Popen([sys.executable, "-c", LEADER, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        leaders.append(leader)
        members = [psutil.Process(int(leader.stdout.readline())) for _ in range(count)]
        printed.extend(members)
        return groups.Group(leader.pid, groups.start_time(leader.pid)), [psutil.Process(leader.pid), *members]

    yield start
    for process in printed:
        with suppress(psutil.Error):
            process.kill()
    for leader in leaders:
        leader.kill()
        leader.communicate()


STAY = "sh -c 'echo $$; exec sleep 600'"


def test_a_kill_reaches_every_descendant_and_no_other_group(start):
    _, bystanders = start(STAY)
    group, family = start(
        f"{STAY} & setsid {STAY} & (setsid {STAY} &); (env -i setsid {STAY} &); trap '' TERM; setsid {STAY}", count=5
    )
    groups.kill([group])
    assert all(map(is_dead, family[1:]))
    until(lambda: is_dead(family[0]))
    assert not any(map(is_dead, bystanders))


HALF_GONE = """
import ctypes, os, threading
threading.Thread(target=threading.Event().wait).start()
print(os.getpid(), flush=True)
ctypes.CDLL(None).pthread_exit(0)
"""


def test_a_kill_waits_for_a_process_whose_first_thread_has_ended(start):
    group, (_, member) = start(f"setsid {sys.executable} -c '{HALF_GONE}'")
    until(lambda: member.status() == psutil.STATUS_ZOMBIE)
    groups.kill([group])
    with suppress(psutil.NoSuchProcess):
        assert member.num_threads() == 1


def test_a_descendant_gets_the_chance_to_end_cleanly(start, tmp_path):
    group, _ = start(f"trap 'echo > {tmp_path}/clean; exit' TERM; {STAY} & while :; do wait; done")
    groups.kill([group], grace_seconds=60)
    assert (tmp_path / "clean").exists()


def test_the_orphans_of_a_crashed_leader_are_found_by_their_mark(start):
    group, (leader, orphan) = start(f"(setsid {STAY} &)")
    leader.kill()
    os.waitpid(leader.pid, 0)
    groups.kill([group])
    assert is_dead(orphan)


def test_a_stranger_that_inherited_a_recorded_id_is_spared(start, tmp_path):
    group, strangers = start(STAY)
    group._replace(started=group.started - 1).record(tmp_path / "pids" / "play")
    (tmp_path / "pids" / "brain").write_text("not a group")
    groups.kill_recorded(tmp_path / "pids")
    assert not any(map(is_dead, strangers)) and not group.is_frozen()

    group.record(tmp_path / "pids" / "play")
    groups.kill_recorded(tmp_path / "pids")
    until(lambda: all(map(is_dead, strangers)))
