"""The stt stage: from an utterance to its words."""

from collections.abc import Callable
from contextlib import suppress

from jarvis import languages
from jarvis.audio.pcm import FRAME, Samples, from_bytes, quietest_point
from jarvis.brain import vocabulary
from jarvis.brain.reflexes import prompt_words
from jarvis.core.errors import JarvisError
from jarvis.core.messages import RATE, Transcribe, Transcript
from jarvis.ears.utterance import TO_START_FRAMES
from jarvis.skills.timers.rings import Ringing
from jarvis.speech import completeness, wyoming
from jarvis.stages.parts import Parts
from jarvis.stages.remote import Fallback
from jarvis.stages.worker import Task, Worker

WAKE_WORD_END_SAMPLES = RATE // 6
"""It ends this near to where it is recognized."""
LONGEST_COMMAND_SAMPLES = RATE * 5 // 2
"""In longer speech a prompt of commands gains nothing, and in noise it loses words. Tuned on the tuning half."""


def prompt(parts: Parts, language: str, with_commands: bool = True) -> str:
    own = [*parts.settings.stt.words, *vocabulary.taught(parts.home)]
    with suppress(JarvisError, OSError):  # A list that can't be read must not make him deaf.
        own += vocabulary.words(parts.home, language)
    if parts.home.devices_file.exists():
        from jarvis.skills.home.devices import Inventory

        own += Inventory.load(parts.home).words_for_hearing()
    # Whisper keeps the end of a long prompt, so the commands come last.
    commands = _ring_answers(parts, language) + (prompt_words(language) if with_commands else "")
    return "".join(f"{word}, " for word in reversed(own)) + commands


def _ring_answers(parts: Parts, language: str) -> str:
    """Whisper hardly ever writes "snooze" unless it is told to expect it."""
    with suppress(JarvisError, OSError):
        if language in languages.known() and Ringing(parts.home).read():
            return f"{languages.words(language, 'common.ring_prompt')} "
    return ""


def _has_speech(samples: Samples, detector: Callable[[Samples], bool]) -> bool:
    return sum(detector(samples[at : at + FRAME]) for at in range(0, len(samples) - FRAME, FRAME)) >= TO_START_FRAMES


def _after_wake_word(samples: Samples, woke_at: int | None) -> Samples:
    """For a server, which does not say when each word sounded."""
    if woke_at is None:
        return samples
    return samples[quietest_point(samples, woke_at - WAKE_WORD_END_SAMPLES, woke_at + WAKE_WORD_END_SAMPLES, 3) :]


def main(worker: Worker, parts: Parts) -> None:
    recognizer = Fallback(parts.settings.stt.server, lambda: parts.recognizer(worker.notify), worker.notify)
    prompt(parts, "en")

    def handle(task: Task) -> Transcript:
        order = task.order
        assert isinstance(order, Transcribe)
        samples, language, woke_at = from_bytes(order.pcm), order.language, order.woke_at
        if order.may_be_noise and not _has_speech(samples, parts.speech_detector()):
            return Transcript("")
        may_be_command = not order.is_dictated and len(samples) - (woke_at or 0) < LONGEST_COMMAND_SAMPLES
        text = recognizer.run(
            lambda server: wyoming.transcribe(server, _after_wake_word(samples, woke_at).tobytes(), language),
            lambda model: model.transcribe(
                samples, language, prompt(parts, language, may_be_command), lambda: not task.dropped, woke_at
            ),
        )
        return Transcript(completeness.first_request(text, language) if order.ran_on else text)

    worker.serve(handle)
