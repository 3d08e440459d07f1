"""The programs being measured. Each is a process that tells what it does, and is timed by its sound alone."""

import argparse
import base64
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psutil

from bench.clips import DEFAULTS, Clip
from bench.replies import ASK_FOR_A_STORY
from bench.report import WORK
from fsm.groups import recorded
from jarvis.audio.pcm import Samples, to_samples
from jarvis.core import files, models
from jarvis.core.client import Client, Event
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home

KEY = "sk-ant-for-the-benchmark"
PEERS = Path(__file__).with_name("peer")
WHISPER = models.whisper_folder(DEFAULTS, "base")
VOICE = models.voice_file(DEFAULTS, "en_US-john-medium")
CALM_SHARE_OF_A_CORE = 0.35
START_SECONDS = 180


class Assistant:
    name: str
    process: "subprocess.Popen[bytes]"

    def __init__(self, folder: Path, variables: Mapping[str, str]) -> None:
        self.folder = folder
        # Nothing of the owner's: no settings, no keys, no desktop.
        self.environment = {
            "PATH": os.environ["PATH"],
            **dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "TMPDIR"), str(files.make_folder(folder / "outside"))),
            **dict.fromkeys(("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"), f"unix:path={folder}/no-bus"),
            **variables,
        }
        self._events: list[Event] = []
        self._arrived = threading.Condition()

    def start(self) -> None:
        raise NotImplementedError

    def hush(self) -> None:
        """Ends the exchange, and returns when another may begin."""
        raise NotImplementedError

    def has_given_up(self, since: float) -> bool:
        """Whether it is known that no answer is coming."""
        return False

    def events(self, since: float, kind: str | None = None, /, **fields: object) -> list[Event]:
        """Each has `seen`, when it arrived here by the monotonic clock."""
        wanted = fields | ({"type": kind} if kind else {})
        return [e for e in self._events if e["seen"] >= since and all(e.get(n) == v for n, v in wanted.items())]

    def wait_for(self, since: float, kind: str, seconds: float, /, **fields: object) -> Event | None:
        with self._arrived:
            return next(iter(self._arrived.wait_for(lambda: self.events(since, kind, **fields), seconds)), None)

    def requests(self, since: float) -> list[Event]:
        """What was taken as a spoken request, without the parts that a later request took the place of."""
        heard = self.events(since, "heard", source="room")
        replaced = {event["amends"] for event in heard if event.get("amends")}
        return [event for event in heard if event.get("turn") not in replaced]

    def processes(self) -> list[psutil.Process]:
        root = psutil.Process(self.process.pid)
        return [root, *root.children(recursive=True)]

    def cpu_seconds(self) -> float:
        """Of all its processes, and of those that they have waited for."""
        total = 0.0
        for process in self.processes():
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        return total

    def calm_down(self, most_seconds: float = 4) -> None:
        """Waits out what the last trial left to do, such as loading a killed stage's replacement."""
        deadline, used = time.monotonic() + most_seconds, self.cpu_seconds()
        while time.monotonic() < deadline:
            time.sleep(0.15)
            before, used = used, self.cpu_seconds()
            if 0 <= used - before < 0.15 * CALM_SHARE_OF_A_CORE:
                return

    def _launch(self, *argv: str, **options: Any) -> None:
        self._log = files.make_folder(WORK) / f"{self.name.lower()}-{os.getpid()}.log"
        with self._log.open("wb") as log:
            usual: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(argv, env=self.environment, cwd=self.folder, **(usual | options))

    def _follow(self, events: Iterable[Event]) -> None:
        def collect() -> None:
            with suppress(JarvisError, OSError):
                for event in events:
                    with self._arrived:
                        self._events.append(event | {"seen": time.monotonic()})
                        self._arrived.notify_all()

        threading.Thread(target=collect, daemon=True).start()

    def _await_start(self, is_ready: Callable[[], object]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise JarvisError(f"{self.name} did not start: see {self._log}.")
            time.sleep(0.05)

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        if hasattr(self, "process"):
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(10)
            self.process.kill()


class Jarvis(Assistant):
    """`jarvis run` in an empty home, with a key, and with the default settings but for those given as TOML."""

    name = "Jarvis"
    PROGRAM = Path(sys.executable).with_name("jarvis")
    SETTINGS = ""

    def __init__(self, folder: Path, variables: Mapping[str, str], settings: str = "") -> None:
        super().__init__(folder, {**variables, "JARVIS_HOME": str(folder), "JARVIS_MODELS": str(DEFAULTS.models)})
        self.home = Home.under(folder, DEFAULTS.models)
        self.client = Client(self.home, 60)
        self._tidied_at = 0.0
        files.replace(self.home.settings_file, self.SETTINGS + settings)
        files.replace(self.home.keys_file, f"ANTHROPIC_API_KEY={KEY}\n")

    @property
    def state(self) -> str:
        with suppress(FileNotFoundError):
            return (self.home.run / "state").read_text()
        return "stopped"

    def start(self) -> None:
        launched = time.monotonic()
        self._launch(str(self.PROGRAM), "run")
        self._await_start(lambda: self.state == "idle")
        self.start_seconds = time.monotonic() - launched
        self._follow(self.client.stream("events"))
        self.wait_for(0, "status", 10)
        self.calm_down(15)

    def hush(self) -> None:
        began = time.monotonic()
        self.client.call("cancel")
        self.wait_for(began, "state", 10, state="idle")

    def has_given_up(self, since: float) -> bool:
        return self.state == "idle" and not self.events(since, "playing")

    def groups(self, folder: str) -> dict[int, str]:
        """The name of each process group that is recorded in that part of the run folder."""
        folders = [path for path in self.home.run.glob(folder) if path.is_dir()]
        return {group.id: name for path in folders for name, group in recorded(path).items()}

    def run_cancel(self) -> None:
        subprocess.run([self.PROGRAM, "cancel"], env=self.environment, check=True)

    def tidy(self) -> None:
        """Cancels any timer that a trial has set, which would ring in a later one."""
        if any("timer" in call["name"] for call in self.events(self._tidied_at, "tool_call")):
            with self.client.stream("ask", text="cancel all timers", quiet=True) as stream:
                list(stream)
            self.calm_down()
        self._tidied_at = time.monotonic()

    @contextmanager
    def telling_a_story(self, request: str = ASK_FOR_A_STORY) -> Iterator[Event]:
        """A reply to a typed request, by default a long one. Gives the event of its first sound."""
        began = time.monotonic()
        with self.client.stream("ask", text=request, quiet=False):
            if not (playing := self.wait_for(began, "playing", 30)):
                raise JarvisError(f"He did not begin his story: see {self._log}.")
            yield playing

    def transcript(self, samples: Samples) -> str:
        """Of a recording that is handed to him, as the web page does. The answer is not waited for."""
        with self.client.stream("hear", pcm=base64.b64encode(samples.tobytes()).decode()) as stream:
            return next((event["text"] for event in stream if event["type"] == "heard"), "")

    @contextmanager
    def transcribing(self, clip: Clip) -> Iterator[None]:
        """Hands him a recording, as the web page does, and waits until he has begun on it."""
        began, pcm = time.monotonic(), base64.b64encode(to_samples(clip.signal).tobytes()).decode()
        with self.client.stream("hear", pcm=pcm):
            if not self.wait_for(began, "state", 30, state="transcribing"):
                raise JarvisError(f"He did not take the recording: see {self._log}.")
            yield


class Small(Jarvis):
    """With Whisper alone, as after `./install.sh --small`."""

    name = "Small"
    SETTINGS = '[stt]\nmodel = "base"\n'


class Release(Jarvis):
    """The last release, installed from the repository's history."""

    name = "5438f52"
    PROGRAM = WORK / "release/environment/bin/jarvis"

    @classmethod
    def install(cls) -> None:
        if subprocess.call([PEERS / "install-release", cls.name, cls.PROGRAM.parents[2]]):
            raise JarvisError(f"Commit {cls.name} could not be installed: run `git fetch --unshallow`, or use --alone.")


def jarvis_and_release(options: argparse.Namespace) -> list[type[Jarvis]]:
    if options.alone:
        return [Jarvis]
    Release.install()
    return [Jarvis, Release]


class Pipecat(Assistant):
    """bench/peer/bot.py, in an environment of its own."""

    name = "Pipecat"
    PYTHON = WORK / "pipecat/bin/python"

    @classmethod
    def install(cls) -> None:
        if subprocess.call([PEERS / "install", cls.PYTHON.parents[1]]):
            raise JarvisError("Pipecat could not be installed: it needs a C compiler and portaudio19-dev.")

    def start(self) -> None:
        self.environment |= {"ANTHROPIC_API_KEY": KEY, "HF_HUB_OFFLINE": "1"}
        bot = (self.PYTHON, PEERS / "bot.py", WHISPER, VOICE)
        self._launch(*map(str, bot), stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        assert self.process.stdout
        self._follow(json.loads(line) for line in self.process.stdout if line.startswith(b"{"))
        self._await_start(lambda: self.events(0, "ready"))
        self.calm_down()

    def hush(self) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"\n")
