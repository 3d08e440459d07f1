"""Cuts a streamed reply into the pieces that are synthesized one at a time.

Every cut is decided from the text alone. When the answer depends on text that has not arrived, the splitter waits,
so the pieces are the same however the stream is chunked.
"""

import re

from jarvis import languages
from jarvis.languages.grammar import any_of

# A character takes about eight times longer to say than to stream and synthesize. Once this much is queued, a whole
# sentence is ready before the voice runs dry, and whole sentences sound better than clauses.
OPENING_CHARACTERS = 20
WORDS_IN_A_BREATH = 4
# A sentence that runs on is cut at the next breath, failing that at the next space, failing that anywhere.
RUN_ON_CHARACTERS = 240
BREATHLESS_CHARACTERS = 400
LONGEST_CHARACTERS = 600

_GAP = re.compile(r"[^\S\u00a0\u202f]|[。！？]")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})[^`\n。！？]*\n")
_CLOSERS = "\"'”’»)]*_`"
_LIST_NUMBER = re.compile(r"(?:\A|[:\n]\s)[\s#>*_]*\d{1,2}\.[*_]*\Z")


def _listed(name: str) -> str:
    """A reply may be in any language, whatever the soul's is."""
    return " ".join(languages.words_of_all(f"clauses.{name}"))


_NEVER_LAST = re.compile(any_of(_listed("never_last")) + r"\.|[A-HJ-Z]\.|(?:[A-Z]\.-?){2,}")
_MAYBE_LAST = re.compile(any_of(_listed("maybe_last")) + r"\.|.*(?:\.\.\.|…)", re.IGNORECASE)
_ORDINAL = re.compile(rf"\b{any_of(_listed('before_an_ordinal'))} \d\d?\.\Z")
_TAGS = _listed("tags").split()
_BETWEEN = set(_listed("between").split())
_OPENS_A_CLAUSE = re.compile(any_of(_listed("opens_a_clause")))
_OPENS_A_PHRASE = re.compile(any_of(_listed("opens_a_phrase")))
_CLINGS_TO_THE_NEXT = re.compile(any_of(_listed("clings_to_the_next")) + r"|\w+'\w+", re.IGNORECASE)


class _TooSoon(Exception):
    """The answer depends on text that has not arrived."""


class _CodeBlock:
    """One piece of any length. Each of its lines is looked at once."""

    def __init__(self, first_line: str, fence: str) -> None:
        self.is_closed = False
        self._closing = re.compile(rf"[ \t]*{fence}+[ \t\r]*\n")
        self._lines = [first_line]
        self._unfinished: list[str] = []

    def take(self, text: str) -> str:
        """Returns what follows the block."""
        start = 0
        while end := text.find("\n", start) + 1:
            self._lines.append("".join(self._unfinished) + text[start:end])
            self._unfinished, start = [], end
            if self._closing.fullmatch(self._lines[-1]):
                self.is_closed = True
                return text[end:]
        self._unfinished.append(text[start:])
        return ""

    def text(self) -> str:
        return "".join(self._lines + self._unfinished)


class Splitter:
    """The pieces, joined, are exactly the text that was fed."""

    def __init__(self) -> None:
        self._text = ""
        self._queued = 0
        self._block: _CodeBlock | None = None

    def feed(self, text: str) -> list[str]:
        """The pieces that this text completes."""
        self._text += text
        return self._take(ended=False)

    @property
    def likely_piece(self) -> str:
        """The text that is held back only because the space after it has not arrived, if there is such."""
        spaced = self._text + " "
        return self._text if _first_piece(spaced, self._queued < OPENING_CHARACTERS, False) == len(spaced) else ""

    def flush(self) -> list[str]:
        """All that is left, at the end of a reply or before a tool call. What follows is a new opening."""
        pieces = self._take(ended=True)
        rest = self._block.text() if self._block else self._text
        self._text, self._queued, self._block = "", 0, None
        return [*pieces, rest] if rest else pieces

    def _take(self, ended: bool) -> list[str]:
        pieces: list[str] = []
        while True:
            if not self._block and (fence := _FENCE.match(self._text, 0, LONGEST_CHARACTERS)):
                self._block, self._text = _CodeBlock(fence[0], fence[1]), self._text[fence.end() :]
            if self._block:
                self._text = self._block.take(self._text)
                if not self._block.is_closed:
                    return pieces
                piece, self._block = self._block.text(), None
            elif length := _first_piece(self._text, self._queued < OPENING_CHARACTERS, ended):
                piece, self._text = self._text[:length], self._text[length:]
            else:
                return pieces
            pieces.append(piece)
            self._queued += len(piece.strip())


def _first_piece(text: str, opening: bool, ended: bool) -> int:
    """Its length, or 0 if it is not over yet."""
    for gap in _GAP.finditer(text, 0, LONGEST_CHARACTERS):
        before = text[: gap.start()]
        if not before.strip():
            continue
        after = text[gap.end() : gap.end() + LONGEST_CHARACTERS]
        after += "\n" if ended or len(after) == LONGEST_CHARACTERS else ""
        try:
            if gap[0] in "\n。！？" or _ends_a_piece(before, after, opening):
                return gap.end()
        except _TooSoon:
            return 0
    return LONGEST_CHARACTERS if len(text) >= LONGEST_CHARACTERS else 0


def _ends_a_piece(before: str, after: str, opening: bool) -> bool:
    if before.lstrip().startswith(("```", "~~~", "|")):
        return False
    if len(before) >= BREATHLESS_CHARACTERS:
        return True
    if before[-1].isspace() or _is_open(before, "[]", "«»") or before.count("`") % 2:
        return False
    if _ends_a_sentence(before, after):
        return True
    return (opening or len(before) >= RUN_ON_CHARACTERS) and not _is_open(before, "()") and _breathes(before, after)


def _is_open(text: str, *pairs: str) -> bool:
    return any(text.rfind(opener) > text.rfind(closer) for opener, closer in (tuple(pair) for pair in pairs))


def _ends_a_sentence(before: str, after: str) -> bool:
    written = before.split()[-1]
    word = written.rstrip(_CLOSERS).lstrip("\"'“‘([*_")
    if written == "»":
        return before[:-1].rstrip().endswith((".", "!", "?")) and not _next_letter(after).islower()
    if not word.endswith(tuple(".!?…।؟")) or _NEVER_LAST.fullmatch(word) or _LIST_NUMBER.search(before):
        return False
    if _ORDINAL.search(before):
        return False
    if _MAYBE_LAST.fullmatch(word) or written.endswith(('?"', '!"', "?”", "!”")):
        letter = _next_letter(after)
        return not (letter.islower() or letter.isdigit())
    return True


def _breathes(before: str, after: str) -> bool:
    """Whether a speaker could take a breath here, inside a sentence."""
    words = before.split()
    last = words[-1].rstrip(_CLOSERS)
    if not any(letter.isalpha() for letter in before):
        return False
    if last.endswith((",", ";", ":", "—", "–", "…", "...")) or last in ("-", "--"):
        if last in ("-", "–") and len(words) > 1 and (len(words[-2]) == 1 or any(map(str.isdigit, words[-2]))):
            return False  # It may be a minus or a range.
        within_figures = before.rstrip(",;:—–- ")[-1:].isdigit() and _next_letter(after).isdigit()
        return not within_figures and not _starts_with_a_tag(after)
    if len(words) < WORDS_IN_A_BREATH or not last[-1:].isalnum() or _CLINGS_TO_THE_NEXT.fullmatch(last):
        return False
    following = _next_word(after)
    if _OPENS_A_CLAUSE.fullmatch(following):
        return True
    if not _OPENS_A_PHRASE.fullmatch(following) or _BETWEEN & set(words[-4:]):
        return False
    # A phrase of two words ("and pepper.") is over before a cut would gain anything.
    rest = after[len(following) :]
    second = _next_word(rest[1:]) if rest[0] == " " else ""
    return second.isalnum() and not (last[-1].isdigit() and second[0].isdigit())


def _starts_with_a_tag(after: str) -> bool:
    """As in "Good morning, sir", said in one go. Most words differ from every tag at once, and cost no wait."""
    start = re.split(r"[^\w']", after, maxsplit=1)[0]
    if start == after and any(tag.startswith(start) for tag in _TAGS):
        raise _TooSoon
    return start in _TAGS


def _next_letter(after: str) -> str:
    if not (rest := after.lstrip(" ")):
        raise _TooSoon
    return rest[0]


def _next_word(after: str) -> str:
    if gap := _GAP.search(after):
        return after[: gap.start()]
    raise _TooSoon
