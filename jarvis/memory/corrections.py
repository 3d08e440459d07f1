"""Whether a new fact seems to take an old one's place, as a second garage code does. It is only ever a question."""

import re

from jarvis.memory.matching import fillers, plain_words
from jarvis.memory.naming import naming_words


def seems_to_replace(new: str, old: str, language: str) -> bool:
    copula = re.compile(rf"\b(?:{'|'.join(naming_words('copulas', language))})\b|[:=](?!\d)", re.IGNORECASE)
    single_valued = re.compile(rf"\b(?:{'|'.join(naming_words('single_valued', language))})\b")
    left_out = fillers(language) | naming_words("incidental", language) | naming_words("negations", language)

    def frame(words: list[str]) -> list[str]:
        """The words with their numbers and negations taken out."""
        return [word for word in words if word.isalpha() and word not in left_out]

    def topic(text: str) -> set[str]:
        return set(plain_words(text)) - left_out

    new_words, old_words = plain_words(new), plain_words(old)
    if new_words == old_words:
        return False
    if frame(new_words) == frame(old_words) and topic(new):
        return True
    verbs = [single_valued.search(" ".join(words)) for words in (new_words, old_words)]
    if verbs[0] and verbs[1] and verbs[0][0][:4] == verbs[1][0][:4]:
        return topic(verbs[0].string[: verbs[0].start()]) == topic(verbs[1].string[: verbs[1].start()])
    new_parts, old_parts = copula.split(new, 1), copula.split(old, 1)
    if not (new_parts[1:] and old_parts[1:] and (subject := topic(new_parts[0])) == topic(old_parts[0])):
        return False
    # "My sister is" may go on in many ways that all hold. "My sister's birthday is" may not.
    kind = _kind(new_parts[1], language)
    return len(subject) > 1 or bool(subject and kind and kind == _kind(old_parts[1], language))


def _kind(value: str, language: str) -> str:
    first = next(iter(plain_words(value)), "")
    if first in naming_words("places", language):
        return "place"
    return "number" if re.search(r"\d", value) else "name" if value.strip()[:1].isupper() else ""
