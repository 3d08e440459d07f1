from datetime import timedelta
from pathlib import Path

import pytest

from jarvis.core import files
from jarvis.memory.missed import Missed
from jarvis.skills.timers import rings
from jarvis.skills.timers.store import Timers
from jarvis.testing.pulse import PulseRoom

SAMPLE = Path(__file__).parents[1] / "fixtures/formats/ringing-1.json"


def rang(talk, *labels):
    timers = Timers(talk.home)
    due = [timers.start(60, talk.now() - timedelta(seconds=61), label) for label in labels]
    timers.rung_all(due, talk.now())
    return rings.of(timers, due, talk.now(), ["en"])


def miss(talk, *labels):
    rings.keep_as_missed(talk.home, rung := rang(talk, *labels))
    rings.tell_later(talk.home, [each.id for each in rung])


def test_a_ring_that_nobody_answered_is_told_once_at_the_next_exchange_and_stays_missed(talk):
    miss(talk, "eggs")
    assert talk("what time is it").endswith("You missed this: Your eggs timer is done.")
    assert "missed" not in talk("what time is it")
    assert "eggs" in Missed(talk.home).read()[0].text


def test_many_missed_rings_are_one_sentence_which_waits_until_he_has_no_question_to_ask(talk):
    miss(talk, "eggs", "pasta", "rice")
    for label in ("tea", "toast"):
        Timers(talk.home).start(600, talk.now() + timedelta(minutes=2), label)
    talk.later = timedelta(minutes=2)
    assert talk("cancel the timer").endswith("?")
    assert talk("what time is it").count("You missed") == 1


@pytest.mark.parametrize("said", ["stop the timer", "snooze"])
def test_a_tool_that_stops_or_snoozes_a_ring_answers_it(talk, said):
    rings.Ringing(talk.home).add(rang(talk, "eggs"))
    talk(said)
    assert rings.Ringing(talk.home).read() == []


def test_the_first_format_of_what_rings_still_opens(home):
    files.replace(rings.Ringing(home).path, SAMPLE.read_bytes())
    assert [(rung.kind, rung.label) for rung in rings.Ringing(home).read()] == [("timer", "eggs")]


@pytest.mark.real
def test_setting_a_timer_on_a_muted_speaker_warns(talk, monkeypatch):
    with PulseRoom(noise_dbfs=None) as room:
        for name, value in room.variables.items():
            monkeypatch.setenv(name, value)
        assert "may not hear" not in talk("set a timer for five minutes")
        room.pactl("set-sink-mute", "speaker", "1")
        assert "may not hear" in talk("set a timer for six minutes")
