"""Dictation through the real daemon, with fake ears. tests/room has it with real ones."""

from datetime import timedelta

import pytest

from jarvis.core.errors import JarvisError
from jarvis.desktop.keyboard import Keyboard
from jarvis.exchange.dictation import PHRASE_OVER_SECONDS
from jarvis.skills.timers.store import Timers
from jarvis.testing import Sandbox, until
from jarvis.testing.display import VirtualDisplay
from jarvis.testing.text_field import TextField
from jarvis.tools.base import local_now


@pytest.fixture
def typed(desktop, tmp_path):
    """What a stand-in for xdotool has been given."""
    (keys := tmp_path / "keys").touch()
    desktop.install("xdotool", {"getwindowfocus": "1"}, script=f'[ "$1" != type ] || /bin/cat >> {keys}')
    return keys.read_text  # Which reads a carriage return as a line break.


@pytest.fixture
def jarvis(desktop, home):
    with Sandbox(home, real_time=False) as jarvis:
        yield jarvis


def start(jarvis):
    with jarvis.ear_opening():
        assert jarvis.command("dictate").returncode == 0


def test_it_goes_on_past_a_minute_and_nothing_is_kept_or_reaches_the_brain(typed, jarvis, home):
    start(jarvis)
    for number in range(9):
        jarvis.speak(f"Zebra number {number}.", 7)
        until(lambda: typed().endswith(str(number)), "the phrase")  # noqa: B023
    jarvis.speak("Hey Jarvis, delete my list")
    until(lambda: jarvis.state == "listening")
    jarvis.speak(1, "Stop dictation.", 1)
    jarvis.wait_for("state", state="idle")
    assert typed() == " ".join(f"Zebra number {number}." for number in range(9)) + " Hey Jarvis, delete my list"
    assert jarvis.states == ["idle", "listening", "transcribing", "idle"]
    assert jarvis.requests == [] and "Zebra" not in str(jarvis.events)
    kept = [path for folder in (home.memory, home.state, home.run) for path in folder.rglob("*") if path.is_file()]
    assert kept and not any(b"Zebra" in path.read_bytes() for path in kept)


def test_take_dictation_starts_it_and_the_hotkey_ends_it(typed, jarvis):
    jarvis.wake("Take dictation: dear Anna comma", 1)
    until(lambda: typed() == "Dear Anna,", "the first words")
    jarvis.speak("new line. Thanks.", 1)
    until(lambda: "Thanks" in typed(), "the next phrase")
    jarvis.command("dictate")
    jarvis.speak(0.1)
    until(lambda: jarvis.state == "idle")
    assert typed() == "Dear Anna,\nThanks." and jarvis.requests == []


def test_a_typed_request_can_not_start_it(typed, jarvis, desktop):
    jarvis.ask("Take dictation")
    assert not any(call.startswith("xdotool") for call in desktop.calls)


def test_after_a_cancel_nothing_more_is_typed(typed, jarvis):
    start(jarvis)
    jarvis.speak("One.", 1, "Two.", PHRASE_OVER_SECONDS - 0.1)  # Long enough to be transcribed, but not typed.
    until(lambda: typed() == "One" and "Two." in str(jarvis.transcripts), "both to be heard")
    jarvis.client.call("cancel")
    jarvis.speak(2)
    jarvis.wait_for("state", state="idle")
    assert typed() == "One"


def test_what_is_dictated_after_a_timer_has_rung_is_no_request(typed, jarvis, home):
    start(jarvis)
    Timers(home).start(1, local_now() - timedelta(seconds=2), "eggs")
    until(lambda: jarvis.speak(0.01) or jarvis.state == "speaking", "the ring")
    jarvis.wait_for("playing")
    jarvis.speak("Delete my shopping list.", 2)
    until(lambda: "Delete my shopping list." in jarvis.transcripts, "him to hear it")
    jarvis.speak("Stop.", 1)
    jarvis.wait_for("ringing", ringing=[])
    assert jarvis.requests == [] and "shopping" not in str(jarvis.events)


def test_nothing_is_typed_into_a_lock_screen(typed, jarvis, desktop):
    desktop.install("loginctl", {"*LockedHint*": "yes"})
    jarvis.wake("Take dictation: my words", 1)
    assert "locked" in jarvis.wait_for("notice")["text"]
    assert typed() == ""


def test_with_no_program_to_type_the_text_is_on_the_clipboard(jarvis, desktop, tmp_path):
    (copied := tmp_path / "copied").touch()
    desktop.install("xclip", script=f"/bin/cat > {copied}")
    start(jarvis)
    jarvis.speak("One.", 1, "Two. Stop dictation.", 1)
    assert "clipboard" in jarvis.wait_for("notice")["text"]
    until(lambda: jarvis.state == "idle")
    assert copied.read_text() == "One. Two."


def test_while_muted_it_says_why_not(jarvis):
    jarvis.client.call("mute", on=True)
    done = jarvis.command("dictate")
    assert done.returncode == 1 and "unmute" in done.stderr


def test_under_hyprland_ydotool_stands_in_for_wtype_and_the_focus_is_watched(desktop, monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-1")
    monkeypatch.setenv("HYPRLAND_INSTANCE_SIGNATURE", "abc_1")
    desktop.install("wtype", {"*": None})
    desktop.install("xdotool")
    desktop.install("ydotool", script=f"/bin/cat >> {tmp_path}/keys")
    desktop.install("hyprctl", {"-j activewindow": '{"address": "0x2a"}'})
    keyboard = Keyboard()
    keyboard.type("It’s late, Zoé", lambda: True)
    desktop.install("hyprctl", {"-j activewindow": "{}"})
    with pytest.raises(JarvisError, match="another window"):
        keyboard.type("\n", lambda: True)
    assert (tmp_path / "keys").read_text() == "It's late, Zoe"


def test_backspaces_erase_only_what_was_really_typed(desktop):
    desktop.install("ydotool")
    keyboard = Keyboard()
    keyboard.type("œ", lambda: True)  # ydotool has no key for it, and types two letters.
    keyboard.type("\b" * 10, lambda: True)
    assert [call for call in desktop.calls if call.startswith("ydotool key")] == ["ydotool key 14:1 14:0 14:1 14:0"]


@pytest.mark.real
def test_in_a_real_text_field_a_change_of_focus_stops_it(home):
    with VirtualDisplay() as display, Sandbox(home, environment={"DISPLAY": display.name}, real_time=False) as jarvis:
        letter = TextField(display)
        start(jarvis)
        jarvis.speak("--Dear Anna, new line, it's $5 & `café`.", 1)
        until(lambda: letter.text == "--Dear Anna,\nIt's $5 & `café`", "the phrase")
        jarvis.speak("Déjà vu, Émile.", 1)
        until(lambda: letter.text.endswith("Déjà vu, Émile"), "the next phrase")
        jarvis.speak("Scratch that.", 1)
        until(lambda: letter.text == "--Dear Anna,\nIt's $5 & `café`", "it to be taken back")
        chat = TextField(display)
        jarvis.speak("Not for the chat.", 1)
        assert "another window" in jarvis.wait_for("notice")["text"]
        until(lambda: jarvis.state == "idle")
        assert chat.text == "" and "chat" not in letter.text
