import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis.speech.speakable import speakable


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("## A **bold** and _quiet_ `plan`", "A bold and quiet plan"),
        ("- milk\n- [ ] eggs\n1. First", "milk. eggs. 1, First"),
        ("| Day | High |\n|---|---|\n| Monday | 12 |", "Day, High. Monday, 12"),
        ("```sh\nrm -rf build\n```\n", "The code is in the transcript."),
        ("```sh\nnever closed", "The code is in the transcript."),
        ("Read [the guide](https://example.com/a_(b)).", "Read the guide."),
        ("See https://www.example.com/a/b?c=1.", "See example dot com."),
        ("Write to ann@example.org.", "Write to ann at example dot org."),
        ("Done ✅ and dusted 👍🏽!", "Done and dusted!"),
        ("Dr. Lee &amp; co, e.g. today", "Doctor Lee and co, for example today"),
        ("3 * 4 = 12", "3 times 4 equals 12"),
    ],
)
def test_markdown_code_and_addresses_are_spoken_as_a_person_would(written, spoken):
    assert speakable(written, "en") == spoken


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("$12.50 at 9:00 in 1984", "twelve dollars fifty at nine o'clock in nineteen eighty-four"),
        ("$1, £0.05 or €1,200.", "one dollar, five pence or one thousand two hundred euros."),
        ("$3.5 million", "3.5 million dollars"),
        ("It's 9:05 AM.", "It's nine oh five AM."),
        ("At 7 p.m. or 18:30.", "At seven PM or eighteen thirty."),
        ("From 9:00-17:30", "From nine o'clock to seventeen thirty"),
        ("Due 2027-03-01.", "Due March first, twenty twenty-seven."),
        ("1939–1945, and the 1980s", "nineteen thirty-nine to nineteen forty-five, and the nineteen eighties"),
        ("You walked 1984 steps.", "You walked 1984 steps."),
        ("It is -1°C with 80% cloud.", "It is minus 1 degree Celsius with 80 percent cloud."),
        ("Use 1 1/2 cups for 5-10 min.", "Use 1 and a half cups for 5 to 10 minutes."),
        ("Call 555-0123.", "Call 5 5 5, 0 1 2 3."),
        ("Task #2 needs version 3.11.2 of 1,234.5", "Task number 2 needs version 3.11.2 of 1,234.5"),
    ],
)
def test_figures_are_read_for_what_they_are(written, spoken):
    assert speakable(written, "en") == spoken


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("12,50 € à 21h01", "12 euros 50 à vingt et une heures une"),
        ("Il est 1 h 00.", "Il est une heure."),
        ("Le 2027-03-01, il fera -3 °C.", "Le premier mars 2027, il fera moins 3 degrés."),
        ("M. Dupont a 1\u202f500 km à faire.", "monsieur Dupont a 1500 kilomètres à faire."),
    ],
)
def test_french_is_read_in_french(written, spoken):
    assert speakable(written, "fr") == spoken


def test_another_language_loses_its_markup_and_gains_no_english():
    assert speakable("**Om 9:00** voor 12 € & meer: https://a.nl/x 🙂", "nl") == "Om 9:00 voor 12 € & meer: a.nl"


@pytest.mark.parametrize("written", ["", " \n", "🙂🎉", "👨‍👩‍👧 ❤️", "...", "---", "**", ":)", "1️⃣"])
def test_a_blank_or_emoji_reply_has_nothing_to_say(written):
    assert speakable(written, "en") == ""


@given(
    st.text() | st.text("0123456789$€.,:-/ hpam%°\n`*[]()|") | st.just("$" + "9" * 5000 + " &#99999999999;"),
    st.sampled_from(["en", "fr", "de", "nl"]),
)
def test_any_text_gives_one_line_with_something_to_say_or_nothing(text, language):
    spoken = speakable(text, language)
    assert spoken.isprintable()
    assert spoken == "" or any(letter.isalnum() for letter in spoken)
