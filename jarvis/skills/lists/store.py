"""The owner's lists: Markdown checkboxes in todo/TODO.md of the exchange box. A `##` heading is a named list."""

import builtins
import glob
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from types import EllipsisType
from typing import Literal, NamedTuple

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.memory.naming import Choice, NoMatch, WhichOne, matches, singular
from jarvis.memory.sheet import Sheet, Watcher, checked_line, editing
from jarvis.memory.versions import check_version
from jarvis.skills.lists import list_names, todo_lines
from jarvis.skills.lists.todo_lines import Priority, Status, Todo
from jarvis.skills.lists.todo_page import TodoPage

__all__ = ["Added", "Filter", "Priority", "Status", "Todo", "Todos"]

LIMIT_BYTES = files.MEGABYTE
LONGEST_TASK = 500
LONGEST_LIST_NAME = 60

Filter = Literal["all", "open", "pending", "in_progress", "completed"]

_NUMBER = re.compile(r"(?:task|todo|number)?\s*#?([0-9]{1,9})", re.IGNORECASE)


class Added(NamedTuple):
    list: str
    is_new_list: bool
    new: Sequence[Todo]
    already_there: Sequence[Todo]


class Todos:
    """Wherever a todo is wanted, its number or a few of its words will do.

    `on` is a list's name as someone would say it. Empty means the to-do list, and None every list.
    """

    def __init__(self, home: Home, watcher: Watcher | None = None) -> None:
        self.path = home.box / "todo" / "TODO.md"
        self._told_file = home.state / "index" / "todo-numbers.json"
        self._watcher = watcher

    def peek(self) -> list[Todo]:
        """For a caller that tells nobody the numbers: that of a line added by hand may yet change."""
        return [*self._page().todos.values()]

    def overdue(self, today: date) -> list[Todo]:
        return [todo for todo in self.peek() if todo.status != "completed" and todo.due and todo.due < today]

    def lists(self) -> list[str]:
        """The named lists, empty ones too."""
        return self._page().lists

    def list_called(self, name: str) -> str:
        """As its heading spells it."""
        return list_names.find(name, self.lists())

    def conflict_copies(self) -> list[Path]:
        """What Syncthing, Nextcloud or Dropbox left beside the file when two devices changed it at once."""
        real = self.path.resolve()
        return sorted(real.parent.glob(f"{glob.escape(real.stem)}*[Cc]onflict*"))

    def find(self, wanted: int | str, on: str | None = None) -> Todo:
        page = self._page()
        return page.todos[_place(page, wanted, on)]

    def add(self, task: str, due: date | None = None, priority: Priority | None = None, on: str = "") -> Todo:
        """Adds it even if it is there already."""
        return self._add([Todo(0, task, "pending", due, priority)], on, once=False).new[0]

    def add_once(
        self, tasks: Sequence[str], on: str = "", due: date | None = None, priority: Priority | None = None
    ) -> Added:
        """Adds those that are not open on that list already. With no tasks, it only makes the list."""
        return self._add([Todo(0, task, "pending", due, priority) for task in tasks], on, once=True)

    def update(
        self,
        wanted: int | str,
        *,
        on: str | None = None,
        version: str | None = None,
        status: Status | None = None,
        task: str | None = None,
        due: date | EllipsisType | None = ...,
        priority: Priority | EllipsisType | None = ...,
    ) -> Todo:
        """Changes what is given. None takes the due date or the priority off."""
        with self._editing() as page:
            place = _place(page, wanted, on, rather_not=status)
            old, line = page.todos[place], page.sheet.lines[place]
            check_version("todo", version, old.version)
            worded = old if task is None else _reworded(old, task)
            new = replace(
                worded,
                due=worded.due if isinstance(due, EllipsisType) else due,
                priority=worded.priority if isinstance(priority, EllipsisType) else priority,
            )
            line = line if new == old else todo_lines.render(new, like=line)
            line = todo_lines.with_status(line, status) if status and status != old.status else line
            page.sheet.replace(place, line)
        return replace(todo_lines.parse(line) or new, list=old.list, parent=old.parent)

    def delete(self, wanted: int | str, on: str | None = None, version: str | None = None) -> list[Todo]:
        """Returns the todo, then the sub-tasks that went with it."""
        with self._editing() as page:
            place = _place(page, wanted, on, rather_not="completed")
            check_version("todo", version, page.todos[place].version)
            return _remove(page, page.with_sub_tasks([place]))

    def clear_completed(self, on: str | None = None) -> list[Todo]:
        """A completed todo stays while one of its sub-tasks is open."""
        with self._editing() as page:
            todos = page.on(on)
            staying = page.with_parents(place for place, todo in todos.items() if todo.status != "completed")
            return _remove(page, [place for place in todos if place not in staying])

    def clear(self, on: str, *, and_heading: bool = False) -> list[Todo]:
        """Empties one list. Its heading and the owner's prose stay, or only the prose."""
        with self._editing() as page:
            name = list_names.find(on, page.lists)
            headings = [place for place, each in page.headings.items() if and_heading and name and each == name]
            return _remove(page, [*page.on(on), *headings])

    def list(self, filter: Filter = "all", on: str | None = None) -> list[Todo]:
        """The numbers of lines added by hand are noted apart from the file, so that a number once told stays true."""
        told = self._told()
        page = TodoPage(Sheet(self.path, LIMIT_BYTES), told)
        if page.newly_numbered.items() - told.items():
            with suppress(OSError):
                files.replace(self._told_file, json.dumps(told | page.newly_numbered))
        statuses = ("pending", "in_progress") if filter == "open" else (filter,)
        return [todo for todo in page.on(on).values() if filter == "all" or todo.status in statuses]

    def _add(self, todos: Sequence[Todo], on: str, *, once: bool) -> Added:
        todos = [replace(todo, task=checked_line(todo.task, "A todo", LONGEST_TASK)) for todo in todos]
        on = checked_line(on, "A list's name", LONGEST_LIST_NAME) if on.strip() else ""
        new: builtins.list[Todo] = []
        with self._editing() as page:
            found = list_names.existing(on, page.lists)
            name = list_names.bare(on).strip("#:*_ ") if found is None else found
            there = {_gist(t): t for t in page.todos.values() if t.list == name and t.status != "completed"}
            known = [there[gist] for gist in dict.fromkeys(map(_gist, todos)) if once and gist in there]
            place = page.place_for_new(name)
            for todo in todos:
                if not once or _gist(todo) not in there:
                    line = todo_lines.render(numbered := replace(todo, number=page.next_number()))
                    page.sheet.insert(place + len(new), line)
                    new.append(replace(todo_lines.parse(line) or numbered, list=name))
                    there[_gist(todo)] = numbered
        return Added(name, found is None, new, known)

    def _told(self) -> dict[str, int]:
        with suppress(OSError, JarvisError):
            return {task: number for task, number in files.read_json(self._told_file).items() if type(number) is int}
        return {}

    def _page(self) -> TodoPage:
        return TodoPage(Sheet(self.path, LIMIT_BYTES), self._told())

    @contextmanager
    def _editing(self) -> Iterator[TodoPage]:
        with editing(self.path, LIMIT_BYTES, self._watcher) as sheet:
            page = TodoPage(sheet, self._told())
            yield page
            page.write_counter()
        with suppress(OSError):
            self._told_file.unlink()


