"""Everything that the daemon and its processes say to each other.

A position counts the microphone's samples, at 16 kHz. An offset counts characters of a reply. PCM is mono s16le.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from jarvis.core.turn import Answer, Request, ToolCall, ToolResult

RATE = 16_000


@dataclass(frozen=True)
class Envelope:
    """Carries every message to or from a stage. The first one of a task is its order."""

    epoch: int
    task: int
    """Tasks are numbered within their epoch."""
    body: "Order | Instruction | Report | Finished"
    sequence: int = 0
    """Counts a task's reports."""


# Any stage


@dataclass(frozen=True)
class Ready:
    """Loaded and warm."""


@dataclass(frozen=True)
class Broken:
    """Could not load."""

    reason: str


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class Drop:
    """The task is no longer wanted."""


@dataclass(frozen=True)
class Failed:
    reason: str


@dataclass(frozen=True)
class Finished:
    """The last message of a task, however it went."""

    result: "Result | None" = None
    """None if the task was dropped, failed, or has no result."""


# record


@dataclass(frozen=True)
class Watch:
    """Finish with `SpeechStarted`, or with `NobodySpoke` once `seconds` have passed."""

    since: int | None
    seconds: float | None = None
    hasty: bool = False
    """Don't wait to be sure that it is speech."""
    for_anyone: bool = False
    """Nobody woke him, so take whoever is louder than the others who are talking."""


@dataclass(frozen=True)
class SpeechStarted:
    position: int


@dataclass(frozen=True)
class NobodySpoke:
    pass


@dataclass(frozen=True)
class Record:
    """Follow one utterance."""

    since: int | None
    reach_back: bool = False
    """Keep earlier speech that runs on past `since`: the wake word and its request, in one breath."""
    with_intonation: bool = False


@dataclass(frozen=True)
class CloseRecording:
    """The button: the utterance is over."""


@dataclass(frozen=True)
class Voiced:
    """The user has started, or gone on."""

    onset: int


@dataclass(frozen=True)
class Sustained:
    """Too long for a cough or an "mm-hm"."""


@dataclass(frozen=True)
class Paused:
    """The utterance so far, which may turn out to be all of it."""

    pcm: bytes
    position: int
    """Where its last sound has died away, which may be a moment from now."""
    ended_at: float
    """By the monotonic clock."""
    woke_at: int | None = None
    """If it opens with the wake word, how many samples in that was recognized."""
    ran_on: bool = False
    """Others were talking and it never paused, so the request is only its beginning."""


@dataclass(frozen=True)
class Silence:
    """How long nobody has spoken. It is infinite once the recording is closed."""

    seconds: float


@dataclass(frozen=True)
class Intonation:
    """How the speech sounded, once the pause after it has lasted."""

    finished: float
    """A probability."""


# stt


@dataclass(frozen=True)
class Transcribe:
    pcm: bytes
    languages: tuple[str, ...]
    may_be_noise: bool = False
    """It did not come through record, which checks for speech."""
    woke_at: int | None = None
    ran_on: bool = False
    """Both as in `Paused`."""
    is_dictated: bool = False
    """It is prose, so no command is expected."""


@dataclass(frozen=True)
class Transcript:
    text: str
    doubtful: tuple[str, ...] = ()
    """Those of its words that the recognizer was unsure of."""


@dataclass(frozen=True)
class Dictated:
    """What a dictated phrase comes to."""

    REMEMBERED_CHARACTERS: ClassVar[int] = 40
    REMEMBERED_PHRASES: ClassVar[int] = 10
    keys: str = ""
    """They may begin with backspaces."""
    typed: str = ""
    """The end of all the text so far, `keys` included."""
    held: str = ""
    """A full stop that waits for the next phrase."""
    is_last: bool = False
    phrases: tuple[tuple[int, str, str], ...] = ()
    """For taking each back: how many keys it had, and `typed` and `held` as they were before it."""


