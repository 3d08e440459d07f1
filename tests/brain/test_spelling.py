import pytest

from jarvis.brain import vocabulary
from jarvis.memory.facts import Facts
from tests.brain.test_reflexes import say  # noqa: F401 - a fixture


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Courgettes is spelled C-O-U-R-G-E-T-T-E-S.", "en"),
        ("core jets is spelt c, o, u, r, g, e, double t, e, s", "en"),
        ("It's spelled COURGETTES.", "en"),
        ("Courgettes s'écrit C O U R G E deux T E S", "fr"),
    ],
)
def test_a_word_that_is_spelled_to_him_is_expected_until_it_is_forgotten(say, home, text, language):  # noqa: F811
    assert "C, O, U, R, G, E, T, T, E, S" in say(text, language)
    assert vocabulary.taught(home) == ("Courgettes",)
    Facts(home).delete("courgettes")
    assert not vocabulary.taught(home)


def test_talk_about_spelling_teaches_him_nothing(say, home):  # noqa: F811
    assert say("My name is spelled wrong on the ticket") is None
    assert not vocabulary.taught(home)
