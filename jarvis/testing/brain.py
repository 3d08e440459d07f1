"""A brain that follows a script."""

import itertools
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

from jarvis.core import files
from jarvis.core.turn import Answer, Outlet, Request, ToolCall, ToolResult

Step = str | dict[str, Any]
"""A clause to say, or one of the steps that the functions below make."""


def wait_for(gate: str) -> Step:
    """Waits until `Sandbox.open_gate(gate)`."""
    return {"wait_for": gate}


def run(*argv: str) -> Step:
    """Runs a real program, as a tool call."""
    return {"run": argv}


def recognize() -> Step:
    """Tells that the request is a whole intent."""
    return {"recognize": True}


def babble() -> Step:
    """Says numbered clauses that repeat the request, without end."""
    return {"babble": True}


def fail(reason: str) -> Step:
    """Says why there is no answer, as the real brain does."""
    return {"fail": reason}


def crash() -> Step:
    return {"crash": True}


class ScriptedBrain:
    """A request with no script is repeated back. Every request, guesses included, is noted in `requests`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def warm(self) -> None:
        pass

    def answer(self, request: Request, outlet: Outlet) -> Answer:
        files.append_json(self._folder / "requests", vars(request), durable=False)
        scripts = json.loads((self._folder / "script.json").read_text())
        for step in scripts.get(request.text, [f"You said: {request.text}."]):
            if isinstance(step, dict) and (reason := step.get("fail")):
                outlet.say(reason)
                return Answer(reflex=True, failure=reason)
            self._perform(step, request, outlet)
        return Answer(reflex=True)  # So that nothing is mined from it.

    def _perform(self, step: Step, request: Request, outlet: Outlet) -> None:
        match step:
            case str(clause):
                outlet.say(clause)
            case {"recognize": _}:
                outlet.recognized()
            case {"wait_for": gate}:
                while not (self._folder / f"{gate}.gate").exists():
                    time.sleep(0.005)
            case {"run": argv}:
                outlet.before_tool(call := ToolCall(f"call_{request.turn}", "run_command", {"argv": argv}))
                outlet.after_tool(call, ToolResult(subprocess.run(argv, capture_output=True, text=True).stdout))
            case {"babble": _}:
                for number in itertools.count():
                    outlet.say(f"{request.text} {number}. ")
                    time.sleep(0 if number < 400 else 0.1)
            case {"crash": _}:
                os._exit(1)
