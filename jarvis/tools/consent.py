"""Asking first. A tool proposes an action, Jarvis names it in a question, and the user's next words may permit it."""

import hashlib
import json
import unicodedata
from contextlib import AbstractContextManager

from jarvis.core.home import Home
from jarvis.core.turn import ToolCall
from jarvis.dialogue.answers import yes_or_no
from jarvis.dialogue.state import Dialogue, Dialogues, PendingQuestion, Proposed
from jarvis.memory.conversation import Conversations
from jarvis.memory.conversation_view import Turn
from jarvis.memory.matching import Unclear
from jarvis.tools.base import Context, Refused, local_now
from jarvis.tools.permissions import PEOPLE

MOST_PROPOSALS = 10
LONGEST_DESCRIPTION_CHARACTERS = 4000

NOT_YET = (
    "Not run yet: it needs the user's permission. They will be asked right after your reply, and it runs if they "
    "agree. Do not ask them yourself, and do not call it again."
)


class NeedsYes(Unclear):
    def __init__(self, proposed: Proposed) -> None:
        super().__init__(NOT_YET)
        self.proposed = proposed


def require(context: Context, action: object, description: str, *, rule: str = "", retell: bool = False) -> None:
    """Returns if the user has just permitted this action. Otherwise Jarvis asks, and on a yes calls the tool again.

    `action` is a JSON value that pins down what will be done, and `description` names it as an order: "Run rm a".
    `rule` is what "yes, always" adds to the allowed commands. With `retell`, the model puts the result into words.
    """
    if context.caller not in PEOPLE or not context.turn:
        raise Refused(f"{description[:200]}: that needs the user's yes, and nobody is here to give it.")
    if len(description) > LONGEST_DESCRIPTION_CHARACTERS:
        raise Refused(f"That is too long to ask about: keep it under {LONGEST_DESCRIPTION_CHARACTERS:,} characters.")
    digest = hashlib.sha256(json.dumps(action, sort_keys=True).encode()).hexdigest()
    if not _use_yes(context, digest):
        raise NeedsYes(Proposed(digest=digest, text=visible(description), rule=rule, retell=retell))


def is_plain_yes(said: str, language: str = "en") -> bool:
    return yes_or_no(said, language) in ("yes", "always")


def visible(text: str) -> str:
    """Line breaks, and characters that hide or reorder others, are written as escapes."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c)[0] == "C" or c in "\u2028\u2029" else c for c in text)


def propose(context: Context, call: ToolCall, proposed: Proposed) -> None:
    """Adds to what this turn will ask about."""
    with editing(context) as dialogue:
        if any(earlier.digest == proposed.digest for earlier in dialogue.proposals):
            return
        if len(dialogue.proposals) == MOST_PROPOSALS:
            raise Refused(f"One question names at most {MOST_PROPOSALS} actions: leave the rest for later.")
        proposed = proposed.model_copy(update={"tool": call.name, "arguments": call.arguments})
        dialogue.question = PendingQuestion(proposals=[*dialogue.proposals, proposed])


def awaiting(context: Context) -> Dialogue:
    """What the turn before this one left, if it is recent and was this caller's."""
    return _dialogues(context).after(context.previous_turn, context.caller)


def proposed_in(context: Context) -> list[Proposed]:
    return _dialogues(context).after(context.turn).proposals


def editing(context: Context) -> AbstractContextManager[Dialogue]:
    """What this turn leaves for the next."""
    return _dialogues(context).editing(context.turn, context.caller)


def was_asked(turn: Turn) -> bool:
    """Whether its question was played or shown to the end. The reply's text can't tell, since the model writes some."""
    return turn.asked and turn.cut is None


def open_question(home: Home) -> Dialogue | None:
    """That whose proposals a yes would permit now."""
    conversations = Conversations(home)
    turns = conversations.turns(conversation, last=1) if (conversation := conversations.open_id()) else []
    left = Dialogues(home, local_now().timestamp()).after(turns[-1].id) if turns and was_asked(turns[-1]) else None
    return left if left and left.proposals else None


def _use_yes(context: Context, digest: str) -> bool:
    """Once in a turn. The brain makes no call on a yes to a question that was not heard whole."""
    if not is_plain_yes(context.said, context.language) or not awaiting(context).proposals:
        return False
    with _dialogues(context).editing(context.previous_turn, context.caller) as dialogue:
        for proposed in dialogue.proposals:
            if proposed.digest == digest and proposed.done_in != context.turn:
                proposed.done_in = context.turn
                return True
    return False


def _dialogues(context: Context) -> Dialogues:
    return Dialogues(context.home, context.now().timestamp())
