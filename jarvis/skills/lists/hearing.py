"""The names of the lists and what is still to do, for speech recognition to expect."""

from jarvis.core.home import Home
from jarvis.skills.lists.store import Todos

MOST_LISTS = 10
MOST_TEXTS = 100


def names(home: Home, language: str) -> list[str]:
    return Todos(home).lists()[:MOST_LISTS]


def texts(home: Home, language: str) -> list[str]:
    return [todo.task for todo in reversed(Todos(home).peek()) if todo.status != "completed"][:MOST_TEXTS]
