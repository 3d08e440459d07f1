"""The daemon's side of the audio process: keeping it alive, and telling it which streams to open."""

import asyncio
import json
import logging
import time
from contextlib import suppress
from pathlib import Path

from jarvis.core import files
from jarvis.core.messages import Broken, Cue, InputEnded, Ready, SpeakerLost, Vitals, Want, Woke
from jarvis.daemon.children import Child, ForkServer
from jarvis.daemon.inbox import Inbox
from jarvis.daemon.live_settings import LiveSettings
from jarvis.exchange.inputs import PolicyChanged, SpeakerGone, Wake

log = logging.getLogger(__name__)

SILENT_TICKS = 4
STARTING_TICKS = 60
RETRY_BROKEN_TICKS = 10
SPEAKER_LINGER_SECONDS = 15


def _end_of(mute_file: Path) -> float | None:
    """A file that can't be read keeps the microphone closed."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return float(json.loads(mute_file.read_bytes())["until"])
    return None


class AudioLink:
    def __init__(
        self, fork_server: ForkServer, live: LiveSettings, inbox: Inbox, *, has_ears: bool, has_voice: bool
    ) -> None:
        self._fork_server, self._live, self._inbox = fork_server, live, inbox
        self._loop = asyncio.get_running_loop()
        self._mute_file = live.home.mute_file
        self._child: Child | None = None
        self._ticks_left = 0
        self._wanted: Want | None = None
        self._state, self._busy_until = "stopped", 0.0
        self.has_ears, self._has_voice = has_ears, has_voice
        self.muted = self._mute_file.exists()
        self._unmute_at = _end_of(self._mute_file)
        self.vitals: Vitals | None = None
        self.broken: str | None = None
        self.a_job_plays = False
        self.input_has_ended = False
        """The file that stands in for the microphone is over."""

    @property
    def microphone_problem(self) -> str | None:
        return (self.broken or (self.vitals.microphone_problem if self.vitals else None)) if self.has_ears else None

    @property
    def speaker_problem(self) -> str | None:
        if not self._has_voice:
            return "Jarvis was started with no voice by another command: end that one, or use `jarvis run`."
        return self.broken or (self.vitals.speaker_problem if self.vitals else None)

    @property
    def hears(self) -> bool:
        return bool(self.vitals and self.vitals.listening and not self.muted)

    def mute(self, on: bool, seconds: float | None = None) -> None:
        self.muted, self._unmute_at = on, time.time() + seconds if on and seconds else None
        self.send_wants()
        if on:
            files.replace(self._mute_file, json.dumps({"until": self._unmute_at}) if seconds else "")
        else:
            self._mute_file.unlink(missing_ok=True)

    def follow(self, state: str) -> None:
        """The speaker opens with the ear, so it is warm for the answer, and closes a while after the exchange."""
        if self._state not in ("idle", "sleeping", "stopped"):
            self._busy_until = self._loop.time() + SPEAKER_LINGER_SECONDS
        self._state = state
        self.send_wants()

    def cue(self, cue: Cue) -> None:
        if self._child and self._live.settings.audio.chime:
            self._child.send(cue)

    def send_wants(self) -> None:
        push_to_talk = self._live.settings.ears.push_to_talk
        # A file starts to play when it is opened, so it waits until he is ready.
        waits = self._state == "stopped" and self._live.parts.files is not None
        want = Want(
            microphone=self.has_ears and not (self.muted or waits) and (self._state == "listening" or not push_to_talk),
            speaker=self._state not in ("idle", "sleeping", "stopped") or self._loop.time() < self._busy_until,
            monitor=self.a_job_plays,
        )
        if self._child and want != self._wanted:
            self._wanted = want
            self._child.send(want)

    def tend(self) -> None:
        if self._unmute_at and self._unmute_at <= time.time():
            self.mute(False)
            self._inbox.put(PolicyChanged())
        self._ticks_left -= 1
        group = self._child and self._child.group
        if self._ticks_left < 0 or (group and group.is_frozen()):
            self.restart()
        elif self._child:
            self._child.record()
        self.send_wants()

    def restart(self) -> None:
        self.close()
        pid_file = self._live.home.run / "services" / "audio"
        self._child = self._fork_server.fork(pid_file, self._receive, "audio", self._live.parts)
        self._ticks_left, self._wanted = STARTING_TICKS, None
        self.send_wants()

    def close(self) -> "asyncio.Future[None] | None":
        child, self._child = self._child, None
        return child.kill() if child else None

    def _receive(self, child: Child, message: object) -> None:
        if child is not self._child:
            return
        match message:
            case Woke(position):
                self._inbox.put(Wake(position))
            case SpeakerLost():
                self._inbox.put(SpeakerGone())
            case InputEnded():
                self.input_has_ended = True
            case Ready():
                self.broken = None
            case Vitals():
                self.vitals, self._ticks_left = message, SILENT_TICKS
            case Broken(reason):
                self.close()
                self.broken, self.vitals, self._ticks_left = reason, None, RETRY_BROKEN_TICKS
            case None:
                log.warning("the audio process died")
                self.close()
                self.vitals, self._ticks_left = None, 0
        self._inbox.put(PolicyChanged())
