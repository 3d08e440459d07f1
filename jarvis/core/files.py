"""Reading files as people save them, and writing them so that nothing is lost."""

import codecs
import fcntl
import json
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from jarvis.core.errors import JarvisError

MEGABYTE = 1024 * 1024

_MARKED = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_USUAL_ENCODINGS = "cp1252 cp1250 cp1251 cp1253 cp1254 mac-roman koi8-r shift_jis euc-jp".split()  # noqa: SIM905
AS_LIKELY = 0.75
"""A reading with this share of the best one's confidence is as good. Tuned on short lists in twelve languages."""


def make_folder(path: Path) -> Path:
    """Like `mkdir -p`, with every new level private."""
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def decode(data: bytes, source: object = "The file", declared: str | None = None) -> str:
    """Text from UTF-8, UTF-16, and Windows-1252 or the `declared` encoding, with no BOM and with plain newlines."""
    return decode_exactly(data, source, declared)[0].removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def decode_exactly(data: bytes, source: object, declared: str | None = None) -> tuple[str, str]:
    """The text, and the encoding that makes the same bytes of it again."""
    try:
        return data.decode(), "utf-8"
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    with suppress(UnicodeDecodeError):
        if encoding := _MARKED.get(data[:2]) or declared or ("cp1252" if _is_western(data) else None):
            return data.decode(encoding), encoding
    raise JarvisError(f"{source} is damaged or in an old encoding, from line {line}: save it as UTF-8.")


def _is_western(data: bytes) -> bool:
    import chardet

    as_utf_8 = data.decode(errors="replace")
    if 2 * as_utf_8.count("\ufffd") <= len(as_utf_8) - len(as_utf_8.encode("ascii", "ignore")):
        return False  # It is UTF-8 with a bad byte, which is no answer that chardet can give.
    guesses = chardet.detect_all(data, ignore_threshold=True, include_encodings=_USUAL_ENCODINGS)
    likely = [each["encoding"] for each in guesses if each["confidence"] >= AS_LIKELY * guesses[0]["confidence"]]
    return any(name and data.decode(name, "replace") == data.decode("cp1252") for name in likely)


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    """The file's content, or nothing when there is no such file."""
    try:
        with path.open("rb") as file:
            return within_limit(file.read(limit_bytes + 1), path, limit_bytes)
    except FileNotFoundError:
        nearest = next(each for each in (path, *path.parents) if os.path.lexists(each))
    if nearest.is_symlink() and not nearest.exists():
        raise JarvisError(f"{nearest} links to {nearest.readlink()}, which is missing: restore that, or unlink it.")
    return b""


def read_text(path: Path, limit_bytes: int) -> str:
    return decode(read_bytes(path, limit_bytes), path)


def read_state(path: Path, limit_bytes: int) -> str:
    """For a file that only Jarvis needs, where a damaged byte should cost only its line."""
    return read_bytes(path, limit_bytes).decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def within_limit(data: bytes, path: Path, limit_bytes: int) -> bytes:
    if len(data) > limit_bytes:
        raise JarvisError(f"{path} has reached its limit of {limit_bytes // 1024:,} KB: move some of it elsewhere.")
    return data


def draft(path: Path, data: bytes, *, durable: bool = True) -> Path:
    """A private file beside `path` that holds `data`."""
    descriptor, name = tempfile.mkstemp(dir=make_folder(path.parent), prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(descriptor)
    except BaseException:
        os.unlink(name)
        raise
    return Path(name)


def replace(path: Path, content: str | bytes) -> None:
    """Replaces one of Jarvis's own files whole or not at all. A symlink keeps pointing at it."""
    path = path.resolve()
    written = draft(path, content.encode(errors="replace") if isinstance(content, str) else content)
    try:
        os.replace(written, path)
    except BaseException:
        written.unlink(missing_ok=True)
        raise


def lease(file: BinaryIO, *, for_writing: bool = False) -> bool:
    """False if another program is writing the file or, `for_writing`, has it open at all. Only Linux can tell.

    Until the file is closed, such a program waits to open it.
    """
    if sys.platform == "linux":
        try:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # Its arrival would otherwise kill with SIGIO.
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK if for_writing else fcntl.F_RDLCK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True


def append_line(path: Path, line: str, *, durable: bool = True) -> None:
    """Appends in one write. After a torn last line it starts a fresh one, so the tear costs nothing more."""
    make_folder(path.parent)
    with open(os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
        size = os.fstat(file.fileno()).st_size
        torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write(b"\n" * torn + line.encode(errors="replace") + b"\n")
        file.flush()
        if durable:
            os.fsync(file.fileno())


def append_json(path: Path, record: Mapping[str, Any], *, durable: bool = True) -> None:
    append_line(path, json.dumps(record, ensure_ascii=False), durable=durable)


def set_aside(path: Path) -> Path:
    """Renames a damaged file out of the way, and returns its new name."""
    return path.rename(path.with_name(f"{path.name}.damaged-{time.time_ns() // 1000}"))


def read_json(path: Path, limit_bytes: int = 16 * MEGABYTE) -> dict[str, Any]:
    """The JSON object in one of Jarvis's own files. A missing one is empty, and a damaged one is set aside."""
    data = read_bytes(path, limit_bytes)
    with suppress(ValueError, RecursionError, JarvisError):
        if isinstance(content := json.loads(decode(data) or "{}"), dict):
            return content
    with suppress(FileNotFoundError):
        set_aside(path)
    return {}


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other processes out of a read-change-replace of `path`. The lock dies with its holder."""
    lock = make_folder(path.parent) / f".{path.name}.lock"
    with open(os.open(lock, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
