"""How many real requests he takes with no model, and what looking costs the others. `python -m bench.everyday --help`.

The file has a family, a label and a request on each line, parted by tabs. The family `other` belongs to the model.
With `--language`, a language comes first on each line, and only alarms, reminders and `other` count.
A checksum parts the requests in two: wordings and thresholds are chosen on the tuning half alone.
"""

import argparse
import sys
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path

import psutil

from bench.report import Report, p50, p95, percent
from jarvis.brain import reflex
from jarvis.core.home import Home
from jarvis.core.models import embedding_folder
from jarvis.testing.household import Household
from jarvis.tools.base import Context

SHARED = Path(__file__).parents[2] / "shared"
HALVES = ("tuning", "held-out")
TRANSLATED_FAMILIES = ("alarms", "reminders", "other")
JUDGED = Path(__file__).with_name("everyday-judged.txt")
"""Model-labelled: a line for each request that he takes, with its checksum, his action, and `right` or `wrong`."""


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def megabytes() -> float:
    return psutil.Process().memory_full_info().uss / 2**20


def measure(options: argparse.Namespace, report: Report, folder: Path) -> None:
    rows = [line.split("\t") for line in options.requests.read_text().splitlines()]
    language, (least_done, most_wrong, most_others) = options.language or "en", (65, 2, 0.5)
    if options.language:
        rows = [row[1:] for row in rows if row[0] == language and row[1] in TRANSLATED_FAMILIES]
        least_done, most_wrong, most_others = 70, 1, 0
    rows = [row for row in rows if HALVES[checksum(row[2]) % 2] == options.half]
    judged = dict(line.rsplit(" ", 1) for line in JUDGED.read_text().splitlines())
    models = Home.find().models
    reflex.Reflex(Context(first := Home.under(folder / "first", models)), "two words that are no reflex")
    before = megabytes()
    reflex.preload(first, language)
    reflex.train(first, language)
    grown = megabytes() - before
    asked, taken, waits = Counter[str](), Counter[str](), []
    every_taken = wrong = unjudged = 0
    for number, (family, _, text) in enumerate(rows):
        household = Household(Home.under(folder / str(number), models), language)
        began = time.perf_counter()
        reflex.Reflex(Context(household.home, language=language), text)
        waited = (time.perf_counter() - began) * 1000
        reply = household.say(text)
        asked[family] += 1
        key = f"{checksum(text):08x} {household.action}"
        verdict = judged.get(key) if reply is not None else ""
        taken[family] += reply is not None and (family == "other" or verdict != "wrong")
        wrong += verdict == "wrong"
        every_taken += reply is not None
        unjudged += verdict is None
        if reply is None:
            waits.append(waited)
        if options.show and (reply is not None or family != "other"):
            print(f"{key}\t{verdict}\t{family}\t{text}\t{household.calls}\t{reply}")
    others, others_taken = asked.pop("other"), taken.pop("other")
    for family in sorted(asked):
        report.figure(f"  {family}, of {asked[family]}", percent(taken[family], asked[family]), "%")
    done, every = taken.total(), asked.total()
    report.figure(f"Done or rightly asked about, {done} of {every}", percent(done, every), "%", at_least=least_done)
    share = percent(wrong, every_taken)
    report.figure(f"Taken with a wrong intent or slot, {wrong}", share, "%", at_most=most_wrong)
    report.figure(f"Taken and not yet judged in {JUDGED.name}", unjudged, at_most=0)
    report.figure(f"Others taken, {others_taken} of {others}", percent(others_taken, others), "%", at_most=most_others)
    report.figure("Added to a request for the model, p50", p50(waits), "ms")
    report.figure("Added to a request for the model, p95", p95(waits), "ms")
    report.figure("Added to a request for the model, at most", max(waits), "ms", at_most=30)
    report.figure("Memory for the embedding model, its libraries and the classifier", grown, "MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=Path)
    parser.add_argument("--language", help="measure this language's share of the translated requests")
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--show", action="store_true", help="print what he did with each request")
    options = parser.parse_args()
    options.requests = options.requests or SHARED / f"requests{'-translated' if options.language else ''}.tsv"
    if not (embedding_folder(Home.find(), options.language or "en") / "model.onnx").exists():
        sys.exit("The embedding model is missing: run `jarvis setup`.")
    if not options.requests.is_file():
        sys.exit(f"There is no {options.requests}: name the file of requests with --requests.")
    shown = argparse.Namespace(quick=False, half=options.half)
    with tempfile.TemporaryDirectory() as folder, Report("everyday", shown) as report:
        measure(options, report, Path(folder))
    sys.exit(not report.met)


if __name__ == "__main__":
    main()
