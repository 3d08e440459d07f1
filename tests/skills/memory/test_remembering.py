import pytest

from jarvis.memory.facts import Facts
from jarvis.skills.timers.store import Timers
from jarvis.testing.household import Household

FACTS = {
    "en": [
        *("I parked on level 3", "the wifi password is sunflower", "I put the spare key under the pot"),
        *("Anna's birthday is on March 3", "my sister is Anna", "I am allergic to peanuts", "Tom lives in Leeds"),
        *("the bins go out on Tuesday", "I love Taylor Swift", "I like hot weather", "Anna is allergic to milk"),
        *("the garage code is 1234", "the door code is 9876", "The user's passport is in the top drawer."),
        *("Nora's shoe size is thirteen", "Jo is 9", "my brother is a nurse", "my favourite colour is green"),
    ],
    "fr": [
        *("je suis garé au niveau 3", "le mot de passe du wifi est tournesol", "j'ai mis les clés sous le pot"),
        *("l'anniversaire de ma sœur est le 3 mars", "ma sœur s'appelle Anna", "Tom habite à Lille"),
        *("Léo est allergique aux noix", "mon frère est infirmier", "le code du portail c'est 2580"),
    ],
}


def stored(home):
    return {fact.content for fact in Facts(home).list()}


def knowing(home, language):
    for fact in FACTS[language]:
        Facts(home).add(fact)
    return Household(home, language)


@pytest.mark.parametrize(
    ("language", "text", "fact"),
    [
        ("en", "Remember I parked on level 3", "I parked on level 3"),
        ("en", "remember that I'm not allergic to cats", "I'm not allergic to cats"),
        ("en", "Could you remember Anna's birthday is on March 3, please.", "Anna's birthday is on March 3"),
        ("en", "Don't forget that the bins go out on Tuesday.", "the bins go out on Tuesday"),
        ("en", "Keep in mind my shoe size is 9", "my shoe size is 9"),
        ("en", "Just so you know, the boiler is in the loft", "the boiler is in the loft"),
        ("en", "The spare key is under the pot, remember that", "The spare key is under the pot"),
        ("en", "Remember I parked on level 3, no, level 4", "I parked on level 4"),
        ("fr", "Retiens que je suis garé au niveau 3", "je suis garé au niveau 3"),
        ("fr", "N'oublie pas qu'Anna est allergique au lait", "Anna est allergique au lait"),
        ("fr", "Mémorise : le code du garage est 1234", "le code du garage est 1234"),
    ],
)
def test_a_fact_is_stored_as_it_was_said_and_read_back(home, language, text, fact):
    assert fact in Household(home, language).say(text)
    assert stored(home) == {fact}


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Remember the Alamo",
            "Remember me?",
            "Remember that film",
            "Remember that restaurant we went to?",
            "I need my PIN and I can't remember it",
            "Remember when we were in Rome",
            "Do you remember I was ill?",
        ),
        *("Remember that the plumber comes tomorrow", "Remember to buy milk", "Don't forget I have to call Mum"),
    ],
)
def test_what_is_no_lasting_fact_is_not_stored_as_one(home, text):
    Household(home).say(text)
    assert stored(home) == set()


