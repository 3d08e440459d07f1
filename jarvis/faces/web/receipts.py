"""Which of a page's changes and messages have been carried out, so that one that is sent again happens once."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from jarvis.core import files
from jarvis.core.home import Home

MOST_KEPT = 5000

Id = Annotated[str, Field(pattern=r"^[a-z][\w-]{7,39}$", description="Chosen by the page. It happens once.")]


class Receipts:
    """Each id has a number, such as that of the todo that it added, or 0. No words are kept."""

    def __init__(self, home: Home, what: str) -> None:
        self._path = home.state / f"web-{what}.json"

    def read(self) -> dict[str, int]:
        done = files.read_json(self._path).get("done")
        return {id: number for id, number in done.items() if type(number) is int} if isinstance(done, dict) else {}

    @contextmanager
    def editing(self) -> Iterator[dict[str, int]]:
        """One at a time, since two tabs may send the same change in the same instant."""
        with files.locked(self._path):
            count = len(done := self.read())
            try:
                yield done
            finally:
                if len(done) > count:
                    files.replace(self._path, json.dumps({"v": 1, "done": dict([*done.items()][-MOST_KEPT:])}))
