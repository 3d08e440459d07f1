"""Hand edits of TODO.md that race with Jarvis's own changes: `python -m bench.hand_edits`."""

import argparse
import ctypes
import math
import multiprocessing
import random
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path
from typing import NamedTuple

from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.skills.lists.store import Todos

EDITS_A_FILE = 250
LONGEST_PAUSE_SECONDS = 0.008


class Outcome(NamedTuple):
    hand_edits: int = 0
    changes: int = 0
    refused: int = 0
    lost: int = 0
    doubled: int = 0
    saved_over: int = 0
    """His lines that the editor's own save replaced, because he wrote them after it had read the file."""
    put_back: int = 0
    """Those of them that he noticed and restored."""


def tasks(text: str) -> list[str]:
    return re.findall(r"(?:hand|his)-\d+", text)


def edit_by_hand(path: Path, edits: int, seed: int) -> set[str]:
    """Appends, saves by rename and saves in place, with no lock and no look at what changed meanwhile."""
    chance, saved_over = random.Random(seed), set[str]()
    for number in range(edits):
        time.sleep(chance.random() * LONGEST_PAUSE_SECONDS)
        line = f"- [ ] hand-{number}\n"
        match chance.choice(["append", "append", "rename", "rename", "in place"]):
            case "append":
                with path.open("a") as file:
                    file.write(line)
            case "in place":
                with path.open("r+") as file:
                    text = file.read()
                    file.seek(0)
                    file.truncate()
                    file.write(line + text)
            case "rename":
                (draft := path.with_suffix(".new")).write_text((text := path.read_text()) + line)
                # An exchange is a rename that lets the benchmark see what the editor itself destroyed.
                assert ctypes.CDLL(None).renameat2(-100, bytes(draft), -100, bytes(path), 2) == 0
                saved_over |= set(tasks(draft.read_text())) - set(tasks(text))
                draft.unlink()
    return saved_over


def race(home: Home, edits: int, seed: int = 0) -> Outcome:
    """A hand-written line counts as lost whoever replaced it."""
    todos, his, refused = Todos(home), set[str](), 0
    todos.add("First")
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as editor:
        editing = editor.submit(edit_by_hand, todos.path, edits, seed)
        for number in count():
            try:
                his.add(todos.add(f"his-{number}").task)
            except JarvisError:
                refused += 1
            if editing.done():
                break
    found = Counter(tasks(todos.path.read_text()))
    saved_over = his & editing.result()
    lost = ({f"hand-{number}" for number in range(edits)} | (his - saved_over)) - set(found)
    doubled = sum(times > 1 for times in found.values())
    return Outcome(edits, len(his), refused, len(lost), doubled, len(saved_over), len(saved_over & set(found)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=10_000)
    outcomes = []
    for seed in range(math.ceil(parser.parse_args().edits / EDITS_A_FILE)):
        with tempfile.TemporaryDirectory() as folder:
            outcomes.append(race(Home.under(Path(folder)), EDITS_A_FILE, seed))
    print(total := Outcome(*map(sum, zip(*outcomes, strict=True))))
    sys.exit(total.lost > 0 or total.put_back < total.saved_over)


if __name__ == "__main__":
    main()
