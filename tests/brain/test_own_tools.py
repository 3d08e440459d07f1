"""Tools in the owner's own files, and routines that use them."""

import json
import os
import re
import textwrap
import threading

import pytest
from click.testing import CliRunner

from jarvis.cli.life import routines
from jarvis.core import files
from jarvis.core.client import Client
from jarvis.core.errors import JarvisError
from jarvis.core.turn import ToolCall
from jarvis.desktop import session
from jarvis.install.doctor import examine
from jarvis.life import errands
from jarvis.life.world import World
from jarvis.memory.routines import Routines
from jarvis.settings import Settings
from jarvis.testing.messages_server import Use, last_words
from jarvis.testing.sandbox import Sandbox
from jarvis.tools import own
from jarvis.tools.base import Context
from jarvis.tools.toolbox import Toolbox

HEAD = "from jarvis.tools import consent\nfrom jarvis.tools.base import Context, declare\n"
WATER = '''
def water_plants(context: Context, litres: int = 1) -> str:
    """Waters the plants."""
    with open(context.home.config / "watered", "a") as file:
        file.write("x")
    return f"{litres} litres."
'''
REFLEX = '[[reflex]]\nsay = "water the plants"\ntool = "water_plants"\n'


@pytest.fixture(autouse=True)
def patient_and_unlocked(monkeypatch):
    monkeypatch.setattr(own, "LOADING_SECONDS", 60)
    monkeypatch.setattr(session, "is_locked", lambda: False)


@pytest.fixture
def write(home):
    def write(text, name="garden.py"):
        files.replace(home.config / "tools" / name, HEAD + textwrap.dedent(text).lstrip("\n"))

    return write


def call(home, name, caller="terminal", settings=None, **arguments):
    return Toolbox(Context(home, Settings(**settings or {}), caller, turn="1")).call(ToolCall("1", name, arguments))


def test_a_file_adds_changes_and_removes_a_tool_with_no_restart(talk, cloud, write, home):
    def result():
        cloud.add(Use("water_plants", {"litres": 2}), "There.")
        talk("See to the garden")
        return last_words(cloud.requests[-1])

    assert "no tool" in result()
    write(WATER)
    assert result() == "2 litres." and "Waters the plants." in json.dumps(cloud.requests[-1]["tools"])
    write(WATER.replace("litres.", "quarts."))
    assert result() == "2 quarts."
    (home.config / "tools/garden.py").unlink()
    assert "no tool" in result()


def test_only_its_own_public_functions_that_take_a_context_are_tools(write, home):
    write(
        f"from jarvis.skills.clock.tools import current_datetime\n{WATER}\nalias = water_plants\ndef helper(a): ...\n"
    )
    write(WATER.replace("water_plants", "_private") + WATER.replace("water_plants", "prune"), "more.py")
    write("raise SystemExit", "_draft.py")
    os.symlink("nowhere", home.config / "tools/.#garden.py")
    tools, problems = own.load(home)
    assert [tool.name for tool in tools] == ["water_plants", "prune"] and not problems


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_with_postponed_annotations_loads(home, encoding):
    text = f"from __future__ import annotations\n{HEAD}{WATER}".replace("\n", "\r\n")
    files.replace(home.config / "tools/Garden tools.py", text.encode(encoding))
    assert call(home, "water_plants", litres=3).text == "3 litres."
    assert "arguments are wrong" in call(home, "water_plants", litres="lots").text


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("x = 1\ndef broken(:", "line 4 fails with SyntaxError"),
        ("import no_such_package", "line 3 fails with ModuleNotFoundError.*install"),
        ("import sys\nsys.exit(3)", "line 4 fails with SystemExit"),
        ("def a(context: Context) -> str: ...", "line 3: a needs a docstring"),
        ("def a(context: Context, b): 'A.'", "line 3: a needs a name and a type"),
        ("def a(context: Context, b: type(open)): 'A.'", "line 3: "),
        ("def météo(context: Context): 'A.'", "line 3: no model takes the name"),
        ("@declare('reads')\ndef a(b: int): 'A.'", "line 3: a needs `context: Context`"),
        ("def a(context): 'A.'", "has no tool"),
        ("def calculate(context: Context): 'A.'", "name is taken"),
        pytest.param("#" * 300_000, "reached its limit", id="huge"),
    ],
)
def test_a_broken_file_is_one_sentence_and_the_rest_work(write, home, text, complaint):
    write(text, "bad.py")
    write(WATER)
    [problem] = own.load(home).problems
    assert re.search(rf"bad\.py .*{complaint}", problem) and "\n" not in problem
    assert call(home, "water_plants").text == "1 litres." and call(home, "calculate", expression="1+1").text == "2"
    assert [finding.text for _, finding in examine(home, ["tools"])] == [problem, "Your own: water_plants."]