def _reworded(todo: Todo, task: str) -> Todo:
    """A due date or a priority among the new words takes the place of the old one."""
    worded = replace(todo, task=checked_line(task, "A todo", LONGEST_TASK))
    typed = todo_lines.parse(f"- [ ] #1 {worded.task}") or worded
    if typed.due or typed.priority:
        return replace(todo, task=typed.task, due=typed.due or todo.due, priority=typed.priority or todo.priority)
    return worded


def _gist(todo: Todo) -> tuple[object, ...]:
    """The same for "Eggs" and "egg", but not for the rent of two different months."""
    return todo.due, *(singular(word.strip(".,!")) for word in todo.task.casefold().split())


def _remove(page: TodoPage, places: Sequence[int]) -> list[Todo]:
    for place in sorted(places, reverse=True):
        page.sheet.remove(place)
    return [page.todos[place] for place in places if place in page.todos]


def _place(page: TodoPage, wanted: int | str, on: str | None, rather_not: Status | None = None) -> int:
    """Of several that match, those that already have the status `rather_not` give way."""
    todos, words = page.on(on), str(wanted).strip()
    number = _NUMBER.fullmatch(words)
    places, sure = [place for place, todo in todos.items() if number and todo.number == int(number[1])], True
    if not places and isinstance(wanted, str):
        places, sure = matches(words, [*todos], lambda place: todos[place].task)
        sure = sure and not number
        places = [place for place in places if todos[place].status != rather_not] or places
    if not places:
        raise NoMatch(f'Nothing on the list matches "{words[:80]}". Which todo do you mean?')
    if len(places) > 1 or not sure:
        choices = [Choice(todos[place].task, str(todos[place].number)) for place in places]
        raise WhichOne(choices, lambda choice: f'"{choice.name}" (number {choice.handle})')
    return places[0]
