"""`jarvis setup`: makes whatever is missing, and touches nothing else."""

from collections.abc import Callable
from contextlib import suppress

from jarvis import settings
from jarvis.brain import reflex
from jarvis.core import files, soul
from jarvis.core.errors import JarvisError, explain
from jarvis.core.home import Home
from jarvis.core.models import AUTO, voice_file
from jarvis.ears.turn import SMART_TURN_LANGUAGES
from jarvis.install import abilities, models, split_voice


def set_up(home: Home, tell: Callable[[str], None], *, again: bool = False, small: bool = False) -> None:
    if not home.soul_file.exists():
        files.replace(home.soul_file, soul.DEFAULT)
    for tray in ("input", "todo", "output"):
        files.make_folder(home.box / tray)
    who, stt = soul.load(home), settings.load(home).stt
    if not small and SMART_TURN_LANGUAGES.issuperset(who.languages):
        _provide(home, models.smart_turn(home), tell, again)
    for model in models.wanted(home, stt.model, who):
        if not (small and model.size and model.optional):
            _provide(home, model, tell, again)
    for language in who.languages:
        reflex.train(home, language)
    for language, name in who.voices.items():
        if not name or not voice_file(home, name).is_file():
            tell(abilities.no_voice(language, name))
            continue
        with suppress(OSError):  # In a read-only folder the voice still works, a sentence at a time.
            split_voice.renew(voice_file(home, name))
    # It comes last, so that he works whatever becomes of it. Whoever hears through a server has a small machine.
    if stt.model == AUTO and not (small or stt.server or (large := models.parakeet(home)).is_there()):
        if reason := models.why_not_parakeet(home, who.languages):
            tell(f"He hears with Whisper. Parakeet makes fewer errors, but {reason}.")
        else:
            _provide(home, large, tell, again)
    tell(f"Ready. Who he is: {home.soul_file}. What you exchange: {home.box}.")


def fetch_missing(home: Home, chosen: settings.Settings, who: soul.Soul, tell: Callable[[str], None]) -> None:
    """Fetches what these settings and this soul can't work without, and their voices, so that they may be saved."""
    for model in models.wanted(home, chosen.stt.model, who):
        if not model.is_there() and (not model.optional or model.folder == voice_file(home, "").parent):
            _provide(home, model, tell, again=False)


def _provide(home: Home, model: models.Model, tell: Callable[[str], None], again: bool) -> None:
    def is_needed() -> bool:
        return not model.is_there() or (again and model.fetch is not None)

    try:
        if is_needed():  # Asked before the lock too, so that a complete folder of models may be read-only.
            with files.locked(home.models / ("setup-large" if model.size else "setup")):
                if is_needed():
                    tell(f"Fetching {model.title} ({model.size})..." if model.size else f"Fetching {model.title}...")
                    model.install()
    except (JarvisError, OSError) as error:
        if not model.optional:
            raise
        tell(f"{explain(error) if isinstance(error, OSError) else error} Jarvis works without {model.title}.")
    else:
        tell(f"Have {model.title}.")
