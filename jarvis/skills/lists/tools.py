"""The to-do list, and named lists. Where a tool takes a list's name, none means every list."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from jarvis.core.errors import Problem
from jarvis.memory.naming import matches
from jarvis.skills.lists import items as wording
from jarvis.skills.lists.results import MOST_LISTED, Added, Items, Listing, NotThere, WholeList
from jarvis.skills.lists.store import Filter, Priority, Status, Todos
from jarvis.times import parse_day
from jarvis.tools.base import Arguments, Context, declare
from jarvis.tools.results import Result, Sentence
from jarvis.tools.undo import undoable

Day = Annotated[str, Field(max_length=100, description="YYYY-MM-DD, or the user's own words if they are vague")]
Which = Annotated[
    int | Annotated[str, Field(max_length=500)] | Annotated[list[int], Field(min_length=1, max_length=MOST_LISTED)],
    Field(description="Its number, some of its words, or several numbers"),
]
Tasks = Annotated[list[str], Field(max_length=MOST_LISTED)]
Name = Annotated[str, Field(min_length=1)]


@declare("changes", undoable=True, background=("routine",), from_other_rooms=True)
def add_todo(
    context: Context, task: str, due_date: Day = "", priority: Priority | None = None, list: str = ""
) -> Added:
    """Add one item to the user's to-do list, or to a named list. Give a due date or a priority only if the user did."""
    due = _day(context, due_date)
    return Added(*_store(context, f'adding "{task}" to the list').add_once([task], list, due, priority))


@declare("changes", undoable=True, from_other_rooms=True)
def add_to_list(context: Context, list: str, items: Tasks) -> Added:
    """Add items to a named list, such as shopping. A list that is missing is made, even with no items."""
    what = f'adding "{", ".join(items)}" to the list' if items else f'making the list "{list}"'
    return Added(*_store(context, what).add_once(items, list))


@declare("reads", background=("routine", "mission", "round"), from_other_rooms=True)
def list_todos(context: Context, filter: Filter = "all", list: str = "") -> Listing:
    """Read every list, or the one named, with each item's number. "open" is everything that is not completed."""
    store = _store(context)
    todos = sorted(store.list(filter, list or None), key=lambda todo: todo.status == "completed")
    shown = {todo.list for todo in todos[:MOST_LISTED]}
    others = [] if list else [name for name in store.lists() if name not in shown]
    return Listing(todos, store.list_called(list) if list else None, others, store.conflict_copy())


@declare("reads", background=("routine",), from_other_rooms=True, for_model=False)
def read_list(context: Context, list: str = "", due_by: Day = "", start: int = 0, count: int = MOST_LISTED) -> Listing:
    """Read out what is open on one list. With no name: the to-do list, or else the only one with anything on it."""
    store, day = _store(context), _day(context, due_by) or date.max
    todos = [todo for todo in store.list("open", list or None) if (todo.due or day) <= day]
    names = [*dict.fromkeys(todo.list for todo in todos)]
    name = store.list_called(list) if list else names[0] if len(names) == 1 else ""
    own, others = [todo for todo in todos if todo.list == name], [each for each in names if each not in ("", name)]
    return Listing(own, name, others, store.conflict_copy(), start, start + count)


@declare("reads", background=("routine",), from_other_rooms=True, for_model=False)
def name_lists(context: Context) -> Sentence:
    """Say which lists there are."""
    names = _store(context).lists()
    return Sentence("lists.names", {"names": context.say.series(names)}) if names else Sentence("lists.no_names")


@declare("reads", background=("routine",), from_other_rooms=True, for_model=False)
def find_on_list(context: Context, item: str, list: str = "", ticked: bool = False) -> Result:
    """Say whether an item is open on a list, or whether it is ticked off."""
    store, language = _store(context), context.language
    todos = store.list("all" if ticked else "open", list or None)
    found, sure = matches(wording.bare(item, language), todos, lambda todo: todo.task, language)
    if ticked and found:
        still_open = [todo for todo in found if todo.status != "completed"]
        return Items("not_ticked", still_open) if still_open else Items("already_ticked", found[-1:])
    if same := [todo for todo in found if sure and wording.is_the_same(item, todo.task, language, loosely=True)]:
        return Items("is_on", same)
    if found:
        return Items("is_nearly_on", found)
    return NotThere(item, store.list_called(list) if list else None)


