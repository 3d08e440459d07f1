"""From a wish to its sound, or to the question or the one sentence that says why not."""

import os
import random
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from jarvis.core.errors import NotUnderstood, Problem, Unclear
from jarvis.memory.matching import either
from jarvis.skills.music import feeds, player, stations, tracks, wishes
from jarvis.skills.music.library import Library
from jarvis.skills.music.listening import Listened, ListeningHistory
from jarvis.skills.music.results import MusicStarted, PlayingEpisode, described
from jarvis.skills.music.search import MOST_QUEUED_TRACKS, FoundMusic, MusicSearch, NameFit
from jarvis.skills.music.settings import Music
from jarvis.skills.music.stations import Station
from jarvis.skills.music.wishes import Wish
from jarvis.tools.base import Context
from jarvis.tools.results import Wording

CATCH_UP_SECONDS = 1.5
MOST_CHOICES = 20


def search(context: Context) -> MusicSearch:
    heard = ListeningHistory(context.home).read()
    podcasts = {each.name for each in heard if each.episode}
    listed = [each._replace(had_episodes=each.name in podcasts) for each in stations.read(context.home).stations]
    return MusicSearch(Library.of(context.home, context.settings), listed, [each.name for each in heard])


def find(context: Context, wish: Wish) -> FoundMusic:
    """Among the owner's own, which may have just arrived, and else in the directory of stations."""
    own = search(context)
    if (found := own.find(wish, context.language)).is_named:
        return found
    is_of_the_web = wish.kind in ("station", "podcast", "news")
    is_up_to_date = is_of_the_web or own.library.refresh(CATCH_UP_SECONDS)
    if (found := search(context).find(wish, context.language)).fits:
        return found
    if (directory := context.settings.of(Music).radio_browser) and (name := station_in(wish, context.language)):
        from jarvis.skills.music import radio_browser

        listed = MusicSearch(own.library, radio_browser.search(directory, name, context.language))
        return listed.find(Wish(name, "station"), context.language)
    if not is_up_to_date and own.library.is_behind():
        raise Problem("music.still_reading")
    return found


def station_in(wish: Wish, language: str) -> str:
    """The name, if the words call it a station. No other may go to the directory."""
    return next((each.name for each in wishes.of(wish, language) if each.kind == "station" and not each.by), "")


def question(say: Wording, found: FoundMusic, arguments: Callable[[Wish], dict[str, str]]) -> Unclear:
    meant = [fit.wish for fit in found.fits[:MOST_CHOICES]]
    kinds_differ = len({wish.kind for wish in meant}) > 1
    choices = {described(wish, say, with_kind=kinds_differ): arguments(wish) for wish in meant}
    if len(choices) > 1:
        return Unclear(say("music.which", names=either(list(choices), say.language)), choices)
    [(name, only)] = choices.items()
    return Unclear(say("music.which", names=name), {"yes": only})


def nothing(context: Context, wish: Wish) -> Problem:
    """Why nothing was found."""
    library, meant = Library.of(context.home, context.settings), wishes.likeliest(wish, context.language)
    if meant.kind in ("station", "podcast", "news"):
        return Problem(f"music.no_{'such_' if meant.name else ''}{meant.kind}", name=meant.name)
    # The words may be no name at all, which a model can tell.
    failure = NotUnderstood if meant.kind == "any" and meant.name and not meant.by else Problem
    if (absent := library.absent_folders()) and (library.size() or context.settings.of(Music).folders):
        return Problem("music.not_mounted", folder=absent[0])
    if not library.size():
        return failure("music.no_music")
    if not (meant.name or meant.by):
        return Problem("music.no_playlist")
    if not meant.name:
        return Problem("music.nothing_by", by=meant.by)
    return failure("music.not_found", name=described(meant._replace(kind="track"), context.say))


def begin(context: Context, fit: NameFit, shuffle: bool, episode: feeds.Which) -> MusicStarted | PlayingEpisode:
    if fit.station:
        return _begin_station(context, fit.station, episode)
    queue = [os.fsdecode(track.path) for track in fit.tracks]
    if fit.wish.kind == "playlist" and os.path.exists(queue[0]):
        queue = tracks.in_playlist(Path(queue[0]))
    if shuffle or fit.wish.kind in ("any", "artist", "genre"):
        random.shuffle(queue)
    there = (entry for entry in queue if stations.is_web_address(entry) or os.path.isfile(entry))
    if not (queue := list(islice(there, MOST_QUEUED_TRACKS))):
        if absent := Library.of(context.home, context.settings).absent_folders():
            raise Problem("music.not_mounted", folder=absent[0])
        raise Problem("music.gone", what=described(fit.wish, context.say))
    if not player.start(context.home, context.settings, described(fit.wish, context.say), queue):
        raise Problem("music.damaged", name=Path(queue[0]).name)
    return MusicStarted(fit.wish, shuffle)


def _begin_station(context: Context, station: Station, which: feeds.Which) -> MusicStarted | PlayingEpisode:
    listening, name = ListeningHistory(context.home), station.name
    result: MusicStarted | PlayingEpisode
    if station.is_listed and (episodes := feeds.episodes(station, context.language)):
        episode, seconds = feeds.choose(name, episodes, which, listening.read())
        address, label = episode.address, f"{name} - {episode.title}"
        listened, result = (
            Listened(name=name, episode=episode.id, seconds=seconds),
            PlayingEpisode(name, episode.title, seconds),
        )
    else:
        address, label = station.address, name
        listened, result = Listened(name=name), MusicStarted(Wish(name, "station"))
    if not player.start(context.home, context.settings, name, [address], listened, label):
        failed = "dead_episode" if listened.episode else "dead_address" if station.is_listed else "dead_stream"
        raise Problem(f"music.{failed}", name=name)
    with suppress(OSError):  # It plays all the same on a full disk.
        listening.note(listened)
    return result
