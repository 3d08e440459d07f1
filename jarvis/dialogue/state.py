"""What one turn leaves for the next from the same place."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from jarvis.core import files
from jarvis.core.home import Home
from jarvis.core.turn import Intent

QUESTION_SECONDS = 120
CONSENT_SECONDS = 600
TOPIC_SECONDS = 300
MOST_KEPT = 32
"""Each room has a dialogue of its own."""


class Proposed(BaseModel):
    """An action that waits for a yes, and the call that will perform it."""

    digest: str
    text: str
    rule: str
    retell: bool
    tool: str = ""
    arguments: dict[str, Any] = {}
    done_in: str = ""
    """The turn that used the yes."""


class PendingQuestion(BaseModel):
    """It asks for consent to its `proposals`, or else for what one of its `intents` lacks."""

    proposals: list[Proposed] = []
    intents: list[Intent] = []
    about: int = 0
    slot: str = ""
    choices: dict[str, dict[str, Any]] = {}
    step: str = ""
    """The call that offered the choices. Empty if the action did."""
    corrects: str = ""
    """The turn that these intents are to take the place of."""


class Topic(BaseModel):
    things: dict[str, Any] = {}
    """What "it" and "that" mean."""
    intents: list[Intent] = []
    """The last request, which a fragment may change."""
    changed_in: str = ""
    """The turn in which it changed something that can be undone."""
    has_acted: bool = False
    is_final: bool = False
    """It did what can neither be undone nor done again."""

    def as_known(self) -> dict[str, Any]:
        """For an action, which may want to take the last request back or do it again."""
        actions = [intent.action for intent in self.intents]
        return self.things | {"changed_in": self.changed_in, "last_action": actions and actions[-1], "actions": actions}


class Dialogue(BaseModel):
    turn: str = ""
    place: str = ""
    at: float = 0
    question: PendingQuestion | None = None
    topic: Topic = Topic()

    @property
    def proposals(self) -> list[Proposed]:
        return self.question.proposals if self.question else []

    def faded(self, now: float) -> "Dialogue":
        age = now - self.at
        is_asking = 0 <= age < (CONSENT_SECONDS if self.proposals else QUESTION_SECONDS)
        topic = self.topic if 0 <= age < TOPIC_SECONDS else Topic()
        return self.model_copy(update={"question": self.question if is_asking else None, "topic": topic})


_BY_TURN = TypeAdapter(dict[str, Dialogue])


class Dialogues:
    """On disk, since a cancel between two turns replaces the brain's process."""

    def __init__(self, home: Home, now: float) -> None:
        self._path, self._now = home.run / "dialogue.json", now

    def after(self, turn: str, place: str | None = None) -> Dialogue:
        """What is left of that turn, if it was one of that place."""
        found = self._read().get(turn)
        return found.faded(self._now) if found and place in (None, found.place) else Dialogue()

    def last(self) -> Dialogue:
        """What is left of the newest turn, wherever it was."""
        return [Dialogue(), *self._read().values()][-1].faded(self._now)

    @contextmanager
    def editing(self, turn: str, place: str) -> Iterator[Dialogue]:
        with files.locked(self._path):
            kept = self._read()
            yield kept.setdefault(turn, Dialogue(turn=turn, place=place, at=self._now))
            files.replace(self._path, _BY_TURN.dump_json(dict([*kept.items()][-MOST_KEPT:])))

    def _read(self) -> dict[str, Dialogue]:
        try:
            return _BY_TURN.validate_python(files.read_json(self._path))
        except ValidationError:
            return {}
