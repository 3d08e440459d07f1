"""A sandbox that many tests can share."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import psutil

from fsm import groups
from jarvis.core import files
from jarvis.core.errors import NotRunning
from jarvis.memory.conversation import Conversations
from jarvis.memory.missed import Missed
from jarvis.skills.timers.store import Timers
from jarvis.testing import Sandbox, until
from jarvis.testing.brain import run
from jarvis.tools.base import local_now

STAGES = ("record", "stt", "brain", "voice", "play")
LONG_SILENCE = 2.6
"""Ends any turn, and parts it from the next."""


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Rig(Sandbox):
    """The exchange's clock stands still, unless a test lets time pass."""

    def __init__(self, home):
        super().__init__(home, real_time=False)
        self._parts = ["tests.daemon.parts:RigParts"]
        self.environment["PYTHONPATH"] = str(Path(__file__).parents[2])
        self.folder, self._now = self._folder, 0.0
        files.replace(self.folder / "clock", "0")
        self.timers = Timers(home)
        self._write_settings()

    def _write_settings(self):
        files.replace(self.home.settings_file, "[audio]\nchime = false\n\n[ears]\nbarge_in_fallback = false\n")

    def refresh(self):
        """Idle and listening, with nothing left of the test before."""
        if self.home.mute_file.exists() and self.daemon.poll() is None:  # Or it could close under the next test.
            self.client.call("mute", on=True)
            until(lambda: not self.microphone_is_open(), "the microphone to close")
        self._write_settings()
        for path in (
            self.timers.path,
            self.home.mute_file,
            self.home.soul_file,
            self.home.log_file,
            Missed(self.home).path,
        ):
            path.unlink(missing_ok=True)
        self._scripts.clear()
        files.replace(self.folder / "script.json", "{}")
        if self.daemon.poll() is not None:
            self.start()
        self.client.call("reload")
        self.client.call("dismiss")
        self.client.call("mute", on=False)
        self.speak(0.01)
        until(self.microphone_is_open, "the microphone to open")
        self.speak(0.5)
        self.come_to_rest()
        for path in (path for kind in ("gate", "pids") for path in self.folder.glob(f"*.{kind}")):
            path.unlink()
        for name in ("speaker", "requests", "transcripts", "openings"):
            (self.folder / name).write_text("")
        (Conversations(self.home).folder / "open").unlink(missing_ok=True)
        with self._arrived:
            self.events.clear()
            self.skip_events()

    def come_to_rest(self):
        def cancel_finds_nothing():
            self.catch_up()
            before = len(self.events)
            was_idle = self.status["state"] == "idle"
            self.client.call("cancel")
            self.wait_for("state", state="idle")
            self.catch_up()
            return was_idle and [e["state"] for e in self.events[before:] if "state" in e] == ["cancelling", "idle"]

        until(cancel_finds_nothing, "him to rest")

    def catch_up(self):
        """Every event so far has arrived, and is skipped."""
        self.client.call("publish", type="notice", text=(mark := f"mark {len(self.events)}"))
        self.wait_for("notice", text=mark)

    def let_time_pass(self, seconds=1.0):
        self._now += seconds
        files.replace(self.folder / "clock", str(self._now))
        self.client.call("reload")

    def restart(self):
        self.stop()
        self.start()

    def request(self, text):
        self.wake(text, LONG_SILENCE)

    def reach(self, state):
        return self.wait_for("state", state=state)

    def hear_him_say(self, words):
        until(lambda: words in self.spoken, f"him to say {words!r}")

    def understand(self, text):
        until(lambda: text in self.transcripts, f"the transcript {text!r}")

    def remind(self, text, ago=timedelta()):
        self.timers.remind(text, local_now() - ago, local_now())
        with suppress(NotRunning):
            self.client.call("reload")

    def stubborn_tool(self, name="tool"):
        """A step whose processes ignore SIGTERM, and one of which leaves the group by a double fork."""
        pids = self.folder / f"{name}.pids"
        return run("sh", "-c", f"trap '' TERM; (setsid sleep 600 & echo $! $$ >> '{pids}'); exec sleep 600")

    def tool_pids(self):
        return [int(pid) for path in self.folder.glob("*.pids") for pid in path.read_text().split()]

    def microphone_is_open(self):
        """And has skipped what was said before, so that it hears all that is said from now on."""
        opened = psutil.Process(self.group("audio").id).open_files()
        return any(file.path.endswith("microphone") and file.position for file in opened)

    def family(self):
        return [process.pid for process in psutil.Process(self.daemon.pid).children(recursive=True)]

    def is_lean(self):
        """Only the five stages, the audio process and the fork server are alive."""
        with suppress(psutil.Error):
            return sum(map(is_alive, self.family())) == 7

    def kill_leftovers(self):
        for process in psutil.process_iter() if (pids := self.tool_pids()) else ():
            with suppress(psutil.Error):
                if process.pid in pids and process.environ().get(groups.MARK):
                    process.kill()

    def of_type(self, kind):
        return [event for event in self.events if event["type"] == kind]

    @property
    def status(self):
        return self.client.call("status")

    @property
    def openings(self):
        return (self.folder / "openings").stat().st_size

    @property
    def heard(self):
        return [event["text"] for event in self.of_type("heard")]

    @property
    def transcript(self):
        return [(m["text"], m["interrupted"]) for m in Conversations(self.home).transcript()]

    @property
    def log(self):
        return files.read_text(self.home.log_file, files.MEGABYTE)
