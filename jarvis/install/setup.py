"""`jarvis setup`: makes whatever is missing, and touches nothing else."""

from collections.abc import Callable
from contextlib import suppress

from jarvis import settings
from jarvis.brain import reflex
from jarvis.core import files, soul
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.core.models import voice_file
from jarvis.install import halves, models


def set_up(home: Home, tell: Callable[[str], None], *, again: bool = False) -> None:
    if not home.soul_file.exists():
        files.replace(home.soul_file, soul.DEFAULT)
    for tray in ("input", "todo", "output"):
        files.make_folder(home.box / tray)
    voice = soul.load(home).voice
    for model in models.wanted(home, settings.load(home).stt.model, voice):
        try:
            _provide(home, model, tell, again)
        except JarvisError as error:
            if not model.optional:
                raise
            tell(f"{error} Jarvis works without {model.title}.")
    reflex.train(home, soul.load(home).language)
    with suppress(OSError):  # In a read-only folder the voice still works, a sentence at a time.
        halves.renew(voice_file(home, voice))
    tell(f"Ready. Who he is: {home.soul_file}. What you exchange: {home.box}.")


def fetch_missing(home: Home, chosen: settings.Settings, who: soul.Soul, tell: Callable[[str], None]) -> None:
    """Fetches what these settings and this soul can't work without, so that they may be saved."""
    for model in models.wanted(home, chosen.stt.model, who.voice):
        if not model.optional and not model.is_there():
            _provide(home, model, tell, again=False)


def _provide(home: Home, model: models.Model, tell: Callable[[str], None], again: bool) -> None:
    def is_needed() -> bool:
        return not model.is_there() or (again and model.fetch is not None)

    if is_needed():  # Asked before the lock too, so that a complete folder of models may be read-only.
        with files.locked(home.models / "setup"):
            if is_needed():
                tell(f"Fetching {model.title}...")
                model.install(home.models / f".unfinished-{model.folder.name}")
    tell(f"Have {model.title}.")
