"""The words of an item: where one ends and the next begins, and whether it is something to buy or something to do."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from jarvis import languages
from jarvis.languages.spelling import singular
from jarvis.memory.matching import key_words, plain_words
from jarvis.times.numbers import numbers
from jarvis.times.words import Words, split

LONGEST_THING_WORDS = 4
"""Off the shopping list, anything longer around an "and" is more likely one item."""


def parts(text: str, language: str, *, is_shopping: bool, has_titles: bool = False) -> list[str]:
    """ "And" parts goods and whole tasks, but not a title, a quantity, or "call Mum and Dad"."""
    found = [each for part in _between_joints(text, language) for each in _unpaused(part, language)]
    if is_task(text, language) and not is_shopping:
        are_several = all(is_task(part, language) for part in found)
    else:
        is_a_series = "," in text and languages.words(language, "lists.and") in split(text)
        are_things = not has_titles and all(len(part.split()) <= LONGEST_THING_WORDS for part in found)
        are_several = is_shopping or is_a_series or (are_things and not all(part[0].isupper() for part in found))
    padding = languages.words(language, "lists.padding")
    return [*dict.fromkeys(re.sub(padding, "", part) or part for part in (found if are_several else [text]))]


def bare(text: str, language: str) -> str:
    """Without "the" or "some" in front."""
    return re.sub(languages.words(language, "lists.article"), "", text) or text


def is_task(text: str, language: str) -> bool:
    words = plain_words(text)
    return len(words) > 1 and words[0] in _table("verbs", language, as_nouns=False) and not is_goods(text, language)


def is_goods(text: str, language: str) -> bool:
    """Whether it is something that a household buys, with one word at most that he doesn't know."""
    words = _nouns(text, language)
    telling = [word for word in words if not _only_describes(word, language)]
    unknown = [word for word in telling if word not in _table("goods", language)]
    head = telling[-1 if languages.words(language, "lists.noun_is_last") else 0] if telling else ""
    is_a_clause = _table("clause_words", language) & {*words} or _table("verbs", language) & {*unknown}
    return head in _table("goods", language) and len(unknown) <= 1 and not is_a_clause


def is_the_same(said: str, task: str, language: str, *, loosely: bool) -> bool:
    """Of a task that holds the words said: "two litres of milk" is milk, and "coconut milk" may not be.

    `loosely`, a few words will do for anything but goods: "dentist" for "call the dentist".
    """
    own = _nouns(said, language)
    others = (word for word in _nouns(task, language) if word not in own and word not in _table("buying", language))
    return all(_only_describes(word, language) for word in others) or (loosely and not is_goods(task, language))


def begins_in_the_past(text: str, language: str) -> bool:
    first = next(iter(plain_words(text)), "")
    pasts, ending = (languages.words(language, f"lists.{name}") for name in ("pasts", "past_ending"))
    return first in pasts or bool(re.search(ending, first))


def is_in_the_past(said: str, task: str, language: str) -> bool:
    """ "Paid the rent", for "pay rent", of words that `begins_in_the_past`."""
    (done, *what), (verb, *its) = (key_words(text, language) or [""] for text in (said, task))
    is_regular = done != verb and re.fullmatch(re.escape(verb[:-1]) + r"\w{0,4}", done)
    return bool(what and what == its and (is_regular or languages.words(language, "lists.pasts").get(done) == verb))


def goods(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """Reads a run of words that can only be shopping."""
    known, has_goods = _table("goods", words.language), False
    if words[start] == languages.words(words.language, "lists.and"):
        return
    for place in range(start, len(words.words)):
        word = singular(words[place], words.language)
        if word not in known and not _only_describes(word, words.language):
            return
        if has_goods := has_goods or word in known:
            yield place + 1, None


def _between_joints(text: str, language: str) -> list[str]:
    pairs, joint, remark = (languages.words(language, f"lists.{name}") for name in ("pairs", "joint", "remark"))
    marks = re.finditer(rf"(?i)\b(?:{'|'.join(pairs)})\b|\(.*?\)|(?P<joint>{joint})", text)
    joints = [mark.span() for mark in marks if mark["joint"]]
    found, start = [], 0
    for (end, after), (stop, _) in pairwise([*joints, (len(text), 0)]):
        # "Red and green peppers", "one and a half kilos", "eggs, large" and "rolls, for the party" are one each.
        is_last_or_set_off = stop == len(text) or text[end:after].strip() == ","
        says_more = is_last_or_set_off and is_only_description(text[after:stop], language)
        if not (says_more or re.match(remark, text[after:]) or is_only_description(text[start:end], language)):
            found.append(text[start:end])
            start = after
    return [part.strip() for part in (*found, text[start:]) if part.strip()] or [text]


def _unpaused(part: str, language: str) -> list[str]:
    """ "Milk eggs", which was said with no pause to hear."""
    pieces = re.split(languages.words(language, "lists.between_goods"), part)
    staples = _table("staples", language)
    are_goods = all(is_goods(piece, language) for piece in pieces)
    return (
        pieces if are_goods and all(not staples or {*_nouns(each, language)} <= staples for each in pieces) else [part]
    )


def is_only_description(text: str, language: str) -> bool:
    words = _nouns(text, language)
    return all(_only_describes(word, language) and word not in _table("goods", language) for word in words)


def _only_describes(word: str, language: str) -> bool:
    is_a_number = word[0].isdigit() or any(numbers(Words([word], language), 0))
    return is_a_number or word in _table("describing", language)


def _nouns(text: str, language: str) -> list[str]:
    return [singular(word, language) for word in plain_words(text)]


@cache
def _table(name: str, language: str, *, as_nouns: bool = True) -> frozenset[str]:
    written = languages.words(language, f"lists.{name}")
    return frozenset(_nouns(written, language) if as_nouns else plain_words(written))
