from itertools import chain, repeat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from piper import SynthesisConfig

from jarvis.audio.pcm import from_bytes
from jarvis.core import models
from jarvis.core.errors import JarvisError
from jarvis.speech import piper
from jarvis.speech.pacing import DELIVERY_SECONDS, SLOWDOWN, head_start_seconds

SENTENCE = "The baker carried two lanterns down to the harbour before lunch."


class Machine:
    """A clock by which each stretch takes the next of these times, and then the last for ever."""

    def __init__(self, *seconds):
        readings = (reading for each in chain(seconds, repeat(seconds[-1])) for reading in (0, each))
        self.monotonic = readings.__next__


def test_a_missing_or_damaged_voice_names_the_fix(tmp_path):
    with pytest.raises(JarvisError, match="run `jarvis setup`"):
        piper.Piper(tmp_path / "voice.onnx")
    for name in ("voice.onnx", "voice.onnx.json"):
        (tmp_path / name).write_text("not a voice")
    with pytest.raises(JarvisError, match="damaged: run `jarvis setup --again`"):
        piper.Piper(tmp_path / "voice.onnx")


@pytest.mark.real
def test_a_sentence_made_in_parts_sounds_as_it_does_from_the_whole_voice(home, tmp_path, monkeypatch):
    monkeypatch.setattr(piper, "SynthesisConfig", lambda **_: SynthesisConfig(noise_scale=0, noise_w_scale=0))
    monkeypatch.setattr(piper, "time", Machine(0.001))
    voice = models.voice_file(home, "en_US-john-medium")
    for name in (voice.name, f"{voice.name}.json"):
        (tmp_path / name).symlink_to(voice.with_name(name))
    halves, whole = piper.Piper(voice), piper.Piper(tmp_path / voice.name)
    for each in (halves, whole):
        each.synthesize(SENTENCE)  # It sets its volume by the loudest sound so far.

    parts, [all_at_once] = list(halves.stream(SENTENCE)), whole.stream(SENTENCE)
    assert len(parts) > 2 and parts[0].seconds < 1 and parts[-1].seconds_to_come == 0
    assert parts[0].seconds + parts[0].seconds_to_come == pytest.approx(all_at_once.seconds, abs=0.4)
    assert np.abs(from_bytes(b"".join(part.pcm for part in parts)) - from_bytes(all_at_once.pcm)).max() < 30


@given(st.lists(st.tuples(st.floats(0, 2), st.floats(0.1, 2)), max_size=8), st.floats(0, SLOWDOWN))
def test_with_its_head_start_the_voice_stays_ahead_of_the_speaker(stretches, slowdown):
    now, sound_until = 0.0, head_start_seconds(stretches)
    for work, sound in stretches:
        now += work * slowdown
        assert now + DELIVERY_SECONDS <= sound_until + 1e-9
        sound_until += sound


@pytest.mark.real
def test_a_slow_machine_starts_later_and_one_that_slows_down_holds_nothing_back(home, monkeypatch):
    def parts(*seconds_a_stretch):
        voice = piper.Piper(models.voice_file(home, "en_US-john-medium"))
        with monkeypatch.context() as patch:
            patch.setattr(piper, "time", Machine(*seconds_a_stretch))
            return len(list(voice.stream(SENTENCE)))

    assert parts(2.0) == 1
    assert parts(0.001, 0.001, 2.0) > 2


@pytest.mark.real
def test_a_voice_that_the_first_release_cut_is_cut_again(home, tmp_path):
    import onnx

    from jarvis.install import split_voice

    installed, voice = models.voice_file(home, "en_US-john-medium"), tmp_path / "voice.onnx"
    voice.symlink_to(installed)
    voice.with_suffix(".onnx.json").symlink_to(installed.with_suffix(".onnx.json"))
    (planner, vocoder), (old_planner, old_vocoder) = models.voice_halves(installed), models.voice_halves(voice)
    graph = onnx.load(planner).graph
    onnx.utils.extract_model(planner, old_planner, [given.name for given in graph.input], [graph.output[0].name], False)
    old_vocoder.symlink_to(vocoder)
    assert len(list(piper.Piper(voice).stream(SENTENCE))) == 1
    split_voice.renew(voice)
    assert [given.name for given in onnx.load(old_planner).graph.output][1:] == [split_voice.DURATIONS]