@pytest.mark.parametrize(
    ("language", "question", "answer"),
    [
        ("en", "Where did I park?", "level 3"),
        ("en", "where's my car", "level 3"),
        ("en", "Do you remember where I parked the car?", "level 3"),
        ("en", "What level did I park on?", "level 3"),
        ("en", "What's the Wi-Fi password again?", "sunflower"),
        ("en", "Remind me what the wifi password is", "sunflower"),
        ("en", "Where did I leave the spare key?", "under the pot"),
        ("en", "where's the key", "under the pot"),
        ("en", "When is Anna's birthday?", "March 3"),
        ("en", "Who is Anna?", "my sister"),
        ("en", "What's my sister's name?", "my sister is Anna"),
        ("en", "What am I allergic to?", "peanuts"),
        ("en", "What is Anna allergic to?", "milk"),
        ("en", "Where does Tom live?", "Leeds"),
        ("en", "When do the bins go out?", "Tuesday"),
        ("en", "Where is my passport?", "top drawer"),
        ("en", "What did I tell you about the garage?", "1234"),
        ("en", "What size shoes does Nora wear?", "thirteen"),
        ("en", "Is Anna allergic to anything?", "milk"),
        ("en", "Do I have any allergies?", "peanuts"),
        ("en", "Who lives in Leeds?", "Leeds"),
        ("en", "Whose birthday is on March 3?", "March 3"),
        ("en", "How old is Jo?", "Jo is 9"),
        ("en", "Any idea where the spare key is?", "under the pot"),
        ("en", "Can you tell me Anna's birthday?", "March 3"),
        ("fr", "Léo a-t-il des allergies ?", "noix"),
        ("fr", "Léo est allergique à quoi ?", "noix"),
        ("fr", "Il habite où, Tom ?", "Lille"),
        ("fr", "Comment s'appelle ma sœur ?", "Anna"),
        ("fr", "Où est-ce que je me suis garée ?", "niveau 3"),
        ("fr", "Où est ma voiture ?", "niveau 3"),
        ("fr", "C'est quoi le mot de passe du Wi-Fi ?", "tournesol"),
        ("fr", "Où ai-je mis les clefs ?", "sous le pot"),
        ("fr", "C'est quand l'anniversaire de ma sœur ?", "3 mars"),
        ("fr", "Tu te souviens où habite Tom ?", "Lille"),
    ],
)
def test_he_answers_in_the_facts_own_words(home, language, question, answer):
    [fact] = [fact for fact in FACTS[language] if answer in fact]
    reply = knowing(home, language).say(question)
    assert [each for each in FACTS[language] if each.rstrip(".") in reply] == [fact]


@pytest.mark.parametrize(
    ("language", "question"),
    [
        *(("en", text) for text in ("What's the code?", "Where do I live?", "When is my birthday?", "Where is Leeds?")),
        *(
            ("en", text)
            for text in ("Who is Taylor Swift?", "What is love?", "What's the weather like?", "Where is Tom?")
        ),
        *(
            ("en", text)
            for text in (
                "What is wifi?",
                "Where is this key?",
                "How old is Anna?",
                "When did I park?",
                "Where is my sister?",
            )
        ),
        *(("en", text) for text in ("What is Tom allergic to?", "What do you know about Leeds?", "What don't I like?")),
        *(("en", text) for text in ("What's your favourite colour?", "What's my brother's name?", "Is Tom in?")),
        *(("en", text) for text in ("Is Anna allergic to peanuts?", "Am I allergic to milk?")),
        *(("fr", text) for text in ("Comment s'appelle mon frère ?", "Quel est ton mot de passe du wifi ?")),
        *(("fr", text) for text in ("C'est quand mon anniversaire ?", "Où est Lille ?", "Où est-ce que j'habite ?")),
    ],
)
def test_a_fact_that_only_shares_words_with_the_question_is_not_its_answer(home, language, question):
    house = knowing(home, language)
    house.say(question)
    assert "tell_memories" not in dict(house.calls)


@pytest.mark.parametrize("question", ["Where did I park?", "What's the wifi password?", "Do you remember my name?"])
def test_with_no_fact_and_no_model_he_says_that_he_does_not_know(home, question):
    house = Household(home)
    assert house.say(question) is None and house.why_not.startswith("I don't know")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "What do you know about me?"),
        ("en", "What have I asked you to remember?"),
        ("fr", "Qu'est-ce que je t'ai demandé de retenir ?"),
    ],
)
def test_he_lists_the_facts_and_not_the_reminders(home, language, text):
    assert FACTS[language][-2] in knowing(home, language).say(text)


