"""A question about the weather or the calendar in any wording: a cue, a day, a place, and no word left unexplained."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import cache

from jarvis import languages
from jarvis.brain.reflexes import phrases
from jarvis.brain.reflexes.request import Request
from jarvis.times.spans import is_span
from jarvis.times.words import split

LONGEST_REQUEST_WORDS = 20
LONGEST_SPAN_WORDS = 6
LONGEST_PLACE_WORDS = 4


def slots(request: Request, topic: str, today: date) -> dict[str, str] | None:
    words, language = request.words, request.book.language
    if len(words) > LONGEST_REQUEST_WORDS:
        return None
    for cue in languages.words(language, f"{topic}.cues"):
        for strength in ("sure", "weak"):
            if not (found := _find(request, cue[strength])):
                continue
            rest = ["" if place in found else word for place, word in enumerate(words)]
            about = cue.get("about", "")
            read = day_and_place(rest, today, language, _idle(language, topic), is_sure=about == "everything")
            if read is not None and (read or strength == "sure") and (about or "town" not in read):
                return read | {"about": about}
    return None


def day_and_place(
    words: Sequence[str], today: date, language: str, idle: Collection[str] = (), *, is_sure: bool = False
) -> dict[str, str] | None:
    """The slots `span` and `town`, as far as they were said. None if any other word is not `idle`.

    `is_sure` means that the weather itself was named, so that a name after "for" is a place too.
    """
    for span in (*spans(words, today, language), range(0)):
        rest = ["" if at in span else word for at, word in enumerate(words)]
        town = _town(rest, language, idle, is_sure=is_sure)
        if all(not word or word in idle for at, word in enumerate(rest) if at not in town):
            found = {"span": words[span.start : span.stop], "town": words[town.start + 1 : town.stop]}
            return {name: " ".join(said) for name, said in found.items() if said}
    return None


def spans(words: Sequence[str], today: date, language: str) -> list[range]:
    """The longest first."""
    sizes = range(min(LONGEST_SPAN_WORDS, len(words)), 0, -1)
    places = (range(start, start + size) for size in sizes for start in range(len(words) - size + 1))
    return [
        each
        for each in places
        if all(said := words[each.start : each.stop]) and is_span(" ".join(said), today, language)
    ]


def _town(words: Sequence[str], language: str, idle: Collection[str], *, is_sure: bool) -> range:
    """With the word that leads up to it."""
    leads, doubtful, no_town = (
        languages.words(language, f"weather.{name}").split(" | ")
        for name in ("at_a_place", "maybe_at_a_place", "no_town")
    )
    for start, lead in enumerate(words):
        if lead in leads and (is_sure or lead not in doubtful):
            end = start + 1
            while end < len(words) and words[end].isalpha() and words[end] not in (*idle, *no_town):
                end += 1
            if 0 < end - start - 1 <= LONGEST_PLACE_WORDS:
                return range(start, end)
    return range(0)


def _find(request: Request, phrase: str) -> range:
    for start in range(len(request.words)):
        if ends := request.matcher.reach(_parsed(phrase), [start]):
            return range(start, max(ends))
    return range(0)


@cache
def _parsed(phrase: str) -> phrases.Choice:
    return phrases.parse(phrase, {})


@cache
def _idle(language: str, topic: str) -> frozenset[str]:
    return frozenset(split(" ".join(languages.words(language, key) for key in ("common.idle", f"{topic}.loose_words"))))
