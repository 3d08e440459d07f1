"""A request as words, less the courtesies around it, and what a reflex makes of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from jarvis import languages
from jarvis.brain.reflexes.book import Book, Entry, Reflex
from jarvis.brain.reflexes.phrases import Choice, Matcher, Reading
from jarvis.times.words import Words, split

_CHUNK = re.compile(r"(?:qu|[dl])['’]|\S+", re.IGNORECASE)
_MINUS = re.compile(r"(?<=\d )[-−](?= \d)")


@dataclass(frozen=True)
class Match:
    entry: Entry
    slots: Mapping[str, Any] = field(default_factory=dict)

    @property
    def stop(self) -> bool:
        """Nothing more is expected from the user."""
        return self.entry.do in ("stop", "thanks", "stop_listening")


class Request:
    def __init__(self, text: str, book: Book) -> None:
        self.text, self.book = text, book
        minus = languages.words(book.language, "common.minus")
        chunks = [
            (chunk.span(), minus if _MINUS.match(text, chunk.start()) else chunk[0]) for chunk in _CHUNK.finditer(text)
        ]
        placed = [(word, span) for span, chunk in chunks for word in split(chunk)]
        self.words, self._spans = [word for word, _ in placed], [span for _, span in placed]
        self.matcher = Matcher(Words(self.words, book.language, is_spoken=True))
        self.starts = [*self.matcher.reach(book.phrases["before"], [0])]
        count = len(self.words)
        self.ends = [end for end in range(count, 0, -1) if count in self.matcher.reach(book.phrases["after"], [end])]

    def whole(self, phrase: Choice, matcher: Matcher | None = None) -> Reading | None:
        reached = (matcher or self.matcher).reach(phrase, self.starts)
        return next((reached[end] for end in self.ends if end in reached), None)

    def is_barred(self, reflex: Reflex, reading: Reading) -> bool:
        """Whether its `unless` is found in the free text."""
        free = reading.slots.get("text") or reading.slots.get("label")
        if not (reflex.unless and free):
            return False
        return any(end - 1 in free.words for end in self.matcher.reach(reflex.unless, free.words))

    def slots(self, reading: Reading) -> dict[str, Any]:
        """A number as a number, and anything else as it was said."""
        slots: dict[str, Any] = {}
        for name, (words, number) in reading.slots.items():
            if number is None:
                said = self.text[self._spans[words[0]][0] : self._spans[words[-1]][1]]
                slots[name] = said.strip(' ,:;!?"“”').rstrip('.,!?"” ')
            else:
                slots[name] = int(number) if number == int(number) else number
        return slots

    def match(self, entry: Entry, reading: Reading) -> Match:
        """An action's `arguments` are slots that are filled beforehand."""
        return Match(entry, (entry.arguments if entry.do else {}) | self.slots(reading))
