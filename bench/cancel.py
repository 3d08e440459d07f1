"""From just before `jarvis cancel` is launched, in mid-reply, to the speaker's last sound.

The release is timed too, turn and turn about with him, and its median is a target for his.
"""

import argparse
import random
import time
from collections import defaultdict
from contextlib import ExitStack

from bench.assistants import Jarvis, jarvis_and_release
from bench.report import Report, p50, p95, share_of
from bench.studio import Studio

SILENT_MS = 150
SILENCES = 20


def time_to_silence(studio: Studio, jarvis: Jarvis, after_seconds: float) -> float:
    with jarvis.telling_a_story():
        time.sleep(after_seconds)
        studio.speaker.wait_for_sound(time.monotonic())
        launched = time.monotonic()
        jarvis.run_cancel()
        returned = time.monotonic()
        time.sleep(0.5)
        silent = studio.silent_since(launched, returned)
    return (silent - launched) * 1000


def run(options: argparse.Namespace, report: Report) -> None:
    chance, silences = random.Random(0), defaultdict[str, list[float]](list)
    with ExitStack() as stack:
        running = []
        for version in jarvis_and_release(options):
            studio = stack.enter_context(Studio())
            studio.server.first_token_seconds = 0
            running.append((studio, stack.enter_context(studio.jarvis(version=version))))
        for _ in range(share_of(SILENCES, options)):
            after_seconds = chance.uniform(0.2, 1.0)
            for studio, jarvis in running:
                # A cancel that fell in a gap between two sentences had nothing to silence.
                if (ms := time_to_silence(studio, jarvis, after_seconds)) > 0:
                    silences[jarvis.name].append(ms)
                report.trial({"assistant": jarvis.name, "silent_ms": ms}, f"{jarvis.name:8}silent after {ms:.0f} ms")
                jarvis.calm_down()
    ours, label = silences.pop(Jarvis.name, []), "Launching `jarvis cancel` to silence"
    for name, times in silences.items():
        report.figure(f"{label}, {name}, p95 {p95(times):.0f} ms, p50 of {len(times)}", p50(times), "ms")
    report.figure(f"{label}, p50 of {len(ours)}", p50(ours), "ms", min(map(p50, silences.values()), default=None))
    report.figure(f"{label}, p95", p95(ours), "ms", SILENT_MS)
