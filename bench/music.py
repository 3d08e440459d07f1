"""Finding music by name in a generated library: `python -m bench.music`.

The names in ../shared/requests-music.tsv are hidden among 50,000 other tracks, whose titles and artists are made of the
words of ../shared/requests.tsv and of those same names, so that near misses abound. A request goes through reflexes
alone. It is right if all that would play has its artist, album and track, and wrong if anything else would. The
halves are by the crc32 of the text, and only the tuning half's rows are shown. Then each name is asked for in a library
that lacks it, where anything that plays is wrong. Times are the CPU's, so a busy machine changes them little.
"""

import argparse
import os
import random
import re
import statistics
import sys
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from jarvis import settings
from jarvis.core.home import Home
from jarvis.skills.music import playing
from jarvis.skills.music.library import Library
from jarvis.skills.music.tracks import Track
from jarvis.skills.music.wishes import Wish
from jarvis.testing.household import Household
from jarvis.tools.base import Context
from tests.music.files import write

SHARED = Path(__file__).parents[2] / "shared"
GENRES = ("Jazz", "Rock", "Pop", "Classical", "Hip-Hop", "Folk", "Electronic", "Blues")
LEAST_RIGHT_PERCENT, MOST_WRONG_PERCENT, LONGEST_MS, LARGEST_RATIO = 85, 1, 50, 20


class Row(NamedTuple):
    text: str
    artist: str
    album: str
    title: str

    @property
    def half(self) -> str:
        return "held-out" if zlib.crc32(self.text.encode()) % 2 else "tuning"

    def is_met_by(self, track: Track) -> bool:
        return all(not wanted or wanted == getattr(track, tag) for tag, wanted in list(self._asdict().items())[1:])


def lines(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (SHARED / name).read_text().splitlines()]


def write_others(folder: Path, count: int, rows: list[Row]) -> None:
    chance, taken = random.Random(count), {name.casefold() for row in rows for name in row[1:]}
    words = re.findall(r"[a-z]+", " ".join([*(row[-1] for row in lines("requests.tsv")), *sorted(taken)]).lower())
    rare, people = sorted(set(words)), re.findall(r"\w\w+", " ".join(row.artist for row in rows))

    def name(pools: list[list[str]]) -> str:
        while (found := " ".join(map(chance.choice, pools)).title()).casefold() in taken:
            pass
        return found

    for number in range(count):
        if number % 20 == 0:
            artist, genre = name([chance.choice([people, rare]) for _ in range(2)]), chance.choice(GENRES)
        if number % 10 == 0:
            album = name([rare, words][: chance.randint(1, 2)])
        title = name([rare, words, words, words][: chance.choice([1, 2, 2, 3, 3, 4])])
        path = folder / str(number // 10) / f"{number}.wav"
        write(path, title=title, artist=artist, album=album, genre=genre, number=number % 10 + 1)


def write_wanted(folder: Path, rows: list[Row]) -> None:
    """Each with another album of its artist, so that finding the artist is not enough."""
    for place, row in enumerate(rows):
        artist = row.artist or f"Unasked {place}"
        for album, titles in ((row.album or f"First {place}", [row.title, ""]), (f"Second {place}", ["", ""])):
            for number, title in enumerate(titles, 1):
                path = folder / f"wanted {place}" / str(zlib.crc32(album.encode())) / f"{number}.wav"
                write(path, title=title or f"Filler {number}", artist=artist, album=album, number=number)


def timed_refresh(home: Home, folder: Path) -> float:
    settings.save(home, "music", "folders", [str(folder)])
    began = time.process_time()
    Library.of(home, settings.load(home)).refresh()
    return time.process_time() - began


def ask(home: Home, rows: list[Row], times_ms: list[float]) -> dict[Row, str]:
    verdicts, context = {}, Context(home, settings.load(home))
    for row in rows:
        (house := Household(home)).say(row.text)
        verdicts[row] = "not taken"
        for arguments in (arguments for tool, arguments in house.calls if tool == "play"):
            wish = Wish(arguments.get("what", ""), arguments.get("kind", "any"), arguments.get("by", ""))
            began = time.process_time()
            found = playing.search(context).find(wish, "en")
            times_ms.append((time.process_time() - began) * 1000)
            verdicts[row] = "asked" if found.fits else "not found"
            if found.is_sure:
                verdicts[row] = "right" if all(map(row.is_met_by, found.fits[0].tracks)) else "wrong"
        if any(tool != "play" for tool, _ in house.calls):
            verdicts[row] = "wrong"
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, default=50_000)
    parser.add_argument("--half", choices=("tuning", "held-out"), default="held-out")
    options, rows = parser.parse_args(), [Row(*row) for row in lines("requests-music.tsv")]
    chosen, times_ms = [row for row in rows if row.half == options.half], []
    os.nice(10)
    with tempfile.TemporaryDirectory() as name:
        small, large, home = Path(name, "small"), Path(name, "large"), Home.under(Path(name, "home"))
        write_others(small, options.tracks // 10, rows)
        write_others(large, options.tracks, rows)
        tenth, whole = timed_refresh(Home.under(Path(name, "other")), small), timed_refresh(home, large)
        absent = ask(home, chosen, times_ms)
        write_wanted(large, rows)
        again = timed_refresh(home, large)
        verdicts = ask(home, chosen, times_ms)
    if options.half == "tuning":
        print(*(f"{verdict}: {row.text}" for row, verdict in verdicts.items() if verdict != "right"), sep="\n")
        print(*(f"wrong when absent: {row.text}" for row, verdict in absent.items() if verdict == "wrong"), sep="\n")
    counts, slowest = Counter(verdicts.values()), statistics.quantiles(times_ms, n=20)[-1]
    print(f"Indexing: {tenth:.1f} s, then {whole:.1f} s for ten times as many; {again:.1f} s for a few more")
    print(f"Finding: p50 {statistics.median(times_ms):.0f} ms, p95 {slowest:.0f} ms, at most {max(times_ms):.0f} ms")
    print(f"Of {len(chosen)} requests: {dict(counts)}. With their names absent: {dict(Counter(absent.values()))}")
    right, wrong = (100 * counts[verdict] / len(chosen) for verdict in ("right", "wrong"))
    is_quick = slowest < LONGEST_MS and whole / tenth < LARGEST_RATIO
    sys.exit(not (right >= LEAST_RIGHT_PERCENT and wrong <= MOST_WRONG_PERCENT and is_quick))


if __name__ == "__main__":
    main()
