"""When a turn is over, and whether a transcript is a request at all."""

import re
from difflib import SequenceMatcher

from jarvis.languages.grammar import Verdict

NOBODY_SPOKE_SECONDS = 5.0
COMPLETE_SECONDS = 0.8
"""Before a model's first clause, so that the work of committing does not slow its synthesis."""
UNFINISHED_FACTOR = 2.0
MOST_SAVED_SHARE = 1 / 3
"""Of the wait after doubtful words, if they sound finished."""
HANGING_PROBABILITY = 0.05
SMART_TURN_LANGUAGES = frozenset({
    "ar", "bn", "da", "de", "en", "es", "fi", "fr", "hi", "id", "it", "ja",
    "ko", "mr", "nl", "no", "pl", "pt", "ru", "tr", "uk", "vi", "zh",
})  # fmt: skip
SAME_BREATH_SECONDS = 0.9
"""Speech this soon after a request can't be a reaction to the answer, so it is the rest of the request."""
CARRY_ON_SECONDS = 2.0
"""Up to here it is the rest of the request if it reads like it."""
LONGEST_ANSWER_WORDS = 3


def weigh(of_words: Verdict, is_recognized: bool, sounds_finished: float | None) -> Verdict:
    """One of his own commands is whole however it sounds. Other words only look whole if the voice hangs in the air."""
    if of_words == "unfinished":
        return of_words
    if is_recognized:
        return "complete"
    return "unsure" if sounds_finished is not None and sounds_finished < HANGING_PROBABILITY else of_words


def is_over(
    verdict: Verdict,
    silence_seconds: float,
    answer_ready: bool,
    setting_seconds: float,
    sounds_finished: float | None = None,
) -> bool:
    """A complete request ends as soon as there is an answer to give. Ending it any sooner would gain nothing."""
    if verdict == "complete":
        return answer_ready or silence_seconds >= min(COMPLETE_SECONDS, setting_seconds)
    factor = UNFINISHED_FACTOR if verdict == "unfinished" else 1 - MOST_SAVED_SHARE * (sounds_finished or 0)
    return silence_seconds >= setting_seconds * factor


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.casefold())


def is_own_echo(heard: str, said: str) -> bool:
    """Whether a transcript is just a stretch of what he was saying, and no answer that his question offered."""
    words, own = _words(heard), _words(said)
    shared = SequenceMatcher(None, words, own, autojunk=False).find_longest_match().size
    is_answer = any(_answers(words, _words(question)) for question in re.findall(r"[^.!?]*\?", said))
    return bool(words) and shared >= 0.8 * len(words) and not is_answer


def _answers(words: list[str], question: list[str]) -> bool:
    """An echo pauses him as soon as he starts, so it is the question's opening that comes back."""
    is_its_opening = len(words) > 1 and words == question[: len(words)]
    return len(words) <= LONGEST_ANSWER_WORDS and set(words) <= set(question) and not is_its_opening
