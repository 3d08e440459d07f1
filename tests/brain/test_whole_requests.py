"""Which requests end the user's turn by being whole intents."""

import pytest

from jarvis.core import files


@pytest.mark.parametrize(
    "text",
    [
        "Timer status.", "Wake me at seven am.", "A ten minute timer.", "Timer for five minutes.", "List my timers.",
        "Snooze for ten minutes.", "Add oat milk to my shopping list.", "Set the brightness to thirty percent.",
        "Battery level.", "How much time is left?", "Shopping list.",
    ],
)  # fmt: skip
def test_a_request_that_he_knows_whole_ends_the_turn(talk, text):
    talk(text, source="browser", spoken=True)
    assert talk.is_whole


@pytest.mark.parametrize(
    "text",
    [
        "Wake me at seven.", "Remind me at five pm to call.", "We're out of coffee.", "Timer status...", "Set a timer.",
        "Set an alarm.", "Remind me to call my sister.", "I need to know what time", "Why is the sky blue?",
        "Wake me at seven am, and",
    ],
)  # fmt: skip
def test_one_that_may_go_on_or_is_for_the_model_does_not(talk, text):
    talk(text, source="browser", spoken=True)
    assert not talk.is_whole


def test_so_does_the_answer_to_his_question_and_a_request_in_french(talk, home):
    talk("Set a timer.", source="browser", spoken=True)
    talk("Ten minutes.", source="browser", spoken=True)
    assert talk.is_whole
    files.replace(home.soul_file, "- language: fr\n")
    talk("Niveau de batterie.", source="browser", spoken=True)
    assert talk.is_whole
