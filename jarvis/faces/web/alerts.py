"""The routes for what rings, and for what was missed."""

from datetime import datetime

from fastapi import APIRouter

from jarvis.core.client import Client
from jarvis.faces.web.shapes import Body, Stored, TheHome
from jarvis.memory.missed import Missed

router = APIRouter()


class Happening(Stored):
    id: str
    at: datetime
    text: str


class Seen(Body):
    ids: list[str]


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
    return [Happening(id=each.id, at=each.at.astimezone(), text=each.text) for each in Missed(home).read()]


@router.post("/missed/seen", status_code=204)
def forget_missed(home: TheHome, seen: Seen) -> None:
    ids = set(seen.ids)
    with Missed(home).edit() as happenings:
        happenings[:] = [happening for happening in happenings if happening.id not in ids]
