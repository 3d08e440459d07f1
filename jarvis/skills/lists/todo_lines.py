"""One line of TODO.md, read and written: `- [ ] #3 Buy milk (due 2027-03-25, high priority)`."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from jarvis.memory.matching import Unclear
from jarvis.memory.versions import version_of
from jarvis.times import written_day

Status = Literal["pending", "in_progress", "completed"]
Priority = Literal["low", "medium", "high"]

LONGEST_LINE = 2000

_MARKS: dict[Status, str] = {"pending": " ", "in_progress": "/~>", "completed": "xX✓✔-"}
"""Any other mark, such as Obsidian's [?], is pending."""
_IMPORTANT_MARK = "!"
_PRIORITIES: dict[str, Priority] = {"low": "low", "medium": "medium", "normal": "medium", "high": "high"}
_CHECKBOX = re.compile(
    r"(?P<bullet>[\s>]*(?P<listed>(?:[-*+•–]|\d+[.)])\s*)?)"
    r"\[(?P<mark>\s*+(?(listed)[^\s\d\[\]]|[/~>xX✓✔-])?\s*)\](?![(\[:])"
    r"\s*(?:#(?P<number>[0-9]{1,6})\s+)?(?P<text>\S.*)"
)
_LEVEL = "|".join(_PRIORITIES)
_PRIORITY = re.compile(rf"(?:priority\s*[:=]*\s*)?({_LEVEL})(?:[ -]priority)?", re.IGNORECASE)
_DUE = re.compile(r"due(?: date)?\b\s*[:=]*\s*(.+)", re.IGNORECASE)
_BRACKETED = re.compile(r" [(\[]([^()\[\]]+)[)\]](?!\()")
_BARE = re.compile(rf" (?:[-–—] )?((?:due:|due\s(?=\d)|priority:\s*(?:{_LEVEL}))[^()\[\]]*)$", re.IGNORECASE)
_BETWEEN_DETAILS = re.compile(rf"(?:[,;]\s*|(?<=\d)\s+)(?=due|priority|{_LEVEL})", re.IGNORECASE)

# The fields of Obsidian's Tasks plugin, and its comments and block ids.
_PRIORITY_SIGNS: dict[Priority, str] = {"high": "⏫🔺", "medium": "🔼", "low": "🔽⏬"}
_DUE_SIGN = re.compile(r" ?[📅📆🗓]\ufe0f? ?(\d{4}-\d\d-\d\d)")
_PRIORITY_SIGN = re.compile(r" ?([⏫🔺🔼🔽⏬])\ufe0f?")
_REPEATS = re.compile(r"🔁\ufe0f? ?(every[\w ,]*\w)", re.IGNORECASE)
_OTHER_FIELD = re.compile(
    r" (?:[⏳⌛🛫➕✅❌]\ufe0f? ?\d{4}-\d\d-\d\d|🔁\ufe0f? ?[Ee]very[\w ,]*\w"
    r"|[🆔⛔🏁]\ufe0f? ?[\w,-]+|%%.*?%%|\^[\w-]+$)"
)


@dataclass(frozen=True)
class Todo:
    number: int
    task: str
    status: Status = "pending"
    due: date | None = None
    priority: Priority | None = None
    problem: str = ""
    """Why a due date written by hand was left as part of the task."""
    list: str = ""
    """The `##` heading above it. Empty on the to-do list."""
    repeats: str = field(default="", compare=False)
    """Obsidian's rule, such as "every week"."""
    successor: "Todo | None" = field(default=None, compare=False)
    """The next of its series, on a todo that has just been ticked off."""
    parent: int | None = field(default=None, compare=False)
    """The number of the todo that it is indented under."""

    @property
    def version(self) -> str:
        return version_of(self.task, self.status, self.due, self.priority, self.list)


