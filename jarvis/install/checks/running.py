"""Checks of the daemon, its processes and its clock."""

import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from fsm import groups, record
from jarvis.core.client import Client, Event, Unresponsive
from jarvis.core.errors import NotRunning
from jarvis.core.findings import Finding, failure, note, ok
from jarvis.core.home import Home
from jarvis.desktop.programs import Programs

PATIENCE_SECONDS = 2.0
CLOCK_TOLERANCE_SECONDS = 180
RESTART = "`systemctl --user restart jarvis`, or `jarvis run`"


def status(home: Home) -> Event:
    """The daemon's status, or nothing if he doesn't give it."""
    with suppress(NotRunning):
        return Client(home, PATIENCE_SECONDS).call("status")
    return {}


def daemon(home: Home) -> Iterator[Finding]:
    if not record.is_locked(home.run):
        yield _stopped()
        return
    owner = _owner(home)
    try:
        now = Client(home, PATIENCE_SECONDS).call("status")
    except NotRunning as error:
        kill = f"end him with `kill -9 {owner.pid}`, then " if owner else ""
        if isinstance(error, Unresponsive) or (owner and owner.status() == psutil.STATUS_STOPPED):
            yield failure(f"He is frozen and does not answer: {kill}start him again with {RESTART}.")
        else:  # He opens his socket only once the models are warm.
            yield note("He is starting or stopping: run `jarvis doctor` again in a moment.")
        return
    if not now["ears"]:
        yield note("He runs only for a command, with no ears: once it has ended, run `jarvis run`.")
        return
    problems = [*now["problems"], *(_frozen_processes(home, owner) if owner else ())]
    if now["overdue"]:
        problems.append(f"He is stuck in {now['state']}: run `jarvis cancel`.")
    yield from map(failure, problems) if problems else [ok(f"Running, and {now['state']}.")]


def _stopped() -> Finding:
    service = Programs().output("systemctl", "--user", "show", "--property=ActiveState,UnitFileState", "jarvis") or ""
    if "=failed" in service or "=activating" in service:
        return failure("His service does not start: `journalctl --user -u jarvis` says why.")
    return note(
        f"He is not running: run `{'systemctl --user start jarvis' if '=enabled' in service else 'jarvis run'}`."
    )


def _owner(home: Home) -> psutil.Process | None:
    with suppress(record.DamagedRecord, psutil.Error):
        if (written := record.read(home.run)) and written.state != record.STOPPED and record.is_locked(home.run):
            return psutil.Process(written.owner)
    return None


def _frozen_processes(home: Home, owner: psutil.Process) -> Iterator[str]:
    """By the records, since a stage outlives its fork server. One that is frozen to be killed has no record."""
    names = {}
    with suppress(psutil.Error):
        names = {child.pid: f"process {child.pid}" for child in owner.children()}
    for folder, noun in (("pids", "stage"), ("services", "process")):
        recorded = groups.recorded(home.run / folder)
        names |= {group.id: f"{name} {noun}" for name, group in recorded.items() if group.is_led()}
    for pid, name in names.items():
        with suppress(psutil.Error):
            if psutil.Process(pid).status() == psutil.STATUS_STOPPED:
                yield f"His {name} is frozen: run `kill -9 {pid}`, and he replaces it."


def clock(home: Home) -> Iterator[Finding]:
    now = time.time()
    fix = f"if it is not {time.strftime('%Y-%m-%d %H:%M')} now, run `timedatectl set-ntp true`"
    stamps = [path.stat().st_mtime for path in (home.log_file, home.run / "state.rec", home.memory) if path.exists()]
    if abs(difference := status(home).get("at", now * 1000) / 1000 - now) > CLOCK_TOLERANCE_SECONDS:
        yield failure(f"His clock has jumped {_jump(difference)} from this one: start him again with {RESTART}.")
    elif (difference := now - max(stamps, default=now)) < -CLOCK_TOLERANCE_SECONDS:
        yield failure(f"The clock has jumped {_jump(difference)} since he last wrote a file: {fix}.")
    elif abs(difference := _jump_since_start(home)) > CLOCK_TOLERANCE_SECONDS:
        yield note(f"The clock has jumped {_jump(difference)} since he started: {fix}.")
    else:
        yield ok(f"{time.strftime('%Y-%m-%d %H:%M %Z')}.")


def _jump_since_start(home: Home) -> float:
    """A process's start time is reckoned from the boot and so moves with the clock. Its socket's date does not."""
    with suppress(OSError, psutil.Error):
        if owner := _owner(home):
            return owner.create_time() - home.socket.stat().st_mtime
    return 0


def _jump(seconds: float) -> str:
    minutes = round(abs(seconds) / 60)
    amount = f"{minutes} minutes" if minutes < 120 else f"{round(minutes / 60):,} hours"
    return f"{amount} {'forward' if seconds > 0 else 'back'}"
