"""What is made of the recognizers' words, and which recognizer is asked."""

from types import SimpleNamespace

import numpy as np
import pytest

from jarvis.core import files, models
from jarvis.core.errors import JarvisError
from jarvis.core.messages import RATE
from jarvis.settings.sound import Stt
from jarvis.speech import recognizers
from jarvis.speech.recognizer import Expected, Stale, Word, text_of
from jarvis.speech.transcriber import Transcriber

EXPECTED = Expected(("yes", "pause"))


class Scripted:
    """Gives each answer in turn, and notes how many seconds it was given."""

    def __init__(self, *answers):
        self.answers, self.seconds = list(answers), []

    def recognize(self, samples, languages, expected, wanted):
        self.seconds.append(len(samples) / RATE)
        return self.answers.pop(0)


def said(text, probability=1.0, start=0.0):
    """A word each 0.4 s."""
    times = [round((start + 0.4 * at) * RATE) for at in range(len(text.split()) + 1)]
    return [Word(f" {word}", times[at], times[at + 1], probability) for at, word in enumerate(text.split())]


def sound(seconds):
    return np.full(round(seconds * RATE), 3000, np.int16)


def transcriber(first, second=None, voice=1.0):
    return Transcriber(SimpleNamespace(first=lambda _: first, second=lambda _: second), lambda _: voice)


def transcribe(first, second=None, voice=1.0, samples=None, **more):
    return transcriber(first, second, voice).transcribe(
        sound(1) if samples is None else samples, ["en"], EXPECTED, **more
    )


@pytest.mark.parametrize(("text", "probability"), [("Okay.", 0.65), ("Yes.", 0.3), ("", 0)])
def test_a_sound_with_no_clear_voice_is_nothing_and_gets_no_second_opinion(text, probability):
    assert transcribe(Scripted(said(text, probability)), Scripted(said("Yes.")), voice=0.6) == []


@pytest.mark.parametrize(("second", "text"), [("Pause.", "Pause."), ("Thank you.", ""), ("Yes.", "")])
def test_a_command_in_a_faint_voice_counts_only_if_both_recognizers_hear_it(second, text):
    assert text_of(transcribe(Scripted(said("Pause.", 0.2)), Scripted(said(second, 0.8)), voice=0.67)) == text


def test_a_faint_voice_counts_if_its_words_are_sure():
    assert text_of(transcribe(Scripted(said("What time is it?", 0.95)), voice=0.6)) == "What time is it?"


@pytest.mark.parametrize(
    ("first", "second", "text", "is_doubtful"),
    [
        (said("Hold.", 0.3), said("Pause.", 0.6), "Pause.", False),
        (said("Hold.", 0.3), said("Thank you.", 0.9), "Hold.", True),
        (said("Hold.", 0.3), said("hold", 0.6), "Hold.", False),
        (said("Yes.", 0.02), said("First.", 0.4), "Yes.", True),
        (said("Hold.", 0.9), said("Pause."), "Hold.", False),
        ([], said("A large coffee."), "A large coffee.", False),
    ],
)
def test_a_second_opinion_settles_a_doubtful_word_or_a_voice_with_no_words(first, second, text, is_doubtful):
    words = transcribe(Scripted(first), Scripted(second))
    assert (text_of(words), words[0].is_doubtful) == (text, is_doubtful)


def test_a_wake_word_with_a_gap_after_it_is_cut_from_the_sound():
    recognizer = Scripted(said("Pause."))
    samples = np.concatenate([sound(0.9), np.zeros(RATE // 5, np.int16), sound(1)])
    assert text_of(transcribe(recognizer, samples=samples, woke_at=RATE)) == "Pause."
    assert recognizer.seconds == [pytest.approx(1.1, abs=0.1)]


@pytest.mark.parametrize(
    ("whole", "passes"),
    [
        (said("Hey Jarvis, what time is it?", start=0.2), 1),
        (said("Hey Jarvis.", start=0.2), 2),
        (said("Hey Jarvis.", start=0.2) + said("is it?", start=1.8), 2),
    ],
)
def test_words_that_were_dropped_after_a_wake_word_in_one_breath_are_heard_without_it(whole, passes):
    recognizer = Scripted(whole, said("what time is it?"))
    assert text_of(transcribe(recognizer, samples=sound(2.6), woke_at=RATE)) == "what time is it?"
    assert len(recognizer.seconds) == passes


def test_words_that_are_no_longer_wanted_start_no_pass():
    with pytest.raises(Stale):
        transcribe(Scripted(), wanted=lambda: False)


@pytest.fixture
def chosen(home, monkeypatch):
    monkeypatch.setattr(recognizers, "Whisper", lambda folder, *_, **__: folder.name)
    told = []
    return lambda model: recognizers.Recognizers(home, Stt(model=model), told.append), told


def test_parakeet_hears_from_the_moment_that_it_is_there_in_the_languages_that_it_knows(home, chosen, monkeypatch):
    monkeypatch.setattr(recognizers, "Parakeet", lambda folder: "parakeet")
    auto = chosen[0]("auto")
    assert (auto.first(["en"]), auto.second(["en"])) == ("whisper-base", None)
    files.replace(models.parakeet_folder(home) / "encoder.onnx", "weights")
    assert (auto.first(["en", "fr"]), auto.second(["en", "fr"])) == ("parakeet", "whisper-base")
    assert auto.first(["en", "ja"]) == "whisper-base"
    assert chosen[0]("small").first(["en"]) == "whisper-small"


def test_a_damaged_parakeet_is_told_once_and_whisper_hears_unless_parakeet_was_asked_for(home, chosen):
    choose, told = chosen
    files.replace(models.parakeet_folder(home) / "encoder.onnx", "damaged")
    auto = choose("auto")
    assert [auto.first(["en"]), auto.first(["en"])] == ["whisper-base"] * 2
    assert len(told) == 1 and "run `jarvis setup`" in told[0]
    with pytest.raises(JarvisError, match="damaged"):
        choose("parakeet").first(["en"])


def test_of_a_long_request_that_goes_on_only_the_last_seconds_are_heard_again():
    text = " ".join(f"w{number}" for number in range(55))
    words = said(text)
    recognizer = Scripted(words[:50], said(text.split(" ", 42)[-1]), words)
    hear = transcriber(recognizer).transcribe
    hear(sound(20), ["en"], EXPECTED)
    assert hear(sound(22), ["en"], EXPECTED) == words
    hear(sound(23) + 1, ["en"], EXPECTED)
    assert recognizer.seconds == [20, 5.2, 23]


@pytest.mark.parametrize(("quieter", "text"), [(1, "Write to Anna. Say hello."), (2, "Write to Anna.")])
def test_speech_that_a_recognizer_left_out_at_the_end_is_heard_unless_it_is_a_fainter_voice(quieter, text):
    samples = np.concatenate([sound(1.2), sound(2) // quieter])
    assert text_of(transcribe(Scripted(said("Write to Anna."), said("Say hello.")), samples=samples)) == text


def test_a_sentence_that_only_the_second_recognizer_hears_and_is_unsure_of_is_no_request():
    assert transcribe(Scripted([]), Scripted(said("Please subscribe to our channel.", 0.6))) == []
