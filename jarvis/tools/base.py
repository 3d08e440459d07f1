"""What a tool is: a typed function with a docstring, whose first parameter is a `Context`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any, Literal, TypeVar, get_type_hints

from pydantic import ConfigDict, ValidationError, create_model

from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.core.turn import ToolCall, ToolResult
from jarvis.settings import Settings
from jarvis.times.zone import local_now as local_now
from jarvis.tools.results import Result, Wording

Caller = Literal["room", "terminal", "browser", "satellite", "routine", "mission", "inbox", "round", "dream", "mining"]


@dataclass(frozen=True)
class Context:
    """Who is calling, and what a tool may need to know. None of it comes from the model."""

    home: Home
    settings: Settings = field(default_factory=Settings)
    caller: Caller = "terminal"
    said: str = ""
    """The user's own words in this exchange. Empty in background work."""
    turn: str = ""
    previous_turn: str = ""
    language: str = "en"
    now: Callable[[], datetime] = local_now
    reflex_call: Callable[["Context", str], ToolCall | None] = lambda _context, _request: None
    """The call that a routine's request would make as a reflex. It is passed in, as reflexes are built on tools."""

    @property
    def say(self) -> Wording:
        return Wording(self.language, self.now(), self.settings.locale)


class ToolError(JarvisError):
    """Goes back to the model, or to the user after a reflex, as it is."""


class Refused(ToolError):
    """The caller may not do this. It is logged as a refusal, and is no failure to learn from."""


NO_OUTPUT = "It ran, and printed nothing."

ToolFunction = Callable[..., str | Result | ToolResult]
_Function = TypeVar("_Function", bound=ToolFunction)

Effect = Literal["reads", "changes", "acts", "sends"]
"""It only reads, changes Jarvis's own files, acts on the machine or the home, or sends something out."""
WhenLocked = Literal["anyone", "owner", "nobody"]
"""Who has a tool while the screen is locked. The owner is the signed-in web page, and background work."""
Arguments = dict[str, Any]


@dataclass(frozen=True)
class Declaration:
    """What a tool is. `declare` explains the fields."""

    effect: Effect
    undoable: bool
    background: tuple[Caller, ...]
    when_locked: WhenLocked
    from_browser: bool
    from_other_rooms: bool
    offered_if: Callable[[Settings], object]
    for_model: bool | Callable[[Context], bool]
    from_stranger: bool | Callable[[Arguments], bool] | None
    needs_trust: bool | Callable[[Context, Arguments], str]
    only_looks: bool | Callable[[Context, Arguments], bool]
    erases: bool

    def __call__(self, function: _Function) -> _Function:
        vars(function)["declaration"] = self
        return function

    @property
    def reaches_out(self) -> bool:
        return self.effect in ("acts", "sends")

    @property
    def is_irreversible(self) -> bool:
        return self.effect != "reads" and not self.undoable


def declare(
    effect: Effect,
    *,
    undoable: bool = False,
    background: tuple[Caller, ...] = (),
    when_locked: WhenLocked | None = None,
    from_browser: bool = True,
    from_other_rooms: bool = False,
    offered_if: Callable[[Settings], object] = lambda _: True,
    for_model: bool | Callable[[Context], bool] = True,
    from_stranger: bool | Callable[[Arguments], bool] | None = None,
    needs_trust: bool | Callable[[Context, Arguments], str] = False,
    only_looks: bool | Callable[[Context, Arguments], bool] = False,
    erases: bool = False,
) -> Declaration:
    """Says what a tool is, as its decorator.

    `undoable` promises that it reports each change to `undo.undoable`. `background` names the kinds of background work
    that have it. At a locked screen, what acts or sends is for nobody and the rest is for the owner, unless
    `when_locked` says otherwise. `from_other_rooms` offers it to voice satellites, which can't prove who they are.
    `offered_if` hides it until its service is set up. One that is not `for_model` serves reflexes alone, and
    as a function that may depend on what the owner has.

    A result `from_stranger` may hold words that the user did not write, which is assumed of the owner's tools and MCP.
    While the model sees one, its call of a tool that `needs_trust` (it deletes, replaces or remembers) waits for a yes.
    As a function, that gives the order to ask about, or "" for a harmless call. Jarvis tells of any other change, but
    not of a call that `only_looks`. One that `erases` takes words out of the conversation, and logs no arguments.
    """
    when_locked = when_locked or ("nobody" if effect in ("acts", "sends") else "owner")
    offered = (background, when_locked, from_browser, from_other_rooms, offered_if, for_model)
    return Declaration(effect, undoable, *offered, from_stranger, needs_trust, only_looks or effect == "reads", erases)


UNDECLARED = declare("changes", undoable=True)
"""A tool that says nothing is the user's alone, and runs again in an amended request."""


@dataclass(frozen=True)
class Tool:
    """A tool as the model sees it, and the way to run it on arguments that have not been checked yet."""

    name: str
    description: str
    schema: dict[str, Any]
    run: Callable[[Context, dict[str, Any]], str | Result | ToolResult]
    declaration: Declaration = UNDECLARED
    is_added: bool = False
    """It comes from the owner's own file or MCP server."""
    always_asks: bool = False


_STRICT = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


@cache
def tool(function: ToolFunction) -> Tool:
    """The name and docstring describe the tool, and the parameters after the context are its schema."""
    name = function.__name__
    if not (description := inspect.getdoc(function)):
        raise TypeError(f"{name} needs a docstring, which is all that the model knows about it")
    types = get_type_hints(function, include_extras=True)
    parameters = list(inspect.signature(function).parameters.values())[1:]
    fields: dict[str, Any] = {p.name: (types[p.name], ... if p.default is p.empty else p.default) for p in parameters}
    optional = {p.name for p in parameters if p.default is not p.empty}
    model = create_model(name, __config__=_STRICT, **fields)

    def run(context: Context, arguments: dict[str, Any]) -> str | Result | ToolResult:
        # Many models write null for an argument that they mean to leave out.
        given = {key: value for key, value in arguments.items() if value is not None or key not in optional}
        try:
            checked = model.model_validate(given)
        except ValidationError as error:
            wrong = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            raise ToolError(f"{name} did not run, as its arguments are wrong ({wrong}).") from None
        return function(context, **dict(checked))

    schema = _without_titles(model.model_json_schema())
    return Tool(name, " ".join(description.split()), schema, run, getattr(function, "declaration", UNDECLARED))


def _without_titles(schema: dict[str, Any]) -> dict[str, Any]:
    """Pydantic's titles only repeat the names, and would be paid for in every request."""
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
    return schema
