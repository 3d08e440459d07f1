"""What speech recognition is told to expect."""

from jarvis.brain import vocabulary


def test_the_choices_that_he_offers_are_expected_until_he_has_his_answer(home, talk):
    talk("Set a rice timer for 10 minutes.")
    talk("Set a pasta timer for 20 minutes.")
    usual = vocabulary.expected(home, [], ["en"]).commands
    assert talk("Cancel the timer.").endswith("?")
    offered = set(vocabulary.expected(home, [], ["en"]).commands) - set(usual)
    assert [sum(name in choice for choice in offered) for name in ("rice", "pasta")] == [1, 1]
    talk("The rice timer.")
    assert vocabulary.expected(home, [], ["en"]).commands == usual


def test_the_names_of_lists_and_timers_and_the_owners_words_are_expected(home, talk):
    talk("Make a list called Camping.")
    talk("Set a quinoa timer for 10 minutes.")
    expected = vocabulary.expected(home, ["Siobhan"], ["en", "fr"])
    assert {"Camping", "quinoa"} <= set(expected.names) and expected.taught == ("Siobhan",)
    assert {"yes", "oui"} <= set(expected.commands)
