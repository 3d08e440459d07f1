"""The graphical session: how to reach it, and whether it is locked. It may start after Jarvis, so nothing is kept."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from jarvis.core.environment import as_the_user_had_it
from jarvis.core.keys import without_keys
from jarvis.desktop.bus import Bus

SCREENSAVERS = {"org.cinnamon.ScreenSaver", "org.mate.ScreenSaver", "org.xfce.ScreenSaver"}
# Programs that run only while the screen is locked. The kernel keeps 15 characters of a name.
LOCKERS = {b"gtklock", b"hyprlock", b"i3lock", b"kscreenlocker_g", b"slock", b"swaylock", b"waylock", b"xsecurelock"}


def environment() -> dict[str, str]:
    """The environment for a child: that of the user's session as it is now, less secrets."""
    found = as_the_user_had_it(os.environ)
    if is_service() or not (found.get("DISPLAY") or found.get("WAYLAND_DISPLAY")):
        exported = _exported_to_systemd()
        if "PATH" in exported:
            folders = [*os.get_exec_path(found), *os.get_exec_path(exported)]
            exported["PATH"] = os.pathsep.join(dict.fromkeys(folders))
        found |= exported | {name: value for name, value in found.items() if name.startswith("JARVIS_")}
    runtime = _runtime_folder()
    if socket := _live(runtime, found.get("WAYLAND_DISPLAY"), "wayland-[0-9]"):
        found["WAYLAND_DISPLAY"] = socket.name
    if socket := _live(runtime / "hypr", found.get("HYPRLAND_INSTANCE_SIGNATURE"), "*_*"):
        found["HYPRLAND_INSTANCE_SIGNATURE"] = socket.name
    if socket := _live(runtime, found.get("SWAYSOCK"), "sway-ipc.*.sock"):
        found["SWAYSOCK"] = str(socket)
    if address := bus_address():
        found.setdefault("DBUS_SESSION_BUS_ADDRESS", address)
    return without_keys(found)


def is_service() -> bool:
    return "INVOCATION_ID" in os.environ


def bus_address() -> str:
    """Empty when there is no session bus."""
    usual = _runtime_folder() / "bus"
    return os.environ.get("DBUS_SESSION_BUS_ADDRESS") or (f"unix:path={usual}" if os.path.exists(usual) else "")


def is_locked() -> bool:
    """GNOME and KDE tell logind. Hyprland and the screensavers of some desktops are asked. Elsewhere a locker runs."""
    return (
        _locker_runs()
        or _hyprland_is_locked()
        or _screensaver_is_active()
        or _ask("loginctl", "show-session", "auto", "--property=LockedHint", "--value") == "yes"
    )


def _hyprland_is_locked() -> bool:
    """A shell that draws its own lock screen, as Omarchy's does, starts no locker and tells only the compositor."""
    instances, known = _runtime_folder() / "hypr", os.environ.get("HYPRLAND_INSTANCE_SIGNATURE", "")
    newest = _live(instances, None, "*_*")
    # The folder of an earlier login may be left behind, so the one that he knows may be dead.
    signatures = dict.fromkeys(filter(None, (known, newest.name if newest else "")))
    return any(_ask("hyprctl", "locked", HYPRLAND_INSTANCE_SIGNATURE=each) == "true" for each in signatures)


def _screensaver_is_active() -> bool:
    """None of them says whether it will want a password, so a blank screen counts as locked, and so does no answer."""
    with Bus(bus_address()) as bus:
        return any(
            bus.call(name, "/" + name.replace(".", "/"), f"{name}.GetActive") != (False,)
            for name in SCREENSAVERS.intersection(bus.names())
        )


def _runtime_folder() -> Path:
    return Path(os.environ.get("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}")


def _exported_to_systemd() -> dict[str, str]:
    lines = (line.partition("=") for line in _ask("systemctl", "--user", "show-environment").splitlines())
    return {name: _unquoted(value) for name, found, value in lines if found}


def _unquoted(value: str) -> str:
    """systemctl writes a value with a space or an odd character as $'...', with C's escapes."""
    if not value.startswith("$'"):
        return value
    return os.fsdecode(os.fsencode(value[2:-1]).decode("unicode_escape").encode("latin-1"))


def _live(folder: Path, known: str | None, pattern: str) -> Path | None:
    """The newest match, if what is known is missing or has gone."""
    with suppress(OSError):
        if not (known and (folder / known).exists()):
            return max(folder.glob(pattern), key=lambda path: path.stat().st_mtime, default=None)
    return None


def _locker_runs() -> bool:
    with suppress(FileNotFoundError):
        return any(pid.isdigit() and _name(pid) in LOCKERS and _is_ours(int(pid)) for pid in os.listdir("/proc"))
    return False


def _name(pid: str) -> bytes:
    """This runs before every tool call, and psutil takes five times as long to say the same."""
    try:
        with open(f"/proc/{pid}/comm", "rb", buffering=0) as file:
            return file.read(32).strip()
    except OSError:
        return b""


def _is_ours(pid: int) -> bool:
    try:
        locker = psutil.Process(pid)
        if locker.status() == psutil.STATUS_ZOMBIE or locker.uids().real != os.getuid():
            return False
        return Path(locker.environ().get("XDG_RUNTIME_DIR") or _runtime_folder()) == _runtime_folder()
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:  # Lockers shield themselves, since they see the password.
        return True


def _ask(*argv: str, **variables: str) -> str:
    try:
        done = subprocess.run(
            argv, env=without_keys(os.environ) | variables, stdin=subprocess.DEVNULL, capture_output=True, timeout=2
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace").strip()
