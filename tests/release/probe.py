"""Runs on a release and on today's code alike: `probe.py JOB` prints what it finds, as JSON."""

import inspect
import json
import subprocess
import sys
from pkgutil import resolve_name

import click
from fastapi.testclient import TestClient

import jarvis
from jarvis import settings
from jarvis.cli.verbs import jarvis as verbs
from jarvis.core import files, keys, soul
from jarvis.core.home import Home
from jarvis.core.turn import ToolCall
from jarvis.daemon import requests
from jarvis.faces.web import access, app
from jarvis.memory.missed import Happening, Missed
from jarvis.settings.web import Web
from jarvis.testing import Sandbox
from jarvis.tools import table
from jarvis.tools.base import Context, local_now
from jarvis.tools.toolbox import Toolbox

PUBLIC = {
    "jarvis.testing": "Sandbox until",
    "jarvis.testing:Sandbox": "script open_gate wake speak ask command configure wait_for state spoken requests",
    "jarvis.testing.brain": "wait_for run fail babble crash",
    "jarvis.testing.pulse": "PulseRoom",
    "jarvis.core.home": "Home",
    "jarvis.core.home:Home": "find under",
    "jarvis.core.turn": "ToolCall ToolResult",
    "jarvis.tools.base": "Context ToolError Refused",
    "jarvis.tools.table": "TABLE",
    "jarvis.tools.toolbox": "Toolbox",
    "jarvis.tools.toolbox:Toolbox": "call",
    "jarvis.tools.undo": "undoable",
    "jarvis.memory.matching": "Unclear",
    "jarvis.memory.sheet": "editing",
}
home = Home.find()


def call(name, **arguments):
    result = Toolbox(Context(home, settings.load(home))).call(ToolCall("1", name, arguments))
    assert not result.is_error, result.text
    return result.text


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-P", "-m", "jarvis", *arguments], capture_output=True, check=True
    ).stdout.decode()


def parameters(thing):
    """Each one's name, and whether it may be left out."""
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return [[str(thing("a sentence")), False]]
    if not callable(thing):
        return []
    found = inspect.signature(thing).parameters.values()
    return [[each.name, each.default is not each.empty] for each in found]


def flags(path, verb):
    yield path
    for parameter in verb.params:
        is_option = isinstance(parameter, click.Option)
        for name in (*parameter.opts, *parameter.secondary_opts) if is_option else ("ARGUMENT",):
            yield f"{path} {name}"
            yield from (f"{path} {name}={choice}" for choice in getattr(parameter.type, "choices", ()))
    for name in verb.list_commands(None) if isinstance(verb, click.Group) else ():
        yield from flags(f"{path} {name}", verb.get_command(None, name))


def surface():
    paths = app.build(home, Web()).openapi()["paths"]
    operations = [
        f"{op} {field}"
        for model in requests.AnyRequest.__args__
        for op in model.model_fields["op"].annotation.__args__
        for field in model.model_fields
    ]
    return {
        "file": jarvis.__file__,
        "verbs": list(flags("jarvis", verbs)),
        "operations": operations,
        "routes": [f"{method} {path}" for path, methods in paths.items() for method in methods],
        "tools": [
            f"{name} {key}" for name, tool in table.built_in().items() for key in ("", *tool.schema["properties"])
        ],
        "settings": [f"{name}.{key}" for name, section in settings.Settings().model_dump().items() for key in section],
        "names": {
            f"{owner} {name}": parameters(getattr(resolve_name(owner), name))
            for owner, names in PUBLIC.items()
            for name in names.split()
        },
    }


def fill():
    files.replace(home.soul_file, soul.DEFAULT + "- address: captain\n")
    files.replace(home.config / "reflexes.toml", 'version = 1\n[[reflex]]\nsay = ["ahoy"]\nreply = "Ahoy yourself."\n')
    settings.save(home, "ears", "followup_seconds", 4)
    keys.save(home, "LOCAL_API_KEY", "sesame")
    with Sandbox(home, brain="real") as running:
        for request in ("add crème fraîche to my list", "remember that the boat is called Heron", "what time is it"):
            running.ask(request)
    call("add_todo", task="Pay the mooring", due_date="2031-03-01", priority="high")
    call("add_todo", task="Oil the winch")
    call("update_todo", todo="winch", status="completed")
    call("create_note", title="Knots", content="A bowline makes a fixed loop.")
    call("set_timer", seconds=80_000, label="varnish")
    call("set_reminder", text="Check the bilge", when="2031-03-02T07:00", repeat="weekly")
    call("add_todo", task="Buy a parrot")
    command("routines", "add", "daily 07:30", "say", "Hoist the flag")
    Missed(home).add(Happening("tide", local_now(), "The tide table was filed."))
    return read()


def web_client():
    headers = {"authorization": f"Bearer {access.token(home)}"}
    return TestClient(app.build(home, Web()), base_url=f"http://127.0.0.1:{Web().port}", headers=headers)


def read():
    web = web_client()
    return {
        "token": access.token(home),
        "address": soul.load(home).address,
        "followup_seconds": settings.load(home).ears.followup_seconds,
        "keys": keys.load(home),
        "transcript": json.loads(command("transcript", "--json")),
        **{path: web.get(f"/api/{path}").raise_for_status().json() for path in ("todos", "memories", "conversation")},
    }


def use():
    said = [
        call("search_notes", query="bowline"),
        call("list_timers"),
        command("routines"),
        command("missed"),
        call("undo"),
    ]
    with Sandbox(home, brain="real") as running:
        return [*said, running.ask("ahoy"), running.ask("what's on my list")]


def fill_more():
    """With what the first release lacked."""
    call("set_alarm", when="06:30", days=["mon", "fri"], label="swim")
    call("set_alarm", when="2031-03-03T05:15")
    call("set_alarm", when="21:45", days=["sat", "sun"], label="pills")
    call("change_timer", action="skip", which="pills")
    call("set_timer", seconds=600, label="bread")
    call("change_timer", action="pause", which="bread")
    call("add_to_list", list="shopping", items=["eggs", "rope"])
    call("add_to_list", list="Boat kit", items=["flares"])
    call("update_todo", todo="eggs", status="completed")
    event = "UID:1\nSUMMARY:Regatta\nDTSTART:20310305T100000\nDTEND:20310305T120000"
    files.replace(
        calendar := home.config / "club.ics", f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n"
    )
    command("connect", "calendar", str(calendar), "--name", "club")
    return read_more()


def read_more():
    paths = ("timers", "lists", "todos")
    return {path: web_client().get(f"/api/{path}").raise_for_status().json() for path in paths}


def use_more():
    with Sandbox(home, brain="real") as running:
        said = [running.ask(request) for request in ("what alarms do I have", "what's on my shopping list")]
    return [*said, call("list_events", when="2031-03-05")]


print(json.dumps(globals()[sys.argv[1]]()))
