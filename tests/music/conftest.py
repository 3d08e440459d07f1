"""A household with music. Its mpv is real, and plays into nothing."""

import os
import shutil
from datetime import UTC, datetime

import pytest

from jarvis import settings
from jarvis.core import files
from jarvis.core.home import Home
from jarvis.desktop.mpv import Mpv
from jarvis.skills.music.library import Library
from jarvis.testing import Sandbox, until
from jarvis.testing.household import Household
from jarvis.tools.base import Context
from jarvis.tools.toolbox import Toolbox, ToolCall
from tests.music.files import write
from tests.music.servers import Site

ALBUMS = {
    ("Miles Davis", "Kind of Blue", "Jazz"): ["So What", "Freddie Freeloader", "Blue in Green"],
    ("Joni Mitchell", "Blue", "Folk"): ["All I Want", "Blue", "A Case of You", "River"],
    ("Nina Simone", "Pastel Blues", "Jazz; Soul"): ["Be My Husband", "Sinnerman (Remastered 2006)"],
    ("AC/DC", "Back in Black", "Rock"): ["Hells Bells", "Back in Black"],
    ("Björk", "Debut", "Electronic"): ["Human Behaviour", "Come to Me"],
    ("Blink-182", "Dude Ranch", "Punk"): ["Dammit"],
    ("Leon Bridges", "Coming Home", "Soul"): ["River"],
    ("The Beatles", "Help!", "Rock"): ["Yesterday", "Tomorrow Never Knows", "The Lights"],
    ("Queen", "Jazz", "Rock"): ["Don't Stop Me Now"],
    ("Ben E. King", "Seven Letters", "Soul"): ["Stand by Me"],
    ("U2", "War", "Rock"): ["40"],
    ("Def Leppard", "Hysteria", "Rock"): ["Animal"],
    ("John Coltrane Quartet", "Ballads", "Jazz"): ["Say It"],
    ("Ludwig van Beethoven", "Symphonies", "Classical"): ["Symphony No. 5"],
    ("Édith Piaf", "L'Hymne à l'amour", "Chanson"): ["La Vie en rose", "Sous le ciel de Paris"],
}


def fill(home, folder, signal=()):
    for (artist, album, genre), titles in ALBUMS.items():
        for number, title in enumerate(titles, 1):
            path = folder / album / f"{title}.wav"
            write(path, signal, title=title, artist=artist, album=album, genre=genre, number=number)
    files.replace(
        folder / "Road Trip.m3u", "\ufeff#EXTM3U\r\nWar\\40.wav\r\ngone.wav\r\nJazz/Don't Stop Me Now.wav\r\n"
    )
    settings.save(home, "music", "folders", [str(folder)])
    Library.of(home, settings.load(home)).refresh()


class Listener(Household):
    """For whom things really play."""

    def _call(self, context, name, arguments):
        self.calls.append((name, arguments))
        return Toolbox(context).call(ToolCall("call", name, arguments))

    def use(self, tool, **arguments):
        """As a model would."""
        context = Context(self.home, settings.load(self.home), "browser", now=lambda: datetime.now(UTC))
        return Toolbox(context).call(ToolCall("call", tool, arguments))

    def get(self, name):
        with Mpv(self.home.run) as mpv:
            return mpv.get(name)

    @property
    def queue(self):
        return [os.path.basename(entry["filename"]).removesuffix(".wav") for entry in self.get("playlist")]

    @property
    def is_silent(self):
        if mpv := Mpv.running(self.home.run):
            with mpv:
                return False
        return True

    def lists(self, text):
        files.replace(self.home.memory / "STATIONS.md", text)


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    if not (mpv := shutil.which("mpv")):
        pytest.skip("mpv is not installed")
    root = tmp_path_factory.mktemp("listening")
    files.replace(root / "bin/mpv", f'#!/bin/sh\nexec {mpv} "$@" --ao=null\n')
    (root / "bin/mpv").chmod(0o700)
    fill(home := Home.under(root / "home"), root / "music", [0.1] * 16_000 * 40)
    nowhere = dict.fromkeys(("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"), f"unix:path={root}/no-bus")
    nowhere |= {"PULSE_SERVER": f"unix:{root}/no-server", "XDG_RUNTIME_DIR": str(root)}
    with Sandbox(home, "real", {"PATH": f"{root}/bin:{os.environ['PATH']}", **nowhere}) as jarvis:
        jarvis.music = root / "music"
        yield jarvis


@pytest.fixture
def house(daemon):
    kept = daemon.home.settings_file.read_text()
    yield (listener := Listener(daemon.home))
    daemon.client.call("cancel", all=True)
    until(lambda: listener.is_silent, "the player to end")
    files.replace(daemon.home.settings_file, kept)
    for path in (daemon.home.memory / "STATIONS.md", daemon.home.state / "listening.json"):
        path.unlink(missing_ok=True)


@pytest.fixture
def site():
    with Site() as served:
        yield served
