"""Media players: on the session bus, or else through playerctl, which also knows the system's bus, or else mpc."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.desktop import session
from jarvis.desktop.bus import Bus, plain
from jarvis.desktop.programs import Programs

Action = Literal["play", "pause", "toggle", "next", "previous", "stop"]

PATH, PLAYER = "/org/mpris/MediaPlayer2", "org.mpris.MediaPlayer2.Player"
PROXY = "org.mpris.MediaPlayer2.playerctld"  # It only repeats another player.


def control(action: Action, run_folder: Path) -> None:
    """To pause or to stop reaches all that plays. Anything else goes to the likeliest player."""
    verb = "play-pause" if action == "toggle" else action
    with Bus(session.bus_address()) as bus:
        if players := _players(bus, run_folder):
            playing = [name for name, about in players.items() if about["PlaybackStatus"] == "Playing"]
            chosen = playing if playing and action in ("pause", "stop") else list(players)[:1]
            answers = [bus.call(name, PATH, f"{PLAYER}.{verb.title().replace('-', '')}") for name in chosen]
            if None in answers:
                raise JarvisError(f"The player could not {action}: try it in the player's own window.")
            with suppress(OSError):
                files.replace(run_folder / "player", chosen[0])
            return
    programs = Programs()
    if all(
        programs.output(*argv) is None for argv in (("playerctl", verb), ("mpc", action.replace("previous", "prev")))
    ):
        raise _no_player()


class Playing(NamedTuple):
    status: str
    artist: str
    title: str


def now_playing(run_folder: Path) -> Playing | None:
    found = _on_the_bus(run_folder) or _by_a_program()
    return found if found.artist or found.title else None


def _on_the_bus(run_folder: Path) -> Playing | None:
    with Bus(session.bus_address()) as bus:
        for about in _players(bus, run_folder).values():
            track = plain(about.get("Metadata", {}))
            artists = track.get("xesam:artist", [])
            artist = artists if isinstance(artists, str) else ", ".join(artists)
            return Playing(about["PlaybackStatus"], artist, track.get("xesam:title", ""))
    return None


def _by_a_program() -> Playing:
    programs = Programs()
    if found := programs.output("playerctl", "metadata", "--format", "{{status}}\t{{artist}}\t{{title}}"):
        return Playing(*[*found.split("\t"), "", ""][:3])
    if (found := programs.output("mpc", "current")) is None:
        raise _no_player()
    artist, _, title = found.rpartition(" - ")
    return Playing("Playing", artist, title)


def _players(bus: Bus, run_folder: Path) -> dict[str, dict[str, Any]]:
    """Their properties, likeliest first: one that plays, then the last that he worked, then one that is paused."""
    last = files.read_state(run_folder / "player", 1024)
    names = [name for name in bus.names() if name.startswith("org.mpris.MediaPlayer2.") and name != PROXY]
    players = {name: about for name in names if "PlaybackStatus" in (about := bus.properties(name, PATH, PLAYER))}

    def unlikeliness(name: str) -> tuple[bool, bool, bool]:
        status = players[name]["PlaybackStatus"]
        return status != "Playing", name != last, status != "Paused"

    return {name: players[name] for name in sorted(players, key=unlikeliness)}


def _no_player() -> JarvisError:
    return JarvisError("No media player answers: start one first.")
