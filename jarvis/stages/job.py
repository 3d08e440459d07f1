"""A piece of background work, in a process of its own. Unless it is for a sound, it yields to everything else."""

import os
from typing import Any

from jarvis.core.messages import JobDone
from jarvis.life import jobs
from jarvis.stages.parts import Parts
from jarvis.stages.worker import Worker, lower_priority


def main(worker: Worker, parts: Parts, kind: str, arguments: dict[str, Any], plays: bool) -> None:
    if not plays and kind != "alarm_sound":
        lower_priority(19)
        if hasattr(os, "SCHED_IDLE"):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    worker.send(JobDone(jobs.run(parts.home, kind, arguments)))
