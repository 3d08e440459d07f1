import pytest

from jarvis.core.messages import Dictated
from jarvis.speech import dictated


def typed(phrases, language="en"):
    written, keys = Dictated(), ""
    for phrase in phrases.split("|"):
        written = dictated.write(phrase, written, language)
        keys = keys[: len(keys) - written.keys.count("\b")] + written.keys.lstrip("\b")
    return keys + written.held


@pytest.mark.parametrize(
    ("phrases", "text"),
    [
        ("It is late.|We should go.", "It is late. We should go."),
        ("Dear Anna, comma, new line. Thanks for the book.", "Dear Anna,\nThanks for the book."),
        ("hello comma are you there question mark", "Hello, are you there?"),
        ("Are you there?|Question mark.|Call me.|Full stop.", "Are you there? Call me."),
        ("See you soon.|Comma.|Anna.", "See you soon, Anna."),
        ("If it rains, comma.|We stay in.", "If it rains, we stay in."),
        ("Wonderful.|Exclamation mark!", "Wonderful!"),
        ("That is all.|New paragraph.|yours, Bob", "That is all.\n\nYours, Bob"),
        ("Bring milk semi-colon eggs, Newline, bread", "Bring milk; eggs,\nBread"),
        ("We went to the.|Station on foot.", "We went to the station on foot."),
        ("She left and...|I stayed.", "She left and I stayed."),
        ("It was raining.|so we stayed in.", "It was raining so we stayed in."),
        ("It ends on Friday period. Call me period new line Bob", "It ends on Friday. Call me.\nBob"),
        ("The offer is good until Friday period", "The offer is good until Friday."),
        ("I could uh take no more.|Um, we should, um, go.|Uh.", "I could take no more. We should go."),
        ("Uh-oh, the UM team lost, um.", "Uh-oh, the UM team lost."),
        ("First.||Second.", "First. Second."),
        ("That's it. Stop dictation.", "That's it."),
        ("That's it.|Hey Jarvis, stop.", "That's it."),
    ],
)
def test_phrases_are_joined_and_punctuated_as_they_were_meant(phrases, text):
    assert typed(phrases) == text


@pytest.mark.parametrize(
    "phrase",
    [
        "We launch a new line in May.",
        "They like our exciting new line.",
        "Read the next line.",
        "New line of credit approved.",
        "The trial period ends soon.",
        "The free trial period ends on Friday.",
        "We offer a 30-day free trial period.",
        "Notice period is two months.",
        "Period costumes are optional.",
        "She was screened for colon cancer last year.",
        "Our exciting brand new line sells well.",
        "There is a big question mark over his future.",
        "Export it as comma separated values.",
        "Be careful not to scratch that.",
        "Scratch that itch later.",
        "Add a comma there.",
        "Commas and colons confuse me.",
        "Please stop dictating to me like that.",
    ],
)
def test_the_name_of_a_mark_is_often_only_a_word(phrase):
    assert typed(phrase) == phrase


@pytest.mark.parametrize(
    "phrase",
    [
        "Le tout dernier point concerne le budget.",
        "Nous avançons point par point.",
        "Il a marqué deux points hier soir.",
        "Passe à la ligne suivante.",
        "Il faut mettre un point final à cette histoire.",
        "Voici notre toute nouvelle ligne.",
    ],
)
def test_so_it_is_in_french(phrase):
    assert typed(phrase, "fr") == phrase


@pytest.mark.parametrize(
    ("phrases", "text", "language"),
    [
        ("Dear Anna.|We meet on Friday.|Scratch that.|We meet on Monday.", "Dear Anna. We meet on Monday.", "en"),
        ("One.|Two.|Three.||Scratch that.|No, scratch that!", "One.", "en"),
        ("One.|Two, scratch that. Three.", "One. Three.", "en"),
        ("One.|Two.|Scratch that. Three.|Scratch that.", "One.", "en"),
        ("One.|New line.|Scratch that.|Two.", "One. Two.", "en"),
        ("Scratch that.|One.|Scratch that.|Scratch that.|two", "Two", "en"),
        ("Bonjour.|À vendredi.|Efface ça.|À lundi.", "Bonjour. À lundi.", "fr"),
    ],
)
def test_scratch_that_takes_back_the_last_phrase(phrases, text, language):
    assert typed(phrases, language) == text


def test_nothing_in_a_transcript_can_press_a_key_of_its_own():
    assert typed("one\ntwo\r\x1b\tthree\x08") == "One two three"


def test_french_has_its_own_marks():
    said = "Bonjour, virgule, ça va, point d’interrogation, à la ligne.|C'est un bon point de vue."
    assert typed(f"{said} Point.|Fin de la dictée.", "fr") == "Bonjour, ça va ?\nC'est un bon point de vue."


@pytest.mark.parametrize(
    ("request_", "first_words"),
    [("Take dictation.", ""), ("Start dictating", ""), ("Take a dictation: dear Anna", "dear Anna"),
     ("Start dictation software", None), ("How do I take dictation?", None)],
)  # fmt: skip
def test_only_the_request_itself_starts_it(request_, first_words):
    assert dictated.opening(request_, "en") == first_words
