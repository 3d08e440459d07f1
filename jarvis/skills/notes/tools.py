"""Writing, finding, reading and deleting notes. Anything may be pasted into one, so it is a stranger's text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from jarvis.core.errors import Problem, Unclear
from jarvis.languages.spelling import stem
from jarvis.memory.matching import either, key_words, plain_words
from jarvis.memory.search import Hit, search_folder, too_large
from jarvis.memory.text import one_line
from jarvis.skills.notes import store
from jarvis.skills.notes.store import Note
from jarvis.tools.base import Arguments, Context, declare
from jarvis.tools.results import Intent, Result, Wording
from jarvis.tools.undo import undoable

LONGEST_SAID_CHARACTERS = 600
LONGEST_NAMED_CHARACTERS = 80
MOST_CANDIDATES = 50


@dataclass(frozen=True)
class Noted(Result):
    note: Note

    def reply(self, say: Wording) -> str:
        return say("notes.noted", note=_quoted(say, self.note))

    def for_model(self, say: Wording) -> str:
        return f"Saved as {self.note.name}."

    def topic(self) -> dict[str, str]:
        return {"note": self.note.name}

    def intent(self, say: Wording) -> Intent | None:
        return Intent("make_note", {"text": self.note.content}) if self.note.text == self.note.content else None


@dataclass(frozen=True)
class Passages(Result):
    hits: Sequence[Hit]
    unsearched: Sequence[Path]

    def reply(self, say: Wording) -> str:
        found = "\n\n".join(f"[{hit.path.name}] {hit.heading}\n{hit.text}" for hit in self.hits)
        return (found or say("notes.none_matches")) + _unsearched(say, self.unsearched)


@dataclass(frozen=True)
class ReadNotes(Result):
    notes: Sequence[Note]
    total: int
    about: str
    unsearched: Sequence[Path]

    def topic(self) -> dict[str, str]:
        return {"note": self.notes[0].name if len(self.notes) == 1 else ""}

    def reply(self, say: Wording) -> str:
        quoted = [_quoted(say, note) for note in self.notes]
        if not quoted:
            said = say("notes.none_about", about=self.about) if self.about else say("notes.none")
        elif not quoted[1:]:
            key = "notes.one" if self.about and self.total == 1 else "notes.last"
            said = say(key, note=quoted[0], day=say.day(self.notes[0].written))
        else:
            key = "notes.all" if len(quoted) == self.total else "notes.newest"
            said = say(key, total=self.total, notes=say.series(quoted))
        return said + _unsearched(say, self.unsearched)

    def for_model(self, say: Wording) -> str:
        lines = [f"[{note.name}] {one_line(note.text, LONGEST_SAID_CHARACTERS)}" for note in self.notes]
        return "\n".join([f"{len(lines)} of {self.total} notes.", *lines]) + _unsearched(say, self.unsearched)


@dataclass(frozen=True)
class DeletedNote(Result):
    note: Note

    def topic(self) -> dict[str, str]:
        return {"note": ""}

    def reply(self, say: Wording) -> str:
        return say("notes.deleted", note=_quoted(say, self.note, LONGEST_NAMED_CHARACTERS))


@declare("changes", undoable=True, background=("routine",))
def create_note(context: Context, title: str, content: str) -> Noted:
    """Write down a note that the user dictates or asks for. The content may be Markdown."""
    watcher = undoable(context, f'writing the note "{title}"')
    return Noted(store.create(context.home, title, content, context.now().date(), watcher))


@declare("reads", background=("routine", "mission"), from_stranger=True)
def search_notes(context: Context, query: str) -> Passages:
    """Search the user's notes by keywords."""
    folder = store.folder(context.home)
    return Passages(search_folder(context.home, folder, query, language=context.language), too_large(folder))


@declare("reads", background=("routine", "mission"), from_stranger=True)
def list_notes(context: Context, count: Annotated[int, Field(ge=1, le=10)] = 5, about: str = "") -> ReadNotes:
    """The start of the newest notes, or of those that hold all the words of `about`."""
    paths = _meant(context, about) if about else store.newest_first(context.home)
    unsearched = too_large(store.folder(context.home))
    notes = [store.read(context.home, path) for path in paths[:count] if path not in unsearched]
    return ReadNotes(notes, len(paths), about, unsearched)


def _asking_to_delete(context: Context, arguments: Arguments) -> str:
    note = store.read(context.home, _named(context, arguments.get("note") or ""))
    return context.say("notes.ask_to_delete", note=_quoted(context.say, note, LONGEST_NAMED_CHARACTERS))


@declare("changes", undoable=True, from_stranger=True, needs_trust=_asking_to_delete)
def delete_note(context: Context, note: str = "") -> DeletedNote:
    """Delete one note, when the user asks. `note` is its file's name or some of its words, or none for the newest."""
    found = store.read(context.home, path := _named(context, note))
    store.delete(path, undoable(context, f"deleting the note {found.name}"))
    return DeletedNote(found)


def _named(context: Context, wanted: str) -> Path:
    say, paths = context.say, _meant(context, wanted) if wanted else store.newest_first(context.home)[:1]
    if not paths:
        raise Problem("notes.none_about", about=wanted) if wanted else Problem("notes.none")
    if paths[1:]:
        notes = [store.read(context.home, path) for path in paths]
        names = either([_quoted(say, note, LONGEST_NAMED_CHARACTERS) for note in notes], context.language)
        choices = {one_line(note.text, LONGEST_NAMED_CHARACTERS): {"note": note.name} for note in notes}
        raise Unclear(say("notes.which", notes=names), choices)
    return paths[0]


def _meant(context: Context, wanted: str) -> list[Path]:
    """By its file's name, or else by its words."""
    named = store.folder(context.home) / wanted
    return [named] if named in store.newest_first(context.home) else holding(context, wanted)


def holding(context: Context, words: str) -> list[Path]:
    """The notes that hold all the key words, the newest first."""

    def stems(found: Sequence[str]) -> set[str]:
        return {stem(word, context.language) for word in found}

    home, wanted = context.home, stems(key_words(words, context.language))
    likely = {hit.path for hit in search_folder(home, store.folder(home), words, MOST_CANDIDATES, context.language)}
    paths = (path for path in store.newest_first(home) if path in likely)
    return [path for path in paths if wanted <= stems(plain_words(store.read(home, path).text))]


def _quoted(say: Wording, note: Note, longest: int = LONGEST_SAID_CHARACTERS) -> str:
    return say("notes.quoted", text=one_line(note.text, longest).rstrip("."))


def _unsearched(say: Wording, paths: Sequence[Path]) -> str:
    return " " + say("notes.unsearched", names=say.series([path.name for path in paths])) if paths else ""
