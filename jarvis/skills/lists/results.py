"""What happened on the lists: in a few words for a listener, and with each item's number for the model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jarvis import languages
from jarvis.skills.lists.list_names import TO_DO
from jarvis.skills.lists.todo_lines import Todo
from jarvis.tools.results import Intent, Result, Wording

MOST_LISTED = 100

_VERBS = {
    "added": "Added", "added_to_new": "Made its list, and added", "removed": "Deleted", "there": "Already there:",
    "already_ticked": "Already done:",
}  # fmt: skip


@dataclass(frozen=True)
class Items(Result):
    """The reply `key` about some items, for each list that they are on."""

    key: str
    todos: Sequence[Todo]

    def reply(self, say: Wording) -> str:
        lists = {
            todo.list: [each for each in self.todos if each.list == todo.list] for todo in self.todos[:MOST_LISTED]
        }
        said = [
            say(f"lists.{self.key}", items=say.series(_tasks(todos)), list=spoken(name, say), due=_due(todos, say))
            for name, todos in lists.items()
        ]
        return " ".join([*said, *self._next_ones(say)])

    def for_model(self, say: Wording) -> str:
        lines = [f"{_VERBS.get(self.key, 'Updated')} {_described(todo, say)}" for todo in self.todos[:MOST_LISTED]]
        return "\n".join([*lines, *_more(self.todos), *self._next_ones(say)])

    def topic(self) -> dict[str, Any]:
        return _topic(self.todos[-1].list, self.todos)

    def _next_ones(self, say: Wording) -> list[str]:
        return [
            say("lists.next_one", due=_due([todo.successor], say)) if todo.successor else say("lists.no_next_one")
            for todo in self.todos
            if todo.repeats and self.key == "ticked"
        ]


@dataclass(frozen=True)
class Added(Result):
    list: str
    is_new_list: bool
    new: Sequence[Todo]
    already_there: Sequence[Todo]

    def reply(self, say: Wording) -> str:
        return " ".join(part.reply(say) for part in self._parts()) or self._about_the_list(say)

    def for_model(self, say: Wording) -> str:
        return "\n".join(part.for_model(say) for part in self._parts()) or self._about_the_list(say)

    def topic(self) -> dict[str, Any]:
        return _topic(self.list, [*self.new, *self.already_there]) | {"is_adding": True}

    def intent(self, say: Wording) -> Intent | None:
        if not self.new or any(todo.due or todo.priority for todo in self.new):
            return None
        text = languages.series(say.language, _tasks(self.new))
        return Intent("add_to_list", {"text": text, "label": self.list or TO_DO})

    def _parts(self) -> Sequence[Items]:
        parts = Items("added_to_new" if self.is_new_list else "added", self.new), Items("there", self.already_there)
        return [part for part in parts if part.todos]

    def _about_the_list(self, say: Wording) -> str:
        return say("lists.made" if self.is_new_list else "lists.exists", list=spoken(self.list, say))


@dataclass(frozen=True)
class WholeList(Result):
    """The reply `key` about one list, and what it held."""

    key: str
    list: str
    todos: Sequence[Todo] = ()

    def reply(self, say: Wording) -> str:
        items = say.series(_tasks(self.todos)) if self.todos else say("lists.nothing")
        return say(f"lists.{self.key}", list=spoken(self.list, say), items=items)

    def topic(self) -> dict[str, Any]:
        return _topic(self.list, ()) | ({"list": ""} if self.key == "deleted" else {})


@dataclass(frozen=True)
class NotThere(Result):
    item: str
    list: str | None

    def reply(self, say: Wording) -> str:
        return say("lists.is_not_on", list=spoken(self.list, say))

    def topic(self) -> dict[str, Any]:
        return ({} if self.list is None else _topic(self.list, ())) | {"missing": self.item}


@dataclass(frozen=True)
class Listing(Result):
    """`list` is None for every list. He reads out the todos from `start` up to `stop`."""

    todos: Sequence[Todo]
    list: str | None
    others: Sequence[str]
    conflict_copy: str
    start: int = 0
    stop: int = MOST_LISTED

    def reply(self, say: Wording) -> str:
        tasks, unread = _tasks(self.todos[self.start : self.stop]), len(self.todos) - self.stop
        items = languages.series(
            say.language, [*tasks, say("common.more", count=unread)] if unread > 0 else tasks or [""]
        )
        key = "rest" if self.start and tasks else "holds" if tasks[1:] else "holds_one" if tasks else "empty"
        said = [say(f"lists.{key}", count=len(self.todos), items=items, list=spoken(self.list, say))]
        if self.others:
            said.append(say("lists.others", names=say.series(self.others)))
        return " ".join([*said, say("lists.conflict")] if self.conflict_copy else said)

    def for_model(self, say: Wording) -> str:
        lines = [_described(todo, say) for todo in self.todos[:MOST_LISTED]] or ["The list has no such items."]
        lines += _more(self.todos)
        if self.others:
            lines.append(f"Other lists: {', '.join(self.others[:MOST_LISTED])}.")
        if self.conflict_copy:
            lines.append(
                f"Tell the user that syncing left {self.conflict_copy} beside the list: it may hold other items."
            )
        return "\n".join(lines)

    def topic(self) -> dict[str, Any]:
        if self.list is None:
            return {}
        return _topic(self.list, self.todos[: self.stop]) | {"read": self.stop if len(self.todos) > self.stop else 0}


def spoken(name: str | None, say: Wording) -> str:
    """ "your shopping list". A name with capitals of its own keeps them, as does "Nora's party"."""
    if not name:
        return say("lists.unnamed" if name is None else "lists.to_do_list")
    is_plain = name[1:].islower() and not re.match(r"\w+['’]s\b", name)
    return say("lists.named", name=name.lower() if is_plain else name, heading=name)


def _topic(name: str, todos: Sequence[Todo]) -> dict[str, Any]:
    return {
        "list": name or TO_DO,
        "items": [todo.number for todo in todos[-MOST_LISTED:]],
        "read": 0,
        "missing": "",
        "is_adding": False,
    }


def _tasks(todos: Sequence[Todo]) -> list[str]:
    return [todo.task.rstrip(".") for todo in todos]


def _due(todos: Sequence[Todo], say: Wording) -> str:
    return say("lists.due", day=say.day(todos[0].due)) if todos[0].due else ""


def _more(todos: Sequence[Todo]) -> list[str]:
    return [f"...and {len(todos) - MOST_LISTED:,} more."] if len(todos) > MOST_LISTED else []


def _described(todo: Todo, say: Wording) -> str:
    details = (
        todo.status.replace("_", " "),
        todo.due and f"due {todo.due:%A} {todo.due}",
        todo.due and todo.due < say.now.date() and todo.status != "completed" and "overdue",
        todo.priority and f"{todo.priority} priority",
        todo.parent and f"part of #{todo.parent}",
        todo.list and f"list: {todo.list}",
    )
    return f"#{todo.number} {todo.task} ({', '.join(str(each) for each in details if each)}) {todo.problem}".strip()
