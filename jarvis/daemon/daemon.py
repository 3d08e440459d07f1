"""The daemon put together: its start, its once-a-second round, and its end."""

import asyncio
import gc
import itertools
import logging
import math
import signal
import time
from contextlib import suppress
from functools import partial
from typing import Any, Literal

from fsm.machine import Machine
from fsm.record import STOPPED
from fsm.table import Event as Transition
from fsm.table import Stage
from jarvis.core import logs
from jarvis.core.client import Event
from jarvis.core.errors import JarvisError
from jarvis.core.messages import InputEnded, SpeakerLost, Woke
from jarvis.daemon import deadlines, operations, server
from jarvis.daemon.alarms import Alarms
from jarvis.daemon.backstage import Backstage
from jarvis.daemon.children import Nursery
from jarvis.daemon.chores import Chores
from jarvis.daemon.company import Surroundings
from jarvis.daemon.crew import STAGES, Crew
from jarvis.daemon.errands import Errands
from jarvis.daemon.exchange import Exchange
from jarvis.daemon.hub import Hub, Listener
from jarvis.daemon.jobs import Jobs
from jarvis.daemon.manners import Manners
from jarvis.daemon.reply import Reply
from jarvis.daemon.room import Room
from jarvis.daemon.scribe import Scribe
from jarvis.daemon.statefiles import StateFiles
from jarvis.daemon.systemd import Supervisor
from jarvis.daemon.wiring import Wiring
from jarvis.desktop.notify import notify
from jarvis.tools.base import local_now

log = logging.getLogger(__name__)

Role = Literal["resident", "files", "voice", "text"]
"""The last two are borrowed by a command that found no daemon. They have no ears, and end with their last borrower."""

# The brain comes last: the others load their models while its library is imported.
WHOLE_CREW: tuple[Stage, ...] = ("voice", "stt", "record", "play", "brain")
WARM: dict[Role, tuple[Stage, ...]] = {
    "resident": WHOLE_CREW,
    "files": WHOLE_CREW,
    "voice": ("brain", "voice", "play"),
    "text": ("brain",),
}
STEPS = ("speech", "pause", "stt", "brain", "voice", "playing")
STARTING_SECONDS = 120
SETTLING_IN_SECONDS = 10
EARLY_WAKE_SECONDS = 5
"""A wake word said this long before he is ready still counts, since the request is still on the tape."""


