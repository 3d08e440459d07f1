"""Playing by name, and what the media tool can't do with it."""

from typing import Annotated

from pydantic import Field

from jarvis.core.errors import NotUnderstood, Problem
from jarvis.desktop.mpv import Mpv
from jarvis.skills.music import player, playing, stations, wishes
from jarvis.skills.music.feeds import Which
from jarvis.skills.music.library import Library
from jarvis.skills.music.names import LONGEST_CHARACTERS
from jarvis.skills.music.settings import Music
from jarvis.skills.music.wishes import Kind, Wish
from jarvis.tools.base import Context, declare
from jarvis.tools.results import Result, Sentence

DAY_SECONDS = 86_400

Name = Annotated[str, Field(max_length=LONGEST_CHARACTERS)]


def has_something_to_play(context: Context) -> bool:
    settings = context.settings
    is_connected = settings.of(Music).radio_browser or settings.home.url
    return bool(is_connected) or stations.path(context.home).exists() or Library.of(context.home, settings).exists()


@declare("acts", background=("routine",), when_locked="owner", for_model=has_something_to_play, from_stranger=True)
def play(
    context: Context,
    what: Name = "",
    kind: Kind = "any",
    by: Name = "",
    shuffle: bool = False,
    episode: Which = "latest",
) -> Result:
    """Play the owner's music, a radio station, a podcast or the news. `what` is its name and `by` its artist. With no
    name, anything of that kind plays. If it is not found, say so, and play nothing else in its place."""
    wish = Wish(what, kind, by)
    found = playing.find(context, wish)
    if found.is_sure:
        return playing.begin(context, found.fits[0], shuffle, episode)
    meant = wishes.likeliest(wish, context.language)
    if context.settings.home.url and not found.is_named and (meant.name or meant.by) and meant.kind != "news":
        return _stream(context, meant)
    if found.fits:
        raise playing.question(context.say, found, lambda fit: {"what": fit.name, "kind": fit.kind, "by": fit.by})
    raise playing.nothing(context, wish)


def _stream(context: Context, wish: Wish) -> Result:
    """Through Home Assistant's own "search and play"."""
    from jarvis.skills.home.tools import home_assistant

    query = context.say("music.by", name=wish.name, by=wish.by) if wish.name and wish.by else wish.name or wish.by
    try:
        return home_assistant(context, context.say("music.search_and_play", query=query))
    except NotUnderstood:
        raise Problem("music.no_streaming", name=query) from None


@declare("acts", when_locked="anyone", for_model=has_something_to_play)
def adjust_playing(
    context: Context,
    skip_seconds: Annotated[float, Field(ge=-DAY_SECONDS, le=DAY_SECONDS)] | None = None,
    restart: bool = False,
    shuffle: bool | None = None,
    stop_in_seconds: Annotated[float, Field(ge=0, le=DAY_SECONDS)] | None = None,
) -> Result:
    """Make one change to what `play` started: skip forward (or back, if negative), restart the track, turn shuffle on
    or off, or set a sleep timer (0 cancels it)."""
    if [skip_seconds, restart or None, shuffle, stop_in_seconds].count(None) != 3:
        raise Problem("music.one_change")
    if not (mpv := Mpv.running(context.home.run)):
        raise Problem("music.not_playing")
    with mpv:
        if stop_in_seconds is not None:
            mpv.do("script-message", player.SLEEP, str(stop_in_seconds))
            length = context.say.duration(stop_in_seconds)
            return Sentence("music.sleep", {"duration": length}) if stop_in_seconds else Sentence("music.no_sleep")
        if shuffle is not None:
            mpv.do("playlist-shuffle" if shuffle else "playlist-unshuffle")
            if shuffle:  # Or the tracks that landed before this one would never play.
                mpv.do("playlist-move", mpv.get("playlist-pos"), 0)
            return Sentence("music.shuffle_on" if shuffle else "music.shuffle_off")
        if not mpv.get("seekable"):
            raise Problem("music.live")
        if skip_seconds is None:
            mpv.do("seek", 0, "absolute")
            return Sentence("music.restarted")
        mpv.do("seek", skip_seconds, "relative+exact")
        length = context.say.duration(abs(skip_seconds))
        return Sentence("music.forward" if skip_seconds > 0 else "music.back", {"duration": length})
