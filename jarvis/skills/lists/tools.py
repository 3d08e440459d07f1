"""The to-do list, and named lists."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from jarvis.skills.lists.store import Added, Filter, Priority, Status, Todo, Todos
from jarvis.times import parse_day
from jarvis.tools.base import Context, ToolError, declare
from jarvis.tools.undo import undoable

MOST_LISTED = 100

Day = Annotated[str, Field(max_length=100, description="YYYY-MM-DD, or the user's own words if they are vague")]
Which = Annotated[int | Annotated[str, Field(max_length=500)], Field(description="Its number, or some of its words")]
Items = Annotated[list[str], Field(max_length=MOST_LISTED)]


@declare("changes", undoable=True, background=("routine",), from_other_rooms=True)
def add_todo(context: Context, task: str, due_date: Day = "", priority: Priority | None = None, list: str = "") -> str:
    """Add one item to the user's to-do list, or to a named list. Give a due date or a priority only if the user did."""
    today = context.now().date()
    due = parse_day(due_date, today) if due_date else None
    todos = Todos(context.home, undoable(context, f'adding "{task}" to the list'), (context.language,))
    return _report(todos.add_once([task], list, due, priority), today)


@declare("changes", undoable=True, from_other_rooms=True)
def add_to_list(context: Context, list: str, items: Items) -> str:
    """Add items to a named list, such as shopping. A list that is missing is made, even with no items."""
    what = f'adding "{", ".join(items)}" to the list' if items else f'making the list "{list}"'
    return _report(
        Todos(context.home, undoable(context, what), (context.language,)).add_once(items, list), context.now().date()
    )


@declare("reads", background=("routine", "mission", "round"), from_other_rooms=True)
def list_todos(context: Context, filter: Filter = "all", list: str = "") -> str:
    """Read every list, or the one named, with each item's number. "open" is everything that is not completed."""
    store = Todos(context.home, None, (context.language,))
    todos = sorted(store.list(filter, list or None), key=lambda todo: todo.status == "completed")
    lines = [_described(todo, context.now().date()) for todo in todos[:MOST_LISTED]]
    if len(todos) > MOST_LISTED:
        lines.append(f"...and {len(todos) - MOST_LISTED:,} more.")
    lines = lines or ["The list is empty." if filter == "all" else f"Nothing on the list is {filter}."]
    shown = {todo.list for todo in todos[:MOST_LISTED]}
    if not list and (others := [name for name in store.lists() if name not in shown]):
        lines.append(f"Other lists: {', '.join(others[:MOST_LISTED])}.")
    if copies := store.conflict_copies():
        lines.append(f"Tell the user that syncing left {copies[0].name} beside the list: it may hold other items.")
    return "\n".join(lines)


@declare("changes", undoable=True, from_other_rooms=True)
def update_todo(
    context: Context,
    todo: Which,
    status: Status | None = None,
    task: str = "",
    due_date: Day = "",
    priority: Priority | Literal["none"] | None = None,
    list: str = "",
) -> str:
    """Tick off, start, reopen, reword or reschedule a todo. "none" takes its due date or priority off."""
    if not (status or task or due_date or priority):
        raise ToolError("Nothing was changed: give a status, task, due_date or priority.")
    today = context.now().date()
    changed = Todos(context.home, undoable(context, f'changing the todo "{todo}"'), (context.language,)).update(
        todo,
        on=list or None,
        status=status,
        task=task or None,
        due=None if due_date.lower() == "none" else parse_day(due_date, today) if due_date else ...,
        priority=None if priority == "none" else priority or ...,
    )
    return f"Updated {_described(changed, today)}"


@declare("changes", undoable=True, from_other_rooms=True)
def delete_todo(context: Context, todo: Which, list: str = "") -> str:
    """Remove an item, with its sub-tasks. For one that is done, use update_todo instead."""
    store = Todos(context.home, undoable(context, f'deleting the todo "{todo}"'), (context.language,))
    deleted, *sub_tasks = store.delete(todo, list or None)
    also = f", and its sub-tasks {_named(sub_tasks)}" if sub_tasks else ""
    return f"Deleted {_described(deleted, context.now().date())}{also}"


@declare("changes", undoable=True, from_other_rooms=True)
def clear_completed(context: Context, list: str = "") -> str:
    """Remove the completed items of every list, or of the one named."""
    gone = Todos(context.home, undoable(context, "clearing the completed todos"), (context.language,)).clear_completed(
        list or None
    )
    if not gone:
        return "No todo was completed."
    return f"Cleared {len(gone)} completed todo{'s' * (len(gone) > 1)}: {_named(gone)}."


@declare("changes", undoable=True, from_other_rooms=True)
def clear_list(context: Context, list: Annotated[str, Field(min_length=1)], delete_list: bool = False) -> str:
    """Remove every item of one list, open ones too. "to do" is the to-do list."""
    store = Todos(context.home, undoable(context, f'clearing the list "{list}"'), (context.language,))
    name, gone = store.list_called(list), store.clear(list, and_heading=delete_list)
    done = "Deleted" if delete_list and name else "Cleared"
    return f"{done} the {name or 'to-do'} list, which held {_named(gone) or 'nothing'}."


def _report(added: Added, today: date) -> str:
    lines = [f"Made the list {added.list}."] * added.is_new_list
    lines += [f"Added {_described(todo, today)}" for todo in added.new]
    lines += [f"Already there, so not added: {_described(todo, today)}" for todo in added.already_there]
    return "\n".join(lines) or "That list exists already."


def _named(todos: Sequence[Todo]) -> str:
    more = [f"{len(todos) - MOST_LISTED:,} more"] * (len(todos) > MOST_LISTED)
    return ", ".join([f'"{todo.task}"' for todo in todos[:MOST_LISTED]] + more)


def _described(todo: Todo, today: date) -> str:
    details = [todo.status.replace("_", " ")]
    if todo.due:
        details.append(f"due {todo.due:%A} {todo.due}")
    if todo.due and todo.due < today and todo.status != "completed":
        details.append("overdue")
    if todo.priority:
        details.append(f"{todo.priority} priority")
    if todo.parent:
        details.append(f"part of #{todo.parent}")
    if todo.list:
        details.append(f"list: {todo.list}")
    return f"#{todo.number} {todo.task} ({', '.join(details)}) {todo.problem}".strip()
