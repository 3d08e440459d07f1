"""The CPU time of three jobs at one size and at ten times that: `python -m bench.growth`."""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from jarvis.core import files
from jarvis.core.home import Home
from jarvis.memory.search import search_folder
from jarvis.skills.timers.store import Timers
from jarvis.speech.clauses import Splitter

LARGEST_RATIO = 20
"""Linear is 10, and quadratic 100."""
ROUNDS = 3

Job = Callable[[], object]


def reindexing_touched_notes(home: Home, size: int) -> Job:
    notes = [files.make_folder(home.memory / "notes") / f"{number}.md" for number in range(size)]
    for note in notes:
        note.write_text(f"# {note.stem}\n\n" + "Some words to be found. " * 20)
    search_folder(home, home.memory / "notes", "nothing")
    for note in notes:
        note.touch()
    return lambda: search_folder(home, home.memory / "notes", "nothing")


def cancelling_all_timers(home: Home, size: int) -> Job:
    timers = Timers(home)
    timers.start(60, datetime.now(UTC))
    first = json.loads(timers.path.read_text())
    files.replace(timers.path, "".join(json.dumps(first | {"id": f"t{number}"}) + "\n" for number in range(size)))
    assert len(timers.list()) == size
    return lambda: timers.cancel(timers.list())


def splitting_a_code_block(home: Home, size: int) -> Job:
    splitter, tokens = Splitter(), ["```python\n", *["total", " +=", " 1", "\n"] * size * 10, "```\n"]
    return lambda: [splitter.feed(token) for token in tokens]


def cpu_seconds(prepare: Callable[[Home, int], Job], size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        job, began = prepare(Home.under(Path(folder)), size), time.process_time()
        job()
        return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=300)
    size, ratios = parser.parse_args().size, []
    for prepare in (reindexing_touched_notes, cancelling_all_timers, splitting_a_code_block):
        small, large = (min(cpu_seconds(prepare, each) for _ in range(ROUNDS)) for each in (size, size * 10))
        ratios.append(large / small)
        name = prepare.__name__.replace("_", " ")
        print(f"{name}: {small * 1000:.1f} ms, then {large * 1000:.1f} ms ({ratios[-1]:.0f}x)")
    sys.exit(max(ratios) > LARGEST_RATIO)


if __name__ == "__main__":
    main()
