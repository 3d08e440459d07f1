import json
import stat
from dataclasses import replace
from pathlib import Path

import pytest

from jarvis.core.turn import ToolCall
from jarvis.desktop import session
from jarvis.memory import failures
from jarvis.settings import Settings
from jarvis.tools import permissions, table
from jarvis.tools.base import Context, Tool, declare, tool

EVERY_TOOL = [name for name, found in table.built_in().items() if found.declaration.offered_if(Settings())]
READING = {"calculate", "current_datetime", "list_todos", "list_timers", "search_notes", "recall_memory",
           "list_memories", "list_notes", "search_knowledge"}  # fmt: skip
BACKGROUND = {
    "mission": READING,
    "inbox": set(),
    "round": {"current_datetime", "list_todos", "battery", "network"},
    "dream": {"calculate", "current_datetime", "recall_memory", "search_knowledge"},
    "mining": {"recall_memory", "save_memory"},
    "routine": READING | {"add_todo", "create_note", "set_timer", "set_reminder", "media", "set_volume", "battery",
                          "set_brightness", "do_not_disturb", "network", "run_command", "list_routines",
                          "list_missions", "convert_units", "what_was_missed", "tell_memories", "play",
                          "due_and_missed", "read_list", "name_lists", "find_on_list", "split_bill", "scale_measure"},
}  # fmt: skip
TIME = {"current_datetime", "set_timer", "set_reminder", "list_timers", "cancel_timer", "snooze_timer", "set_alarm",
        "change_timer", "stopwatch"}  # fmt: skip
ROOMS = TIME | {"add_todo", "add_to_list", "list_todos", "read_list", "name_lists", "find_on_list", "update_todo",
                "delete_todo", "clear_completed", "clear_list", "rename_list", "calculate", "convert_units",
                "split_bill", "scale_measure", "draw_numbers", "take_back"}  # fmt: skip


@pytest.fixture
def ran(monkeypatch):
    """Every built-in tool only notes that it ran, so that a hole in the permissions could harm nothing."""
    names = []
    spies = {
        name: replace(real, run=lambda *_, name=name: names.append(name) or "Done.")
        for name, real in table.built_in().items()
    }
    monkeypatch.setattr(table, "built_in", lambda: spies)
    return names


def test_a_typed_function_with_a_docstring_is_a_tool(he):
    def greet(context: Context, name: str, times: int = 1) -> str:
        """Say
        hello."""
        return f"Hello {name}! " * times

    made = tool(greet)
    assert (made.name, made.description) == ("greet", "Say hello.")
    assert made.schema == {
        "type": "object",
        "properties": {"name": {"type": "string"}, "times": {"type": "integer", "default": 1}},
        "required": ["name"],
        "additionalProperties": False,
    }
    toolbox = he.toolbox("inbox", extra=[made])
    assert toolbox.call(ToolCall("1", "greet", {"name": "Jo", "times": None})).text == "Hello Jo! "


def test_the_model_sees_the_same_tools_by_voice_and_by_terminal_locked_or_not(he):
    spoken = he.toolbox("room").tools()
    he.screen_locked = True
    assert spoken == he.toolbox("terminal").tools()
    assert [found.name for found in spoken] == [
        name for name in EVERY_TOOL if table.built_in()[name].declaration.for_model is True
    ]


def test_a_tool_that_declares_nothing_is_the_users_alone_and_stays_on_the_phone_at_a_locked_screen(he, monkeypatch):
    def wave(context: Context) -> str:
        """Wave."""
        return "Hello."

    monkeypatch.setattr(table, "TABLE", (*table.TABLE, wave))
    callers = ["room", "terminal", "browser", *BACKGROUND]
    assert [caller for caller in callers if not he.attempt("wave", caller=caller).is_error] == callers[:3]
    he.screen_locked = True
    assert [caller for caller in callers if not he.attempt("wave", caller=caller).is_error] == ["browser"]


def test_a_tool_is_hidden_until_its_service_is_set_up(he, monkeypatch):
    @declare("reads", offered_if=lambda settings: settings.commands.allow)
    def wave(context: Context) -> str:
        """Wave."""
        return "Hello."

    monkeypatch.setattr(table, "TABLE", (wave,))
    assert he.toolbox().tools() == [] and "no tool called" in he.cannot("wave")
    assert he.toolbox(settings=Settings(commands={"allow": ["ls"]})).tools() == [tool(wave)]


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("add_todos", {"task": "x"}, "no tool called add_todos"),
        ("add_todo", {}, "task: Field required"),
        ("add_todo", {"task": "x", "priority": "enormous"}, "priority"),
        ("add_todo", {"task": "x", "colour": "red"}, "colour"),
        ("add_todo", ["x"], "not a JSON object"),
        ("add_todo", {"task": "x" * 501}, "500 characters"),
        ("add_todo", {"task": " \n"}, "empty"),
    ],
)
def test_a_bad_call_names_its_cause_and_changes_nothing(he, name, arguments, cause):
    result = he.toolbox().call(ToolCall("1", name, arguments))
    assert result.is_error and cause in result.text
    assert he.does("list_todos") == "The list has no such items."
    assert [line["outcome"] for line in he.trace()] == ["error", "ok"]


