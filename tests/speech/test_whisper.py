from types import SimpleNamespace

import numpy as np
import pytest

from jarvis.core import models
from jarvis.core.errors import JarvisError
from jarvis.speech import whisper


@pytest.fixture
def folder(tmp_path):
    for name in ("model.bin", "tokenizer.json"):
        (tmp_path / name).write_text("not a model")
    return tmp_path


def test_a_missing_or_damaged_model_names_the_fix(folder):
    with pytest.raises(JarvisError, match=r"is not in .*: run `jarvis setup`"):
        whisper.Whisper(folder / "absent", "cpu")
    with pytest.raises(JarvisError, match="damaged: delete it and run `jarvis setup`"):
        whisper.Whisper(folder, "cpu")


@pytest.mark.parametrize(("has_libraries", "devices", "notices"), [(True, ["cuda"], 0), (False, ["cuda", "cpu"], 1)])
def test_a_gpu_is_used_only_if_it_can_compute(folder, monkeypatch, has_libraries, devices, notices):
    tried, told = [], []

    class Model:
        n_mels = 80

        def __init__(self, path, device, **_):
            self.model = self
            tried.append(device)

        def encode(self, features):
            if tried[-1] == "cuda" and not has_libraries:
                raise RuntimeError("Library libcublas.so.12 is not found")

    monkeypatch.setattr(whisper, "WhisperModel", Model)
    monkeypatch.setattr(whisper.ctranslate2, "get_cuda_device_count", lambda: 1)
    whisper.Whisper(folder, "auto", told.append)
    assert (tried, len(told)) == (devices, notices)


@pytest.mark.real
def test_asking_for_a_gpu_that_is_not_there_falls_back_and_says_so_once(home):
    if whisper.ctranslate2.get_cuda_device_count():
        pytest.skip("this machine has a GPU")
    told = []
    model = whisper.Whisper(models.whisper_folder(home, "base"), "cuda", told.append)
    assert model.transcribe(np.zeros(16_000, np.int16), "en", "") == ""
    assert len(told) == 1 and "CPU" in told[0]


@pytest.mark.real
@pytest.mark.parametrize("sentences", [6, 10])
def test_a_request_of_25_seconds_or_more_is_transcribed_to_its_end(home, sentences):
    from jarvis.audio.pcm import from_bytes, resample
    from jarvis.speech.piper import Piper

    story = [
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
    ][:sentences]
    speech = Piper(models.voice_file(home, "en_US-john-medium"), speed=0.85).synthesize(" ".join(story))
    assert speech.seconds > 25
    samples = resample(from_bytes(speech.pcm), speech.rate, 16_000)
    text = whisper.Whisper(models.whisper_folder(home, "base"), "cpu").transcribe(samples, "en", "")
    assert all(word in text for word in ["garden", "money", "kitchen", "church", "apples"][: sentences // 2]), text


@pytest.mark.parametrize(
    ("passes", "asked"),
    [
        ([("Light the stove.", -0.2)], [(9, True)]),
        ([("Like this dove.", -0.7), ("Light the stove.", -0.6)], [(9, True), (18, False)]),
        ([("Give Siobhan a ring.", -0.7)], [(9, True)]),
        ([("Mm-hm.", -0.7)], [(9, True)]),
        ([("la " * 30, -0.1), ("la " * 30, -0.1), ("Light the stove.", -0.2)], [(9, True), (18, True), (30, True)]),
    ],
    ids=["sure", "doubtful", "doubtful with a prompted name", "doubtful interjection", "loops"],
)
def test_only_a_loop_or_a_doubt_that_the_prompt_did_not_help_costs_another_pass(folder, monkeypatch, passes, asked):
    answers, seen = iter(passes), []

    class Model:
        n_mels, is_multilingual, hf_tokenizer = 80, True, None

        def __init__(self, *_, **__):
            self.model = self

        def feature_extractor(self, signal, padding):
            return np.zeros((80, len(signal) // 160))

        def encode(self, features):
            return features.shape[1] // 100

        def get_prompt(self, tokenizer, hint, **_):
            return hint

        def generate(self, window_seconds, starts, **_):
            seen.append((window_seconds, bool(starts[0])))
            text, score = next(answers)
            return [SimpleNamespace(sequences_ids=[text.split()], scores=[score], no_speech_prob=0.0)]

    monkeypatch.setattr(whisper, "WhisperModel", Model)
    monkeypatch.setattr(whisper, "Tokenizer", lambda *_: SimpleNamespace(encode=str.split, decode=" ".join))
    text = whisper.Whisper(folder, "cpu").transcribe(np.zeros(48_000, np.int16), "en", "Siobhan, stop, set a timer.")
    assert (text, seen) == (passes[-1][0], asked)
