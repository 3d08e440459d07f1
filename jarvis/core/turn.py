"""One turn of thought: what goes to the brain, and what comes back while it works."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

Source = Literal["room", "terminal", "browser", "routine", "satellite"]

LONGEST_REQUEST_CHARACTERS = 32_000
LONGEST_ATTACHED_CHARACTERS = 100_000


@dataclass(frozen=True)
class Request:
    text: str
    turn: str
    """A unique id. The log may or may not hold this turn's user message yet, so the brain leaves it out."""
    source: Source = "terminal"
    spoken: bool = False
    """The text came from speech recognition, and may be misheard."""
    history: tuple[tuple[str, str], ...] | None = None
    """(role, text) pairs to use instead of the open conversation, which is then neither read nor written."""
    amends: str | None = None
    """The turn that this one replaces, because the user was not done. What that turn changed is undone first."""
    attached: str = ""
    """Text that came with the request. It may be a stranger's, so it never counts as the user's own words."""
    follows: str = ""
    """With `history`, the id of its last turn, so that a question back finds its answer."""
    is_early: bool = False
    """It was spoken or typed before his last reply had reached the user, so it answers no question in that reply."""
    doubtful: tuple[str, ...] = ()
    """The words of a spoken one that the recognizer was unsure of."""


@dataclass(frozen=True)
class Intent:
    """One thing that a request asks for."""

    action: str
    slots: dict[str, str] = field(default_factory=dict)
    """In the user's words."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """What its sentence, or the answer to a question, gives the action besides."""
    chosen: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each tool that asked a question, the arguments that the answer stands for."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class ToolResult:
    text: str
    is_error: bool = False
    image: bytes | None = None
    """A JPEG for the model to see in this turn. It is never stored."""
    error: Exception | None = None
    """What the tool raised, which may be a question back."""
    value: object = None
    """The typed result that the text was made from."""


@dataclass(frozen=True)
class Proposal:
    """An action that a question of consent names."""

    text: str
    rule: str = ""
    """What "yes, always" would add to the allowed commands."""


@dataclass(frozen=True)
class Answer:
    """How a turn went."""

    reflex: bool = False
    stop: bool = False
    """The user said "stop" or "never mind": no follow-up."""
    failure: str | None = None
    """Why there was no real answer. The same sentence has been said through the outlet."""
    offline: bool | None = None
    """Whether the cloud is unreachable, if this turn found out."""
    question: tuple[Proposal, ...] = ()
    """The reply ends by asking whether these may be done."""
    notice: str = ""
    """To be shown to the owner, and not said."""


class Superseded(BaseException):
    """Raised through the brain by an outlet whose turn was a guess, now dropped. Not an error: never catch it."""


class Outlet(Protocol):
    """The brain's only way out. A turn may be a guess, so the brain changes nothing before `commit` returns."""

    def say(self, clause: str) -> None:
        """A piece of the reply, with its whitespace: the clauses joined are the reply as written."""

    def speak_in(self, language: str) -> None:
        """The reply's language. It comes first, and only where the household has several."""

    def foresee(self, opening: str) -> None:
        """The first clause will probably be this, so its sound can be made while the next token is awaited."""

    def recognized(self) -> None:
        """The request is a whole intent, so the user has probably finished."""

    def commit(self) -> None:
        """Blocks until the turn is known to be wanted."""

    def before_tool(self, call: ToolCall) -> None:
        """Commits, and blocks until the call is on disk."""

    def after_tool(self, call: ToolCall, result: ToolResult) -> None: ...
