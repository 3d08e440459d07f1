"""A whole request as its intents: fillers dropped, repairs applied, and several in one breath parted."""

import re
from collections.abc import Iterator

from jarvis.times.numbers import durations, numbers
from jarvis.times.words import Words, split
from jarvis.understanding import amending, pieces
from jarvis.understanding.actions import ForTheModel, Known
from jarvis.understanding.recognizer import Match, Recognizer
from jarvis.understanding.utterance import ParsedRequest, Placed

MOST_JOINTS = 8
"""A request is parted at its first joints only, since each costs a pass over the grammar."""
MOST_REPAIRS = 2
LONGEST_TAKEN_BACK_WORDS = 4

_FALSE_START = re.compile(r"(?i)^((?:[^\W\d]+ ){0,2}[^\W\d]+),? (?=\1 \w)")
"""As in "set a, set a timer"."""


def tidy(text: str, known: Known) -> str:
    """Without "um" and the like. Words that can also mean something go only where commas set them off."""
    noises, asides = (known.say.words(f"common.{name}").replace(" | ", "|") for name in ("hesitations", "asides"))
    text = re.sub(r"\s*(?:[—–…]|\.{3}|--| - (?!\d))\s*", ", ", text)
    text = re.sub(rf"(?i),\s*(?:{asides})(?:\s*,|\W*$)|^(?:{asides}),", " ", text)
    # In capitals it is a name: the ER.
    noise = rf"(?i)(?:,\s*)?(?<![\w'’-])(?:{noises})(?![\w'’-])[,.]?"
    text = re.sub(noise, lambda found: found[0] if found[0].isupper() else _left_by(found, known), text)
    for twice, once in known.say.words("common.padded").items():
        text = re.sub(rf"(?i)\b{twice}\b,?", once, text)
    return _FALSE_START.sub("", _without_a_last_and(" ".join(text.split()).strip(" ,"), known))


def _without_a_last_and(text: str, known: Known) -> str:
    """The speaker trailed off: "add some milk, and". In "spell and" it is the point."""
    first_joiner = known.say.words("common.joiners").partition(" | ")[0]
    return re.sub(rf"(?i)^(\S+ .*?),? {first_joiner}\W*$", r"\1", text)


def _left_by(noise: re.Match[str], known: Known) -> str:
    """In "eggs, um, milk and tea" a comma still parts the items. In "for, um, 5 minutes" it only marked a pause."""
    neighbours = split(noise.string[: noise.start()])[-1:]
    is_after_grammar = set(neighbours) <= set(known.say.words("common.fillers").split())
    words = Words(split(noise.string), known.language)
    marks = ("common.joiners", "common.repairs", "common.weak_repairs")
    has_parts = any(words.past(table, at) for table in marks for at in range(len(words.words)))
    # In "rice, sorry, um oil" the one comma is what makes "sorry" a repair.
    is_set_off = noise[0][-1] == "," or Words(neighbours, known.language).past("common.weak_repairs", 0)
    return ", " if noise[0][0] == "," and is_set_off and has_parts and not is_after_grammar else " "


def understand(recognizer: Recognizer, text: str, repairs: int = MOST_REPAIRS) -> list[Match]:
    """All of it, or nothing."""
    heard = recognizer.heard(text)
    if not (marker := _repair_marker(heard)):
        return _several(recognizer, text)
    head, tail = heard.said(0, marker.start), heard.said(marker.stop, max(min(heard.ends), marker.stop + 1))
    return _repaired(recognizer, head, tail, repairs - 1) if repairs and tail else []


def unplaced(recognizer: Recognizer, text: str) -> str:
    """Of several requests, the part that he can't do. Empty if he could do none of it anyway."""
    heard = recognizer.heard(text)
    for joint in _joints(heard):
        first, rest = heard.said(0, joint.start), heard.said(joint.stop)
        if joint and _is_an_order(_several(recognizer, first)) != _is_an_order(_several(recognizer, rest)):
            return unplaced(recognizer, rest) or rest if _is_an_order(_several(recognizer, first)) else first
    return ""


def _is_an_order(found: list[Match]) -> bool:
    return bool(found) and not any(each.is_fragment or isinstance(each.plan, ForTheModel) for each in found)


