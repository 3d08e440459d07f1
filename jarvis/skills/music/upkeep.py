"""Keeping the index in step with the music folders."""

from jarvis import settings
from jarvis.core.home import Home
from jarvis.skills.music.library import Library


def run(home: Home) -> None:
    Library.of(home, settings.load(home)).refresh()
