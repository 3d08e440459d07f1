"""The tools that work the machine."""

import os
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from jarvis import languages
from jarvis.core.client import Client
from jarvis.desktop import applications, clipboard, levels, notify, players, power, screen
from jarvis.desktop.network import connections
from jarvis.desktop.programs import Programs
from jarvis.desktop.windows import Windows
from jarvis.tools import consent
from jarvis.tools.base import Arguments, Context, Refused, ToolError, declare
from jarvis.tools.commands import shorten
from jarvis.tools.commands.rules import Rules, split
from jarvis.tools.commands.secrets import Secrets
from jarvis.tools.results import Result, Sentence, Wording

Percent = Annotated[int, Field(ge=0, le=100)]
Change = Annotated[int, Field(ge=-100, le=100)]
Workspace = Annotated[int, Field(ge=1, le=99)]
Name = Annotated[str, Field(min_length=1, max_length=200)]


@dataclass(frozen=True)
class Level(Result):
    of: Literal["volume", "muted", "brightness"]
    percent: int
    change: int | None = None

    def reply(self, say: Wording) -> str:
        return say(f"machine.{self.of}", percent=self.percent)

    def for_model(self, say: Wording) -> str:
        return "The sound is muted." if self.of == "muted" else f"The {self.of} is at {self.percent} percent."

    def topic(self) -> dict[str, object]:
        return {"step": [self.of, self.change] if self.change else None}


@dataclass(frozen=True)
class NowPlaying(Result):
    track: players.PlayerStatus | None

    def reply(self, say: Wording) -> str:
        if not self.track:
            return say("machine.nothing_playing")
        artist, title = self.track.artist[:250], self.track.title[:250]
        return say("machine.track_by" if artist and title else "machine.track", title=title or artist, artist=artist)

    def for_model(self, say: Wording) -> str:
        if not self.track:
            return self.reply(say)
        return f"{self.track.status}: {' - '.join(filter(None, (self.track.artist, self.track.title)))}"[:500]


@declare("acts", background=("routine",), when_locked="anyone")
def set_volume(
    context: Context, percent: Percent | None = None, change: Change | None = None, mute: bool | None = None
) -> Result:
    """Sets the speaker's volume, changes it by some points up or down, or mutes it. With no argument, reports it."""
    now = levels.volume(percent, change, mute)
    return Level("muted" if now.muted else "volume", now.percent, change)


@declare("acts", background=("routine",))
def set_brightness(context: Context, percent: Percent | None = None, change: Change | None = None) -> Result:
    """Sets the screen's brightness, or changes it by some points up or down. With no argument, reports it."""
    return Level("brightness", levels.brightness(percent, change), change)


def _is_status(arguments: Arguments) -> bool:
    return arguments.get("action") == "status"


@declare(
    "acts",
    background=("routine",),
    when_locked="anyone",
    from_stranger=_is_status,
    only_looks=lambda _, given: _is_status(given),
)
def media(context: Context, action: Literal["play", "pause", "toggle", "next", "previous", "stop", "status"]) -> Result:
    """Controls the music or video player. `status` says what is playing."""
    if action == "status":
        return NowPlaying(players.now_playing(context.home.run))
    players.control(action, context.home.run)
    return Sentence(f"machine.{action}")


@declare("reads", background=("routine", "round"))
def battery(context: Context) -> Result:
    """The battery's charge."""
    if not (found := power.battery()):
        return Sentence("machine.no_battery")
    key = "machine.charging" if found.plugged and found.percent < 100 else "machine.battery"
    return Sentence(key, {"percent": found.percent})


@declare("reads", background=("routine", "round"))
def network(context: Context) -> str:
    """This machine's network connections and addresses."""
    return "\n".join(connections()) or "This machine is not connected to any network."


@declare("acts", background=("routine",))
def do_not_disturb(context: Context, on: bool | None = None) -> str:
    """Switches the desktop's do-not-disturb mode. With no argument, reports it."""
    if on is None:
        on = notify.do_not_disturb()
    else:
        notify.set_do_not_disturb(on)
    return f"Do not disturb is {'on' if on else 'off'}."


@declare("acts")
def lock_screen(context: Context) -> Result:
    """Locks the screen."""
    screen.lock()
    return Sentence("machine.locking")


@declare("reads", when_locked="nobody", from_stranger=True)
def read_clipboard(context: Context) -> str:
    """The text on the clipboard."""
    return shorten(Secrets(context.home).hide(clipboard.read())) or "The clipboard holds no text."


@declare("acts", needs_trust=lambda context, given: context.say("consent.copy", text=given["text"]))
def write_clipboard(context: Context, text: Annotated[str, Field(max_length=100_000)]) -> str:
    """Puts text on the clipboard."""
    clipboard.write(text)
    return "Copied."


@declare("reads", when_locked="nobody", from_stranger=True)
def list_windows(context: Context) -> str:
    """The open windows and their workspaces."""
    return shorten("\n".join(map(str, Windows().open))) or "No window is open."


def _asking_to_close(context: Context, arguments: Arguments) -> str:
    return context.say("consent.close", name=arguments["name"]) if arguments["action"] not in ("focus", "move") else ""


@declare("acts", needs_trust=_asking_to_close)
def control_window(
    context: Context, name: Name, action: Literal["focus", "close", "move"], workspace: Workspace | None = None
) -> str:
    """Focuses or closes a window, or moves it to a workspace. `name` is words from its application or title."""
    if action == "move" and workspace is None:
        raise ToolError("Moving a window needs a workspace: give its number.")
    windows = Windows()
    windows.do(action, window := windows.find(name), workspace or 1)
    return f"Done: {action} {window.application}."


@declare("acts")
def switch_workspace(context: Context, number: Workspace) -> str:
    """Shows another workspace."""
    Windows().do("switch", workspace=number)
    return f"This is workspace {number}."


@declare("acts")
def launch_application(context: Context, name: Name) -> Result:
    """Opens an application from the desktop's menu, by its name or its kind, such as "Firefox" or "text editor"."""
    programs, commands = Programs(), context.settings.commands
    environment = programs.environment
    rules = Rules(commands, os.get_exec_path(environment))
    application = applications.find(name, applications.installed(environment))
    # Whatever the owner lets him run, he may also launch. Nothing else: that would be a way round the rules.
    if not application and name in commands.allow:
        application = applications.Application(name, (), (), split([name])[0], in_terminal=False)
    if not application:
        raise ToolError(f'No application in the menu is called "{name}": try another name for it.')
    if rules.denies(application.argv):
        raise Refused(f"Denied: the owner's deny list in config.toml forbids {application.name}.")
    if rules.asks(application.argv):
        opening = languages.say(context.language, "consent.open", name=application.name)
        consent.require(context, {"launch": application.argv}, opening)
    # The daemon starts it, since a cancel kills whatever descends from this process.
    Client(context.home).call("launch", argv=applications.command_line(application, programs), environment=environment)
    return Sentence("machine.opening", {"name": application.name})
