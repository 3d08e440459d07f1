"""What holds for the home, the weather and the calendar alike."""

import os
import subprocess
import sys
from contextlib import ExitStack
from datetime import date, timedelta

import pytest
from click.testing import CliRunner

from jarvis import settings
from jarvis.brain.reflex import Reflex
from jarvis.cli.verbs import jarvis
from jarvis.core import files, keys
from jarvis.core.client import Client
from jarvis.core.turn import ToolCall
from jarvis.desktop import session
from jarvis.install.doctor import examine
from jarvis.life import errands
from jarvis.life.world import World
from jarvis.memory.missed import Happening, Missed
from jarvis.services import remote
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.tools import own
from jarvis.tools.base import Context
from jarvis.tools.toolbox import Toolbox
from tests.services.calendars import DENTIST, ics
from tests.services.fakes import Canned

REQUESTS = {"home": "Turn off the lights", "weather": "What's the weather?", "calendars": "What's on tomorrow?"}
TOOLS = {
    "home": {"home_assistant", "list_home_devices", "play", "adjust_playing"},
    "weather": {"weather"},
    "calendars": {"list_events", "next_event", "add_event", "move_event", "cancel_event"},
}
OWN_WEATHER = '''
from jarvis.tools.base import Context

def weather(context: Context) -> str:
    """Look out of the window."""
    return "Fine."
'''
NOTHING_SET_UP = """
import sys
from jarvis.brain import mind
from jarvis.core.home import Home
from jarvis.daemon import daemon
from jarvis.install.doctor import examine
from jarvis.stages import stt
from tests.brain.conftest import Talk

mind.preload(home := Home.find())
stt.vocabulary.expected(home, [], ["en"])
assert not [*examine(home, ["home", "weather", "calendars"])]
for request in sys.argv[1:]:
    talk = Talk(home)
    talk(request)
    assert talk.calls == []
print(*sys.modules)
"""


def set_up(home, service, url):
    keys.save(home, "HOME_ASSISTANT_TOKEN", "token")
    values = {
        "home": {"url": url},
        "weather": {"place": "Paris", "forecast_url": url, "places_url": url},
        "calendars": {"work": {"source": url}},
    }
    settings.save_all(home, service, values[service])


def offered(home):
    return {tool.name for tool in Toolbox(Context(home, settings.load(home))).tools()}


def test_with_nothing_set_up_none_of_it_is_imported():
    environment = {**os.environ, "PYTHONPATH": os.getcwd()}
    command = [sys.executable, "-c", NOTHING_SET_UP, *REQUESTS.values()]
    modules = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout.split()
    theirs = ("jarvis.services", "jarvis.skills.calendar.sources", "jarvis.skills.weather.forecast")
    assert "jarvis.skills.weather.actions" in modules
    assert [name for name in modules if name.startswith((*theirs, "icalendar", "recurring_ical", "websockets"))] == []


@pytest.mark.parametrize("service", REQUESTS)
def test_with_no_model_he_says_how_to_connect_it(ask, service):
    assert f"run jarvis connect {service.removesuffix('s')}" in ask(REQUESTS[service])


@pytest.mark.parametrize("service", REQUESTS)
def test_its_tools_are_offered_only_once_it_is_set_up(home, service):
    before = offered(home)
    set_up(home, service, "http://127.0.0.1:1")
    assert offered(home) - before == TOOLS[service]


@pytest.mark.parametrize("service", REQUESTS)
@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        ("closed", b"", "can't be reached"),
        (None, b"", "not answering in time"),
        (401, b"", "refused"),
        (404, b"", "not at the address"),
        (503, b"", "a fault of its own"),
        (200, b"<html>Sign in to the Wi-Fi</html>", "can't read"),
        (200, b'{"results": 7}', "can't read"),
        (207, b"\xff\x00<", "can't read"),
    ],
)
def test_a_failing_service_gets_one_sentence_with_the_fix(ask, home, monkeypatch, service, status, body, cause):
    assert remote.PATIENCE_SECONDS < 5
    monkeypatch.setattr(remote, "PATIENCE_SECONDS", 60 if status else 0.2)
    with ExitStack() as running:
        set_up(home, service, running.enter_context(Canned(status, body)).url)
        if status == "closed":
            running.close()
        answer = ask(REQUESTS[service])
        assert cause in answer and ": " in answer and answer.count(".") == 1
        assert [finding for _, finding in examine(home, [service])] == [("FAIL", answer)]
        assert ask("What time is it?") == "It's 12:00."


