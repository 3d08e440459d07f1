"""What Jarvis knows about his owner: one fact a line in memory/MEMORY.md, under headings that are its category."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.languages.spelling import fold
from jarvis.memory.corrections import seems_to_replace
from jarvis.memory.markdown import end_of_front_matter
from jarvis.memory.matching import key_words, plain_words
from jarvis.memory.naming import Choice, NoMatch, WhichOne, matches
from jarvis.memory.recall import Recall
from jarvis.memory.sheet import Sheet, Watcher, checked_line, editing
from jarvis.memory.versions import StaleEdit, check_version, version_of

LIMIT_BYTES = 16 * files.MEGABYTE
LONGEST_FACT = 1000
GENERAL = "general"

_HEADER = ("# Memory", "", "<!-- facts v1 -->")
_HEADING = re.compile(r"(#{1,6})(?:\s+|(?<=##))(.*)")
_BULLET = re.compile(r"^(?:[-*+•–]|\d+[.)])\s+")
_SAVED = re.compile(r"(.*)<!--\s*(\d{4}-\d\d-\d\d)\s*-->(.*)")
_LAYOUT = " \t-*+_=•`|"


@dataclass(frozen=True)
class Fact:
    content: str
    category: str = GENERAL
    saved: date | None = None

    @property
    def id(self) -> str:
        """Comes from the words, so it needs no place in the file and outlasts any edit of other lines."""
        return "m" + hashlib.blake2s(self.content.encode(errors="replace"), digest_size=5).hexdigest()

    @property
    def version(self) -> str:
        return version_of(self.content, self.category)


class AlreadyKnown(JarvisError):
    """An edit would make one memory the same as another."""


class Facts:
    """Wherever a fact is wanted, its id or some of its words will do."""

    def __init__(self, home: Home, watcher: Watcher | None = None, language: str = "en") -> None:
        self._language = language
        self.path = home.memory / "MEMORY.md"
        self._watcher = watcher
        self._recall = Recall(home, self.path, self._lines, lambda line: _fact(line).content)

    def recall(self, query: str, limit: int = 5) -> list[Fact]:
        """The best first, by keywords and, where the model is installed, by meaning."""
        return [_fact(line, category) for line, category in self._recall.search(query, limit, self._language)]

    def list(self, limit: int | None = None, category: str = "") -> list[Fact]:
        """The newest first. A line written by hand has no date, and counts as old."""
        facts = _facts(Sheet(self.path, LIMIT_BYTES)).values()
        wanted = [fact for fact in facts if not category or plain_words(fact.category) == plain_words(category)]
        return sorted(wanted, key=lambda fact: fact.saved or date.min)[::-1][:limit]

    def find(self, wanted: str) -> Fact:
        """The one that a change would take. Nothing is saved."""
        return _take_out(Sheet(self.path, LIMIT_BYTES), wanted, self._language)

    def holding(self, clues: Sequence[str]) -> Sequence[Fact]:
        """Those with any of these pieces of folded words."""
        lines = self._lines().items()
        return [_fact(line, heading) for line, heading in lines if any(map(fold(line).__contains__, clues))]

    def reindex(self) -> None:
        """Does ahead of time what the next recall would have to. Loads the model only if there is work for it."""
        self._recall.catch_up()

    def purge_index(self) -> None:
        self._recall.purge()

    def add(self, content: str, category: str = "", today: date | None = None) -> Fact:
        """A fact that is known already is returned as it is."""
        content, category = _checked(content, category)
        with editing(self.path, LIMIT_BYTES, self._watcher) as sheet:
            new = Fact(content, category or GENERAL, today or date.today())
            return _same_fact(content, sheet) or _insert(sheet, new)

    def seemingly_replaced_by(self, content: str) -> Fact | None:
        """The newest fact that this one may be a correction of."""
        sheet, words = Sheet(self.path, LIMIT_BYTES), set(key_words(content, self._language))
        if _same_fact(content, sheet):
            return None
        lines = [(line, category) for _, line, category in _fact_lines(sheet.lines)]
        related = (_fact(*each) for each in lines if not words.isdisjoint(plain_words(each[0])))
        replaced = [fact for fact in related if seems_to_replace(content, fact.content, self._language)]
        return max(reversed(replaced), key=lambda fact: fact.saved or date.min, default=None)

    def correct(self, wanted: str, content: str, category: str = "", today: date | None = None) -> tuple[Fact, Fact]:
        """Takes the old fact out, and returns it with the new one, which may be known already."""
        content, category = _checked(content, category)
        with editing(self.path, LIMIT_BYTES, self._watcher) as sheet:
            old = _take_out(sheet, wanted, self._language)
            new = Fact(content, category or old.category, today or date.today())
            return old, _same_fact(content, sheet) or _insert(sheet, new)

    def update(self, wanted: str, content: str, category: str | None = None, version: str | None = None) -> Fact:
        """An edit of one memory, which keeps its place and date, and never merges it with another."""
        content, category = _checked(content, category or "")
        with editing(self.path, LIMIT_BYTES, self._watcher) as sheet:
            old = _take_out(sheet, wanted, self._language, version)
            if other := _same_fact(content, sheet):
                raise AlreadyKnown(f'Another memory already says "{other.content}": delete this one, or reword it.')
            new = Fact(content, category or old.category, old.saved or date.today())
            return _insert(sheet, new, sheet.steps[-1].place if new.category == old.category else None)

    def delete(self, wanted: str, version: str | None = None) -> Fact:
        with editing(self.path, LIMIT_BYTES, self._watcher) as sheet:
            return _take_out(sheet, wanted, self._language, version)

    def _lines(self) -> dict[str, str]:
        return {line: category for _, line, category in _fact_lines(Sheet(self.path, LIMIT_BYTES).lines)}


def _fact_lines(lines: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    """Every line that says something, with its place and category. Kept cheap: recall runs it after each edit."""
    category, in_comment, start = GENERAL, False, end_of_front_matter(lines)
    for place, line in enumerate(map(str.strip, lines[start:]), start):
        if in_comment or line.startswith("<!--"):
            in_comment = "-->" not in line and not _HEADING.fullmatch(line)
        if line.startswith("#") and (name := _category(line)):
            category = name
        elif not in_comment and line.strip(_LAYOUT) and not _closes_comment(line):
            yield place, line, category


def _closes_comment(line: str) -> bool:
    return line.startswith("<!--") or (line.endswith("-->") and "<!--" not in line)


def _category(line: str) -> str | None:
    if not (heading := _HEADING.fullmatch(line.strip())):
        return None
    name = heading[2].strip("#:*_ ").lower()
    return name if name and heading[1] != "#" else GENERAL


def _fact(line: str, category: str = GENERAL) -> Fact:
    saved = None
    if dated := _SAVED.fullmatch(line):
        line = f"{dated[1]} {dated[3]}"
        with suppress(ValueError):
            saved = date.fromisoformat(dated[2])
    return Fact(" ".join(_BULLET.sub("", line).split()), category, saved)


def _facts(sheet: Sheet) -> dict[int, Fact]:
    return {place: _fact(line, category) for place, line, category in _fact_lines(sheet.lines)}


def _gist(content: str) -> list[str]:
    """Ignores case and punctuation, but not symbols: C++ is not C#."""
    words = (word.strip('.,;:!?"“”') for word in content.casefold().replace("’", "'").split())
    return [word for word in words if word]


