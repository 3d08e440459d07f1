"""A fragment replaces or adds a slot of an intent: "make that 15", "and Thursday?", "no wait, bagels"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from jarvis.core.turn import Intent
from jarvis.languages.spelling import pair_pattern, stem
from jarvis.times import read_when
from jarvis.times.numbers import counts, durations, numbers
from jarvis.times.when import whens
from jarvis.understanding import matching, pieces
from jarvis.understanding.recognizer import Match, Recognizer
from jarvis.understanding.utterance import Placed

LONGEST_NAME_WORDS = 6
TIME_SLOTS = ("time", "when")


def by_kind(recognizer: Recognizer, intent: Intent, fragment: str) -> Match | None:
    """With words that can be nothing else: a number, a time, a name from a list, or a skill's own fragment."""
    return _first(recognizer, _typed(recognizer, intent, fragment))


def by_words(recognizer: Recognizer, intent: Intent, fragment: str, *, adds: bool) -> Match | None:
    """With any words that could be a name. A follow-up `adds`, so it stands for all the items and not for the last."""
    if not could_be_a_name(recognizer, fragment, intent.action):
        return None
    if not (old := intent.slots.get("text")):
        if adds and recognizer.grammar.actions[intent.action].free_text == "items" and intent.slots.keys() - {"label"}:
            return recognizer.planned(Intent(intent.action, {"text": fragment}, intent.arguments))
        kind = recognizer.grammar.scopes[intent.action].slots["label"]
        is_a_label = "label" in intent.slots and not adds and kind.value(fragment, recognizer.known)
        return recognizer.planned(_with(intent, label=fragment)) if is_a_label else None
    before, new = recognizer.heard(old), recognizer.heard(fragment)
    if recognizer.grammar.actions[intent.action].free_text != "items":
        # Only a repeated word shows where a sentence starts again: "call Sam, no, call Tom".
        starts = [at for at in range(before.size) if before.words[at] == new.words[0] and new.size > 1]
        text = before.with_other(starts[-1], before.size, fragment) if starts and not adds else None
    elif adds:
        text = None if pieces.is_one(numbers, new) else fragment
    else:
        text = _with_other_item(recognizer, before, new)
    return recognizer.planned(_with(intent, text=text)) if text else None


def swapped(recognizer: Recognizer, intent: Intent, old: str, new: str) -> Match | None:
    """ "Bagels, not bread": the words that are taken back show the place."""
    wanted = recognizer.heard(old).words.words
    for name, so_far in intent.slots.items():
        before = recognizer.heard(so_far)
        for at in range(before.size):
            if wanted and before.words.words[at : at + len(wanted)] == wanted:
                # The commas around an item part it from its neighbours.
                opening, closing = ("," * before.follows_a_pause(place) for place in (at, at + len(wanted)))
                said = f"{before.said(0, at)}{opening} {new}{closing} {before.said(at + len(wanted))}".strip()
                changed = _with(intent, **{name: said})
                is_free = recognizer.grammar.scopes[intent.action].slots[name].is_free
                # "Change the heating to nine" gives a time to a reminder, and no word for its text.
                is_alike = len({_is_a_piece(recognizer.heard(each)) for each in (old, new)}) == 1
                if not is_free or (is_alike and could_be_a_name(recognizer, new, intent.action)):
                    return _first(recognizer, iter([changed]))
    return None


def _is_a_piece(placed: Placed) -> bool:
    return any(pieces.is_one(kind, placed) for kind in pieces.KINDS)


def could_be_a_name(recognizer: Recognizer, text: str, action: str) -> bool:
    heard = recognizer.heard(text)
    return (
        0 < heard.size <= LONGEST_NAME_WORDS
        and not recognizer.is_all(text, "no_answer")
        and not recognizer.is_all(text, "no_name")
        and not recognizer.is_suspect(heard, range(heard.size), action)
    )


def last_item(placed: Placed) -> int:
    """Where it begins. The "and" of "fish and chips" begins none."""
    text = " ".join(placed.words.words)
    spans = (pair.span() for pair in re.finditer(pair_pattern(placed.words.language), text))
    paired = {at for start, end in spans for at in range(text.count(" ", 0, start) + 1, text.count(" ", 0, end))}
    joined = (end for at in range(placed.size) if at not in paired for end in placed.words.past("common.joiners", at))
    return max([0, *joined, *filter(placed.follows_a_pause, range(placed.size))])


def _with_other_item(recognizer: Recognizer, before: Placed, new: Placed) -> str | None:
    start, language = last_item(before), recognizer.known.language
    if pieces.is_one(numbers, new):
        return before.with_other(start, start, new.text)
    stems = {stem(word, language) for word in before.words.words[start:]}
    is_a_measure = any(True for _ in numbers(new.words, 0)) or new.words.past("common.measures", new.size - 1)
    if is_a_measure and stem(new.words[new.size - 1], language) not in stems:
        if not new.words.past("common.measures", new.size - 1):
            return before.with_other(start, before.size, new.text) if any(counts(before.words, start)) else None
        if any(counts(before.words, start)):
            return None
        return before.with_other(start, start, recognizer.known.say("common.measure_of", measure=new.text))
    return before.with_other(start, before.size, new.text)


