"""Everything that can happen to the exchange. A `client` is the number of a connection to the socket."""

from dataclasses import dataclass

from fsm.table import Stage
from jarvis.core.messages import Envelope, TuneName
from jarvis.core.turn import Request

# The user, in the room


@dataclass(frozen=True)
class Wake:
    position: int


@dataclass(frozen=True)
class Press:
    pass


@dataclass(frozen=True)
class Dictate:
    """Starts a dictation, or ends it."""


@dataclass(frozen=True)
class Cancel:
    pass


# Requests, which wait their turn


@dataclass(frozen=True)
class Ask:
    client: int
    request: Request
    """Its `turn` is given when it begins."""
    quiet: bool


@dataclass(frozen=True)
class Hear:
    """A recording from a browser."""

    client: int
    pcm: bytes
    is_early: bool = False
    """As in `Request`."""


@dataclass(frozen=True)
class Say:
    client: int | None
    clauses: tuple[str, ...]
    is_stored: bool = True


Queued = Ask | Hear | Say


@dataclass(frozen=True)
class HangUp:
    client: int


# Timers, alarms and reminders


@dataclass(frozen=True)
class Due:
    id: str
    kind: TuneName
    text: str
    count: int = 1
    """How many rings it stands for."""
    late_seconds: float = 0.0
    rung_seconds: float = 0.0
    """Since it began to ring, if that was before a restart."""
    language: str = ""


@dataclass(frozen=True)
class RingsDue:
    due: tuple[Due, ...]


@dataclass(frozen=True)
class RingsReady:
    """The answer to `RingsBegan`."""

    ids: tuple[str, ...]
    is_too_quiet: bool = False
    """The speaker is muted, or nearly."""
    played: tuple[str, ...] = ()
    """Those whose own sound, such as the radio, is playing. They are ready again if that ends."""


@dataclass(frozen=True)
class RingsStopped:
    """Dismissed or snoozed somewhere else: by a tool, or by a client."""

    ids: tuple[str, ...]
    were_shown: bool = False


# The stages and the daemon


@dataclass(frozen=True)
class FromStage:
    stage: Stage
    envelope: Envelope


@dataclass(frozen=True)
class Cleared:
    """Everything that was killed for this epoch is gone."""

    epoch: int


@dataclass(frozen=True)
class Typed:
    """The answer to one `Type`."""

    epoch: int


@dataclass(frozen=True)
class CannotType:
    epoch: int
    reason: str


@dataclass(frozen=True)
class TimeUp:
    """The answer to `SetTimer`."""


@dataclass(frozen=True)
class PolicyChanged:
    pass


@dataclass(frozen=True)
class SpeakerGone:
    pass


@dataclass(frozen=True)
class Fault:
    reason: str


@dataclass(frozen=True)
class Reset:
    """The conversation is about to be closed."""


@dataclass(frozen=True)
class DreamBegins:
    pass


@dataclass(frozen=True)
class DreamEnds:
    pass


@dataclass(frozen=True)
class Shutdown:
    pass


Input = (
    Wake
    | Press
    | Dictate
    | Cancel
    | Queued
    | HangUp
    | RingsDue
    | RingsReady
    | RingsStopped
    | FromStage
    | Cleared
    | Typed
    | CannotType
    | TimeUp
    | PolicyChanged
    | SpeakerGone
    | Fault
    | Reset
    | DreamBegins
    | DreamEnds
    | Shutdown
)
