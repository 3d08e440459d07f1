"""What a skill makes of an intent: a pure function from its slots to the calls of its tools."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar, overload

from jarvis.core.turn import ToolResult
from jarvis.understanding.known import Known as Known

FreeText = Literal["sentence", "items", "verbatim"]


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)
    tell: Callable[[ToolResult], str] | None = None
    """Makes the reply, in place of the result itself."""
    may_fail: bool = False
    """Its failure is told, and the rest is still done."""


@dataclass(frozen=True)
class Say:
    """A reply that needs no tool. No permission is checked, so it must hold nothing of the owner's."""

    text: str
    topic: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ForTheModel:
    """He knows what is meant, and can't do it alone."""

    otherwise: str
    """What he says if there is no model."""


Step = Call | Say
Plan = Step | Sequence[Step] | ForTheModel | None
"""None means that the words were not meant for this action after all."""


def call(tool: Callable[..., object], /, **arguments: object) -> Call:
    """An argument that is None or "" is left to the tool's default."""
    return Call(tool.__name__, {name: value for name, value in arguments.items() if value not in (None, "")})


@dataclass(frozen=True)
class Action:
    """`action` explains the fields."""

    plan: Callable[..., Plan]
    free_text: FreeText = "sentence"
    can_be_redone: bool = False
    ends_the_talk: bool = False
    needs_the_log: bool = False
    name: str = ""

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return dict([*inspect.signature(self.plan).parameters.items()][1:])

    @property
    def needs(self) -> set[str]:
        return {name for name, p in self.parameters.items() if p.default is p.empty and p.kind is not p.VAR_KEYWORD}

    def takes(self, name: str) -> bool:
        return name in self.parameters or any(p.kind is p.VAR_KEYWORD for p in self.parameters.values())


_Function = TypeVar("_Function", bound=Callable[..., Plan])


@overload
def action(function: _Function, /) -> _Function: ...
@overload
def action(
    *,
    name: str = ...,
    free_text: FreeText = ...,
    can_be_redone: bool = ...,
    ends_the_talk: bool = ...,
    needs_the_log: bool = ...,
) -> Callable[[_Function], _Function]: ...
def action(function: Any = None, /, **traits: Any) -> Any:
    """Marks a function as a `do`, of its own name unless given a `name`. After `known`, its parameters are its slots.

    `free_text` says what `{text}` holds. A "sentence" may hold no time and no exception. "items" are short names
    besides, so a correction replaces the last and "and bananas" adds one. "verbatim" may hold anything.
    `can_be_redone` lets a correction run it again although it can't be undone, as with setting the volume.
    `ends_the_talk` means that nothing more is expected from the user, and `needs_the_log` that it reads the
    conversation, so it does not apply where the caller keeps its own.
    """

    def mark(function: _Function) -> _Function:
        vars(function)["action"] = Action(function, name=traits.pop("name", function.__name__), **traits)
        return function

    return mark(function) if function else mark
