"""A real daemon, with real stages in real process groups, that hears and says only text."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Literal, Self, TypeVar

from fsm import groups, record
from jarvis import settings
from jarvis.core import files
from jarvis.core.client import Client, Event
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.testing.brain import Step
from jarvis.testing.devices import PAUSE
from jarvis.testing.parts import fakes_folder
from jarvis.testing.voices import WAKE_WORD

Found = TypeVar("Found")

PATIENCE_SECONDS = 60
_PARTS = {"scripted": ["jarvis.testing.parts:FakeParts"], "real": ["jarvis.testing.parts:FakeSenses"]}


def until(condition: Callable[[], Found | None], what: str = "the condition") -> Found:
    """Waits for something that sends no event. The time limit only turns a hang into a failure."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.005)
    return found


class Sandbox:
    """`with Sandbox(home) as jarvis:` runs him in a home made by `Home.under`.

    The brain follows `script`, or is the `real` one, which reaches whatever `environment` names. With `fakes=False`
    the models are real too, and so are the devices: point `environment` at a `PulseRoom`.

    With `real_time=False`, time passes for the microphone only as the test speaks or gives it quiet, so a slow machine
    changes nothing and a long silence costs nothing. He keeps 10 s of sound: wait for him before giving more.
    """

    launcher: tuple[str, ...] = ("-m", "jarvis.daemon")

    def __init__(
        self,
        home: Home,
        brain: Literal["scripted", "real"] = "scripted",
        environment: Mapping[str, str] | None = None,
        fakes: bool = True,
        real_time: bool = True,
    ) -> None:
        self.home, self.client = home, Client(home, PATIENCE_SECONDS)
        own = {"JARVIS_HOME": str(home.run.parent), "JARVIS_MODELS": str(home.models)}
        self.environment = {"JARVIS_PULSE": "timer", **os.environ, **(environment or {}), **own}
        self.events: list[Event] = []
        self._parts = _PARTS[brain] if fakes else []
        self._folder = files.make_folder(fakes_folder(home))
        self._scripts: dict[str, tuple[Step, ...]] = {}
        self._arrived = threading.Condition()
        self._seen = 0
        for name in ("microphone", "speaker", "requests", "transcripts", "openings"):
            (self._folder / name).touch()
        waits = self._folder / "microphone.waits"
        waits.unlink(missing_ok=True) if real_time else waits.touch()
        files.replace(self._folder / "script.json", "{}")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        command = [sys.executable, *self.launcher, "resident", *self._parts]
        self.daemon = subprocess.Popen(command, env=self.environment, stdin=subprocess.DEVNULL)
        try:
            until(lambda: self.daemon.poll() is not None or self.state != record.STOPPED, "the daemon to start")
            stream = self.client.stream("events")
        except BaseException:
            self.daemon.kill()
            raise
        self._seen = len(self.events)

        def collect() -> None:
            with stream:
                for event in stream:
                    with self._arrived:
                        self.events.append(event)
                        self._arrived.notify_all()

        threading.Thread(target=collect, daemon=True).start()
        self.wait_for("status")

    def stop(self) -> None:
        self.daemon.send_signal(signal.SIGCONT)
        self.daemon.terminate()
        try:
            self.daemon.wait(PATIENCE_SECONDS)
        finally:
            self.daemon.kill()

    def configure(self, section: str, **values: object) -> None:
        """Changes config.toml, before or after the start."""
        for key, value in values.items():
            settings.save(self.home, section, key, value)
        with suppress(JarvisError):
            self.client.call("reload")

    def script(self, request: str, *steps: Step) -> None:
        """What the scripted brain does for one request: see `jarvis.testing.brain`."""
        self._scripts[request] = steps
        files.replace(self._folder / "script.json", json.dumps(self._scripts))

    def open_gate(self, gate: str) -> None:
        (self._folder / f"{gate}.gate").touch()

    def plug(self, kind: Literal["microphone", "speaker"], plugged: bool) -> None:
        marker = self._folder / f"{kind}.unplugged"
        marker.unlink() if plugged else marker.touch()

    def speak(self, *parts: str | float) -> None:
        """Says text into the microphone, at 10 ms a character. A number is that many seconds of quiet."""
        with (self._folder / "microphone").open("a", newline="") as microphone:
            microphone.write("".join(p.ljust(10) if isinstance(p, str) else PAUSE * round(p * 100) for p in parts))

    def wake(self, *request: str | float) -> None:
        """Says the wake word, and then the request if there is one."""
        with (self._folder / "microphone").open("a", newline="") as microphone:
            microphone.write(WAKE_WORD)
        self.speak(*request)

    def ask(self, text: str, quiet: bool = True, **arguments: Any) -> str:
        """One typed exchange, to its end. Returns the reply."""
        with self.client.stream("ask", text=text, quiet=quiet, **arguments) as stream:
            return "".join(event["text"] for event in stream if event["type"] == "clause")

    def command(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        """Runs `jarvis ARGUMENTS`."""
        argv = [sys.executable, "-m", "jarvis", *arguments]
        return subprocess.run(argv, env=self.environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS)

    def wait_for(self, kind: str, /, timeout_seconds: float = PATIENCE_SECONDS, **fields: object) -> Event:
        """The next such event after the one that was last waited for."""

        def find() -> Event | None:
            for index in range(self._seen, len(self.events)):
                event = self.events[index]
                if event["type"] == kind and all(event.get(name) == value for name, value in fields.items()):
                    self._seen = index + 1
                    return event
            return None

        with self._arrived:
            if event := self._arrived.wait_for(find, timeout_seconds):
                return event
        raise TimeoutError(f"no {kind} {fields} in {self.events[self._seen :][-30:]}")

    def skip_events(self) -> None:
        """Makes `wait_for` look only at what happens from now on."""
        self._seen = len(self.events)

    @property
    def state(self) -> str:
        return record.current_word(self.home.run)

    @property
    def states(self) -> list[str]:
        return [event["state"] for event in self.events if event["type"] in ("status", "state")]

    @property
    def spoken(self) -> str:
        """All that the fake speaker has played."""
        return (self._folder / "speaker").read_text()

    @property
    def requests(self) -> list[dict[str, Any]]:
        """All that reached the scripted brain, guesses included."""
        return [json.loads(line) for line in (self._folder / "requests").read_text().splitlines()]

    @property
    def transcripts(self) -> list[str]:
        """All that the fake recognizer has made out, guesses included."""
        return (self._folder / "transcripts").read_text().splitlines()

    @contextmanager
    def ear_opening(self) -> Iterator[None]:
        """Waits, after the block, until he follows the microphone afresh. A press or a typed request makes him."""
        before = (notes := self._folder / "openings").stat().st_size
        yield
        self.speak(0.01)  # A microphone that has just opened has nothing to follow yet.
        until(lambda: notes.stat().st_size > before, "his ear to open")

    def group(self, stage: str) -> groups.Group:
        """The live process group of a stage, or of "audio"."""
        folder = self.home.run / ("services" if stage == "audio" else "pids")
        return until(
            lambda: ((found := groups.recorded(folder).get(stage)) and found.is_led() and found) or None, stage
        )