def parse(line: str, *, numbered: bool = True) -> Todo | None:
    """None for a line that is no todo. The number is 0 where the line has none yet, or is not `numbered`."""
    if len(line) > LONGEST_LINE or not (box := _CHECKBOX.fullmatch(line)):
        return None
    mark = box["mark"].strip() or " "
    status: Status = next((status for status, marks in _MARKS.items() if mark in marks), "pending")
    text = box["text"] if numbered else line[box.end("mark") + 1 :]
    todo = _with_signs(Todo(int(box["number"] or 0) * numbered, " ".join(text.split()), status))
    for pattern in (_BARE, _BRACKETED):
        for details in reversed([*pattern.finditer(todo.task)]):
            todo = _with_details(todo, details)
    return replace(todo, priority="high") if mark == _IMPORTANT_MARK and not todo.priority else todo


def _with_signs(todo: Todo) -> Todo:
    """Moves Obsidian's fields out of the task's words."""
    if todo.task.isascii() and "%%" not in todo.task and "^" not in todo.task:
        return todo
    if rule := _REPEATS.search(todo.task):
        todo = replace(todo, repeats=rule[1])
    task, due, priority = _OTHER_FIELD.sub("", todo.task), None, None
    if sign := _PRIORITY_SIGN.search(task):
        priority = next(level for level, signs in _PRIORITY_SIGNS.items() if sign[1] in signs)
        task = task.replace(sign[0], "", 1)
    if sign := _DUE_SIGN.search(task):
        with suppress(ValueError):
            due, task = date.fromisoformat(sign[1]), task.replace(sign[0], "", 1)
    return replace(todo, task=task.strip(), due=due, priority=priority) if task.strip() else todo


def _with_details(todo: Todo, details: re.Match[str]) -> Todo:
    """Moves a due date or a priority out of the task's words, if that is all that `details` holds."""
    parts = [part.strip() for part in _BETWEEN_DETAILS.split(details[1])]
    levels = [_PRIORITIES.get(match[1].lower()) for part in parts if (match := _PRIORITY.fullmatch(part))]
    days = [match[1] for part in parts if (match := _DUE.fullmatch(part))]
    twice = len(levels) + bool(todo.priority) > 1 or len(days) + bool(todo.due) > 1
    is_a_size = details[0].lower() in (" (medium)", " (normal)")  # As in "Eggs (medium)".
    if twice or is_a_size or len(levels) + len(days) < len(parts):
        return todo
    try:
        due = written_day(days[0]) if days else todo.due
    except Unclear as question:
        return replace(todo, problem=f"Its due date is unclear. {question}")
    task = todo.task[: details.start()] + todo.task[details.end() :]
    return replace(todo, task=task, due=due, priority=levels[0] if levels else todo.priority)


def render(todo: Todo, like: str = "") -> str:
    """The todo as a line, with the indentation, bullet, mark and Obsidian fields of the line `like`."""
    box, old = _CHECKBOX.fullmatch(like), parse(like)
    same_mark = box and old and old.status == todo.status and (todo.priority or _IMPORTANT_MARK not in box["mark"])
    start = f"{box['bullet'] if box else '- '}[{box['mark'] if box and same_mark else _MARKS[todo.status][0]}]"
    other_fields = "".join(_OTHER_FIELD.findall(like))
    if other_fields or _DUE_SIGN.search(like) or _PRIORITY_SIGN.search(like):
        details = f" {_PRIORITY_SIGNS[todo.priority][0]}" if todo.priority else ""
        details += f" 📅 {todo.due}" if todo.due else ""
    else:
        parts = ", ".join(
            filter(None, (f"due {todo.due}" if todo.due else "", todo.priority and f"{todo.priority} priority"))
        )
        details = f" ({parts})" if parts else ""
    return f"{start} #{todo.number} {todo.task}{details}{other_fields}"


def with_status(line: str, status: Status) -> str:
    box = _CHECKBOX.fullmatch(line)
    assert box
    return line[: box.start("mark")] + _MARKS[status][0] + line[box.end("mark") :]


def with_number(line: str, number: int, *, numbered: bool = True) -> str:
    """If the line is not `numbered`, a "#2027" at its start is the owner's own word, and stays."""
    box = _CHECKBOX.fullmatch(line)
    assert box
    text = box["text"] if numbered else line[box.end("mark") + 1 :].lstrip()
    return f"{line[: box.end('mark')]}] #{number} {text}"
