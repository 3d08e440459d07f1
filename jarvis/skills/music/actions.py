"""Asking for something to be played."""

import re
from dataclasses import replace
from typing import Literal

from jarvis.core.errors import JarvisError
from jarvis.desktop import players
from jarvis.languages.spelling import plain
from jarvis.skills.music import names, playing, tools, wishes
from jarvis.skills.music.results import described
from jarvis.skills.music.search import FoundMusic
from jarvis.skills.music.wishes import Kind, Wish
from jarvis.skills.timers import actions as timers
from jarvis.skills.timers.store import Timers
from jarvis.tools.base import Context
from jarvis.understanding.actions import Call, ForTheModel, Known, Plan, action, call

Verb = Literal["play", "put on", "switch"]

RING_SECONDS = 20
"""Longer than a round of ringing and the request that stops it."""


@action(free_text="verbatim", can_be_redone=True)
def play(known: Known, text: str, shuffle: bool = False, verb: Verb = "play") -> Plan:
    if len(text) > names.LONGEST_CHARACTERS:
        return None
    meant = wishes.likeliest(wish := Wish(text), known.language)
    found = _found(known, wish)
    if not _is_about_music(known, verb, text, meant, found):
        return None
    if not found.is_named and _holds(known, "another_order", text):
        return None
    if not found.is_named and _holds(known, "no_name", meant.name or meant.by):
        return ForTheModel(known.say("music.not_found", name=text))
    return call(tools.play, what=text, shuffle=shuffle or None)


def _is_about_music(known: Known, verb: Verb, text: str, meant: Wish, found: FoundMusic) -> bool:
    """The less the verb says, the more the words must: "switch on the lights" asks for no song of that name."""
    kinds, is_a_bare_name = {fit.wish.kind for fit in found.fits}, meant == Wish(meant.name) != Wish()
    if verb == "put on" and not found.is_named:
        return meant.kind != "any" or not meant.name
    if verb == "put on":
        return not (is_a_bare_name and kinds <= {"track", "album"} and _holds(known, "a_thing", text))
    if verb == "switch" and not found.is_named:
        return meant == Wish(kind="station")
    if verb == "switch" and is_a_bare_name:
        return kinds <= {"station", "podcast", "genre"}
    return verb != "switch" or not _holds(known, "no_name", text)


@action
def play_episode(known: Known, episode: str, text: str = "", is_vague: bool = False) -> Plan:
    text = text or known.topic.get("podcast", "")
    meant = wishes.likeliest(Wish(text), known.language)
    name = meant.name if meant.kind in ("podcast", "news") else text
    wish = Wish(name, "news" if meant.kind == "news" else "podcast")
    if name and _found(known, Wish(text, "podcast")).is_named:
        wish = Wish(text, "podcast")
    if is_vague and meant.kind != "podcast" and not _found(known, wish).is_named:
        return None
    return call(tools.play, what=wish.name, kind=wish.kind, episode=episode)


@action
def episode_before(known: Known) -> Plan:
    name = known.just("music", "podcast")
    return call(tools.play, what=name, kind="podcast", episode="previous") if name else None


@action
def play_news(known: Known) -> Plan:
    """With no news of the owner's, a model may search the web."""
    if _found(known, Wish(kind="news")).fits:
        return call(tools.play, kind="news")
    return ForTheModel(known.say("music.no_news"))


@action
def play_or_resume(known: Known, kind: Kind) -> Plan:
    """ "Play the music" goes on with what is paused, and else starts some."""
    if known.look(_is_paused) or not _found(known, Wish(kind=kind)).fits:
        return Call("media", {"action": "play"})
    return call(tools.play, kind=kind, episode="resume")


@action(ends_the_talk=True)
def stop_playing(known: Known, only_if_heard: bool = False) -> Plan:
    """A bare "stop" is for his player only while that can be heard, and not if it was said to a timer."""
    status = known.look(_own_status)
    if status and only_if_heard and known.look(lambda context: Timers(context.home).last_rung(known.now, RING_SECONDS)):
        return None
    return Call("media", {"action": "stop"}) if status == "Playing" or (status and not only_if_heard) else None


@action
def skip(known: Known, direction: int, duration: float = 30) -> Plan:
    return call(tools.adjust_playing, skip_seconds=direction * duration)


@action
def restart_track(known: Known) -> Plan:
    return call(tools.adjust_playing, restart=True) if known.look(_own_status) else None


@action
def shuffle(known: Known, on: bool) -> Plan:
    return call(tools.adjust_playing, shuffle=on) if known.look(_own_status) or not on else call(tools.play, shuffle=on)


@action(can_be_redone=True)
def sleep_timer(known: Known, duration: float = 0, text: str = "") -> Plan:
    stop = call(tools.adjust_playing, stop_in_seconds=duration)
    if not text:
        return stop
    is_named = _found(known, Wish(text)).is_sure
    return [call(tools.play, what=text), stop] if is_named else None


@action
def wake_with(known: Known, text: str, time: str = "") -> Plan:
    found = _found(known, wish := Wish(text))
    if not found.fits:
        return ForTheModel(known.look(lambda context: playing.nothing(context, wish)).sentence(known.language))
    if not found.is_sure:
        raise playing.question(known.say, found, lambda fit: {"text": described(fit, known.say, with_kind=True)})
    alarm = timers.set_alarm(known, time=time, purpose="waking")
    return replace(alarm, arguments=alarm.arguments | {"sound": text}) if isinstance(alarm, Call) else None


def _found(known: Known, wish: Wish) -> FoundMusic:
    """A damaged STATIONS.md is for the tool to tell of, and must not take "turn on the lights" with it."""
    try:
        return known.look(playing.search).find(wish, known.language)
    except (JarvisError, OSError):
        return FoundMusic([])


def _holds(known: Known, pattern: str, text: str) -> bool:
    return bool(re.search(known.say.words(f"music.{pattern}"), plain(text)))


def _own_status(context: Context) -> str:
    own = players.own(context.home.run)
    return own.status if own else ""


def _is_paused(context: Context) -> bool:
    try:
        found = players.now_playing(context.home.run)
    except JarvisError:
        return False
    return bool(found and found.status == "Paused")
