"""The p90 of `latency`'s time, over the commands, two sentences of each accent and half of the orders, once each.

Only what goes to the model counts. In a clip or two the speaker starts again after seconds of silence, so that any
answer begins too early. A clip that neither Jarvis nor the release answers in time is left out for both.
"""

import argparse
import math

from bench import latency
from bench.assistants import jarvis_and_release
from bench.report import Report, Trial, percent, percentile
from bench.studio import Studio

MOST_PERCENT = 85


def run(options: argparse.Namespace, report: Report) -> None:
    commands, longer = latency.requests(options)
    runs: dict[str, list[Trial]] = {}
    with Studio() as studio:
        for version in jarvis_and_release(options):
            with studio.jarvis(version=version) as jarvis:
                studio.warm_up(jarvis)
                runs[jarvis.name] = latency.measure(studio, jarvis, commands + longer, jarvis.name, report)
    by_clip = [each for each in zip(*runs.values(), strict=True) if not any(trial["reflex"] for trial in each)]
    fair = [each for each in by_clip if options.alone or any(trial["ms"] < math.inf for trial in each)]
    report.figure("Clips that neither answered", len(by_clip) - len(fair))
    ours, *theirs = times = [percentile((latency.own_ms(each[at]) for each in fair), 90) for at in range(len(runs))]
    for name, ms in zip(runs, times, strict=True):
        report.figure(f"Commands, accents and orders, p90 of {len(fair)}, {name}", ms, "ms")
    for ms in theirs:
        report.figure("As a share of the release's", percent(ours, ms), "%", MOST_PERCENT)
