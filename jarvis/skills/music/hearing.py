"""The names that speech recognition is told to expect."""

from functools import lru_cache

from jarvis.core import soul
from jarvis.core.home import Home
from jarvis.skills.music import stations
from jarvis.skills.music.library import Library

MOST_STATIONS, MOST_ARTISTS = 10, 20


def names(home: Home, language: str) -> list[str]:
    library = Library(home, (), soul.load(home).language)
    listed = [station.name for station in stations.read(home).stations[:MOST_STATIONS]]
    return [*listed, *_artists(library, library.stamp())]


@lru_cache(maxsize=1)
def _artists(library: Library, stamp: str) -> list[str]:
    return library.artists(MOST_ARTISTS)
