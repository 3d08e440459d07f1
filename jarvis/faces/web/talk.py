"""The routes that talk to the daemon."""

import asyncio
import base64
from contextlib import aclosing
from typing import Any

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from jarvis.brain.report import report
from jarvis.core.client import Client
from jarvis.core.home import Home
from jarvis.faces import follow
from jarvis.faces.web import access, feed, recording, relay
from jarvis.faces.web.shapes import Ask, ChatReply, Consent, Health, Question, TheHome, ToolUse
from jarvis.memory.conversation import Conversations
from jarvis.tools.consent import open_question

router = APIRouter()

_STREAMS: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}}
_TAKES_WAV = {"requestBody": {"required": True, "content": {"audio/wav": {}}}}


@router.get("/health")
def health(home: TheHome) -> Health:
    """Which brain answers, and whether it has a key."""
    return Health.model_validate({**report(home), "state": follow.look(home)["state"]})


@router.get("/conversation")
def conversation(home: TheHome, limit: int = Query(200, ge=1, le=10_000)) -> list[dict[str, Any]]:
    """The end of the open conversation, as `jarvis transcript --json` gives it."""
    return Conversations(home).transcript(limit)


@router.post("/chat")
async def chat(home: TheHome, asked: Question, request: Request) -> ChatReply:
    """One exchange in writing. It waits its turn, and hanging up cancels it."""
    history = None if asked.history is None else [[message.role, message.content] for message in asked.history]
    events = relay.exchange(home, "ask", text=asked.message, quiet=True, source="browser", history=history)
    answering = asyncio.create_task(_gather(events))
    hanging_up = asyncio.ensure_future(request.receive())  # The body has been read, so only a disconnect is left.
    try:
        await asyncio.wait([answering, hanging_up], return_when=asyncio.FIRST_COMPLETED)
        return answering.result() if answering.done() else ChatReply(interrupted=True)
    finally:
        answering.cancel()
        hanging_up.cancel()


async def _gather(events: relay.Events) -> ChatReply:
    reply = ""
    tools: dict[str, ToolUse] = {}
    async with aclosing(events):
        async for event in events:
            match event["type"]:
                case "clause":
                    reply += event["text"]
                case "cut":
                    reply = reply[: event["offset"]]
                case "tool_call":
                    tools[event["id"]] = ToolUse(name=event["name"], arguments=event["arguments"])
                case "tool_result":
                    tools[event["id"]].result, tools[event["id"]].is_error = event["text"], event["is_error"]
                case "done" if event["outcome"] == "failed":
                    raise HTTPException(502, event.get("reason") or "Jarvis could not answer: run `jarvis doctor`.")
    return ChatReply(reply=reply.strip(), tool_calls=list(tools.values()), interrupted=event["outcome"] != "finished")


@router.get("/question")
def question(home: TheHome) -> Consent | None:
    """What a yes from a browser would permit now."""
    if (asked := open_question(home)) and asked.place == "browser":
        return Consent(turn=asked.turn, actions=[proposal.text for proposal in asked.proposals])
    return None


@router.post("/ask", response_class=StreamingResponse, responses=_STREAMS)
async def ask(home: TheHome, asked: Ask, request: Request) -> relay.EventStream:
    """One exchange in writing, as events. Hanging up withdraws it while it waits, but not once it has begun."""
    if asked.question and asked.question != getattr(await run_in_threadpool(question, home), "turn", None):
        raise HTTPException(409, "That question is no longer open: ask him again.")
    return await _exchange(home, request, "ask", finish=True, text=asked.message, quiet=True, source="browser")


@router.post("/speech", response_class=StreamingResponse, responses=_STREAMS, openapi_extra=_TAKES_WAV)
async def speech(home: TheHome, request: Request, finish: bool = False) -> relay.EventStream:
    """One exchange by voice: a WAV file in, and its events out, with his voice in those of type `audio`.

    Hanging up cancels it, or with `finish` only withdraws it while it waits.
    """
    pcm = await run_in_threadpool(recording.to_pcm, await request.body())
    return await _exchange(home, request, "hear", finish=finish, pcm=base64.b64encode(pcm).decode())


async def _exchange(home: Home, request: Request, op: str, *, finish: bool, **arguments: Any) -> relay.EventStream:
    await run_in_threadpool(Client(home).call, "status")  # A stopped daemon gets its 503 before the stream starts.
    events = relay.exchange(home, op, **arguments)
    return _while_signed_in(home, request, relay.outlasting(events) if finish else events)


@router.get("/events", response_class=StreamingResponse, responses=_STREAMS)
async def events(home: TheHome, request: Request, watch: bool = False) -> relay.EventStream:
    """A `status` event, then every event. When the daemon is down, it ends on a status whose state is `stopped`.

    With `watch` it goes on through his restarts, and a `changed` event says `what` list to load again.
    """
    return _while_signed_in(home, request, feed.everything(home) if watch else feed.until_stopped(home))


def _while_signed_in(home: Home, request: Request, events: relay.Events) -> relay.EventStream:
    return relay.EventStream(events, lambda: access.admits(home, request.headers["authorization"]))


@router.post("/press", status_code=204)
def press(home: TheHome) -> None:
    """The one button, in the room: starts listening, ends listening, or interrupts."""
    Client(home).call("press")


@router.post("/cancel", status_code=204)
def cancel(home: TheHome) -> None:
    """Stops everything in the foreground."""
    Client(home).call("cancel")
