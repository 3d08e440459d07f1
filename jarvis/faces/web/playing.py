"""The routes for what plays on his computer."""

from contextlib import suppress

from fastapi import APIRouter
from pydantic import BaseModel

from jarvis.core.errors import JarvisError
from jarvis.desktop import players
from jarvis.faces.web.shapes import TheHome

router = APIRouter(prefix="/playing")


class ShownTrack(BaseModel):
    title: str
    artist: str
    is_paused: bool


@router.get("")
def playing(home: TheHome) -> ShownTrack | None:
    with suppress(JarvisError):  # There is no player.
        if (found := players.now_playing(home.run)) and found.status != "Stopped":
            return ShownTrack(title=found.title, artist=found.artist, is_paused=found.status != "Playing")
    return None


@router.post("/{action}", status_code=204)
def control(home: TheHome, action: players.Action) -> None:
    players.control(action, home.run)
