"""The record stage: watches for speech, and follows an utterance."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from jarvis.audio import taps
from jarvis.audio.pcm import FRAME
from jarvis.audio.talkers import Loudness, Talkers
from jarvis.audio.tape import Heard
from jarvis.core.messages import RATE, CloseRecording, Intonation, NobodySpoke, Record, SpeechStarted, Watch
from jarvis.ears.onset import Onset
from jarvis.ears.overtalk import Evidence, Overtalk
from jarvis.ears.utterance import Utterance
from jarvis.stages.parts import Parts
from jarvis.stages.worker import Task, Worker

HISTORY_SAMPLES = RATE * 3 // 2
"""Enough to hold a wake word, and to settle the detectors."""
SOFT_START_SAMPLES = RATE // 5
"""An onset is found at the first vowel. This much before it may be the user's too, as the s of "stop" is."""


class Moment(NamedTuple):
    since: int
    """Where the order starts."""
    position: int
    heard: Heard
    sounds_like_speech: bool
    talkers: Talkers


def main(worker: Worker, parts: Parts) -> None:
    detector, intonation = parts.speech_detector(), parts.intonation()

    def moments(task: Task, order: Watch | Record) -> Iterator[Moment]:
        """Every 10 ms of the room, until the daemon says more."""
        detector.reset()
        for since, start, heard, talkers in taps.listen(parts.home.run, order.since, HISTORY_SAMPLES):
            for at in range(0, len(heard.voice), FRAME):
                frame = Heard(*(samples[at : at + FRAME] for samples in heard))
                yield Moment(since, start + at, frame, detector(frame.voice), talkers)
            if not task.inbox.empty():
                return

    def watch(task: Task, order: Watch) -> SpeechStarted | NobodySpoke:
        onset, overtalk, loudness = Onset(order.hasty), Overtalk(), Loudness()
        for since, position, heard, sounds_like_speech, talkers in moments(task, order):
            evidence = overtalk(heard, sounds_like_speech)
            if loudness(heard.voice) <= talkers.unasked_floor_db(order.for_anyone):
                evidence = Evidence(is_clear=False, stands_out=False)
            if position >= since and (found := onset.feed(position, evidence)) is not None:
                return SpeechStarted(found)
            if order.seconds is not None and position - since >= order.seconds * RATE:
                break
        return NobodySpoke()

    def record(task: Task, order: Record) -> None:
        utterance, overtalk = None, Overtalk()
        for since, position, heard, sounds_like_speech, talkers in moments(task, order):
            is_speech = not overtalk.is_his(heard) and sounds_like_speech
            utterance = utterance or Utterance(since, order.reach_back)
            is_only_him = position < since - SOFT_START_SAMPLES and not order.reach_back
            samples = heard.strict if is_only_him else heard.voice
            for report in utterance.feed(position, samples, is_speech, time.monotonic(), talkers):
                task.report(report)
            if utterance.closed:
                return
            ending = utterance.ending() if order.with_intonation else None
            if ending is not None and (finished := intonation(ending)) is not None:
                task.report(Intonation(finished))
        if isinstance(task.inbox.get(), CloseRecording):
            for report in (utterance or Utterance(0)).close(time.monotonic()):
                task.report(report)

    def handle(task: Task) -> SpeechStarted | NobodySpoke | None:
        match task.order:
            case Watch() as order:
                return watch(task, order)
            case Record() as order:
                record(task, order)
        return None

    worker.serve(handle)
