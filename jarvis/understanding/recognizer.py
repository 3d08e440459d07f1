"""One sentence as one intent, with the plan that its action makes of it. Nothing is done here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from jarvis.core.errors import JarvisError
from jarvis.core.turn import Intent
from jarvis.times.clocks import clocks
from jarvis.times.when import periods
from jarvis.understanding import matching
from jarvis.understanding.actions import ForTheModel, Known, Step
from jarvis.understanding.grammar import Grammar, Rule
from jarvis.understanding.slots import time_beside_text
from jarvis.understanding.templates import Reading
from jarvis.understanding.utterance import ParsedRequest

LONGEST_LOOSE_FRAGMENT_WORDS = 3
MOST_READINGS = 80
"""Of the parts of one request. Three requests with a repair take about 30."""

Planned = Sequence[Step] | JarvisError | ForTheModel
"""An error is a question back, or a refusal."""


class TooTangled(Exception):
    """The request has more joints and repairs than are worth trying."""


@dataclass(frozen=True)
class Match:
    intent: Intent
    plan: Planned
    reading: Reading = field(default_factory=lambda: Reading({}))
    is_fragment: bool = False
    is_loose: bool = False
    """It was found by its meaning, and not word for word."""


class Recognizer:
    """For one request. Only `spoken` words may hold a near miss."""

    def __init__(self, grammar: Grammar, known: Known, classify: matching.Classify, *, spoken: bool) -> None:
        self.grammar, self.known, self._classify, self._spoken = grammar, known, classify, spoken
        self._heard: dict[str, ParsedRequest] = {}
        self._matches: dict[str, Match | None] = {}
        self.partings: dict[str, list[Match]] = {}
        """Of each text that was looked at for several requests."""

    def knowing(self, topic: Mapping[str, object]) -> "Recognizer":
        return Recognizer(self.grammar, replace(self.known, topic=topic), self._classify, spoken=self._spoken)

    def heard(self, text: str) -> ParsedRequest:
        if text not in self._heard:
            self._heard[text] = ParsedRequest(text, self.grammar.common.phrases, self.known)
        return self._heard[text]

    def is_all(self, text: str, phrase: str) -> bool:
        """Whether the text is that phrase of common.toml."""
        return self.heard(text).whole(self.grammar.common.phrases[phrase]) is not None

    def match(self, text: str) -> Match | None:
        """The surest one that he can act on, or else the surest that is for the model."""
        if text not in self._matches:
            if len(self._matches) >= MOST_READINGS:
                raise TooTangled
            best = None
            for found in self._candidates(self.heard(text)):
                if not isinstance(found.plan, ForTheModel):
                    best = found
                    break
                best = best or found
            self._matches[text] = best
        return self._matches[text]

    def planned(self, intent: Intent) -> Match | None:
        action, kinds = self.grammar.actions.get(intent.action), self.grammar.scopes.get(intent.action)
        if not action or not kinds:  # The owner's file has changed since it was said.
            return None
        values = {}
        for name, said in intent.slots.items():
            value = kinds.slots[name].value(said, self.known) if name in kinds.slots else None
            values[name] = said if value is None else value
        given = {name: value for name, value in (values | intent.arguments).items() if action.takes(name)}
        try:
            plan = action.plan(self.known, **given) if action.needs <= given.keys() else None
        except JarvisError as error:
            return Match(intent, error)
        return None if plan is None else Match(intent, [plan] if isinstance(plan, Step) else plan)

    def is_suspect(self, heard: ParsedRequest, places: range, action: str) -> bool:
        """Whether free text holds a time, an exception or another order, which would be stored and not obeyed."""
        if self.grammar.actions[action].free_text == "verbatim":
            return False
        words, phrases = heard.words, self.grammar.common.phrases
        # With no list named after them, nothing shows that "and order a pizza" is an item.
        is_open_ended = self.grammar.actions[action].free_text == "items" and places.stop in heard.ends
        return (
            (is_open_ended and heard.holds(phrases["another_order"], places))
            or any(end == places.stop and not clock.is_bare for end, clock in clocks(words, places.start))
            or heard.holds(phrases["further"], places)
            or _ends_in_a_bound(heard, places)
            or any(places.stop in words.past("common.dangling", place) for place in places)
            or any(words.past("common.exceptions", place) for place in places[1:])
            or any(end <= places.stop for place in places for end, _ in time_beside_text(words, place))
        )

    def _candidates(self, heard: ParsedRequest) -> Iterator[Match]:
        for rule, reading in matching.fits(self.grammar, heard, self._classify, spoken=self._spoken):
            # A short name may well be a day: the Friday list.
            free = (filled.words for name, filled in reading.free.items() if name == "text" or len(filled.words) > 1)
            if any(self.is_suspect(heard, places, rule.action) for places in free):
                continue
            slots = heard.slots(reading)
            arguments = {name: value for name, value in rule.arguments.items() if name not in slots}
            if found := self.planned(Intent(rule.action, slots, arguments)):
                yield Match(found.intent, found.plan, reading, _is_fragment(rule, heard), rule.wordings is not None)


def _ends_in_a_bound(heard: ParsedRequest, places: range) -> bool:
    """Whether it is all of "for the next five days", or ends in an "until 1" that belongs to a repeat."""
    words = heard.words
    for start in range(max(places.start - 2, 0), places.stop):
        ends = [end for end, when in periods(words, start) if when.until or when.lasting or when.starting]
        ends += [end for at in words.past("until", start) for end, _ in clocks(words, at)]
        if places.stop in ends:
            before = (each for at in range(start) for _, each in periods(words, at))
            if start <= places.start or any(each.repeats for each in before):
                return True
    return False


def _is_fragment(rule: Rule, heard: ParsedRequest) -> bool:
    is_by_a_cue = rule.wordings is not None and not rule.wordings.examples
    return rule.is_fragment or (is_by_a_cue and heard.size <= LONGEST_LOOSE_FRAGMENT_WORDS)
