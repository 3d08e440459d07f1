"""Asking about the weather."""

from collections.abc import Iterator
from functools import cache

from jarvis import languages
from jarvis.skills.weather import tools
from jarvis.times.spans import spans
from jarvis.times.words import Words, split
from jarvis.understanding.actions import ForTheModel, Known, Plan, action, call
from jarvis.understanding.slots import Slot

LONGEST_PLACE_WORDS = 4


def _towns(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """Any few words that mean nothing else here. Only the service knows whether they are a town."""
    for at in range(start, start + LONGEST_PLACE_WORDS):
        is_a_link = at > start and words.past("weather.inside_a_town", at)
        if (
            not words[at].isalpha()
            or (words[at] in _no_town(words.language) and not is_a_link)
            or any(spans(words, at))
        ):
            return
        if not is_a_link:
            yield at + 1, None


@cache
def _no_town(language: str) -> frozenset[str]:
    return frozenset(split(" ".join(languages.words(language, key) for key in ("common.idle", "weather.no_town"))))


SLOTS = {"span": Slot(spans), "place": Slot(_towns, is_free=True)}


@action(free_text="verbatim")
def weather(
    known: Known, span: str = "", place: str = "", about: str = "", text: str = "", must_be_a_name: bool = False
) -> Plan:
    """An owner's `text` is a day or a place."""
    if text:
        span, place = (text, place) if SLOTS["span"].value(text, known) else (span, text)
    if must_be_a_name and not place[:1].isupper():
        return None
    if not tools.is_connected(known.settings):
        return ForTheModel(known.say("weather.not_connected"))
    return call(tools.weather, when=span, place=place, about=about)
