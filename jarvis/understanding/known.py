"""All that understanding knows besides the words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar, cast

from jarvis import languages
from jarvis.settings import Settings
from jarvis.understanding.wording import Wording

_Found = TypeVar("_Found")


@dataclass(frozen=True)
class Known:
    say: Wording
    settings: Settings
    said: str
    """The whole request."""
    topic: Mapping[str, Any]
    """What the results of the last requests from this place said that "it" means."""
    _context: object
    _looked_up: dict[object, Any] = field(default_factory=dict, init=False)

    @property
    def language(self) -> str:
        return self.say.language

    @property
    def now(self) -> datetime:
        return self.say.now

    def just(self, skill: str, thing: str) -> Any:
        """That part of the topic. None once another skill was spoken to, since "it" is then something else."""
        own = {rule["do"] for rule in languages.read(self.language, skill).get("reflex", ())}
        last = self.topic.get("last_action")
        return self.topic.get(thing) or None if not last or last in own else None

    def look(self, lookup: Callable[[Any], _Found]) -> _Found:
        """The result of a function of a tool's `Context` that only reads, such as the names of the lists."""
        if lookup not in self._looked_up:
            self._looked_up[lookup] = lookup(self._context)
        return cast(_Found, self._looked_up[lookup])
