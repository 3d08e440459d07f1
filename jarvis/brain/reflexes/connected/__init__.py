"""The reflexes of the home, the weather and the calendar. Imported only once one of them is set up."""

import re
from collections.abc import Iterator
from dataclasses import replace

from jarvis import languages
from jarvis.brain.reflexes import book
from jarvis.brain.reflexes.book import Book, Entry
from jarvis.brain.reflexes.connected import loose
from jarvis.brain.reflexes.request import Match, Request
from jarvis.brain.reflexes.slots import FREE
from jarvis.skills.home.devices import Inventory, reworded
from jarvis.tools.base import Context

LONGEST_FRAGMENT_WORDS = 3

_LOOSELY = {"weather": "weather", "calendar": "events"}
"""What each service does for a request that is none of its phrases."""


def added_to(known: Book, context: Context) -> Book:
    more = (reflex for service in context.settings.connected for reflex in book.of_topic(known.language, service))
    return replace(known, reflexes=(*known.reflexes, *more))


def among(others: Iterator[Match], context: Context, request: Request) -> Iterator[Match]:
    """The home comes before a built-in reflex with free text: "open the garage" names no application."""
    home = _of_the_home(context, request)
    waiting = [home] if home else []
    owners = [reflex.entry for reflex in request.book.reflexes if reflex.is_owners]
    guesses: list[Match] = []
    for match in others:
        if match.slots.keys() & FREE and match.entry not in owners and waiting:
            yield waiting.pop()
        if "may_be_no_event" in match.slots:
            guesses.append(match)
        else:
            yield match
    yield from (*waiting, *guesses, *_loosely(context, request))
    if context.settings.home.url and not home and _may_name_a_new_device(request):
        yield Match(Entry(say=[request.text], do="home"), {"text": request.text, "is_unknown": True})


def _of_the_home(context: Context, request: Request) -> Match | None:
    """Decided here, from the names that were last fetched, so that no other request is ever sent there."""
    if context.settings.home.url and Inventory.load(context.home).concerns(request.text, request.book.language):
        return Match(Entry(say=[request.text], do="home"), {"text": request.text})
    return None


def _loosely(context: Context, request: Request) -> Iterator[Match]:
    """After a question, "an umbrella" is its answer."""
    fragment = {"is_fragment": True} if len(request.words) <= LONGEST_FRAGMENT_WORDS else {}
    for service in context.settings.connected:
        if service in _LOOSELY and (slots := loose.slots(request, service, context.now().date())) is not None:
            yield Match(Entry(say=[request.text], do=_LOOSELY[service]), {**slots, **fragment})


def _may_name_a_new_device(request: Request) -> bool:
    language = request.book.language
    shape = languages.words(language, "home.may_name_a_device")
    return bool(re.search(shape, reworded(request.text, language), re.IGNORECASE))
