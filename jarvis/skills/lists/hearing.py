"""What is still to do, for speech recognition to expect."""

from jarvis.core.home import Home
from jarvis.skills.lists.store import Todos

MOST_TEXTS = 100


def texts(home: Home, language: str) -> list[str]:
    return [todo.task for todo in reversed(Todos(home).peek()) if todo.status != "completed"][:MOST_TEXTS]
