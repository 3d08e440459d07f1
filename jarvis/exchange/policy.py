"""The settings and the room as they are at one step, and what they permit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from fsm.table import State
from jarvis.core.messages import Dictated
from jarvis.exchange.state import Exchange
from jarvis.languages.grammar import Verdict

BargeIn = Literal["voice", "wake", "off"]


class Language(Protocol):
    """What the exchange needs to know about words."""

    @property
    def codes(self) -> tuple[str, ...]: ...

    def judge(self, text: str) -> Verdict: ...

    def continues(self, first: str, second: str) -> bool: ...

    def join(self, first: str, second: str) -> str: ...

    def interjection(self, text: str) -> Literal["stop", "backchannel"] | None: ...

    def answers_a_ring(self, text: str) -> bool: ...

    def more_rings(self, count: int, language: str) -> str: ...

    def clauses(self, text: str) -> tuple[str, ...]: ...

    def opens_dictation(self, text: str) -> str | None:
        """The first words to type, if any were said. None for any other request."""

    def dictated(self, phrase: str, before: Dictated) -> Dictated: ...


@dataclass(frozen=True)
class Policy:
    language: Language
    allowed_seconds: Mapping[State, float]
    """How long a state may last with no sign of progress."""
    silence_seconds: float
    followup_seconds: float
    max_followups: int
    barge_in: BargeIn
    barge_in_fallback: bool
    push_to_talk: bool
    hears: bool = True
    """The microphone is open."""
    muted: bool = False
    microphone_problem: str | None = None
    speaker_problem: str | None = None
    other_sound: bool = False
    in_call: bool = False
    store_problem: str | None = None

    @property
    def hears_unasked(self) -> bool:
        return self.hears and not self.push_to_talk

    @property
    def is_alone(self) -> bool:
        return not (self.other_sound or self.in_call)

    @property
    def must_keep_quiet(self) -> bool:
        """What nobody asked for is better shown than said."""
        return self.in_call or bool(self.speaker_problem)

    def barge_in_mode(self, exchange: Exchange) -> BargeIn:
        hears_himself = exchange.hears_himself and self.barge_in_fallback
        needs_wake_word = not self.is_alone or hears_himself or exchange.may_be_dictating
        return "wake" if self.barge_in == "voice" and needs_wake_word else self.barge_in

    def allows_barge_in(self, exchange: Exchange) -> bool:
        return self.hears_unasked and self.barge_in_mode(exchange) == "voice"

    def allows_follow_up(self, exchange: Exchange) -> bool:
        is_wanted = self.followup_seconds > 0 and exchange.follow_ups < self.max_followups
        return is_wanted and self.hears_unasked and self.is_alone and not exchange.may_be_dictating
