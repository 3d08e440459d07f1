"""The owner's lists: Markdown checkboxes in todo/TODO.md of the exchange box. A `##` heading is a named list."""

import builtins
import glob
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from types import EllipsisType
from typing import Literal, NamedTuple

from jarvis import languages
from jarvis.core import files, soul
from jarvis.core.errors import JarvisError, Problem
from jarvis.core.home import Home
from jarvis.languages.spelling import singular
from jarvis.memory.naming import NoMatch, matches
from jarvis.memory.sheet import Sheet, Watcher, checked_line, editing
from jarvis.memory.versions import check_version
from jarvis.skills.lists import items, list_names, todo_lines
from jarvis.skills.lists.todo_lines import Priority, Status, Todo
from jarvis.skills.lists.todo_page import TodoPage

__all__ = ["Filter", "Priority", "Status", "Todo", "Todos"]

LIMIT_BYTES = files.MEGABYTE
LONGEST_TASK = 500
LONGEST_LIST_NAME = 60

Filter = Literal["all", "open", "pending", "in_progress", "completed"]

_NUMBER = re.compile(r"(?:task|todo|number)?\s*#?([0-9]{1,9})", re.IGNORECASE)


class Addition(NamedTuple):
    list: str
    is_new_list: bool
    new: Sequence[Todo]
    already_there: Sequence[Todo]


