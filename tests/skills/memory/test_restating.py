import pytest

from jarvis.memory.facts import Facts
from jarvis.testing.household import Household

KEY, CODE, TOM, BIRTHDAY = (
    "the spare key is in the pot",
    "the garage code is 1234",
    "Tom lives in Leeds",
    "Anna's birthday is on March 3",
)
CLEF, PORTAIL = "la clé de secours est sous le pot", "le code du portail c'est 2580"
FACTS = {"en": {KEY, CODE, TOM, BIRTHDAY}, "fr": {CLEF, PORTAIL}}
WHERE = "Where's the spare key?"


def after(home, language, requests):
    """The facts that went, and those that came."""
    for fact in FACTS[language]:
        Facts(home).add(fact)
    house = Household(home, language)
    for text in requests:
        house.say(text)
    stored = {fact.content for fact in Facts(home).list()}
    return FACTS[language] - stored, stored - FACTS[language]


@pytest.mark.parametrize(
    ("language", "requests", "old", "new"),
    [
        ("en", [WHERE, "Actually the spare key is in the garage now"], KEY, "the spare key is in the garage"),
        ("en", [WHERE, "No, it's in the shed now"], KEY, "the spare key is in the shed"),
        ("en", [WHERE, "No, the key is under the mat"], KEY, "the spare key is under the mat"),
        ("en", ["The garage code is now 9876", "Yes"], CODE, "the garage code is 9876"),
        ("en", ["The garage code has changed to 9876", "Yes"], CODE, "the garage code is 9876"),
        ("en", ["The new garage code is 9876", "Yes"], CODE, "the garage code is 9876"),
        ("en", ["The garage code is 9876, remember that", "Yes"], CODE, "The garage code is 9876"),
        ("en", ["Tom lives in York now", "Yes"], TOM, "Tom lives in York"),
        ("fr", ["Où est la clé ?", "En fait elle est dans le garage"], CLEF, "la clé de secours est dans le garage"),
        ("fr", ["C'est quoi le code ?", "Non, c'est 1234 maintenant"], PORTAIL, "le code du portail c'est 1234"),
        ("fr", ["Le code du portail est maintenant 1234", "Oui"], PORTAIL, "le code du portail c'est 1234"),
    ],
)
def test_a_fact_that_is_said_again_with_another_value_takes_the_old_ones_place(home, language, requests, old, new):
    assert after(home, language, requests) == ({old}, {new})


@pytest.mark.parametrize(
    "requests",
    [
        [WHERE, "Actually it's fine"],
        [WHERE, "It's on the list now"],
        ["Remember that is all"],
        [WHERE, "Actually the spare key is rusty now"],
        [WHERE, "Is the spare key in the garage now"],
        [WHERE, "What time is it?", "It's in the shed now"],
        [WHERE, "Actually the spare key is in the garage now", "Undo"],
        ["When is Anna's birthday?", "Actually my birthday is in May"],
        ["The garage code is now 9876"],
        ["The cat is in the garden now"],
        ["And that Tom is 7"],
    ],
)
def test_nothing_is_replaced_or_saved_on_less(home, requests):
    assert after(home, "en", requests) == (set(), set())


@pytest.mark.parametrize(
    ("then", "facts"),
    [
        ("No, 2222", {"the gate code is 2222"}),
        ("Change the code to 2222", {"the gate code is 2222"}),
        ("Actually the gate code is 2222", {"the gate code is 2222"}),
        ("And that Nora's shoe size is thirteen", {"the gate code is 1111", "Nora's shoe size is thirteen"}),
        ("Oh and the boiler is in the loft", {"the gate code is 1111", "the boiler is in the loft"}),
        ("And is it raining", {"the gate code is 1111"}),
        ("And I need milk", {"the gate code is 1111"}),
    ],
)
def test_what_follows_remember_corrects_the_fact_adds_one_or_leaves_it(home, then, facts):
    assert after(home, "en", ["Remember that the gate code is 1111", then]) == (set(), facts)


@pytest.mark.parametrize(
    ("language", "requests", "facts"),
    [
        ("en", ["Remember that Sam is 7 and that Jo is 9"], {"Sam is 7", "Jo is 9"}),
        ("fr", ["Retiens que Sam a 7 ans", "Et que Jo a 9 ans"], {"Sam a 7 ans", "Jo a 9 ans"}),
    ],
)
def test_two_facts_are_kept_apart(home, language, requests, facts):
    assert after(home, language, requests) == (set(), facts)
