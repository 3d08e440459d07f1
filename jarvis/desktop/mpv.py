"""His own player: an mpv that a skill has started, worked through its JSON socket, which needs no session bus."""

import json
import socket
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from jarvis.core import sockets

SOCKET_NAME = "mpv.socket"
PATIENCE_SECONDS = 3.0


class Mpv:
    """Every method raises OSError once mpv has gone."""

    def __init__(self, run_folder: Path) -> None:
        self._socket: socket.socket = sockets.connect(run_folder / SOCKET_NAME, PATIENCE_SECONDS)
        self._unread = b""
        self._events: deque[dict[str, Any]] = deque()

    @classmethod
    def running(cls, run_folder: Path) -> Self | None:
        with suppress(OSError):
            return cls(run_folder)
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def do(self, *command: object) -> bool:
        return bool(self._ask(command)["error"] == "success")

    def get(self, name: str) -> Any:
        """None if the property has no value now."""
        return self._ask(("get_property", name)).get("data")

    def event(self, seconds: float) -> dict[str, Any]:
        """The next one, or an empty one if none comes in time."""
        with suppress(TimeoutError):
            return self._events.popleft() if self._events else self._receive(seconds)
        return {}

    def _ask(self, command: tuple[object, ...]) -> dict[str, Any]:
        self._socket.sendall(json.dumps({"command": command}, ensure_ascii=False).encode() + b"\n")
        while "event" in (message := self._receive(PATIENCE_SECONDS)):
            self._events.append(message)
        return message

    def _receive(self, seconds: float) -> dict[str, Any]:
        self._socket.settimeout(max(seconds, 0.001))
        while b"\n" not in self._unread:
            if not (data := self._socket.recv(65_536)):
                raise ConnectionResetError
            self._unread += data
        line, _, self._unread = self._unread.partition(b"\n")
        message: dict[str, Any] = json.loads(line.decode(errors="replace"))
        return message