@pytest.fixture
def a_full_day(ask, home, meteo, connect, tmp_path):
    connect("weather", "Paris")
    (tmp_path / "mine.ics").write_text(ics(DENTIST.replace("0326T09", "0325T15")))
    connect("calendar", str(tmp_path / "mine.ics"))
    for task, day in {"Post the form": 25, "Pay the rent": 20, "Pack": 30}.items():
        Todos(home).add(task, date(2027, 3, day))
    Timers(home).remind("call Anna", ask.now() + timedelta(hours=6), ask.now())
    Missed(home).add(Happening("1", ask.now(), "The report on herons is written."))


BRIEFING = (
    "Good morning. It's 13 degrees, with a clear sky. Today: a clear sky, with a high of 14 and a low of 10. "
    'Today: "Dentist" at 16:00. Due today: Post the form and call Anna at 18:00. Overdue: Pay the rent.'
)
MISSED = " While you were away: The report on herons is written."


def test_good_morning_gives_the_day_with_no_model(ask, a_full_day):
    assert ask("Good morning, Jarvis.") == BRIEFING + MISSED
    assert ask("Good morning") == BRIEFING


def test_good_morning_as_a_routine_does_not_quote_its_own_earlier_runs(ask, home, a_full_day):
    added = CliRunner().invoke(jarvis, ["routines", "add", "every weekday at 7:30", "ask", "good morning"])
    assert added.output.startswith("Added"), added.exception
    world = World(home, Client(home), ask.now)
    for number in "23":
        answer = errands._answer(world, "good morning")
        assert answer == BRIEFING + MISSED
        Missed(home).add(Happening(number, ask.now(), answer))


def test_good_morning_goes_on_past_a_service_that_is_down(ask, a_full_day, meteo):
    meteo.answer = lambda *_: (503, b"")
    answer = ask("Good morning")
    assert "The weather service reports a fault" in answer and "Dentist" in answer and "Pay the rent" in answer


def test_at_a_locked_screen_good_morning_gives_only_the_weather(ask, a_full_day, monkeypatch):
    monkeypatch.setattr(session, "is_locked", lambda: True)
    answer = ask("Good morning")
    assert "13 degrees" in answer and not any(word in answer for word in ("Dentist", "rent", "Anna", "herons"))


def test_the_weather_and_the_events_in_one_breath_are_both_told(ask, a_full_day):
    answer = ask("What's the weather and what's on today?")
    assert "13 degrees" in answer and "Dentist" in answer


def test_from_another_room_good_morning_still_gives_the_weather(ask, home, a_full_day):
    context = Context(home, settings.load(home), "satellite", "good morning", "1", now=ask.now)
    toolbox = Toolbox(context)
    answer = Reflex(context, "good morning").perform(lambda *call: toolbox.call(ToolCall("1", *call))).text
    assert "13 degrees" in answer and "Dentist" not in answer and "rent" not in answer


def test_good_morning_works_with_nothing_set_up(ask):
    assert ask("Good morning") == "Good morning. Nothing is due today."


def test_a_tool_of_the_owners_does_not_share_a_name_with_a_connected_one(home):
    files.replace(home.config / "tools/sky.py", OWN_WEATHER)
    assert [tool.name for tool in own.load(home).tools] == ["weather"]
    set_up(home, "weather", "http://127.0.0.1:1")
    tools, [problem] = own.load(home)
    assert tools == [] and "that name is taken" in problem