class Todos:
    """Wherever a todo is wanted, its number or a few of its words will do.

    `on` is a list's name as someone would say it. Empty means the to-do list, and None every list.
    """

    def __init__(self, home: Home, watcher: Watcher | None = None, language: str = "en") -> None:
        self._home, self._language = home, language
        self.path = home.box / "todo" / "TODO.md"
        self._told_file = home.state / "index" / "todo-numbers.json"
        self._watcher = watcher

    @property
    def _spoken(self) -> tuple[str, ...]:
        try:
            return soul.load(self._home).languages
        except JarvisError:  # A mistake in SOUL.md must not lock the lists.
            return ()

    def peek(self) -> list[Todo]:
        """For a caller that tells nobody the numbers: that of a line added by hand may yet change."""
        return [*self._page().todos.values()]

    def overview(self) -> tuple[Sequence[Todo], Sequence[str]]:
        """`peek` and `lists` from one reading."""
        return [*(page := self._page()).todos.values()], page.lists

    def overdue(self, today: date) -> list[Todo]:
        return [todo for todo in self.peek() if todo.status != "completed" and todo.due and todo.due < today]

    def lists(self) -> list[str]:
        """The named lists, empty ones too."""
        return self._page().lists

    def list_called(self, name: str) -> str:
        """As its heading spells it."""
        return list_names.find(name, self.lists(), self._language, self._spoken)

    def conflict_copy(self) -> str:
        """What Syncthing, Nextcloud or Dropbox left beside the file when two devices changed it at once."""
        real = self.path.resolve()
        return min((path.name for path in real.parent.glob(f"{glob.escape(real.stem)}*[Cc]onflict*")), default="")

    def find_all(
        self, wanted: int | str | Sequence[int], on: str | None = None, rather_not: Status | None = None
    ) -> Sequence[Todo]:
        page, each = self._page(), [wanted] if isinstance(wanted, int | str) else wanted
        return [page.todos[self._place(page, one, on, rather_not)] for one in dict.fromkeys(each)]

    def add(self, task: str, due: date | None = None, priority: Priority | None = None, on: str = "") -> Todo:
        """Adds it even if it is there already."""
        return self._add([Todo(0, task, "pending", due, priority)], on, once=False).new[0]

    def add_once(
        self, tasks: Sequence[str], on: str = "", due: date | None = None, priority: Priority | None = None
    ) -> Addition:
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
        list: str | None = None,
        today: date | None = None,
    ) -> Todo:
        """Changes what is given. None takes the due date or the priority off.

        `list` is the one to move it to, with its sub-tasks. One that is missing is made.
        """
        with self._editing() as page:
            place = self._place(page, wanted, on, rather_not=status)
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
            new = replace(todo_lines.parse(line) or new, list=old.list, parent=old.parent)
            if new.repeats and new.status == "completed" != old.status:
                new = replace(new, successor=_repeat(page, place, new, today or date.today()))
            if list is not None and (name := self._name_for(list, page.lists)) != old.list:
                _move(page, new.number, name)
                new = replace(new, list=name, parent=None)
        return new

    def delete(self, wanted: int | str, on: str | None = None, version: str | None = None) -> list[Todo]:
        """Returns the todo, then the sub-tasks that went with it."""
        with self._editing() as page:
            place = self._place(page, wanted, on, rather_not="completed")
            check_version("todo", version, page.todos[place].version)
            return _remove(page, page.with_sub_tasks([place]))

    def delete_all(self, numbers: Iterable[int]) -> list[Todo]:
        """In one change, with their sub-tasks. A number that is no longer there is passed over."""
        wanted = set(numbers)
        with self._editing() as page:
            return _remove(page, page.with_sub_tasks(at for at, todo in page.todos.items() if todo.number in wanted))

    def delete_unchanged(self, versions: Collection[tuple[int, str]], heading: str = "") -> list[Todo]:
        """Those of these numbers and versions, unless another is indented under them. An emptied `heading` goes too."""
        with self._editing() as page:
            staying = page.with_parents(at for at, t in page.todos.items() if (t.number, t.version) not in versions)
            is_emptied = heading and staying.isdisjoint(page.on(heading))
            headings = [place for place, each in page.headings.items() if is_emptied and each == heading]
            return _remove(page, [*(place for place in page.todos if place not in staying), *headings])

    def rename(self, on: str, name: str) -> str:
        """Returns the new name as its heading spells it."""
        with self._editing() as page:
            if not (old := list_names.find(on, page.lists, self._language, self._spoken)):
                raise Problem("lists.keeps_its_name")
            others = [each for each in page.lists if each != old]
            if (new := self._name_for(name, others)) in ("", *others):
                raise Problem("lists.name_taken", name=new or name)
            for place in (place for place, each in page.headings.items() if each == old):
                page.sheet.replace(place, f"## {new}")
        return new

    def clear_completed(self, on: str | None = None) -> list[Todo]:
        """A completed todo stays while one of its sub-tasks is open."""
        with self._editing() as page:
            todos = self._on(page, on)
            staying = page.with_parents(place for place, todo in todos.items() if todo.status != "completed")
            return _remove(page, [place for place in todos if place not in staying])

    def clear(self, on: str, *, and_heading: bool = False) -> list[Todo]:
        """Empties one list. Its heading and the owner's prose stay, or only the prose."""
        with self._editing() as page:
            name = list_names.find(on, page.lists, self._language, self._spoken)
            headings = [place for place, each in page.headings.items() if and_heading and name and each == name]
            return _remove(page, [*page.on(name), *headings])

    def list(self, filter: Filter = "all", on: str | None = None) -> list[Todo]:
        """The numbers of lines added by hand are noted apart from the file, so that a number once told stays true."""
        told = self._told()
        page = TodoPage(Sheet(self.path, LIMIT_BYTES), told)
        if page.newly_numbered.items() - told.items():
            with suppress(OSError):
                files.replace(self._told_file, json.dumps(told | page.newly_numbered))
        statuses = ("pending", "in_progress") if filter == "open" else (filter,)
        return [todo for todo in self._on(page, on).values() if filter == "all" or todo.status in statuses]

    def _add(self, todos: Sequence[Todo], on: str, *, once: bool) -> Addition:
        todos = [replace(todo, task=checked_line(todo.task, "A todo", LONGEST_TASK)) for todo in todos]
        new: builtins.list[Todo] = []
        with self._editing() as page:
            name = self._name_for(on, page.lists)
            is_new_list = bool(name) and name not in page.lists
            there = {self._gist(t): t for t in page.todos.values() if t.list == name and t.status != "completed"}
            known = [there[gist] for gist in dict.fromkeys(map(self._gist, todos)) if once and gist in there]
            place = page.place_for_new(name)
            for todo in todos:
                if not once or self._gist(todo) not in there:
                    line = todo_lines.render(numbered := replace(todo, number=page.next_number()))
                    page.sheet.insert(place + len(new), line)
                    new.append(replace(todo_lines.parse(line) or numbered, list=name))
                    there[self._gist(todo)] = numbered
        return Addition(name, is_new_list, new, known)

    def _name_for(self, said: str, names: Sequence[str]) -> str:
        """The one of `names` that is meant, or else the heading for a new list."""
        said = checked_line(said, "A list's name", LONGEST_LIST_NAME) if said.strip() else ""
        if (found := list_names.existing(said, names, self._language, self._spoken)) is not None:
            return found
        # The file is read in every language, and in one of them this may be the name of a list that is there.
        key = list_names.key_in_the_file(name := list_names.new(said, self._language))
        return next((each for each in ("", *names) if list_names.key_in_the_file(each) == key), name)

    def _on(self, page: TodoPage, on: str | None) -> dict[int, Todo]:
        return page.on(None if on is None else list_names.find(on, page.lists, self._language, self._spoken))

    def _gist(self, todo: Todo) -> tuple[object, ...]:
        """The same for "Eggs" and "egg", but not for the rent of two different months."""
        words = items.bare(todo.task, self._language).casefold().split()
        return todo.due, *(singular(word.strip(".,!"), self._language) for word in words)

    def _place(self, page: TodoPage, wanted: int | str, on: str | None, rather_not: Status | None = None) -> int:
        """Of several that match, those that already have the status `rather_not` give way."""
        todos, words = self._on(page, on), str(wanted).strip()
        number = _NUMBER.fullmatch(words)
        places, sure = [place for place, todo in todos.items() if number and todo.number == int(number[1])], True
        if not places and isinstance(wanted, str):
            places, sure = matches(words, [*todos], lambda place: todos[place].task, self._language)
            sure = sure and not number
            places = [place for place in places if todos[place].status != rather_not] or places
        if not places:
            raise NoMatch(languages.say(self._language, "lists.no_match", item=words[:80]))
        if len(places) > 1 or not sure:
            found = [todos[place] for place in places]
            named = {languages.say(self._language, "lists.numbered", item=t.task, number=t.number): t for t in found}
            raise list_names.which({name: {"todo": todo.number} for name, todo in named.items()}, self._language)
        return places[0]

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


