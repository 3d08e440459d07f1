"""The routes by which a page saves its changes and gets a fresh copy, in one request."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from jarvis.faces.web import memory_changes, todo_changes
from jarvis.faces.web.changes import MOST_AT_ONCE, ChangeOutcome, carry_out
from jarvis.faces.web.lists import Memory, Todo, list_memories
from jarvis.faces.web.receipts import Receipts
from jarvis.faces.web.shapes import Body, TheHome

router = APIRouter(prefix="/sync")


class TodosChanges(Body):
    changes: list[todo_changes.TodosChange] = Field(max_length=MOST_AT_ONCE)


class MemoriesChanges(Body):
    changes: list[memory_changes.MemoriesChange] = Field(max_length=MOST_AT_ONCE)
    limit: int = Field(100, ge=0, le=100_000)


class KeyedTodo(Todo):
    key: int | str = Field(default=0, description="The id of the change that added it, or else its number.")


class SyncedTodos(BaseModel):
    outcomes: dict[str, ChangeOutcome]
    items: list[KeyedTodo]
    lists: list[str]


class SyncedMemories(BaseModel):
    outcomes: dict[str, ChangeOutcome]
    items: list[Memory]


@router.post("/todos")
def sync_todos(home: TheHome, sent: TodosChanges) -> SyncedTodos:
    receipts, store = Receipts(home, "todos"), todo_changes.store(home)
    outcomes = carry_out(receipts, sent.changes, lambda change, done: todo_changes.make(home, change, done))
    added_by = {number: id for id, number in receipts.read().items()}
    todos = [KeyedTodo.model_validate(todo) for todo in store.list()]
    for todo in todos:
        todo.key = added_by.get(todo.number, todo.number)
    return SyncedTodos(outcomes=outcomes, items=todos, lists=store.lists())


@router.post("/memories")
def sync_memories(home: TheHome, sent: MemoriesChanges) -> SyncedMemories:
    outcomes = carry_out(Receipts(home, "memories"), sent.changes, lambda change, _: memory_changes.make(home, change))
    return SyncedMemories(outcomes=outcomes, items=list_memories(home, sent.limit))
