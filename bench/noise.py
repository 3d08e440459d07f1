"""The key words of the orders that he hears, wake word and all, in three hard places.

Faint: the microphone is turned down by 27 dB, which lowers the room's noise too. Far: the user is across the kitchen of
bench/rooms.py, with 0.45 s of reverberation. Loud: the recorded kitchen plays 3 dB under the user. A request that he
does not wake for loses all its words.
"""

import argparse
import time

import numpy as np
from scipy.signal import fftconvolve

from bench import clips, rooms, words
from bench.assistants import Jarvis
from bench.report import Report, Trial, percent, timeline
from bench.studio import ANSWER_PATIENCE_SECONDS, NOISE_DBFS, Studio
from jarvis.audio.pcm import Signal

FAINT_DB, KITCHEN_UNDER_DB = 27, 3
FAR = rooms.ROOMS["kitchen"]._replace(loudspeaker=(3.8, 2.6, 1.6))
HEARD_PERCENT = {"faint": 85, "far": 85, "loud": 88}


def as_heard(signal: Signal, place: str) -> Signal:
    if place == "far":
        signal = fftconvolve(signal, rooms.impulse_response(FAR))
    dbfs = clips.VOICE_DBFS - (FAINT_DB if place == "faint" else 0)
    return signal * 10 ** ((dbfs - clips.speech_dbfs(signal)) / 20)


def kitchen(under_db: float) -> Signal:
    noise = clips.recording("noise/kitchen.wav")
    return noise * 10 ** ((clips.VOICE_DBFS - under_db) / 20) / float(np.sqrt(np.mean(noise**2)))


def heard_in_the_room(studio: Studio, jarvis: Jarvis, signal: Signal, place: str = "near") -> Trial:
    began = time.monotonic()
    studio.room.play(as_heard(np.concatenate([clips.wake_word(), signal]), place))
    ended = time.monotonic()
    while time.monotonic() < ended + ANSWER_PATIENCE_SECONDS and jarvis.state != "idle" and not jarvis.requests(ended):
        time.sleep(0.05)
    heard, events = " ".join(event["text"] for event in jarvis.requests(began)), jarvis.events(began)
    jarvis.hush()
    studio.tidy(jarvis)
    return {"place": place, "heard": heard, "events": timeline(events, began)}


def run(options: argparse.Namespace, report: Report) -> None:
    orders = clips.chosen(options, clips.orders(options.half))
    for place in ("faint", "far", "loud"):
        found: list[bool] = []
        with Studio(NOISE_DBFS - (FAINT_DB if place == "faint" else 0)) as studio, studio.jarvis() as jarvis:
            if place == "loud":
                studio.room.play(kitchen(KITCHEN_UNDER_DB), wait=False, loop=True)
            for clip in orders:
                trial = heard_in_the_room(studio, jarvis, clip.signal, place) | {"clip": clip.name}
                heard = trial["heard"]
                found += (here := words.key_words_heard(clip.key_words, heard))
                report.trial(trial, f"{place:6}{sum(here)} of {len(here)} in {heard!r}", "" if heard else "no request")
        label = f"Key words heard, {place}, {sum(found)} of {len(found)}"
        report.figure(label, percent(sum(found), len(found)), "%", at_least=HEARD_PERCENT[place])
