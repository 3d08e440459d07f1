"""Telling what a save has dropped, and putting it back. He never does that unasked: the save may have been meant."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from jarvis.core import files
from jarvis.core.errors import JarvisError, Problem
from jarvis.memory import additions
from jarvis.memory.additions import AddedLine, AdditionRecord
from jarvis.memory.sheet import Sheet, editing
from jarvis.tools.base import Context, declare
from jarvis.tools.permissions import is_locked_out
from jarvis.tools.results import Result, Sentence
from jarvis.tools.undo import LIMIT_BYTES, undoable

MOST_NAMED = 5


def dropped(context: Context) -> dict[Path, list[AddedLine]]:
    return {path: record.dropped for path, record in _records(context) if record.dropped}


def tell(context: Context, commit: Callable[[], None]) -> Iterator[str]:
    """A sentence for each file with dropped lines that he has yet to speak of."""
    for path, found in _records(context):
        is_news = found != additions.stored(path) or not all(each.told_in for each in found.dropped)
        if not is_news or is_locked_out(context):
            continue
        commit()
        with files.locked(path), additions.edit(path, *_version_of(path)) as record:
            if untold := [each for each in record.dropped if not each.told_in]:
                # What he told of before, and was not asked for, went on purpose.
                record.dropped = [each.model_copy(update={"told_in": context.turn}) for each in untold]
        if untold:
            yield context.say("dropped.told", file=path.name, lines=_named(context, untold))


def _records(context: Context) -> Iterator[tuple[Path, AdditionRecord]]:
    for path in additions.watched_files(context.home.box / "todo", context.home.memory):
        with suppress(JarvisError, OSError):  # Whatever needs that file says what is wrong with it.
            yield path, additions.read(path, *_version_of(path))


def _version_of(path: Path) -> tuple[list[str], float]:
    return Sheet(path, LIMIT_BYTES).lines, additions.saved_at(path)


@declare("changes", undoable=True, needs_trust=True, for_model=lambda context: bool(dropped(context)))
def put_back_dropped_lines(context: Context) -> Result:
    """Put back what you had added to the user's lists or memory, and a later save of that file dropped."""
    if not (found := dropped(context)):
        raise Problem("dropped.nothing")
    for path, lines in found.items():
        with editing(path, LIMIT_BYTES, undoable(context, f"putting back {_named(context, lines)}")) as sheet:
            for addition in lines:
                if not (additions.is_heading(addition.line) and addition.line in sheet.lines):
                    sheet.insert(additions.place_for(addition, sheet.lines), addition.line)
    return Sentence(
        "dropped.put_back", {"lines": _named(context, [each for lines in found.values() for each in lines])}
    )


def _named(context: Context, lines: Sequence[AddedLine]) -> str:
    names = [each.text for each in lines if not additions.is_heading(each.line)] or [lines[0].text.lstrip("# ")]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [context.say("dropped.more", count=len(names) - MOST_NAMED + 1)]
    return context.say.series(names)
