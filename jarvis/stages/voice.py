"""The voice stage: from a clause to its sound."""

import time
from collections.abc import Iterable
from functools import cache, partial

from jarvis.core import voices
from jarvis.core.messages import RATE, Speech, Synthesize, Synthesized
from jarvis.languages.likelihood import SURE_ODDS, USUAL_ODDS, likeliest
from jarvis.speech import wyoming
from jarvis.speech.speakable import speakable
from jarvis.stages.parts import Parts, Synthesizer
from jarvis.stages.remote import Fallback
from jarvis.stages.worker import Task, Worker, lower_priority

REMEMBERED_PHRASES = 64
LONGEST_PHRASE_CHARACTERS = 60
NICENESS = 4
"""On a busy machine, listening for an interruption comes first."""
HANDOVER_SECONDS = 0.012
"""A rest after the first part, or the second would take every core from the processes that carry it to the speaker."""
IN_PLACE_OF_WORDS = bytes(RATE)
"""Half a second of silence, so that a ring still has a piece to carry its tune."""


def main(worker: Worker, parts: Parts) -> None:
    lower_priority(NICENESS)
    server, names = parts.settings.voice.server, parts.voices
    phrases: dict[tuple[str, str], Speech] = {}
    """By voice and text. The one that was said longest ago comes first."""

    @cache
    def synthesizer(voice: str) -> Fallback[Synthesizer]:
        return Fallback(server, partial(parts.synthesizer, voice), worker.notify)

    def can_use(voice: str) -> bool:
        return bool(server) or parts.has_voice(voice)

    for voice in map(names.__getitem__, parts.languages):
        if can_use(voice) or voice in voices.names_in(parts.voice):  # One that the soul names must be there.
            synthesizer(voice)
    likeliest("", [*names])

    def say(voice: str, text: str, in_parts: bool) -> Iterable[Speech]:
        if (voice, text) in phrases:
            return [phrases.pop((voice, text))]
        return synthesizer(voice).run(
            lambda server: iter([Speech(*wyoming.synthesize(server, text, voice))]),
            lambda model: model.stream(text) if in_parts else iter([model.synthesize(text)]),
        )

    def handle(task: Task) -> Synthesized | None:
        order = task.order
        assert isinstance(order, Synthesize)
        # Even in a reply whose language is known, an error may be in English, and a model may choose another.
        odds = USUAL_ODDS if parts.languages[1:] and not order.language else SURE_ODDS
        language = likeliest(order.text, [*names], order.language, odds)
        speech, pcm, voice = Speech(RATE, b""), b"", names[language]
        if not (text := speakable(order.text, language)):
            return Synthesized(speech)
        if not can_use(voice):
            worker.notify(f"{order.text.strip()}\n(He has no voice for {language}: see `jarvis doctor`.)")
            return Synthesized(Speech(RATE, IN_PLACE_OF_WORDS))
        for speech in say(voice, text, order.in_parts):
            if task.dropped:
                return None
            pcm += speech.pcm
            if speech.seconds_to_come:
                task.report(speech)
                if pcm == speech.pcm:
                    time.sleep(HANDOVER_SECONDS)
        if len(text) <= LONGEST_PHRASE_CHARACTERS:
            phrases[voice, text] = Speech(speech.rate, pcm)
        if len(phrases) > REMEMBERED_PHRASES:
            del phrases[next(iter(phrases))]
        return Synthesized(speech)

    worker.serve(handle)
