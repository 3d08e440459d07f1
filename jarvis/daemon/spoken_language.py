"""What the exchange needs to know about words, in whichever of the household's languages they are."""

from dataclasses import dataclass
from typing import Literal

from jarvis import languages
from jarvis.core.messages import Dictated
from jarvis.languages.grammar import Verdict
from jarvis.languages.likelihood import likeliest_first
from jarvis.speech import completeness, dictated
from jarvis.speech.clauses import Splitter

_MOST_PATIENT_FIRST: tuple[Verdict, ...] = ("unfinished", "complete", "unsure")


@dataclass(frozen=True)
class SpokenLanguage:
    """A language's rules seldom fit another's words, so each language is simply asked."""

    codes: tuple[str, ...]

    def judge(self, text: str) -> Verdict:
        if self.interjection(text) == "stop":
            return "complete"
        return min((completeness.judge(text, code) for code in self.codes), key=_MOST_PATIENT_FIRST.index)

    def continues(self, first: str, second: str) -> bool:
        with_rules = [code for code in self.codes if code in languages.known()] or self.codes
        return all(completeness.continues(first, second, code) for code in with_rules)

    def join(self, first: str, second: str) -> str:
        return completeness.join(first, second, self.codes[0])

    def interjection(self, text: str) -> Literal["stop", "backchannel"] | None:
        kinds = {completeness.interjection(text, code) for code in self.codes}
        return "stop" if "stop" in kinds else "backchannel" if "backchannel" in kinds else None

    def answers_a_ring(self, text: str) -> bool:
        return any(completeness.answers_a_ring(text, code) for code in self.codes)

    def more_rings(self, count: int, language: str) -> str:
        return languages.say(language or self.codes[0], "rings.more", count=count)

    def clauses(self, text: str) -> tuple[str, ...]:
        splitter = Splitter()
        return (*splitter.feed(text), *splitter.flush())

    def opens_dictation(self, text: str) -> str | None:
        openings = (dictated.opening(text, code) for code in self.codes)
        return next((words for words in openings if words is not None), None)

    def dictated(self, phrase: str, before: Dictated) -> Dictated:
        """In the language of the text so far, unless the phrase is wholly a command in another."""
        codes = likeliest_first(f"{before.typed} {phrase}", self.codes)
        ways = [dictated.write(phrase, before, code) for code in codes]
        return next((way for way in ways if way.is_last or not any(map(str.isalnum, way.keys))), ways[0])
