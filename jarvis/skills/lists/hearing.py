"""The names of the lists, for speech recognition to expect."""

from jarvis.core.home import Home
from jarvis.skills.lists.store import Todos

MOST_LISTS = 10


def names(home: Home, language: str) -> list[str]:
    return Todos(home).lists()[:MOST_LISTS]
