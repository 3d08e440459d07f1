"""The user may dictate on after something else has ended the dictation."""

import pytest

from jarvis.core import messages as m
from jarvis.core.turn import Request
from jarvis.exchange import effects, inputs
from tests.exchange.test_rings import play_up_to, say_over_him, those
from tests.exchange.test_step import Driver


def ended_by_a_timer():
    jarvis = Driver()
    jarvis(inputs.Dictate())
    jarvis.come_due("timer", "eggs")
    jarvis.report("record", m.Silence(0.5))
    jarvis.report("record", m.Silence(float("inf")))
    play_up_to(jarvis, 0)
    return jarvis


@pytest.mark.parametrize("phrase", ["delete my list", "snooze"])
def test_what_is_dictated_over_a_ring_is_no_request(phrase):
    jarvis = ended_by_a_timer()
    jarvis.finish("record", m.SpeechStarted(0))
    jarvis.report("record", m.Sustained())
    jarvis.utter(phrase)
    assert jarvis.state == "speaking" and not jarvis.sent(Request)


def test_stop_still_stops_that_ring():
    say_over_him(jarvis := ended_by_a_timer(), "stop the timer")
    assert those(jarvis, effects.RingsAnswered) == ["eggs"] and not jarvis.sent(Request)


def is_followed_up(jarvis):
    jarvis(inputs.Say(1, ("Hello.",)))
    play_up_to(jarvis, 0)
    jarvis.finish("play", m.PlayedOut(0))
    return jarvis.state == "followup"


@pytest.mark.parametrize("then", ["a wake word", "a long while"])
def test_after_a_change_of_focus_he_needs_the_wake_word_until(then):
    jarvis = Driver()
    jarvis(inputs.Dictate())
    jarvis(inputs.CannotType(jarvis.exchange.epoch, "The focus moved."))
    jarvis(inputs.Cleared(jarvis.exchange.epoch))
    assert not is_followed_up(jarvis) and not jarvis.sent(m.Watch)
    if then == "a wake word":
        jarvis(inputs.Wake(0))
        jarvis.report("record", m.Silence(6))
    else:
        jarvis(inputs.PolicyChanged(), 3600)
    assert is_followed_up(jarvis)


def test_a_dictation_that_the_user_ends_leaves_him_listening_as_usual():
    jarvis = Driver()
    jarvis(inputs.Dictate())
    jarvis(inputs.Dictate())
    jarvis.report("record", m.Silence(float("inf")))
    assert is_followed_up(jarvis)
