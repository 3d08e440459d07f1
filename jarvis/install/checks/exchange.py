"""The self-check: one request, from sound through the real models to sound, in a home that is thrown away."""

import os
import re
import subprocess
import sys
import tempfile
import wave
from collections.abc import Iterator
from pathlib import Path

from rapidfuzz import fuzz, utils

from jarvis import settings
from jarvis.audio import pcm
from jarvis.core import files, keys, models, soul
from jarvis.core.errors import JarvisError
from jarvis.core.findings import Finding, failure, ok
from jarvis.core.home import Home
from jarvis.install.models import wanted

TIMEOUT_SECONDS = 180
LEAST_LIKENESS = 60
FETCH_AGAIN = "run `jarvis setup --again` to replace the models"
WAKE_WORD = "[[ hˈeɪ dʒˈɑːɹvɪs. ]]"  # As phonemes, so that a voice of any language says it the English way.
GAP_SECONDS = 0.4
REQUESTS = {
    "en": "What is the date today?",
    "fr": "Quelle est la date aujourd'hui ?",
    "de": "Welches Datum haben wir heute?",
    "es": "¿Qué fecha es hoy?",
    "it": "Che giorno è oggi?",
    "nl": "Welke datum is het vandaag?",
    "pt": "Que dia é hoje?",
}


def exchange(home: Home) -> Iterator[Finding]:
    stt, who = settings.load(home).stt, soul.load(home)
    voice = next((name for name in who.voices.values() if name and models.voice_file(home, name).is_file()), "")
    if not voice or not all(model.is_there() or model.optional for model in wanted(home, stt.model, who)):
        raise JarvisError("It can't be tried without the models: run `jarvis setup`.")
    with tempfile.TemporaryDirectory(prefix="jarvis-check-") as folder:
        trial, voice_file = Home.under(Path(folder), home.models), models.voice_file(home, voice)
        question, answer = Path(folder, "question.wav"), Path(folder, "answer.wav")
        language = _speak_request(voice_file, question)
        files.replace(trial.soul_file, f"- language: {language}\n- voice: {voice_file}\n")
        is_folder = stt.model.startswith(("~", "."))
        settings.save(trial, "stt", "model", str(models.whisper_folder(home, stt.model)) if is_folder else stt.model)
        settings.save(trial, "stt", "device", stt.device)
        heard, said = _converse(trial, question, answer)
        is_audible = answer.exists() and _has_sound(answer)
    if fuzz.ratio(heard, REQUESTS[language], processor=utils.default_process) < LEAST_LIKENESS:
        yield failure(f'He heard "{heard}" for "{REQUESTS[language]}": {FETCH_AGAIN}.')
    elif not said or not is_audible:
        yield failure(f'He heard "{heard}" but gave no answer: {FETCH_AGAIN}.')
    else:
        yield ok(f"Heard: {heard}")
        yield ok(f"Said: {said}")


def _speak_request(voice_file: Path, target: Path) -> str:
    """Writes the wake word, then the request in the voice's own language, and returns that language."""
    from piper import PiperVoice, SynthesisConfig

    try:
        voice = PiperVoice.load(voice_file)
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise JarvisError(f"{voice_file} can't be loaded as a voice: {FETCH_AGAIN}.") from error
    language = voice.config.espeak_voice[:2] if voice.config.espeak_voice[:2] in REQUESTS else "en"
    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)
    rate = voice.config.sample_rate
    with pcm.open_wav(target, rate) as file:
        for words in (WAKE_WORD, REQUESTS[language]):
            file.writeframes(bytes(2 * round(GAP_SECONDS * rate)))
            file.writeframes(b"".join(chunk.audio_int16_bytes for chunk in voice.synthesize(words, steady)))
    return language


def _converse(trial: Home, question: Path, answer: Path) -> tuple[str, str]:
    """With no key, so that a misheard request costs nothing and leaves the machine for nowhere."""
    places = {"JARVIS_HOME": str(trial.config.parent), "JARVIS_MODELS": str(trial.models)}
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "jarvis", "run", "--input", question, "--output", answer],
            env=keys.without_keys(os.environ) | places,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise JarvisError(f"No answer came in {TIMEOUT_SECONDS} s: try again when the machine is less busy.") from None
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2]
        raise JarvisError(reason or f"He crashed with status {done.returncode}: run ./install.sh again.")
    heard, said = (" ".join(re.findall(rf"^{word}: (.*)", done.stdout, re.MULTILINE)) for word in ("Heard", "Said"))
    return heard, said


def _has_sound(path: Path) -> bool:
    with wave.open(str(path)) as file:
        return any(file.readframes(file.getnframes()))
