"""From a model's tokens to the outlet's clauses."""

import re

from jarvis.brain.phrases import phrase
from jarvis.core.turn import Outlet
from jarvis.speech.clauses import Splitter

_BLOCK_LINE = re.compile(r"\s*(?:```|~~~|[>|]|(?:#{1,6}|[-*+]|\d+[.)]) )|[^|\n]{1,40} \| ")


class ReplyWriter:
    def __init__(self, outlet: Outlet, language: str = "en") -> None:
        self.language = language
        self.has_answered = False
        self._outlet = outlet
        self._splitter = Splitter()
        self._last = ""
        self._needs_space = False
        self._message = ""
        """What has gone out of the model's current message."""
        self._before_break = ""

    @property
    def has_asked(self) -> bool:
        return self._last.rstrip().endswith("?")

    def begin(self) -> None:
        self._message = self._before_break = ""
        self._needs_space = True

    def hear(self, text: str) -> None:
        self._pass_on(self._splitter.feed(text))
        if not self._last and (opening := self._splitter.likely_piece):
            self._outlet.foresee(opening)

    def flush(self) -> None:
        self._pass_on(self._splitter.flush())
        self._needs_space = True

    def break_off(self) -> str:
        self._splitter = Splitter()
        self._before_break, self._needs_space = self._message, True
        return self._message.strip()

    def announce(self, which: str) -> bool:
        self.remark(phrase(which, self.language))
        self._outlet.commit()  # A guess that is dropped has told nobody.
        return True

    def remark(self, sentence: str) -> None:
        """A sentence of Jarvis's own, apart from the model's."""
        self._needs_space = True
        self._say(sentence, is_own=True)
        self._needs_space = True

    def _pass_on(self, clauses: list[str]) -> None:
        for clause in clauses:
            # A brain that takes over in mid-reply may well start again from the top.
            if (self._before_break and clause.strip() in self._before_break) or not (clause.strip() or self._last):
                continue
            self._message += clause
            self.has_answered |= bool(clause.strip())
            self._say(clause)

    def _say(self, clause: str, is_own: bool = False) -> None:
        gap = ""
        if self._needs_space and self._last:
            gap = " " if self._last[-1].strip() and clause[:1].strip() else ""
            # A table, a list or code is only one if it has lines of its own.
            edges = (self._last.rstrip().rpartition("\n")[2], clause.lstrip())
            gap = "\n\n" if not is_own and any(map(_BLOCK_LINE.match, edges)) else gap
        self._last, self._needs_space = clause, False
        self._outlet.say(gap + clause)
