"""A page's changes to the memories. A memory is known by its words, so one that was reworded has to be looked for."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal

from pydantic import Field
from rapidfuzz import fuzz

from jarvis.core.home import Home
from jarvis.faces.web.changes import ChangeOutcome, Clash, PageChange, UndoChange, browser_context, for_undo, undo
from jarvis.faces.web.shapes import Body
from jarvis.memory import forgetting
from jarvis.memory.facts import Fact, Facts

REWORDED_LIKENESS_PERCENT = 50


class MemoryWords(Body):
    content: str
    category: str = ""
    saved: date | None = None


class AddMemory(PageChange):
    do: Literal["add"]
    wanted: MemoryWords


class EditMemory(PageChange):
    do: Literal["edit"]
    seen: MemoryWords
    wanted: MemoryWords
    others: list[str] = Field([], description="The ids of the memories that the page had at the time.")


class RemoveMemory(PageChange):
    do: Literal["remove"]
    seen: list[MemoryWords] = Field(min_length=1, max_length=1)


MemoriesChange = Annotated[AddMemory | EditMemory | RemoveMemory | UndoChange, Field(discriminator="do")]


def make(home: Home, change: MemoriesChange) -> ChangeOutcome:
    if isinstance(change, UndoChange):
        return undo(home, change)
    facts = Facts(home).list()

    def now(seen: MemoryWords) -> Fact | None:
        return next((fact for fact in facts if fact.content.split() == seen.content.split()), None)

    match change:
        case AddMemory(wanted=wanted):
            new = Facts(home, for_undo(home, "adding a memory", change.id)).add(wanted.content, wanted.category)
            return ChangeOutcome(notice=f"“{new.content}” was there already." if new in facts else "")
        case EditMemory() if fact := now(change.seen):
            Facts(home, for_undo(home, "changing a memory", change.id)).update(fact.id, change.wanted.content)
        case EditMemory() if not now(change.wanted):
            theirs = _reworded(change, facts)
            return ChangeOutcome(
                clash=Clash(theirs={"content": theirs.content} if theirs else None, fields=["content"])
            )
        case RemoveMemory() if fact := now(change.seen[0]):
            forget(home, fact.id, id=change.id)
    return ChangeOutcome()


def forget(home: Home, memory: str, version: str | None = None, id: str = "") -> None:
    fact = Facts(home, for_undo(home, "forgetting a memory", id)).delete(memory, version)
    forgetting.erase(home, fact, browser_context(home).language)


def _reworded(change: EditMemory, facts: Sequence[Fact]) -> Fact | None:
    """The likest of those that are new to the page. An edit in place keeps the date, and a correction most words."""
    known = set(change.others)
    last_known = max((place for place, fact in enumerate(facts) if fact.id in known), default=len(facts))
    new = (fact for fact in facts[: last_known + 2] if fact.id not in known)
    likeness = {fact: fuzz.ratio(fact.content, change.seen.content) for fact in new}
    likely = [f for f in likeness if likeness[f] >= REWORDED_LIKENESS_PERCENT or f.saved == change.seen.saved]
    return max(likely, key=likeness.__getitem__, default=None)
