"""Podcasts and news feeds. All that comes from one is a stranger's."""

import io
from collections.abc import Sequence
from typing import Literal, NamedTuple

from jarvis.core.errors import Problem
from jarvis.core.files import MEGABYTE
from jarvis.settings.brain import is_on_this_machine
from jarvis.skills.music.listening import Listened
from jarvis.skills.music.stations import Station, is_web_address

Which = Literal["latest", "resume", "previous", "next"]

LIMIT_BYTES = 32 * MEGABYTE
LONGEST_TITLE_CHARACTERS = 120
LONGEST_ID_CHARACTERS = 500


class Episode(NamedTuple):
    id: str
    title: str
    address: str


def episodes(station: Station, language: str) -> list[Episode] | None:
    """The newest first. None if the address is that of a stream."""
    if (feed := _fetch(station, language)) is None:
        return None
    import podcastparser

    try:
        parsed = podcastparser.parse(station.address, io.BytesIO(feed.removeprefix(b"\xef\xbb\xbf").lstrip()))
    except Exception:  # A stranger's XML can break the parser in any way.
        raise Problem("music.not_a_feed", name=station.name) from None
    found = []
    for entry in sorted(parsed["episodes"], key=lambda entry: -entry["published"]):
        sounds = (
            each["url"] or "" for each in entry["enclosures"] if not each["mime_type"].startswith(("image", "text"))
        )
        if address := next(filter(is_web_address, (sound.replace(" ", "%20") for sound in sounds)), None):
            title = " ".join("".join(filter(lambda c: c.isprintable() or c.isspace(), entry["title"])).split())
            found.append(Episode(entry["guid"][:LONGEST_ID_CHARACTERS], title[:LONGEST_TITLE_CHARACTERS], address))
    if not found:
        raise Problem("music.no_episode", name=station.name)
    return found


def _fetch(station: Station, language: str) -> bytes | None:
    import httpx2

    from jarvis.services import remote

    def read(deadline: remote.Deadline) -> bytes | None:
        """A stream never ends, so it is left at its first bytes."""
        address, feed = station.address, bytearray()
        with (
            httpx2.Client(trust_env=not is_on_this_machine(address), verify=remote.certificates()) as client,
            client.stream("GET", address, timeout=deadline.seconds_left(), follow_redirects=True) as answer,
        ):
            if answer.raise_for_status().headers.get("content-type", "").startswith(("audio/", "application/ogg")):
                return None
            for piece in answer.iter_bytes():
                feed += piece
                if not _is_markup(feed):
                    return None
                if len(feed) > LIMIT_BYTES:
                    raise Problem("music.too_large", name=station.name)
                deadline.seconds_left()
        return bytes(feed)

    try:
        return remote.Service(station.name, "radio", language).attempt(read)
    except remote.ServiceError as error:
        if isinstance(error.__cause__, httpx2.RemoteProtocolError):
            return None  # Old Shoutcast servers answer in a dialect that only a player knows.
        raise Problem("music.dead_address", name=station.name) from None


def _is_markup(start: bytearray) -> bool:
    """Not a playlist in XML, which is the player's to read."""
    text = start[:500].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    return text.startswith(b"<") and not any(root in text for root in (b"<asx", b"<playlist", b"<mpd"))


def choose(
    name: str, newest_first: Sequence[Episode], which: Which, heard: Sequence[Listened]
) -> tuple[Episode, float]:
    """The episode, and the second to start it at. The previous and the next are counted from the last one heard."""
    places = {episode.id: place for place, episode in enumerate(newest_first)}
    begun = {each.episode: each for each in heard if each.name == name and each.episode in places}
    last = next(iter(begun.values()), None)
    place = places[last.episode] if last and which != "latest" else 0
    if which == "previous":
        place += 1
    elif last and (which == "next" or (which == "resume" and last.is_finished)):
        place -= 1
    if not 0 <= place < len(newest_first):
        raise Problem("music.no_newer" if place < 0 else "music.no_older", name=name)
    before = begun.get(newest_first[place].id)
    return newest_first[place], before.seconds if before and not before.is_finished else 0
