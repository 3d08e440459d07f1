"""Background work, each piece in a process group of its own."""

import asyncio
import itertools
import logging
import math
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from jarvis.core.errors import JarvisError
from jarvis.core.messages import Broken, JobDone
from jarvis.daemon.children import Child, ForkServer
from jarvis.daemon.hub import now_ms
from jarvis.daemon.inbox import Inbox
from jarvis.daemon.live_settings import LiveSettings
from jarvis.exchange.inputs import DreamEnds

log = logging.getLogger(__name__)

MOST_JOBS = 16
LONGEST_SECONDS = 2 * 3600
CHORES = ("pulse", "mine", "summarize", "keep_dream", "upkeep", "alarm_sound")
"""The daemon's own short jobs, which the limit never refuses."""


@dataclass
class Job:
    id: str
    kind: str
    title: str
    since: int
    child: Child
    deadline: float
    plays: bool
    """It makes sound, so it has no time limit and yields to nothing. One plays at a time."""
    result: object = None
    has_ended: asyncio.Event = field(default_factory=asyncio.Event)


class Jobs:
    def __init__(self, fork_server: ForkServer, live: LiveSettings, inbox: Inbox) -> None:
        self._fork_server, self._live, self._inbox = fork_server, live, inbox
        self._loop = asyncio.get_running_loop()
        self._numbers = itertools.count(1)
        self.running: dict[str, Job] = {}

    def require_room(self, kind: str) -> None:
        if len(self.running) >= MOST_JOBS and kind not in CHORES:
            raise JarvisError(f"{MOST_JOBS} jobs are already running: wait, or stop one with `jarvis cancel JOB`.")

    def start(self, kind: str, title: str, arguments: dict[str, Any], *, plays: bool = False) -> str:
        self.require_room(kind)
        name, run = str(next(self._numbers)), self._live.home.run
        pid_file = run / "pids" / "dream" if kind == "dream" else run / "jobs" / name
        receive, parts = partial(self._receive, name), self._live.parts
        child = self._fork_server.fork(pid_file, receive, "job", parts, kind, arguments, plays)
        deadline = math.inf if plays else self._loop.time() + LONGEST_SECONDS
        self.running[name] = Job(name, kind, title, now_ms(), child, deadline, plays)
        return name

    def of_kind(self, kind: str) -> list[Job]:
        return [job for job in self.running.values() if job.kind == kind]

    def playing(self) -> list[Job]:
        return [job for job in self.running.values() if job.plays]

    def kill(self, jobs: list[Job]) -> "asyncio.Future[list[None]]":
        for job in jobs:
            del self.running[job.id]
            job.has_ended.set()
        return asyncio.gather(*(job.child.kill() for job in jobs))

    def end(self, jobs: list[Job]) -> "asyncio.Future[list[None]]":
        """Like `kill`, and he wakes if it was his dream."""
        dying = self.kill(jobs)
        if any(job.kind == "dream" for job in jobs):
            self._inbox.put(DreamEnds())
        return dying

    def tend(self) -> None:
        now = self._loop.time()
        stuck = [j for j in self.running.values() if now > j.deadline or (j.child.group and j.child.group.is_frozen())]
        if stuck:
            self.end(stuck)

    def _receive(self, name: str, child: Child, message: object) -> None:
        if not (job := self.running.get(name)):
            return
        job.result = message.result if isinstance(message, JobDone) else None
        self.end([job])
        match message:
            case JobDone(dict(lessons)) if job.kind == "dream":
                self.start("keep_dream", "keeping a dream", lessons)
            case Broken(reason):
                log.warning("the %s job failed: %s", job.kind, reason)