def _same_fact(content: str, sheet: Sheet) -> Fact | None:
    gist = _gist(content)
    clue = max(re.findall(r"\w+", content.casefold()), key=len, default="")
    likely = (_fact(line, category) for _, line, category in _fact_lines(sheet.lines) if clue in line.casefold())
    return next((fact for fact in likely if _gist(fact.content) == gist), None)


def _checked(content: str, category: str) -> tuple[str, str]:
    category = checked_line(category, "A category", 40).lower().strip("#: ") if category.strip() else ""
    return checked_line(content, "A memory", LONGEST_FACT), category


def _insert(sheet: Sheet, fact: Fact, place: int | None = None) -> Fact:
    place = _end_of_section(sheet, fact.category) if place is None else place
    sheet.insert(place, f"- {fact.content} <!-- {fact.saved} -->")
    return fact


def _take_out(sheet: Sheet, wanted: str, language: str, version: str | None = None) -> Fact:
    """Removes every line of one fact, which hand edits may have doubled."""
    facts, wanted = _facts(sheet), checked_line(wanted, "The memory to change", LONGEST_FACT)
    if re.fullmatch(r"m[0-9a-f]{10}", wanted):
        places, sure = [place for place, fact in facts.items() if fact.id == wanted], True
    else:
        places, sure = matches(wanted, [*facts], lambda place: facts[place].content, language)
    if not places:
        # An id comes from the words, so one that was edited elsewhere is simply gone.
        raise StaleEdit("memory") if version else NoMatch(f'No memory matches "{wanted[:80]}". Which one do you mean?')
    if len(choices := [*dict.fromkeys(Choice(facts[at].content, facts[at].id) for at in places)]) > 1 or not sure:
        raise WhichOne(choices)
    check_version("memory", version, *(facts[place].version for place in places))
    for place in reversed(places):
        sheet.remove(place)
    return facts[places[0]]


def _end_of_section(sheet: Sheet, category: str) -> int:
    lines = sheet.lines
    if not lines:
        lines += _HEADER
    if places := [place for place, _, found in _fact_lines(lines) if found == category]:
        return places[-1] + 1
    for place, line in enumerate(lines):
        if line.startswith("##") and _category(line) == category:
            return place + 1
    lines += ["", f"## {category.capitalize()}"]
    return len(lines)
