"""A real mpv on the real audio server, asked by voice."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from jarvis.audio.pcm import resample, to_signal
from jarvis.core import files
from jarvis.skills.music.listening import ListeningHistory
from jarvis.testing import until
from jarvis.testing.recording import RATE
from tests.music.files import tone, wav, write
from tests.music.servers import Site, feed, icecast

pytestmark = [pytest.mark.real, pytest.mark.recognition]


@pytest.fixture
def speaker(house):
    house.undo.callback(house.jarvis.client.call, "cancel", all=True)
    with house.room.record() as recording:
        yield recording


def hears(speaker, hertz):
    """Waits until that tone is all that the speaker plays, and returns its level."""

    def level():
        samples = speaker.samples(time.monotonic() - 0.5)
        spectrum = np.abs(np.fft.rfft(samples)) ** 2 if len(samples) > RATE // 4 else np.zeros(1)
        near = np.abs(np.arange(len(spectrum)) * RATE / max(len(samples), 1) - hertz) < 20
        return spectrum[near].sum() > 0.9 * spectrum.sum() > 0 and float(np.sqrt(np.mean(samples**2)))

    return until(lambda: time.sleep(0.1) or level(), f"a tone of {hertz} Hz")


def lists(house, line):
    files.replace(path := house.home.memory / "STATIONS.md", line)
    house.undo.callback(path.unlink)


def test_an_album_plays_is_lowered_while_he_listens_and_stops(house, speaker, tmp_path):
    for number, hertz in enumerate((440, 660), 1):
        write(tmp_path / f"{number}.wav", tone(hertz, 90), title=f"Part {number}", album="Morning Light", number=number)
    house.configure("music", folders=[str(tmp_path)])
    reply = house.answers("Hey Jarvis.", "Play the album Morning Light.")
    assert reply == "Playing the album Morning Light.", house.seen("heard", "text")
    until(lambda: (level := hears(speaker, 440)) > 0.1 and level, "its full level")
    house.jarvis.client.call("press")
    until(lambda: hears(speaker, 440) < 0.03, "it to be lowered")
    house.rest()
    house.answers("Hey Jarvis.", "Next track.")
    until(lambda: hears(speaker, 660) > 0.1, "its full level")
    house.answers("Hey Jarvis.", "Stop.")
    speaker.wait_for_silence(time.monotonic())
    until(lambda: not house.jarvis.client.call("jobs")["jobs"], "the player to end")


def test_a_stream_from_icecast_plays(house, speaker, tmp_path):
    with icecast(tmp_path, write(tmp_path / "live.wav", tone(550, 10))) as address:
        lists(house, f"- Harbour Radio: {address}")
        assert house.answers("Hey Jarvis.", "Turn on the radio.") == "Playing Harbour Radio."
        hears(speaker, 550)


def test_an_episode_goes_on_after_a_restart(house, speaker):
    with Site() as site:
        sound = site.serve("/1.wav", wav(np.concatenate([tone(440, 60), tone(880, 200)])))
        lists(house, f"- Deep Water: {site.serve('/feed', feed(('Whales', sound, 1)))}")
        house.answers("Hey Jarvis.", "Play the latest episode of Deep Water.")
        hears(speaker, 440)
        list(house.jarvis.client.stream("ask", text="skip forward 90 seconds", quiet=True))
        until(lambda: ListeningHistory(house.home).read()[0].seconds > 60)
        house.restart()
        speaker.wait_for_silence(time.monotonic())
        house.listens_to("room.monitor")
        assert house.answers("Hey Jarvis.", "Continue the podcast.") == "Going on with Deep Water: Whales"
        assert ListeningHistory(house.home).read()[0].seconds > 60
        hears(speaker, 880)


@contextmanager
def fed_back(house, folder):
    """All that the speaker plays reaches the microphone, at its own level."""
    np.save(folder / "response.npy", np.ones(1))
    argv = [sys.executable, "-P", Path(__file__).parents[2] / "bench/loudspeaker.py", folder / "response.npy"]
    with subprocess.Popen(argv, env=house.room.environment, stdout=subprocess.PIPE, process_group=0) as air:
        try:
            assert air.stdout.readline()
            yield
        finally:
            os.killpg(air.pid, signal.SIGKILL)


@pytest.mark.servers("pulseaudio", "pipewire")
def test_his_radio_fed_back_as_loud_as_the_user_is_no_request_and_the_user_is_heard(house, speaker, tmp_path):
    def said(*sentences):
        return to_signal(resample(*house.voice(*sentences), RATE))

    talk = said("The tide came in slowly over the long grey sands, and the gulls went home.")
    programme = np.concatenate([talk, said("Hey Jarvis.", "Set a timer for ten minutes."), talk[: 2 * RATE]])
    with Site() as site, fed_back(house, tmp_path):
        lists(house, f"- Talk: {site.serve('/live', wav(np.concatenate([programme, np.tile(talk, 30)])))}")
        list(house.jarvis.client.stream("ask", text="turn on the radio", quiet=True))
        house.jarvis.wait_for("done")
        house.let_pass(len(programme) / RATE + 1)
        assert "listening" not in house.seen("state", "state")
        house.answers("Hey Jarvis.", "What time is it?")
        assert [text.lower().strip("?.") for text in house.seen("heard", "text")][1:] == ["what time is it"]
