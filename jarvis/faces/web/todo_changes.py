"""A page's changes to the lists, weighed against what the lists hold now."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from jarvis.core.home import Home
from jarvis.faces.web.changes import ChangeOutcome, Clash, PageChange, UndoChange, browser_context, for_undo, undo
from jarvis.faces.web.receipts import Id
from jarvis.faces.web.shapes import Body
from jarvis.memory.matching import Unclear
from jarvis.skills.lists import todo_lines
from jarvis.skills.lists.store import Priority, Status, Todo, Todos

OWN_FIELDS = ("task", "status", "due", "priority")
MOST_NAMED = 3


class Fields(Body):
    task: str = ""
    status: Status = "pending"
    due: date | None = None
    priority: Priority | None = None
    list: str = ""


class SeenTodo(Fields):
    key: int | Id = Field(description="Its number, or the id of the change that added it.")


class SeenList(Body):
    """What tells the list that the user saw, should it have another name by now."""

    name: str
    numbers: tuple[int, ...] = ()
    others: tuple[str, ...] = ()


class AddTodo(PageChange):
    do: Literal["add"]
    wanted: Fields
    on: SeenList


class EditTodo(PageChange):
    do: Literal["edit"]
    seen: SeenTodo
    wanted: Fields = Field(description="What is left out stays as it is.")
    on: SeenList = Field(description="The list that it is to be on.")


class RemoveTodos(PageChange):
    do: Literal["remove"]
    seen: list[SeenTodo]
    on: SeenList | None = Field(None, description="A list to remove with them.")


class NameList(PageChange):
    do: Literal["name"]
    name: str
    on: SeenList | None = Field(None, description="The list to rename. Without it, one is made.")


TodosChange = Annotated[AddTodo | EditTodo | RemoveTodos | NameList | UndoChange, Field(discriminator="do")]


def store(home: Home, what: str = "", id: str = "") -> Todos:
    return Todos(home, for_undo(home, what, id) if what else None, browser_context(home).language)


def make(home: Home, change: TodosChange, added: Mapping[str, int]) -> ChangeOutcome:
    """`added` has the number that each earlier change gave to its todo."""
    as_it_is = store(home)
    todos = {todo.number: todo for todo in as_it_is.list()}

    def now(seen: SeenTodo) -> Todo | None:
        return todos.get(seen.key if isinstance(seen.key, int) else added.get(seen.key, 0))

    if isinstance(change, UndoChange):
        return undo(home, change)
    on = _name_now(as_it_is, change.on, todos) if change.on else None
    match change:
        case AddTodo():
            return _add(store(home, f'adding "{change.wanted.task}" to the list', change.id), change.wanted, on or "")
        case EditTodo():
            changing = store(home, f'changing the todo "{change.seen.task}"', change.id)
            return _edit(changing, change, now(change.seen), on if "list" in change.wanted.model_fields_set else None)
        case RemoveTodos():
            what = f'the list "{on}"' if on else _named([seen.task for seen in change.seen])
            found = [(seen, todo) for seen in change.seen if (todo := now(seen))]
            return _remove(store(home, f"deleting {what}", change.id), found, on)
        case NameList():
            naming = store(home, f'naming the list "{change.name}"', change.id)
            return ChangeOutcome(
                list=naming.add_once([], change.name).list if on is None else naming.rename(on, change.name)
            )


def _name_now(store: Todos, seen: SeenList, todos: Mapping[int, Todo]) -> str:
    """A list that was renamed is where its todos are. An empty one is the only list that the user hasn't seen."""
    with suppress(Unclear):
        return store.list_called(seen.name)
    unseen = [name for name in store.lists() if name not in seen.others]
    holders = Counter(todo.list for number in seen.numbers if (todo := todos.get(number)) and todo.list in unseen)
    if holders:
        return holders.most_common(1)[0][0]
    return unseen[0] if len(unseen) == 1 and not seen.numbers else seen.name


def _add(store: Todos, wanted: Fields, on: str) -> ChangeOutcome:
    if wanted.status != "pending":  # The user's own version of one that changed elsewhere.
        number = store.add(wanted.task, wanted.due, wanted.priority, on).number
        return ChangeOutcome(number=store.update(number, status=wanted.status).number)
    added = store.add_once([wanted.task], on, wanted.due, wanted.priority)
    todo = (added.new or added.already_there)[0]
    return ChangeOutcome(number=todo.number, notice="" if added.new else f"“{todo.task}” was there already.")


def _edit(store: Todos, change: EditTodo, todo: Todo | None, move_to: str | None) -> ChangeOutcome:
    """Changes to different fields are merged. Other words may be another thing, so they always clash."""
    if todo is None:
        return ChangeOutcome(clash=Clash(theirs=None, fields=[]))
    wanted = change.wanted.model_dump(exclude_unset=True, exclude={"list"})
    mine = _differences(change.seen.model_copy(update=wanted), todo)
    clashing = [field for field in _differences(change.seen, todo) if field in mine and field in ("task", *wanted)]
    was_moved = todo.list != change.seen.list and change.seen.list in ("", *store.lists())
    if was_moved and move_to not in (None, todo.list):
        clashing.append("list")
    if clashing:
        fields = [*dict.fromkeys([*mine, *clashing])] if "task" in clashing else clashing
        return ChangeOutcome(clash=Clash(theirs=asdict(todo) | {"key": todo.number}, fields=fields))
    saved = store.update(todo.number, version=todo.version, list=move_to, **wanted)
    is_stuck = saved.repeats and wanted.get("status") == "completed" != todo.status and not saved.successor
    return ChangeOutcome(
        notice=f"He can't work out “{saved.repeats}”, so add the next one yourself." if is_stuck else ""
    )


def _remove(store: Todos, found: Sequence[tuple[SeenTodo, Todo]], heading: str | None) -> ChangeOutcome:
    unchanged = [todo for seen, todo in found if not _differences(seen, todo) and heading in (None, todo.list)]
    gone = set(store.delete_unchanged({(todo.number, todo.version) for todo in unchanged}, heading or ""))
    kept = store.list(on=heading) if heading in store.lists() else [todo for _, todo in found if todo not in gone]
    names = _named([todo.task for todo in kept])
    return ChangeOutcome(notice=f"Kept {names}, because of a change made elsewhere." if kept else "")


def _differences(seen: Fields, todo: Todo) -> list[str]:
    """A date or a priority that was typed among the words counts as it was saved."""
    typed = todo_lines.parse(f"- [ ] #1 {seen.task}")
    if typed and seen.task != todo.task:
        as_saved = {"task": typed.task, "due": typed.due or seen.due, "priority": typed.priority or seen.priority}
        seen = seen.model_copy(update=as_saved)
    return [field for field in OWN_FIELDS if getattr(seen, field) != getattr(todo, field)]


def _named(tasks: Sequence[str]) -> str:
    return ", ".join(f"“{task}”" for task in tasks) if len(tasks) <= MOST_NAMED else f"{len(tasks):,} todos"
