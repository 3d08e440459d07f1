"""Items that were said with no pause to hear: "two loaves of bread a dozen eggs", "maple syrup blueberries"."""

import re
from collections.abc import Iterator

from jarvis import languages
from jarvis.memory.matching import plain_words
from jarvis.skills.lists import vocabulary
from jarvis.skills.lists.vocabulary import counts, only_describes, table

LONGEST_ITEM_NOUNS = 3
"""Not counting names, or words that describe or qualify. More, with goods among them, may be several items."""

_NOUNS = "goods things kinds"
_WORD = re.compile(r"\(.*?\)|(?:qu|[dl])['’]|[^\s(]*\w[^\s(]*", re.IGNORECASE)


class Run:
    """Words with no comma or "and" between them. One that `is_followed` by an "and" is likelier to hold several."""

    def __init__(self, text: str, language: str, *, is_followed: bool = False) -> None:
        found = [word for word in _WORD.finditer(text) if plain_words(word[0])]
        self._text, self._language, self._is_followed = text, language, is_followed
        self._starts = [word.start() for word in found]
        self._said = [plain_words(word[0])[-1] for word in found]
        # "Nora's", "six-pack" and "(large)" are each one word, which no table has.
        self._words = [" ".join(vocabulary.nouns(word[0], language)) + "(" * (word[0][0] == "(") for word in found]
        self._noun_is_last = languages.words(language, "goods.noun_is_last")

    def things(self) -> list[str]:
        cuts = [0]
        for at in range(1, len(self._words)):
            if self._may_end(cuts[-1], at) and (self._is_a_new_amount(cuts[-1], at) or self._is_a_new_noun(at)):
                cuts.append(at)
        return [*self._cut(cuts)]

    def tasks(self) -> list[str]:
        """ "Call the plumber clean the oven", but not "help the kids clean the oven"."""
        verbs, leading, determiners = (
            table(name, self._language, as_nouns=False) for name in ("verbs", "leading_verbs", "determiners")
        )
        cuts, said = [0], self._said
        for at in range(2, len(said) - 2):
            is_alone = said[cuts[-1]] not in leading and self._may_end(cuts[-1] + 1, at)
            if is_alone and said[at] in verbs and said[at + 1] in determiners and self._has_no_clause(cuts[-1], at):
                cuts.append(at)
        return [*self._cut(cuts)]

    def may_be_several(self) -> bool:
        """Of what `things` left whole: too many nouns for one item, or goods that a word he doesn't know follows."""
        if not self._has_no_clause(0, len(self._words)):
            return False
        telling = [at for at, word in enumerate(self._words) if self._tells(word) and not self._is(at, "qualifiers")]
        unknown = [at for at in telling if not self._is(at, _NOUNS)]
        nouns = {self._words[at] for at in telling if not self._text[self._starts[at]].isupper()}
        if len(nouns) > LONGEST_ITEM_NOUNS and unknown:
            return len(unknown) < len(telling) or self._is_followed
        plural = languages.words(self._language, "goods.plural_ending")
        are_closed = (at for at in unknown if self._is(at + 1, "goods") and re.search(plural, self._said[at]))
        if (
            self._is_followed
            and self._noun_is_last
            and any(self._text[self._starts[at]].islower() for at in are_closed)
        ):
            return True  # "Rashers sausages and eggs".
        inner = (at for at in unknown if at - 1 in telling and self._is(at - 1, "goods things"))
        return self._is_followed and len(telling) == LONGEST_ITEM_NOUNS and any(at + 1 in telling for at in inner)

    def _may_end(self, start: int, at: int) -> bool:
        """Whether the words from `start` up to `at` could be a whole item."""
        is_open = self._is(at - 1, "links clause_words") or self._counts(at - 1)
        is_open = is_open or (
            self._noun_is_last and self._is(at - 1, "describing qualifiers") and not self._is_noun(at - 1)
        )
        return not is_open and any(map(self._tells, self._words[start:at]))

    def _is_a_new_amount(self, start: int, at: int) -> bool:
        """Not the "de" of « pommes de terre », the 5 of "chinese 5 spice", or the "the" of "Winnie the Pooh"."""
        noun = self._next_noun(at)
        is_an_article = not self._is(at, "bare_links") or self._is(at + 1, "determiners")
        if not (self._counts(at) and is_an_article) or noun is None:
            return False
        if vocabulary.is_a_compound(self._words[at - 1], self._words[noun], self._language) and not self._noun_is_last:
            return False
        has_goods = any(self._is(place, _NOUNS) for place in range(start, at)) and self._has_no_clause(start, at)
        is_goods = self._is(noun, _NOUNS) or (self._noun_is_last and self._is(noun + 1, _NOUNS))
        is_alike = self._counts(start) and self._has_no_clause(start, at)
        return (has_goods and is_goods) or (self._is_followed and (has_goods or is_goods or is_alike))

    def _is_a_new_noun(self, at: int) -> bool:
        """Not the second of "peanut butter", "apple juice" or "tea bags"."""
        before, noun = self._last_noun(at), self._next_noun(at) if self._noun_is_last else at
        if before is None or noun is None or self._is(at, "links clause_words") or self._counts(at):
            return False
        head, kind = (at, before) if self._noun_is_last else (before, at)
        is_plural = bool(re.search(languages.words(self._language, "goods.plural_ending"), self._said[kind]))
        if vocabulary.is_a_compound(self._words[at - 1], self._words[at], self._language):
            return is_plural and self._noun_is_last  # "Oat milk" is one, and "oats milk" two.
        if not self._is_noun(noun):  # "Bananas gochujang", but not "milk frother".
            is_closed = is_plural or (self._is(before, "staples") and self._is_noun(noun + 1))
            return self._noun_is_last and self._is_followed and is_closed
        if noun - before > 1 or not self._tells(self._words[noun]):
            return noun - before > 1
        is_a_series = self._is_followed or sum(self._is(place, "goods") for place in range(len(self._words))) > 2
        is_a_kind = self._is(kind, "qualifiers") or self._is(head, "kinds")
        return is_plural or self._is(kind, "staples") or (is_a_series and not is_a_kind)

    def _last_noun(self, stop: int) -> int | None:
        """The known noun that the words before `stop` end with. In « lait entier », an adjective follows it."""
        at = stop - 1
        while not self._noun_is_last and at and self._is(at, "describing qualifiers") and not self._is_noun(at):
            at -= 1
        return at if self._is_noun(at) else None

    def _next_noun(self, start: int) -> int | None:
        """Past the words that count, measure or qualify it."""
        for at in range(start, len(self._words)):
            if self._is(at, "clause_words"):
                return None
            leads_on = self._is(at + 1, "links") and not self._tells(self._words[at])
            qualifies = self._noun_is_last and self._is(at, "qualifiers") and self._is(at + 1, f"{_NOUNS} qualifiers")
            is_a_noun = self._is_noun(at) or (self._tells(self._words[at]) and not self._is(at, "links"))
            if is_a_noun and not (leads_on or qualifies):
                return at
        return None

    def _is(self, at: int, tables: str) -> bool:
        return 0 <= at < len(self._words) and self._words[at] in table(tables, self._language)

    def _is_noun(self, at: int) -> bool:
        return self._is(at, _NOUNS)

    def _counts(self, at: int) -> bool:
        return counts(self._words[at], self._language)

    def _tells(self, word: str) -> bool:
        return not (only_describes(word, self._language) or counts(word, self._language) or word.endswith("("))

    def _has_no_clause(self, start: int, stop: int) -> bool:
        return not any(self._is(at, "clause_words") for at in range(start, stop))

    def _cut(self, places: list[int]) -> Iterator[str]:
        starts = [0, *(self._starts[at] for at in places[1:])]
        return (self._text[start:stop].strip() for start, stop in zip(starts, [*starts[1:], None], strict=True))
