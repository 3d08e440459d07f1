"""Taking changes back, line by line, so that whatever the owner has edited meanwhile stays."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from jarvis.core import files
from jarvis.core.errors import JarvisError, Unclear
from jarvis.core.home import Home
from jarvis.memory.sheet import Step, Watcher, editing
from jarvis.tools.base import Context, declare
from jarvis.tools.results import Result, Wording

MOST_CHANGES = 50
LIMIT_BYTES = 64 * files.MEGABYTE


log = logging.getLogger(__name__)


class _Change(BaseModel):
    turn: str
    what: str
    path: Path
    steps: list[Step]
    undone_in: str | None = None


@dataclass(frozen=True)
class Undone(Result):
    changes: Sequence[str]

    def reply(self, say: Wording) -> str:
        return say("tools.undone")

    def for_model(self, say: Wording) -> str:
        return f"Undone: {' and '.join(self.changes)}."


@declare("changes", undoable=True, needs_trust=True)
def undo(context: Context) -> Undone:
    """Take back your last change to todos, notes, memories, timers or routines. Call again to go further back."""
    return take_back(context, "")


@declare("changes", undoable=True, from_other_rooms=True, for_model=False)
def take_back(context: Context, turn: str, only_to_delete: bool = False) -> Undone:
    """Undoes what that turn changed, or with none the last request that changed anything."""
    with _history(context.home) as changes:
        if not (standing := [change for change in changes if change.undone_in is None and turn in ("", change.turn)]):
            raise Unclear(context.say("tools.nothing_to_undo"))
        # To the user, all that one request did is one change.
        turn = standing[-1].turn
        last = standing[-1:] if turn in ("", context.turn) else [change for change in standing if change.turn == turn]
        if only_to_delete and all(step.new is None for change in last for step in change.steps):
            raise Unclear(context.say("tools.already_gone"))  # A second "delete it" must not bring it back.
        if undone := _replay(last, backwards=True):
            for change in last:
                change.undone_in = context.turn
        else:
            changes[:] = [change for change in changes if change not in last]
    if not undone:
        raise Unclear(context.say("tools.overtaken"))
    return Undone([change.what for change in last])


def has_changed(home: Home, turn: str) -> bool:
    """Whether that turn changed anything that can still be taken back."""
    changes = files.read_json(_history_file(home), LIMIT_BYTES).get("changes", [])
    return bool(turn) and any(change["turn"] == turn and not change["undone_in"] for change in changes)


def undo_turn(home: Home, turn: str) -> None:
    """Puts the files back as they were before a turn that is being replaced, even if that turn was itself an undo."""
    if not turn or not _history_file(home).exists():
        return
    with _history(home) as changes:
        for change in reversed(changes):
            if change.turn == turn and change.undone_in is None:
                _replay([change], backwards=True)
        changes[:] = [change for change in changes if change.turn != turn]
        for change in changes:
            if change.undone_in == turn and _replay([change], backwards=False):
                change.undone_in = None


def keep_only(home: Home, path: Path, lines: set[str]) -> None:
    """Drops the words of each change to that file that holds any other line. It then counts as overtaken."""
    with _history(home) as changes:
        for change in changes:
            if change.path == path and not lines >= {line for step in change.steps for line in step[1:] if line}:
                change.what, change.steps = "", [Step(0, "\0", "\0")]


def undoable(context: Context, what: str) -> Watcher | None:
    """For a store to report its changes to. What he does unseen in the background is not what "undo" means."""

    @contextmanager
    def remember(path: Path) -> Iterator[list[Step]]:
        steps: list[Step] = []
        with ExitStack() as stack:
            # Held over the change, or an undo just then would miss it and take back the one before.
            with suppress(OSError):
                stack.enter_context(files.locked(_history_file(context.home)))
            yield steps
            if not steps:
                return
            try:
                with _opened(context.home) as changes:
                    changes.append(_Change(turn=context.turn, what=what[:200], path=path, steps=steps))
            except (OSError, JarvisError) as error:
                # The change itself is made. Told of an error, the model would make it again.
                log.warning("The change to %s can't be undone: %s", path, error)

    return None if context.caller == "mining" else remember


def _replay(changes: Sequence[_Change], *, backwards: bool) -> bool:
    """All of them, or none if one of their lines is no longer there."""
    try:
        with ExitStack() as stack:
            paths = sorted({change.path for change in changes})
            sheets = {path: stack.enter_context(editing(path, LIMIT_BYTES)) for path in paths}
            steps = [(change.path, step) for change in changes for step in change.steps]
            for path, step in reversed(steps) if backwards else steps:
                sheets[path].replay(step.inverse() if backwards else step)
    except LookupError:
        return False
    for path in paths:
        if path.is_file() and not path.is_symlink() and not path.stat().st_size:
            path.unlink(missing_ok=True)
    return True


def _history_file(home: Home) -> Path:
    return home.state / "undo.json"


@contextmanager
def _history(home: Home) -> Iterator[list[_Change]]:
    with files.locked(_history_file(home)), _opened(home) as changes:
        yield changes


@contextmanager
def _opened(home: Home) -> Iterator[list[_Change]]:
    path = _history_file(home)
    try:
        changes = [_Change.model_validate(c) for c in files.read_json(path, LIMIT_BYTES).get("changes", [])]
    except (ValidationError, TypeError):
        files.set_aside(path)
        changes = []
    yield changes
    kept = [change.model_dump() for change in changes[-MOST_CHANGES:]]
    files.replace(path, json.dumps({"v": 1, "changes": kept}, default=str))
