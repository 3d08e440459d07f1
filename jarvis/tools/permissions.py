"""Who may call which tool, and write where. It follows from what each tool declares."""

from pathlib import Path

from jarvis.desktop import session
from jarvis.tools.base import Caller, Context, Declaration, Refused

AT_THE_MACHINE: tuple[Caller, ...] = ("room", "terminal")
"""Whoever can speak or type here. They have every tool, as long as the screen is not locked."""
PEOPLE: tuple[Caller, ...] = (*AT_THE_MACHINE, "browser")
"""The callers whose words are the user's own. The others are background work, and voice satellites."""


def may_call(caller: Caller, declaration: Declaration) -> bool:
    if caller == "browser":
        return declaration.from_browser
    if caller == "satellite":
        return declaration.from_other_rooms
    return caller in AT_THE_MACHINE or caller in declaration.background


def needs_open_screen(caller: Caller, declaration: Declaration) -> bool:
    """Whoever is at a locked machine may be a passer-by."""
    return declaration.when_locked == "nobody" or (declaration.when_locked == "owner" and caller in AT_THE_MACHINE)


def is_locked_out(context: Context) -> bool:
    """Whether this caller may be a passer-by. A tool that is for anyone then shows and changes nothing private."""
    return context.caller in AT_THE_MACHINE and session.is_locked()


def writable(context: Context, path: Path) -> Path:
    """The path, if background work of this kind may write there. Neither ".." nor a symlink leads out."""
    box, memory = context.home.box, context.home.memory
    places = {
        "mission": [box / "output"],
        "inbox": [memory / "knowledge" / "inbox"],
        "dream": [memory / "LEARNED.md", memory / "SUGGESTIONS.md", memory / "skills"],
    }.get(context.caller, [])
    if "\0" in str(path) or not any(path.resolve().is_relative_to(place.resolve()) for place in places):
        raise Refused(f"This kind of work ({context.caller}) may not write to {path}.")
    return path
