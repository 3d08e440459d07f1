"""Notes."""

from jarvis.memory import notes
from jarvis.memory.search import search_folder
from jarvis.tools.base import Context, declare
from jarvis.tools.undo import undoable


@declare("changes", undoable=True, background=("routine",))
def create_note(context: Context, title: str, content: str) -> str:
    """Write down a note that the user dictates or asks for. The content may be Markdown."""
    watcher = undoable(context, f'writing the note "{title}"')
    return f"Saved as {notes.create(context.home, title, content, context.now().date(), watcher).name}."


@declare("reads", background=("routine", "mission"))
def search_notes(context: Context, query: str) -> str:
    """Search the user's notes by keywords."""
    hits = search_folder(context.home, notes.folder(context.home), query, language=context.language)
    return "\n\n".join(f"[{hit.path.name}] {hit.heading}\n{hit.text}" for hit in hits) or "No note matches."
