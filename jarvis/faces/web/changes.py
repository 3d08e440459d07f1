"""Changes that a page made to its copy of a list, perhaps long ago. Each says what the user saw when making it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field

from jarvis import settings
from jarvis.core import soul
from jarvis.core.errors import JarvisError, explain
from jarvis.core.home import Home
from jarvis.faces.web.receipts import Id, Receipts
from jarvis.faces.web.shapes import Body
from jarvis.memory.matching import Unclear
from jarvis.memory.sheet import Watcher
from jarvis.memory.versions import StaleEdit
from jarvis.tools.base import Context
from jarvis.tools.undo import take_back, undoable

MOST_AT_ONCE = 50
TRIES = 3


class PageChange(Body):
    id: Id


class UndoChange(PageChange):
    do: Literal["undo"]
    change: Id


class Clash(BaseModel):
    theirs: dict[str, Any] | None = Field(description="The item as it is now, or null if it is gone.")
    fields: list[str] = Field(description="Those in which it differs from the user's.")


class ChangeOutcome(BaseModel):
    """With neither `clash` nor `refusal`, the change is saved."""

    clash: Clash | None = None
    refusal: str = ""
    notice: str = ""
    list: str | None = Field(default=None, description="The name that a new or renamed list was given.")
    number: int = Field(default=0, exclude=True)


_Change = TypeVar("_Change", bound=PageChange)


def carry_out(
    receipts: Receipts, changes: Sequence[_Change], make: Callable[[_Change, dict[str, int]], ChangeOutcome]
) -> dict[str, ChangeOutcome]:
    """In order, and each once. One that can't be made holds up no other."""
    outcomes = {}
    for change in changes:
        with receipts.editing() as done:
            outcome = outcomes[change.id] = ChangeOutcome() if change.id in done else _tried(make, change, done)
            if not (outcome.clash or outcome.refusal):
                done.setdefault(change.id, outcome.number)
    return outcomes


def _tried(
    make: Callable[[_Change, dict[str, int]], ChangeOutcome], change: _Change, done: dict[str, int]
) -> ChangeOutcome:
    for _ in range(TRIES):
        try:
            return make(change, done)
        except (StaleEdit, Unclear) as error:  # It changed between the look and the save, so it is judged again.
            refusal = str(error)
        except JarvisError as error:
            return ChangeOutcome(refusal=str(error))
        except OSError as error:
            return ChangeOutcome(refusal=explain(error))
    return ChangeOutcome(refusal=refusal)


def browser_context(home: Home, id: str = "") -> Context:
    """A mistake in the soul or the settings locks nobody out of the lists and the alarms."""
    context = Context(home, caller="browser", turn=id)
    with suppress(JarvisError):
        context = replace(context, language=soul.load(home).language)
        context = replace(context, settings=settings.load(home))
    return context


def for_undo(home: Home, what: str, id: str = "") -> Watcher | None:
    """Puts a change into the one history, which "undo" by voice goes back through."""
    return undoable(Context(home, caller="browser", turn=id), what)


def undo(home: Home, change: UndoChange) -> ChangeOutcome:
    take_back(browser_context(home, change.id), change.change)
    return ChangeOutcome()
