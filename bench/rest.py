"""What he costs in a quiet room, with a key set, once an exchange with the model is over.

The window is a minute, which holds one pulse. It opens 20 s after he went idle, when the speaker has been closed.
Processor time is that of every process under `jarvis run`. They are looked at 20 times a second, because nobody waits
for a short job and so its time is added to no parent's. Memory is their PSS at the end of the window.
A new home's first pulse indexes the machine's manuals, once. That is waited for, and its processor time given apart.
What is anonymous in it can't be paged out. He is also measured with Whisper alone, as after `--small`, and so is the
release, all at the same time and each in a room of its own.
"""

import argparse
import math
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from bench import clips
from bench.assistants import Jarvis, Small, jarvis_and_release
from bench.report import Report
from bench.studio import Studio
from jarvis.core.errors import JarvisError

SETTLING_SECONDS = 20
WINDOW_SECONDS = 61
GLANCE_SECONDS = 0.05
CORE_PERCENT, PSS_MB, ANONYMOUS_MB, SMALL_PSS_MB = 1.5, 1300, 650, 600


def anonymous_mb(process: psutil.Process) -> float:
    found = re.search(r"Pss_Anon: +(\d+) kB", Path(f"/proc/{process.pid}/smaps_rollup").read_text())
    return int(found[1]) * 1024 / 1e6 if found else math.nan


def cpu_seconds_over(jarvis: Jarvis, seconds: float) -> dict[psutil.Process, float]:
    def glance() -> dict[psutil.Process, float]:
        used = {}
        for process in jarvis.processes():
            with suppress(psutil.Error):
                used[process] = sum(process.cpu_times()[:4])
        return used

    deadline, before = time.monotonic() + seconds, glance()
    after = dict(before)
    while time.monotonic() < deadline:
        time.sleep(GLANCE_SECONDS)
        after |= glance()
    return {process: used - before.get(process, 0) for process, used in after.items()}


def finish_first_jobs(jarvis: Jarvis) -> float:
    """Their processor time."""
    subprocess.run([jarvis.PROGRAM, "tick"], env=jarvis.environment, check=True)
    seconds = 0.0
    while jarvis.client.call("jobs")["jobs"]:
        seconds += sum(cpu_seconds_over(jarvis, 1).values())
    return seconds


def measure(version: type[Jarvis], options: argparse.Namespace, report: Report) -> tuple[float, ...]:
    """The percentage of a core, the megabytes, and those that are anonymous."""
    with Studio() as studio, studio.jarvis(version=version) as jarvis:
        report.figure(f"{jarvis.name}'s jobs in a new home, in processor time", finish_first_jobs(jarvis), "s")
        began = studio.say(clips.for_the_model(), wake=True)
        if not (jarvis.wait_for(began, "state", 60, event="settle") and studio.server.requests):
            raise JarvisError("The exchange did not reach the model and end: see the log in bench/.work.")
        # They keep the audio server at a short latency, which a quiet room would not.
        studio.microphone.close()
        studio.speaker.close()
        time.sleep(1 if options.quick else SETTLING_SECONDS)

        opened, opened_on_the_wall = time.monotonic(), time.time()
        used = cpu_seconds_over(jarvis, 3 if options.quick else WINDOW_SECONDS)
        seconds, processes = time.monotonic() - opened, []
        named = jarvis.groups("*") | {jarvis.process.pid: "daemon"}
        for process, cpu_seconds in used.items():
            name, megabytes, anonymous = "ended", 0.0, 0.0
            with suppress(psutil.Error, OSError):
                name, megabytes = named.get(process.pid, "other"), process.memory_full_info().pss / 1e6
                anonymous = anonymous_mb(process)
            processes.append(
                cost := {
                    "name": name,
                    "percent": 100 * cpu_seconds / seconds,
                    "pss_mb": megabytes,
                    "anonymous_mb": anonymous,
                }
            )
            report.trial(cost, f"{jarvis.name:8}{name:10}{cost['percent']:6.2f} %{megabytes:6.0f} MB")
        jobs = jarvis.home.run / "jobs"
        pulsed = jobs.exists() and jobs.stat().st_mtime > opened_on_the_wall
        stirrings = len(jarvis.events(opened, "state"))

    report.figure("The window held a pulse", pulsed, at_least=None if options.quick else 1)
    report.figure("Changes of state in the window", stirrings, at_most=0)
    return tuple(sum(each[kind] for each in processes) for kind in ("percent", "pss_mb", "anonymous_mb"))


def run(options: argparse.Namespace, report: Report) -> None:
    versions = [Small, *jarvis_and_release(options)]
    with ThreadPoolExecutor() as pool:
        small, ours, *releases = pool.map(lambda version: measure(version, options, report), versions)
    report.figure("Share of one core", ours[0], "%", CORE_PERCENT)
    report.figure("Memory (PSS)", ours[1], "MB", PSS_MB)
    report.figure("Of which can't be paged out", ours[2], "MB", ANONYMOUS_MB)
    report.figure("Share of one core, with Whisper alone", small[0], "%", CORE_PERCENT)
    report.figure("Memory (PSS), with Whisper alone", small[1], "MB", SMALL_PSS_MB)
    for core_percent, megabytes, _ in releases:
        report.figure("The release's share of one core", core_percent, "%")
        report.figure("The release's memory (PSS)", megabytes, "MB")
