import pytest

from jarvis.testing.household import Household


@pytest.mark.parametrize(
    ("language", "said", "replies"),
    [
        ("en", "flip a coin", {"Heads.", "Tails."}),
        ("fr", "pile ou face", {"Pile.", "Face."}),
        ("en", "roll a three sided die", {"1.", "2.", "3."}),
        ("fr", "choisis un nombre entre 8 et 7", {"7.", "8."}),
    ],
)
def test_every_outcome_comes_up_and_no_other(home, language, said, replies):
    house = Household(home, language)
    assert {house.say(said) for _ in range(60)} == replies


def test_again_throws_the_same_dice(home):
    house = Household(home)
    assert house.say("again") is None
    house.say("roll two dice")
    first, second, total = (
        int(word) for word in house.say("again").replace(",", "").rstrip(".").split() if word.isdigit()
    )
    assert first + second == total


def test_a_word_is_spelled(home):
    house = Household(home)
    assert house.say("how do you spell rhythm") == "Rhythm: R, H, Y, T, H, M."
    assert house.say("and yacht?") == "Yacht: Y, A, C, H, T."
    assert house.say("spell that") is None