class Daemon:
    def __init__(self, wiring: Wiring, role: Role, listener: Listener) -> None:
        self._wiring, self._role = wiring, role
        self._loop = asyncio.get_running_loop()
        self._supervisor = Supervisor()
        self._stopping = asyncio.Event()
        self._is_borrowed = role in ("voice", "text")
        self._is_offline = self._input_has_ended = False
        self._flags: dict[str, bool] = {}
        self._timings: dict[str, int] = {}
        self._changed_at = self._loop.time()
        self._early_wake: tuple[float, int] | None = None
        self.borrowers = 0

        self.machine = machine = Machine(on_epoch=self._on_epoch, on_change=self._on_change)
        self.hub = Hub(lambda: machine.epoch)
        self.hub.listeners += [listener, self._show_notice]
        self._files = StateFiles(wiring.home, self.hub.notice)
        machine.epoch = self._files.current.epoch
        self._nursery = Nursery(wiring.parts, preload=not self._is_borrowed)
        self._crew = Crew(machine, self._nursery, wiring, WARM[role], self.hub.notice)
        self.room = Room(self._nursery, wiring, not self._is_borrowed, role != "text", self._on_audio)
        self.jobs = Jobs(machine, self._nursery, wiring)
        self.scribe = Scribe(wiring, lambda closed: self.jobs.start("summarize", "a summary", {"conversation": closed}))
        self._surroundings = Surroundings(wiring)
        backstage = Backstage(machine, self._crew, self.hub, self.scribe, wiring)
        self.manners = Manners(backstage, self.room, self._surroundings)
        self.exchange = Exchange(backstage, self.room, self.manners, self._on_answered)
        self.errands = Errands(backstage, self.exchange, self.manners)
        self._alarms = Alarms(backstage, self.exchange, self.errands, self.manners, local_now)
        self._chores = Chores(machine, self.jobs, wiring)
        self._crew.on_failure = self.exchange.fail
        self.exchange.on_free, self.exchange.apologize = self.errands.start_next, self.errands.apologize
        self._surroundings.on_look = self.exchange.mind_the_room
        self.jobs.on_dream_over = self.exchange.rest

    async def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            self._loop.add_signal_handler(number, self._stopping.set)
        self._loop.set_exception_handler(self._on_bug)
        work, stop = asyncio.create_task(self._work()), asyncio.create_task(self._stopping.wait())
        try:
            await asyncio.wait([work, stop], return_when=asyncio.FIRST_COMPLETED)
        finally:
            work.cancel()
            await self._close()
        with suppress(asyncio.CancelledError):
            await work

    async def _work(self) -> None:
        await self._warm_up()
        gc.freeze()  # From here on, a collection has next to nothing to look at.
        listening = await server.serve(self._wiring.home.socket, partial(operations.perform, self))
        self.exchange.rest()
        if self._early_wake and self._loop.time() - self._early_wake[0] < EARLY_WAKE_SECONDS:
            self.exchange.wake(self._early_wake[1])
        self._supervisor.tell("READY=1")
        watching = asyncio.create_task(self._surroundings.run()) if self._role == "resident" else None
        try:
            for second in itertools.count():
                self._tend(second)
                await asyncio.sleep(1)
        finally:
            listening.close()
            if watching:
                watching.cancel()

    async def _warm_up(self) -> None:
        # The brain is up before anyone can finish a request, so a restart does not stay deaf for it.
        awaited = [stage for stage in WARM[self._role] if stage != "brain" or self._role != "resident"]
        for tick in range(STARTING_SECONDS * 50):
            if tick % 50 == 0:
                self._tend_processes()
            if (reason := self.room.broken or next(iter(self._crew.broken.values()), None)) and not self._is_borrowed:
                raise JarvisError(reason)
            has_room = self._role == "text" or self.room.vitals or self.room.broken
            if has_room and all(map(self._crew.has_loaded, awaited)):
                return
            await asyncio.sleep(0.02)
        raise JarvisError(f"The stages did not start within {STARTING_SECONDS} s: run `jarvis doctor`.")

    def _tend_processes(self) -> None:
        self._nursery.tend()
        if self._role != "text":
            self.room.tend()
        self._crew.tend()
        self.jobs.tend()

    def _tend(self, second: int) -> None:
        self._supervisor.tell("WATCHDOG=1")
        self._tend_processes()
        if self._loop.time() > self._nursery.replaced_at + SETTLING_IN_SECONDS:
            self._nursery.replaced_at = math.inf
            self._wiring.outdated |= {*STAGES, "audio"}  # They hold a second copy of every library.
        self.apply_settings()
        if self._is_overdue:
            self.exchange.fail(f"He was {self.machine.state} for too long and gave up: please try again.")
        if self._files.problem:
            self._files.save()
        if self._role == "resident":
            self._chores.tend()
        if not self._is_borrowed or (second >= SETTLING_IN_SECONDS and self._role == "voice"):
            self._alarms.tend()
        if self._is_borrowed and second >= SETTLING_IN_SECONDS and not self.borrowers:
            self._stopping.set()
        gc.collect()  # Left to itself, Python would keep thousands of finished exchanges.
        if second % 600 == 0:
            logs.rotate(self._wiring.home)

    def apply_settings(self) -> None:
        self._wiring.refresh()
        if self.machine.state == "idle":
            outdated, self._wiring.outdated = self._wiring.outdated, set()
            if "brain" in outdated:
                self._nursery.preload_mind()
            for stage in STAGES:
                if stage in outdated:
                    self._crew.renew(stage)
            if "audio" in outdated and self._role == "resident":
                self.room.restart()
        self.review()

    def release(self) -> None:
        self.borrowers -= 1
        if self._is_borrowed and not self.borrowers:
            self._stopping.set()

    async def _close(self) -> None:
        self._supervisor.tell("STOPPING=1")
        self._wiring.home.socket.unlink(missing_ok=True)
        self.errands.waiting.clear()
        self.exchange.close()
        self._chores.close()
        dying = [self._crew.close(), self.jobs.kill(list(self.jobs.running.values())), self.room.close()]
        await asyncio.gather(*filter(None, dying))
        self._nursery.close()
        self._files.write(STOPPED, self.machine.epoch)

    def status(self) -> Event:
        return self.hub.event(
            "status",
            state=self.machine.state,
            since=self._files.current.since,
            **self._current_flags(),
            ears=self.room.has_ears,
            idle_seconds=round(time.monotonic() - self.exchange.used_at, 1),
            overdue=self._is_overdue,
            barge_in=self.manners.barge_in,
            timings=self._timings,
            problems=self._problems(),
        )

    def _problems(self) -> list[str]:
        found = (self.room.deafness, self.room.dumbness, self._wiring.problem, self._files.problem)
        return list(dict.fromkeys(filter(None, (*found, *self._crew.broken.values()))))

    def _current_flags(self) -> dict[str, bool]:
        return {"muted": self.room.muted, "deaf": bool(self.room.deafness), "offline": self._is_offline}

    @property
    def _is_overdue(self) -> bool:
        stalled = self._loop.time() - max(self._changed_at, self._crew.progress_at)
        return stalled > deadlines.allowed_seconds(self.machine.state, self._wiring.settings)

    def review(self) -> None:
        """Tells everyone what has changed about his health."""
        if self._files.current.state == STOPPED:
            return
        if (flags := self._current_flags()) != self._flags:
            self._flags = flags
            self.hub.publish("flags", **flags)
        if not self._is_borrowed:
            self.hub.report(self._problems())
        self.exchange.mind_the_room()

    def _on_epoch(self) -> None:
        self._crew.kill_busy()
        if dreams := self.jobs.of_kind("dream"):
            self.jobs.kill(dreams)

    def _on_change(self, event: Transition) -> None:
        state = self.machine.state
        self._changed_at = self._loop.time()
        self._files.write(state, self.machine.epoch)
        self.hub.publish("state", state=state, event=event)
        self.room.follow(state)
        self._surroundings.follow(state)
        self._loop.call_soon(self._end_with_the_input)

    def _on_audio(self, message: object) -> None:
        match message:
            case Woke(position) if self._files.current.state == STOPPED:
                self._early_wake = self._loop.time(), position
            case Woke(position) if not self._stopping.is_set():
                self.exchange.wake(position)
            case SpeakerLost() if self.exchange.reply and self.exchange.reply.delivery.sink == "speaker":
                self.exchange.cancel()
            case InputEnded():
                self._input_has_ended = True
                self._end_with_the_input()
        self.review()

    def _end_with_the_input(self) -> None:
        if self._input_has_ended and self.machine.state == "followup":
            self.exchange.settle()
        elif self._input_has_ended and self.machine.state == "idle" and not self.errands.waiting:
            self._stopping.set()

    def _on_answered(self, reply: Reply) -> None:
        if reply.answer.offline is not None:
            self._is_offline = reply.answer.offline
            self._loop.call_soon(self.review)
        if reply.request and reply.conversation and not reply.answer.reflex:
            self._chores.unmined.add(reply.conversation)
        if all(step in reply.marks for step in STEPS):
            pairs = itertools.pairwise(STEPS)
            self._timings = {step: round((reply.marks[step] - reply.marks[last]) * 1000) for last, step in pairs}
            self.hub.publish("timings", timings=self._timings)

    def _show_notice(self, event: Event) -> None:
        if event["type"] == "notice" and self._role == "resident":
            self._loop.run_in_executor(None, notify, "Jarvis", event["text"])

    def _on_bug(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        log.error("%s", context["message"], exc_info=context.get("exception"))
        if self.exchange.reply or self.machine.state in ("listening", "transcribing"):
            error = context.get("exception")
            self.exchange.fail(str(error) if isinstance(error, JarvisError) else "Something went wrong: see the log.")


def run(wiring: Wiring, role: Role, listener: Listener = lambda event: None) -> None:
    async def main() -> None:
        await Daemon(wiring, role, listener).run()

    logs.start(wiring.home)
    asyncio.run(main())
