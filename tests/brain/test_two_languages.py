"""One house, with English and French."""

from datetime import timedelta

import pytest

from jarvis.core import files, soul, voices
from jarvis.core.errors import JarvisError
from jarvis.core.messages import Dictated
from jarvis.daemon.spoken_language import SpokenLanguage
from jarvis.languages.likelihood import SURE_ODDS, likeliest
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers import rings
from jarvis.skills.timers.store import Timers
from jarvis.testing.model_server import Use

BOTH = SpokenLanguage(("en", "fr"))


@pytest.fixture(autouse=True)
def two_languages(home):
    files.replace(home.soul_file, "- language: en, fr\n")


@pytest.mark.parametrize(
    "value", ["en, fr", "English and French", "en_GB / fr_FR", "EN,français (for Zoé)", "en, fr, en"]
)
def test_the_soul_lists_them_as_people_write_them(value):
    assert soul.parse(f"- language: {value}").languages == ("en", "fr")


def test_a_remark_after_the_language_is_no_second_one_and_there_is_a_limit():
    assert soul.parse("- language: English, no slang").languages == ("en",)
    with pytest.raises(JarvisError, match="4 at most"):
        soul.parse("- language: en, fr, de, es, it")


@pytest.mark.parametrize(
    ("languages", "setting", "chosen"),
    [
        (["en"], "en_GB-cori-high", {"en": "en_GB-cori-high"}),
        (["fr"], "en_GB-cori-high", {"fr": "fr_FR-siwis-medium", "en": "en_GB-cori-high"}),
        (["en", "fr"], "fr_FR-tom-medium, ~/mine.onnx", {"en": "~/mine.onnx", "fr": "fr_FR-tom-medium"}),
        (["la"], "en_US-john-medium", {"la": "", "en": "en_US-john-medium"}),
    ],
)
def test_no_language_gets_the_voice_of_another(languages, setting, chosen):
    assert voices.chosen(languages, soul.parse(f"- voice: {setting}").voice) == chosen


def test_each_request_is_answered_in_its_language_and_the_lists_are_shared(talk):
    assert talk("quelle heure est-il").startswith("Il est") and talk.language == "fr"
    assert talk("what time is it").startswith("It's") and talk.language == "en"
    talk("ajoute du lait à la liste de courses")
    assert talk.language == "fr" and "lait" in Todos(talk.home).path.read_text()
    assert "lait" in talk("what's on my shopping list") and talk.language == "en"


def test_words_that_look_english_are_still_tried_in_french(talk):
    talk("ajoute the best of the Rolling Stones à la liste de courses")
    assert talk.language == "fr" and "Rolling Stones" in Todos(talk.home).path.read_text()


def test_a_ring_speaks_the_language_that_it_was_set_in(talk):
    files.replace(talk.home.soul_file, "- language: en, fr, es\n")
    for request in ("set a timer for 5 minutes", "mets un minuteur de 6 minutes", "pon un temporizador de 7 minutos"):
        talk(request)
    timers, now = Timers(talk.home), talk.now() + timedelta(minutes=7)
    rung = rings.of(timers, [*timers.list()], now, ["en", "fr", "es"])
    assert [each.language for each in rung] == ["en", "fr", "es"]
    assert "timer" in rung[0].text and "minuteur" in rung[1].text and rung[2].text == "7 minutos"


def test_the_model_is_told_to_follow_the_request_and_a_yes_may_be_in_either(talk, cloud, tmp_path):
    cloud.add(Use("run_command", {"argv": ["touch", str(tmp_path / "a")]}), "Bien.")
    talk("Crée le fichier a pour moi, dans le dossier habituel")
    assert talk.language == "fr" and "one of en, fr" in str(cloud.requests[0]["system"])
    talk("yes")
    assert (tmp_path / "a").exists()


def test_an_english_error_in_a_french_reply_goes_to_the_english_voice():
    said = ["The disk is full: free some space.", "D'accord,", "J'ai ajouté peanut butter à la liste.", "42."]
    assert [likeliest(text, ["fr", "en"], "fr", SURE_ODDS) for text in said] == ["en", "fr", "fr", "fr"]


def test_he_is_stopped_and_dictated_to_in_either():
    assert BOTH.interjection("Tais-toi.") == BOTH.interjection("Never mind.") == "stop"
    assert BOTH.answers_a_ring("Arrête le minuteur") and BOTH.opens_dictation("Prends une dictée") == ""
    written = BOTH.dictated("Je pense que oui, virgule", Dictated())
    assert written.keys == "Je pense que oui," and BOTH.dictated("Stop dictation.", written).is_last
    assert BOTH.dictated("I think you have a good point.", Dictated()).keys == "I think you have a good point"
