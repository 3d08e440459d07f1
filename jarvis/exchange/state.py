"""The exchange as one frozen value. Each state word has a class, which holds only what exists in that state.

A name that ends in `_at`, `_since` or `_until` is a time on the clock that `step` is given.
"""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal

from fsm.table import Stage, State
from jarvis.core.messages import AboutToAct, Acted, Clause, Dictated, Speech, Tune
from jarvis.core.turn import Answer, Request
from jarvis.exchange.inputs import Dictate, Due, Press, Queued, Wake
from jarvis.languages.grammar import Verdict

Sink = Literal["speaker", "browser", "text"]
"""Where a reply goes: aloud in the room, to its client as sound, or only as text."""


@dataclass(frozen=True)
class Marks:
    """When each step of a spoken exchange was done."""

    speech: float | None = None
    pause: float | None = None
    stt: float | None = None
    brain: float | None = None
    voice: float | None = None
    playing: float | None = None


@dataclass(frozen=True)
class Line:
    """One clause of a reply, and its sound."""

    text: str
    offset: int
    language: str = ""
    unsent: tuple[Speech, ...] = ()
    made_seconds: float = 0.0
    seconds: float = 0.0
    """Of its whole sound: an estimate while that is still being made."""

    @property
    def end(self) -> int:
        return self.offset + len(self.text)


@dataclass(frozen=True)
class Delivery:
    """A reply's lines, and how many of them have passed each step on their way out."""

    lines: tuple[Line, ...] = ()
    synthesized: int = 0
    released: int = 0
    """Stored, and so allowed out."""
    sent: int = 0
    is_foreseen: bool = False
    """The only line is what the brain will probably say."""
    is_written: bool = False
    """No more lines will come."""
    is_sent: bool = False


@dataclass(frozen=True)
class Round:
    """Rings, as they are said once."""

    ids: tuple[str, ...]
    named: tuple[str, ...]
    """Each of these has a line. A last line may count the others."""
    lines: tuple[Clause, ...]
    tune: Tune
    """Is played first."""

    @property
    def text(self) -> str:
        return "".join(line.text for line in self.lines)


@dataclass(frozen=True)
class Reply:
    """One turn. Of a guess, nothing is stored, shown, spoken or done."""

    turn: str
    sink: Sink
    client: int | None = None
    request: Request | None = None
    is_early: bool = False
    """For the request of a recording that has yet to be transcribed."""
    is_guess: bool = False
    is_recognized: bool = False
    is_stored: bool = True
    is_published: bool = True
    round: Round | None = None
    """It is not a reply to anyone, but rings."""
    pending: tuple[Clause | AboutToAct | Acted | Answer, ...] = ()
    """What the brain has reported, and has not been acted on yet."""
    delivery: Delivery = Delivery()
    answer: Answer = Answer()  # noqa: RUF009 - frozen too
    marks: Marks = Marks()
    same_press_until: float = -math.inf
    """Until then a press is meant to end the request, which the silence has just ended."""


@dataclass(frozen=True)
class Earlier:
    """A spoken request that has been taken, and that further speech may turn out to be the rest of."""

    turn: str
    text: str
    position: int
    is_same_breath: bool = False


@dataclass(frozen=True)
class Recording:
    """A spoken request, as far as it has been heard."""

    began_at: float
    patience_seconds: float
    """How much silence means that nobody is going to speak."""
    earlier: Earlier | None = None
    is_by_button: bool = False
    is_closing: bool = False
    dropped_guesses: int = 0
    onset: int | None = None
    pause: int | None = None
    """Where the speech has stopped, unless it has gone on since."""
    silence_seconds: float = 0.0
    text: str | None = None
    """Of everything up to `pause`."""
    doubtful: tuple[str, ...] = ()
    amends: str | None = None
    verdict: Verdict = "unfinished"
    sounds_finished: float | None = None
    marks: Marks = Marks()


@dataclass(frozen=True)
class Overheard:
    """A sound during a reply, which may turn out to be an interruption."""

    onset: int
    is_voiced: bool = False
    judged_to: int | None = None


@dataclass(frozen=True)
class Phrase:
    """Dictated speech, up to a pause."""

    pcm: bytes
    position: int
    is_over: bool = False
    """Or else the speech may go on, and this was only a part."""
    text: str | None = None


