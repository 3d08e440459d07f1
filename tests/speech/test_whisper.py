import numpy as np
import pytest

from jarvis.core import models
from jarvis.core.errors import JarvisError
from jarvis.languages.spelling import plain
from jarvis.speech import whisper
from jarvis.speech.recognizer import Expected, text_of
from tests.speech.sounds import spoken


def recognize(model, samples):
    return plain(text_of(model.recognize(samples, ["en"], Expected(), lambda: True)))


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
    monkeypatch.setattr(whisper.Whisper, "_silent_ending", lambda *_: np.zeros((1, 1, 1)))
    monkeypatch.setattr(whisper.ctranslate2, "get_cuda_device_count", lambda: 1)
    whisper.Whisper(folder, "auto", told.append)
    assert (tried, len(told)) == (devices, notices)


@pytest.mark.real
def test_asking_for_a_gpu_that_is_not_there_falls_back_and_says_so_once(home):
    if whisper.ctranslate2.get_cuda_device_count():
        pytest.skip("this machine has a GPU")
    told = []
    model = whisper.Whisper(models.whisper_folder(home, "base"), "cuda", told.append)
    assert recognize(model, np.zeros(16_000, np.int16)) == ""
    assert len(told) == 1 and "CPU" in told[0]


@pytest.mark.recognition
@pytest.mark.real
def test_a_later_start_and_a_request_encode_no_window_twice(home, tmp_path, monkeypatch):
    folder, windows, encode = models.whisper_folder(home, "base"), [], whisper.Whisper._encode
    whisper.Whisper(folder, "cpu", cache=tmp_path)
    monkeypatch.setattr(whisper.Whisper, "_encode", lambda *given: windows.append(given[-1]) or encode(*given))
    assert recognize(whisper.Whisper(folder, "cpu", cache=tmp_path), spoken("Continue.")) == "continue"
    assert windows == [whisper.SHORT_WINDOW_SECONDS]
