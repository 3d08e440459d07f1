"""Reading a document by its path. The same files are closed to it as to a command."""

from typing import TYPE_CHECKING, Annotated
from urllib.parse import unquote

from pydantic import Field

from jarvis.core.turn import ToolResult
from jarvis.memory.text import UNPRINTABLE
from jarvis.tools.base import Context, ToolError, declare
from jarvis.tools.commands.closed import permit_reading
from jarvis.tools.commands.secrets import LONGEST_PATH_CHARACTERS, Secrets

if TYPE_CHECKING:
    from jarvis.memory.documents import Document

PART_CHARACTERS = 30_000


@declare("reads", when_locked="nobody", from_stranger=True)
def read_document(
    context: Context,
    path: Annotated[str, Field(min_length=1, max_length=LONGEST_PATH_CHARACTERS)],
    part: Annotated[int, Field(ge=1)] = 1,
) -> ToolResult:
    """Read a file by its path: text, PDF, .docx, .odt, mail or a picture. A long one comes in parts.
    About a file that the user has not named, they are asked for you."""
    from jarvis.memory import documents

    path = unquote(path.removeprefix("file://")) if path.startswith("file://") else path
    if UNPRINTABLE.search(path):
        raise ToolError("That path has a control character in it: give it as plain text.")
    real = permit_reading(context, path)
    if not real.is_file():
        raise ToolError(f"There is no file at {real}: look for it with run_command, using ls or find.")
    try:
        return excerpt(context, documents.read(real), part)
    except documents.Unreadable as error:
        raise ToolError(f"{real.name} was not read. {error}") from None


def excerpt(context: Context, document: "Document", part: int = 1) -> ToolResult:
    """One part of it, and a note of all that the model has not been shown."""
    text = Secrets(context.home).hide(document.text)
    parts = max(1, -(-len(text) // PART_CHARACTERS))
    if part > parts:
        raise ToolError(f"There is no part {part}: it has {parts}.")
    lines = [text[(part - 1) * PART_CHARACTERS : part * PART_CHARACTERS] or "[It is a picture.]"]
    if parts > 1:
        lines.insert(0, f"[Part {part} of {parts}.]")
    if len(document.images) > 1:
        lines.insert(0, f"[Only the first of its {len(document.images)} pictures is shown.]")
    if document.unread:
        lines.insert(0, f"[Not read: {document.unread}.]")
    return ToolResult("\n".join(lines), image=document.images[0] if document.images and part == 1 else None)
