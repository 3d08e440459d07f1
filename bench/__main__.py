"""Measures Jarvis against his targets. Run it on an otherwise idle machine. The status is 1 if a target is missed."""

import argparse
import importlib
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from bench.clips import HALVES
from bench.report import Report
from jarvis.core.errors import JarvisError

TIMED = (
    "latency",
    "slowest",
    "stutter",
    "interrupt",
    "echo",
    "cancel",
    "start",
    "rest",
    "music_start",
    "reader",
    "loud_reader",
)
# These time nothing finely, so up to three share the machine. That can only make their targets harder.
SIDE_BY_SIDE = ("noise", "turns", "misheard_in_room")
AT_ONCE = 3
HEARING = (*TIMED, *SIDE_BY_SIDE, "hard_sounds", "misheard")
IN_THE_ROOM = (*HEARING, "after_cancel", "survivors", "dictation")
# Programs of their own, each with the arguments that make it quick.
SCRIPTS = {
    "hand_edits": ["--edits=250"],
    "growth": ["--size=100"],
    "calendars": ["--years=1"],
    "music": ["--tracks=2000", "--half=tuning"],
    "over_music": ["--minutes=0.5", "--wake-words=15"],
    "recall": ["--memories=300", "--rounds=2"],
    "everyday": ["--half=tuning"],
    "turn_cost": ["--turns=3"],
    "local_brain": ["--only=speed"],
    "bars": ["--timed=20", "--polled=200"],
    "fish": ["--seconds=3"],
    "simulation": ["--exchanges=1000"],
    "chaos": ["--exchanges=20"],
}
PARTS = (*IN_THE_ROOM, *SCRIPTS)
QUICK_SHARE = 0.02


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all); hearing is those up to misheard"
    )
    parser.add_argument("--quick", action="store_true", help="a few trials, to see that it runs")
    parser.add_argument("--share", type=float, default=1, help="of the trials and minutes in the room (default: 1)")
    parser.add_argument("--half", choices=HALVES, default="held-out", help="of the speakers (default: held-out)")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the clips whose name or words match")
    parser.add_argument("--alone", action="store_true", help="without Pipecat and the release beside him")
    parser.add_argument("--room", choices=("study", "kitchen", "lounge"), help="interrupt, echo: only this room")
    parser.add_argument("--run", default=str(time.time()), help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    options.parts = [each for part in options.parts for each in (HEARING if part == "hearing" else [part])]
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is called {min(unknown)}: choose from {', '.join(PARTS)}")
    if not 0 < options.share <= 1:
        parser.error("--share must be above 0, and 1 at most")
    options.share = QUICK_SHARE if options.quick else options.share
    return options


def run_here(part: str, options: argparse.Namespace) -> bool:
    print(f"\n== {part}", flush=True)
    began = time.monotonic()
    if part in SCRIPTS:
        met = not subprocess.call([sys.executable, "-m", f"bench.{part}", *(SCRIPTS[part] if options.quick else [])])
    else:
        with Report(part, options) as report:
            importlib.import_module(f"bench.{part}").run(options, report)
        met = report.met
    print(f"{part} took {time.monotonic() - began:.0f} s", flush=True)
    return met


def run_apart(parts: list[str], flags: list[str]) -> list[str]:
    """Those that missed a target or failed. Parts that run side by side print when they end."""

    def has_missed(part: str) -> bool:
        output = subprocess.PIPE if len(parts) > 1 else None
        done = subprocess.run([sys.executable, "-m", "bench", part, *flags], stdout=output, text=True, check=False)
        print(done.stdout or "", end="", flush=True)
        return bool(done.returncode)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        return [part for part, missed in zip(parts, pool.map(has_missed, parts), strict=True) if missed]


def main() -> None:
    options = parse()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Terminated."))  # So that the servers are stopped too.
    if len(options.parts) == 1:
        try:
            sys.exit(not run_here(options.parts[0], options))
        except JarvisError as error:
            sys.exit(str(error))
    # A process each: libraries that one part has loaded would take a share of the next one's PSS.
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in vars(options).items()
        if value and name != "parts"
    ]
    wanted = options.parts or PARTS
    rows = [SIDE_BY_SIDE if part in SIDE_BY_SIDE else (part,) for part in PARTS if part not in SIDE_BY_SIDE[1:]]
    missed = [part for row in rows for part in run_apart([part for part in row if part in wanted], flags)]
    sys.exit(f"\nMissed a target or failed: {', '.join(missed)}." if missed else 0)


if __name__ == "__main__":
    main()
