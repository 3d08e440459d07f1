"""Whether a request with a pause in it ends as one whole request.

The requests are the recorded coffee orders, and those of hesitations.txt: two halves, each synthesized, the first with
a comma's intonation, and exactly 700 ms between their sounds. `press` opens the ear.

A request is whole if exactly one stands once he answers, taken after the last sound and holding both halves. One that
was taken early and then amended counts, and is shown apart. A half is held if 70 % of its letters match, so that a
misheard word is not taken for a cut. The orders have no transcripts: their halves are those of a Whisper pass over
the whole clip, and so are model-labelled.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz

from bench import clips, words
from bench.assistants import Jarvis
from bench.clips import Clip
from bench.labels import label
from bench.report import Report, Trial, percent, timeline
from bench.studio import Studio

PAUSE_SECONDS = 0.7
PATIENCE_SECONDS = 8
HELD_PERCENT = 70
WHOLE_PERCENT = 95


def requests(options: argparse.Namespace) -> list[Clip]:
    """The text of each has a | between its halves."""
    lines = Path(__file__).with_name("hesitations.txt").read_text().splitlines()
    texts = [line for line in lines if not line.startswith("#")]
    unvoiced = [Clip(f"pause-{number:02}", text, clips.silence(0)) for number, text in enumerate(texts, 1)]
    ready = []
    for clip in clips.chosen(options, clips.long_requests(), unvoiced):
        if clip.text:
            first, second = clip.text.split(" | ")
            parts = [clips.synthesized(f"{first},"), clips.silence(PAUSE_SECONDS), clips.synthesized(second)]
            ready.append(clip._replace(signal=np.concatenate(parts)))
        else:
            said = label(clip.signal).split()
            ready.append(clip._replace(text=" ".join([*said[: len(said) // 2], "|", *said[len(said) // 2 :]])))
    return ready


def holds_both_halves(heard: str, text: str) -> bool:
    whole = " ".join(words.normalised(heard))
    halves = [" ".join(words.normalised(half)) for half in text.split("|")]
    # Padded, since rapidfuzz would otherwise look for a short transcript inside a long half.
    return all(fuzz.partial_ratio(half, whole.ljust(len(half) + 1, "_")) >= HELD_PERCENT for half in halves)


def _wait_for_an_answer(jarvis: Jarvis) -> None:
    """To a request taken from now on. Going idle is an answer too."""
    ended = time.monotonic()
    while time.monotonic() < ended + PATIENCE_SECONDS and jarvis.state != "idle":
        if (taken := jarvis.requests(ended)) and jarvis.events(ended, "playing", turn=taken[-1]["turn"]):
            return
        time.sleep(0.05)


def ask(studio: Studio, jarvis: Jarvis, clip: Clip) -> Trial:
    pressed = time.monotonic()
    jarvis.client.call("press")
    time.sleep(0.1)
    began = studio.say(clip)
    _wait_for_an_answer(jarvis)
    jarvis.hush()
    said, standing = studio.when(clip, began), jarvis.requests(pressed)
    if len(standing) != 1:
        failure = f"{len(standing)} requests stand"
    elif standing[0]["seen"] < said.end:
        failure = "taken before it was over"
    else:
        failure = "" if holds_both_halves(standing[0]["text"], clip.text) else "a half is missing"
    return {
        "clip": clip.name,
        "said": clip.text,
        "heard": [event["text"] for event in standing],
        "amended": any(event["amends"] for event in standing),
        "spoke_early": studio.first_answer(pressed) < said.end,
        "failure": failure,
        "events": timeline(jarvis.events(pressed), said.end),
    }


def run(options: argparse.Namespace, report: Report) -> None:
    trials, spoken = [], requests(options)
    with Studio() as studio, studio.jarvis() as jarvis:
        for clip in spoken:
            trials.append(trial := ask(studio, jarvis, clip))
            line = f"{clip.name:9}{'amended' if trial['amended'] else '':8}{clip.text!r} heard as {trial['heard']}"
            report.trial(trial, line, trial["failure"])
            studio.tidy(jarvis)

    whole = [trial for trial in trials if not trial["failure"]]
    for title, kind in (("Recorded orders", "long"), ("Requests with a 700 ms pause", "pause")):
        tried = sum(trial["clip"].startswith(kind) for trial in trials)
        report.figure(f"{title} that ended whole, of {tried}", sum(trial["clip"].startswith(kind) for trial in whole))
    report.figure("Whole only by being amended", sum(trial["amended"] for trial in whole))
    report.figure("He began to speak before the request was over", sum(trial["spoke_early"] for trial in trials))
    title = f"Ended as one whole request, {len(whole)} of {len(trials)}"
    report.figure(title, percent(len(whole), len(trials)), "%", at_least=WHOLE_PERCENT)
