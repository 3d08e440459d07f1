"""Finding what a request's words name, among the owner's music and stations."""

import os
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from jarvis.skills.music import names, wishes
from jarvis.skills.music.library import Library, Tag
from jarvis.skills.music.stations import NEWS_WORDS, Station
from jarvis.skills.music.tracks import Track
from jarvis.skills.music.wishes import Kind, Wish

MOST_QUEUED_TRACKS = 1000
MOST_SOUNDED_OUT = 50
"""Of an artist's titles. For more, the index is quicker."""
AS_GOOD = 0.015
"""Fits that are this close to the best are a question."""

_TAGS: dict[Kind, tuple[Tag, ...]] = {
    "any": ("artist", "album", "title", "genre", "playlist"),
    "artist": ("artist",),
    "album": ("album",),
    "track": ("title",),
    "genre": ("genre",),
    "playlist": ("playlist",),
}


class NameFit(NamedTuple):
    wish: Wish
    """What names it for sure, as the library spells it."""
    score: float
    tracks: Sequence[Track] = ()
    station: Station | None = None


class FoundMusic(NamedTuple):
    fits: list[NameFit]
    """The best, and any that are as good."""

    @property
    def is_named(self) -> bool:
        """They are more than near misses."""
        return any(fit.score >= names.SURE for fit in self.fits)

    @property
    def is_sure(self) -> bool:
        return len(self.fits) == 1 and self.is_named


