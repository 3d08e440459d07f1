import pytest

from jarvis.skills.lists.store import Todos
from jarvis.skills.notes import store as notes


def test_a_todo_is_added_listed_completed_deleted_and_cleared(he):
    added = he.does("add_todo", task="Buy groceries", due_date="tomorrow", priority="high")
    assert added == "Added #1 Buy groceries (pending, due Friday 2027-03-26, high priority)"
    he.does("add_todo", task="Call Mum")
    he.does("add_todo", task="Fix the bike")
    assert he.does("update_todo", todo=2, status="completed") == "Updated #2 Call Mum (completed)"
    he.does("update_todo", todo="3", status="in_progress")
    assert he.does("list_todos", filter="completed") == "#2 Call Mum (completed)"
    assert "#1 Buy groceries" in he.does("delete_todo", todo="the one about groceries")
    assert he.does("clear_completed") == "Deleted #2 Call Mum (completed)"
    assert he.does("list_todos") == "#3 Fix the bike (in progress)"


@pytest.mark.parametrize("due", ["soonish", "next week", "03/04/2027", "February 30"])
def test_a_vague_due_date_gets_a_question_and_never_a_guess(he, due):
    assert "?" in he.cannot("add_todo", task="Pay the rent", due_date=due)
    assert Todos(he.home).list() == []


@pytest.mark.parametrize("words", ["usb cable", "the USB cables", "Cable"])
def test_a_todo_is_ticked_off_by_its_words_in_any_spelling(he, words):
    he.does("add_todo", task="Table lamp")
    he.does("add_todo", task="USB Cable")
    assert he.does("update_todo", todo=words, status="completed") == "Updated #2 USB Cable (completed)"


def test_he_asks_when_two_todos_match(he):
    he.does("add_todo", task="Buy a USB Cable")
    he.does("add_todo", task="Return the usb cable")
    question = he.cannot("update_todo", todo="usb cable", status="completed")
    assert question == 'Do you mean "Buy a USB Cable" (number 1) or "Return the usb cable" (number 2)?'
    assert Todos(he.home).list("completed") == []
    he.does("update_todo", todo=1, status="completed")
    assert "#2" in he.does("update_todo", todo="usb cable", status="completed")


@pytest.mark.parametrize("words", ["silk", "buy bread", "milk 3", "9", "?"])
def test_another_todo_is_never_deleted_in_place_of_a_missing_one(he, words):
    he.does("add_todo", task="Buy milk 2")
    assert "I can't find" in he.cannot("delete_todo", todo=words)


def test_a_due_date_and_a_priority_can_be_changed_and_taken_off(he):
    he.does("add_todo", task="Rent", due_date="2027-03-01", priority="low")
    assert "overdue, high priority" in he.does("update_todo", todo=1, priority="high")
    assert he.does("update_todo", todo=1, due_date="none", priority="none", task="Tax") == "Updated #1 Tax (pending)"


def test_a_note_is_found_and_never_replaces_another(he):
    he.does("create_note", title="Wi-Fi", content="The router is behind the piano.")
    he.does("create_note", title="Wi-Fi", content="Guests use the café network.")
    assert he.does("search_notes", query="routers") == "[2027-03-25-wi-fi.md] Wi-Fi\nThe router is behind the piano."
    assert "wi-fi-2.md" in he.does("search_notes", query="cafe")
    assert he.does("search_notes", query='NEAR(" AND *') == "No note matches."


@pytest.mark.parametrize("title", ["../../config/SOUL", "?!", "語" * 200, "a\nb"])
def test_a_note_stays_in_its_folder_whatever_its_title(he, title):
    he.does("create_note", title=title, content="text")
    assert [path.parent for path in he.home.memory.parent.rglob("*.md")] == [notes.folder(he.home)]


def test_a_fact_is_saved_corrected_recalled_and_forgotten(he):
    he.does("save_memory", content="I live in Lyon", category="Home")
    he.does("save_memory", content="I live in Lille", replaces="live in Lyon")
    recalled = he.does("recall_memory", query="where do I live?")
    assert recalled.endswith("] I live in Lille (home, saved 2027-03-25)") and "Lyon" not in recalled
    assert he.does("list_memories", category="home") == recalled
    assert (
        he.does("forget_memory", memory=recalled[1:12])
        == "Forgotten, and erased from this conversation. The user is told of that for you."
    )
    assert he.does("recall_memory", query="Lille") == "Nothing that I remember matches."