@pytest.mark.parametrize(
    ("language", "requests", "gone"),
    [
        ("en", ["Forget where I parked"], "I parked on level 3"),
        ("en", ["Forget the wifi password, please"], "the wifi password is sunflower"),
        ("en", ["Forget that I love Taylor Swift"], "I love Taylor Swift"),
        ("en", ["Delete Anna's birthday from your memory"], "Anna's birthday is on March 3"),
        ("en", ["Forget the code", "the garage one"], "the garage code is 1234"),
        ("en", ["Forget what I told you about Leeds", "Yes"], "Tom lives in Leeds"),
        ("en", ["Remember that my PIN is 4711", "Actually, forget that"], ""),
        ("en", ["Forget what I told you about Leeds", "No"], ""),
        *(
            ("en", [text], "")
            for text in ("Forget the milk", "Forget it", "Forget that", "Forget Anna", "Forget my name")
        ),
        *(("en", [text], "") for text in ("Forget everything about me", "Don't forget the wifi password")),
        ("en", ["Forget that Tom is allergic to peanuts"], ""),
        ("en", ["Forget that I am allergic to milk"], ""),
        ("en", ["What's the garage code?", "Forget that", "Yes"], "the garage code is 1234"),
        ("en", ["What's the garage code?", "Forget that"], ""),
        ("en", ["Tom doesn't live in Leeds any more", "Yes"], "Tom lives in Leeds"),
        ("en", ["Anna is no longer allergic to milk", "Yes"], "Anna is allergic to milk"),
        ("en", ["I'm not allergic to peanuts anymore", "Yes"], "I am allergic to peanuts"),
        ("en", ["Forget that Anna is not allergic to milk"], ""),
        ("fr", ["Tom n'habite plus à Lille", "Oui"], "Tom habite à Lille"),
        ("fr", ["Oublie où je suis garé"], "je suis garé au niveau 3"),
        ("fr", ["Oublie le mot de passe du wifi"], "le mot de passe du wifi est tournesol"),
    ],
)
def test_he_forgets_the_fact_that_is_meant_and_no_other(home, language, requests, gone):
    house = knowing(home, language)
    for text in requests:
        house.say(text)
    assert stored(home) == set(FACTS[language]) - {gone}


def test_a_fact_that_is_named_before_a_remark_is_forgotten_after_a_yes(home):
    say = knowing(home, "en").say
    assert say("Forget my favourite colour, Jo keeps asking you.") == 'Shall I forget "my favourite colour is green"?'
    say("Yes.")
    assert stored(home) == set(FACTS["en"]) - {"my favourite colour is green"}


@pytest.mark.parametrize(("answer", "codes"), [("Yes.", {"9876"}), ("No.", {"1234", "9876"})])
def test_a_second_garage_code_is_asked_about_and_the_answer_needs_no_model(home, answer, codes):
    say = Household(home).say
    say("Remember that the garage code is 1234.")
    assert say("Remember that the garage code is 9876.").lower().endswith('replace "the garage code is 1234"?')
    assert ("1234" in say(answer)) == (answer == "Yes.")
    assert {fact[-4:] for fact in stored(home)} == codes


def test_it_is_asked_in_french_too(home):
    say = Household(home, "fr").say
    say("Retiens que le code du garage est 1234.")
    assert "remplace" in say("Retiens que le code du garage est 9876.")
    assert "1234" in say("Oui.")
    assert stored(home) == {"le code du garage est 9876"}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Remember that I must call the dentist at 4.", "en"),
        ("Remember that I've got to call the dentist at 4 pm.", "en"),
        ("Remember that we need to call the dentist at four.", "en"),
        ("Retiens que je dois appeler le dentiste à 16 h.", "fr"),
    ],
)
def test_something_to_do_at_a_time_is_a_reminder_and_no_fact(home, text, language):
    Household(home, language).say(text)
    [reminder] = Timers(home).list()
    assert (reminder.due.hour, "dentist" in reminder.label, stored(home)) == (16, True, set())


@pytest.mark.parametrize(
    "text",
    [
        "We're away from the 15th to the 19th of March so pause my weekday alarm then",
        "When's the next time I need to water the plants?",
    ],
)
def test_what_is_not_asked_of_his_memory_is_not_met_with_remembering_nothing(home, text):
    house = Household(home)
    assert "remember" not in (house.say(text) or house.why_not)


def test_he_knows_the_users_name_from_a_fact_or_else_from_how_he_addresses_them(home):
    say = Household(home).say
    say("Call me Captain")
    assert say("What's my name?") == "I call you Captain."
    say("Remember that my name is Sam")
    assert "my name is Sam" in say("Do you know my name?")


@pytest.mark.parametrize(
    ("language", "text", "subject"),
    [
        ("fr", "Oublie le code du portail", "« le code du portail »"),
        ("en", "Forget Nora's shoe size", "Nora's shoe size"),
    ],
)
def test_he_names_what_he_forgot_by_its_whole_subject(home, language, text, subject):
    assert subject in knowing(home, language).say(text)
