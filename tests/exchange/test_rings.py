"""What becomes of each ring."""

from dataclasses import replace

import pytest

from jarvis.core import messages as m
from jarvis.core.turn import Request
from jarvis.exchange import effects, inputs
from tests.exchange.test_step import Driver

DAY_SECONDS = 24 * 3600


def those(jarvis, kind):
    return [name for effect in jarvis.effects if isinstance(effect, kind) for name in effect.ids]


def endings(jarvis):
    return those(jarvis, effects.RingsAnswered), those(jarvis, effects.RingsMissed)


def play_up_to(jarvis, line):
    while any(task.stage == "voice" for task in jarvis.exchange.tasks):
        jarvis.synthesize()
    for number in range(line + 1):
        jarvis.report("play", m.Sounding(number))


def say_over_him(jarvis, words):
    jarvis.finish("record", m.SpeechStarted(0))
    jarvis.utter(words)


def test_three_reminders_are_all_said_and_then_all_answered():
    jarvis = Driver()
    jarvis.come_due("reminder", "a", "b", "c")
    play_up_to(jarvis, 2)
    jarvis.finish("play", m.PlayedOut(0))
    say_over_him(jarvis, "stop")
    assert jarvis.played == ["a ", "b ", "c"] and endings(jarvis) == (["a", "b", "c"], [])


def test_a_stop_answers_only_the_reminders_that_were_said_to_their_end():
    jarvis = Driver()
    jarvis.come_due("reminder", "a", "b", "c")
    play_up_to(jarvis, 1)
    say_over_him(jarvis, "stop")
    assert endings(jarvis) == (["a"], ["b", "c"])


def test_those_that_were_only_counted_are_kept():
    jarvis = Driver()
    jarvis.come_due("reminder", *"abcdef")
    play_up_to(jarvis, 1)
    jarvis.finish("play", m.PlayedOut(0))
    jarvis(inputs.Press())
    assert jarvis.played == ["a ", "And 5 more."] and endings(jarvis) == (["a"], [*"bcdef"])


def test_a_wake_word_in_the_middle_of_a_reminder_does_not_answer_it():
    jarvis = Driver()
    jarvis.come_due("reminder", "a")
    play_up_to(jarvis, 0)
    jarvis(inputs.Wake(0))
    jarvis.report("record", m.Silence(6))
    assert endings(jarvis) == ([], []) and jarvis.state == "speaking"


def test_a_stop_for_a_timer_leaves_an_alarm_that_has_yet_to_sound():
    jarvis = Driver()
    jarvis.come_due("timer", "eggs")
    play_up_to(jarvis, 0)
    jarvis.come_due("alarm", "up")
    jarvis(inputs.Cancel())
    jarvis(inputs.Cleared(jarvis.exchange.epoch))
    play_up_to(jarvis, 0)
    assert endings(jarvis) == (["eggs"], []) and jarvis.played[-1] == "up"


@pytest.mark.parametrize("kind", m.TUNES)
@pytest.mark.parametrize("room", [{}, {"speaker_problem": "None."}], ids=["heard", "shown"])
@pytest.mark.parametrize(
    "stop", [inputs.Cancel(), inputs.Ask(1, Request("stop", ""), quiet=True)], ids=["cancel", "typed"]
)
def test_a_ring_that_is_stopped_by_hand_is_answered(kind, room, stop):
    jarvis = Driver(**room)
    jarvis.come_due(kind, "a")
    if not room:
        play_up_to(jarvis, 0)
    jarvis(stop)
    jarvis(inputs.Cleared(jarvis.exchange.epoch))
    assert endings(jarvis) == (["a"], [])
    assert those(jarvis, effects.RingsShown) == (["a"] if room or kind == "reminder" else [])


def test_a_stop_typed_on_the_page_answers_all_that_it_shows():
    jarvis = Driver(speaker_problem="None.")
    jarvis.come_due("reminder", *"abcdef")
    jarvis(inputs.Ask(1, Request("stop", "", "browser"), quiet=True))
    assert endings(jarvis) == ([*"abcdef"], [])


def test_a_reminder_on_a_muted_speaker_is_not_answered_by_a_mere_sign_of_life():
    jarvis = Driver()
    jarvis.come_due("reminder", "a", is_too_quiet=True)
    play_up_to(jarvis, 0)
    jarvis.finish("play", m.PlayedOut(0))
    jarvis(inputs.Wake(0))
    assert those(jarvis, effects.RingsShown) == ["a"] and endings(jarvis) == ([], [])


def test_an_alarm_sounds_and_turns_the_speaker_up_whoever_holds_the_microphone():
    jarvis = Driver(in_call=True)
    jarvis.come_due("timer", "eggs")
    jarvis.come_due("alarm", "up")
    play_up_to(jarvis, 0)
    assert jarvis.played == ["up"] and effects.RingsBegan(("up",), turns_up=True) in jarvis.effects


@pytest.mark.parametrize("kind", ["timer", "reminder"])
def test_anything_else_is_shown_during_a_call_and_rings_when_even_a_long_one_ends(kind):
    jarvis = Driver(in_call=True)
    jarvis.come_due(kind, "a")
    jarvis(inputs.TimeUp(), 5400)
    assert those(jarvis, effects.RingsShown) == ["a"] and jarvis.state == "idle"
    jarvis.policy = replace(jarvis.policy, in_call=False)
    jarvis(inputs.PolicyChanged())
    play_up_to(jarvis, 0)
    assert jarvis.played == ["a"]


@pytest.mark.parametrize(
    ("kind", "age", "rings"),
    [
        ("alarm", {"late_seconds": 3 * DAY_SECONDS}, False),
        ("timer", {"late_seconds": DAY_SECONDS}, False),
        ("alarm", {"late_seconds": 1200}, True),
        ("reminder", {"late_seconds": DAY_SECONDS}, True),
        ("reminder", {"rung_seconds": 700}, False),
        ("alarm", {"rung_seconds": 30}, True),
    ],
)
def test_what_is_long_over_is_kept_and_makes_no_sound(kind, age, rings):
    jarvis = Driver()
    jarvis.come_due(kind, "a", **age)
    assert (those(jarvis, effects.RingsBegan), endings(jarvis)[1]) == ((["a"], []) if rings else ([], ["a"]))
    assert (jarvis.state == "speaking") is rings
