"""From launching `jarvis run` in an empty home, with English alone, until he listens for the wake word.

He is started with Parakeet and with Whisper alone, and so is the release, turn and turn about. Each one's first start
fills the disk's cache, and is not counted.
"""

import argparse
from collections import defaultdict

from bench.assistants import Small, jarvis_and_release
from bench.report import Report, p50, share_of
from bench.studio import Studio

STARTS = 5


def run(options: argparse.Namespace, report: Report) -> None:
    versions, times_ms = [Small, *jarvis_and_release(options)], defaultdict[str, list[float]](list)
    with Studio() as studio:
        for version in versions * (1 + share_of(STARTS, options)):
            with studio.jarvis(version=version) as jarvis:
                times_ms[jarvis.name].append(ms := jarvis.start_seconds * 1000)
                report.trial({"assistant": jarvis.name, "ms": ms}, f"{jarvis.name:8}{ms:6.0f} ms")
    for name, (_, *counted) in times_ms.items():
        report.figure(f"Starting, p50 of {len(counted)}, {name}", p50(counted), "ms")