def _typed(recognizer: Recognizer, intent: Intent, fragment: str) -> Iterator[Intent]:
    grammar, known, heard = recognizer.grammar, recognizer.known, recognizer.heard(fragment)
    kinds, action = grammar.scopes[intent.action].slots, grammar.actions[intent.action]
    for rule in grammar.fragments:
        reading = heard.whole(rule.phrases[0]) if rule.action == intent.action else None
        if reading and not matching.is_barred(rule, reading, heard):
            slots = heard.slots(reading)
            kept = {name: said for name, said in intent.slots.items() if name not in rule.arguments}
            arguments = {name: value for name, value in intent.arguments.items() if name not in slots}
            yield Intent(intent.action, kept | slots, arguments | dict(rule.arguments))
    piece = heard.said(max(heard.words.maybe_past("common.leads", 0)))
    filled = [name for name in reversed(intent.slots) if name in kinds and not kinds[name].is_free]
    for name in filled:
        if said := pieces.replaced(intent.slots[name], piece, known, is_a_time=name in TIME_SLOTS):
            yield _with(intent, **{name: said})
    is_a_number = pieces.is_one(numbers, recognizer.heard(piece))
    if times := [name for name in filled if name in TIME_SLOTS]:
        if not is_a_number or not any(pieces.spans(durations, recognizer.heard(intent.slots[name])) for name in times):
            yield from _with_another_time(recognizer, intent, times, fragment)
    elif is_a_number and filled:
        return
    # A number alone would fit nearly any slot.
    empty = [] if is_a_number else [name for name in action.parameters if name in kinds and name not in intent.slots]
    for name in (*filled, *empty):
        if not kinds[name].is_free and not (times and name in TIME_SLOTS):
            yield from (_with(intent, **{name: each}) for each in (fragment, piece) if kinds[name].value(each, known))
    if "text" in intent.slots and (said := pieces.replaced(intent.slots["text"], piece, known, is_a_time=False)):
        yield _with(intent, text=said)


def _with_another_time(recognizer: Recognizer, intent: Intent, names: list[str], fragment: str) -> Iterator[Intent]:
    """A day or an hour that the time lacked is added. A whole time takes its place."""
    heard = recognizer.heard(fragment)
    if not (when := next((when for end, when in whens(heard.words, 0) if end == heard.size), None)):
        return
    others = {name: said for name, said in intent.slots.items() if name not in names}
    so_far = " ".join(intent.slots[name] for name in reversed(names))
    old = [each for end, each in whens(recognizer.heard(so_far).words, 0) if end == recognizer.heard(so_far).size]
    loses_its_day = not (when.names_a_day or when.repeats or when.delay_seconds) and any(
        each.names_a_day or each.repeats for each in old
    )
    loses_its_hour = not when.has_time and any(each.has_time for each in old)
    for said in (f"{so_far} {fragment}", *([] if loses_its_day or loses_its_hour else [fragment])):
        yield replace(intent, slots=others | {names[0]: said})
    if loses_its_day and when.clocks and when.part and (day := pieces.named_days(recognizer.heard(so_far))):
        # The day comes last, or its number and the hour would read as one time.
        yield replace(intent, slots=others | {names[0]: f"{fragment} {day}"})


def _with(intent: Intent, **slots: str) -> Intent:
    arguments = {name: value for name, value in intent.arguments.items() if name not in slots}
    return Intent(intent.action, intent.slots | slots, arguments, intent.chosen)


def _first(recognizer: Recognizer, intents: Iterator[Intent]) -> Match | None:
    """The first whose slots can all still be read."""
    for intent in intents:
        kinds = recognizer.grammar.scopes[intent.action].slots
        typed = (("time" if name == "when" else name, said) for name, said in intent.slots.items() if name in kinds)
        is_read = all(kinds[n].is_free or kinds[n].value(said, recognizer.known) is not None for n, said in typed)
        if is_read and (found := recognizer.planned(intent)):
            return found
    return None


def on_the_same_day(recognizer: Recognizer, first: Match, then: Match) -> Match:
    """In "tomorrow at 5, and another at 6", the day is said once for both."""
    said = [" ".join(said for name, said in each.intent.slots.items() if name in TIME_SLOTS) for each in (first, then)]
    when, before = read_when(said[1], recognizer.known.language), recognizer.heard(said[0])
    lacks_a_day = when and when.clocks and not when.names_a_day and not when.repeats
    if not lacks_a_day or first.intent.action != then.intent.action:
        return then
    days = " ".join(before.said(span.start, span.stop) for span in pieces.spans(pieces.days, before))
    name = next(name for name in then.intent.slots if name in TIME_SLOTS)
    # The second may have another part of that day.
    tries = (f"{then.intent.slots[name]} {each}" for each in (days, pieces.named_days(before)))
    found = _first(recognizer, (_with(then.intent, **{name: each}) for each in tries))
    return replace(found, reading=then.reading) if found else then
