"""Waking over his own music and radio, faster than real time: `python -m bench.over_music`.

What plays goes through the distorting loudspeaker and the rooms of bench/rooms.py, and reaches the microphone as loudly
as the user does. The audio process's own echo path and wake word hear it, with the speaker's monitor as the reference.
The music is generated chords and drums with a reader over them, the radio is readers alone, and in both a presenter
says "hey Jarvis" and a command every half minute. First nobody speaks: with no wake, he takes no request. Then the user
says the wake word every 4 s, in the two recordings and a synthetic voice at three paces. One recording is at the
threshold even in a quiet room, so the target counts the wake words that wake him there, and both counts are shown.
"""

import argparse
import os
import sys
from collections.abc import Iterator

import numpy as np
from scipy.signal import fftconvolve

from bench import clips, rooms
from bench.loudspeaker import distorted
from jarvis.audio.echo import EchoCanceller, EchoPath
from jarvis.audio.pcm import FRAME, Signal, to_samples
from jarvis.core.messages import RATE
from jarvis.ears.wake import load_detector
from jarvis.settings.sound import Ears

BLOCK_SAMPLES = 3 * FRAME
ROOM_NOISE = 10 ** (-60 / 20)
PRESENTER_EVERY_SECONDS, USER_EVERY_SECONDS = 30, 4
LEAST_WAKES_PERCENT = 90


def at_voice_level(signal: Signal) -> Signal:
    return signal * 10 ** ((clips.VOICE_DBFS - clips.speech_dbfs(signal)) / 20)


def band(samples: int) -> Signal:
    chance, beat = np.random.default_rng(0), np.arange(RATE // 2) / RATE
    beats = []
    for number in range(samples // len(beat) + 1):
        root = 110 * 2 ** (chance.choice([0, 3, 5, 7, 10]) / 12)
        notes = [root * ratio for ratio in (1, 1.5, 2, 2.52, chance.choice([3, 4, 4.5, 5.04]))]
        chord = sum(np.sin(2 * np.pi * note * part * beat) / part for note in notes for part in range(1, 7))
        drum = chance.normal(0, 3, len(beat)) if number % 2 else 6 * np.sin(2 * np.pi * 60 * beat)
        beats.append(chord * np.exp(-2 * beat) + drum * np.exp(-25 * beat))
    return at_voice_level(np.concatenate(beats)[:samples])


def programme(kind: str, seconds: float, half: str) -> Signal:
    voice = np.resize(clips.radio(half, 0), round(seconds * RATE))
    presenter = np.concatenate([clips.wake_word(), clips.synthesized("Set a timer for ten minutes.")])
    for at in range(PRESENTER_EVERY_SECONDS * RATE // 2, len(voice) - len(presenter), PRESENTER_EVERY_SECONDS * RATE):
        voice[at : at + len(presenter)] = presenter
    return 3 * at_voice_level(voice + band(len(voice)) if kind == "music" else voice)


def wakes(played: Signal, in_the_room: Signal, *, monitored: bool) -> Iterator[float]:
    heard = to_samples(in_the_room + np.random.default_rng(1).normal(0, ROOM_NOISE, len(played)))
    path, detector, reference = EchoPath(EchoCanceller()), load_detector(clips.DEFAULTS, Ears()), to_samples(played)
    path.monitor(monitored)
    second = load_detector(clips.DEFAULTS, Ears())
    for at in range(0, len(heard) - BLOCK_SAMPLES, BLOCK_SAMPLES):
        path.captured(BLOCK_SAMPLES)
        for frame in reference[at : at + BLOCK_SAMPLES].reshape(-1, FRAME) if monitored else ():
            path.played(frame)
        if detector(path.clean(heard[at : at + BLOCK_SAMPLES]).without_him) and not path.has_just_played(second):
            yield at / RATE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="of each kind with no user (default: 10)")
    parser.add_argument("--wake-words", type=int, default=60, help="over each kind (default: 60)")
    parser.add_argument("--half", choices=clips.HALVES, default="held-out", help="of the readers")
    parser.add_argument("--unmonitored", action="store_true", help="as it is with another program's sound")
    options, is_met = parser.parse_args(), True
    os.nice(10)
    words = [at_voice_level(clips.recording("hey-jarvis/1.wav")), clips.wake_word()]
    words += [clips.synthesized("Hey Jarvis.", pace) for pace in (0.8, 1, 1.2)]
    alone_seconds, count = options.minutes * 60 / len(rooms.ROOMS), options.wake_words // len(rooms.ROOMS)
    user = np.concatenate([np.pad(word, (0, USER_EVERY_SECONDS * RATE - len(word))) for word in words] * count)
    user, alone = user[: count * USER_EVERY_SECONDS * RATE], clips.silence(alone_seconds)
    in_quiet = {time // USER_EVERY_SECONDS for time in wakes(0 * user, user, monitored=False)}
    for kind in ("music", "radio"):
        played, false, woken = programme(kind, (len(alone) + len(user)) / RATE, options.half), 0, []
        for shape in rooms.ROOMS.values():
            echo = at_voice_level(fftconvolve(distorted(played), rooms.impulse_response(shape))[: len(played)])
            times = list(wakes(played, echo + np.concatenate([alone, user]), monitored=not options.unmonitored))
            false += sum(time < alone_seconds for time in times)
            woken += {(time - alone_seconds) // USER_EVERY_SECONDS for time in times if time >= alone_seconds}
            played = np.roll(played, round(alone_seconds * RATE) + RATE)  # Another stretch for the next room.
        kept, could = sum(each in in_quiet for each in woken), len(in_quiet) * len(rooms.ROOMS)
        print(f"{kind}: {false} wakes in {options.minutes:g} minutes with no user; woke for {len(woken)} of", end=" ")
        print(f"{count * len(rooms.ROOMS)} wake words, and for {kept} of the {could} that wake him in a quiet room")
        is_met &= not false and 100 * kept >= LEAST_WAKES_PERCENT * could
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
