from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from click.testing import CliRunner

from jarvis import settings
from jarvis.cli.verbs import jarvis
from jarvis.desktop import session
from jarvis.memory.conversation import Conversations
from tests.brain.conftest import Talk
from tests.services.calendars import CHOIR, DENTIST, HOLIDAY, PASSWORD, STANDUP, Radicale, serving
from tests.services.fakes import OpenMeteo


@pytest.fixture(scope="module")
def hass(tmp_path_factory):
    """While it runs, the module's tests and all that they start are in its network namespace."""
    from tests.services import real_home

    with real_home.running(tmp_path_factory.mktemp("hass")) as running:
        yield running


@pytest.fixture
def ask(home, monkeypatch):
    """The real brain with no key, on a Thursday noon in Paris. The clocks change on the Sunday after."""
    monkeypatch.setattr(session, "is_locked", lambda: False)
    for key, value in {"clock": "24", "units": "metric"}.items():
        settings.save(home, "locale", key, value)
    talk = Talk(home)
    talk.now = lambda: datetime(2027, 3, 25, 12, tzinfo=ZoneInfo("Europe/Paris")) + talk.later
    talk.log = Conversations(home, talk.now)
    return talk


@pytest.fixture
def connect():
    """Runs `jarvis connect`, and returns what it printed. A refusal is raised."""

    def run(*arguments, typed=""):
        return CliRunner().invoke(jarvis, ["connect", *arguments], input=typed, catch_exceptions=False).output

    return run


@pytest.fixture
def meteo(home):
    with OpenMeteo() as server:
        urls = {"forecast_url": f"{server.url}/v1/forecast", "places_url": f"{server.url}/v1/search"}
        settings.save_all(home, "weather", urls)
        yield server
    assert server.rejections == []


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = Radicale(tmp_path_factory.mktemp("radicale"))
    with serving(running.command, running.url):
        yield running


@pytest.fixture
def radicale(server, connect, monkeypatch):
    """Connected by the server's bare address, from which he has to find the calendar."""
    monkeypatch.setattr("jarvis.services.remote.PATIENCE_SECONDS", 60)
    server.http.delete("diary/")
    server.http.request("MKCALENDAR", "diary/").raise_for_status()
    for event in (DENTIST, CHOIR, STANDUP, HOLIDAY):
        server.put(event)
    assert "read and changed" in connect("calendar", server.url, "--user", "anna", typed=f"{PASSWORD}\n")
    return server


@pytest.fixture
def in_a_file(tmp_path, connect):
    def write(text, encoding="utf-8"):
        (tmp_path / "mine.ics").write_bytes(text.encode(encoding))
        connect("calendar", str(tmp_path / "mine.ics"))

    return write
