"""listening.json: which stations were heard last, and where each episode stopped."""

import json

from pydantic import BaseModel, ValidationError

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home

VERSION = 1
MOST_KEPT = 500


class Listened(BaseModel):
    name: str
    """Of the station or the podcast."""
    episode: str = ""
    """Its id in the feed. A stream has none."""
    seconds: float = 0
    is_finished: bool = False


class ListeningHistory:
    def __init__(self, home: Home) -> None:
        self.path = home.state / "listening.json"

    def read(self) -> list[Listened]:
        """The latest first."""
        stored = files.read_json(self.path)
        if isinstance(version := stored.get("version"), int) and version > VERSION:
            raise JarvisError(f"{self.path} is from a newer Jarvis: upgrade him, or delete it.")
        try:
            return [Listened.model_validate(each) for each in stored.get("heard", ())]
        except (ValidationError, TypeError):
            files.set_aside(self.path)
            return []

    def note(self, latest: Listened) -> None:
        with files.locked(self.path):
            others = (each for each in self.read() if (each.name, each.episode) != (latest.name, latest.episode))
            heard = [each.model_dump(exclude_defaults=True) for each in (latest, *others)][:MOST_KEPT]
            files.replace(self.path, json.dumps({"version": VERSION, "heard": heard}))
