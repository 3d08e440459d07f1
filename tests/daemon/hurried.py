"""Starts the real daemon with the waits that go by the wall clock put under the test's control."""

import math
import runpy

from jarvis.core.home import Home
from jarvis.core.messages import Woke
from jarvis.daemon import alarms, crew, daemon, deadlines, exchange

FAKES = Home.find().run.parent / "fakes"

allowed_seconds = deadlines.allowed_seconds
deadlines.allowed_seconds = lambda state, settings: (
    0 if (FAKES / f"{state}.overdue").exists() else allowed_seconds(state, settings)
)
apply_settings = daemon.Daemon.apply_settings
daemon.Daemon.apply_settings = lambda self: apply_settings(self) or self._alarms.tend()  # `reload` looks at the timers.
has_loaded, on_audio = crew.Crew.has_loaded, daemon.Daemon._on_audio
crew.Crew.has_loaded = lambda self, stage: has_loaded(self, stage) and not (FAKES / "loads.until.woken").exists()


def load_when_woken(self, message):
    on_audio(self, message)
    if isinstance(message, Woke):
        (FAKES / "loads.until.woken").unlink(missing_ok=True)


daemon.Daemon._on_audio = load_when_woken
daemon.EARLY_WAKE_SECONDS = math.inf
alarms.BETWEEN_RINGS_SECONDS = 0
exchange.SAME_INSTANT_SECONDS = math.inf
runpy.run_module("jarvis.daemon", run_name="__main__")