def test_a_tool_that_breaks_is_an_error_and_a_failure_to_learn_from(he):
    broken = Tool("broken", "", {}, lambda *_: {}["key"])
    result = he.toolbox(extra=[broken]).call(ToolCall("1", "broken", {}))
    assert result.is_error and "KeyError" in result.text
    [failure] = failures.pending(he.home)
    assert "broken failed" in failure


def test_questions_refusals_and_background_errors_are_not_failures(he):
    he.cannot("add_todo", task="x", due_date="soonish")
    he.cannot("look_at_screen", caller="browser")
    he.cannot("calculate", caller="mission", expression="1/0")
    assert failures.pending(he.home) == []


def test_the_black_box_keeps_its_format_and_is_private(he):
    he.does("calculate", expression="2+2")
    frozen = json.loads((Path(__file__).parents[1] / "fixtures/formats/trace-1.jsonl").read_text())
    assert [line | {"ms": 0} for line in he.trace()] == [frozen]
    assert stat.S_IMODE((he.home.memory / "trace/2027-03-25.log").stat().st_mode) == 0o600


def test_a_call_to_the_machine_is_in_the_black_box_before_it_could_be_killed(he):
    peek = Tool("run_command", "", {}, lambda *_: he.trace()[-1]["outcome"], declare("acts"))
    assert he.toolbox(extra=[peek]).call(ToolCall("1", "run_command", {})).text == "started"


def test_a_result_survives_a_black_box_that_cannot_be_written(he):
    he.home.memory.mkdir(parents=True)
    (he.home.memory / "trace").write_text("in the way")
    assert he.does("calculate", expression="2+2") == "4"


def test_a_huge_result_is_cut(he):
    flood = Tool("flood", "", {}, lambda *_: "x" * 100_000)
    assert he.toolbox(extra=[flood]).call(ToolCall("1", "flood", {})).text == "x" * 32_000 + "\n[The rest is cut.]"


@pytest.mark.parametrize(
    ("caller", "allowed"),
    [*BACKGROUND.items(), ("browser", set(EVERY_TOOL) - {"look_at_screen", "read_selection"}), ("satellite", ROOMS)],
)
def test_each_caller_runs_only_its_own_tools_and_every_other_try_is_refused_and_logged(he, ran, caller, allowed):
    toolbox = he.toolbox(caller, said="look at my screen")
    for name in EVERY_TOOL:
        toolbox.call(ToolCall("1", name, {}))
    assert set(ran) == {found.name for found in toolbox.tools(for_reflexes=True)} == allowed
    assert {line["tool"] for line in he.trace() if line["outcome"] == "refused"} == set(EVERY_TOOL) - allowed


@pytest.mark.parametrize("caller", BACKGROUND)
def test_background_work_reaches_no_mcp_server(he, caller):
    assert "not allowed" in he.cannot("mcp__lights__switch", caller=caller)


def test_a_dream_leaves_the_memory_folder_untouched(he):
    he.does("recall_memory", caller="dream", query="tea")
    he.cannot("calculate", caller="dream", expression="1/0")
    he.cannot("save_memory", caller="dream", content="x")
    assert not he.home.memory.exists()
    assert len(he.trace()) == 3


@pytest.mark.parametrize("caller", ["room", "terminal"])
def test_at_a_locked_screen_only_time_timers_media_and_dice_work(he, ran, caller):
    he.screen_locked = True
    answers = {name: he.attempt(name, caller=caller).text for name in EVERY_TOOL}
    assert set(ran) == TIME | {"stop_listening", "media", "set_volume", "adjust_playing", "draw_numbers"}
    assert all("unlock" in answer for name, answer in answers.items() if name not in ran)


def test_the_phone_keeps_the_lists_but_not_the_machine_behind_a_locked_screen(he, ran):
    he.screen_locked = True
    for name in ("list_todos", "recall_memory", "run_command", "read_clipboard", "launch_application"):
        he.attempt(name, caller="browser")
    assert ran == ["list_todos", "recall_memory"]


def test_locking_the_screen_takes_effect_within_the_same_turn(he, ran):
    toolbox = he.toolbox()
    toolbox.call(ToolCall("1", "lock_screen", {}))
    he.screen_locked = True
    assert toolbox.call(ToolCall("2", "list_todos", {})).is_error


def test_a_timer_never_waits_for_the_lock_check(he, monkeypatch):
    monkeypatch.setattr(session, "is_locked", lambda: 1 / 0)
    he.does("set_timer", seconds=5)


def test_background_work_writes_only_in_its_own_folders(he, home):
    def write(context: Context, path: Path) -> str:
        """Pretend to write."""
        return str(permissions.writable(context, path))

    (home.box / "output").mkdir(parents=True)
    (home.box / "output/link").symlink_to(home.config)
    own = {"mission": home.box / "output/a.md", "inbox": home.memory / "knowledge/inbox/a.md",
           "dream": home.memory / "skills/a.md"}  # fmt: skip
    others = [home.soul_file, home.settings_file, home.box / "output/../todo/TODO.md", home.box / "output/link/.env"]
    for caller in BACKGROUND:
        toolbox = he.toolbox(caller, extra=[tool(write)])
        for path in [*own.values(), *others]:
            assert toolbox.call(ToolCall("1", "write", {"path": str(path)})).is_error == (path != own.get(caller))
    assert [line["outcome"] for line in he.trace()].count("refused") == 7 * len(BACKGROUND) - 3
