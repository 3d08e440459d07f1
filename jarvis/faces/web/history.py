"""The routes for what has been said: now, earlier, and in a question that is still open."""

import time
from typing import Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from jarvis import languages
from jarvis.dialogue.state import CONSENT_SECONDS
from jarvis.faces.web.changes import browser_context
from jarvis.faces.web.shapes import TheHome
from jarvis.memory.conversation import Conversations
from jarvis.memory.conversation_view import messages
from jarvis.memory.text import one_line
from jarvis.tools import consent

ABOUT_CHARACTERS = 100
SHOWN_MESSAGES = 200

router = APIRouter()


class EarlierConversation(BaseModel):
    id: str
    about: str


class Consent(BaseModel):
    turn: str
    actions: list[str] = Field(description="Empty once it has expired.")
    seconds_left: float = 0


@router.get("/conversation")
def open_conversation(home: TheHome, limit: int = Query(200, ge=1, le=10_000)) -> list[dict[str, Any]]:
    """The end of the open conversation, as `jarvis transcript --json` gives it."""
    return Conversations(home).transcript(limit)


@router.get("/transcript")
def transcript(
    home: TheHome, id: str = "", limit: int = Query(SHOWN_MESSAGES, ge=1, le=10_000)
) -> list[dict[str, Any]]:
    """The end of one conversation. With no `id`, of the open one and those that only a silence parts from it.

    A reply that ends in a question of consent has it again as `question`, which is plain text and no Markdown.
    """
    stored, found = Conversations(home), list[dict[str, Any]]()
    conversation, visited = id or stored.open_id(), set()
    while conversation and conversation not in visited and len(found) < limit and stored.path(conversation).exists():
        turns = stored.turns(conversation, limit)
        questions = {turn.id: turn.clauses[-1].strip() for turn in turns if consent.was_asked(turn) and turn.clauses}
        found[:0] = [
            message | {"conversation": conversation, "question": questions.get(message["turn"], "")}
            for message in messages(turns)
        ]
        visited.add(conversation)
        conversation = None if id else stored.followed(conversation)
    return found[-limit:]


@router.get("/conversations")
def conversations(home: TheHome, limit: int = Query(20, ge=1, le=10_000)) -> list[EarlierConversation]:
    """The newest first. An id starts with its date and time. The open one counts if it is longer than a page shows."""
    stored, found = Conversations(home), list[EarlierConversation]()
    for id in reversed(stored.ids()):
        if len(found) == limit:
            break
        if id == stored.open_id() and len(stored.transcript(SHOWN_MESSAGES + 1)) <= SHOWN_MESSAGES:
            continue
        if about := stored.summary(id) or next((turn.request or turn.reply for turn in stored.turns(id)), ""):
            found.append(EarlierConversation(id=id, about=one_line(about, ABOUT_CHARACTERS)))
    return found


@router.get("/offers")
def offers(home: TheHome) -> list[str]:
    """A few things to ask, which need no brain."""
    return [*languages.words(browser_context(home).language, "offers.requests")]


@router.get("/question")
def question(home: TheHome) -> Consent | None:
    """What a yes from a browser would permit now."""
    stored = Conversations(home)
    turns = stored.turns(conversation, last=1) if (conversation := stored.open_id()) else []
    if not turns or turns[-1].source != "browser" or not consent.was_asked(turns[-1]):
        return None
    if not (asked := consent.open_question(home)):
        return Consent(turn=turns[-1].id, actions=[])
    seconds_left = asked.at + CONSENT_SECONDS - time.time()
    return Consent(turn=asked.turn, actions=[proposal.text for proposal in asked.proposals], seconds_left=seconds_left)
