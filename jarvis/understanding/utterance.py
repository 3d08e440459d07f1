"""A request as words, less the courtesies around it."""

import re
from collections.abc import Iterator, Mapping

from jarvis.times.words import Words, split
from jarvis.understanding.known import Known
from jarvis.understanding.templates import Choice, Matcher, Reading

_CHUNK = re.compile(r"(?:qu|[dl])['’]|\S+", re.IGNORECASE)
_MINUS = re.compile(r"(?<=\d )[-−](?= \d)")


def _parted(text: str, joint: str) -> Iterator[tuple[int, int]]:
    """Where each word stands. A compound is several, so that its first part can fill a slot."""
    for chunk in _CHUNK.finditer(text):
        joints = re.compile(joint).finditer(text, *chunk.span()) if joint else ()
        cuts = [chunk.start(), *(at for each in joints for at in each.span()), chunk.end()]
        yield from zip(cuts[::2], cuts[1::2], strict=True)


class Placed:
    """Plain words that know where they stand in the text."""

    def __init__(self, text: str, known: Known) -> None:
        minus = known.say.words("common.minus")
        spans = _parted(text, known.say.words("naming.compound_joint"))
        chunks = [((start, end), minus if _MINUS.match(text, start) else text[start:end]) for start, end in spans]
        placed = [(word, span) for span, chunk in chunks for word in split(chunk)]
        self.text, self.size, self._spans = text, len(placed), [span for _, span in placed]
        self.words = Words([word for word, _ in placed], known.language, is_spoken=True)

    def said(self, start: int = 0, end: int | None = None) -> str:
        """Those words as they were written, with no punctuation around them."""
        spans = self._spans[start:end]
        return self.text[spans[0][0] : spans[-1][1]].strip(' ,:;!?"“”«»').rstrip('.,!?"” ') if spans else ""

    def follows_a_pause(self, place: int) -> bool:
        """Whether punctuation stands before that word."""
        return 0 < place < self.size and self.text[: self._spans[place][0]].rstrip()[-1:] in tuple(",.;:!?-")

    def with_other(self, start: int, end: int, text: str) -> str:
        return " ".join(filter(None, (self.said(0, start), text, self.said(end))))


class ParsedRequest(Placed):
    def __init__(self, text: str, phrases: Mapping[str, Choice], known: Known) -> None:
        super().__init__(text, known)
        self.known, self.matcher = known, Matcher(self.words, known)
        self.starts = [*self.matcher.reach(phrases["before"], [0])]
        self.ends = [end for end in range(self.size, 0, -1) if self.size in self.matcher.reach(phrases["after"], [end])]

    def whole(self, phrase: Choice, matcher: Matcher | None = None, *, is_short: bool = False) -> Reading | None:
        """Free text that `is_short` leaves out a closing "please", and any other keeps it: "to say thank you"."""
        reached = (matcher or self.matcher).reach(phrase, self.starts)
        return next((reached[end] for end in sorted(self.ends, reverse=not is_short) if end in reached), None)

    def holds(self, phrase: Choice, places: range) -> bool:
        return any(end - 1 in places for end in self.matcher.reach(phrase, places))

    def slots(self, reading: Reading) -> dict[str, str]:
        """Words with a value are kept plain, since "50%" holds more than its number."""
        return {
            name: " ".join(self.words.words[at.start : at.stop]) if has_value else self.said(at.start, at.stop)
            for name, (at, has_value, _) in reading.slots.items()
        }
