"""Whose contents the model may see. The owner's files are closed, unless the user has pointed at them.

A hidden one is closed even then, and is never searched: only a yes that names it, or an `open` folder, lets it be read.
"""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from jarvis.tools import consent
from jarvis.tools.base import Context, Refused
from jarvis.tools.commands.pointed import Pointed
from jarvis.tools.commands.secrets import Secrets

MOST_FILES_SEARCHED = 200_000
LINK_DEPTH_FOLDERS = 3
"""Enough to find where ~/.config/APPLICATION/FILE leads."""

_HIDDEN_NAME = re.compile(
    r"""\..* | .*\.(?:env|pem|key|p12|pfx|kdbx|ppk|jks|keystore|ovpn|gpg|tfstate)(?:[.~-].*)?
      | id_(?:[rd]sa|ecdsa|ed25519).*
      | (?:.*[._ -])?(?:secrets?|credentials?|tokens?|passwords?|(?:api|private)[-_]?keys?)
        (?:\.(?:json|ya?ml|toml|txt|csv|ini|xml))?""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_APPLICATION_DATA = ("snap", "Library")
"""Folders of the home that hold what is elsewhere hidden."""
_SYSTEM_FOLDERS = re.compile(r"/(?:usr|etc|opt|boot|nix|gnu|snap|sys|var/lib|var/log|s?bin|lib\d*)/|/proc/(?!\d)")
"""What anyone may read in these is public. A disk under /mnt or a file in /tmp is the owner's, whatever its mode."""


class ClosedFiles:
    """For one call. Paths are real ones, as `resolve` gives them."""

    def __init__(self, context: Context, secrets: Secrets) -> None:
        self._secrets = secrets
        self._home = os.path.realpath(Path.home())
        self._box = os.path.realpath(context.home.box)
        self._own = (self._home, self._box)
        self._pointed = Pointed(context)
        self._named_links: set[str] = set()
        self._opened = [os.path.realpath(Path.home() / os.path.expanduser(f)) for f in context.settings.commands.open]
        places = (context.home.state, *(Path.home() / name for name in _APPLICATION_DATA))
        self._places = {os.path.realpath(place) for place in places}
        self._note_links_once = cache(self._note_links)
        self.left_out = 0
        """How many hidden files and folders the searches have passed over."""

    def resolve(self, named: str) -> str:
        """The real path. What is reached through a hidden name is hidden, wherever the link leads."""
        real = os.path.realpath(named)
        links = (step for step in self._steps(os.path.normpath(named)) if os.path.islink(step))
        if any(_HIDDEN_NAME.fullmatch(os.path.basename(step)) for link in links for step in self._steps(link)):
            self._places.add(real)
        if real != named and self._pointed.at(os.path.normpath(named)):
            self._named_links.add(real)
        return real

    def is_closed(self, path: str) -> bool:
        return self.is_hidden(path) or (not os.path.isdir(path) and self.is_private(path))

    def is_private(self, path: str) -> bool:
        """Whether it is the owner's, and nobody has pointed at it."""
        is_public = _SYSTEM_FOLDERS.match(path) and not _is_under(path, [self._home])
        is_open = is_public or _is_under(path, [self._box, *self._opened]) or path in self._named_links
        return not (is_open or self._pointed.at(path))

    def is_hidden(self, path: str) -> bool:
        if _is_under(path, self._opened):
            return False
        steps = self._steps(path)
        self._note_links_once(self._home, LINK_DEPTH_FOLDERS)
        for step in steps:
            self._note_links_once(os.path.dirname(step), 1)
        return any(self._hides(step, os.lstat(step)) for step in steps)

    def rule_for(self, paths: Sequence[str]) -> str:
        """What "yes, always" would open: the one folder that holds them, unless that is the whole home or more."""
        folder, *others = {os.path.dirname(path) for path in paths}
        is_narrow = not (others or _is_under(self._home, [folder]) or folder.startswith("/proc/"))
        is_offered = is_narrow and folder.isprintable() and not any(map(self.is_hidden, paths))
        return re.sub(f"^{re.escape(self._home)}/", "~/", f"{folder}/") if is_offered else ""

    def open(self, paths: Sequence[str]) -> None:
        """After a yes."""
        self._pointed.note_yes(path for path in paths if not self.is_hidden(path))
        self._opened += paths

    def searchable_in(self, paths: Iterable[str]) -> list[str]:
        """The files among these paths, or anywhere under them, that are neither secret nor hidden."""
        found: list[str] = []
        for path in paths:
            if self._secrets.is_secret(path) or self.is_hidden(path):
                self.left_out += 1
            elif os.path.isfile(path):
                found.append(path)
            else:
                self._search(path, found)
        # The search itself may have come upon a hidden name that leads to one of them.
        linked = tuple(f"{place}/" for place in self._places)
        kept = [path for path in found if not f"{path}/".startswith(linked) or _is_under(path, self._opened)]
        self.left_out += len(found) - len(kept)
        return kept

    def _steps(self, path: str) -> list[str]:
        """The path and its parents, short of the home or the box, whose own names hide nothing."""
        top = next((folder for folder in self._own if _is_under(path, [folder])), "/")
        return [str(step) for step in (Path(path), *Path(path).parents) if len(str(step)) > len(top)]

    def _search(self, top: str, found: list[str]) -> None:
        folders = [top]
        while folders:
            for entry in _entries(folders.pop()):
                with suppress(OSError):
                    status = entry.stat(follow_symlinks=False)
                    if entry.is_symlink():
                        self.left_out += self._note_link(entry) if _HIDDEN_NAME.fullmatch(entry.name) else 0
                    elif self._secrets.is_secret_file(entry.path, status) or (
                        self._hides(entry.path, status) and not _is_under(entry.path, self._opened)
                    ):
                        self.left_out += 1
                    elif entry.is_dir():
                        folders.append(entry.path)
                    elif entry.is_file():
                        found.append(entry.path)
            if len(found) > MOST_FILES_SEARCHED:
                raise Refused(f"Denied: {top} is too large to check for secrets, so name a smaller folder.")

    def _hides(self, path: str, status: os.stat_result) -> bool:
        """Whether this last step of a path hides it. A second hard link could have any name."""
        is_folder = stat.S_ISDIR(status.st_mode)
        return bool(
            _HIDDEN_NAME.fullmatch(os.path.basename(path))
            or path in self._places
            or (status.st_nlink > 1 and not is_folder)
            or not (status.st_mode & (stat.S_IXOTH if is_folder else stat.S_IROTH) or _is_under(path, self._own))
        )

    def _note_links(self, folder: str, depth: int) -> None:
        """Hides what the hidden names in a folder lead to, such as the target of a linked .zshrc."""
        entries = [entry for entry in _entries(folder) if _HIDDEN_NAME.fullmatch(entry.name) and entry.name != ".cache"]
        for levels_left in reversed(range(depth)):
            for link in filter(os.DirEntry.is_symlink, entries):
                self._note_link(link)
            folders = [entry.path for entry in entries if levels_left and entry.is_dir(follow_symlinks=False)]
            entries = [entry for inner in folders for entry in _entries(inner)]

    def _note_link(self, link: os.DirEntry[str]) -> bool:
        """A link to the home, or to what holds it or the link itself, must not hide everything."""
        target = os.path.realpath(link)
        if hides := not (_is_under(self._home, [target]) or _is_under(link.path, [target])):
            self._places.add(target)
        return hides


def permit_reading(context: Context, path: str | Path) -> Path:
    """The real path of a file that the model wants read. A secret is refused, and a closed file is asked about."""
    secrets, named = Secrets(context.home), str(Path.home() / os.path.expanduser(path))
    if secrets.is_secret(named):
        raise Refused(f"Denied: {str(path)[:200]} may hold secrets, so the user must open it themselves.")
    closed = ClosedFiles(context, secrets)
    if os.path.exists(real := closed.resolve(named)) and closed.is_closed(real):
        asking = context.say("consent.read", path=real.removeprefix(f"{os.path.realpath(Path.home())}/"))
        consent.require(context, {"read": real}, asking, rule=closed.rule_for([real]), retell=True)
        closed.open([real])
    return Path(real)


def _is_under(path: str, folders: Iterable[str]) -> bool:
    return any(f"{path}/".startswith(f"{folder.rstrip('/')}/") for folder in folders)


def _entries(folder: str) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        yield from entries
