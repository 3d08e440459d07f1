import pytest

from jarvis.brain import vocabulary
from jarvis.memory.facts import Facts
from jarvis.testing.household import Household


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Courgettes is spelled C-O-U-R-G-E-T-T-E-S.", "en"),
        ("core jets is spelt c, o, u, r, g, e, double t, e, s", "en"),
        ("It's spelled COURGETTES.", "en"),
        ("Courgettes s'écrit C O U R G E deux T E S", "fr"),
    ],
)
def test_a_word_that_is_spelled_to_him_is_expected_until_it_is_forgotten(home, text, language):
    assert "C, O, U, R, G, E, T, T, E, S" in Household(home, language).say(text)
    assert vocabulary.taught(home) == ("Courgettes",)
    Facts(home).delete("courgettes")
    assert not vocabulary.taught(home)


def test_talk_about_spelling_teaches_him_nothing(home):
    assert Household(home).say("My name is spelled wrong on the ticket") is None
    assert not vocabulary.taught(home)
