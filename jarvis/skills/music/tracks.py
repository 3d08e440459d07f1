"""What a file in a music folder is: by its tags, or else by its folders and its name."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from jarvis.core import files
from jarvis.skills.music.names import LONGEST_CHARACTERS
from jarvis.skills.music.stations import is_web_address

SOUNDS = tuple(f".{ending}" for ending in "aac aif aiff ape flac m4a m4b mka mp3 mpc oga ogg opus wav wma wv".split())  # noqa: SIM905
PLAYLISTS = (".m3u", ".m3u8")
PLAYLIST_LIMIT_BYTES = 16 * files.MEGABYTE

_DISC_FOLDER = re.compile(r"(?:cd|dis[ck]|disque)[ _-]*(\d{1,2})", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:(\d)-)?(\d{2}(?=\s)|\d{1,3}(?=\s*[.-]\D))[\s.-]+(.+)")
_YEAR = re.compile(r"^[(\[]?(?:19|20)\d\d(?:[)\]]| -)[ -]+")


class Track(NamedTuple):
    path: bytes
    """As the file system has it, which need not be UTF-8."""
    title: str = ""
    artist: str = ""
    album: str = ""
    album_artist: str = ""
    genre: str = ""
    place: int = 0
    """In its album, over all of its discs."""
    playlist: str = ""
    """Its name, if the file is a playlist. Then it has nothing else."""

    @property
    def album_folder(self) -> Path:
        folder = Path(os.fsdecode(self.path)).parent
        return folder.parent if _DISC_FOLDER.fullmatch(folder.name) else folder


def walk(folder: Path) -> Iterator[tuple[bytes, str]]:
    """Each track and playlist, with what changes when it does. Links are followed, but no folder is read twice."""
    waiting, seen = [str(folder)], set()
    while waiting:
        with suppress(OSError), os.scandir(here := waiting.pop()) as entries:
            if (identity := os.stat(here)[1:3]) in seen:
                continue
            seen.add(identity)
            for entry in entries:
                if entry.name.startswith(".") or not set("\r\n").isdisjoint(entry.name):
                    continue
                with suppress(OSError):
                    if entry.is_dir():
                        waiting.append(entry.path)
                    elif entry.name.lower().endswith(SOUNDS + PLAYLISTS) and entry.is_file():
                        status = entry.stat()
                        # A tag editor may put the time of modification back, but not that of the change.
                        yield os.fsencode(entry.path), f"{status.st_size} {status.st_ctime_ns}"


def read(path: bytes, root: Path) -> Track:
    from tinytag import TinyTag

    relative = Path(os.path.relpath(path, bytes(root)).decode(errors="replace").replace("_", " "))
    if relative.suffix.lower() in PLAYLISTS:
        return Track(path, playlist=relative.stem)
    named = _by_its_path(path, relative)
    try:
        tags = TinyTag.get(path, duration=False)
    except Exception:  # A damaged tag can break its parser in any way, and the sound may still be whole.
        return named
    title, artist, album, album_artist, genre = (
        " ".join((tag or "").replace("\0", " ").split())[:LONGEST_CHARACTERS]
        for tag in (tags.title, tags.artist, tags.album, tags.albumartist, tags.genre)
    )
    place = _place(tags.disc, tags.track) if tags.track else named.place
    album = album or ("" if artist and title else named.album)
    return Track(path, title or named.title, artist or album_artist or named.artist, album, album_artist, genre, place)


def _by_its_path(path: bytes, relative: Path) -> Track:
    """Artist/Album/01 Title, Artist - Album/01 Title, Artist/Title, or Artist - Title."""
    folders, title, disc, number = list(relative.parts[:-1]), relative.stem, None, None
    if folders and (in_disc := _DISC_FOLDER.fullmatch(folders[-1])):
        folders, disc = folders[:-1], int(in_disc[1])
    if numbered := _NUMBERED.fullmatch(title):
        disc, number, title = int(numbered[1] or disc or 0), int(numbered[2]), numbered[3]
    folders = [_YEAR.sub("", folder) for folder in folders]
    if folders and " - " in folders[-1]:
        folders = folders[-1].split(" - ", 1)
    artist, album, *_ = *folders[-2:], "", ""
    if " - " in title:
        artist, title = title.split(" - ", 1)
    return Track(path, title, artist, album, place=_place(disc, number))


def _place(disc: int | None, number: int | None) -> int:
    return (disc or 1) % 1000 * 1000 + (number or 0) % 1000


def in_playlist(playlist: Path) -> list[str]:
    """Its files and its web addresses, in order."""
    entries = []
    for line in map(str.strip, files.read_text(playlist, PLAYLIST_LIMIT_BYTES).split("\n")):
        if is_web_address(line):
            entries.append(line)
        elif line.startswith("file://"):
            entries.append(unquote(line.removeprefix("file://")))
        elif line and not line.startswith("#") and "://" not in line:
            entries.append(str(playlist.parent / line.replace("\\", "/")))
    return [entry for entry in entries if not set("\r\n\0").intersection(entry)]
