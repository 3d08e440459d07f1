"""STATIONS.md: the owner's stations and podcasts, a line each, with a name and an address."""

import re
from pathlib import Path
from typing import NamedTuple

from jarvis import languages
from jarvis.core import files
from jarvis.core.home import Home
from jarvis.languages.spelling import plain
from jarvis.memory.markdown import live_lines

LIMIT_BYTES = 256 * 1024
LONGEST_LINE_CHARACTERS = 4096
NEWS_WORDS = frozenset(word for words in languages.words_of_all("music.news") for word in words)
"""In every language, since a station's name may be in any."""

_ADDRESS = re.compile(r"(?<![a-z])[a-z]+://[^\s<>|`]+", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*+•]\s+(?:\[.\]\s)?|\d+[.)]\s)")
_AROUND_A_NAME = ' \t*_`[]()<>|:=,"-–—'
_LIKE_A_FEED = re.compile(r"rss|feed|\.xml|atom|podcast", re.IGNORECASE)


class Station(NamedTuple):
    """A stream or a feed. Only its server can tell which."""

    name: str
    address: str
    heading: str = ""
    is_listed: bool = True
    """In the owner's file, and not just in a directory."""
    had_episodes: bool = False

    @property
    def seems_a_podcast(self) -> bool:
        return self.had_episodes or bool(_LIKE_A_FEED.search(f"{self.address} {self.name} {self.heading}"))

    @property
    def is_news(self) -> bool:
        return not NEWS_WORDS.isdisjoint(plain(f"{self.heading} {self.name}").split())


class StationList(NamedTuple):
    stations: list[Station]
    unusable_lines: list[int]
    """Those with an address but no name, or with one that is not of the web."""


def path(home: Home) -> Path:
    return home.memory / "STATIONS.md"


def is_web_address(address: str) -> bool:
    return address.isprintable() and bool(re.fullmatch(r"(?i)https?://[^\s/]\S*", address))


def read(home: Home) -> StationList:
    listing, heading = StationList([], []), ""
    for place, line in live_lines(files.read_text(path(home), LIMIT_BYTES).split("\n")):
        line = re.sub(r"<!--.*?-->|~~.*?~~", "", line[:LONGEST_LINE_CHARACTERS])
        if not (found := _ADDRESS.search(line)):
            heading = line.strip("# ") if line.startswith("#") else heading
            continue
        before, after = _BULLET.sub("", line[: found.start()]), line[found.end() :]
        name = " ".join((before.strip(_AROUND_A_NAME) or after.strip(_AROUND_A_NAME)).partition("|")[0].split())
        address = found[0].rstrip('.,*"')
        address = address.removesuffix(")") if before.endswith("(") else address
        if name and is_web_address(address):
            listing.stations.append(Station(name, address, heading))
        else:
            listing.unusable_lines.append(place + 1)
    return listing
