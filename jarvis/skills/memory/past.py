"""What was said in earlier conversations."""

import heapq
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Annotated

from pydantic import Field

from jarvis.languages.spelling import singular
from jarvis.memory import strangers
from jarvis.memory.conversation import Conversations
from jarvis.memory.conversation_view import Turn
from jarvis.memory.matching import key_words, plain_words
from jarvis.tools.base import Context, declare

MOST_FOUND = 8
MOST_TURNS_SEARCHED = 20_000
EXCERPT_CHARACTERS = 500


@declare("reads", from_stranger=True)  # His replies may quote a document.
def search_conversations(context: Context, words: Annotated[str, Field(min_length=1, max_length=200)]) -> str:
    """Find what you and the user said in past conversations, with its date. Give a few telling words."""
    wanted = {singular(word, context.language) for word in key_words(words, context.language)}

    def rank(turn: Turn) -> tuple[int, datetime]:
        said = plain_words(f"{turn.request or ''} {turn.reply}")
        return len(wanted.intersection(singular(word, context.language) for word in said)), turn.at

    turns = [*islice(_turns(context), MOST_TURNS_SEARCHED + 1)]
    best = heapq.nlargest(MOST_FOUND, turns[:MOST_TURNS_SEARCHED], key=rank)
    lines = [
        f"{turn.at:%A %Y-%m-%d %H:%M} User: {(turn.request or '')[:EXCERPT_CHARACTERS]}\n"
        f"You: {turn.reply[:EXCERPT_CHARACTERS]}{' [cut off]' if turn.cut is not None else ''}"
        for turn in best
        if 2 * rank(turn)[0] >= len(wanted) > 0
    ]
    if len(turns) <= MOST_TURNS_SEARCHED:
        return "\n\n".join(lines) or "No past conversation has those words."
    reach = f"the last {MOST_TURNS_SEARCHED:,} turns, back to {turns[-2].at:%Y-%m-%d}"
    return "\n\n".join([*(lines or ["Nothing was found."]), f"[Only {reach}, were searched. Tell the user so.]"])


def _turns(context: Context) -> Iterator[Turn]:
    """The newest first, without the turn that asks."""
    log = Conversations(context.home)
    for conversation in reversed(log.ids()):
        turns = strangers.without_passers_by(context.home, log.turns(conversation, MOST_TURNS_SEARCHED + 2))
        yield from (turn for turn in reversed(turns) if turn.id != context.turn)
