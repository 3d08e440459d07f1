"""From the last sound of "play the album ..." to the album's first sound at the speaker, with a real mpv.

The request is synthetic speech. He only answers once the music plays, so the first sound that is no cue is the music's.
"""

import argparse
import math

from bench import clips
from bench.report import Report, p50, p95, share_of, timeline
from bench.studio import LONGEST_EXCHANGE_SECONDS, Studio
from jarvis.skills.music import upkeep
from tests.music.files import tone, write

ALBUMS = ("Open Road", "Winter Garden", "Silver River", "Paper Moon")
TRIALS, TARGET_MS = 20, 1000


def run(options: argparse.Namespace, report: Report) -> None:
    times_ms = []
    with Studio() as studio:
        for album in ALBUMS:
            write(studio.folder / "music" / f"{album}.wav", tone(440, 30), title="One", artist="Ada Lind", album=album)
        with studio.jarvis(f'[music]\nfolders = ["{studio.folder}/music"]\n') as jarvis:
            upkeep.run(jarvis.home)
            for number in range(share_of(TRIALS, options)):
                text = f"Play the album {ALBUMS[number % len(ALBUMS)]}."
                began = studio.say(clip := clips.Clip(text, text, clips.synthesized(text)), wake=True)
                jarvis.wait_for(began, "done", LONGEST_EXCHANGE_SECONDS)
                plays = any(job["kind"] == "music" for job in jarvis.client.call("jobs")["jobs"])
                jarvis.client.call("cancel", all=True)
                ended = studio.when(clip, began).end
                times_ms.append((studio.first_answer(ended) - ended) * 1000 if plays else math.inf)
                trial = {"ms": times_ms[-1], "events": timeline(jarvis.events(began), ended)}
                report.trial(trial, f"{times_ms[-1]:6.0f} ms  {text}", "" if plays else "nothing played")
                studio.wait_for_silence()
                studio.tidy(jarvis)
    report.figure("From the request's end to the music, p50", p50(times_ms), "ms", at_most=TARGET_MS)
    report.figure("From the request's end to the music, p95", p95(times_ms), "ms")