def _named(context: Context, given: Arguments) -> str:
    """By their words, since a number tells the user nothing."""
    return context.say.series(
        [todo.task for todo in _store(context).find_all(given["todo"], given.get("list") or None)]
    )


def _asking_to_reword(context: Context, given: Arguments) -> str:
    return (
        context.say("lists.ask_to_reword", todo=_named(context, given), task=given["task"]) if given.get("task") else ""
    )


def _asking_to_delete(context: Context, given: Arguments) -> str:
    return context.say("lists.ask_to_delete", todo=_named(context, given))


def _asking(what: str) -> Callable[[Context, Arguments], str]:
    return lambda context, given: context.say(f"lists.ask_to_{what}", **given)


@declare("changes", undoable=True, from_other_rooms=True, needs_trust=_asking_to_reword)
def update_todo(
    context: Context,
    todo: Which,
    status: Status | None = None,
    task: str = "",
    due_date: Day = "",
    priority: Priority | Literal["none"] | None = None,
    list: str = "",
    move_to: str = "",
) -> Items:
    """Tick off, start, reopen, reword or reschedule a todo, or move it to another list. "none" takes its due date or
    priority off."""
    if not (status or task or due_date or priority or move_to):
        raise Problem("lists.no_change")
    store = _store(context, f'changing the todo "{todo}"')
    due = None if due_date.lower() == "none" else _day(context, due_date) or ...
    before = store.find_all(todo, list or None, rather_not=status)
    after = [
        store.update(
            each.number,
            status=status,
            task=task or None,
            due=due,
            priority=None if priority == "none" else priority or ...,
            list=move_to or None,
            today=context.now().date(),
        )
        for each in before
    ]
    if not (changed := [new for old, new in zip(before, after, strict=True) if new != old]):
        return Items("already_ticked" if status == "completed" else "there", after)
    keys = {"completed": "ticked", "pending": "reopened"}
    return Items("moved" if move_to else keys.get(status or "", "changed"), changed)


@declare("changes", undoable=True, from_other_rooms=True, needs_trust=_asking_to_delete)
def delete_todo(context: Context, todo: Which, list: str = "") -> Items:
    """Remove an item, with its sub-tasks. For one that is done, use update_todo instead."""
    store = _store(context, f'deleting the todo "{todo}"')
    return Items("removed", store.delete_all(each.number for each in store.find_all(todo, list or None, "completed")))


@declare("changes", undoable=True, from_other_rooms=True, needs_trust=_asking("clear_ticked"))
def clear_completed(context: Context, list: str = "") -> Result:
    """Remove the completed items of every list, or of the one named."""
    gone = _store(context, "clearing the completed todos").clear_completed(list or None)
    return Items("removed", gone) if gone else Sentence("lists.none_ticked")


@declare("changes", undoable=True, from_other_rooms=True, needs_trust=_asking("clear"))
def clear_list(context: Context, list: Name, delete_list: bool = False) -> WholeList:
    """Remove every item of one list, open ones too. "to do" is the to-do list."""
    store = _store(context, f'clearing the list "{list}"')
    name, gone = store.list_called(list), store.clear(list, and_heading=delete_list)
    return WholeList("deleted" if delete_list and name else "cleared" if gone else "already_empty", name, gone)


@declare("changes", undoable=True, from_other_rooms=True, needs_trust=_asking("rename"))
def rename_list(context: Context, list: Name, name: Name) -> WholeList:
    """Give a named list another name."""
    return WholeList("renamed", _store(context, f'renaming the list "{list}"').rename(list, name))


def _store(context: Context, change: str = "") -> Todos:
    return Todos(context.home, undoable(context, change) if change else None, context.language)


def _day(context: Context, said: str) -> date | None:
    return parse_day(said, context.now().date()) if said else None
