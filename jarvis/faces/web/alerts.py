"""The routes for timers, for what rings, and for what was missed."""

from datetime import datetime

from fastapi import APIRouter, HTTPException

from jarvis.core.client import Client
from jarvis.faces.web.shapes import Body, Stored, TheHome
from jarvis.memory.missed import Missed
from jarvis.skills.timers.store import Timers

router = APIRouter()


class Timer(Stored):
    id: str
    kind: str
    label: str
    due: datetime
    left: int = 0


class Happening(Stored):
    id: str
    at: datetime
    text: str


class Seen(Body):
    ids: list[str]


@router.get("/timers")
def list_timers(home: TheHome) -> list[Timer]:
    """Timers, alarms and reminders, the soonest first. One that is paused has the seconds `left`."""
    return [Timer.model_validate(timer) for timer in Timers(home).list()]


@router.delete("/timers/{id}", status_code=204)
def cancel_timer(home: TheHome, id: str) -> None:
    timers = Timers(home)
    if not (found := [timer for timer in timers.list() if timer.id == id]):
        raise HTTPException(404, "That timer is no longer there: it has rung, or was cancelled.")
    timers.cancel(found)


@router.post("/dismiss", status_code=204)
def dismiss(home: TheHome) -> None:
    """Stops what is ringing, and nothing else."""
    Client(home).call("dismiss")


@router.post("/snooze", status_code=204)
def snooze(home: TheHome) -> None:
    """Stops what is ringing, and sets it again."""
    Client(home).call("snooze")


@router.get("/missed")
def list_missed(home: TheHome) -> list[Happening]:
    """The oldest first. Reading them does not count as having been told."""
    return [Happening.model_validate(happening) for happening in Missed(home).read()]


@router.post("/missed/seen", status_code=204)
def forget_missed(home: TheHome, seen: Seen) -> None:
    ids = set(seen.ids)
    with Missed(home).edit() as happenings:
        happenings[:] = [happening for happening in happenings if happening.id not in ids]
