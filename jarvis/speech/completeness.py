"""What the words heard so far say about the turn: is it over, is this the rest of the last one, is it only a nod.

Whisper ends fragments with a full stop as readily as sentences, so a full stop counts for nothing.
"""

import re
from typing import Literal

from jarvis import languages
from jarvis.languages.grammar import TurnRules, Verdict
from jarvis.languages.spelling import plain

LONGEST_JUDGED_WORDS = 40

_TRAILS_OFF = re.compile(r"(?:\.\.|…|[,;:–—-])\Z")


def judge(text: str, language: str) -> Verdict:
    """Ending a turn too soon costs more than waiting, so whatever no rule knows is "unsure"."""
    text = text.strip()
    if interjection(text, language) == "stop":
        return "complete"
    verdict: Verdict
    if grammar := _grammar(language):
        verdict = _by_grammar(plain(text), grammar)
    else:
        verdict = "complete" if text.endswith(("?", "？", "؟")) else "unsure"
    if _TRAILS_OFF.search(text):
        return "unsure" if verdict == "complete" else "unfinished"
    return verdict


def first_request(text: str, language: str) -> str:
    """Of speech that never paused, the sentences up to the first that finishes a request."""
    openings = (text[: end.end()] for end in re.finditer(r"[.?!](?= )", text))
    return next((opening for opening in openings if judge(opening, language) != "unfinished"), text)


def continues(first: str, second: str, language: str) -> bool:
    """Whether `second`, said just after `first` was taken for a whole request, is the rest of it."""
    words = plain(second)
    if not words or interjection(second, language):
        return False
    if judge(first, language) == "unfinished":
        return True
    grammar = _grammar(language)
    return grammar is not None and "jarvis" not in words.split()[:2] and not grammar.fresh_start.match(words)


def join(first: str, second: str, language: str) -> str:
    """Two transcripts as one sentence."""
    opening = second.split()[0].partition("'")[0]
    keeps_capital = opening in languages.words(language, "hearing.always_capital") or second[:2].isupper()
    return f"{first.rstrip('.?!… ')} {second if keeps_capital else second[0].lower() + second[1:]}"


def interjection(text: str, language: str) -> Literal["stop", "backchannel"] | None:
    """What a few words said over a reply mean, if they are no request."""
    words = plain(text)
    if words.count(" ") >= LONGEST_JUDGED_WORDS:
        return None
    grammar = _grammar_or_fallback(language)
    if grammar.stop.fullmatch(words):
        return "stop"
    return "backchannel" if grammar.backchannel.fullmatch(words) else None


def answers_a_ring(text: str, language: str) -> bool:
    """Whether words said with no wake word, while something rings or just after, are meant for it."""
    words = plain(text)
    is_short = words.count(" ") < LONGEST_JUDGED_WORDS
    is_answer = is_short and _grammar_or_fallback(language).ring_answer.fullmatch(words)
    return bool(is_answer) or interjection(text, language) == "stop"


def _grammar(language: str) -> TurnRules | None:
    turns = languages.rules(language, "turns")
    return turns.GRAMMAR if turns else None


def _grammar_or_fallback(language: str) -> TurnRules:
    grammar = _grammar(language) or _grammar(languages.FALLBACK)
    assert grammar
    return grammar


def _by_grammar(words: str, grammar: TurnRules) -> Verdict:
    words = " ".join(words.split()[-LONGEST_JUDGED_WORDS:])
    request = grammar.preamble.sub("", words, count=1).removesuffix(" jarvis")
    return next((verdict for verdict, rule in grammar.rules if rule.fullmatch(request)), "unsure")
