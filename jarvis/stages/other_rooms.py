"""Jarvis as a Wyoming conversation agent, for Home Assistant's voice satellites. It runs beside the exchange."""

import io
import logging
import os
import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from jarvis import languages
from jarvis.brain.other_rooms import OtherRooms
from jarvis.core import soul
from jarvis.core.errors import JarvisError
from jarvis.core.turn import Superseded
from jarvis.languages.likelihood import likeliest
from jarvis.speech.speakable import speakable
from jarvis.speech.wyoming import BoundedReader
from jarvis.stages.parts import Parts
from jarvis.stages.worker import Worker, reason_for

if TYPE_CHECKING:
    from wyoming.event import Event

log = logging.getLogger(__name__)

MOST_CONNECTIONS = 16
LONGEST_REQUEST_CHARACTERS = 2_000
LONGEST_MESSAGE_BYTES = 64 * 1024
IDLE_SECONDS = 30


def main(worker: Worker, parts: Parts) -> None:
    if not find_spec("wyoming"):
        raise JarvisError("Other rooms need the wyoming extra: run ./install.sh again.")
    os.nice(10)  # The desk comes first.
    chosen, rooms = parts.settings.rooms, OtherRooms(parts.mind().answer)
    try:
        family = socket.AF_INET6 if ":" in chosen.host else socket.AF_INET
        listener = socket.create_server((chosen.host, chosen.port), family=family)
    except OSError as error:
        raise JarvisError(
            f"Other rooms can't be served on {chosen.host} port {chosen.port} ({os.strerror(error.errno or 0)}): "
            "change host or port under [rooms] in config.toml."
        ) from None
    places = threading.BoundedSemaphore(MOST_CONNECTIONS)

    def serve(connection: socket.socket, peer: str) -> None:
        try:
            _converse(connection, peer, parts, rooms)
        finally:
            places.release()
            connection.close()

    told_of: set[str] = set()
    while True:
        connection, (peer, *_) = listener.accept()
        if chosen.admits(peer) and places.acquire(blocking=False):
            threading.Thread(target=serve, args=(connection, peer), daemon=True).start()
            continue
        connection.close()
        if not chosen.admits(peer) and peer not in told_of and len(told_of) < MOST_CONNECTIONS:
            told_of.add(peer)
            worker.notify(f"{peer} was turned away: if it is your Home Assistant, add it to addresses under [rooms].")


def _converse(connection: socket.socket, peer: str, parts: Parts, rooms: OtherRooms) -> None:
    """Until the client hangs up, stays silent, or sends what is not Wyoming."""
    from wyoming.event import read_event, write_event

    bounded = BoundedReader(connection, IDLE_SECONDS, LONGEST_MESSAGE_BYTES)
    reader, is_waiting = io.BufferedReader(bounded), partial(_is_connected, connection)
    not_wyoming = (LookupError, TypeError, AttributeError, MemoryError, OverflowError, RecursionError)
    with suppress(OSError, Superseded, *not_wyoming), reader, connection.makefile("wb") as writer:
        while event := read_event(reader):
            if event.type == "describe":
                write_event(_description(parts), writer)
            elif event.type == "transcript":
                write_event(_answer(event, peer, parts, rooms, is_waiting), writer)
            bounded.renew()


def _answer(event: "Event", peer: str, parts: Parts, rooms: OtherRooms, is_waiting: Callable[[], bool]) -> "Event":
    from wyoming.handle import Handled, NotHandled

    text, context = event.data["text"].strip(), event.data.get("context") or {}
    room = context.get("satellite_id") or context.get("device_id") or context.get("conversation_id")
    try:
        spoken = soul.load(parts.home).languages
        language = likeliest(text, spoken)
        if not 0 < len(text) <= LONGEST_REQUEST_CHARACTERS:
            return NotHandled(languages.say(language, "rooms.too_long" if text else "rooms.nothing_said")).event()
        reply, answer = rooms.answer(f"{peer} {room}", text, is_waiting)
    except Exception as error:
        return NotHandled(reason_for(error)).event()
    if answer.failure:
        return NotHandled(answer.failure).event()
    return Handled(
        speakable(reply, likeliest(reply, spoken, language)), continue_conversation=reply.endswith("?")
    ).event()


def _description(parts: Parts) -> "Event":
    from wyoming.info import Attribution, HandleModel, HandleProgram, Info

    about = ("Jarvis", Attribution("Jarvis", ""), True, "The voice assistant on your computer", None)
    model = HandleModel(*about, languages=[*soul.load(parts.home).languages])
    return Info(handle=[HandleProgram(*about, models=[model])]).event()


def _is_connected(connection: socket.socket) -> bool:
    watcher = select.poll()
    watcher.register(connection, select.POLLRDHUP)
    return not watcher.poll(0)
