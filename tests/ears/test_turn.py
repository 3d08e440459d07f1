import pytest

from jarvis.ears import turn


@pytest.mark.parametrize(
    ("verdict", "silence", "answer_ready", "over"),
    [
        ("complete", 0.1, True, True),
        ("complete", 0.7, False, False),
        ("complete", 1.0, False, True),
        ("unsure", 1.1, True, False),
        ("unsure", 1.2, True, True),
        ("unfinished", 1.5, True, False),
        ("unfinished", 2.4, False, True),
    ],
)
def test_a_turn_ends_by_its_meaning(verdict, silence, answer_ready, over):
    assert turn.is_over(verdict, silence, answer_ready, 1.2) == over


@pytest.mark.parametrize(
    ("heard", "request_"),
    [
        ("Hey Jarvis, what time is it?", "what time is it?"),
        ("Hey, Jervis. Pause.", "Pause."),
        ("Jarvis.", ""),
        ("Who is Jarvis Cocker?", "Who is Jarvis Cocker?"),
        ("Hey, what time is it?", "Hey, what time is it?"),
        ("Pay Jarvis.", ""),
        ("Hane Jarvis, next.", "next."),
        ("Pay Marvin.", "Pay Marvin."),
        ("Play Jarvis Cocker.", "Play Jarvis Cocker."),
    ],
)
def test_the_wake_word_is_no_part_of_the_request(heard, request_):
    assert turn.without_wake_word(heard) == request_


def test_two_parts_read_as_one_sentence():
    assert turn.join("A timer for 3 hours.", "And 10 minutes.") == "A timer for 3 hours and 10 minutes."
    assert turn.join("Tell her that...", "I'm late.") == "Tell her that I'm late."


def test_he_knows_his_own_words_from_a_question_about_them():
    said = "The lighthouse stands on a rock beyond the harbour."
    assert turn.is_own_echo("stands on a rock.", said)
    assert not turn.is_own_echo("Which rock is that?", said)
