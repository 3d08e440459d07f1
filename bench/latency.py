"""From the last sound of a short command to unbroken speech (bench/studio.py), beside the release and Pipecat.

The commands are said round and round, until there are 20 trials of those that Jarvis takes for a reflex, and 20 of
those that he sends to the model. The release then hears the same, and Pipecat, which has no wake word, those for the
model. Each first has one exchange that is not counted.

A request counts as a reflex if its answer did not come from the model server, whose 600 ms are taken off the others.
An answer of his that never comes, or that begins before the request is over, is infinitely slow.
"""

import argparse
import math
from collections.abc import Iterable, Sequence
from itertools import cycle, islice

from bench import clips
from bench.assistants import Assistant, Pipecat, Release
from bench.clips import Clip
from bench.replies import FIRST_TOKEN_SECONDS
from bench.report import WORK, Report, Trial, p50, percent, share_of
from bench.studio import Studio

SERVER_MS = FIRST_TOKEN_SECONDS * 1000
TRIALS = 20
REFLEX, MODEL = "A reflex", "A short command to a model"
MOST_PERCENT = {(REFLEX, Release.name): 75, (MODEL, Release.name): 85, (MODEL, Pipecat.name): 25}


def own_ms(trial: Trial) -> float:
    return float(trial["ms"] - (0 if trial["reflex"] else SERVER_MS))


def requests(options: argparse.Namespace) -> tuple[list[Clip], list[Clip]]:
    """The commands, and the longer ones."""
    longer = clips.chosen(options, clips.accents(options.half)[::4], clips.orders(options.half)[::2])
    return clips.commands(options.half)[-2 if options.quick else 0 :], longer


def measure(studio: Studio, assistant: Assistant, spoken: Iterable[Clip], run: str, report: Report) -> list[Trial]:
    trials = []
    for clip in spoken:
        trials.append(trial := studio.exchange(assistant, clip))
        studio.tidy(assistant)
        route = "reflex" if trial["reflex"] else "model"
        line = f"{assistant.name:8}{route:7}{own_ms(trial):5.0f} ms  {clip.name} heard as {trial['heard']!r}"
        fault = "answered before the request was over" if trial["spoke_early"] else "no answer"
        report.trial(trial | {"run": run}, line, fault if trial["ms"] == math.inf else "")
    return trials


def answered(trials: Sequence[Trial], kind: str) -> list[Trial]:
    """Of a peer's. An answer that it never gave, or gave the other way, would only flatter the comparison."""
    return [trial for trial in trials if trial["ms"] < math.inf and trial["reflex"] == (kind == REFLEX)]


def run(options: argparse.Namespace, report: Report) -> None:
    commands, _ = requests(options)
    spoken: dict[str, list[Clip]] = {}
    runs: dict[tuple[str, str], list[Trial]] = {}
    if not options.alone:
        Pipecat.install()
        Release.install()
    with Studio() as studio:
        with studio.jarvis() as jarvis:
            studio.warm_up(jarvis)
            first_round = list(zip(commands, measure(studio, jarvis, commands, jarvis.name, report), strict=True))
            for kind in (REFLEX, MODEL):
                alike = [(clip, trial) for clip, trial in first_round if trial["reflex"] == (kind == REFLEX)]
                count = max(share_of(TRIALS, options), len(alike))
                spoken[kind] = list(islice(cycle(clip for clip, _ in alike), count))
                more = measure(studio, jarvis, spoken[kind][len(alike) :], jarvis.name, report)
                runs[kind, jarvis.name] = [trial for _, trial in alike] + more
        for peer in () if options.alone else (studio.jarvis(version=Release), studio.pipecat()):
            with peer:
                studio.warm_up(peer)
                for kind in (kind for kind, name in MOST_PERCENT if name == peer.name):
                    runs[kind, peer.name] = answered(measure(studio, peer, spoken[kind], peer.name, report), kind)

    medians = {key: p50(map(own_ms, trials)) for key, trials in runs.items()}
    for (kind, name), ms in medians.items():
        report.figure(f"{kind}, p50 of {len(runs[kind, name])}, {name}", ms, "ms")
    for kind in (REFLEX, MODEL):
        timed = [trial["timings"] for trial in runs[kind, "Jarvis"] if trial["timings"]]
        steps = ", ".join(f"{step} {p50(each[step] for each in timed):.0f}" for step in (timed[0] if timed else ()))
        print(f"{kind}, Jarvis's steps, p50 in ms: {steps}")
    if options.alone:
        return
    for (kind, name), most in MOST_PERCENT.items():
        report.figure(
            f"{kind}, as a share of {name}'s", percent(medians[kind, "Jarvis"], medians[kind, name]), "%", most
        )

    from bench import waterfall

    is_whole = options.half == "held-out" and options.share == 1
    picture = waterfall.PICTURE if is_whole else WORK / "waterfall.png"
    waterfall.draw(runs[REFLEX, "Jarvis"], runs[MODEL, "Jarvis"], runs[MODEL, Pipecat.name], picture)
