import pytest

from jarvis.testing.household import Household


@pytest.mark.parametrize(
    ("language", "turns", "reply"),
    [
        ("en", "what day was the 4th of January", "That was Monday, January 4."),
        ("en", "what day is the 23rd of this month", "That was Tuesday, March 23."),
        ("fr", "quel jour était le 4 janvier", "C'était le lundi 4 janvier."),
        ("en", "what day of the week is that", None),
        ("en", "when is Easter", "That's Sunday, April 16, 2028."),
        (
            "en",
            "remember that Gran's birthday is April 9 > how many days away is that",
            "10 days, until Friday, April 9.",
        ),
        ("en", "what week is it", "It's week 13."),
        ("en", "what time will it be in 45 minutes", "It will be 2:50 PM."),
        ("en", "what time is it in Tokyo > and in Paris?", "It's 4:05 PM in Paris."),
        ("en", "what's the date tomorrow > and Thursday?", "That's Thursday, April 1."),
    ],
)
def test_on_the_30th_of_march(home, monkeypatch, language, turns, reply):
    monkeypatch.setenv("LC_ALL", "C")
    house = Household(home, language)
    house.now = house.now.replace(day=30)
    assert [house.say(text) for text in turns.split(" > ")][-1] == reply
