"""Talking to the reflexes alone, turn after turn, on a clock that stands still and a machine that only takes notes."""

from datetime import UTC, datetime
from typing import Any

from jarvis import settings
from jarvis.brain.reflex import Reflex
from jarvis.core.home import Home
from jarvis.core.turn import ToolCall, ToolResult
from jarvis.tools import table
from jarvis.tools.base import Context
from jarvis.tools.results import Sentence
from jarvis.tools.toolbox import Toolbox

_MACHINE = {
    "set_volume": Sentence("machine.volume", {"percent": 40}),
    "set_brightness": Sentence("machine.brightness", {"percent": 40}),
    "media": Sentence("machine.track_by", {"title": "Sinnerman", "artist": "Nina Simone"}),
    "battery": Sentence("machine.battery", {"percent": 80}),
}


class Household:
    def __init__(self, home: Home, language: str = "en") -> None:
        self.home, self.language = home, language
        self.now = datetime(2027, 3, 1, 14, 5, tzinfo=UTC)  # A Monday.
        self.calls: list[tuple[str, dict[str, Any]]] = []
        self.refusals: list[str] = []
        self.action = ""
        """What the last request was taken for."""
        self.why_not = ""
        """What he would say with no model, of a request that he knows and can't do."""
        self._turn, self._reply = 0, ""

    def say(self, text: str) -> str | None:
        """His reply, or None if the request would go to the model."""
        self._turn += 1
        turn, previous = str(self._turn), str(self._turn - 1)
        # From the web page, which does not ask the desktop whether its screen is locked.
        context = Context(
            self.home, settings.load(self.home), "browser", text, turn, previous, self.language, lambda: self.now
        )
        asked, self._reply, self.action, self.calls = self._reply.endswith("?"), "", "", []
        self.refusals, self.why_not = [], ""
        reflex = Reflex(context, text, after_a_question=asked)
        if done := reflex.perform(lambda name, given: self._call(context, name, given)):
            self._reply, self.action = done.text, "+".join(reflex.actions)
            return done.text
        self.why_not = reflex.why_not()
        return None

    def _call(self, context: Context, name: str, arguments: dict[str, Any]) -> ToolResult:
        self.calls.append((name, arguments))
        if name in _MACHINE or table.built_in()[name].declaration.reaches_out:
            return ToolResult("Done.", value=_MACHINE.get(name))
        result = Toolbox(context).call(ToolCall("call", name, arguments))
        self.refusals += [result.text] if result.is_error else []
        return result
