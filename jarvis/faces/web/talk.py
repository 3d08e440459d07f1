"""The routes that talk to the daemon."""

import asyncio
import base64
from contextlib import aclosing
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from jarvis.brain.report import report
from jarvis.core.client import Client
from jarvis.core.home import Home
from jarvis.faces import follow
from jarvis.faces.web import access, feed, recording, relay
from jarvis.faces.web.messages import TheWaiting, note_heard
from jarvis.faces.web.receipts import Id, Receipts
from jarvis.faces.web.shapes import ChatReply, Health, Question, TheHome, ToolUse, Written

router = APIRouter()

_STREAMS: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}}
_TAKES_WAV = {"requestBody": {"required": True, "content": {"audio/wav": {}}}}


@router.get("/health")
def health(home: TheHome) -> Health:
    """Which brain answers, and whether it has a key."""
    return Health.model_validate({**report(home), "state": follow.look(home)["state"]})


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


@router.post("/ask", response_class=StreamingResponse, responses=_STREAMS)
async def ask(home: TheHome, asked: Written, request: Request) -> relay.EventStream:
    """One exchange in writing, as events. Hanging up withdraws it while it waits, but not once it has begun."""
    await run_in_threadpool(Client(home).call, "status")
    events = relay.exchange(home, "ask", text=asked.message, quiet=True, source="browser")
    return _while_signed_in(home, request, relay.outlasting(events))


@router.post("/speech", response_class=StreamingResponse, responses=_STREAMS, openapi_extra=_TAKES_WAV)
async def speech(home: TheHome, request: Request, id: Id | None = None, early: bool = False) -> relay.EventStream:
    """One exchange by voice: a WAV file in, and its events out, with his voice in those of type `audio`.

    Hanging up cancels it. One with an `id` is heard only once, and hanging up only withdraws it while it waits.
    """
    pcm = await run_in_threadpool(recording.to_pcm, await request.body())
    await run_in_threadpool(Client(home).call, "status")  # A stopped daemon gets its 503 before the stream starts.
    if id and id in Receipts(home, "messages").read():
        raise HTTPException(409, "He has heard that recording already.")
    events = relay.exchange(home, "hear", pcm=base64.b64encode(pcm).decode(), early=early)
    return _while_signed_in(home, request, relay.outlasting(_noted(home, id, events)) if id else events)


async def _noted(home: Home, id: str, events: relay.Events) -> relay.Events:
    async with aclosing(events):
        async for event in events:
            if event["type"] == "heard":
                await run_in_threadpool(note_heard, home, id)
            yield event


@router.get("/events", response_class=StreamingResponse, responses=_STREAMS)
async def events(home: TheHome, waiting: TheWaiting, request: Request, watch: bool = False) -> relay.EventStream:
    """A `status` event, then every event. When the daemon is down, it ends on a status whose state is `stopped`.

    With `watch` it goes on through his restarts, and a `changed` event says `what` list to load again.
    """
    return _while_signed_in(home, request, feed.everything(home, waiting) if watch else feed.until_stopped(home))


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
