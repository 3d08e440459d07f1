import os
import shutil
import subprocess

import psutil
import pytest

from jarvis.desktop import session
from jarvis.testing import until
from jarvis.testing.display import VirtualDisplay

SLEEP = shutil.which("sleep")


def test_a_desktop_that_starts_after_him_is_found(desktop):
    assert "WAYLAND_DISPLAY" not in session.environment()
    (desktop.runtime / "hypr/abc_1").mkdir(parents=True)
    for name in ("wayland-1", "wayland-1.lock", "bus", "sway-ipc.1000.7.sock"):
        (desktop.runtime / name).touch()
    found = session.environment()
    assert (found["WAYLAND_DISPLAY"], found["HYPRLAND_INSTANCE_SIGNATURE"]) == ("wayland-1", "abc_1")
    assert found["SWAYSOCK"] == f"{desktop.runtime}/sway-ipc.1000.7.sock"
    assert found["DBUS_SESSION_BUS_ADDRESS"] == f"unix:path={desktop.runtime}/bus"


def test_a_service_follows_a_new_login(desktop, monkeypatch):
    desktop.install("systemctl", {"*": "DISPLAY=:1\nXAUTHORITY=/new\nPATH=/extra\n"})
    monkeypatch.setenv("DISPLAY", ":0")
    assert session.environment()["DISPLAY"] == ":0"
    monkeypatch.setenv("INVOCATION_ID", "1")
    found = session.environment()
    assert (found["DISPLAY"], found["XAUTHORITY"], found["PATH"]) == (":1", "/new", f"{desktop.bin}:/extra")


def test_what_a_service_starts_gets_the_whole_session_less_its_secrets(desktop, monkeypatch):
    exported = (
        "QT_QPA_PLATFORM=$'wayland;xcb'\nMOTTO=$'l\\'\\303\\251t\\303\\251'\nGITHUB_TOKEN=x\nJARVIS_HOME=/other\n"
    )
    desktop.install("systemctl", {"*": exported})
    for name in ("INVOCATION_ID", "WATCHDOG_USEC", "JOURNAL_STREAM"):
        monkeypatch.setenv(name, "1")
    found = session.environment()
    assert (found["QT_QPA_PLATFORM"], found["MOTTO"]) == ("wayland;xcb", "l'été")
    assert found["JARVIS_HOME"] == os.environ["JARVIS_HOME"]
    assert not {"GITHUB_TOKEN", "INVOCATION_ID", "WATCHDOG_USEC", "JOURNAL_STREAM"} & set(found)


def test_no_desktop_program_is_given_a_key(desktop, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-made-up")
    assert "sk-ant-made-up" not in session.environment().values()


@pytest.mark.parametrize(("hint", "locked"), [("yes\n", True), ("no\n", False), (None, False)])
def test_logind_says_whether_the_screen_is_locked(desktop, hint, locked):
    desktop.install("loginctl", {"*LockedHint*": hint})
    assert session.is_locked() is locked


@pytest.mark.parametrize(("answer", "locked"), [("true\n", True), ("false\n", False), ("unknown request", False)])
@pytest.mark.parametrize("started_first", ["Hyprland", "Jarvis"])
def test_hyprland_says_whether_its_shell_has_locked_the_screen(desktop, monkeypatch, answer, locked, started_first):
    desktop.install("hyprctl", {"locked": answer})
    if started_first == "Hyprland":
        monkeypatch.setenv("HYPRLAND_INSTANCE_SIGNATURE", "abc_1")
    else:
        (desktop.runtime / "hypr/abc_1").mkdir(parents=True)
    assert session.is_locked() is locked


@pytest.mark.real
@pytest.mark.parametrize("desktop_name", ["cinnamon", "xfce"])
def test_an_active_screensaver_counts_as_locked(bus, desktop_name):
    name, is_active = f"org.{desktop_name}.ScreenSaver", [False]
    bus.serve(
        name,
        f"/org/{desktop_name}/ScreenSaver",
        lambda _, method, __: ("b", ({f"{name}.GetActive": is_active[0]}[method],)),
    )
    assert not session.is_locked()
    is_active[0] = True
    assert session.is_locked()


@pytest.mark.real
def test_mates_own_screensaver_locks_him_out_and_lets_him_back_in(bus, tmp_path):
    def works(*arguments):
        return subprocess.run(["mate-screensaver-command", *arguments], capture_output=True, text=True).stdout

    with VirtualDisplay() as display:
        display.start(
            "mate-screensaver", env={"HOME": str(tmp_path), "GSETTINGS_BACKEND": "memory", "NO_AT_BRIDGE": "1"}
        )
        until(lambda: "is inactive" in works("--query"), "the screensaver to start")
        assert not session.is_locked()
        works("--lock")
        until(session.is_locked, "the lock")
        works("--unlock")
        until(lambda: not session.is_locked(), "the lock to go")


def test_only_time_timers_and_media_work_while_a_locker_runs(desktop, use):
    desktop.install("playerctl")
    desktop.install("wl-paste", {"*": "private"})
    (desktop.bin / "swaylock").symlink_to(SLEEP)
    with subprocess.Popen(["swaylock", "60"]) as locker:
        try:
            until(lambda: psutil.Process(locker.pid).cmdline()[:1] == ["swaylock"], "the locker to start")
            assert "locked" in use("read_clipboard").text
            assert use("media", action="pause").text == "Paused."
        finally:
            locker.kill()
        os.waitid(os.P_PID, locker.pid, os.WEXITED | os.WNOWAIT)  # Dead, and not reaped yet.
        assert use("read_clipboard").text == "private"
