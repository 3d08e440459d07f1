"""The conversations of other rooms. Each has its own, kept in memory only, and apart from the desk's."""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from jarvis.core.turn import Answer, Outlet, Request, Superseded, ToolCall, ToolResult

MOST_ROOMS = 100
TURNS_KEPT = 10
FORGOTTEN_AFTER_SECONDS = 600


@dataclass
class _Room:
    lock: threading.Lock = field(default_factory=threading.Lock)
    history: tuple[tuple[str, str], ...] = ()
    last_turn: str = ""
    last_at: float = 0.0


@dataclass
class _Collector:
    """An outlet that gathers the whole reply. Once nobody waits for it, no further tool runs."""

    is_wanted: Callable[[], bool]
    text: str = ""

    def say(self, clause: str) -> None:
        self.commit()
        self.text += clause

    def speak_in(self, language: str) -> None:
        pass

    def recognized(self) -> None:
        pass

    def foresee(self, opening: str) -> None:
        pass

    def commit(self) -> None:
        if not self.is_wanted():
            raise Superseded

    def before_tool(self, call: ToolCall) -> None:
        self.commit()

    def after_tool(self, call: ToolCall, result: ToolResult) -> None:
        pass


class OtherRooms:
    def __init__(self, think: Callable[[Request, Outlet], Answer], now: Callable[[], float] = time.monotonic) -> None:
        self._think, self._now = think, now
        self._rooms: dict[str, _Room] = {}
        self._lock = threading.Lock()

    def answer(self, name: str, text: str, is_wanted: Callable[[], bool] = lambda: True) -> tuple[str, Answer]:
        """The reply, and how the turn went. One room's requests take turns, and different rooms' run side by side."""
        room, turn, outlet = self._room(name), os.urandom(8).hex(), _Collector(is_wanted)
        is_early = room.lock.locked()
        with room.lock:
            if self._now() - room.last_at > FORGOTTEN_AFTER_SECONDS:
                room.history, room.last_turn = (), ""
            request = Request(
                text, turn, "satellite", spoken=True, history=room.history, follows=room.last_turn, is_early=is_early
            )
            answer = self._think(request, outlet)
            reply = outlet.text.strip()
            if reply and not answer.failure:
                room.history = (*room.history, ("user", text), ("assistant", reply))[-2 * TURNS_KEPT :]
            room.last_turn, room.last_at = turn, self._now()
        return reply, answer

    def _room(self, name: str) -> _Room:
        with self._lock:
            self._rooms[name] = room = self._rooms.pop(name, None) or _Room()
            if len(self._rooms) > MOST_ROOMS:
                del self._rooms[next(iter(self._rooms))]
        return room