def _remove(page: TodoPage, places: Sequence[int]) -> list[Todo]:
    for place in sorted(places, reverse=True):
        page.sheet.remove(place)
    return [page.todos[place] for place in places if place in page.todos]


def _repeat(page: TodoPage, place: int, done: Todo, today: date) -> Todo | None:
    """Puts the next of the series above it, as Obsidian does, unless it was ticked off once before."""
    from jarvis.skills.lists import repeats

    line = repeats.next_line(done, page.sheet.lines[place], today)
    if not (line and (following := todo_lines.parse(line))):
        return None
    following = replace(following, number=0, list=done.list)
    others = (todo for at, todo in page.todos.items() if at != place)
    if there := next((todo for todo in others if replace(todo, number=0) == following), None):
        return there
    page.sheet.insert(place, todo_lines.with_number(line, number := page.next_number()))
    return replace(following, number=number)


def _move(page: TodoPage, number: int, name: str) -> None:
    page.write_counter()
    sheet, page = page.sheet, TodoPage(page.sheet, {})
    block = page.block(next(place for place, todo in page.todos.items() if todo.number == number))
    lines = sheet.lines[block.start : block.stop]
    margin = lines[0].removesuffix(lines[0].lstrip(" \t>"))
    _remove(page, block)
    for place, line in enumerate(lines, TodoPage(sheet, {}).place_for_new(name)):
        sheet.insert(place, line.removeprefix(margin))
