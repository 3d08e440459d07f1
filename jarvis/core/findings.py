"""What a check of `jarvis doctor` yields."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "note", "FAIL"]
    text: str
    """For a note or a failure, one sentence with the fix."""


def ok(text: str) -> Finding:
    return Finding("ok", text)


def note(text: str) -> Finding:
    """Worth knowing, but nothing is broken."""
    return Finding("note", text)


def failure(text: str) -> Finding:
    return Finding("FAIL", text)
