"""Which recognizer hears. It is chosen for each utterance, so a finished download needs no restart."""

from collections.abc import Callable, Sequence
from functools import cached_property

from jarvis.core import models
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.settings.sound import Stt
from jarvis.speech.parakeet import Parakeet
from jarvis.speech.recognizer import SpeechRecognizer
from jarvis.speech.whisper import Whisper


class Recognizers:
    def __init__(self, home: Home, stt: Stt, notify: Callable[[str], object]) -> None:
        self._home, self._stt, self._notify = home, stt, notify

    def first(self, languages: Sequence[str]) -> SpeechRecognizer:
        return self._parakeet_for(languages) or self._whisper

    def second(self, languages: Sequence[str]) -> SpeechRecognizer | None:
        return self._whisper if self._parakeet_for(languages) else None

    def _parakeet_for(self, languages: Sequence[str]) -> Parakeet | None:
        return self._parakeet if models.hears_with_parakeet(self._home, self._stt.model, languages) else None

    @cached_property
    def _parakeet(self) -> Parakeet | None:
        try:
            return Parakeet(models.parakeet_folder(self._home))
        except JarvisError as error:
            if self._stt.model == models.PARAKEET:
                raise
            self._notify(f"{error} Until then he hears with Whisper.")
            return None

    @cached_property
    def _whisper(self) -> Whisper:
        folder = models.whisper_folder(self._home, models.whisper_name(self._stt.model))
        return Whisper(folder, self._stt.device, self._notify, cache=self._home.models / "cache")
