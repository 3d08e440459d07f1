"""Everything outside that background work touches, so that a test can pass in its own."""

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from jarvis import settings
from jarvis.core import soul
from jarvis.core.client import Client
from jarvis.core.errors import NotRunning
from jarvis.core.home import Home
from jarvis.desktop import notify as desktop
from jarvis.desktop import session
from jarvis.life import journal
from jarvis.memory.missed import Happening, Missed, Voice
from jarvis.tools.base import Caller, Context, local_now

MOST_SHOWN = 5


@dataclass(frozen=True)
class World:
    home: Home
    daemon: Client
    now: Callable[[], datetime] = local_now
    wait: Callable[[float], None] = time.sleep
    notify: Callable[[str, str], bool] = desktop.notify
    do_not_disturb: Callable[[], bool] = desktop.do_not_disturb
    is_locked: Callable[[], bool] = session.is_locked

    @cached_property
    def settings(self) -> settings.Settings:
        return settings.load(self.home)

    @cached_property
    def soul(self) -> soul.Soul:
        return soul.load(self.home)

    def context(self, caller: Caller) -> Context:
        return Context(self.home, self.settings, caller, language=self.soul.language, now=self.now)

    def note(self, text: str) -> None:
        if self.settings.life.journal:
            journal.write(self.home, self.now(), text)

    def record(self, text: str, voice: Voice = "silent", *, once: str = "") -> bool:
        """For `jarvis missed` and the journal. False if something of the name `once` has been recorded already."""
        if new := Missed(self.home).add(Happening(once or secrets.token_hex(4), self.now(), text, voice)):
            self.note(text)
        return new

    def announce(self, text: str, *, once: str = "") -> None:
        """Recorded, and shown on the desktop."""
        if self.record(text, once=once):
            self.show([text])

    def show(self, sentences: Sequence[str]) -> None:
        """One notification, however many there are."""
        if sentences:
            more = [f"And {len(sentences) - MOST_SHOWN} more: see `jarvis missed`."] * (len(sentences) > MOST_SHOWN)
            self.notify("Jarvis", "\n".join([*sentences[:MOST_SHOWN], *more]))

    def jobs(self, kind: str) -> int:
        return sum(job["kind"] == kind for job in self.daemon.call("jobs")["jobs"])

    def is_running(self) -> bool:
        """A daemon that a command has borrowed doesn't count: it would be gone before a job ends."""
        with suppress(NotRunning):
            return bool(self.daemon.call("status")["ears"])
        return False
