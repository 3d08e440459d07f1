"""The routes for todos and memories. They work on the files, so they need no daemon."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import BeforeValidator, Field

from jarvis.faces.web.changes import for_undo
from jarvis.faces.web.memory_changes import forget
from jarvis.faces.web.shapes import Body, Stored, TheHome
from jarvis.faces.web.todo_changes import store
from jarvis.languages.spelling import fold
from jarvis.memory.facts import LONGEST_FACT, Facts
from jarvis.memory.matching import Unclear
from jarvis.skills.lists.store import LONGEST_LIST_NAME, LONGEST_TASK, Filter, Priority, Status, Todos

router = APIRouter()

# The stores also take a few words in place of these, and an address must never be matched loosely.
TodoNumber = Annotated[int, Path(ge=1, le=999_999)]
MemoryId = Annotated[str, Path(pattern="^m[0-9a-f]{10}$")]


class NewTodo(Body):
    task: str = Field(min_length=1, max_length=LONGEST_TASK)
    due: date | None = None
    priority: Priority | None = None
    list: str = Field("", max_length=LONGEST_LIST_NAME, description="It is made if need be. Empty is the to-do list.")


class TodoEdit(Body):
    version: str | None = Field(None, description="The one that was loaded. An old one gets 409.")


class TodoChange(TodoEdit):
    """What is left out stays as it is. Null takes the due date or the priority off."""

    task: str | None = Field(None, min_length=1, max_length=LONGEST_TASK)
    status: Status | None = None
    due: date | None = None
    priority: Priority | None = None
    list: str | None = Field(None, max_length=LONGEST_LIST_NAME, description="Moves it there, with its sub-tasks.")


class Todo(Stored):
    number: int
    task: str
    status: Status
    due: date | None
    priority: Priority | None
    problem: str
    list: str
    parent: int | None
    version: str


class NamedList(Body):
    name: str = Field(min_length=1, max_length=LONGEST_LIST_NAME)


class NewMemory(Body):
    content: str = Field(min_length=1, max_length=LONGEST_FACT)
    category: str = ""


class MemoryChange(NewMemory, TodoEdit):
    pass


class Memory(Stored):
    id: str
    content: str
    category: str
    saved: date | None
    version: str


@contextmanager
def _existing(what: str) -> Iterator[None]:
    try:
        yield
    except Unclear:
        raise HTTPException(404, f"That {what} is no longer there: load the list again.") from None


@router.get("/todos")
def list_todos(
    home: TheHome, filter: Annotated[Filter, BeforeValidator(lambda given: given or "all")] = "all"
) -> list[Todo]:
    return [Todo.model_validate(todo) for todo in Todos(home).list(filter)]


@router.post("/todos", status_code=201)
def add_todo(home: TheHome, todo: NewTodo) -> Todo:
    todos = store(home, f'adding "{todo.task}" to the list')
    return Todo.model_validate(todos.add(todo.task, todo.due, todo.priority, todo.list))


@router.patch("/todos/{number}")
def change_todo(home: TheHome, number: TodoNumber, change: TodoChange) -> Todo:
    with _existing("todo"):
        todos = store(home, f"changing todo {number}")
        return Todo.model_validate(todos.update(number, **change.model_dump(exclude_unset=True)))


@router.delete("/todos/{number}", status_code=204)
def delete_todo(home: TheHome, number: TodoNumber, version: str | None = None) -> None:
    """Its sub-tasks go with it."""
    with _existing("todo"):
        store(home, f"deleting todo {number}").delete(number, version=version)


@router.get("/lists")
def list_lists(home: TheHome) -> list[str]:
    """The names of the lists, empty ones too."""
    return Todos(home).lists()


@router.post("/lists", status_code=201)
def add_list(home: TheHome, wanted: NamedList) -> NamedList:
    """If he knows a list by that name, as he knows Shopping by "groceries", it is that one."""
    return NamedList.model_construct(name=store(home, "making a list").add_once([], wanted.name).list)


@router.get("/memories")
def list_memories(
    home: TheHome,
    limit: Annotated[int, Query(ge=0, le=100_000)] = 100,
    search: Annotated[str, Query(max_length=200)] = "",
) -> list[Memory]:
    """The newest first. With `search`, those that hold each of its words, whatever the case and the accents."""
    facts, words = Facts(home).list(), fold(search).split()
    found = (fact for fact in facts if all(word in fold(f"{fact.content} {fact.category}") for word in words))
    return [Memory.model_validate(fact) for fact in islice(found, limit)]


@router.post("/memories", status_code=201)
def add_memory(home: TheHome, memory: NewMemory) -> Memory:
    return Memory.model_validate(Facts(home, for_undo(home, "adding a memory")).add(memory.content, memory.category))


@router.patch("/memories/{id}")
def change_memory(home: TheHome, id: MemoryId, memory: MemoryChange) -> Memory:
    """An id comes from the words, so the memory gets a new one."""
    with _existing("memory"):
        facts = Facts(home, for_undo(home, "changing a memory"))
        return Memory.model_validate(facts.update(id, memory.content, memory.category, memory.version))


@router.delete("/memories/{id}", status_code=204)
def delete_memory(home: TheHome, id: MemoryId, version: str | None = None) -> None:
    with _existing("memory"):
        forget(home, id, version)
