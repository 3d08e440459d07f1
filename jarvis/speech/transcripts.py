"""Telling what was said from what Whisper makes up."""

import re
from collections import Counter
from difflib import SequenceMatcher

MOST_NEAR_MISSES = 2
LIKE_A_PHRASE, LIKE_A_WORD = 0.3, 0.6
"""How alike in spelling a near miss is. A single word would fit any cough, so it must be closer."""
NO_SPEECH = 0.6
DOUBTFUL_LOG_PROBABILITY = -1.0
# What Whisper learned from the ends of subtitled videos.
_SUBTITLE_CREDITS = re.compile(r"thanks? (you )?for watching|sous-titr(es|age)|subtitles by|amara\.org|^you$")


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.casefold())


def loops(text: str) -> bool:
    """Whether the decoder has fallen into repeating itself."""
    words = _words(text)
    triples = Counter(zip(words, words[1:], words[2:], strict=False))
    repeated = sum(count for count in triples.values() if count > 1)
    return repeated > max(1, 0.45 * triples.total()) or bool(re.search(r"(\w{1,4}?)\1{7}", text))


def keep(text: str, prompt: str, no_speech: float, log_probability: float) -> str:
    """The transcript, or "" if it is noise."""
    text = " ".join(re.sub(r"\[[^]]*]|\([^)]*\)|\*[^*]*\*|♪", " ", text).split())
    words = _words(text)
    plain = " ".join(words)
    crosses_prompt = len(words) >= 5 and plain in " ".join(_words(prompt)) and plain not in "|".join(_phrases(prompt))
    is_noise = no_speech > NO_SPEECH and log_probability < DOUBTFUL_LOG_PROBABILITY
    is_loop = loops(text) and len(words) > 8
    return "" if not words or is_noise or is_loop or crosses_prompt or _SUBTITLE_CREDITS.search(plain) else text


def once(text: str) -> str:
    """In a short window, Whisper often writes the whole of a short request twice."""
    twice = re.fullmatch(r"(\D+?)([.,?!]) \1([.,?!]?)", text, re.IGNORECASE)
    return twice[1] + (twice[3].strip(",") or twice[2].strip(",")) if twice else text


def near_misses(text: str, prompt: str) -> list[str]:
    """The phrases of the prompt that a doubtful transcript may stand for, the likeliest first."""
    heard, phrases = " ".join(_words(text)), _phrases(prompt)
    if heard in phrases:
        return []
    likeness = {phrase: SequenceMatcher(None, heard, phrase).ratio() for phrase in phrases}
    near = [phrase for phrase in likeness if likeness[phrase] >= (LIKE_A_PHRASE if " " in phrase else LIKE_A_WORD)]
    return sorted(near, key=likeness.__getitem__, reverse=True)[:MOST_NEAR_MISSES]


def owes_nothing_to(text: str, prompt: str) -> bool:
    """Whether it is more than an interjection, and has none of the prompt's words but the slightest."""
    words = _words(text)
    return len(words) >= 3 and not {word for word in words if len(word) > 2}.intersection(_words(prompt))


def _phrases(prompt: str) -> list[str]:
    """A user may well say one of these, but not a run of them."""
    return [" ".join(_words(phrase)) for phrase in re.split(r"[,.?!;]", prompt)]
