"""Process groups: leading one, recording it, and killing it with everything it ever started."""

import os
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from fsm.record import swap_in

MARK = "JARVIS_MARK"
GRACE_SECONDS = 0.1
PATIENCE_SECONDS = 2.0
_PR_SET_CHILD_SUBREAPER = 36


def start_time(pid: int) -> int | None:
    """When a process began. On Linux this is in ticks since boot, which setting the clock does not move."""
    try:
        if sys.platform != "linux":
            return round(psutil.Process(pid).create_time() * 100)
        return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[19])
    except (OSError, IndexError, psutil.Error):
        return None


class Group(NamedTuple):
    """Ids are reused, so a group is its id and its leader's start time together."""

    id: int
    started: int

    @property
    def mark(self) -> str:
        return f"{self.id}-{self.started}"

    def is_led(self) -> bool:
        return start_time(self.id) == self.started

    def is_frozen(self) -> bool:
        with suppress(psutil.Error):
            return psutil.Process(self.id).status() == psutil.STATUS_STOPPED
        return False

    def signal(self, number: int) -> None:
        if self.is_led():
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.id, number)

    def record(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        swap_in(path, f"{self.id} {self.started}\n")


def lead() -> Group:
    """Makes this process a leader whose descendants can be found even after they leave its group."""
    os.setsid()
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    group = Group(os.getpid(), start_time(os.getpid()) or 0)
    os.environ[MARK] = group.mark
    return group


def recorded(folder: Path) -> dict[str, Group]:
    groups = {}
    for path in folder.glob("[!.]*"):
        with suppress(OSError, ValueError, TypeError):
            groups[path.name] = Group(*map(int, path.read_text().split()))
    return groups


def kill_recorded(folder: Path) -> None:
    """Kills the groups that a folder lists, the player first, and writes nothing."""
    groups = recorded(folder)
    if "play" in groups:
        groups["play"].signal(signal.SIGKILL)
    kill(groups.values())


def freeze(group: Group) -> None:
    """Stops the leader at once. Stopped, it starts nothing more, yet still adopts its orphans."""
    if group.is_led() and group.id != os.getpid():
        with suppress(ProcessLookupError, PermissionError):
            os.kill(group.id, signal.SIGSTOP)


def kill(groups: Iterable[Group], grace_seconds: float = GRACE_SECONDS) -> None:
    """Blocks until the groups and all their descendants are gone: SIGTERM, the grace, SIGKILL, and the leaders last."""
    groups = list(groups)
    for group in groups:
        freeze(group)
    began = time.monotonic()
    warned: set[psutil.Process] = set()
    while (alive := _descendants(groups, warned)) and time.monotonic() - began < PATIENCE_SECONDS:
        out_of_grace = time.monotonic() - began > grace_seconds
        for process in alive if out_of_grace else alive - warned:
            with suppress(psutil.Error):
                process.send_signal(signal.SIGKILL if out_of_grace else signal.SIGTERM)
        warned |= alive
        time.sleep(0.005)
    for group in groups:
        group.signal(signal.SIGKILL)


def _descendants(groups: list[Group], known: set[psutil.Process]) -> set[psutil.Process]:
    """The living members of the groups' trees, leaders aside: by ancestry, by mark, or known from before."""
    if not groups:
        return set()
    leaders = {group.id for group in groups if group.is_led()}
    marks = {group.mark for group in groups}
    oldest = min(group.started for group in groups)
    parents: dict[psutil.Process, int] = {}
    found: set[psutil.Process] = set()
    for pid in psutil.pids():
        if pid in leaders or pid == os.getpid() or (start_time(pid) or 0) < oldest:
            continue
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            # One shows as a zombie once its first thread has ended, while the others still hold its sockets.
            if process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                parents[process] = process.ppid()
                if process in known or process.environ().get(MARK) in marks:
                    found.add(process)
    while True:
        roots = leaders | {process.pid for process in found}
        if not (children := {process for process, parent in parents.items() if parent in roots} - found):
            return found
        found |= children
