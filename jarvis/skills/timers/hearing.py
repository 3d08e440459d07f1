"""What speech recognition is told to expect while something rings."""

from jarvis import languages
from jarvis.core.home import Home
from jarvis.skills.timers.rings import Ringing


def commands(home: Home, language: str) -> list[str]:
    return list(languages.words(language, "hearing.ring_answers")) if Ringing(home).read() else []
