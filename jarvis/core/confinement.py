"""Running a program that the kernel holds to reading a list of files: Landlock for files, seccomp for the rest."""

import ctypes
import errno
import os
import socket
import struct
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

SYSTEM_FILES = (
    *(f"{root}/{name}" for root in ("", "/usr", "/usr/local") for name in ("bin", "sbin", "lib", "lib64", "libexec")),
    *("/usr/share", "/usr/local/share", "/nix/store", "/gnu/store", "/etc/ld.so.cache", "/dev/urandom"),
)
"""Programs, libraries and their data, which every confined program may read and run."""

# From linux/landlock.h. System calls from 424 on have the same number on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_GET_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_RIGHTS_SINCE_VERSION_5 = 16
_SCOPE_SIGNAL, _SCOPES_SINCE_VERSION = 2, 6
_CAPABILITY_VERSION_3 = 0x20080522

# What Landlock leaves open: a file's mode, owner, times and attributes, the kernel's keyring, and io_uring's sockets.
_REFUSED_CALLS = (
    *("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat", "truncate"),
    *("utime", "utimes", "futimesat", "utimensat", "add_key", "keyctl", "request_key", "io_uring_setup"),
    *(f"{form}{verb}xattr" for form in ("", "l", "f") for verb in ("set", "remove")),
    *(452, 463, 466, 469),  # fchmodat2, setxattrat, removexattrat and file_setattr, which libseccomp 2.5 can't name.
)

_libc = ctypes.CDLL(None, use_errno=True)


@cache
def why_unavailable() -> str:
    """Empty where programs can be confined."""
    if sys.platform != "linux" or _landlock_version() < 1:
        return "this kernel has no Landlock, which needs Linux 5.13 or later with landlock in its lsm= list"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        return "the library libseccomp is not installed"
    return ""


def python_files() -> list[Path]:
    """What `sys.executable -m jarvis.SOMETHING` needs to start."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    parts = [prefix / name for prefix in prefixes for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    return [
        *parts,
        *map(Path, filter(lambda folder: folder.endswith("-packages"), sys.path)),
        Path(__file__).parents[1],
    ]


@contextmanager
def confined(readable: Iterable[str | Path], *, local_services: bool = False) -> Iterator[Callable[[], None] | None]:
    """A `preexec_fn` for subprocess, or None where nothing can be confined.

    The child lists any folder, reads only `readable` (files, or whole folders) and the system's programs, writes
    nothing and opens no socket. With `local_services` it may open Unix and netlink sockets.
    """
    if why_unavailable():
        yield None
        return
    version, calls = _landlock_version(), _call_filter(local_services)
    every_right = (1 << _RIGHTS_IN_VERSION.get(version, _RIGHTS_SINCE_VERSION_5)) - 1
    handled = struct.pack("=QQQ", every_right, 0, _SCOPE_SIGNAL if version >= _SCOPES_SINCE_VERSION else 0)
    ruleset = _checked(_libc.syscall(_CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0))

    def enter() -> None:
        _allow(ruleset, "/proc/self", _READ_FILE)  # Only now is that the child's own folder.
        calls.load()  # This also gives up gaining privileges, as Landlock requires.
        _checked(_libc.syscall(_RESTRICT_SELF, ruleset, 0))
        # With root's capabilities it could still set the clock, or read another process's environment.
        _checked(_libc.capset(ctypes.create_string_buffer(struct.pack("=Ii", _CAPABILITY_VERSION_3, 0)), bytes(24)))

    try:
        _allow(ruleset, "/", _READ_DIR)
        _allow(ruleset, os.devnull, _READ_FILE | _WRITE_FILE)
        for path in (*SYSTEM_FILES, *readable):
            _allow(ruleset, path, _READ_FILE | _EXECUTE)
        yield enter
    finally:
        os.close(ruleset)


def _landlock_version() -> int:
    version: int = _libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), _GET_VERSION)
    return version


def _allow(ruleset: int, path: str | Path, rights: int) -> None:
    """A path that is missing, or that Landlock has no say over, simply gets no rule."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_PATH)
        _libc.syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
        os.close(descriptor)


@cache
def _call_filter(local_services: bool) -> Any:
    import pyseccomp

    calls, refuse = pyseccomp.SyscallFilter(pyseccomp.ALLOW), pyseccomp.ERRNO(errno.EACCES)
    for call in _REFUSED_CALLS:
        calls.add_rule(refuse, call)
    if local_services:
        calls.add_rule(refuse, "socket", pyseccomp.Arg(0, pyseccomp.GT, socket.AF_NETLINK))
        for family in range(socket.AF_UNIX + 1, socket.AF_NETLINK):
            calls.add_rule(refuse, "socket", pyseccomp.Arg(0, pyseccomp.EQ, family))
    else:
        calls.add_rule(refuse, "socket")
        calls.add_rule(refuse, "socketpair")
    return calls


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
