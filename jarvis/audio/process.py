"""The audio process. It owns both streams, so that killing a stage never disturbs a device or the echo canceller."""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from jarvis.audio import taps
from jarvis.audio.cues import cue
from jarvis.audio.devices import Devices, Stream
from jarvis.audio.echo import Canceller, EchoPath
from jarvis.audio.mixer import Mixer, RowCutter
from jarvis.audio.pcm import FRAME, Samples
from jarvis.audio.ports import Port
from jarvis.audio.routing import Device
from jarvis.audio.talkers import TalkerTracker
from jarvis.audio.tape import Tape
from jarvis.core.messages import RATE, Cue, InputEnded, SpeakerLost, Vitals, Want, Woke

RESTING_BATCH_SAMPLES = 16 * FRAME
"""Waking up costs more than the work does, so between exchanges the microphone is looked at less often."""
ZEROS_SECONDS = 4
REOPEN_ON_ZEROS_SECONDS = 20
SPEAKER_GONE_SECONDS = 3
ONLY_ZEROS = "The microphone gives only silence: unmute it, or choose another with `jarvis devices`."


@dataclass(frozen=True)
class DevicesChanged:
    hushes: bool
    """He is on headphones, and says nothing until it is known that they are still there."""


class AudioProcess:
    def __init__(
        self,
        devices: Devices,
        canceller: Canceller,
        new_wake_detector: Callable[[], Callable[[Samples], bool]],
        is_speech: Callable[[Samples], bool],
        speaker_rate: int,
        lead_in_seconds: float,
        inbox: queue.SimpleQueue[object],
        report: Callable[[object], object],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._inbox = inbox
        self._devices, self._report, self._clock = devices, report, clock
        self._hears_wake_word, self._second_detector = new_wake_detector(), cache(new_wake_detector)
        self._cues = {
            name: RowCutter(speaker_rate, speaker_rate).cut(cue(name, speaker_rate)) for name in ("chime", "waiting")
        }
        self._tape = Tape()
        self._talkers = TalkerTracker(is_speech)
        self._mixer = Mixer(speaker_rate, lead_in_seconds)
        self._echo = EchoPath(canceller)
        self._microphone = Port("microphone", devices, self._open_microphone, clock)
        self._speaker = Port("speaker", devices, self._open_speaker, clock)
        self._monitor = Port("speaker", devices, self._open_monitor, clock)
        self._want = Want(microphone=False, speaker=False)
        self._partial_frame = np.zeros(0, np.int16)
        self._zeros = 0
        self._hushes: list[DevicesChanged] = []
        self._pause = np.zeros(speaker_rate // 100, np.int16), np.zeros(FRAME, np.int16)
        self._could_speak_at = clock()
        self._vitals: Vitals | None = None
        self._vitals_at = 0.0

    def run(self, run_folder: Path, on_ready: Callable[[], object]) -> None:
        threading.Thread(target=taps.serve(run_folder, self._tape, self._talkers, self._mixer), daemon=True).start()
        self._devices.watch(self._on_devices_changed, lambda: self._inbox.put(InputEnded()))
        self._speaker.tend(False, devices_changed=True)
        on_ready()
        while True:
            try:
                message = self._inbox.get(timeout=0.25)
            except queue.Empty:
                message = None
            match message:
                case np.ndarray():
                    self._hear(message)
                case Want():
                    self._want = message
                    self._vitals = None
                case Cue(name) if not self._speaker.problem:
                    self._mixer.cue(self._cues[name])
                case InputEnded():
                    self._report(message)
            self._tend(isinstance(message, DevicesChanged))
            if isinstance(message, DevicesChanged) and message.hushes:
                self._hushes.pop()

    def _on_devices_changed(self) -> None:
        """The server moves his stream to the loudspeaker by itself, well before it can be asked what has changed."""
        device = self._speaker.device
        if (change := DevicesChanged(hushes=bool(device and device.is_private))).hushes:
            self._hushes.append(change)
        self._inbox.put(change)

    def _open_microphone(self, device: Device) -> Stream:
        held: list[Samples] = []

        def deliver(block: Samples) -> bool:
            self._microphone.touch()
            held.append(block)
            is_resting = not (self._want.speaker or self._speaker.is_open or self._monitor.is_open)
            if is_resting and len(held) * len(block) < RESTING_BATCH_SAMPLES:
                return False
            batch = np.concatenate(held)
            held.clear()
            self._echo.captured(len(batch))
            self._inbox.put(batch)
            return is_resting

        self._echo.realign()
        return self._devices.open_microphone(device, deliver)

    def _open_speaker(self, device: Device) -> Stream:
        def pull() -> Samples:
            self._speaker.touch()
            sound, reference = self._pause if self._hushes else self._mixer.pull()
            if self._microphone.is_open and not self._echo.is_monitored:
                self._echo.played(reference)
            return sound

        if not self._echo.is_monitored:
            self._echo.realign()
        return self._devices.open_speaker(device, pull)

    def _open_monitor(self, device: Device) -> Stream:
        def deliver(frame: Samples) -> None:
            self._monitor.touch()
            self._echo.monitor(True)
            self._echo.played(frame)

        self._echo.monitor(False)
        return self._devices.open_monitor(device, deliver)

    def _hear(self, block: Samples) -> None:
        self._count_zeros(block)
        if len(self._partial_frame) or len(block) % FRAME:
            block = np.concatenate([self._partial_frame, block])
            block, self._partial_frame = np.split(block, [len(block) - len(block) % FRAME])
        heard = self._echo.clean(block)
        self._talkers.feed(self._tape.position, heard)
        self._tape.append(heard)
        frames = heard.without_him.reshape(-1, FRAME)
        for count, frame in enumerate(frames, 1):
            if self._hears_wake_word(frame) and not self._has_played_it():
                position = self._tape.position - (len(frames) - count) * FRAME
                self._talkers.woke(position)
                self._report(Woke(position))

    def _has_played_it(self) -> bool:
        return self._echo.is_monitored and self._echo.has_just_played(self._second_detector())

    def _count_zeros(self, block: Samples) -> None:
        period = REOPEN_ON_ZEROS_SECONDS * RATE
        before, self._zeros = self._zeros, 0 if np.count_nonzero(block) else self._zeros + len(block)
        if (self._zeros - ZEROS_SECONDS * RATE) // period > (before - ZEROS_SECONDS * RATE) // period:
            self._microphone.close()

    def _tend(self, devices_changed: bool) -> None:
        was_open, spoke_through = self._microphone.is_open, self._speaker.device
        self._microphone.tend(self._want.microphone, devices_changed and self._want.microphone)
        self._speaker.tend(self._want.speaker or self._mixer.is_busy, devices_changed)
        self._tend_monitor(devices_changed)
        if was_open and not self._want.microphone:
            self._tape.erase()
            self._talkers.forget()
        self._end_reply_if_speaker_lost(spoke_through)
        self._report_vitals()

    def _tend_monitor(self, devices_changed: bool) -> None:
        """Changing the canceller's reference moves the echo, so that waits until he has finished speaking."""
        is_wanted = self._monitor.is_open if self._mixer.is_busy else self._want.monitor
        self._monitor.tend(is_wanted and self._microphone.is_open, devices_changed and is_wanted)
        if not self._monitor.is_open:
            self._echo.monitor(False)

    def _end_reply_if_speaker_lost(self, spoke_through: Device | None) -> None:
        """A reply ends with the headphones that it was meant for, and waits only briefly for any other speaker."""
        now, device = self._clock(), self._speaker.device
        if not (self._speaker.problem and self._mixer.is_busy):
            self._could_speak_at = now
        lost_privacy = spoke_through and spoke_through.is_private and not (device and device.is_private)
        if lost_privacy or now - self._could_speak_at > SPEAKER_GONE_SECONDS:
            self._could_speak_at = now
            self._mixer.silence()
            self._report(SpeakerLost())

    def _report_vitals(self) -> None:
        problem = self._microphone.problem or (ONLY_ZEROS if self._zeros >= ZEROS_SECONDS * RATE else None)
        vitals = Vitals(self._microphone.is_open, problem if self._want.microphone else None, self._speaker.problem)
        if vitals != self._vitals or self._clock() - self._vitals_at >= 1:
            self._vitals, self._vitals_at = vitals, self._clock()
            self._report(vitals)
