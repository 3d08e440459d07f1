"""Orders beside a loud kitchen, the kitchen alone, and lone words, handed to him as in `misheard`, beside the release.

The kitchen is 3 dB under the orders. Its 200 pieces last 0.4 to 2.5 s, at -36 to -22 dBFS, and any word that is made of
one counts, since after a wake word it would be a request, and after a question it might be a yes. The lone words are
synthesized at three paces, in a voice for each half. Nothing rings, so neither is told to expect "snooze".
"""

import argparse

import numpy as np

from bench import clips, words
from bench.assistants import jarvis_and_release
from bench.noise import kitchen
from bench.report import Report, percent, share_of
from bench.studio import Studio, in_the_room
from jarvis.core.messages import RATE

KITCHEN_UNDER_DB, KEY_WORDS_PERCENT = 3, 88
PIECES = 200
LONE_WORDS, PACES = ("stop", "pause", "yes", "no", "snooze"), (0.8, 0.9, 1.0)
VOICES = dict(zip(clips.HALVES, (clips.USER_VOICE, "en_US-john-medium"), strict=True))


def run(options: argparse.Namespace, report: Report) -> None:
    chance = np.random.default_rng(half := clips.HALVES.index(options.half))
    noise = np.array_split(kitchen(0), 2)[half]

    def piece(samples: int, under_db: float) -> np.ndarray:
        return np.resize(np.roll(noise, chance.integers(len(noise))), samples) * 10 ** (-under_db / 20)

    orders = [
        (clip, clip.signal + piece(len(clip.signal), KITCHEN_UNDER_DB))
        for clip in clips.chosen(options, clips.orders(options.half))
    ]
    pieces = [
        piece(round(chance.uniform(0.4, 2.5) * RATE), chance.uniform(-4, 10)) for _ in range(share_of(PIECES, options))
    ]
    lone = [
        (word, clips.synthesized(f"{word.capitalize()}.", pace, VOICES[options.half]))
        for pace in PACES[: share_of(len(PACES), options)]
        for word in LONE_WORDS
    ]
    release_right = None
    with Studio() as studio:
        for version in reversed(jarvis_and_release(options)):
            with studio.jarvis(version=version) as jarvis:
                name, found, made_up, right = jarvis.name, list[bool](), 0, 0
                for clip, signal in orders:
                    found += words.key_words_heard(clip.key_words, text := jarvis.transcript(in_the_room(signal)))
                    report.trial({"assistant": name, "clip": clip.name, "heard": text}, f"{name:8}{text!r}")
                for signal in pieces:
                    if text := jarvis.transcript(in_the_room(signal)):
                        made_up += 1
                        report.trial({"assistant": name, "heard": text}, f"{name:8}the kitchen heard as {text!r}")
                for word, signal in lone:
                    right += words.normalised(text := jarvis.transcript(in_the_room(signal))) == [word]
                    report.trial({"assistant": name, "said": word, "heard": text}, f"{name:8}{word} heard as {text!r}")
            is_ours, label = name == "Jarvis", f"Key words beside the kitchen, {sum(found)} of {len(found)}, {name}"
            report.figure(label, percent(sum(found), len(found)), "%", at_least=KEY_WORDS_PERCENT if is_ours else None)
            report.figure(
                f"Pieces of kitchen made into words, of {len(pieces)}, {name}", made_up, "", 0 if is_ours else None
            )
            report.figure(f"Lone words heard rightly, of {len(lone)}, {name}", right, at_least=release_right)
            release_right = right