# brain, whose order is a `Request` or `Warm`, and whose result is an `Answer`


@dataclass(frozen=True)
class Warm:
    """A request is likely soon."""


@dataclass(frozen=True)
class Clause:
    text: str
    language: str = ""
    """Empty where the household has only one."""


@dataclass(frozen=True)
class Foreseen:
    """What the first clause will probably be."""

    text: str
    language: str = ""


@dataclass(frozen=True)
class Recognized:
    """The request is a whole intent."""


@dataclass(frozen=True)
class AboutToAct:
    """The brain waits for `Proceed`."""

    call: ToolCall | None


@dataclass(frozen=True)
class Proceed:
    pass


@dataclass(frozen=True)
class Acted:
    call: ToolCall
    result: ToolResult


# voice


@dataclass(frozen=True)
class Synthesize:
    text: str
    language: str
    """That it is meant to be in, or empty if nobody knows."""
    in_parts: bool = False
    """Someone is waiting: report the sound as it is made, and finish with the last part."""


@dataclass(frozen=True)
class Speech:
    rate: int
    pcm: bytes
    seconds_to_come: float = 0.0
    """About how much follows, if this is only a part."""

    @property
    def seconds(self) -> float:
        return len(self.pcm) / 2 / self.rate


@dataclass(frozen=True)
class Synthesized:
    last_part: Speech


# play


@dataclass(frozen=True)
class Play:
    """Play the pieces that follow, with no gap, and finish with `PlayedOut`."""


TuneName = Literal["reminder", "timer", "alarm"]
TUNES: tuple[TuneName, ...] = get_args(TuneName)
"""The most insistent comes last."""


@dataclass(frozen=True)
class Tune:
    name: TuneName
    loudness: float
    """Up to 1."""
    after_seconds: float = 0.0
    """Of quiet."""


@dataclass(frozen=True)
class Piece:
    number: int
    speech: Speech
    ends_sentence: bool = True
    tune: Tune | None = None
    """Is played first. The piece then goes ahead of what is waiting, at the end of the current sentence."""


@dataclass(frozen=True)
class Hold:
    on: bool


@dataclass(frozen=True)
class LastPiece:
    pass


@dataclass(frozen=True)
class Sounding:
    number: int


@dataclass(frozen=True)
class PlayedOut:
    position: int


Order = Watch | Record | Transcribe | Request | Warm | Synthesize | Play
"""Starts a task."""
Instruction = Drop | CloseRecording | Proceed | Piece | Hold | LastPiece
"""Goes to a task that is running."""
Result = SpeechStarted | NobodySpoke | Transcript | Answer | Synthesized | PlayedOut
Report = (
    Failed
    | Voiced
    | Sustained
    | Paused
    | Intonation
    | Silence
    | Clause
    | Foreseen
    | Recognized
    | AboutToAct
    | Acted
    | Speech
    | Sounding
)
"""Comes from a task before its result."""


# A background job


@dataclass(frozen=True)
class JobDone:
    result: dict[str, object] | None = None
    """Such as what a dream wants kept."""


# The audio process


@dataclass(frozen=True)
class Want:
    """Which streams should be open."""

    microphone: bool
    speaker: bool
    monitor: bool = False
    """All that the speaker plays, for the echo canceller, while a job of his plays there too."""


@dataclass(frozen=True)
class Cue:
    name: Literal["chime", "waiting"]


@dataclass(frozen=True)
class Woke:
    position: int


@dataclass(frozen=True)
class Vitals:
    """Sent every second, and on any change."""

    listening: bool = False
    """The microphone's stream is open."""
    microphone_problem: str | None = None
    speaker_problem: str | None = None


@dataclass(frozen=True)
class SpeakerLost:
    """What he was speaking through has gone, so the next device may not be private."""


@dataclass(frozen=True)
class InputEnded:
    """A file that stands in for the microphone is over."""
