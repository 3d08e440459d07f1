"""Requests while someone reads aloud in the room, 12 dB under the user.

The requests are those of `slowest`, which also gives each one's usual time and words in a quiet room. Without it they
are made here first. Beside the reader a request succeeds if it is answered within 1 s of that time, with none of the
reader's words: nothing added at either end, and no new word of four letters or more that the reader said just then. The
reader's words are model-labelled.

Every reply is heard out, and so is the wait for a follow-up, round and round for 10 minutes. Any further request and
any cut is then the reader's doing.
"""

import argparse
import itertools
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rapidfuzz.distance import Levenshtein

from bench import clips, labels, latency, words
from bench.assistants import Jarvis
from bench.clips import Clip
from bench.report import Report, Trial, percent, trials_of_this_run
from bench.studio import Studio
from jarvis.audio.pcm import Signal
from jarvis.core.messages import RATE

UNDER_DB, MINUTES = 12, 10
LATER_MS = 1000
SUCCESS_PERCENT = 90
BEFORE_THE_FIRST_SECONDS = 10
AROUND_SECONDS = 3
SHORTEST_TELLING_LETTERS = 4


@contextmanager
def reading(studio: Studio, radio: Signal) -> Iterator[float]:
    """Gives the time at which it began."""
    began, player = time.monotonic(), studio.room.play(radio, wait=False, loop=True)
    time.sleep(BEFORE_THE_FIRST_SECONDS)
    yield began
    player.kill()


def readers_words(heard: str, usual: str, read: str) -> list[str]:
    now, before = words.normalised(heard), words.normalised(usual)
    edits, foreign = Levenshtein.editops(before, now), set(words.normalised(read))
    # Where the user's own first or last word has changed too, an addition may be only a half of it.
    whole_ends = {0} if before[:1] and before[0] in now else set()
    whole_ends |= {len(before)} if before[-1:] and before[-1] in now else set()
    at_an_end = [edit for edit in edits if edit.tag == "insert" and edit.src_pos in (0, len(before))]
    added = [now[edit.dest_pos] for edit in at_an_end if edit.src_pos in whole_ends or now[edit.dest_pos] in foreign]
    return added + [word for word in (set(now) - set(before)) & foreign if len(word) >= SHORTEST_TELLING_LETTERS]


def judge(trial: Trial, usual: Trial, read: str) -> str:
    if trial["ms"] == math.inf or trial["ms"] > usual["ms"] + LATER_MS:
        return "not answered in the usual time"
    foreign = readers_words(trial["heard"], usual["heard"], read)
    return f"took the reader's {foreign}" if foreign else ""


def ask(studio: Studio, jarvis: Jarvis, clip: Clip, cut: bool = True) -> Trial:
    trial = studio.exchange(jarvis, clip, cut=cut)
    studio.tidy(jarvis)
    return trial


def measure(options: argparse.Namespace, report: Report, under_db: int, minutes: float) -> tuple[str, float]:
    """A label and the percentage that succeeded. With no `minutes`, each request is made once and its reply cut."""
    commands, longer = latency.requests(options)
    earlier = trials_of_this_run("slowest", options)
    usual = {trial["clip"]: trial for trial in earlier if trial["run"] == "Jarvis" and trial["ms"]}
    requests, trials = commands + longer, list[tuple[Clip, Trial]]()
    with Studio() as studio, studio.jarvis() as jarvis:
        studio.warm_up(jarvis)
        usual |= {clip.name: ask(studio, jarvis, clip) for clip in requests if clip.name not in usual}
        with reading(studio, clips.radio(options.half, under_db)) as began:
            for clip in itertools.cycle(requests):
                if len(trials) >= len(requests) and time.monotonic() > began + minutes * 60 * options.share:
                    break
                trials.append((clip, ask(studio, jarvis, clip, cut=not minutes)))
            took_minutes = (time.monotonic() - began) / 60
            woke = len(jarvis.events(began, "state", event="listen"))

    radio, good = clips.radio(options.half, 0), 0
    for clip, trial in trials:
        at = max(round((trial["began"] - began) * RATE) % len(radio) - AROUND_SECONDS * RATE, 0)
        read = labels.label(radio[at : at + len(clip.signal) + 2 * AROUND_SECONDS * RATE])
        good += not (failure := judge(trial, usual[clip.name], read))
        report.trial(
            trial, f"{trial['ms']:6.0f} ms  {usual[clip.name]['heard']!r} heard as {trial['heard']!r}", failure
        )
    if minutes:
        taken = sum(max(trial["requests"] - 1, 0) + trial["cuts"] for _, trial in trials)
        report.figure(f"Times that his ear opened, for {len(trials)} wake words", woke)
        report.figure(f"Requests and cuts taken from the reader in {took_minutes:.1f} minutes", taken, at_most=0)
    label = f"A reader {under_db} dB under: in time and with none of their words, {good} of {len(trials)}"
    return label, percent(good, len(trials))


def run(options: argparse.Namespace, report: Report) -> None:
    report.figure(*measure(options, report, UNDER_DB, MINUTES), "%", at_least=SUCCESS_PERCENT)
