"""Which rules one sentence fits. Every word must be accounted for, and a loose wording must convince the classifier."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from jarvis import languages
from jarvis.languages.spelling import stem
from jarvis.understanding.grammar import Effect, Grammar, Rule, Wordings
from jarvis.understanding.templates import Choice, Matcher, Reading
from jarvis.understanding.utterance import ParsedRequest

# With fewer words there is too little around a near miss to vouch for it.
WORDS_TO_FORGIVE_ONE = 3
MOST_LOOSE_WORDS = 25
"""A longer request is hardly ever one everyday command, and takes long to rule out."""
MOST_WORDINGS = 2
"""Each costs one run of the embedding model."""
# Chosen on the half of the requests that bench/everyday.py calls "tuning".
LEAST_CHANCE = 0.2
"""Among all meanings."""
LEAST_SHARE: dict[Effect, float] = {"tells": 0.6, "changes": 0.7, "deletes": 0.9}
"""Among the near misses and the meanings that the words allow."""

Fit = tuple[Rule, Reading]
Classify = Callable[[str], Mapping[Rule, float] | None]
"""The chance of each rule that has examples, or None without the embedding model."""


def fits(grammar: Grammar, heard: ParsedRequest, classify: Classify, *, spoken: bool) -> Iterator[Fit]:
    """The surest first: word for word, then loosely, then with a word misheard.

    Among equals the owner's comes first, then the one with the least free text.
    """
    size = min(heard.ends) - max(heard.starts) if heard.size else 0
    forgiving = spoken and size >= WORDS_TO_FORGIVE_ONE
    matcher = Matcher(heard.words, heard.known, grammar.words) if forgiving else heard.matcher
    found = []
    for rule in grammar.rules:
        if rule.action and not rule.wordings and matcher.may_hold(rule.phrases[0]):
            is_short = grammar.actions[rule.action].free_text == "items"
            if reading := heard.whole(rule.phrases[0], matcher, is_short=is_short):
                found.append((rule, reading))
    allowed = (fit for fit in found if not is_barred(*fit, heard))
    whole = sorted(allowed, key=lambda fit: (fit[1].slipped, not fit[0].is_owners, fit[1].free_words, fit[0].yields))
    yield from (fit for fit in whole if not fit[1].slipped)
    if heard.size <= MOST_LOOSE_WORDS:
        loose = (rule for rule in grammar.rules if rule.action and rule.wordings)
        found = [(rule, reading) for rule in loose if (reading := _accounted_for(rule, grammar, heard))]
        yield from _convincing(sorted(found, key=lambda fit: fit[1].free_words), heard, classify)
    # Free text vouches for nothing: any chatter would follow a word that is near a verb of his.
    yield from (fit for fit in whole if fit[1].slipped and size - fit[1].free_words >= WORDS_TO_FORGIVE_ONE)


def is_barred(rule: Rule, reading: Reading, heard: ParsedRequest) -> bool:
    """Whether its `unless` is found in the free text: in `{text}`, if it has that."""
    free = [reading.slots["text"]] if "text" in reading.slots else reading.free.values()
    return any(rule.unless and heard.holds(rule.unless, filled.words) for filled in free)


def _convincing(found: list[Fit], heard: ParsedRequest, classify: Classify) -> Iterator[Fit]:
    """The words were looked at first because that is cheap: most requests for the model never get here."""
    judged: dict[str, Mapping[Rule, float] | None] = {}
    fitting = {rule for rule, _ in found}
    for rule, reading in found:
        if not (rule.wordings and rule.wordings.examples):
            continue
        wording = _with_stand_ins(heard, reading, rule.wordings)
        if wording not in judged and len(judged) < MOST_WORDINGS:
            judged[wording] = classify(wording)
        if not (chances := judged.get(wording)):
            continue
        rivals = {rival: chance for rival, chance in chances.items() if not rival.action or rival in fitting}
        # Doubt between two forms of one action, such as emptying a list and deleting it, is no doubt about the action.
        alike = [chance for rival, chance in rivals.items() if rival.action == rule.action]
        least = max(LEAST_CHANCE, LEAST_SHARE[rule.wordings.effect] * sum(rivals.values()))
        if sum(alike) >= least and chances[rule] == max(alike):
            yield rule, reading
    yield from (fit for fit in found if fit[0].wordings and not fit[0].wordings.examples)


def _accounted_for(rule: Rule, grammar: Grammar, heard: ParsedRequest) -> Reading | None:
    """Each word is in one of the rule's phrases, or is one of its own."""
    if not (own := rule.wordings) or not all(heard.matcher.may_hold(phrase) for phrase in rule.phrases):
        return None
    language, words = grammar.language, [*heard.words.words, ""]
    negations = languages.words(language, "common.negations").split()

    def is_own(word: str, following: str) -> bool:
        if word in negations:
            return (word, following) in own.pairs
        return word in own.words or (own.effect != "deletes" and stem(word, language) in own.stems)

    first = max(heard.starts)
    foreign = {place for place, pair in enumerate(pairwise(words)) if place >= first and not is_own(*pair)}
    unfilled, reading = set(range(heard.size)), Reading({})
    rest = set(unfilled)
    for phrase in rule.phrases:
        allowed = (fit for fit in _longest(phrase, heard, unfilled) if not is_barred(rule, fit[1], heard))
        if not (found := next(allowed, None)):
            return None
        rest.difference_update(found[0])
        unfilled.difference_update(*(filled.words for filled in found[1].slots.values()))
        reading = Reading({**reading.slots, **found[1].slots})
    reach, phrases = heard.matcher.reach, grammar.common.phrases
    is_no_order = (first in rest and reach(phrases["no_order"], [first])) or reach(phrases["report"], sorted(rest))
    return None if rest & foreign or (is_no_order and own.effect != "tells") else reading


def _longest(phrase: Choice, heard: ParsedRequest, places: set[int]) -> Iterator[tuple[range, Reading]]:
    """The longest fit, then those that begin later. None ends sooner, as that would cut free text short."""
    reach, starts = heard.matcher.reach, (*sorted(places), heard.size)
    if not reach(phrase, starts):
        return
    spans = ((range(at, end), reading) for at in starts for end, reading in reach(phrase, [at]).items())
    found = sorted((fit for fit in spans if places.issuperset(fit[0])), key=lambda fit: -len(fit[0]))
    yield from (fit for fit in found if fit[0].stop == found[0][0].stop and (fit[0] or not found[0][0]))


def _with_stand_ins(heard: ParsedRequest, reading: Reading, own: Wordings) -> str:
    """As the examples are worded, so that the classifier judges the request, and not its slots or its manners."""
    words = [*heard.words.words]
    for name, filled in sorted(reading.slots.items(), key=lambda slot: -slot[1].words.start):
        if name in own.stand_ins:
            words[filled.words.start : filled.words.stop] = [own.stand_ins[name]]
    first = min([max(heard.starts), *(filled.words.start for filled in reading.slots.values())])
    unseen = languages.words(heard.words.language, "common.unseen")
    return " ".join(word for word in words[first:] if word not in unseen)