def test_a_broken_file_is_one_notice_until_it_breaks_anew(talk, write):
    def notice():
        talk("What time is it?")
        return talk.answer.notice

    write("1 / 0")
    assert "garden.py line 3" in notice() and not notice()
    write(WATER)
    assert not notice()
    write("1 / 0")
    assert "garden.py line 3" in notice()


@pytest.mark.real
def test_a_terminal_is_shown_the_notice_with_its_answer(write, home):
    write("1 / 0")
    with Sandbox(home, "real") as jarvis, jarvis.client.stream("ask", text="What time is it?", quiet=True) as events:
        [notice] = [event["text"] for event in events if event["type"] == "notice"]
    assert "garden.py line 3" in notice


def test_a_reflex_with_a_tool_of_yours_waits_for_no_mcp_server(talk, write, home):
    write(WATER)
    files.replace(home.config / "reflexes.toml", REFLEX)
    talk.configure("mcp.shed", command="true")
    assert talk("Water the plants") == "1 litres." and not (home.state / "mcp").exists()


def test_a_file_that_hangs_holds_up_only_itself_and_counts_once_it_has_loaded(write, home, monkeypatch):
    write(WATER)
    own.load(home)
    monkeypatch.setattr(own, "LOADING_SECONDS", 0)
    monkeypatch.setattr(own, "meeting", meeting := threading.Barrier(2), raising=False)
    write(
        f"from jarvis.tools.own import meeting\nmeeting.wait(); meeting.wait()\n{WATER.replace('water', 'feed')}",
        "b.py",
    )
    own.load(home)
    meeting.wait()
    tools, [problem] = own.load(home)
    assert [tool.name for tool in tools] == ["water_plants"] and "b.py line 4 is slow to load" in problem
    meeting.wait()
    own._loadings[home.config / "tools/b.py"].outcome.result()
    assert call(home, "feed_plants").text == "1 litres."


def test_a_file_that_anyone_can_change_is_not_run(write, home):
    write(WATER)
    (home.config / "tools/garden.py").chmod(0o666)
    assert own.load(home).tools == [] and "chmod" in own.load(home).problems[0]


@pytest.mark.parametrize(
    ("kind", "body", "text"),
    [
        ("def", "return None", "Done."),
        ("def", "return 0", "0"),
        ("def", "return {'é': [1]}", '{"é": [1]}'),
        ("async def", "return 'later'", "later"),
        ("def", "return {}['soil']", "garden.py line 5 fails with KeyError"),
        ("def", "raise SystemExit", "garden.py line 5 fails with SystemExit"),
    ],
)
def test_whatever_a_tool_returns_or_raises_comes_back_as_text(write, home, kind, body, text):
    write(f"{kind} dig(context: Context):\n    'Digs.'\n    {body}")
    result = call(home, "dig")
    assert text in result.text and result.is_error == ("fails" in text)


def test_it_can_ask_first_like_any_other(talk, cloud, write, home):
    write(
        WATER.replace("    with open", '    consent.require(context, litres, f"Pour {litres} litres")\n    with open')
    )
    cloud.add(Use("water_plants", {"litres": 9}), "")
    assert talk("See to the garden").endswith("Pour 9 litres?") and not (home.config / "watered").exists()
    assert talk("Yes") == "9 litres."


