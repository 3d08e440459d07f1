"""What is written on a page. It waits its turn here, so that no reload and no second tab can lose or repeat it."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from jarvis.core.errors import JarvisError, explain
from jarvis.core.home import Home
from jarvis.faces.web import relay
from jarvis.faces.web.receipts import Id, Receipts
from jarvis.faces.web.shapes import Body, TheHome, Written
from jarvis.tools.consent import open_question

OLDEST_SECONDS = 120
"""A message that could not be sent for so long may no longer be meant."""
MOST_AT_ONCE = 64
MOST_REMEMBERED = 1000
TO_KEEP_ORDER_SECONDS = 0.05

router = APIRouter(prefix="/messages")


class PageMessage(Written):
    id: Id
    question: str | None = Field(None, description="The turn of the question of consent that this answers.")
    early: bool = Field(False, description="It was written before his last reply had ended, and answers no question.")
    age_seconds: float = 0


class PageMessages(Body):
    messages: list[PageMessage] = Field(max_length=MOST_AT_ONCE)


class Fate(BaseModel):
    state: Literal["waiting", "heard", "returned"]
    reason: str = ""


@dataclass
class Waiting:
    tasks: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    fates: dict[str, Fate] = field(default_factory=dict)
    changes: int = 0
    """Goes up with every new fate, which is how the pages learn to ask again."""

    def settle(self, id: str, fate: Fate) -> None:
        self.fates[id] = fate
        self.changes += 1
        if len(self.fates) > MOST_REMEMBERED:
            del self.fates[next(iter(self.fates))]


async def _waiting(request: Request) -> Waiting:
    waiting: Waiting = request.app.state.waiting
    return waiting


TheWaiting = Annotated[Waiting, Depends(_waiting)]


@router.post("")
async def send(home: TheHome, waiting: TheWaiting, sent: PageMessages) -> dict[str, Fate]:
    """Asks those that are new, in order, and tells what has become of each."""
    heard = await run_in_threadpool(Receipts(home, "messages").read)
    for message in sent.messages:
        if message.id not in waiting.fates and message.id not in heard:
            waiting.fates[message.id] = Fate(state="waiting")
            waiting.tasks[message.id] = asyncio.create_task(_ask(home, waiting, message))
            await asyncio.sleep(TO_KEEP_ORDER_SECONDS)
    return {message.id: waiting.fates.get(message.id, Fate(state="heard")) for message in sent.messages}


@router.delete("/{id}")
async def withdraw(home: TheHome, waiting: TheWaiting, id: Id) -> Fate:
    """Takes back one that he has not heard yet."""
    heard = await run_in_threadpool(Receipts(home, "messages").read)
    if id not in heard and waiting.fates.get(id, Fate(state="waiting")).state == "waiting":
        waiting.settle(id, Fate(state="returned"))
        if task := waiting.tasks.get(id):
            task.cancel()
    return waiting.fates.get(id, Fate(state="heard"))


async def _ask(home: Home, waiting: Waiting, message: PageMessage) -> None:
    reason = "He was stopped before he came to it."
    try:
        if message.age_seconds > OLDEST_SECONDS:
            raise JarvisError("That could not be sent at the time: send it again if you still mean it.")
        if message.question and message.question != getattr(open_question(home), "turn", None):
            raise JarvisError("That question is no longer open: ask him again.")
        asking = relay.exchange(home, "ask", text=message.message, quiet=True, source="browser", early=message.early)
        async with aclosing(asking) as events:
            async for event in events:
                if event["type"] == "heard":
                    waiting.settle(message.id, Fate(state="heard"))
                    await run_in_threadpool(note_heard, home, message.id)
                reason = event.get("reason") or reason
    except (JarvisError, OSError) as error:
        reason = explain(error) if isinstance(error, OSError) else str(error)
    finally:
        del waiting.tasks[message.id]
    if waiting.fates[message.id].state == "waiting":
        waiting.settle(message.id, Fate(state="returned", reason=reason))


def note_heard(home: Home, id: str) -> None:
    """On disk, for a page that asks again after a restart. A full disk is no reason to break off his reply."""
    with suppress(OSError), Receipts(home, "messages").editing() as done:
        done[id] = 0