def _several(recognizer: Recognizer, text: str) -> list[Match]:
    """The reading that leaves the fewest words unexplained, and of those the one with the fewest requests."""
    if text not in recognizer.partings:
        heard, whole = recognizer.heard(text), recognizer.match(text)
        found = [(whole.reading.free_words, [whole])] if whole else []
        for joint in _joints(heard) if not whole or _may_hold_another(recognizer, heard, whole) else ():
            if (first := recognizer.match(heard.said(0, joint.start))) and not first.is_fragment:
                # Parted into "add eggs" and "add ham to the picnic list", the eggs would lose their list.
                may_lean = not _ends_in_items(recognizer, first, joint.start)
                for rest in _rests(recognizer, heard, joint, first, may_lean):
                    parts = [first, *(amending.on_the_same_day(recognizer, first, each) for each in rest)]
                    joined = len(joint) + len(rest) - 1
                    found.append((sum(part.reading.free_words for part in parts) + joined, parts))
        recognizer.partings[text] = min(found, key=lambda each: (each[0], len(each[1])))[1] if found else []
    return recognizer.partings[text]


def _ends_in_items(recognizer: Recognizer, found: Match, end: int) -> bool:
    text = found.reading.slots.get("text")
    return (
        bool(text and text.words.stop == end) and recognizer.grammar.actions[found.intent.action].free_text == "items"
    )


def _may_hold_another(recognizer: Recognizer, heard: Placed, whole: Match) -> bool:
    """Free text with no word of the grammar in it holds no request, and a long series of items is slow to part."""
    joiners = {at for joint in _joints(heard) for at in joint}
    free = (heard.words[at] for filled in whole.reading.free.values() for at in filled.words if at not in joiners)
    return any(word in recognizer.grammar.words or word[0].isdigit() for word in free)


def _rests(
    recognizer: Recognizer, heard: ParsedRequest, joint: range, first: Match, may_lean: bool
) -> Iterator[list[Match]]:
    """What follows a joint may lean on the first part for its opening words, and for its unit."""
    # In "an alarm for 6 and one for 7", "one" stands for the opening words.
    stands_in = [end for end in heard.words.past("common.another", joint.stop) if heard.words.past("common.leads", end)]
    rest, length = heard.said(max([joint.stop, *stands_in])), first.reading.slots.get("duration")
    following = next((each.start for each in _joints(heard) if each.start > joint.stop), heard.size)
    if not may_lean and recognizer.grammar.words.isdisjoint(heard.words.words[joint.stop : following]):
        return
    wordings = [rest]
    if length and any(span.stop == heard.size for span in pieces.spans(numbers, heard)):
        wordings.insert(0, f"{rest} {heard.words[length.words.stop - 1]}")

    def read(text: str, wording: str) -> list[Match]:
        """A unit is lent only to a length."""
        found = _several(recognizer, text)
        return found if wording == rest or (found and "duration" in found[-1].intent.slots) else []

    for wording in wordings:
        if (found := read(wording, wording)) and not found[0].is_fragment:
            yield found
            return
    # With no "and" to come, "for twenty, twenty five minutes" is a second try and no series.
    is_a_series = any(each for each in _joints(heard) if each.start >= joint.start)
    is_an_order = heard.matcher.reach(recognizer.grammar.common.phrases["further"], [joint.start])
    if not may_lean or not is_a_series or is_an_order or heard.words.past("common.exceptions", joint.stop):
        return
    for end in range(1, min((filled.words.start for filled in first.reading.slots.values()), default=0) + 1):
        for wording in wordings:
            found = read(f"{heard.said(0, end)} {wording}", wording)
            is_alike = found and found[0].intent.action == first.intent.action
            # Any words at all would pass for one more item.
            if is_alike and found[0].reading.free_words < recognizer.heard(wording).size:
                yield found
                return


def _joints(heard: Placed) -> list[range]:
    """Where one request may end and another begin: a word such as "and", or else a pause."""
    found: list[range] = []
    for at in range(1, heard.size):
        end = max(heard.words.maybe_past("common.joiners", at))
        if (end > at or heard.follows_a_pause(at)) and end < heard.size and not (found and at < found[-1].stop):
            found.append(range(at, end))
    return found[:MOST_JOINTS]


def _repair_marker(heard: Placed) -> range | None:
    """Words such as "no wait". A lone "no" or "sorry" is one between pauses, or between two times or numbers."""
    words = heard.words
    opening = 0
    while further := [*words.past("common.repairs", opening), *words.past("common.weak_repairs", opening)]:
        opening = max(further)
    for start in range(opening + 1, heard.size):
        end, is_sure = start, False
        while further := [*words.past("common.repairs", end), *words.past("common.weak_repairs", end)]:
            is_sure = is_sure or end > start or bool(words.past("common.repairs", end))
            end = max(further)
        if end == start or words.past("common.before_no_repair", start - 1) or words.past("common.no_repair", start):
            continue
        before, after = words.past("common.leads", end), (end,)
        precedes_a_piece = any(True for kind in pieces.KINDS for at in (*before, *after) for _ in kind(words, at))
        follows_a_piece = any(span.stop == start for kind in pieces.KINDS for span in pieces.spans(kind, heard))
        is_set_off = heard.follows_a_pause(start) and (heard.follows_a_pause(end) or precedes_a_piece)
        if is_sure or is_set_off or (precedes_a_piece and follows_a_piece):
            return range(start, end)
    return None


