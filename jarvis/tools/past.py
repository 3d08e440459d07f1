"""What was said in earlier conversations."""

import heapq
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated

from pydantic import Field

from jarvis.languages.spelling import singular
from jarvis.memory.conversation import Conversations
from jarvis.memory.conversation_view import Turn
from jarvis.memory.matching import key_words, plain_words
from jarvis.tools.base import Context, declare

MOST_FOUND = 8
MOST_TURNS_SEARCHED = 20_000
EXCERPT_CHARACTERS = 500


@declare("reads")
def search_conversations(context: Context, words: Annotated[str, Field(min_length=1, max_length=200)]) -> str:
    """Find what you and the user said in past conversations, with its date. Give a few telling words."""
    wanted = {singular(word, context.language) for word in key_words(words, context.language)}

    def rank(turn: Turn) -> tuple[int, datetime]:
        said = plain_words(f"{turn.request or ''} {turn.reply}")
        return len(wanted.intersection(singular(word, context.language) for word in said)), turn.at

    best = heapq.nlargest(MOST_FOUND, _turns(context), key=rank)
    lines = [
        f"{turn.at:%A %Y-%m-%d %H:%M} User: {(turn.request or '')[:EXCERPT_CHARACTERS]}\n"
        f"You: {turn.reply[:EXCERPT_CHARACTERS]}"
        for turn in best
        if 2 * rank(turn)[0] >= len(wanted) > 0
    ]
    return "\n\n".join(lines) or "No past conversation has those words."


def _turns(context: Context) -> Iterator[Turn]:
    """The newest ones, without the turn that asks."""
    log, left = Conversations(context.home), MOST_TURNS_SEARCHED
    for conversation in reversed(log.ids()):
        if left <= 0:
            return
        turns = log.turns(conversation, left)
        left -= len(turns)
        yield from (turn for turn in turns if turn.id != context.turn)
