"""An editor that opened a file before he changed it, and saves it afterwards."""

import os
import time

import pytest

from jarvis.core import files
from jarvis.desktop import session
from jarvis.memory.facts import Facts
from jarvis.skills.lists.store import Todos

OPENED = "# To do\n\n- [ ] Call Bob\n\n## Shopping\n\n- [ ] bread\n\n## Packing\n\n- [ ] socks\n"
TIME = "what time is it"


@pytest.fixture
def todo(home):
    files.replace(Todos(home).path, OPENED)
    return Todos(home).path


def section(todo, name):
    return todo.read_text().partition(f"## {name}")[2].partition("##")[0].lower()


def test_he_says_once_what_a_save_dropped_and_one_request_puts_it_back(talk, todo):
    talk("add milk and eggs to my shopping list")
    todo.write_text(saved := OPENED + "- [ ] hat\n")
    assert "TODO.md dropped what I had added: milk and eggs." in talk(TIME)
    assert "dropped" not in talk(TIME) and todo.read_text() == saved
    assert talk("put it back") == "I put back milk and eggs."
    assert all(item in section(todo, "Shopping") for item in ("bread", "milk", "eggs")) and "hat" in todo.read_text()
    assert "dropped" not in talk(TIME) and "No save" in talk("put back what was dropped")


def test_a_whole_list_and_a_fact_come_back_too(talk, todo):
    talk("remember that I like tea")
    talk("create a garden list")
    talk("add seeds to the garden list")
    Facts(talk.home).path.write_text("# Memory\n")
    todo.write_text(OPENED)
    assert talk(TIME).count("dropped") == 2
    talk("put them back")
    assert "seeds" in section(todo, "Garden") and "tea" in Facts(talk.home).path.read_text()


def test_it_is_noticed_though_he_changes_the_file_again_first(talk, todo):
    talk("add milk to my shopping list")
    todo.write_text(OPENED)
    assert "dropped what I had added: milk." in talk("add eggs to my shopping list")
    talk("put it back")
    talk("remove eggs from my shopping list")
    assert "milk" in todo.read_text() and "eggs" not in todo.read_text()
    assert "milk" in talk("what's on my shopping list")


def test_after_another_change_put_it_back_means_that_change(talk, todo):
    talk("add milk to my shopping list")
    todo.write_text(OPENED)
    talk(TIME)
    talk("remove bread from my shopping list")
    talk("put it back")
    assert "bread" in todo.read_text() and "milk" not in todo.read_text()


def without(word):
    return lambda text: "".join(line for line in text.splitlines(keepends=True) if word not in line)


@pytest.mark.parametrize(
    "edits",
    [
        [without("milk")],
        [lambda text: text.replace("[ ]", "[x]")],
        [lambda text: text.replace("eggs", "eggs, a dozen")],
        [lambda text: text + "- [ ] hat\n", without("eggs")],
    ],
    ids=["an earlier line deleted", "ticked", "made longer", "deleted after a save that had it"],
)
def test_what_the_owner_plainly_meant_gets_no_word(talk, todo, edits):
    talk("add milk to my shopping list")
    talk("add eggs to my shopping list")
    for edit in edits:
        todo.write_text(edit(todo.read_text()))
        assert "dropped" not in talk(TIME)


def test_nor_does_a_deletion_days_later_or_one_of_his_own(talk, todo):
    talk("add milk to my shopping list")
    talk("undo")
    assert "dropped" not in talk("add eggs to my shopping list")
    todo.write_text(OPENED)
    os.utime(todo, (later := time.time() + 2 * 24 * 3600, later))
    assert "dropped" not in talk(TIME)


def test_at_a_locked_screen_it_waits(talk, todo, monkeypatch):
    talk("add milk to my shopping list")
    todo.write_text(OPENED)
    with monkeypatch.context() as patch:
        patch.setattr(session, "is_locked", lambda: True)
        assert "milk" not in talk(TIME, source="room") + talk("put it back", source="room")
    assert "milk" in talk(TIME, source="room")
