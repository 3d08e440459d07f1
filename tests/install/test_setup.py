import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from jarvis import settings
from jarvis.core import files, models, soul
from jarvis.core.errors import JarvisError
from jarvis.install import hub
from jarvis.install.setup import set_up

VOICE = "rhasspy/piper-voices/en/en_US/john/medium/en_US-john-medium.onnx"
EMBEDDING = "Xenova/all-MiniLM-L6-v2/onnx/model_quantized.onnx"
PARAKEET = f"nvidia/{models.PARAKEET_NAME}"
SMART_TURN = "pipecat-ai/smart-turn-v3/smart-turn-v3.2-cpu.onnx"
OFFERED = (
    SMART_TURN,
    *(f"someone/whisper/{name}" for name in ("config.json", "tokenizer.json", "model.bin", "vocabulary.txt")),
    *(VOICE, f"{VOICE}.json", EMBEDDING, "Xenova/all-MiniLM-L6-v2/tokenizer.json"),
)


class Hub(BaseHTTPRequestHandler):
    """Each file holds its own name."""

    def do_HEAD(self):
        name = self.path[1:].replace("/resolve/main", "")
        self.server.asked.append(name)
        status = self.server.statuses.get(name, 404)
        self.send_response(status)
        self.send_header("Content-Length", str(len(name)))
        self.send_header("ETag", hashlib.sha256(name.encode()).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("X-Error-Code", "EntryNotFound" if status == 404 else "")
        self.end_headers()
        return name

    def do_GET(self):
        if not self.path.endswith(".safetensors"):
            self.wfile.write(self.do_HEAD().encode())
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        self.send_response(206 if start else 200)
        self.end_headers()
        self.wfile.write(self.path[1:].replace("/resolve/main", "")[start : self.server.breaks_after].encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(home, monkeypatch, tmp_path):
    from huggingface_hub import constants

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.statuses = [], dict.fromkeys(OFFERED, 200)
        server.starts, server.breaks_after = [], None
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        settings.save(home, "stt", "model", "someone/whisper")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_setup_fetches_the_models_and_makes_the_soul_and_the_box(home, server):
    set_up(home, print)
    assert (models.whisper_folder(home, "someone/whisper") / "vocabulary.txt").exists()
    assert models.voice_file(home, "en_US-john-medium").read_text() == VOICE
    assert (models.embedding_folder(home) / "model.onnx").read_text() == EMBEDDING
    assert models.smart_turn_file(home).read_text() == SMART_TURN
    assert home.soul_file.read_text() == soul.DEFAULT
    assert {tray.name for tray in home.box.iterdir()} == {"input", "todo", "output"}
    assert not list(home.models.glob(".unfinished*"))


def test_with_the_models_there_the_hub_is_never_contacted_and_the_soul_is_kept(home, server):
    set_up(home, print)
    files.replace(home.soul_file, "Mine.")
    server.asked.clear()
    set_up(home, print)
    assert server.asked == [] and home.soul_file.read_text() == "Mine."


def test_a_broken_download_leaves_no_half_model_and_the_next_try_finishes(home, server):
    server.statuses[VOICE] = 400
    with pytest.raises(JarvisError, match="check the network"):
        set_up(home, print)
    assert not (home.models / "voices").exists()
    server.statuses[VOICE] = 200
    set_up(home, print)
    assert models.voice_file(home, "en_US-john-medium").exists()


def test_again_replaces_a_damaged_model(home, server):
    set_up(home, print)
    models.voice_file(home, "en_US-john-medium").write_text("damaged")
    set_up(home, print, again=True)
    assert models.voice_file(home, "en_US-john-medium").read_text() == VOICE


def test_he_does_without_smart_turn_and_a_small_setup_leaves_it_out(home, server):
    set_up(home, print, small=True)
    assert SMART_TURN not in server.asked
    del server.statuses[SMART_TURN]
    told = []
    set_up(home, told.append)
    assert any("works without Smart Turn" in line for line in told) and told[-1].startswith("Ready")


def test_he_does_without_search_by_meaning(home, server):
    del server.statuses[EMBEDDING]
    told = []
    set_up(home, told.append)
    assert "works without" in told[-2] and told[-1].startswith("Ready")


@pytest.mark.parametrize("voice", ["en_US-nobody-medium", "john", "../../elsewhere", "mine.onnx"])
def test_a_voice_that_does_not_exist_is_named_with_the_fix(home, server, voice):
    soul.set_trait(home, "voice", voice)
    with pytest.raises(JarvisError, match=r"set voice in SOUL\.md"):
        set_up(home, print)


@pytest.mark.parametrize("model", ["bass", "two words", "a/b/c", "./missing"])
def test_a_whisper_that_does_not_exist_is_named_with_the_fix(home, server, model):
    settings.save(home, "stt", "model", model)
    with pytest.raises(JarvisError, match=r"set model under \[stt\]"):
        set_up(home, print)


@pytest.fixture
def auto(home, server, monkeypatch):
    """The default settings, on a machine that suits Parakeet and has Whisper."""
    home.settings_file.unlink()
    for name in ("model.bin", "config.json", "tokenizer.json"):
        files.replace(models.whisper_folder(home, "base") / name, "weights")
    server.statuses |= {f"{PARAKEET}/{name}": 200 for name in ("config.json", "tokenizer.json", "model.safetensors")}
    for limit in ("PARAKEET_MEMORY_BYTES", "PARAKEET_DISK_BYTES"):
        monkeypatch.setattr(f"jarvis.install.models.{limit}", 0)

    def convert(checkpoint, target):
        for name in ("encoder", "predictor", "joint"):
            for kind in ("onnx", "bin"):
                files.replace(target / f"{name}.{kind}", (checkpoint / "model.safetensors").read_text())

    monkeypatch.setattr("jarvis.install.convert_parakeet.convert", convert)

    def run(**options):
        set_up(home, (told := []).append, **options)
        return "\n".join(told), models.hears_with_parakeet(home, "auto", ["en"])

    return run


def test_parakeet_comes_last_and_says_its_size_and_a_small_setup_leaves_it_out(auto, server):
    told, has_it = auto(small=True)
    assert not has_it and "Parakeet" not in told
    told, has_it = auto()
    assert has_it and "Fetching Parakeet (2.5 GB" in told.splitlines()[-3]
    server.asked.clear()
    assert auto()[1] and server.asked == []


def test_a_download_of_parakeet_that_breaks_off_is_said_and_then_goes_on_from_there(home, auto, server):
    server.breaks_after = 10
    told, has_it = auto()
    assert not has_it and "check the network" in told and "Jarvis works without Parakeet" in told
    server.breaks_after, server.starts = None, []
    assert auto()[1] and server.starts == [10]
    assert (models.parakeet_folder(home) / "encoder.bin").read_text() == f"{PARAKEET}/model.safetensors"


def test_parakeet_that_arrives_damaged_is_not_kept(home, auto, server):
    server.breaks_after = 10
    auto()
    next(home.models.rglob("*.part")).write_text("ten others")
    server.breaks_after = None
    told, has_it = auto()
    assert not has_it and "arrived damaged" in told
    assert auto()[1]


@pytest.mark.parametrize(
    ("lacking", "reason"), [("MEMORY", "6 GB of memory"), ("DISK", "5 GB free"), ("", "language ja")]
)
def test_where_parakeet_does_not_suit_he_says_why_and_fetches_nothing(home, auto, server, monkeypatch, lacking, reason):
    if lacking:
        monkeypatch.setattr(f"jarvis.install.models.PARAKEET_{lacking}_BYTES", 10**18)
    else:
        files.replace(home.soul_file, "- language: ja\n")
    assert reason in auto()[0]
    assert not [name for name in server.asked if name.startswith(PARAKEET)]


def test_a_full_disk_is_not_blamed_on_the_network(tmp_path, monkeypatch):
    def fill(*_, **__):
        with open("/dev/full", "wb", buffering=0) as full:
            full.write(b"model")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fill)
    with pytest.raises(OSError, match="No space"):
        hub.download("someone/whisper", ["model.bin"], tmp_path)


def jarvis(*arguments, **variables):
    argv = [sys.executable, "-m", "jarvis", *arguments]
    return subprocess.run(argv, env={**os.environ, **variables}, capture_output=True, text=True)


@pytest.mark.recognition
@pytest.mark.real
def test_a_freshly_converted_whisper_understands_speech(home, tmp_path):
    import ctranslate2

    soul.set_trait(home, "voice", str(models.voice_file(home, "en_US-john-medium")))
    settings.save(home, "stt", "model", "tiny")
    fresh = {"JARVIS_MODELS": str(tmp_path / "fresh")}
    assert jarvis("setup", **fresh).returncode == 0
    assert json.loads((tmp_path / "fresh/whisper-tiny/config.json").read_text())["lang_ids"]
    assert ctranslate2.models.Whisper(str(tmp_path / "fresh/whisper-tiny")).is_multilingual
    assert "heard: what is the date" in jarvis("doctor", "exchange", **fresh).stdout.lower()


@pytest.mark.recognition
@pytest.mark.real
def test_setup_and_a_whole_exchange_ask_the_hub_for_nothing(home, server):
    home.settings_file.unlink()
    endpoint = f"http://127.0.0.1:{server.server_port}"
    for verb in (["setup"], ["doctor", "exchange"]):
        assert jarvis(*verb, HF_ENDPOINT=endpoint).returncode == 0
    assert server.asked == []
