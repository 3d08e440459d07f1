"""Typing into the window that has the focus, and into no other."""

import re
from collections.abc import Callable
from itertools import groupby

from anyascii import anyascii

from jarvis.core.errors import JarvisError
from jarvis.desktop import clipboard, session, windows
from jarvis.desktop.programs import Programs

# Each reads its text from standard input, which other users can't see, and fails on a desktop that it can't reach.
WTYPE = ("wtype", "-")
YDOTOOL = ("ydotool", "type", "--key-delay", "2", "--file", "-")
XDOTOOL = ("xdotool", "type", "--clearmodifiers", "--file", "-")
XDOTOOL_KEY = ("xdotool", "key", "--clearmodifiers")
BACKSPACE: dict[tuple[str, ...], tuple[tuple[str, ...], tuple[str, ...]]] = {
    WTYPE: (("wtype",), ("-k", "BackSpace")),
    YDOTOOL: (("ydotool", "key"), ("14:1", "14:0")),
    XDOTOOL: (XDOTOOL_KEY, ("BackSpace",)),
}
"""The command, and its arguments for one press."""
RUN_CHARACTERS = 40
"""Typed between two looks at the focus. A typing program is never killed, since it might leave a key held down."""

FOCUS_MOVED = "Dictation has stopped, since another window has the focus: start it again there."
LOCKED = "Dictation has stopped, since the screen is locked: unlock it and start again."


class Keyboard:
    """One dictation, for the window that has the focus now. Every method blocks, and raises JarvisError to end it."""

    def __init__(self) -> None:
        self._programs = Programs()
        # Under Wayland, xdotool reports success and reaches only the old X11 applications.
        choices = (WTYPE, YDOTOOL) if self._programs.environment.get("WAYLAND_DISPLAY") else (XDOTOOL, YDOTOOL)
        self._typist = next((argv for argv in choices if self._programs.output(*argv) is not None), None)
        self._focus = windows.focused(self._programs)
        self._text = ""
        self.notice = "" if self._typist else (
            f"Dictation goes to the clipboard: to have it typed, set up {choices[0][0]} or ydotool."
        )  # fmt: skip

    def check(self) -> None:
        if session.is_locked():
            raise JarvisError(LOCKED)
        self._check_focus()

    def type(self, text: str, is_wanted: Callable[[], bool]) -> None:
        """Backspaces come first, and erase nothing but what this dictation has typed."""
        if session.is_locked():
            raise JarvisError(LOCKED)
        kept = max(len(self._text) - text.count("\b"), 0)
        erased, text = self._text[kept:], text.lstrip("\b")
        self._text = self._text[:kept] + text
        if not self._typist:
            clipboard.write(self._text)
            return
        if self._typist is YDOTOOL:  # It presses the keys of a US keyboard, and would skip what that lacks.
            erased, text = anyascii(erased), anyascii(text)
        text = "\b" * len(erased) + text
        # A line break starts a run, so that it follows a fresh look at the focus.
        for run in re.findall(rf"\x08{{1,{RUN_CHARACTERS}}}|\n?.{{1,{RUN_CHARACTERS}}}|\n", text):
            self._check_focus()
            if not is_wanted():
                return
            self._press(self._typist, run)

    def _press(self, typist: tuple[str, ...], run: str) -> None:
        if run.startswith("\b"):
            command, press = BACKSPACE[typist]
            self._programs.first("type", (*command, *press * len(run)))
            return
        if typist is not XDOTOOL:
            self._programs.first("type", typist, feed=run)
            return
        # Its Enter is a carriage return. For a letter that the layout lacks it borrows a key, and a window needs
        # time to notice.
        for is_ascii, letters in groupby(run.replace("\n", "\r"), str.isascii):
            if is_ascii:
                self._programs.first("type", (*typist, "--delay", "1"), feed="".join(letters))
                continue
            # A borrowed key gives its capital only with Shift.
            keys = (f"{'shift+' * letter.isupper()}U{ord(letter):04X}" for letter in letters)
            self._programs.first("type", (*XDOTOOL_KEY, "--delay", "100", *keys))

    def _check_focus(self) -> None:
        if self._typist and windows.focused(self._programs) != self._focus:
            raise JarvisError(FOCUS_MOVED)
