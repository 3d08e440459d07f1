"""A minute of recorded speech, dictated into a real text field under Xvfb.

A phrase is a clip, with a pause after it. It is timed from its last sound in the room to its last character in the
field, for him and for the release. The full stop that is held back for the next phrase counts with that one.
"""

import argparse
import math
import time
from itertools import accumulate

from bench import clips, words
from bench.assistants import Jarvis, jarvis_and_release
from bench.clips import Clip
from bench.report import WORK, Report, p50, percent
from bench.studio import Studio
from jarvis.core.client import Client
from jarvis.testing.display import VirtualDisplay
from jarvis.testing.text_field import TextField

SPEECH_SECONDS = 60
PAUSE_SECONDS = 2
PATIENCE_SECONDS = 15


def _wait_until_typed(field: TextField, before: str) -> None:
    """Until the text has changed and then stood still, so that a slow phrase is timed whole and not as the next."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    time.sleep(PAUSE_SECONDS)
    while time.monotonic() < (deadline if field.text == before else field.history[-1][0] + PAUSE_SECONDS):
        time.sleep(0.1)


def measure(version: type[Jarvis], phrases: list[Clip], report: Report) -> dict[tuple[str, str], float]:
    delays, errors = [], 0
    with Studio() as studio, VirtualDisplay() as display:
        field, jarvis = TextField(display), studio.jarvis(version=version)
        jarvis.environment["DISPLAY"] = display.name
        with jarvis:
            jarvis.calm_down()
            opened = time.monotonic()
            Client(jarvis.home).call("dictate")
            for clip in phrases:
                before, began = field.text, studio.say(clip)
                _wait_until_typed(field, before)
                (typed_at, text), end = field.history[-1], studio.when(clip, began).end
                typed = text.removeprefix(before)
                delays.append(ms := (typed_at - end) * 1000 if typed else math.inf)
                errors += words.errors(clip.text, typed)
                report.trial({"clip": clip.name, "typed": typed, "ms": ms}, f"{ms:6.0f} ms  {typed}")
            states = [event["state"] for event in jarvis.events(opened, "state")]
            display.screenshot().save(WORK / "dictation.png")

    return {
        ("Changes of state while it lasted", ""): len(states) - 1,
        ("From a phrase's end to its text, p50", "ms"): p50(delays),
        ("The slowest phrase", "ms"): max(delays),
        ("Words wrong", "%"): percent(errors, sum(len(words.normalised(clip.text)) for clip in phrases)),
    }


def run(options: argparse.Namespace, report: Report) -> None:
    # In a clip of over a second a word, the reader says it twice and the transcript has it once.
    sentences = [clip for clip in clips.accents(options.half) if clip.seconds <= len(clip.text.split())]
    wanted = 10 if options.quick else SPEECH_SECONDS
    phrases = sentences[: 1 + sum(total < wanted for total in accumulate(clip.seconds for clip in sentences))]
    ours, *release = (measure(version, phrases, report) for version in jarvis_and_release(options))
    report.figure("Speech dictated", sum(clip.seconds for clip in phrases), "s", at_least=wanted)
    for (label, unit), value in ours.items():
        report.figure(label, value, unit, at_most=release[0][label, unit] if release else None)
