from datetime import datetime
from pathlib import Path
from unittest.mock import ANY

from jarvis.core import files, soul
from jarvis.memory.conversation import Conversations
from jarvis.memory.facts import Facts
from jarvis.skills.lists.store import Todos


def test_a_todo_is_added_ticked_filtered_and_deleted(api, home):
    added = api.post("/api/todos", json={"task": "Buy <milk>", "due": "2027-03-25", "priority": "high"}).json()
    Todos(home).add("Water the ferns")
    address = f"/api/todos/{added['number']}"

    assert api.patch(address, json={"status": "completed"}).json() == {**added, "status": "completed", "version": ANY}
    assert [todo["task"] for todo in api.get("/api/todos?filter=pending").json()] == ["Water the ferns"]
    assert len(api.get("/api/todos?filter=").json()) == 2
    assert api.patch(address, json={"due": None}).json()["due"] is None

    assert [api.delete(address).status_code for _ in range(2)] == [204, 404]
    assert [todo.task for todo in Todos(home).list()] == ["Water the ferns"]


def test_a_memory_is_added_corrected_and_deleted(api, home):
    Facts(home).add("Likes rain.")
    added = api.post("/api/memories", json={"content": "Takes milk.", "category": "food"}).json()
    assert api.get("/api/memories?limit=1").json() == [added]

    changed = api.patch(f"/api/memories/{added['id']}", json={"content": "Takes no milk."}).json()
    assert (changed["content"], changed["category"]) == ("Takes no milk.", "food")
    assert api.delete(f"/api/memories/{added['id']}").status_code == 404
    assert api.delete("/api/memories/rain").status_code == 422

    assert api.delete(f"/api/memories/{changed['id']}").status_code == 204
    assert [fact.content for fact in Facts(home).list()] == ["Likes rain."]


def test_an_edit_or_a_deletion_of_an_old_version_is_refused(api, home):
    todo = api.post("/api/todos", json={"task": "Milk"}).json()
    memory = api.post("/api/memories", json={"content": "Likes rain."}).json()
    Todos(home).update(todo["number"], task="Oat milk")
    Facts(home).update(memory["id"], "Likes snow.")
    for address, old, body in (
        (f"/api/todos/{todo['number']}", todo, {"task": "Cream"}),
        (f"/api/memories/{memory['id']}", memory, {"content": "Likes sun."}),
    ):
        assert api.patch(address, json={**body, "version": old["version"]}).status_code == 409
        assert api.delete(address, params={"version": old["version"]}).status_code == 409
    assert [fact.content for fact in Facts(home).list()] == ["Likes snow."]

    [current] = api.get("/api/todos").json()
    assert current["task"] == "Oat milk"
    assert api.patch("/api/todos/1", json={"task": "Cream", "version": current["version"]}).json()["task"] == "Cream"


def test_named_lists_are_made_listed_and_added_to(api):
    assert api.post("/api/lists", json={"name": "Packing"}).json() == {"name": "Packing"}
    api.post("/api/todos", json={"task": "Call the bank"})
    api.post("/api/todos", json={"task": "Eggs", "list": "Shopping"})
    assert api.post("/api/lists", json={"name": "shopping list"}).json() == {"name": "Shopping"}
    assert api.get("/api/lists").json() == ["Packing", "Shopping"]
    listed = {todo["task"]: todo["list"] for todo in api.get("/api/todos").json()}
    assert listed == {"Call the bank": "", "Eggs": "Shopping"}


def sync(api, *changes):
    return api.post("/api/sync/todos", json={"changes": changes}).raise_for_status().json()


def test_a_change_noted_in_the_first_format_is_not_made_again_and_its_todo_is_known(api, home):
    files.replace(Todos(home).path, "- [ ] #7 Oat milk\n")
    files.replace(
        home.state / "web-todos.json", (Path(__file__).parents[2] / "fixtures/formats/web-done-1.json").read_text()
    )
    add = {"id": "p00c0ffee00c0ffee", "do": "add", "wanted": {"task": "Milk"}, "on": {"name": ""}}
    assert [(todo["key"], todo["task"]) for todo in sync(api, add)["items"]] == [(add["id"], "Oat milk")]


def test_a_deleted_list_keeps_what_the_page_never_saw_and_a_refusal_holds_up_nothing(api, home):
    files.replace(home.soul_file, soul.DEFAULT + "- language: klingon\n")
    files.replace(Todos(home).path, "## Market\n- [ ] #1 Eggs\n- [ ] #2 Jam\n")
    too_long = {"id": "too-long", "do": "add", "wanted": {"task": "a" * 501}, "on": {"name": ""}}
    seen = {"seen": [{"key": 1, "task": "Eggs"}], "on": {"name": "Shop", "numbers": [1]}}
    outcomes = sync(api, too_long, {"id": "deletion", "do": "remove", **seen})["outcomes"]
    assert "500 characters" in outcomes["too-long"]["refusal"] and "Jam" in outcomes["deletion"]["notice"]
    assert [(todo.list, todo.task) for todo in Todos(home).list()] == [("Market", "Jam")]


def test_a_deleted_memory_is_erased_from_the_conversation(api, home):
    conversations = Conversations(home)
    conversations.add_user(conversations.current(datetime.now(), 8), "1", "remember that my PIN is 4711", "room")
    api.delete(f"/api/memories/{Facts(home).add('My PIN is 4711').id}")
    assert "4711" not in api.get("/api/transcript").text + api.get("/api/conversations").text
