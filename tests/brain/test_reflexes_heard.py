"""The reflexes on what he really makes of recorded voices."""

from pathlib import Path

import pytest

from jarvis.brain import reflexes
from jarvis.speech.completeness import judge

AUDIO = Path(__file__).parents[3] / "shared" / "audio"
MEANT = {
    "cancel-all-timers": ("cancel_all_timers", {}),
    "next": ("media", {"action": "next"}),
    "pause": ("media", {"action": "pause"}),
    "resume": ("media", {"action": "play"}),
    "set-a-timer-for-3-hours-and-10-minutes": ("set_timer", {"duration": 11_400}),
    "set-a-timer-for-5-minutes": ("set_timer", {"duration": 300}),
    "timer-status": ("timer_status", {}),
    "whats-the-date": ("date", {}),
    "minuteur-10-minutes": ("set_timer", {"duration": 600}),
    "minuteur-5-minutes": ("set_timer", {"duration": 300}),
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


def understood(home, heard, language):
    matches = {clip: reflexes.match(home, text, language) for clip, text in heard.items()}
    return {
        clip: (match.entry.do or match.entry.tool, {**match.entry.arguments, **match.slots})
        for clip, match in matches.items()
        if match and not (clip == "silence" and match.stop)  # That clip does ask him to be quiet.
    }


@pytest.mark.parametrize("language", ["en", "fr"])
def test_recorded_timer_date_and_media_commands_are_reflexes_and_no_other_is(home, hear, language):
    heard = hear(f"commands-{language}", language)
    meant = {clip: MEANT[clip] for clip in heard if clip in MEANT}
    assert understood(home, heard, language) == meant, heard
    assert {judge(heard[clip], language) for clip in meant} == {"complete"}, heard


def test_recorded_orders_and_stray_words_set_off_nothing_and_never_end_a_turn_at_once(home, hear):
    heard = hear("long-requests", "en") | hear("other-words", "en")
    assert understood(home, heard, "en") == {}
    assert [text for text in heard.values() if judge(text, "en") == "complete"] == []
