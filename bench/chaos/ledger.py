"""What he has acknowledged in his events, held against what his files have."""

from collections import defaultdict

from jarvis.core.client import Event
from jarvis.core.home import Home
from jarvis.memory import conversation_file
from jarvis.memory.conversation import Conversations
from jarvis.memory.facts import Facts
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers

KEPT_BY_TOOL = {
    "add_todo": ("todos", "task"),
    "save_memory": ("memories", "content"),
    "set_timer": ("timers", "label"),
}


class Ledger:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._requests: set[str] = set()
        self._calls: dict[str, Event] = {}
        self.acknowledged: dict[str, set[str]] = defaultdict(set)
        self.rung: set[str] = set()

    def note(self, event: Event) -> None:
        """Seeing an event twice does no harm."""
        match event["type"]:
            case "heard":
                self._requests.add(event["turn"])
                self.acknowledged["messages"].add(_message("user", event))
            case "clause" if event["turn"] in self._requests:
                self.acknowledged["messages"].add(_message("clause", event))
            case "tool_call":
                self._calls[event["id"]] = event["arguments"]
            case "tool_result" if event["name"] in KEPT_BY_TOOL and not event["is_error"]:
                kind, argument = KEPT_BY_TOOL[event["name"]]
                self.acknowledged[kind].add(self._calls[event["id"]].get(argument, ""))

    def lost(self) -> dict[str, set[str]]:
        conversations = Conversations(self._home)
        records = (
            record
            for name in conversations.ids()
            for record in conversation_file.newest_first(conversations.path(name))
        )
        kept = {
            "messages": {_message(record["type"], record) for record in records if {"turn", "text"} <= record.keys()},
            "todos": {todo.task for todo in Todos(self._home).list()},
            "memories": {fact.content for fact in Facts(self._home).list()},
            "timers": {timer.label for timer in Timers(self._home).list()} | self.rung,
        }
        return {kind: self.acknowledged[kind] - found for kind, found in kept.items()}


def _message(kind: str, fields: Event) -> str:
    return f"{kind} {fields['turn']} {fields['text']}"
