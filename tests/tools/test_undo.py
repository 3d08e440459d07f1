import fcntl
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from jarvis.memory import additions
from jarvis.skills.lists.store import Todos
from jarvis.tools.undo import undo_turn


def everything(he):
    reads = [he.does(name) for name in ("list_todos", "list_timers", "list_memories")]
    return [*reads, sorted(he.home.memory.glob("notes/*.md"))]


def tasks(he):
    return [todo.task for todo in Todos(he.home).list()]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("add_todo", {"task": "Eggs"}),
        ("update_todo", {"todo": "milk", "status": "completed", "task": "Oat milk"}),
        ("delete_todo", {"todo": 1}),
        ("clear_completed", {}),
        ("add_to_list", {"list": "shopping", "items": ["Eggs", "Tea"]}),
        ("add_to_list", {"list": "packing", "items": []}),
        ("clear_list", {"list": "to do"}),
        ("create_note", {"title": "Idea", "content": "One\n\nOne"}),
        ("save_memory", {"content": "I like coffee", "replaces": "tea"}),
        ("forget_memory", {"memory": "tea"}),
        ("set_timer", {"seconds": 5}),
        ("set_reminder", {"text": "Pills", "when": "19:00", "repeat": "daily"}),
        ("cancel_timer", {"which": "all"}),
    ],
)
def test_undo_takes_back_any_change(he, name, arguments):
    Todos(he.home).path.parent.mkdir(parents=True)
    Todos(he.home).path.write_text("- [x] Tax\n- [ ] Milk\n- [x] Rent\n")
    he.does("save_memory", content="I like tea")
    he.does("set_timer", seconds=60)
    before = everything(he)
    he.does(name, **arguments)
    assert everything(he) != before
    he.does("undo")
    assert everything(he) == before


def test_undo_goes_back_one_request_at_a_time(he):
    he.does("add_todo", task="Rent")
    he.does("add_todo", task="Milk", turn="shopping")
    he.does("add_todo", task="Eggs", turn="shopping")
    assert he.does("undo") == 'Undone: adding "Milk" to the list and adding "Eggs" to the list.'
    assert tasks(he) == ["Rent"]
    he.does("undo")
    assert he.cannot("undo") == "There is nothing to undo."
    assert he.cannot("undo", language="fr") == "Il n'y a rien à annuler."


def test_undo_keeps_what_the_owner_has_written_since(he):
    he.does("add_todo", task="Milk")
    path = Todos(he.home).path
    path.write_text("My own words\n- [ ] Bread\n" + path.read_text())
    he.does("undo")
    assert tasks(he) == ["Bread"] and path.read_text().startswith("My own words\n")


def test_undo_leaves_alone_a_line_that_the_owner_has_changed_and_then_goes_on(he):
    he.does("add_todo", task="Rent")
    he.does("add_todo", task="Milk", turn="shopping")
    he.does("add_todo", task="Eggs", turn="shopping")
    Todos(he.home).update("Milk", task="Oat milk")
    assert "changed since" in he.cannot("undo")
    assert tasks(he) == ["Rent", "Oat milk", "Eggs"]
    he.does("undo")
    assert tasks(he) == ["Oat milk", "Eggs"]


def test_undo_passes_over_facts_mined_in_the_background(he):
    he.does("add_todo", task="Milk")
    he.does("save_memory", caller="mining", content="Drinks milk")
    he.does("undo")
    assert tasks(he) == [] and "Drinks milk" in he.does("list_memories")


def test_a_request_that_was_not_finished_leaves_nothing_behind(he):
    he.does("add_todo", task="Rent")
    before = everything(he)
    he.does("set_timer", seconds=3 * 3600, turn="half")
    he.does("add_todo", task="Milk and", turn="half")
    undo_turn(he.home, "half")
    undo_turn(he.home, "half")
    assert everything(he) == before
    assert "Rent" in he.does("undo")


def test_an_undo_that_was_only_the_start_of_a_request_is_not_done_twice(he):
    he.does("add_todo", task="Rent")
    he.does("add_todo", task="Milk")
    he.does("undo", turn="half")
    undo_turn(he.home, "half")
    he.does("undo")
    assert tasks(he) == ["Rent"]


def test_an_undo_just_as_a_change_reaches_the_disk_takes_back_that_change(he, monkeypatch):
    he.does("add_todo", task="Milk")
    is_waiting, flock, undoing = threading.Event(), fcntl.flock, []

    def lock(file, kind):
        try:
            flock(file, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            is_waiting.set()
            flock(file, kind)

    def once_saved(*_):
        if not undoing:
            undoing.append(elsewhere.submit(he.does, "undo"))
            assert is_waiting.wait(30)

    monkeypatch.setattr(fcntl, "flock", lock)
    monkeypatch.setattr(additions, "note", once_saved)
    with ThreadPoolExecutor() as elsewhere:
        he.does("add_todo", task="Eggs")
    assert "Eggs" in undoing[0].result()
    assert tasks(he) == ["Milk"]


def test_a_change_that_was_made_is_not_called_an_error_when_only_its_history_fails(he):
    (he.home.state / "undo.json").mkdir(parents=True)
    assert he.does("add_todo", task="Milk") == "Added #1 Milk (pending)"


@pytest.mark.parametrize("damage", ['{"changes": [{"tu', '{"changes": [1]}', '{"changes": 1}'])
def test_a_damaged_history_is_set_aside(he, damage):
    he.home.state.mkdir(parents=True)
    (he.home.state / "undo.json").write_text(damage)
    he.does("add_todo", task="Milk")
    he.does("undo")
    assert [path.read_text() for path in he.home.state.glob("undo.json.damaged-*")] == [damage]
