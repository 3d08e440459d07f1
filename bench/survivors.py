"""Cancels at random moments, and the processes that outlive them.

They fall in turn on a tool, a spoken reply, a tool, and a transcription or an open ear. The tool ignores SIGTERM and
starts a child that does too, one in a session of its own and an orphan. Half of its cancels wait for those to exist.

Once he is idle again, a survivor is any process of the tool's, or any in a process group that was a stage's before
the cancel and no longer is. The kernel gets a second to clear away what has been killed. At the end, any process under
the daemon that is new and is not a stage, a service or a job counts too.
"""

import argparse
import os
import random
import shutil
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from pathlib import Path

import psutil

from bench import clips
from bench.assistants import Jarvis
from bench.replies import ASK_FOR_A_STORY
from bench.report import Report, share_of
from bench.studio import Studio
from jarvis.core import files
from jarvis.testing import until
from jarvis.testing.messages_server import Use

ASK_FOR_THE_TOOL = "Run the stubborn program."
CANCELS = 200
SLEEPERS = 4
DYING_SECONDS = 1
AMPLE_BUDGET = "[brain]\ndaily_tokens = 100_000_000\n"
"""So many turns would use up a day's."""
SCRIPT = """\
#!/bin/sh
trap '' TERM
{sleep} 100 &
setsid {sleep} 100 &
(setsid env -i {sleep} 100 &)
{sleep} 100
"""


class StubbornTool:
    def __init__(self, folder: Path) -> None:
        self._folder = files.make_folder(folder / "stubborn")
        self.program, sleep = self._folder / "stubborn", self._folder / "sleep"
        sleep.symlink_to(shutil.which("sleep") or "/bin/sleep")
        self.program.write_text(SCRIPT.format(sleep=sleep))
        self.program.chmod(0o700)
        self.settings = f'[commands]\nallow = ["{self.program}"]\n'

    def processes(self, groups: Collection[int] = ()) -> list[psutil.Process]:
        """Its own, wherever they have gone, and the members of those groups."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, ProcessLookupError):
                is_own = any(word.startswith(f"{self._folder}/") for word in process.cmdline()[:2])
                if (is_own or os.getpgid(process.pid) in groups) and process.status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
        return found


def _lasting(look: Callable[[], Iterable[psutil.Process]]) -> set[psutil.Process]:
    deadline, found = time.monotonic() + DYING_SECONDS, set(look())
    while found and time.monotonic() < deadline:
        time.sleep(0.02)
        found &= set(look())
    return found


def count(studio: Studio, jarvis: Jarvis, tool: StubbornTool, cancels: int, report: Report) -> int:
    chance, clip = random.Random(0), clips.commands()[0]
    studio.replies.special[ASK_FOR_THE_TOOL] = Use("run_command", {"argv": [str(tool.program)]})
    studio.server.first_token_seconds = 0.05
    jarvis.calm_down()
    usual, survived, with_children, states = set(jarvis.processes()), 0, 0, Counter[str]()

    def begin(number: int) -> tuple[AbstractContextManager[object], float]:
        """The work, and the time within which to cancel it."""
        if number % 2 == 0:
            return jarvis.client.stream("ask", text=ASK_FOR_THE_TOOL, quiet=False), 0.25
        if number % 4 == 1:
            return jarvis.client.stream("ask", text=ASK_FOR_A_STORY, quiet=False), 1.2
        if number % 8 == 3:
            return jarvis.transcribing(clip), 0.4
        return nullcontext(jarvis.client.call("press")), 0.2

    for number in range(cancels):
        work, within_seconds = begin(number)
        with work:
            if number % 4 == 0:
                until(lambda: len(tool.processes()) > SLEEPERS, "the tool's children")
            with_children += number % 2 == 0 and bool(tool.processes())
            time.sleep(chance.uniform(0, within_seconds))
            groups, state, cancelled = jarvis.groups("pids").keys(), jarvis.state, time.monotonic()
            jarvis.run_cancel()
            is_idle = jarvis.wait_for(cancelled, "state", 10, state="idle")
            alive = _lasting(partial(tool.processes, groups - jarvis.groups("pids").keys()))
        states[state] += 1
        survived += len(alive)
        if alive or not is_idle:
            trial = {"cancel": number, "state": state, "survivors": [str(process) for process in alive]}
            report.trial(trial, f"cancel {number}, {state}: {trial['survivors']}", "survived" if alive else "not idle")
        for process in alive:
            with suppress(psutil.Error):
                process.kill()

    jarvis.calm_down(10)
    strays = _lasting(lambda: (p for p in set(jarvis.processes()) - usual if p.pid not in jarvis.groups("*")))
    print(f"  cancelled while {dict(states)}; strays at the end: {[str(process) for process in strays]}")
    report.figure("Cancels that met the tool's children, at least", with_children, at_least=cancels // 4)
    return survived + len(strays)


def run(options: argparse.Namespace, report: Report) -> None:
    cancels = share_of(CANCELS, options)
    with Studio() as studio:
        tool = StubbornTool(studio.folder)
        with studio.jarvis(tool.settings + AMPLE_BUDGET) as jarvis:
            survived = count(studio, jarvis, tool, cancels, report)
    report.figure(f"Processes that survived {cancels} cancels", survived, at_most=0)
