"""The daemon's life: its start, its once-a-second round, and its end."""

import asyncio
import gc
import itertools
import logging
import math
import signal
from contextlib import suppress
from functools import partial
from typing import Any

from fsm.record import STOPPED
from jarvis.core import logs
from jarvis.core.client import Event
from jarvis.core.errors import JarvisError
from jarvis.daemon import operations, server
from jarvis.daemon.hub import Listener
from jarvis.daemon.live_settings import LiveSettings
from jarvis.daemon.runner import Runner
from jarvis.daemon.services import WARM_STAGES, Role, Services
from jarvis.daemon.stage_pool import STAGES
from jarvis.daemon.systemd import Supervisor
from jarvis.desktop.notify import notify
from jarvis.exchange import inputs

log = logging.getLogger(__name__)

STARTING_SECONDS = 120
SETTLING_IN_SECONDS = 10


class Daemon:
    def __init__(self, live: LiveSettings, role: Role, listener: Listener) -> None:
        self._role, self._loop = role, asyncio.get_running_loop()
        self._supervisor = Supervisor()
        self._stopping = asyncio.Event()
        self.services = Services(live, role, [listener, _show_notice] if role == "resident" else [listener])
        self.runner = Runner(self.services)
        self.borrowers = 0

    async def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            self._loop.add_signal_handler(number, self._stopping.set)
        self._loop.set_exception_handler(_log_bug)
        running = asyncio.create_task(self.runner.run())
        work, stop = asyncio.create_task(self._work()), asyncio.create_task(self._stopping.wait())
        try:
            await asyncio.wait([work, stop], return_when=asyncio.FIRST_COMPLETED)
        finally:
            work.cancel()
            running.cancel()
            await self._close()
        with suppress(asyncio.CancelledError):
            await work

    async def _work(self) -> None:
        await self._warm_up()
        gc.freeze()  # What is loaded by now stays, so Python's collector need never stop to look at it.
        listening = await server.serve(self.services.live.home.socket, partial(operations.perform, self))
        self.runner.send(inputs.Cleared(self.runner.exchange.epoch))
        self._supervisor.tell("READY=1")
        watching = asyncio.create_task(self.services.others.run()) if self._role == "resident" else None
        try:
            for second in itertools.count():
                self._tend(second)
                await asyncio.sleep(1)
        finally:
            listening.close()
            if watching:
                watching.cancel()

    async def _warm_up(self) -> None:
        audio, pool = self.services.audio, self.services.pool
        # The brain is up before anyone can finish a request, so a restart does not stay deaf for it.
        awaited = [stage for stage in WARM_STAGES[self._role] if stage != "brain" or self._role != "resident"]
        for tick in range(STARTING_SECONDS * 50):
            if tick % 50 == 0:
                self._tend_processes()
            if (reason := audio.broken or next(iter(pool.broken.values()), None)) and not self.services.is_borrowed:
                raise JarvisError(reason)
            has_audio = self._role == "text" or audio.vitals or audio.broken
            if has_audio and all(map(pool.has_loaded, awaited)):
                return
            await asyncio.sleep(0.02)
        raise JarvisError(f"The stages did not start within {STARTING_SECONDS} s: run `jarvis doctor`.")

    def _tend_processes(self) -> None:
        self.services.fork_server.tend()
        if self._role != "text":
            self.services.audio.a_job_plays = bool(self.services.jobs.playing())
            self.services.audio.tend()
        self.services.pool.tend()
        self.services.jobs.tend()

    def _tend(self, second: int) -> None:
        services, has_settled = self.services, second >= SETTLING_IN_SECONDS
        self._supervisor.tell("WATCHDOG=1")
        self._tend_processes()
        if self._loop.time() > services.fork_server.replaced_at + SETTLING_IN_SECONDS:
            services.fork_server.replaced_at = math.inf
            services.live.outdated |= {*STAGES, "audio"}  # They hold a second copy of every library.
        self.apply_settings()
        if services.files.problem:
            services.files.save()
        is_idle = self.runner.exchange.phase.word == "idle"
        if self._role == "resident":
            services.chores.tend(is_idle)
            services.other_rooms.tend(self._loop.time())
        if not services.is_borrowed or (has_settled and self._role == "voice"):
            services.alarms.tend()
        is_abandoned = services.is_borrowed and has_settled and not self.borrowers
        if is_abandoned or (is_idle and services.audio.input_has_ended):
            self._stopping.set()
        if second % 600 == 0:
            logs.rotate(services.live.home)

    def apply_settings(self) -> None:
        services = self.services
        services.live.refresh()
        self.runner.send(inputs.PolicyChanged())
        if self.runner.exchange.phase.word == "idle":
            outdated, services.live.outdated = services.live.outdated, set()
            if "brain" in outdated:
                services.fork_server.preload_mind()
            for stage in STAGES:
                if stage in outdated:
                    services.pool.renew(stage)
            if "audio" in outdated and self._role == "resident":
                services.audio.restart()
        services.audio.send_wants()

    def release(self) -> None:
        self.borrowers -= 1
        if self.services.is_borrowed and not self.borrowers:
            self._stopping.set()

    async def _close(self) -> None:
        services = self.services
        self._supervisor.tell("STOPPING=1")
        services.live.home.socket.unlink(missing_ok=True)
        if not services.files.is_stopped:
            self.runner.send(inputs.Shutdown())
        services.inbox.close()
        services.chores.close()
        jobs = services.jobs.kill(list(services.jobs.running.values()))
        parts = (services.pool, services.audio, services.alarms, services.other_rooms)
        await asyncio.gather(jobs, *filter(None, [part.close() for part in parts]))
        services.fork_server.close()
        services.files.write(STOPPED, self.runner.exchange.epoch)


def _show_notice(event: Event) -> None:
    if event["type"] == "notice":
        asyncio.get_running_loop().run_in_executor(None, notify, "Jarvis", event["text"])


def _log_bug(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    log.error("%s", context["message"], exc_info=context.get("exception"))


def run(live: LiveSettings, role: Role, listener: Listener = lambda event: None) -> None:
    async def main() -> None:
        await Daemon(live, role, listener).run()

    logs.start(live.home)
    asyncio.run(main())
