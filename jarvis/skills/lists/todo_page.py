"""The layout of TODO.md: its lists, what is indented under what, and each todo's number."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from jarvis.core.errors import JarvisError
from jarvis.memory.markdown import live_lines
from jarvis.memory.sheet import Sheet
from jarvis.skills.lists import list_names, todo_lines
from jarvis.skills.lists.todo_lines import Todo

LAST_NUMBER = 999_999
LARGEST_JUMP = 20
"""A "#2027" this far beyond every number that he gave is the start of the task, and no todo's number."""
LARGEST_JUMP_WITHOUT_COUNTER = 1000

_COUNTER = re.compile(r"\s*<!-- todos v1, last number ([0-9]{1,6}) -->\s*", re.IGNORECASE)
_HEADING = re.compile(r" {0,3}(#{1,2})(?!#)(?:\s+|(?<=##)|$)(.*)")
_INDENTED = re.compile(r"\s+[^\s`~]")


class TodoPage:
    """The todos of a sheet by their place in it. After a line is inserted or removed, the places are out of date.

    Lines without a number of their own get one, on the sheet but not on disk. `told` has those given before, by task.
    """

    def __init__(self, sheet: Sheet, told: Mapping[str, int]) -> None:
        self.sheet = sheet
        self.todos: dict[int, Todo] = {}
        self.headings: dict[int, str] = {}
        """The name of the list that starts at each `#` or `##` heading."""
        self.newly_numbered: dict[str, int] = {}
        self._parents: dict[int, int] = {}
        self._read()
        self._last = self._last_number()
        self._number(told)
        for place, parent in self._parents.items():
            self.todos[place] = replace(self.todos[place], parent=self.todos[parent].number)

    @property
    def lists(self) -> list[str]:
        return [name for name in dict.fromkeys(self.headings.values()) if name]

    def on(self, name: str | None) -> dict[int, Todo]:
        """The todos under the heading `name`, or all of them for None."""
        return {place: todo for place, todo in self.todos.items() if name in (None, todo.list)}

    def block(self, place: int) -> range:
        """A todo's line, with the sub-tasks and notes that are indented under it."""
        lines, end = self.sheet.lines, max(self.with_sub_tasks([place])) + 1
        while end < len(lines) and end not in self.todos and _INDENTED.match(lines[end]):
            end += 1
        return range(place, end)

    def with_sub_tasks(self, places: Iterable[int]) -> list[int]:
        found = set(places)
        for place, parent in self._parents.items():
            if parent in found:
                found.add(place)
        return sorted(found)

    def with_parents(self, places: Iterable[int]) -> set[int]:
        found = set(places)
        for place, parent in reversed(self._parents.items()):
            if place in found:
                found.add(parent)
        return found

    def next_number(self) -> int:
        if self._last >= LAST_NUMBER:
            raise JarvisError(f"{self.sheet.path} has run out of numbers: take out its #999999 and its counter line.")
        self._last += 1
        return self._last

    def write_counter(self) -> None:
        """The file remembers the last number given, so that a deleted todo's number is never given again."""
        lines, counter = self.sheet.lines, f"<!-- todos v1, last number {self._last} -->"
        if places := [place for place, line in enumerate(lines) if _COUNTER.fullmatch(line)]:
            lines[places[0]] = counter
        elif self._last:
            lines += ["", counter]

    def place_for_new(self, name: str) -> int:
        """After the list's last open todo and whatever is indented under it. A list that is missing is made."""
        lines = self.sheet.lines
        if not lines:
            lines += ["# To do", ""]
        if todos := {place: todo for place, todo in self.todos.items() if todo.list == name}:
            place = max([place for place, todo in todos.items() if todo.status != "completed"] or todos) + 1
            while place < len(lines) and (place in todos or _INDENTED.match(lines[place])):
                place += 1
            return place
        if name and name not in self.lists:
            return self._add_heading(name)
        own = [place for place, each in self.headings.items() if each == name and lines[place].lstrip()[:2] == "##"]
        start = own[0] + 1 if own else 0
        next_list = (place for place, each in self.headings.items() if place >= start and (each or own))
        place = self._end_of_text(start, next(next_list, len(lines)))
        if place in self.headings and not name:
            lines.insert(place, "")
        return place

    def _add_heading(self, name: str) -> int:
        lines = self.sheet.lines
        place = self._end_of_text(max([-1, *self.todos, *self.headings]) + 1, len(lines))
        for line in ["", f"## {name}"] if place and lines[place - 1].strip() else [f"## {name}"]:
            self.sheet.insert(place, line)
            place += 1
        return place

    def _end_of_text(self, start: int, end: int) -> int:
        """The last place up to `end` that is before a closing counter, and not in a code block that is left open."""
        lines = self.sheet.lines
        while end > start and (not lines[end - 1].strip() or _COUNTER.fullmatch(lines[end - 1])):
            end -= 1
        if 0 < end < len(lines) and lines[end - 1].startswith("# ") and not lines[end].strip():
            end += 1
        live = [place for place, _ in live_lines([*lines[:end], ""])]
        return end if end in live else max([start, *(place + 1 for place in live)])

    def _read(self) -> None:
        name, spellings = "", {"": ""}
        above: list[tuple[int, int]] = []  # The indentation and place of each todo that the next may be under.
        for place, line in live_lines(self.sheet.lines):
            if not line.strip():
                continue
            depth = len(text := line.expandtabs(4)) - len(text.lstrip(" >"))
            while above and above[-1][0] >= depth:
                above.pop()
            if heading := _HEADING.fullmatch(line):
                title = list_names.of_heading(heading[2]) if heading[1] == "##" else ""
                name = self.headings[place] = spellings.setdefault(list_names.key_in_the_file(title), title)
                above.clear()
            elif todo := todo_lines.parse(line):
                self.todos[place] = replace(todo, list=name) if name else todo
                if above:
                    self._parents[place] = above[-1][1]
                above.append((depth, place))

    def _last_number(self) -> int:
        counters = [int(match[1]) for line in self.sheet.lines if (match := _COUNTER.fullmatch(line))]
        numbers = sorted(todo.number for todo in self.todos.values())
        lost_its_counter = not counters and all(numbers)
        jump = LARGEST_JUMP_WITHOUT_COUNTER if lost_its_counter else LARGEST_JUMP
        last = max(counters, default=0)
        for number in numbers:
            if last < number <= last + jump:
                last = number
        return last

    def _number(self, told: Mapping[str, int]) -> None:
        highest, lines = self._last, self.sheet.lines
        copies = Counter[str]()
        owners = {todo.number: place for place, todo in reversed(self.todos.items()) if 0 < todo.number <= highest}
        if len(owners) < len(self.todos):
            self._last = max([highest, *told.values()])
        for place, todo in self.todos.items():
            if owners.get(todo.number) == place:
                continue
            numbered = todo.number <= highest
            todo = replace(todo_lines.parse(lines[place], numbered=numbered) or todo, list=todo.list)
            copies[todo.task] += 1
            name = f"{copies[todo.task]} {todo.task}"
            number = told[name] if told.get(name, 0) > highest else self.next_number()
            self.newly_numbered[name] = number
            self.todos[place] = replace(todo, number=number)
            lines[place] = todo_lines.with_number(lines[place], number, numbered=numbered)
