"""Real models on a real audio server. A module's tests share one daemon, and each leaves the room as it found it."""

import os
import re
import time
import wave
from contextlib import ExitStack, suppress
from functools import cache
from itertools import dropwhile
from pathlib import Path
from subprocess import CalledProcessError

import numpy as np
import pytest

from jarvis.audio.pcm import to_samples
from jarvis.core import files, models
from jarvis.core.home import Home
from jarvis.memory.missed import Missed
from jarvis.speech.recognizer import Expected, text_of
from jarvis.testing import Sandbox, until
from jarvis.testing.messages_server import MessagesServer
from jarvis.testing.pulse import PulseRoom
from jarvis.testing.recording import RATE

MODELS = Home.find().models
RECORDINGS = Path(__file__).parents[3] / "shared/audio"
SETTINGS = "[conversation]\nmine_facts = false\n[ears]\nfollowup_seconds = 1\n"
LONGEST_CUE_SECONDS = 0.3
STORY = "The tide came in slowly over the long grey sands, and the gulls went home. " * 40


@cache
def spoken(text):
    """Another voice than his own, and the same samples in every run."""
    from piper import PiperVoice, SynthesisConfig

    voice = PiperVoice.load(models.voice_file(Home.under(Path(), MODELS), "en_US-ljspeech-medium"))
    chunks = voice.synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0))
    return np.concatenate([chunk.audio_int16_array // 2 for chunk in chunks]), voice.config.sample_rate


def read_clip(name):
    with wave.open(str(RECORDINGS / f"{name}.wav")) as clip:
        return np.frombuffer(clip.readframes(clip.getnframes()), np.int16)


@cache
def recognizer():
    """The judge of what he said. Whisper base makes "3rd of 1st" of half of his "thirty-first"s."""
    from jarvis.speech.parakeet import Parakeet

    return Parakeet(models.parakeet_folder(Home.under(Path(), MODELS)))


class House:
    """Jarvis, his room and his model server. Whatever is put on `undo` is undone when the test ends."""

    def __init__(self, root, room, model):
        self.home, self.room, self.model, self.undo = Home.under(root, MODELS), room, model, ExitStack()
        files.replace(self.home.settings_file, SETTINGS)
        no_bus = f"unix:path={root}/no-bus"
        self.jarvis = Sandbox(self.home, fakes=False)
        self.jarvis.environment = {
            **{
                name: self.jarvis.environment[name] for name in ("PATH", "JARVIS_HOME", "JARVIS_MODELS", "JARVIS_PULSE")
            },
            **dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "TMPDIR"), str(files.make_folder(root / "outside"))),
            **dict.fromkeys(("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"), no_bus),
            **({"TZ": os.environ["TZ"]} if "TZ" in os.environ else {}),
            **room.variables,
            "ANTHROPIC_BASE_URL": model.url,
        }
        self._first_event = 0

    def begin(self):
        self.jarvis.client.call("dismiss")
        self.jarvis.client.call("reset")
        Missed(self.home).take()
        self.rest()
        self.listens_to("room.monitor")
        until(lambda: not self.status["problems"], "him to be well")
        self.rest()  # The last test's silent microphone may have been reported only just now.
        self._first_event = len(self.jarvis.events)

    def rest(self):
        self.jarvis.client.call("cancel")
        until(lambda: self.jarvis.state == "idle", "idle")
        mark = f"mark {time.monotonic()}"  # Once this has come round, so has every event before it.
        self.jarvis.client.call("publish", type="notice", text=mark)
        self.jarvis.wait_for("notice", text=mark)

    @property
    def status(self):
        return self.jarvis.client.call("status")

    def seen(self, kind, field):
        """That field of each such event since the test began."""
        found = [event[field] for event in self.jarvis.events[self._first_event :] if event["type"] == kind]
        return [value for value in found if not str(value).startswith("mark ")]

    def configure(self, section, **values):
        self.undo.callback(self._forget_settings)
        self.jarvis.configure(section, **values)

    def _forget_settings(self):
        self.rest()
        files.replace(self.home.settings_file, SETTINGS)
        self.jarvis.client.call("reload")

    def give_key(self, key="sk-ant-for-the-room"):
        files.replace(self.home.keys_file, f"ANTHROPIC_API_KEY={key}\n")
        self.undo.callback(self.home.keys_file.unlink, missing_ok=True)

    def voice(self, *sentences):
        """The samples and their rate."""
        return np.concatenate([spoken(text)[0] for text in sentences]), spoken(sentences[0])[1]

    def say(self, *sentences, sink="room"):
        self.room.play(*self.voice(*sentences), sink=sink)

    def hear(self, *clips, gap_seconds=0.3):
        """Plays clips as one stream, so that a busy machine can't stretch the gap between them."""
        gap = np.zeros(round(gap_seconds * RATE), np.int16)
        self.room.play(np.concatenate([part for clip in clips for part in (clip, gap)]))

    def wakes(self, sink="room"):
        """Says the wake word once, and sees the ear open."""
        self.say("Hey Jarvis.", sink=sink)
        self.jarvis.wait_for("state", state="listening")
        self.rest()

    def answers(self, *sentences):
        """Returns the reply, once it is over."""
        self.say(*sentences)
        turn = self.jarvis.wait_for("done", outcome="finished")["turn"]
        return "".join(e["text"] for e in self.jarvis.events if e["type"] == "clause" and e["turn"] == turn)

    def tell_a_story(self):
        """He talks for minutes, unless he is stopped."""
        self.undo.enter_context(self.jarvis.client.stream("say", text=STORY))
        self.jarvis.wait_for("playing")

    def play_on(self, samples, sink):
        """Another application's sound, until the test ends or the player is killed."""
        player = self.room.play(samples, sink=sink, wait=False, loop=True)
        self.undo.callback(player.wait)
        self.undo.callback(player.kill)
        return player

    def restart(self):
        self.jarvis.stop()
        self.jarvis.start()

    def let_pass(self, seconds):
        """Time in the room, for seeing that something does not happen."""
        self.room.play(np.zeros(round(seconds * RATE)))

    def words(self, recording, start=0.0):
        """What a recording says, in lower case."""
        recording.wait_for_silence(time.monotonic(), 0.3)
        sounds = list(dropwhile(lambda sound: sound[1] - sound[0] < LONGEST_CUE_SECONDS, recording.sounds(start)))
        assert sounds, "he said nothing"
        samples = recording.samples(max(start, sounds[0][0] - 0.3), sounds[-1][1] + 0.3)
        return text_of(recognizer().recognize(to_samples(samples), ["en"], Expected(), lambda: True)).lower()

    def stop_audio_server(self):
        """Returns what starts it again."""
        self.room.stop()
        start = cache(self.room.start)
        self.undo.callback(start)
        return start

    def plug_speaker(self, name):
        """Returns what unplugs it."""
        return self._unplugger(self.room.add_sink(name))

    def plug_microphone(self, name, hears="room"):
        return self._unplugger(
            self.room.pactl("load-module", "module-remap-source", f"master={hears}.monitor", f"source_name={name}")
        )

    def _unplugger(self, module):
        unplug = cache(lambda: self.room.pactl("unload-module", module))
        self.undo.callback(unplug)
        return unplug

    def make_default(self, noun, name):
        def took():
            with suppress(CalledProcessError):  # PipeWire lists a device a moment after it is loaded.
                self.room.pactl(f"set-default-{noun}", name)
                return self.room.pactl(f"get-default-{noun}") == name

        until(took, f"{name} to be the default")

    def _uses(self, streams, devices):
        """The devices on which the server sees a stream of the audio process."""
        pid = self.jarvis.group("audio").id
        blocks = re.split(r"\n\n", self.room.pactl("list", streams))
        used = [re.search(r"\t(?:Source|Sink): (\d+)", block)[1] for block in blocks if f'.id = "{pid}"' in block]
        names = dict(line.split("\t")[:2] for line in self.room.pactl("list", "short", devices).splitlines())
        return [names.get(index) for index in used]

    @property
    def microphones(self):
        return self._uses("source-outputs", "sources")

    @property
    def speakers(self):
        return self._uses("sink-inputs", "sinks")

    def listens_to(self, *names):
        until(lambda: self.microphones == list(names), f"him to listen to {names}")


def pytest_generate_tests(metafunc):
    metafunc.parametrize("running", ["pulseaudio", "pipewire", "pipewire-alsa"], indirect=True, scope="module")


def pytest_collection_modifyitems(items):
    """A test runs on the servers that its `servers` mark names, or else on those in its module's SERVERS."""

    def is_wanted(item):
        server = getattr(item, "callspec", None) and item.callspec.params.get("running")
        mark = item.get_closest_marker("servers")
        return not server or server in (mark.args if mark else getattr(item.module, "SERVERS", ["pulseaudio"]))

    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="module")
def running(request, tmp_path_factory):
    with PulseRoom(request.param) as room, MessagesServer() as model:
        house = House(tmp_path_factory.mktemp("house"), room, model)
        with house.jarvis:
            yield house


@pytest.fixture
def house(running):
    running.begin()
    with running.undo:
        yield running
    running.make_default("sink", "speaker")
    running.make_default("source", "room.monitor")


@pytest.fixture
def recordings():
    if not RECORDINGS.is_dir():
        pytest.skip("the recordings of people are not in ../shared/audio")
    return RECORDINGS


@pytest.fixture
def clip(recordings):
    """Reads a person's recording, by name."""
    return read_clip
