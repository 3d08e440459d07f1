"""Word errors over the commands and the accented sentences, and over the French commands, beside the peers.

Each recognizer is handed the same recordings, with the room's noise in them and around them, so no time in the room is
needed and a busy machine changes nothing. Jarvis takes them as he does the web page's. `misheard_in_room` plays them
after a wake word instead. An error is a word that is substituted, left out or put in.
"""

import argparse
import json
import subprocess
from collections.abc import Callable

from bench import clips, words
from bench.assistants import PEERS, WHISPER, Jarvis, Pipecat, Release, jarvis_and_release
from bench.clips import Clip
from bench.report import Report, percent
from bench.studio import Studio, in_the_room
from jarvis.core import files

MOST_SHARE = 0.6
"""Of the release's errors."""


def by_pipecat(studio: Studio, spoken: list[Clip]) -> list[str]:
    Pipecat.install()
    paths = [studio.folder / f"{clip.name}.raw" for clip in spoken]
    for path, clip in zip(paths, spoken, strict=True):
        path.write_bytes(in_the_room(clip.signal).tobytes())
    argv = [Pipecat.PYTHON, PEERS / "transcribe.py", WHISPER, *paths]
    printed = subprocess.run(argv, env=studio.pipecat().environment, capture_output=True, check=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def measure(
    options: argparse.Namespace, report: Report, hear: Callable[[Studio, Jarvis, Clip], str], *, with_pipecat: bool
) -> None:
    spoken = {
        "en": clips.chosen(options, clips.commands(options.half), clips.accents(options.half)),
        "fr": clips.chosen(options, clips.commands(options.half, "fr")) if not options.only else [],
    }
    heard: dict[str, dict[str, list[str]]] = {language: {} for language in spoken}
    with Studio() as studio:
        for version in jarvis_and_release(options):
            with studio.jarvis(version=version) as jarvis:
                for language, some in spoken.items():
                    files.replace(jarvis.home.soul_file, f"- language: {language}\n")
                    jarvis.client.call("reload")
                    heard[language][jarvis.name] = [hear(studio, jarvis, clip) for clip in some]
        if with_pipecat:
            heard["en"][Pipecat.name] = by_pipecat(studio, spoken["en"])

    for language, some in spoken.items():
        errors = dict.fromkeys(heard[language], 0)
        for name, texts in heard[language].items():
            for clip, text in zip(some, texts, strict=True):
                errors[name] += (wrong := words.errors(clip.text, text, language))
                if wrong:
                    trial = {"assistant": name, "clip": clip.name, "said": clip.text, "heard": text}
                    report.trial(trial, f"{name:8}{clip.text!r} heard as {text!r}")
        count = sum(len(words.normalised(clip.text, language)) for clip in some)
        most = MOST_SHARE * percent(errors[Release.name], count) if Release.name in errors else None
        for name, wrong in errors.items() if some else ():
            label = f"Word errors, {language}, {wrong} of {count}, {name}"
            report.figure(label, percent(wrong, count), "%", most if name == Jarvis.name else None)


def run(options: argparse.Namespace, report: Report) -> None:
    def hear(_: Studio, jarvis: Jarvis, clip: Clip) -> str:
        return jarvis.transcript(in_the_room(clip.signal))

    measure(options, report, hear, with_pipecat=not options.alone)
