"""Everything that a step can ask the runner to do."""

from dataclasses import dataclass

from fsm.table import Event, Stage, State
from jarvis.core.messages import Cue, Envelope
from jarvis.core.turn import Answer
from jarvis.exchange.events import Stored, TurnEvent


@dataclass(frozen=True)
class KillBusy:
    """A new epoch has begun: kill whatever is still working for an older one."""


@dataclass(frozen=True)
class Changed:
    """Write the state and tell everyone. After `cancel`, answer with `Cleared` once the killing is over."""

    state: State
    event: Event
    epoch: int


@dataclass(frozen=True)
class Give:
    """Start a task."""

    stage: Stage
    envelope: Envelope
    is_hint: bool = False
    """Nobody waits for it, and it does not make the stage busy."""


@dataclass(frozen=True)
class Tell:
    """Pass something to a task that is running."""

    stage: Stage
    envelope: Envelope


@dataclass(frozen=True)
class Store:
    """Append to the conversation.

    The required ones come before any other effect of their step. If one fails, the whole step is thrown away, and is
    taken again with the reason in `Policy.store_problem`.
    """

    turn: str
    event: Stored
    is_required: bool


@dataclass(frozen=True)
class Publish:
    turn: str
    event: TurnEvent
    client: int | None
    is_public: bool = True


@dataclass(frozen=True)
class Reject:
    """Answer a client with an error, in place of a turn."""

    client: int
    reason: str


@dataclass(frozen=True)
class Notify:
    text: str


@dataclass(frozen=True)
class ShowPartial:
    """The words of a request that may not be over yet."""

    text: str


@dataclass(frozen=True)
class Answered:
    """A request's turn is over."""

    turn: str
    answer: Answer
    timings: tuple[tuple[str, int], ...]
    """Milliseconds for each step, if it was spoken and answered aloud."""


@dataclass(frozen=True)
class RingsBegan:
    """Tell the clients, look whether there is a call, and answer with `RingsReady`."""

    ids: tuple[str, ...]
    turns_up: bool
    """A muted or quiet speaker, until nothing rings any more."""


@dataclass(frozen=True)
class RingSounds:
    """A round has begun to sound."""


@dataclass(frozen=True)
class RingsShown:
    """Notify the user, who may not hear them. They are told later too, unless they are answered."""

    ids: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class RingsAnswered:
    ids: tuple[str, ...]


@dataclass(frozen=True)
class RingsMissed:
    """They ring no more. Keep them, to be told."""

    ids: tuple[str, ...]
    text: str


OfRings = RingsBegan | RingSounds | RingsShown | RingsAnswered | RingsMissed


@dataclass(frozen=True)
class BeginTyping:
    """Into the window that has the focus now. It lasts until `KillBusy` or `idle`, or until `CannotType`."""

    epoch: int


@dataclass(frozen=True)
class Type:
    """Answer with `Typed`."""

    keys: str


@dataclass(frozen=True)
class SetTimer:
    """Answer with `TimeUp` at that time. It replaces the timer before."""

    at: float


Effect = (
    KillBusy
    | Changed
    | Give
    | Tell
    | Store
    | Publish
    | Reject
    | Notify
    | ShowPartial
    | Cue
    | Answered
    | OfRings
    | BeginTyping
    | Type
    | SetTimer
)
