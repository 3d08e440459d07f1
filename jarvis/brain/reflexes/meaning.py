"""A reflex by meaning. Every word must be accounted for, and then the classifier must be sure.

The words are looked at first because that is cheap: most requests for the model never reach the classifier.
"""

from collections.abc import Iterator
from itertools import pairwise

from jarvis import languages
from jarvis.brain.reflexes.book import Effect, Meaning
from jarvis.brain.reflexes.phrases import Choice, Reading, rank
from jarvis.brain.reflexes.request import Match, Request
from jarvis.core.home import Home
from jarvis.languages.spelling import stem

# Chosen on the half of the requests that bench/everyday.py calls "tuning".
LEAST_CHANCE = 0.2
"""Among all meanings."""
LEAST_SHARE: dict[Effect, float] = {"tells": 0.6, "changes": 0.7, "deletes": 0.9}
"""Among the near misses and the meanings that the words allow."""
MOST_WORDINGS = 2
"""Each costs one run of the embedding model."""
MOST_WORDS = 25
"""A longer request is hardly ever one everyday command, and takes long to rule out."""


def by_meaning(home: Home, request: Request) -> Match | None:
    if len(request.words) > MOST_WORDS:
        return None
    fitting = [(m, reading) for m in request.book.meanings if m.reflex and (reading := _accounted_for(m, request))]
    if not fitting:
        return None
    from jarvis.brain.reflexes import classifier

    if not (model := classifier.load(home, request.book)):
        return None
    rivals = [meaning for meaning in request.book.meanings if not meaning.reflex] + [m for m, _ in fitting]
    judged: dict[str, list[float]] = {}
    for meaning, reading in sorted(fitting, key=lambda fit: rank(fit[1])):
        if (wording := _with_stand_ins(request, reading)) not in judged:
            if len(judged) == MOST_WORDINGS:
                continue
            judged[wording] = model.chances(wording)
        chances = judged[wording]
        # Doubt between two forms of one action, such as emptying a list and deleting it, is no doubt about the action.
        alike = [chances[rival.number] for rival in rivals if rival is meaning or _same_action(rival, meaning)]
        share = sum(alike) / sum(chances[rival.number] for rival in rivals)
        is_sure = sum(alike) >= LEAST_CHANCE and share >= LEAST_SHARE[meaning.effect]
        if meaning.reflex and is_sure and chances[meaning.number] == max(alike):
            return request.match(meaning.reflex.entry, reading)
    return None


def _same_action(one: Meaning, other: Meaning) -> bool:
    return bool(one.reflex and other.reflex and one.reflex.entry.do and one.reflex.entry.do == other.reflex.entry.do)


def _accounted_for(meaning: Meaning, request: Request) -> Reading | None:
    """Each word is in a phrase that the meaning `holds`, or is one of its own."""
    if not meaning.reflex or not all(request.matcher.may_hold(phrase) for phrase in meaning.holds):
        return None
    language, words = request.book.language, [*request.words, ""]
    negations = languages.words(language, "common.negations").split()

    def is_own(word: str, following: str) -> bool:
        if word in negations:
            return (word, following) in meaning.pairs
        return word in meaning.words or (meaning.effect != "deletes" and stem(word, language) in meaning.stems)

    first = max(request.starts)
    foreign = {place for place, pair in enumerate(pairwise(words)) if place >= first and not is_own(*pair)}
    unfilled, reading = set(range(len(request.words))), Reading({})
    rest = set(unfilled)
    for phrase in meaning.holds:
        allowed = (fit for fit in _longest(phrase, request, unfilled) if not request.is_barred(meaning.reflex, fit[1]))
        if not (found := next(allowed, None)):
            return None
        rest.difference_update(found[0])
        unfilled.difference_update(*(filled.words for filled in found[1].slots.values()))
        reading = Reading({**reading.slots, **found[1].slots})
    is_no_order = first in rest and request.matcher.reach(request.book.phrases["no_order"], [first])
    return None if rest & foreign or (is_no_order and meaning.effect != "tells") else reading


def _longest(phrase: Choice, request: Request, places: set[int]) -> Iterator[tuple[range, Reading]]:
    """The longest fit, then those that begin later. None ends sooner, as that would cut free text short."""
    reach, starts = request.matcher.reach, (*sorted(places), len(request.words))
    if not reach(phrase, starts):
        return
    spans = ((range(at, end), reading) for at in starts for end, reading in reach(phrase, [at]).items())
    fits = sorted((fit for fit in spans if places.issuperset(fit[0])), key=lambda fit: -len(fit[0]))
    yield from (fit for fit in fits if fit[0].stop == fits[0][0].stop and (fit[0] or not fits[0][0]))


def _with_stand_ins(request: Request, reading: Reading) -> str:
    """As the examples are worded, so that the classifier judges the request, and not its slots or its manners."""
    language, words = request.book.language, [*request.words]
    for name, filled in sorted(reading.slots.items(), key=lambda slot: -slot[1].words.start):
        words[filled.words.start : filled.words.stop] = [languages.words(language, "common.stand_ins")[name]]
    first = min([max(request.starts), *(filled.words.start for filled in reading.slots.values())])
    return " ".join(word for word in words[first:] if word not in languages.words(language, "common.unseen"))