@dataclass
class MusicSearch:
    library: Library
    stations: Sequence[Station]
    last_heard: Sequence[str] = ()
    """The names of stations and podcasts, the latest first."""
    _tracks: dict[tuple[Tag, str], list[Track]] = field(default_factory=dict)

    def find(self, wish: Wish, language: str) -> FoundMusic:
        readings = wishes.of(wish, language)
        halves = filter(self._is_by_an_artist, wishes.without_a_by(wish))
        return self._first_found((readings, False), (halves, False), (readings, True))

    def _is_by_an_artist(self, wish: Wish) -> bool:
        return any(each.fit >= names.SOUNDS_THE_SAME for each in self.library.named(wish.by, ("artist",)))

    def _first_found(self, *attempts: tuple[Iterable[Wish], bool]) -> FoundMusic:
        for readings, nearly in attempts:
            fits_of_each = [list(self._fits(wish, nearly)) for wish in readings]
            if best := max((fit.score for fits in fits_of_each for fit in fits), default=0):
                as_good = ([fit for fit in fits if fit.score > best - AS_GOOD] for fits in fits_of_each)
                return FoundMusic(self._distinct(next(filter(None, as_good))))
        return FoundMusic([])

    def _fits(self, wish: Wish, nearly: bool) -> Iterator[NameFit]:
        if wish.by:
            yield from self._works(wish, nearly)
        elif not wish.name:
            yield from self._anything(wish.kind)
        else:
            yield from self._stations(wish, nearly)
            for tag, name, score in self.library.named(wish.name, _TAGS.get(wish.kind, ()), nearly=nearly):
                # Titles lie so close together that one with other vowels is as likely another song.
                is_doubtful = tag in ("title", "album") and score <= names.SURE
                score = min(score, names.NOT_QUITE_SURE) if is_doubtful else score
                yield from _grouped(tag, name, self._tracks_of(tag, name), score)

    def _works(self, wish: Wish, nearly: bool) -> Iterator[NameFit]:
        if wish.kind not in ("any", "artist", "album", "track"):
            return
        owners = self.library.named(wish.by, ("artist", "album") if wish.name else ("artist",), nearly=nearly)
        for owner_tag, owner, owner_score in owners:
            theirs = self._tracks_of(owner_tag, owner)
            if not wish.name:
                albums = sorted({track.album for track in theirs} - {""})
                if wish.kind == "album" and albums and not owners[1:]:
                    album = random.choice(albums)
                    yield NameFit(Wish(album, "album", owner), owner_score, [t for t in theirs if t.album == album])
                else:
                    yield NameFit(Wish(owner, "artist"), owner_score, theirs)
                continue
            for tag in (each for each in _TAGS[wish.kind] if each in ("album", "title") and each != owner_tag):
                for name, score in self._among(wish.name, tag, theirs, nearly).items():
                    works = [track for track in theirs if getattr(track, tag) == name]
                    if tag == "album":  # With the tracks that others have on it.
                        folders = {track.album_folder for track in works}
                        works = [track for track in self._tracks_of(tag, name) if track.album_folder in folders]
                    yield from _grouped(tag, name, works, min(score, owner_score))

    def _among(self, said: str, tag: Tag, theirs: list[Track], nearly: bool) -> dict[str, float]:
        their_names = {getattr(track, tag) for track in theirs} - {""}
        if not nearly or len(their_names) > MOST_SOUNDED_OUT:
            found = sorted(self.library.named(said, (tag,), nearly=nearly), key=lambda each: each.fit)
            return {name: score for _, name, score in found if name in their_names}
        scores = {name: self._likeness(said, name) for name in their_names}
        return {name: score for name, score in scores.items() if score >= names.WORTH_ASKING}

    def _stations(self, wish: Wish, nearly: bool) -> Iterator[NameFit]:
        if wish.kind in ("any", "station", "podcast", "news"):
            for station in self.stations:
                score = self._likeness(wish.name, station.name)
                if names.is_in(wish.name, station.name, self.library.language, is_called_a_station=wish.kind != "any"):
                    score = max(score, names.PART_OF_IT)
                if score >= (names.WORTH_ASKING if nearly else names.PART_OF_IT):
                    yield _of_station(station, score)

    def _anything(self, kind: Kind) -> Iterator[NameFit]:
        if kind == "news":
            news = [station for station in self.stations if station.is_news]
            # One that is called just "News" is the owner's choice.
            chosen = [each for each in news if names.key(each.name, self.library.language).spelling in NEWS_WORDS]
            yield from map(_of_station, chosen or news)
        elif kind == "podcast":
            podcasts = [station for station in self.stations if station.seems_a_podcast]
            podcasts = [station for station in podcasts if not station.is_news] or podcasts
            yield from map(_of_station, self._latest(podcasts) or podcasts)
        elif kind in ("any", "album", "track") and (some := self.library.at_random(MOST_QUEUED_TRACKS)):
            if kind == "album" and (track := random.choice(some)).album:
                yield from self._works(Wish(track.album, "album", track.artist), nearly=False)
            else:
                yield NameFit(Wish(), names.SAME, some)
        elif kind in ("any", "station"):
            streams = [station for station in self.stations if not station.seems_a_podcast]
            yield from map(_of_station, self._latest(streams) or streams[:1])
        elif kind == "playlist":
            yield from (NameFit(Wish(t.playlist, kind), names.SAME, [t]) for t in self.library.playlists())

    def _latest(self, stations: list[Station]) -> list[Station]:
        return [station for name in self.last_heard for station in stations if station.name == name][:1]

    def _tracks_of(self, tag: Tag, name: str) -> list[Track]:
        if (tag, name) not in self._tracks:
            self._tracks[tag, name] = self.library.tracks_of(tag, name)
        return self._tracks[tag, name]

    def _likeness(self, said: str, name: str) -> float:
        language = self.library.language
        return max(
            names.likeness(names.key(said, language), names.key(way, language)) for way in names.ways_to_say(name)
        )

    def _distinct(self, fits: list[NameFit]) -> list[NameFit]:
        """One artist under two spellings is one, and so is a song on two albums. An album covers its title track."""
        kept: dict[tuple[str, ...], NameFit] = {}
        for fit in sorted(fits, key=lambda fit: (len(fit.wish.name), len(fit.wish.by))):
            name, by = (names.key(names.shortest(part), self.library.language).spelling for part in fit.wish[::2])
            first = kept.setdefault(identity := (name, fit.wish.kind, by), fit)
            if first is not fit and fit.wish.kind in ("artist", "genre"):
                kept[identity] = first._replace(tracks=list(dict.fromkeys((*first.tracks, *fit.tracks))))

        def is_covered(name: str, kind: str, by: str) -> bool:
            is_self_titled = kind in ("album", "track") and name == by and (name, "artist", "") in kept
            is_on_its_album = kind == "track" and (name, "album", by) in kept
            # Rippers leave a playlist of each album beside it.
            return (
                is_self_titled
                or is_on_its_album
                or (kind == "playlist" and any(k[:2] == (name, "album") for k in kept))
            )

        return [fit for identity, fit in kept.items() if not is_covered(*identity)]


def _of_station(station: Station, score: float = names.SAME) -> NameFit:
    return NameFit(Wish(station.name, "podcast" if station.seems_a_podcast else "station"), score, station=station)


def _grouped(tag: Tag, name: str, tracks: Iterable[Track], score: float) -> Iterator[NameFit]:
    """Songs and albums of one name are told apart by their artists."""
    if tag not in ("title", "album"):
        if tracks := list(tracks):
            yield NameFit(Wish(name, tag), score, tracks)
        return
    groups: dict[str, list[Track]] = defaultdict(list)
    for track in tracks:
        groups[track.artist if tag == "title" else os.fspath(track.album_folder)].append(track)
    for group in groups.values():
        [(artist, _)] = Counter(track.artist for track in group).most_common(1)
        if tag == "title":
            yield NameFit(Wish(name, "track", artist), score, group[:1])
        else:
            yield NameFit(Wish(name, "album", group[0].album_artist or artist), score, group)
