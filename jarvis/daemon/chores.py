"""What the daemon starts by itself: the pulse, fact mining, the skills' upkeep and the web page."""

import os
import subprocess
import sys
import time

from jarvis.daemon.jobs import Jobs
from jarvis.daemon.live_settings import LiveSettings

PULSE_SECONDS = 60
MINE_AFTER_IDLE_SECONDS = 5
UPKEEP_TICKS = 900
UPKEEP_AFTER_IDLE_SECONDS = 3
RETRY_WEB_SECONDS = 30


class Chores:
    def __init__(self, jobs: Jobs, live: LiveSettings) -> None:
        self._jobs, self._live = jobs, live
        self._has_timer = os.environ.get("JARVIS_PULSE") == "timer"
        self._pulsed_minute = time.time() // PULSE_SECONDS
        self._idle_ticks = 0
        self._upkeep_ticks_left, self._upkeep_settings = 0, live.settings
        self._web: subprocess.Popen[bytes] | None = None
        self._web_retry_at = 0.0
        self.unmined: set[str] = set()

    def tend(self, is_idle: bool) -> None:
        self._idle_ticks = self._idle_ticks + 1 if is_idle else 0
        minute = time.time() // PULSE_SECONDS
        if minute != self._pulsed_minute and not self._has_timer and not self._jobs.of_kind("pulse"):
            self._pulsed_minute = minute
            self._jobs.start("pulse", "the pulse", {})
        if self.unmined and self._idle_ticks >= MINE_AFTER_IDLE_SECONDS and not self._jobs.of_kind("mine"):
            self._jobs.start("mine", "looking for facts to keep", {"conversation": self.unmined.pop()})
        self._tend_upkeep()
        self._tend_web()

    def _tend_upkeep(self) -> None:
        """At the start, after a change of the settings, and every quarter of an hour."""
        self._upkeep_ticks_left -= 1
        is_due = self._upkeep_ticks_left < 0 or self._upkeep_settings != self._live.settings
        if is_due and self._idle_ticks >= UPKEEP_AFTER_IDLE_SECONDS and not self._jobs.of_kind("upkeep"):
            self._upkeep_ticks_left, self._upkeep_settings = UPKEEP_TICKS, self._live.settings
            self._jobs.start("upkeep", "the skills' upkeep", {})

    def _tend_web(self) -> None:
        if not self._live.settings.web.enabled:
            self.close()
        elif (not self._web or self._web.poll() is not None) and time.monotonic() >= self._web_retry_at:
            self._web_retry_at = time.monotonic() + RETRY_WEB_SECONDS
            command = [sys.executable, "-P", "-m", "jarvis", "serve", "--supervised"]
            self._web = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)

    def close(self) -> None:
        if self._web:
            self._web.kill()
            self._web.wait()
            self._web, self._web_retry_at = None, 0.0
