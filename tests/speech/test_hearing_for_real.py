"""The real recognizers, as the stt stage uses them."""

from functools import cache
from itertools import count

import numpy as np
import pytest

from jarvis.brain import vocabulary
from jarvis.core import models
from jarvis.core.home import Home
from jarvis.core.messages import RATE
from jarvis.ears.engines import OpenWakeWord
from jarvis.ears.wake import WakeDetector
from jarvis.languages.spelling import plain
from jarvis.settings import Settings
from jarvis.speech import onnx
from jarvis.speech.parakeet import Parakeet
from jarvis.speech.recognizer import Expected, Stale, text_of
from jarvis.stages.parts import Parts
from tests.speech.sounds import recorded, spoken, with_hiss

pytestmark = [pytest.mark.real, pytest.mark.recognition]
both = pytest.mark.parametrize("model", ["parakeet", "base"])

STORY = [
    "Please write to my neighbour about the garden that we share behind the two houses.",
    "Tell her that the old fence came down in the storm on the night before last.",
    "Say that I have already spoken to a builder, who can come early next week.",
    "He thinks that most of the wood can be used again, which would save some money.",
    "Ask whether she would rather have it painted green, or left just as it was.",
    "Mention that her cat has been sleeping in my kitchen since the weekend.",
    "I do not mind at all, but I would not want her to worry about him.",
    "Remind her that the village market has moved to the square by the church.",
    "Offer to drive her there, because the bus no longer stops in our street.",
    "End by thanking her for the apples, which made a very good pie indeed.",
]


@cache
def transcriber(model):
    return Parts(Home.find(), Settings(stt={"model": model}), "").transcriber(print)


def words(model, samples, languages=("en",), taught=(), woke_at=None):
    expected = vocabulary.expected(Home.find(), taught, languages)
    return transcriber(model).transcribe(samples, languages, expected, woke_at=woke_at)


def heard(*given, **more):
    return plain(text_of(words(*given, **more)))


def wakes_at(samples, word="hey_jarvis"):
    engine = OpenWakeWord(onnx.package_folder("openwakeword") / f"resources/models/{word}_v0.1.onnx")
    wakes = WakeDetector(engine, 0.35)
    return next(end for end in range(160, len(samples), 160) if wakes(samples[end - 160 : end]))


@both
def test_each_word_comes_with_when_it_sounded_and_how_sure_he_is(model):
    opening = spoken("Please open the window.")
    found = words(model, with_hiss(np.concatenate([opening, spoken("Then close the door.", before=RATE)])))
    assert plain(text_of(found)) == "please open the window then close the door"
    assert found[2].end < len(opening) < len(opening) + RATE < found[5].start + RATE // 10
    assert not any(word.is_doubtful for word in found)


@both
def test_a_request_of_more_than_half_a_minute_is_transcribed_to_its_end(model):
    samples = spoken(" ".join(STORY))
    assert len(samples) > 35 * RATE
    text = heard(model, samples)
    assert all(word in text for word in ["garden", "money", "kitchen", "church", "apples"]), text


@both
@pytest.mark.parametrize(("word", "said"), [("alexa", "Alexa"), ("hey_marvin", "Hey Marvin")])
def test_any_wake_word_said_in_one_breath_is_no_part_of_the_request(model, word, said):
    samples = spoken(f"{said} what time is it?")
    assert heard(model, samples, woke_at=wakes_at(samples, word)) == "what time is it"


@both
@pytest.mark.parametrize("text", ["Okay, Paris.", "A jar of honey."])
def test_words_that_sound_like_the_wake_word_stay_where_it_did_not_fire(model, text):
    assert heard(model, spoken(text)).split()[1:] == plain(text).split()[1:]


@pytest.mark.parametrize("gap_seconds", [0, 0.2])
def test_a_request_in_another_voice_than_the_wake_word_is_not_dropped(gap_seconds):
    wake = recorded("hey-jarvis/2")
    wake = wake[: np.flatnonzero(np.abs(wake) > wake.max() / 20)[-1]]
    request = np.pad(recorded("commands-en/whats-the-temperature"), (round(gap_seconds * RATE), 0))
    samples = with_hiss(np.concatenate([wake, request]))
    assert heard("parakeet", samples, woke_at=wakes_at(samples)) == "what's the temperature"


@pytest.mark.parametrize("word", ["stop", "pause", "yes", "no", "resume"])
def test_a_lone_word_is_heard(word):
    assert heard("parakeet", with_hiss(spoken(f"{word}."))) == word


def test_a_sentence_that_is_cut_at_its_last_sound_still_ends_with_a_mark():
    for number in range(1, 5):
        sound = recorded(f"accents/0036-{number}")
        last = np.flatnonzero(abs(sound) > sound.max() // 15)[-1]
        assert text_of(words("parakeet", sound[: last + 300])).endswith(".")


@both
def test_a_kitchen_is_never_a_word(model):
    pieces = np.array_split(recorded("noise/kitchen")[: 12 * RATE], 12)
    assert [text for piece in pieces if (text := heard(model, piece))] == []


def test_a_name_of_the_owners_is_written_their_way_and_takes_no_other_words_place():
    request, other = with_hiss(spoken("Remind me to call Katelyn.")), with_hiss(spoken("Remind me to buy a kettle."))
    assert "katelyn" not in heard("parakeet", request)
    assert heard("parakeet", request, taught=["Katelyn"]) == "remind me to call katelyn"
    assert heard("parakeet", other, taught=["Katelyn"]) == "remind me to buy a kettle"


@both
def test_he_hears_either_of_two_languages(model):
    assert heard(model, recorded("commands-fr/allume-toutes-les-lumieres"), ["en", "fr"]).startswith("allume")
    assert heard(model, recorded("commands-en/is-the-front-door-locked"), ["fr", "en"]).startswith("is the front")


@pytest.mark.parametrize("seed", range(4))
def test_whispers_prompt_costs_a_request_none_of_its_first_words(seed):
    samples = with_hiss(spoken("Timer, 30 seconds.", before=1_700 * seed + 800, voice="john", pace=1.18), seed)
    assert heard("base", samples) == "timer 30 seconds"


def test_a_pass_that_goes_stale_is_abandoned(home):
    asked = count()
    with pytest.raises(Stale):
        Parakeet(models.parakeet_folder(home)).recognize(
            np.ones(30 * RATE, np.int16), ["en"], Expected(), lambda: next(asked) < 2
        )


@both
def test_a_request_heard_at_each_of_its_pauses_has_each_word_once(model):
    sentences = [with_hiss(spoken(text)) for text in STORY[4:8]]
    at_each_pause = [heard(model, np.concatenate(sentences[:count])) for count in (2, 3, 4)]
    landmarks = ["green", "kitchen", "weekend", "mind", "worry", "village", "market", "church"]
    assert [word for word in at_each_pause[-1].split() if word in landmarks] == landmarks, at_each_pause
