"""From the transcript of a dictated phrase to the keys that type it."""

import re
from dataclasses import replace
from typing import Any

from jarvis import languages
from jarvis.core.messages import Dictated

_MARKS = ",.;:!?…"
_WORD = r"[\w'’-]+"
MOST_WORDS_BEFORE_A_NOUN = 3
"""Between it and its determiner, as in "a 30-day free trial period"."""


def opening(text: str, language: str) -> str | None:
    """What follows "take dictation", or None if the request is something else."""
    found = re.fullmatch(rf"(?:{_words(language, 'start')})(?: ?[{_MARKS}]+ *(.*))?", text.strip(), re.IGNORECASE)
    return (found[1] or "") if found else None


def write(phrase: str, before: Dictated, language: str) -> Dictated:
    # No control character gets through: only a mark's name can press Enter.
    phrase = " ".join("".join(letter if letter.isprintable() else " " for letter in phrase).split())
    phrase = _without_hesitations(phrase, language)
    phrase, stops = re.subn(rf",? ?\b(?:{_words(language, 'stop')})[ {_MARKS}]*$", "", phrase, flags=re.IGNORECASE)
    scratch = rf"(?:^|(?<=[{_MARKS}]) )(?:{_words(language, 'scratch')})(?: ?[{_MARKS}]+|$)"
    *scratched, phrase = re.split(scratch, phrase, flags=re.IGNORECASE)
    backspaces = ""
    for words in scratched:
        if not words.strip() and before.phrases:  # Words in this same phrase have not been typed yet.
            *earlier, (keys, typed, held) = before.phrases
            backspaces, before = backspaces + "\b" * keys, Dictated("", typed, held, phrases=tuple(earlier))
    written = _add_phrase(phrase, before, language)
    return replace(written, keys=backspaces + written.keys, is_last=bool(stops))


def _without_hesitations(phrase: str, language: str) -> str:
    """One that opens the phrase leaves its capital to the next word."""
    hesitation = rf"(?:{_words(language, 'hesitations')})(?![\w'’-]),?"
    rest = re.sub(rf"^{hesitation}\.* ?|,? {hesitation}", "", phrase)
    return rest[:1].upper() + rest[1:] if phrase[:1].isupper() else rest


def _add_phrase(phrase: str, before: Dictated, language: str) -> Dictated:
    """A recognizer ends any phrase with a full stop, which is held back until the next shows whether it was meant."""
    text, held = before.typed, before.held
    for words, mark in _split(phrase, language):
        if words:
            text, held = _add_words(text, held, words.rstrip(".") if words.endswith("..") else words, language), ""
            if text.endswith("."):
                text, held = text[:-1], "."
        if mark.startswith("\n"):
            text, held = text + held + mark, ""
        elif mark:
            # Whisper's own mark gives way to the spoken one, unless it has been typed already.
            kept = max(len(before.typed), len(text.rstrip(" " + _MARKS)))
            text, held = text[:kept] + mark * (not text[:kept].endswith(mark)), ""
    keys = text[len(before.typed) :]
    phrases = (*before.phrases, (len(keys), before.typed, before.held)) if keys else before.phrases
    return Dictated(keys, text[-Dictated.REMEMBERED_CHARACTERS :], held, False, phrases[-Dictated.REMEMBERED_PHRASES :])


def _add_words(text: str, held: str, words: str, language: str) -> str:
    if re.search(rf"\b(?:{_words(language, 'dangling')})\Z|[,;]\Z", text):
        # Whisper's capital may be that of a name.
        after_determiner = re.search(rf"\b(?:{_words(language, 'determiners')})\Z", text) and words[1:2].islower()
        never_a_name = "|".join(_words(language, name) for name in ("determiners", "dangling", "never_names"))
        is_plain = after_determiner or re.match(rf"(?:{never_a_name})\b", words, re.IGNORECASE)
        return f"{text} {words[0].lower() + words[1:] if is_plain else words}"
    text += held * (not words[0].islower())
    if not text or text[-1] in ".?!\n":
        words = words[0].upper() + words[1:]
    return text + " " * bool(text and text[-1] != "\n") + words


def _split(phrase: str, language: str) -> list[tuple[str, str]]:
    """Each run of words, with the mark that was asked for after it."""
    marks = {_squeezed(name): mark for name, mark in _words(language, "marks").items()}
    names = sorted(_words(language, "marks"), key=len, reverse=True)
    spoken = "|".join(re.sub("[ ']", "[ '’-]?", name) for name in names)
    parts, start = [], 0
    pattern = rf"(?<![\w'’-])({spoken})(?![\w'’-]| (?:{_words(language, 'complement')})\b)([ {_MARKS}]*)"
    for found in re.finditer(pattern, phrase, re.IGNORECASE):
        name, words, rest = _squeezed(found[1]), phrase[start : found.start()].strip(), phrase[found.end() :]
        runs_on = bool(rest) and not found[2].strip() and not re.match(pattern, rest, re.IGNORECASE)
        if not _is_only_a_word(name, marks[name], words, runs_on, language):
            parts.append((words, marks[name]))
            start = found.end()
    return [*parts, (phrase[start:].strip(), "")]


def _is_only_a_word(name: str, mark: str, words_before: str, runs_on: bool, language: str) -> bool:
    """With `runs_on`, more words follow it, and the recognizer heard no break before them."""
    opens_a_line = mark.startswith("\n") and words_before[-1:] in _MARKS
    if runs_on and not opens_a_line and name in map(_squeezed, _words(language, "only_at_a_break")):
        return True
    is_everyday = name in map(_squeezed, _words(language, "everyday"))
    between = MOST_WORDS_BEFORE_A_NOUN if is_everyday else int(runs_on and mark != ",")
    modifier = rf" (?!(?:{_words(language, 'dangling')}|{_words(language, 'never_names')})\b){_WORD}"
    noun_phrase = rf"\b(?:{_words(language, 'determiners')})(?:{modifier}){{0,{between}}}$"
    unfinished = rf"|\b(?:{_words(language, 'dangling')})$" if is_everyday else ""
    return bool(re.search(noun_phrase + unfinished, words_before, re.IGNORECASE))


def _squeezed(name: str) -> str:
    return re.sub(r"\W", "", name.casefold())


def _words(language: str, name: str) -> Any:
    return languages.words(language, f"dictation.{name}")