def _repaired(recognizer: Recognizer, head: str, tail: str, repairs: int) -> list[Match]:
    """The tail takes the place of its like in the head: of a slot, of the head's last words, or of all of it."""
    so_far = _several(recognizer, head)
    if len(so_far) == 1 and (found := amending.by_kind(recognizer, so_far[0].intent, tail)):
        return [found]
    before, after = recognizer.heard(head), recognizer.heard(tail)
    for joint in _joints(after) if len(so_far) == 1 else ():  # Another request may follow the repair.
        found = amending.by_kind(recognizer, so_far[0].intent, after.said(0, joint.start))
        if found and _is_an_order(rest := understand(recognizer, after.said(joint.stop), repairs)):
            return [found, *rest]
    for wording in _spliced(before, after):
        if parts := understand(recognizer, wording, repairs):
            return parts
    start = amending.last_item(before)
    anew = understand(recognizer, tail, repairs)
    if anew and not anew[0].is_fragment and (not start or len(so_far) > 0):
        return [*so_far[:-1], *anew]
    for joint in _joints(before) if len(so_far) > 1 else ():  # Of several requests, the last is the one repaired.
        last_said = before.said(joint.stop)
        is_the_last = [each.intent for each in _several(recognizer, last_said)] == [so_far[-1].intent]
        if is_the_last and (parts := _repaired(recognizer, last_said, tail, repairs)):
            return [*so_far[:-1], *parts]
    text = so_far[-1].reading.slots.get("text") if so_far else None
    # Without its verb, a second order would become an item of the first.
    has_a_second_order = before.holds(recognizer.grammar.common.phrases["further"], range(before.size))
    if not has_a_second_order and (not so_far or (text and text.words.stop == before.size)):
        for cut in range(max(start, before.size - LONGEST_TAKEN_BACK_WORDS, 1), before.size):
            parts = understand(recognizer, before.with_other(cut, before.size, tail), repairs)
            if len(parts) == 1 and _takes_an_item_at(recognizer, parts[0], cut, cut == start, after):
                return parts
    if so_far and not repairs < MOST_REPAIRS - 1:
        last = so_far[-1].intent
        found = amending.by_kind(recognizer, last, tail) or amending.by_words(recognizer, last, tail, adds=False)
        return [*so_far[:-1], found] if found else []
    return []


def _spliced(before: Placed, after: Placed) -> Iterator[str]:
    """The head up to where the tail starts it again: with the same kind of piece, or the same first or last word."""
    for kind in pieces.KINDS:
        if not any(True for _ in kind(after.words, 0)):
            continue
        for span in pieces.spans(kind, before):
            # In "at 7 pm, no, 8" the tail would lose the "pm".
            is_whole = kind in (durations, pieces.days) or not pieces.spans(durations, before)[-1:]
            if span.stop == before.size and is_whole:
                yield before.with_other(span.start, span.stop, after.text)
    for at in reversed(range(before.size)):
        if before.words[at] == after.words[0] and after.size > 1:
            yield before.with_other(at, before.size, after.text)
    if 1 < after.size < before.size and before.words[before.size - 1] == after.words[after.size - 1]:
        start = before.size - after.size
        if all(any(numbers(each.words, at)) for each, at in ((before, start), (after, 0))):
            yield before.with_other(start, before.size, after.text)


def _takes_an_item_at(recognizer: Recognizer, found: Match, place: int, is_joined: bool, tail: Placed) -> bool:
    """Whether the tail has become an item or a name, with nothing left of the one that it replaces."""
    is_an_amount = pieces.is_one(numbers, tail) or tail.words.past("common.measures", tail.size - 1)
    if is_an_amount and found.reading.slots.keys() <= {"text"}:
        return False  # "Milk, no, two litres" keeps its milk.
    takes_items = recognizer.grammar.actions[found.intent.action].free_text == "items"
    names = (filled.words for name, filled in found.reading.free.items() if name != "text" or takes_items)
    return any(place == words.start or (is_joined and place in words) for words in names)
