"""The reflexes on what he really makes of recorded voices."""

from pathlib import Path

import pytest

from jarvis.brain.reflex import Reflex
from jarvis.speech.completeness import judge
from jarvis.tools.base import Context

AUDIO = Path(__file__).parents[3] / "shared" / "audio"
MEANT = {
    "cancel-all-timers": "cancel_all_timers",
    "next": "media next",
    "pause": "media pause",
    "resume": "media play",
    "set-a-timer-for-3-hours-and-10-minutes": "set_timer 11400",
    "set-a-timer-for-5-minutes": "set_timer 300",
    "timer-status": "timer_status",
    "whats-the-date": "date",
    "minuteur-10-minutes": "set_timer 600",
    "minuteur-5-minutes": "set_timer 300",
}

pytestmark = [
    pytest.mark.recognition,
    pytest.mark.real,
    pytest.mark.skipif(not AUDIO.is_dir(), reason="the recordings are not in ../shared/audio"),
]


@pytest.fixture
def hear(home):
    from jarvis.audio.pcm import read_file
    from jarvis.brain import vocabulary
    from jarvis.settings import Settings
    from jarvis.speech.recognizer import text_of
    from jarvis.stages.parts import Parts

    transcriber = Parts(home, Settings(), "").transcriber(print)

    def transcripts(folder, language):
        clips = sorted((AUDIO / folder).glob("*.wav"))
        assert clips
        expected = vocabulary.expected(home, [], [language])
        return {c.stem: text_of(transcriber.transcribe(read_file(c), [language], expected)) for c in clips}

    return transcripts


def reflexes(home, heard, language):
    found = {clip: Reflex(Context(home, language=language), text) for clip, text in heard.items()}
    return {clip: reflex for clip, reflex in found.items() if reflex.actions}


def meaning(reflex):
    """The action, with the length of its timer or what it does to the music."""
    (match,) = reflex.decision.matches
    given = getattr(match.plan[0], "arguments", {})
    return " ".join([match.intent.action, *(str(given[name]) for name in ("seconds", "action") if name in given)])


@pytest.mark.parametrize("language", ["en", "fr"])
def test_recorded_timer_date_and_media_commands_are_reflexes_and_no_other_is(home, hear, language):
    heard = hear(f"commands-{language}", language)
    found = reflexes(home, heard, language)
    found.pop("silence", None)  # That clip does ask him to be quiet.
    assert {clip: meaning(found[clip]) for clip in found} == {clip: MEANT[clip] for clip in heard if clip in MEANT}, (
        heard
    )
    assert all(found[clip].is_whole or judge(heard[clip], language) == "complete" for clip in found), heard


def test_recorded_orders_and_stray_words_set_off_nothing_and_never_end_a_turn_at_once(home, hear):
    heard = hear("long-requests", "en") | hear("other-words", "en")
    assert reflexes(home, heard, "en") == {}, heard
    assert [text for text in heard.values() if judge(text, "en") == "complete"] == []
