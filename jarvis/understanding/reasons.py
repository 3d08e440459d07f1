"""People say why: "the pool is closed, so skip it". A reason is dropped only if it can hold no part of the request."""

from collections.abc import Iterator

from jarvis.times.numbers import numbers
from jarvis.understanding import pieces
from jarvis.understanding.recognizer import Recognizer
from jarvis.understanding.utterance import ParsedRequest, Placed

LONGEST_REASON_WORDS = 14


def without_a_reason(recognizer: Recognizer, text: str) -> Iterator[str]:
    """Each way to read it as a request and a reason, the longest request first."""
    heard = recognizer.heard(text)
    words, statement = heard.words, recognizer.grammar.common.phrases["statement"]
    if (bare := _without_courtesies(heard)) not in ("", heard.said()):
        yield bare + "?" * text.endswith("?")
    # A question goes on with "I" or "we": "what date do I have to pay".
    is_question = heard.matcher.reach(recognizer.grammar.common.phrases["new_request"], heard.starts)
    for at in range(heard.size - 2, 0, -1):
        marked = words.past("common.because", at)
        begins = heard.follows_a_pause(at) or (not is_question and words.past("common.run_on", at))
        is_reason = marked or (begins and heard.matcher.reach(statement, [at]))
        if is_reason and _is_idle(recognizer, heard, range(max([at, *marked]), heard.size), range(at)):
            yield heard.said(0, at)
    openers = heard.matcher.reach(recognizer.grammar.common.phrases["opener"], [0])
    opening = max((end for end in openers if heard.follows_a_pause(end)), default=0)
    starts = [opening] if opening else heard.starts
    first = max(starts)
    for at in range(first + 2, heard.size - 1):
        marked = words.past("common.therefore", at)
        start = max([at, *marked])
        is_preface = (marked or heard.follows_a_pause(at)) and heard.matcher.reach(statement, starts)
        leans_on_it = any(words.past("common.refers_back", place) for place in range(start, heard.size))
        if is_preface and not leans_on_it and _is_idle(recognizer, heard, range(first, at), range(start, heard.size)):
            yield f"{heard.said(0, opening)}, {heard.said(start)}" if opening else heard.said(start)


def _without_courtesies(heard: ParsedRequest) -> str:
    """As in "Morning, Jarvis! What time is it?" and "Set a timer, would you?"."""
    words, places = heard.words, range(1, heard.size)
    opened = (end for at in heard.starts for end in words.past("common.courtesies", at))
    named = (at for end in opened for at in (end, end + (words[end] == "jarvis")))
    start = max(filter(heard.follows_a_pause, named), default=0)
    closings = (at for at in places if at > start and set(words.past("common.courtesies", at)) & {*heard.ends})
    is_no_time = (at for at in closings if not words.past("days", at))  # "Wake me at six, evening".
    return heard.said(start, min(filter(heard.follows_a_pause, is_no_time), default=heard.size))


def _is_idle(recognizer: Recognizer, heard: Placed, reason: range, request: range) -> bool:
    """It has no wish or condition, is no request itself, and names no time or number that the request lacks."""
    words = heard.words
    if len(reason) > LONGEST_REASON_WORDS or any(words.past("common.never_in_a_reason", at) for at in reason):
        return False
    fillers = recognizer.known.say.words("common.fillers").split()
    repeated = {word.removesuffix("s") for word in (*fillers, *words.words[request.start : request.stop])}
    for kind in (numbers, *pieces.KINDS):
        for span in pieces.spans(kind, heard):
            if span.start in reason and any(words[at].removesuffix("s") not in repeated for at in span):
                return False
    # In "the pasta's done, cancel the timer", only the reason tells which timer.
    if not words.past("common.speakers", reason.start) and any(words.past("common.counted", at) for at in request):
        found = recognizer.match(heard.said(request.start, request.stop))
        if found and not found.intent.slots:
            return False
    return recognizer.match(heard.said(reason.start, reason.stop)) is None
