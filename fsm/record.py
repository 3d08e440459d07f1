"""The state files of the run folder, and the lock that makes one process their writer."""

import fcntl
import os
import re
from pathlib import Path
from typing import NamedTuple

STOPPED = "stopped"
_LINE = re.compile(r"state=([a-z]+) epoch=(\d{1,18}) owner=(\d{1,9}) since=(\d{1,18})\s*")


class Record(NamedTuple):
    state: str
    epoch: int
    owner: int
    since: int

    def line(self) -> str:
        return f"state={self.state} epoch={self.epoch} owner={self.owner} since={self.since}\n"


class DamagedRecord(ValueError):
    pass


def swap_in(path: Path, text: str) -> None:
    """A reader sees the old text or the new one, never a part."""
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(text)
    draft.replace(path)


def write(run: Path, record: Record) -> None:
    swap_in(run / "state.rec", record.line())
    swap_in(run / "state", record.state)


def read(run: Path) -> Record | None:
    try:
        with (run / "state.rec").open(errors="replace") as file:
            match = _LINE.fullmatch(file.read(200))
    except FileNotFoundError:
        return None
    if not match:
        raise DamagedRecord(run / "state.rec")
    return Record(match[1], int(match[2]), int(match[3]), int(match[4]))


def take_lock(run: Path) -> int | None:
    """The descriptor that holds the run lock, or None if another writer has it. The lock dies with its holder."""
    import time

    descriptor = os.open(run / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    for _ in range(20):  # `is_locked` holds it for an instant.
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.01)
        else:
            return descriptor
    os.close(descriptor)
    return None


def is_locked(run: Path) -> bool:
    """Whether a writer is alive. Unlike the record's pid, the lock can't be inherited by a stranger."""
    try:
        with (run / "lock").open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def current_word(run: Path) -> str:
    try:
        return (run / "state").read_text() if is_locked(run) and not _word_is_stale(run) else STOPPED
    except FileNotFoundError:
        return STOPPED


def _word_is_stale(run: Path) -> bool:
    """A new writer holds the lock for a moment before it replaces a dead one's record, and then its word."""
    try:
        if record := read(run):
            os.kill(record.owner, 0)
            return record.state == STOPPED
    except ProcessLookupError:
        return True
    except (DamagedRecord, PermissionError):
        pass
    return False


def mark_stopped(run: Path) -> None:
    """Writes `stopped` for a writer that died without doing so. Does nothing while one lives."""
    if not run.is_dir() or (lock := take_lock(run)) is None:
        return
    try:
        swap_in(run / "state", STOPPED)
        if record := read(run):
            write(run, record._replace(state=STOPPED))
    except DamagedRecord:
        pass  # The next writer sets it aside.
    finally:
        os.close(lock)
