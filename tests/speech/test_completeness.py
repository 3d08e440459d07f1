import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis.speech.completeness import continues, interjection, join, judge


def cases(**by_language):
    return [(text.strip(), language) for language, texts in by_language.items() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("text", "language"),
    cases(
        en="""What's the weather? | Lock the front door. | turn off lights in the office | Who wrote Hamlet? | Yes. |
        Is the front door locked? | Hey Jarvis, what time is it? | Can you tell me what time it is? | Tell me a joke. |
        Set a timer for 5 minutes. | Turn the lights off. | What's on my list? | Add milk to my list. | Pause. |
        How many legs does a spider have? | What's the weather like? | Why do cats purr? | What is 12 times 14? |
        Remind me to call my sister tomorrow. | How are you? | Never mind. |
        What can you do? | Describe the water cycle. | What happened in 1066? | Volume 50. | Turn it up. |
        Set the heating to 20 degrees.""",
        fr="""Quelle heure est-il ? | Ferme tous les volets. | Qui a écrit Hamlet ? | Minuteur 5 minutes. | Oui. |
        Monte le son. | Ajoute du lait à ma liste. | Est-ce qu'il va pleuvoir demain ?""",
        nl="Hoe laat is het?",
        de="Wie spät ist es?",
    ),
)
def test_a_whole_request_ends_the_turn_at_once(text, language):
    assert judge(text, language) == "complete"


@pytest.mark.parametrize(
    ("text", "language"),
    cases(
        en="""Add milk and. | Set a timer for | What is the? | Remind me to call. | Turn off. | Can you tell me? |
        What's. | Um. | I'd like a | How many | Who wrote? | How do you | Remember that. | What is 12 times | Can you |
        Add milk, | I was wondering...""",
        fr="Ajoute du lait et. | Mets un minuteur de | Quelle est la | Rappelle-moi d' | Allume. | Est-ce que",
        de="Stell einen Timer für...",
    ),
)
def test_he_waits_patiently_after_a_request_that_hangs_in_the_air(text, language):
    assert judge(text, language) == "unfinished"


@pytest.mark.parametrize(
    ("text", "language"),
    cases(
        en="""Add milk. | Set a timer. | Set a timer for 5. | Lock the front. | Is the front door? | Turn the lights. |
        What is the capital? | How many legs? | How many legs does a spider? | Remind me to call my sister. |
        Can I get a large coffee? | Make me a latte with milk. | Remember that my car is blue. | Tell me what time. |
        What's the difference between a frog? | What's the weather... | I had a strange day. | What is it made of? |
        Set a timer for fire. | Set a 20%.""",
        fr="Ajoute du lait. | Retiens que ma voiture est bleue. | Quelle est la capitale ?",
        nl="Zet een timer.",
    ),
)
def test_what_may_well_go_on_waits_the_usual_silence(text, language):
    assert judge(text, language) == "unsure"


@pytest.mark.parametrize(
    ("first", "second", "language", "joined"),
    [
        ("Set a timer for 3 hours.", "And 10 minutes.", "en", True),
        ("What's the weather?", "In Paris.", "en", True),
        ("Where is the nearest train?", "Station.", "en", True),
        ("Set a timer for 5 minutes.", "No, 10 minutes.", "en", True),
        ("Can you tell me", "what time it is?", "en", True),
        ("Minuteur 3 heures.", "Et 10 minutes.", "fr", True),
        ("Set a timer for 3 hours.", "What's the weather?", "en", False),
        ("Set a timer for 3 hours.", "And turn off the lights.", "en", False),
        ("Set a timer for 3 hours.", "Thank you.", "en", False),
        ("Next.", "Next.", "en", False),
        ("Add milk and", "Never mind.", "en", False),
        ("Pause.", "Hey Jarvis, volume up.", "en", False),
        ("Pause.", "...", "en", False),
        ("Minuteur 3 heures.", "Quelle heure est-il ?", "fr", False),
    ],
)
def test_carrying_on_joins_the_request_and_a_new_one_does_not(first, second, language, joined):
    assert continues(first, second, language) is joined


@pytest.mark.parametrize(
    ("text", "language", "meaning"),
    [
        *((*case, "stop") for case in cases(en="Stop! | Okay, Jarvis, stop, please. | Never mind.", fr="Tais-toi.")),
        *((*case, "backchannel") for case in cases(en="Mm-hmm. | Uh-huh. | Yeah, okay. | Mhm", fr="D'accord.")),
        *((*case, None) for case in cases(en="Stop the timer. | Don't stop. | Okay, and Paris? | No. | Yes. | ")),
        ("Hör auf.", "de", "stop"),
        ("Stop.", "nl", "stop"),
    ],
)
def test_a_stop_and_a_nod_are_told_from_a_request(text, language, meaning):
    assert interjection(text, language) == meaning


@given(st.text() | st.sampled_from(["what is ", "stop ", "mm ", "ha"]).map(lambda word: word * 3000 + "x"))
def test_any_transcript_followed_by_and_is_never_taken_for_complete(text):
    assert judge(text + " and", "en") != "complete"
    assert judge(text + " et", "fr") != "complete"


def test_two_parts_read_as_one_sentence():
    assert join("A timer for 3 hours.", "And 10 minutes.", "en") == "A timer for 3 hours and 10 minutes."
    assert join("Tell her that...", "I'm late.", "en") == "Tell her that I'm late."
