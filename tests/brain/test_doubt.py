"""He asks before he acts on a word that the recognizer was unsure of."""

import pytest

from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.testing.messages_server import Use


@pytest.fixture
def hear(talk):
    return lambda text, *doubtful: talk(text, source="browser", spoken=True, doubtful=doubtful)


def minutes(home):
    return [timer.seconds / 60 for timer in Timers(home).list()]


@pytest.mark.parametrize(("answer", "stored"), [("Yes.", [15]), ("No.", []), ("No, fifty minutes.", [50])])
def test_an_unsure_number_is_asked_about_and_only_the_answer_sets_the_timer(home, hear, answer, stored):
    assert hear("Set a timer for fifteen minutes.", "fifteen") == "Did you say: Set a timer for fifteen minutes?"
    assert minutes(home) == []
    hear(answer)
    assert minutes(home) == stored


def test_an_unsure_yes_is_no_yes(home, hear):
    hear("Set a timer for 15 minutes.", "15")
    assert hear("Yes.", "Yes.") == "Did you say: Yes?"
    assert minutes(home) == []
    hear("Yes.")
    assert minutes(home) == [15]


def test_an_unsure_name_deletes_nothing_until_he_has_asked(home, hear):
    hear("Set a rice timer for 15 minutes.", "rice", "Set")
    assert hear("Cancel the rice timer.", "rice").endswith("?")
    assert minutes(home) == [15]
    hear("Yes.")
    assert minutes(home) == []


def test_a_correction_that_he_had_to_ask_about_still_takes_the_first_acts_place(home, hear):
    hear("Set a timer for 15 minutes.")
    assert hear("Make that 50.", "50.").endswith("?")
    assert minutes(home) == [15]
    hear("Yes.")
    assert minutes(home) == [50]


@pytest.mark.parametrize(("text", "doubtful"), [("Turn the volume down.", "down."), ("Set the volume to 80.", "80.")])
def test_an_unsure_direction_or_level_changes_nothing_on_the_machine(talk, hear, text, doubtful):
    assert hear(text, doubtful).startswith("Did you say")
    assert talk.calls == []


def test_an_unsure_word_of_a_title_decides_nothing(talk, hear):
    hear("Play the album Open Road.", "Open")
    assert [call.name for call in talk.calls] == ["play"]


def test_an_unsure_item_is_asked_about_before_it_is_stored(home, hear):
    hear("Add apples to my shopping list.")
    assert hear("Oh, and Bennard knows.", "Bennard") == "Did you say: Oh, and Bennard knows?"
    assert [todo.task for todo in Todos(home).list()] == ["apples"]


def test_a_request_that_changes_nothing_is_just_answered(hear):
    assert "84" in hear("What is twelve times seven?", "twelve")


def test_the_model_is_told_which_words_were_unsure(hear, cloud):
    cloud.add("Which Sam?")
    hear("Write a poem for Sam.", "Sam.")
    assert "unsure of: Sam." in str(cloud.requests[-1])


def test_the_model_deletes_nothing_on_an_unsure_word_and_an_unsure_yes_does_not_let_it(home, hear, cloud):
    hear("Set a rice timer for 15 minutes.")
    cloud.add(Use("cancel_timer", {"which": "rice"}), "")
    assert hear("The rice is a lost cause, I fear.", "rice").endswith("?")
    assert hear("Yes.", "Yes.").startswith("I didn't quite catch that.")
    assert minutes(home) == [15]
    hear("Yes.")
    assert minutes(home) == []
