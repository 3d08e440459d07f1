"""What the daemon does for each request on its socket."""

import asyncio
import itertools
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from fsm.groups import MARK
from jarvis.core.client import Event
from jarvis.core.errors import JarvisError
from jarvis.core.turn import Request
from jarvis.daemon import requests
from jarvis.daemon.runner import Runner
from jarvis.daemon.server import MOST_UNREAD_EVENT_BYTES, Connection
from jarvis.daemon.services import Services
from jarvis.exchange import inputs
from jarvis.exchange.step import overdue_at

OK: Event = {"type": "ok"}

_client_numbers = itertools.count(1)


class Served(Protocol):
    """The parts of the daemon that a client can reach."""

    services: Services
    runner: Runner
    borrowers: int

    def apply_settings(self) -> None: ...

    def release(self) -> None: ...


async def perform(daemon: Served, given: dict[str, Any], connection: Connection) -> Event | None:
    services, runner = daemon.services, daemon.runner
    state = runner.exchange.phase.word
    match request := requests.parse(given):
        case requests.Plain(op="status"):
            return _status(daemon)
        case requests.Plain(op="events"):
            await _follow(daemon, connection)
            return None
        case requests.Plain(op="hold"):
            daemon.borrowers += 1
            connection.send(OK)
            await connection.closed()
            daemon.release()
            return None
        case requests.Plain(op="jobs"):
            jobs = [
                {"id": j.id, "kind": j.kind, "title": j.title, "since": j.since}
                for j in services.jobs.running.values()
                if j.kind not in ("pulse", "upkeep")
            ]
            return OK | {"jobs": jobs}
        case requests.Plain(op="press" | "dictate"):
            runner.send(inputs.Press() if request.op == "press" else inputs.Dictate())
            if state == "idle" and (problem := services.conditions.policy().microphone_problem):
                raise JarvisError(problem)
        case requests.Plain(op="reload"):
            daemon.apply_settings()
            if not services.is_borrowed:
                services.alarms.tend()
        case requests.Plain(op="dismiss") | requests.SnoozeRequest():
            if isinstance(request, requests.SnoozeRequest):
                services.alarms.snooze(request.seconds)
            runner.send(services.alarms.dismissal())
        case requests.ResetRequest(stale=True):
            if state == "idle":
                services.writer.close_if_stale()
        case requests.ResetRequest():
            runner.send(inputs.Reset())
            services.writer.close()
            services.hub.publish("reset")
        case requests.AskRequest(text=text, source=source, quiet=quiet, history=history):
            asked = Request(text, "", source, history=history, attached=request.attached, is_early=request.early)
            await _run_turn(daemon, connection, lambda client: inputs.Ask(client, asked, quiet))
            return None
        case requests.HearRequest(pcm=pcm, early=early):
            await _run_turn(daemon, connection, lambda client: inputs.Hear(client, pcm, early))
            return None
        case requests.SayRequest(text=text, unasked=unasked):
            if unasked:
                await services.others.look()
            policy = services.conditions.policy()
            if unasked and policy.must_keep_quiet:
                services.hub.publish("notice", text=text)
                return services.hub.event("done", turn="", outcome="finished")
            await _run_turn(daemon, connection, lambda client: inputs.Say(client, policy.language.clauses(text)))
            return None
        case requests.CancelRequest():
            await _cancel(daemon, request)
        case requests.MuteRequest(on=on, seconds=seconds):
            try:
                services.audio.mute(on, seconds)
            finally:
                runner.send(inputs.PolicyChanged())
        case requests.PublishRequest(type=kind, text=text):
            if kind != "murmur" or state == "sleeping":
                services.hub.publish(kind, text=text)
        case requests.JobRequest(plays=True, kind=kind, title=title, arguments=arguments):
            await services.jobs.end(services.jobs.playing())
            return OK | {"job": services.jobs.start(kind, title, arguments, plays=True)}
        case requests.JobRequest(kind=kind, title=title, arguments=arguments):
            if kind == "dream":
                _fall_asleep(daemon)
            return OK | {"job": services.jobs.start(kind, title, arguments)}
        case requests.LaunchRequest(argv=argv, environment=environment):
            await _launch(argv, environment)
    return OK


def _status(daemon: Served) -> Event:
    services, exchange, now = daemon.services, daemon.runner.exchange, daemon.runner.now()
    policy = services.conditions.policy()
    return services.hub.event(
        "status",
        state=exchange.phase.word,
        since=services.files.current.since,
        **services.conditions.flags(),
        ears=services.audio.has_ears,
        idle_seconds=round(now - exchange.used_at, 1),
        overdue=now > overdue_at(exchange, policy),
        barge_in=policy.barge_in_mode(exchange),
        timings=services.conditions.timings,
        problems=services.conditions.problems(),
        ringing=services.alarms.ringing(),
    )


async def _follow(daemon: Served, connection: Connection) -> None:
    def listener(event: Event) -> None:
        connection.send(event, MOST_UNREAD_EVENT_BYTES)

    connection.send(_status(daemon))
    daemon.services.hub.listeners.append(listener)
    try:
        await connection.closed()
    finally:
        daemon.services.hub.listeners.remove(listener)


async def _run_turn(daemon: Served, connection: Connection, make: Callable[[int], inputs.Queued]) -> None:
    def listener(event: Event) -> None:
        connection.send(event)
        if event["type"] in ("done", "error"):
            asyncio.get_running_loop().call_soon(connection.close)

    client = next(_client_numbers)
    daemon.services.hub.clients[client] = listener
    try:
        daemon.runner.send(make(client))
        await connection.closed()
    finally:
        del daemon.services.hub.clients[client]
    daemon.runner.send(inputs.HangUp(client))


def _fall_asleep(daemon: Served) -> None:
    daemon.services.jobs.require_room("dream")
    daemon.runner.send(inputs.PolicyChanged())  # Whatever is in the inbox comes first.
    if daemon.runner.exchange.phase.word != "idle":
        raise JarvisError("He dreams only when he is idle: try again later.")
    daemon.runner.send(inputs.DreamBegins())


async def _cancel(daemon: Served, request: requests.CancelRequest) -> None:
    jobs = daemon.services.jobs
    if request.job is not None:
        if not (named := [job for job in jobs.running.values() if request.job in (job.id, job.kind)]):
            raise JarvisError(f"No job is called {request.job!r}: see `jarvis jobs`.")
        await jobs.end(named)
        return
    daemon.runner.send(inputs.Cancel())
    if request.all:
        await jobs.end([job for job in jobs.running.values() if job.kind != "keep_dream"])


async def _launch(argv: list[str], environment: dict[str, str]) -> None:
    """An application for the user: a child of no stage, and unmarked, so that no cancel finds it."""
    try:
        await asyncio.to_thread(
            subprocess.Popen,
            argv,
            env={name: value for name, value in environment.items() if name != MARK},
            cwd=Path.home(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise JarvisError(f"{argv[0]} could not be started ({error}): check that it is installed.") from None
