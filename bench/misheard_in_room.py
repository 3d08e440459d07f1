"""The word errors of `misheard` through the whole chain: the room, the wake word and the end of the turn."""

import argparse

from bench import misheard
from bench.assistants import Jarvis
from bench.clips import Clip
from bench.noise import heard_in_the_room
from bench.report import Report
from bench.studio import Studio


def run(options: argparse.Namespace, report: Report) -> None:
    def hear(studio: Studio, jarvis: Jarvis, clip: Clip) -> str:
        return str(heard_in_the_room(studio, jarvis, clip.signal)["heard"])

    misheard.measure(options, report, hear, with_pipecat=False)
