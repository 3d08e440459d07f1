"""Dictation: `listening` for as long as it lasts, then `transcribing` until its last phrase is typed.

A phrase is transcribed at its pause, and typed once the pause has lasted. Only record and stt work, and nothing is
stored or published.

When anything but the user ends it, they may well dictate on. He then takes no request without the wake word.
"""

import math
from dataclasses import replace

from jarvis.core import messages as m
from jarvis.exchange import inputs, ringing
from jarvis.exchange.draft import Draft
from jarvis.exchange.effects import BeginTyping, Notify, Type
from jarvis.exchange.state import Dictating, Dictation, EndingDictation, Idle, Phrase

TRANSCRIBE_AFTER_SECONDS = 0.15
"""A shorter pause is only the gap between two words."""
PHRASE_OVER_SECONDS = 0.4
LONG_PHRASE_SECONDS, LONG_PHRASE_OVER_SECONDS = 8, 0.25
"""After that long a breath ends it, so that the text keeps up with a fluent speaker."""
GIVE_UP_SECONDS = 30
UNNOTICED_SECONDS = 900
"""How long its end may go unnoticed. It outlasts a ring."""
MOST_NOISES_IN_A_ROW = 10
MOST_WAITING_PHRASES = 20
FALLEN_BEHIND = "Dictation has stopped, since he can't keep up: choose a smaller model under [stt]."


def opened(first_words: str) -> Dictating:
    return Dictating(Dictation((Phrase(b"", 0, is_over=True, text=first_words),) if first_words else ()))


def begin(draft: Draft, since: int | None) -> None:
    draft.emit(BeginTyping(draft.exchange.epoch))
    draft.give("record", m.Record(since))
    draft.emit(m.Cue("chime"))


def take(draft: Draft, dictation: Dictation, happening: inputs.Input) -> None:
    """A wake word is only a word here."""
    match happening:
        case inputs.Press() | inputs.Dictate():
            _close(draft, _keep(draft, replace(dictation, is_ended_by_user=True)))
        case inputs.Typed(epoch) if epoch == draft.exchange.epoch:
            _keep(draft, replace(dictation, untyped=dictation.untyped - 1))


def take_report(draft: Draft, dictation: Dictation, report: object) -> None:
    phrases = dictation.phrases
    match report:
        case m.Voiced():
            if phrases and not phrases[-1].is_over:  # It goes on, so what was heard of it is only a part.
                if _awaited(phrases) == len(phrases) - 1:
                    draft.drop("stt")
                phrases = phrases[:-1]
            draft.exchange = replace(draft.exchange, progress_at=draft.now)
            dictation = replace(dictation, phrases=phrases, silence_seconds=0.0)
        case m.Paused():
            dictation = replace(dictation, phrases=(*phrases, Phrase(report.pcm, report.position)))
        case m.Silence(seconds):
            dictation = replace(dictation, silence_seconds=seconds)
        case m.Transcript(text) if (index := _awaited(phrases)) is not None:
            phrases = (*phrases[:index], replace(phrases[index], text=text), *phrases[index + 1 :])
            dictation = replace(dictation, phrases=phrases)
    _keep(draft, dictation)


def advance(draft: Draft) -> None:
    if isinstance(phase := draft.phase, Dictating):
        _follow_speech(draft, phase.dictation)
    _type_what_is_ready(draft)
    phase = draft.phase
    assert isinstance(phase, Dictating | EndingDictation)
    dictation = phase.dictation
    until = -math.inf if dictation.is_ended_by_user else draft.now + UNNOTICED_SECONDS
    draft.exchange = replace(draft.exchange, dictates_until=until)
    if (index := _awaited(dictation.phrases)) is not None and not draft.task("stt"):
        phrase = dictation.phrases[index]
        if phrase.is_over or dictation.silence_seconds >= TRANSCRIBE_AFTER_SECONDS:
            draft.give("stt", m.Transcribe(phrase.pcm, draft.policy.language.codes, is_dictated=True))
    if isinstance(phase, EndingDictation) and not dictation.phrases:
        if held := dictation.written.held:
            _type(draft, dictation, m.Dictated(held))
        elif not dictation.untyped:
            draft.exchange = replace(draft.exchange, used_at=draft.now)
            draft.go("rest", Idle())
            draft.emit(m.Cue("chime"))


def leave_behind(draft: Draft) -> None:
    if draft.exchange.may_be_dictating:
        draft.exchange = replace(draft.exchange, dictates_until=-math.inf)


def _follow_speech(draft: Draft, dictation: Dictation) -> None:
    phrases, silence = dictation.phrases, dictation.silence_seconds
    if phrases and not (last := phrases[-1]).is_over:
        is_long = len(last.pcm) / 2 / m.RATE >= LONG_PHRASE_SECONDS
        if silence < (LONG_PHRASE_OVER_SECONDS if is_long else PHRASE_OVER_SECONDS):
            return
        dictation = replace(dictation, phrases=(*phrases[:-1], replace(last, is_over=True)))
        if not dictation.is_closing:
            _keep(draft, replace(dictation, silence_seconds=0.0))
            draft.give("record", m.Record(last.position))
            return
        _keep(draft, dictation)
    if len(phrases) > MOST_WAITING_PHRASES:
        draft.emit(Notify(FALLEN_BEHIND))
        _end(draft, dictation)
    elif silence >= (math.inf if dictation.is_closing else GIVE_UP_SECONDS):
        _end(draft, dictation)
    elif draft.policy.microphone_problem or (silence >= PHRASE_OVER_SECONDS and ringing.due(draft)):
        _close(draft, dictation)


def _type_what_is_ready(draft: Draft) -> None:
    while isinstance(phase := draft.phase, Dictating | EndingDictation) and phase.dictation.phrases:
        dictation, (phrase, *later) = phase.dictation, phase.dictation.phrases
        if not phrase.is_over or phrase.text is None:
            return
        written = draft.policy.language.dictated(phrase.text, dictation.written)
        noises = 0 if phrase.text else dictation.noises + 1
        is_last = written.is_last or noises >= MOST_NOISES_IN_A_ROW
        dictation = replace(dictation, is_ended_by_user=dictation.is_ended_by_user or written.is_last)
        dictation = _type(draft, replace(dictation, phrases=() if is_last else tuple(later), noises=noises), written)
        if is_last:
            draft.drop("stt")
            _end(draft, dictation)


def _type(draft: Draft, dictation: Dictation, written: m.Dictated) -> Dictation:
    if written.keys:
        draft.emit(Type(written.keys))
    return _keep(draft, replace(dictation, written=written, untyped=dictation.untyped + bool(written.keys)))


def _close(draft: Draft, dictation: Dictation) -> None:
    """What has been said is still typed."""
    if not dictation.is_closing:
        _keep(draft, replace(dictation, is_closing=True))
        draft.tell("record", m.CloseRecording())


def _end(draft: Draft, dictation: Dictation) -> None:
    if isinstance(draft.phase, Dictating):
        draft.drop("record")
        draft.go("finish", EndingDictation(dictation))


def _awaited(phrases: tuple[Phrase, ...]) -> int | None:
    """Which phrase stt has in hand, or gets next."""
    return next((index for index, phrase in enumerate(phrases) if phrase.text is None), None)


def _keep(draft: Draft, dictation: Dictation) -> Dictation:
    phase = draft.phase
    assert isinstance(phase, Dictating | EndingDictation)
    draft.phase = replace(phase, dictation=dictation)
    return dictation
