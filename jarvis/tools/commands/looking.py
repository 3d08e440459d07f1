"""Running one of the programs that only look, confined to what it needs and to the open files that it names."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence

from jarvis.core import confinement
from jarvis.memory.conversation import Conversations
from jarvis.tools.base import Context, Refused
from jarvis.tools.commands import child, known
from jarvis.tools.commands.closed import ClosedFiles
from jarvis.tools.commands.secrets import Secrets

GREP_HAD_TROUBLE = 2
MOST_SEARCHES = 6
"""Each tells whether a closed file matches, so many of them could spell out what is in it."""
_SEARCHED = "[Closed files searched:"
_NAME_FILTERS = ("--exclude=", "--exclude-dir=", "--include=")
"""grep's options whose value is a name to compare with, and no file to read."""

_PROCESS_STATE = ("stat", "statm", "status", "comm", "cgroup")
"""Enough for ps and pgrep. Its `cmdline` stays closed, since a process's arguments may hold a password."""
_SYSTEM_SETTINGS = tuple(
    f"/etc/{name}"
    for name in (
        *("passwd", "group", "nsswitch.conf", "localtime", "locale.alias", "os-release", "machine-id", "fstab"),
        *("magic", "sensors3.conf", "sensors.d", "iproute2", "udev", "pulse", "pipewire", "wireplumber"),
    )
)
_SERVICE_STATE = ("/run/systemd", "/run/log/journal", "/var/log/journal")
_KEPT_VARIABLES = re.compile(
    r"HOME|PATH|USER|TZ|LANG\w*|LOCALE_ARCHIVE|JARVIS_MARK|(?:LC|XDG|DBUS|PULSE|PIPEWIRE|HYPRLAND|SYSTEMCTL)_\w+"
)


class Look:
    """`command` is the built-in command at the end of what will run, after any wrapper that the owner allows."""

    def __init__(self, context: Context, secrets: Secrets, command: Sequence[str]) -> None:
        self._context, self._secrets, self._command = context, secrets, command
        self._program = os.path.basename(command[0])
        self.files = ClosedFiles(context, secrets)
        arguments = [word for word in command[1:] if not word.startswith(_NAME_FILTERS)]
        named = secrets.existing_paths(arguments) if self._program in known.FILE_READERS else []
        self._named = sorted(filter(_is_on_a_disk, set(map(self.files.resolve, named))))

    def closed_paths(self) -> list[str]:
        """Those that it names, which it reads only after a yes."""
        return [path for path in self._named if self.files.is_closed(path)]

    def run(self, argv: Sequence[str], environment: Mapping[str, str], permitted: Sequence[str]) -> child.Outcome:
        self.files.open(permitted)
        searched = [path for path in map(os.path.realpath, self._searched_folders()) if _is_on_a_disk(path)]
        found = self.files.searchable_in([*filter(os.path.isfile, self._named), *searched])
        private = set(filter(self.files.is_private, found))
        readable = [path for path in found if path not in private]
        if not (searched and (private or self.files.left_out)):
            return self._confined(argv, environment, readable)
        notes = [self._matches(argv, environment, found, private)] if private else []
        notes += [f"[Hidden files and folders left out: {self.files.left_out}.]"] if self.files.left_out else []
        # Without -s, grep would complain of each file that it can't open.
        outcome = self._confined(self._with_options(argv, "-s"), environment, readable)
        status = 0 if outcome.status == GREP_HAD_TROUBLE else outcome.status
        return outcome._replace(output=outcome.output + "\n".join(notes), status=status)

    def _matches(self, argv: Sequence[str], environment: Mapping[str, str], found: list[str], private: set[str]) -> str:
        """Only here can a program read what is closed. Nothing that it prints is passed on but the names of files."""
        if _searches_in_this_turn(self._context) >= MOST_SEARCHES:
            raise Refused(f"Denied: one request searches closed files {MOST_SEARCHES} times at most, so ask the user.")
        outcome = self._confined(self._with_options(argv, "-slZ"), environment, found)
        printed = (os.path.realpath(os.path.join(self._secrets.folder, name)) for name in outcome.output.split("\0"))
        names = sorted(private.intersection(printed))
        stopped = f" It did not finish, as {outcome.stopped}." if outcome.stopped else ""
        advice = " Read the likely ones with read_document, all in one step: the user is asked once." if names else ""
        return "\n".join([f"{_SEARCHED} {len(private):,}, of which {len(names):,} match.{stopped}{advice}]", *names])

    def _with_options(self, argv: Sequence[str], options: str) -> list[str]:
        start = len(argv) - len(self._command) + 1
        return [*argv[:start], options, *argv[start:]]

    def _confined(self, argv: Sequence[str], environment: Mapping[str, str], files: Sequence[str]) -> child.Outcome:
        readable = [*files, argv[0], *_machine_state(), *_SYSTEM_SETTINGS]
        readable += _SERVICE_STATE if self._program == "systemctl" else ()
        kept = {name: value for name, value in environment.items() if _KEPT_VARIABLES.fullmatch(name)}
        with confinement.confined(readable, local_services=self._program in known.SERVICE_CLIENTS) as enter:
            return child.run(argv, kept, self._context.settings.commands.timeout_seconds, self._secrets.folder, enter)

    def _searched_folders(self) -> set[str]:
        """A wrong guess only leaves files closed, and checking the whole home for nothing would take long."""
        folders, here = self._secrets.folders_read(self._program, self._command[1:]), self._secrets.folder
        words = [word for word in self._command[1:] if not word.startswith("-")]
        names_a_place = len(words) > 1 and os.path.exists(os.path.join(here, words[-1]))
        return folders - {here} if names_a_place and here not in words else folders


def _is_on_a_disk(path: str) -> bool:
    """Naming anything else opens no more of it than `_machine_state` does."""
    return not re.match(r"/(?:proc|sys|dev(?!/shm))(?:/|$)", path)


def _machine_state() -> Iterator[str]:
    yield from ("/sys", "/run/udev/data")
    for entry in os.scandir("/proc"):
        if entry.name.isdigit():
            yield from (f"{entry.path}/{name}" for name in _PROCESS_STATE)
        elif not entry.is_symlink():
            yield entry.path


def _searches_in_this_turn(context: Context) -> int:
    log = Conversations(context.home)
    turns = log.turns(conversation, last=1) if (conversation := log.open_id()) else []
    actions = (action for turn in turns if turn.id == context.turn for action in turn.actions)
    return sum(_SEARCHED in action.result.text for action in actions if action.result)
