"""What he remembers about the user."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from jarvis import languages
from jarvis.memory.facts import Fact, Facts
from jarvis.memory.matching import Unclear
from jarvis.tools.base import Context, declare
from jarvis.tools.undo import undoable

MOST_LISTED = 50
IN_PLACE_OF = "\nIn place of: "


@declare("changes", undoable=True, background=("mining",))
def save_memory(context: Context, content: str, category: str = "", replaces: str = "") -> str:
    """Remember one lasting fact about the user, as a sentence that stands alone. `category` is a word such as family,
    health, work or preferences. If it corrects an older fact, `replaces` is that one's id or words, or "none" if
    the user says that both hold."""
    facts, today = (
        Facts(context.home, undoable(context, f'remembering "{content}"'), context.language),
        context.now().date(),
    )
    if replaces and replaces.lower() != "none":
        old, new = facts.correct(replaces, content, category, today)
        return f"Remembered: {new.content}{IN_PLACE_OF}{old.content}"
    # Mining is shown the related facts, and has nobody to ask.
    if not replaces and context.caller != "mining" and (earlier := facts.seemingly_replaced_by(content)):
        question = languages.say(context.language, "memory.replaces", old=earlier.content)
        raise Unclear(question, {"yes": {"replaces": earlier.id}, "no": {"replaces": "none"}})
    return f"Remembered: {facts.add(content, category, today).content}"


@declare("reads", background=("routine", "mission", "dream", "mining"))
def recall_memory(context: Context, query: str, limit: Annotated[int, Field(ge=1, le=MOST_LISTED)] = 5) -> str:
    """Search what you remember about the user, by meaning and by keywords. The best match comes first."""
    return (
        _listed(Facts(context.home, language=context.language).recall(query, limit))
        or "Nothing that I remember matches."
    )


@declare("reads", background=("routine", "mission"))
def list_memories(context: Context, category: str = "") -> str:
    """List what you remember, the newest first."""
    facts = Facts(context.home).list(category=category)
    more = f"\n...and {len(facts) - MOST_LISTED:,} more: use recall_memory." if len(facts) > MOST_LISTED else ""
    return _listed(facts[:MOST_LISTED]) + more or "There are no such memories."


@declare("changes", undoable=True)
def forget_memory(context: Context, memory: Annotated[str, Field(max_length=1000)]) -> str:
    """Forget one fact, when the user asks. `memory` is its id, or some of its words."""
    facts = Facts(context.home, undoable(context, "forgetting a memory"), context.language)
    return f"Forgotten: {facts.delete(memory).content}"


def _listed(facts: Sequence[Fact]) -> str:
    return "\n".join(
        f"[{fact.id}] {fact.content} ({fact.category}{f', saved {fact.saved}' if fact.saved else ''})" for fact in facts
    )
