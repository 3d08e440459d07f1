"""The job that runs mpv, and so gives it its life. It keeps the place in an episode, and the sleep timer."""

import math
import os
import subprocess
import time
from contextlib import suppress
from typing import Any

from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.desktop import session
from jarvis.desktop.mpv import SOCKET_NAME, Mpv
from jarvis.skills.music import player
from jarvis.skills.music.listening import Listened, ListeningHistory

LOOK_SECONDS = 1.0
KEEP_PLACE_EVERY_SECONDS = 2
CREDITS_SECONDS = 30
"""An episode that ends sooner than this before its length was cut off, and is not finished."""
LONGEST_PAUSE_SECONDS = 2 * 3600

OPTIONS = (
    "--no-config", "--no-terminal", "--no-video", "--ytdl=no", "--osc=no", "--load-stats-overlay=no", "--idle=once",
    "--tls-verify=yes", "--network-timeout=10", "--stream-lavf-o=reconnect_streamed=1", "--ao=pulse,",
    # The audio server remembers a level by this name, which the owner's own mpv must not share.
    "--audio-client-name=Jarvis music",
)  # fmt: skip
MEDIA_KEYS_PLUGINS = ("~/.config/mpv/scripts/mpris.so", "/etc/mpv/scripts/mpris.so", "/usr/lib/mpv-mpris/mpris.so")


def media_keys_plugin() -> str | None:
    return next(filter(os.path.exists, map(os.path.expanduser, MEDIA_KEYS_PLUGINS)), None)


def run(home: Home, options: list[str], listened: dict[str, Any] | None) -> None:
    if plugin := session.bus_address() and media_keys_plugin():
        options = [*options, f"--script={plugin}"]
    # From the run folder, whose path may be too long for a socket's.
    argv = ["mpv", *OPTIONS, *options, f"--input-ipc-server={SOCKET_NAME}"]
    with subprocess.Popen(argv, cwd=home.run, env=session.environment(), stderr=subprocess.DEVNULL) as process:
        try:
            with suppress(OSError), player.reach(home) as mpv:
                _follow(mpv, _Place(home, Listened(**listened)) if listened else None)
        finally:
            process.terminate()


class _Place:
    def __init__(self, home: Home, listened: Listened) -> None:
        self._listening, self._kept = ListeningHistory(home), listened
        self._seconds, self._length_seconds = listened.seconds, 0.0

    def look(self, mpv: Mpv) -> None:
        if (seconds := mpv.get("time-pos")) is not None:
            self._seconds, self._length_seconds = max(round(seconds, 1), 0), mpv.get("duration") or 0
            if abs(seconds - self._kept.seconds) >= KEEP_PLACE_EVERY_SECONDS:
                self.keep(has_ended=False)

    def keep(self, *, has_ended: bool) -> None:
        is_finished = has_ended and self._seconds > self._length_seconds - CREDITS_SECONDS
        self._kept = self._kept.model_copy(update={"seconds": self._seconds, "is_finished": is_finished})
        with suppress(JarvisError, OSError):  # A full disk must not stop the sound.
            self._listening.note(self._kept)


def _follow(mpv: Mpv, place: _Place | None) -> None:
    sleeps_at, played_at = math.inf, time.monotonic()
    while (now := time.monotonic()) < min(sleeps_at, played_at + LONGEST_PAUSE_SECONDS):
        match mpv.event(min(LOOK_SECONDS, sleeps_at - now)):
            case {"event": "client-message", "args": [player.SLEEP, seconds]}:
                sleeps_at = time.monotonic() + (float(seconds) or math.inf)
            case {"event": "end-file", "reason": "eof" | "quit" as reason} if place:
                place.keep(has_ended=reason == "eof")
            case {"event": "playback-restart"} if place:
                place.look(mpv)
            case {"event": _}:
                pass
            case _:
                played_at = played_at if mpv.get("core-idle") else now
                if place:
                    place.look(mpv)