def test_an_undeclared_tool_runs_once_in_an_amended_request_and_not_at_a_locked_screen(
    talk, cloud, write, home, monkeypatch
):
    write(WATER)
    cloud.add(Use("water_plants"), "There.", Use("water_plants"), "There.")
    talk("See to the garden")
    talk("See to the garden, please", amends=talk.turn)
    monkeypatch.setattr(session, "is_locked", lambda: True)
    assert all("locked" in call(home, "water_plants", caller).text for caller in ("room", "browser"))
    assert (home.config / "watered").read_text() == "x"


def test_its_declaration_says_who_has_it(write, home):
    write(f"@declare('reads', background=('routine', 'inbox'), from_browser=False){WATER}")
    callers = ("room", "browser", "satellite", "routine", "mission", "inbox")
    assert [caller for caller in callers if not call(home, "water_plants", caller).is_error] == ["room", "routine"]
    write(f"@declare('reads', offered_if=lambda settings: settings.no_such_thing){WATER}")
    assert "no tool" in call(home, "water_plants").text


def test_a_routine_has_only_the_named_ones_even_at_a_locked_screen(write, home, monkeypatch):
    write(WATER + WATER.replace("water_plants", "prune"))
    named = {"life": {"routine_tools": ["water_*", "read_clipboard"]}, "rooms": {"tools": ["prune"]}}
    assert not call(home, "prune", "satellite", named).is_error
    monkeypatch.setattr(session, "is_locked", lambda: True)
    assert not call(home, "water_plants", "routine", named).is_error
    for tool, caller in [("prune", "routine"), ("read_clipboard", "routine"), ("water_plants", "mission")]:
        assert "not allowed" in call(home, tool, caller, named).text


def add_routine(text, action="ask"):
    return CliRunner().invoke(routines, ["add", "every day at 9", action, text], catch_exceptions=False).output


@pytest.mark.parametrize(
    ("action", "text", "reason"),
    [
        ("ask", "Water the plants", "may not use water_plants: add it to routine_tools"),
        ("ask", "If it is dry, use water_plants.", "may not use water_plants"),
        ("ask", "Use mcp__shed__open", "no tool called mcp__shed__open"),
        ("ask", "Lock the screen", "lock_screen is only for when you are there"),
        ("ask", "Tidy up", "run_command would ask for a yes"),
        ("mission", "Find the best time, then water_plants", "only for when you are there"),
    ],
)
def test_a_routine_that_could_never_run_is_refused(write, home, action, text, reason):
    write(WATER)
    tidy = '[[reflex]]\nsay = "tidy up"\ntool = "run_command"\narguments = { argv = ["rm", "junk"] }'
    files.replace(home.config / "reflexes.toml", REFLEX + tidy)
    with pytest.raises(JarvisError, match=reason):
        add_routine(text, action)
    assert not Routines(home).read().routines and not (home.config / "watered").exists()
    assert add_routine(text, "say").startswith("Added")
    files.replace(Routines(home).path, f"- every day at 9, {action}: {text}")
    assert any(re.search(f"line 1: .*{reason}", finding.text) for _, finding in examine(home, ["tools"]))


def test_once_its_tool_is_named_the_routine_is_added_and_runs_with_no_model(write, home):
    write(WATER)
    files.replace(home.config / "reflexes.toml", REFLEX)
    files.replace(home.settings_file, 'life.routine_tools = ["water_plants"]')
    assert add_routine("Water the plants").startswith("Added") and not (home.config / "watered").exists()
    assert errands._answer(World(home, Client(home)), "Water the plants") == "1 litres."


@pytest.mark.parametrize(
    "more", [{"text": "Water the plants"}, {"text": "See to the garden", "tools": ["water_plants"]}]
)
def test_the_model_hears_of_it_before_the_user_is_asked(talk, cloud, write, home, more):
    write(WATER)
    files.replace(home.config / "reflexes.toml", REFLEX)
    cloud.add(Use("add_routine", {"when": "every day at 9:00", "action": "ask", **more}), "I can't.")
    assert talk("Keep the garden green") == "I can't." and "routine_tools" in last_words(cloud.requests[-1])
