"""Media players: his own, those on the session bus, or else through playerctl (the system's bus too) or mpc."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jarvis.core import files
from jarvis.core.errors import JarvisError, Problem
from jarvis.desktop import session
from jarvis.desktop.bus import Bus, plain
from jarvis.desktop.mpv import Mpv
from jarvis.desktop.programs import Programs

Action = Literal["play", "pause", "toggle", "next", "previous", "stop"]

PATH, PLAYER = "/org/mpris/MediaPlayer2", "org.mpris.MediaPlayer2.Player"
PROXY = "org.mpris.MediaPlayer2.playerctld"  # It only repeats another player.
MPV_COMMANDS: dict[Action, str] = {
    "play": "set pause no", "pause": "set pause yes", "toggle": "cycle pause", "next": "playlist-next",
    "previous": "playlist-prev", "stop": "quit",
}  # fmt: skip


def control(action: Action, run_folder: Path) -> None:
    """To pause or to stop reaches all that plays. Anything else goes to the likeliest player."""
    if not _own_is_likeliest(run_folder):
        _control_others(action, run_folder)
        return
    with suppress(ConnectionError), Mpv(run_folder) as mpv:  # It hangs up as it quits.
        if not mpv.do(*MPV_COMMANDS[action].split()):
            raise Problem("machine.no_other_track")
        if action in ("next", "previous"):
            mpv.do("set", "pause", "no")
    prefer_own(run_folder)
    if action in ("pause", "stop"):
        with Bus(session.bus_address()) as bus:
            for name, about in _players(bus, run_folder).items():
                if about["PlaybackStatus"] == "Playing":
                    bus.call(name, PATH, f"{PLAYER}.{action.title()}")


def prefer_own(run_folder: Path) -> None:
    """Until he works another player."""
    (run_folder / "player").unlink(missing_ok=True)


def _own_is_likeliest(run_folder: Path) -> bool:
    if not (found := own(run_folder)) or found.status == "Playing":
        return bool(found)
    other = _on_the_bus(run_folder)
    return not other or (other.status != "Playing" and not (run_folder / "player").exists())


def _control_others(action: Action, run_folder: Path) -> None:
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


class PlayerStatus(NamedTuple):
    status: str
    artist: str
    title: str


def now_playing(run_folder: Path) -> PlayerStatus | None:
    found = own(run_folder) if _own_is_likeliest(run_folder) else _on_the_bus(run_folder)
    found = found or _by_a_program()
    return found if found.artist or found.title else None


def own(run_folder: Path) -> PlayerStatus | None:
    """What his own player has on, if it runs."""
    with suppress(OSError), Mpv(run_folder) as mpv:
        status, tags = "Paused" if mpv.get("pause") else "Playing", mpv.get("metadata") or {}
        tags = {name.lower(): value for name, value in tags.items()}
        if on_air := tags.get("icy-title", "").strip():
            artist, _, title = on_air.rpartition(" - ")
            return PlayerStatus(status, artist, title)
        if label := mpv.get(f"playlist/{mpv.get('playlist-pos')}/title"):
            return PlayerStatus(status, "", label)
        return PlayerStatus(status, tags.get("artist", ""), tags.get("title") or mpv.get("filename/no-ext") or "")
    return None


def _on_the_bus(run_folder: Path) -> PlayerStatus | None:
    with Bus(session.bus_address()) as bus:
        for about in _players(bus, run_folder).values():
            track = plain(about.get("Metadata", {}))
            artists = track.get("xesam:artist", [])
            artist = artists if isinstance(artists, str) else ", ".join(artists)
            return PlayerStatus(about["PlaybackStatus"], artist, track.get("xesam:title", ""))
    return None


def _by_a_program() -> PlayerStatus:
    programs = Programs()
    if found := programs.output("playerctl", "metadata", "--format", "{{status}}\t{{artist}}\t{{title}}"):
        return PlayerStatus(*[*found.split("\t"), "", ""][:3])
    if (found := programs.output("mpc", "current")) is None:
        raise _no_player()
    artist, _, title = found.rpartition(" - ")
    return PlayerStatus("Playing", artist, title)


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
