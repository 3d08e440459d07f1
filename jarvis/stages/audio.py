"""Starts the audio process. It is supervised like a stage, but no cancel touches it."""

import os

from jarvis.audio.process import AudioProcess
from jarvis.core.messages import Ready
from jarvis.stages.parts import Parts
from jarvis.stages.worker import Worker, give_back_memory


def main(worker: Worker, parts: Parts) -> None:
    # ALSA and PortAudio complain on standard error of every device that they probe.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    process = AudioProcess(
        parts.devices(),
        parts.canceller(),
        parts.wake_detector,
        parts.speech_detector(),
        parts.speaker_rate,
        parts.settings.audio.lead_in_seconds,
        worker.mail,
        worker.send,
    )
    give_back_memory()
    process.run(parts.home.run, lambda: worker.send(Ready()))
