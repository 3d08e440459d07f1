"""Starting the player, and seeing that it really plays."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress

from jarvis.core import files
from jarvis.core.client import Client
from jarvis.core.errors import JarvisError, NotRunning, Problem
from jarvis.core.home import Home
from jarvis.desktop import players
from jarvis.desktop.mpv import Mpv
from jarvis.desktop.programs import Programs
from jarvis.settings import Settings
from jarvis.skills.music.listening import Listened

SLEEP = "sleep"
"""The message to the job that sets its sleep timer."""
STARTING_SECONDS = 10.0
RETRY_SECONDS = 0.01


def start(
    home: Home, settings: Settings, title: str, queue: Sequence[str], listened: Listened | None = None, label: str = ""
) -> bool:
    """In place of whatever he plays now. Whether any of the queue sounds. `label` names a stream or an episode."""
    if not Programs().has("mpv"):
        raise Problem("music.no_mpv")
    daemon, listed = Client(home), home.run / "queue.m3u"
    try:
        has_ears = daemon.call("status")["ears"]
    except NotRunning:
        has_ears = False
    if not has_ears:  # A borrowed daemon would take the sound with it at once.
        raise Problem("music.not_running")
    lines = ["#EXTM3U", *([f"#EXTINF:-1,{label}"] if label else []), *queue]
    files.replace(listed, b"".join(os.fsencode(line) + b"\n" for line in lines))
    options = _speaker(settings)
    if listened and listened.seconds:
        options.append(f"--start={listened.seconds}")
    episode = listened.model_dump() if listened and listened.episode else None
    job = daemon.call(
        "start_job", kind="music", title=title, arguments={"options": options, "listened": episode}, plays=True
    )["job"]
    players.prefer_own(home.run)
    with suppress(OSError), reach(home) as mpv:
        deadline = time.monotonic() + STARTING_SECONDS
        mpv.do("loadlist", listed.name)
        while event := mpv.event(deadline - time.monotonic()):
            if event["event"] == "playback-restart":
                return True
            if event.get("file_error") == "audio output initialization failed":
                raise Problem("music.no_speaker")
    with suppress(JarvisError):  # It has mostly ended by itself.
        daemon.call("cancel", job=job)
    return False


def reach(home: Home) -> Mpv:
    """One that has just been started."""
    deadline = time.monotonic() + STARTING_SECONDS
    while not (mpv := Mpv.running(home.run)):
        if time.monotonic() > deadline:
            raise Problem("music.broken_mpv")
        time.sleep(RETRY_SECONDS)
    return mpv


def _speaker(settings: Settings) -> list[str]:
    """His own, if the owner has chosen one for him."""
    if not settings.audio.speaker:
        return []
    from jarvis.audio.routing import choose_speaker
    from jarvis.desktop.audio_server import AudioServer

    with suppress(JarvisError):
        return [f"--audio-device=pulse/{choose_speaker(AudioServer().devices('speaker'), settings.audio.speaker).name}"]
    return []
