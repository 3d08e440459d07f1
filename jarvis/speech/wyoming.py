"""Speech recognition and synthesis on a server that speaks Wyoming, Home Assistant's voice protocol."""

import io
import socket
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from jarvis.core.errors import JarvisError

if TYPE_CHECKING:
    from wyoming.event import Event

CONNECT_SECONDS = 0.5
ANSWER_SECONDS = 15.0
LONGEST_ANSWER_BYTES = 32 * 1024 * 1024
_RATE = 16_000
_CHUNK_BYTES = 2 * _RATE

_Message = tuple[str, dict[str, Any], bytes | None]


class Unreachable(JarvisError):
    """The server gave no usable answer, so the local model should."""


def transcribe(uri: str, pcm16k: bytes, language: str | None) -> str:
    """The words in 16 kHz mono s16le audio. With no `language`, the server chooses."""
    sound = {"rate": _RATE, "width": 2, "channels": 1}
    chunks = (pcm16k[start : start + _CHUNK_BYTES] for start in range(0, len(pcm16k), _CHUNK_BYTES))
    request: list[_Message] = [
        ("transcribe", {"language": language} if language else {}, None),
        ("audio-start", sound, None),
        *(("audio-chunk", sound, chunk) for chunk in chunks),
        ("audio-stop", {}, None),
    ]
    text = _exchange(uri, request, until="transcript")[-1].data.get("text")
    if not isinstance(text, str):
        raise _unusable(uri, "sent a transcript with no text")
    return text.strip()


def synthesize(uri: str, text: str, voice: str) -> tuple[int, bytes]:
    """The sample rate and the mono s16le audio. An empty `voice` leaves the choice to the server."""
    data = {"text": text, "voice": {"name": voice}} if voice else {"text": text}
    chunks = [e for e in _exchange(uri, [("synthesize", data, None)], until="audio-stop") if e.type == "audio-chunk"]
    if not chunks:
        raise _unusable(uri, "sent no sound")
    rate, width, channels = (chunks[0].data.get(key) for key in ("rate", "width", "channels"))
    pcm = b"".join(chunk.payload or b"" for chunk in chunks)
    if not isinstance(rate, int) or not 8_000 <= rate <= 96_000 or width != 2 or channels not in (1, 2):
        raise _unusable(uri, "sent sound that is not 16-bit mono or stereo at 8 to 96 kHz")
    step = int(channels)
    return rate, memoryview(pcm[: len(pcm) - len(pcm) % (2 * step)]).cast("h")[::step].tobytes()


def _exchange(uri: str, request: Iterable[_Message], until: str) -> "list[Event]":
    """One connection for each request, so a killed stage cancels by hanging up."""
    try:
        from wyoming.event import Event, read_event, write_event
    except ImportError:
        raise Unreachable("A Wyoming server needs the wyoming extra: install jarvis-assistant[wyoming].") from None
    answer = []
    try:
        with _connect(uri) as connection, connection.makefile("wb") as writer:
            for kind, data, payload in request:
                write_event(Event(kind, data, payload), writer)
            reader = io.BufferedReader(BoundedReader(connection, ANSWER_SECONDS, LONGEST_ANSWER_BYTES))
            while event := read_event(reader):
                if event.type == "error":
                    raise _unusable(uri, f"failed with {str(event.data.get('text'))[:200]!r}")
                answer.append(Event(event.type, dict(event.data), event.payload))
                if event.type == until:
                    return answer
    except OSError as error:
        raise _unusable(uri, f"does not answer ({error.strerror or error})") from None
    except (ValueError, LookupError, TypeError, AttributeError, MemoryError, OverflowError):
        raise _unusable(uri, "does not speak Wyoming") from None
    raise _unusable(uri, "hung up before its answer")


def _connect(uri: str) -> socket.socket:
    try:
        parts = urlsplit(uri if "://" in uri else f"tcp://{uri}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port or parts.scheme != "tcp":
        raise Unreachable(f"{uri!r} is not the address of a Wyoming server: write tcp://host:port in config.toml.")
    connection = socket.create_connection((host, port), CONNECT_SECONDS)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.settimeout(ANSWER_SECONDS)
    return connection


class BoundedReader(io.RawIOBase):
    """Reads within one deadline and one size, however the other end drips or floods."""

    def __init__(self, connection: socket.socket, seconds: float, most_bytes: int) -> None:
        self._connection, self._seconds, self._most_bytes = connection, seconds, most_bytes
        self.renew()

    def renew(self) -> None:
        self._deadline, self._bytes_left = time.monotonic() + self._seconds, self._most_bytes

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError("timed out")
        self._connection.settimeout(seconds)
        count = self._connection.recv_into(buffer)
        self._bytes_left -= count
        if self._bytes_left < 0:
            raise OSError("its answer is too long")
        return count


def _unusable(uri: str, problem: str) -> Unreachable:
    return Unreachable(f"The Wyoming server at {uri} {problem}: check it, or empty its `server` line in config.toml.")