@dataclass(frozen=True)
class Dictation:
    phrases: tuple[Phrase, ...] = ()
    """Those that have not been sent to the keyboard."""
    silence_seconds: float = 0.0
    is_closing: bool = False
    is_ended_by_user: bool = False
    written: Dictated = Dictated()  # noqa: RUF009 - frozen too
    untyped: int = 0
    """How many `Type` effects await their answer."""
    noises: int = 0
    """Phrases in a row that had no words."""


@dataclass(frozen=True)
class Idle:
    word: ClassVar[State] = "idle"


@dataclass(frozen=True)
class Listening:
    word: ClassVar[State] = "listening"
    recording: Recording
    reply: Reply | None = None
    """The guess."""


@dataclass(frozen=True)
class Transcribing:
    word: ClassVar[State] = "transcribing"
    recording: Recording | None
    """None for a recording that a browser sent."""
    reply: Reply | None


@dataclass(frozen=True)
class Dictating:
    word: ClassVar[State] = "listening"
    dictation: Dictation


@dataclass(frozen=True)
class EndingDictation:
    word: ClassVar[State] = "transcribing"
    dictation: Dictation


@dataclass(frozen=True)
class Thinking:
    word: ClassVar[State] = "thinking"
    reply: Reply
    reassure_at: float
    overheard: Overheard | None = None


@dataclass(frozen=True)
class Speaking:
    word: ClassVar[State] = "speaking"
    reply: Reply
    overheard: Overheard | None = None
    paused_at: float | None = None
    sounding: int = -1
    """The line that the speaker has reached."""
    sounding_since: float = 0.0
    cut_in: Round | None = None
    """What rings between two sentences of this reply."""
    cut_in_is: Literal["synthesizing", "sent", "sounding"] | None = None


@dataclass(frozen=True)
class FollowUp:
    word: ClassVar[State] = "followup"


@dataclass(frozen=True)
class Sleeping:
    word: ClassVar[State] = "sleeping"


@dataclass(frozen=True)
class Cancelling:
    word: ClassVar[State] = "cancelling"
    deferred: Wake | Press | Dictate | None = None
    deferred_at: float = 0.0


Phase = (
    Idle
    | Listening
    | Transcribing
    | Dictating
    | EndingDictation
    | Thinking
    | Speaking
    | FollowUp
    | Sleeping
    | Cancelling
)


@dataclass(frozen=True)
class Ring:
    """A timer, alarm or reminder that is due and has not been answered. It outlasts the exchanges that cut it."""

    due: Due
    ends_at: float
    is_ready: bool = False
    """The room and the speaker have been looked at."""
    is_too_quiet: bool = False
    rounds: int = 0
    """That have begun to sound."""
    has_led: bool = False
    """The tune of a round was its own."""
    is_said: bool = False
    """Aloud, and to its last word."""
    is_notified: bool = False
    is_shown: bool = False
    """In its own words, and not only counted."""
    is_announced: bool = False
    """It is in the conversation, where it stands once."""


@dataclass(frozen=True)
class Task:
    """What a stage is doing for the exchange. A stage has one task at most."""

    stage: Stage
    number: int
    reports: int = 0


@dataclass(frozen=True)
class Exchange:
    phase: Phase
    epoch: int
    next_turn: int
    """Turn ids count on from a random start."""
    used_at: float
    """When the user last did anything."""
    progress_at: float = math.inf
    """When the state last changed, or a stage last showed that it is getting on."""
    replied_at: float = -math.inf
    """When the last reply to a request ended."""
    timer_at: float = math.inf
    """When the timer that was last set goes off."""
    tasks: tuple[Task, ...] = ()
    tasks_given: int = 0
    """In this epoch."""
    waiting: tuple[Queued, ...] = ()
    rings: tuple[Ring, ...] = ()
    """The most insistent comes first."""
    rings_resume_at: float = -math.inf
    dictates_until: float = -math.inf
    """A dictation has ended by itself, and until then the user may not have noticed."""
    earlier: Earlier | None = None
    follow_ups: int = 0
    """Requests taken in a row with no wake word or button."""
    echoes_at: tuple[float, ...] = ()
    """The last few times that he heard his own words."""
    hears_himself: bool = False

    @property
    def may_be_dictating(self) -> bool:
        return self.dictates_until > -math.inf

    @classmethod
    def starting(cls, epoch: int, first_turn: int, now: float) -> "Exchange":
        """A start is like the end of a cancel: he rests at `Cleared`, and then takes a wake word that came early."""
        return cls(Cancelling(), epoch, first_turn, now)
