"""What speech recognition is told to expect: what the timers are called, and the answers to one that rings."""

from jarvis import languages
from jarvis.core.home import Home
from jarvis.skills.timers.rings import Ringing
from jarvis.skills.timers.store import Timers

MOST_TEXTS = 50


def commands(home: Home, language: str) -> list[str]:
    return list(languages.words(language, "hearing.ring_answers")) if Ringing(home).read() else []


def texts(home: Home, language: str) -> list[str]:
    return [timer.label for timer in Timers(home).list()][:MOST_TEXTS]
