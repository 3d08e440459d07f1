"""The figures of a run, and whether each meets its target."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterator

from bench.chaos.house import House
from bench.chaos.run import HEARS_AGAIN_SECONDS, Footprint, Run

# The speaker's stream and a connection to the model come and go. One descriptor leaked at each fault is caught.
MOST_GROWTH = {
    "megabytes": ("Memory of all processes, anonymous PSS in MB", 1.1, 0),
    "daemon_megabytes": ("Memory of the daemon, anonymous PSS in MB", 1.1, 0),
    "descriptors": ("Descriptors", 1, 10),
    "processes": ("Processes", 1, 0),
}


def faults_table(run: Run) -> Iterator[str]:
    yield "| Fault | Times | Hears again, at worst | Doctor |\n|---|---|---|---|"
    for name in sorted({recovery.fault for recovery in run.recoveries}, key=str.casefold):
        met = [recovery for recovery in run.recoveries if recovery.fault == name]
        worst = max(recovery.seconds or math.inf for recovery in met)
        doctor = ", ".join(f"{word} {times}" for word, times in Counter(r.diagnosis for r in met).items())
        yield f"| {name} | {len(met)} | {worst:.1f} s | {doctor} |"


def memory_table(run: Run) -> Iterator[str]:
    first, last = (min(samples, key=lambda s: s.megabytes).by_process for samples in (run.first_tenth, run.last_tenth))
    yield "| Process | MB in the first tenth | In the last |\n|---|---|---|"
    for name in sorted(first | last):
        yield f"| {name} | {first.get(name, 0):.0f} | {last.get(name, 0):.0f} |"


def verdicts(house: House, run: Run) -> Iterator[tuple[bool, str]]:
    for kind, lost in house.ledger.lost().items():
        count = len(house.ledger.acknowledged[kind])
        yield count > 0 and not lost, f"Lost {kind}: {len(lost)} of {count:,} {' '.join(sorted(lost)[:5])}"
    seconds = [recovery.seconds or math.inf for recovery in run.recoveries]
    late = sum(taken > HEARS_AGAIN_SECONDS for taken in seconds)
    spread = f"median {statistics.median(seconds):.1f} s, worst {max(seconds):.1f} s"
    yield not late, f"Hears again: {spread}; {late} of {len(seconds)} over {HEARS_AGAIN_SECONDS} s"
    missed = sum(recovery.diagnosis == "MISSED" for recovery in run.recoveries)
    yield not missed, f"Faults that the doctor missed: {missed}"
    yield not run.failures, f"Failures between faults: {run.failures.total()} {dict(run.failures) or ''}"
    for field, (title, factor, allowance) in MOST_GROWTH.items():
        first, last = (_least(samples, field) for samples in (run.first_tenth, run.last_tenth))
        yield last <= first * factor + allowance, f"{title}: {first:.0f} in the first tenth, {last:.0f} in the last"
    log = house.home.log_file.read_text(errors="replace") + house.service.journal
    errors = re.findall(r"^Traceback.*\n(?:  .*\n)+([A-Za-z].*)", log, re.MULTILINE) + re.findall("REFUSED.*", log)
    bugs = Counter(error for error in errors if not re.search("No space left|disk is full", error))
    yield not bugs, f"Refused transitions and tracebacks, a full disk's aside: {bugs.total()} {dict(bugs) or ''}"


def _least(samples: list[Footprint], field: str) -> float:
    """A background job raises a sample. Only a leak raises them all."""
    return min(float(getattr(sample, field)) for sample in samples)
