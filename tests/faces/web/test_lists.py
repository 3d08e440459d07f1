from unittest.mock import ANY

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
