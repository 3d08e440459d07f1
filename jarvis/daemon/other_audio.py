"""Knowing whether he is alone, and ducking other sound. The audio server is asked from a thread."""

import asyncio
from contextlib import suppress
from pathlib import Path

import psutil

from fsm import groups
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.daemon.inbox import Inbox
from jarvis.daemon.live_settings import LiveSettings
from jarvis.desktop.neighbours import Company, Neighbours
from jarvis.exchange.inputs import PolicyChanged

LOOK_SECONDS = 1.0
ALONE = Company(other_sound=False, in_call=False)


def _is_ours(run: Path, pid: int) -> bool:
    ours = {group.id for group in groups.recorded(run / "services").values()}
    with suppress(psutil.Error):
        return pid in ours or psutil.Process(pid).ppid() in ours
    return False


def restore_music(home: Home) -> None:
    """For a daemon that died with the music lowered."""
    Neighbours(lambda pid: False, home.state).restore()


class OtherAudio:
    def __init__(self, live: LiveSettings, inbox: Inbox) -> None:
        self._live, self._inbox = live, inbox
        self._neighbours = Neighbours(lambda pid: _is_ours(live.home.run, pid), live.home.state)
        self._changed = asyncio.Event()
        self._in_exchange = self._wants_quiet = self._is_listening = False
        self.company = ALONE

    def follow(self, state: str) -> None:
        in_exchange, self._is_listening = state not in ("idle", "sleeping"), state == "listening"
        wants_quiet = state in ("listening", "speaking") or (
            self._wants_quiet and state in ("transcribing", "thinking")
        )
        if (in_exchange, wants_quiet) != (self._in_exchange, self._wants_quiet):
            self._in_exchange, self._wants_quiet = in_exchange, wants_quiet
            self._changed.set()

    async def look(self) -> Company:
        self.company = await asyncio.to_thread(self._neighbours.look)
        self._inbox.put(PolicyChanged())
        return self.company

    async def restore(self) -> None:
        """For a player that has come back at the level that it was lowered to."""
        if not self._wants_quiet:
            with suppress(JarvisError, OSError):
                await asyncio.to_thread(self._neighbours.restore)

    async def run(self) -> None:
        ducked = False
        try:
            while True:
                # A look starts three programs, which would slow Whisper. While he listens, the first one will do.
                is_due = self._changed.is_set() or not self._is_listening
                self._changed.clear()
                if self._in_exchange and is_due:
                    await self.look()
                duck = self._wants_quiet and self._live.settings.audio.duck and not self.company.in_call
                with suppress(JarvisError, OSError):  # A full disk must not end the watch.
                    if duck and self.company.other_sound:
                        ducked = True
                        await asyncio.to_thread(self._neighbours.duck)
                    elif not self._in_exchange or (ducked and not duck):
                        # Even if nothing was lowered now: a crash may have left some, or a player that has come back.
                        await asyncio.to_thread(self._neighbours.restore)
                        ducked = False
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), LOOK_SECONDS if self._in_exchange else None)
        finally:
            if ducked:
                self._neighbours.restore()
