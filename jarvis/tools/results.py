"""What a skill's tool returns: what really happened, from which the reply and the model's text are both made."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from jarvis.core.turn import Intent as Intent
from jarvis.understanding.wording import Wording as Wording


class Result(ABC):
    @abstractmethod
    def reply(self, say: Wording) -> str:
        """What he says when no model is asked."""

    def for_model(self, say: Wording) -> str:
        return self.reply(say)

    def topic(self) -> Mapping[str, Any]:
        """What "it" and "that" mean from now on, as JSON values."""
        return {}

    def intent(self, say: Wording) -> Intent | None:
        """The act as a user could have asked for it, so that "make that 15" can correct what the model did."""
        return None


@dataclass(frozen=True)
class Sentence(Result):
    """A result that one of the language's replies tells whole."""

    key: str
    fields: Mapping[str, object] = field(default_factory=dict)

    def reply(self, say: Wording) -> str:
        return say(self.key, **self.fields)
