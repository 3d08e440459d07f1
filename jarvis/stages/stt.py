"""The stt stage: from an utterance to its words."""

from collections.abc import Callable

from jarvis.audio.pcm import FRAME, Samples, from_bytes
from jarvis.brain import vocabulary
from jarvis.core.messages import Transcribe, Transcript
from jarvis.ears.utterance import TO_START_FRAMES
from jarvis.languages.likelihood import likeliest
from jarvis.speech import completeness, wyoming
from jarvis.speech.recognizer import Stale, text_of
from jarvis.speech.transcriber import wake_word_end
from jarvis.stages.parts import Parts, Transcribing
from jarvis.stages.remote import Fallback
from jarvis.stages.worker import Task, Worker


def _has_speech(samples: Samples, detector: Callable[[Samples], bool]) -> bool:
    return sum(detector(samples[at : at + FRAME]) for at in range(0, len(samples) - FRAME, FRAME)) >= TO_START_FRAMES


def main(worker: Worker, parts: Parts) -> None:
    transcriber = Fallback(parts.settings.stt.server, lambda: parts.transcriber(worker.notify), worker.notify)
    vocabulary.expected(parts.home, parts.settings.stt.words, ["en"])

    def handle(task: Task) -> Transcript | None:
        order = task.order
        assert isinstance(order, Transcribe)
        samples, languages, woke_at = from_bytes(order.pcm), order.languages, order.woke_at
        if order.may_be_noise and not _has_speech(samples, parts.speech_detector()):
            return Transcript("")

        def remotely(server: str) -> Transcript:
            request = samples if woke_at is None else samples[wake_word_end(samples, woke_at) :]
            return Transcript(wyoming.transcribe(server, request.tobytes(), None if languages[1:] else languages[0]))

        def locally(model: Transcribing) -> Transcript:
            expected = vocabulary.expected(parts.home, parts.settings.stt.words, languages)
            if order.is_dictated:
                expected = expected._replace(commands=())
            words = model.transcribe(samples, languages, expected, lambda: not task.dropped, woke_at)
            return Transcript(text_of(words), tuple(text_of([word]) for word in words if word.is_doubtful))

        try:
            heard = transcriber.run(remotely, locally)
        except Stale:
            return None
        if not order.ran_on:
            return heard
        return Transcript(completeness.first_request(heard.text, likeliest(heard.text, languages)), heard.doubtful)

    worker.serve(handle)
