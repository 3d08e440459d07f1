"""The words of an item: where one ends and the next begins, and whether it is something to buy or something to do."""

import re
from collections.abc import Iterator
from itertools import pairwise

from jarvis import languages
from jarvis.languages.spelling import pair_pattern, singular
from jarvis.memory.matching import key_words, plain_words
from jarvis.skills.lists import vocabulary
from jarvis.skills.lists.runs import Run
from jarvis.skills.lists.vocabulary import nouns, only_describes, table
from jarvis.times.numbers import counts
from jarvis.times.words import Words, split

LONGEST_THING_WORDS = 4
"""Off the shopping list, anything longer around an "and" is more likely one item."""


def parts(text: str, language: str, *, is_shopping: bool, has_titles: bool = False) -> list[str]:
    """ "And" parts goods and whole tasks, but not a title, a quantity, or "call Mum and Dad"."""
    found = _between_joints(text, language)
    if not has_titles:
        # With commas, the speaker's pauses were heard.
        followed = 0 if "," in text else len(found) - 1
        runs = (
            _unpaused(part, language, is_shopping=is_shopping, is_followed=at < followed)
            for at, part in enumerate(found)
        )
        found = [each for run in runs for each in run]
    if is_task(text, language) and not is_shopping:
        are_several = all(is_task(part, language) for part in found)
    else:
        is_a_series = "," in text and languages.words(language, "lists.and") in split(text)
        are_things = not has_titles and all(_is_a_thing(part, language) for part in found)
        are_names = all(part[0].isupper() for part in found) and not languages.words(language, "goods.has_capitals")
        are_several = is_shopping or is_a_series or (are_things and not are_names)
    padding = languages.words(language, "lists.padding")
    return [*dict.fromkeys(re.sub(padding, "", part) or part for part in (found if are_several else [text]))]


def _is_a_thing(text: str, language: str) -> bool:
    """Its quantity is no part of its length: "a box of one inch screws"."""
    words = Words(text.lower().split(), language)
    measured = (end for at in range(LONGEST_THING_WORDS) for end in words.past("common.measures", at))
    return len(words.words) - next(measured, 0) <= LONGEST_THING_WORDS


def run_together(found: list[str], language: str) -> str:
    """The first of those `parts` that may still be several."""
    things = (Run(part, language, is_followed=at < len(found) - 1) for at, part in enumerate(found))
    unsure = (part for part, run in zip(found, things, strict=True) if run.may_be_several())
    return next((part for part in unsure if not is_task(part, language)), "")


def with_quantity(task: str, quantity: str, language: str) -> str:
    """ "Four" keeps the tins of "three tins of tomatoes", and "two jars" takes their place."""
    task, last = bare(task, language), nouns(quantity, language)[-1]
    spans = [*re.finditer(r"(?i)\b[dl]['’]|\S+", task)]
    words = [(nouns(span[0], language) or ["-"])[0] for span in spans]
    is_a_measure = not vocabulary.counts(last, language)
    start = 0
    for at, word in enumerate(words[:-1]):
        is_a_link = word in table("links", language)
        if (at == start and (is_a_link or vocabulary.counts(word, language))) or (is_a_measure and is_a_link):
            start = at + 1
        elif not only_describes(word, language):
            break
    name = task[spans[start].start() :]
    if vocabulary.is_a_number(last, language) or last in table("bare_counts", language):
        return f"{quantity} {name}"
    links = languages.words(language, "goods.of").items()
    return f"{quantity} {next(link for begins, link in links if re.match(begins, name, re.IGNORECASE))}{name}"


def in_place_of(task: str, new: str, language: str) -> str:
    """ "Beef" for "two pounds of turkey" is two pounds too, unless it has a quantity of its own."""
    said, ends = task.split(), {end for end, _ in quantity(Words(split(task), language), 0)}
    amounts = [amount for at in range(1, len(said)) if len(split(amount := " ".join(said[:at]))) in ends]
    if not amounts or is_task(new, language) or any(counts(Words(split(new), language), 0)):
        return new
    is_plural = any(singular(word, language) != word for word in plain_words(bare(new, language)))
    is_a_count = vocabulary.counts(nouns(amounts[-1], language)[-1], language)
    return new if is_a_count and not is_plural else with_quantity(new, amounts[-1], language)


def bare(text: str, language: str) -> str:
    """Without "the" or "some" in front."""
    return re.sub(languages.words(language, "lists.article"), "", text) or text


def is_task(text: str, language: str) -> bool:
    words = _verb_first(plain_words(text), language)
    if len(words) < 2 or words[0] not in table("verbs", language, as_nouns=False):
        return False
    is_a_thing = is_goods(text, language) or singular(words[0], language) in table("things", language)
    return words[1] in table("determiners", language, as_nouns=False) or not is_a_thing


def is_goods(text: str, language: str) -> bool:
    """Whether it is something that a household buys, with one word at most that he doesn't know."""
    words = nouns(text, language)
    telling = [word for word in words if not only_describes(word, language)]
    unknown = [word for word in telling if word not in table("goods qualifiers", language)]
    head = vocabulary.noun_first(telling[0], telling[-1], language)[0] if telling else ""
    is_known = head in table("goods", language) or any(_is_one_product(*pair, language) for pair in pairwise(words))
    is_a_clause = table("clause_words", language) & {*words} or table("verbs", language) & {*unknown}
    return is_known and len(unknown) <= 1 and not is_a_clause


def _is_one_product(first: str, second: str, language: str) -> bool:
    """ "Bin bags", "fish fingers", "hot dogs"."""
    noun, kind = vocabulary.noun_first(first, second, language)
    is_a_kind = noun in table("kinds", language) and kind in table("goods qualifiers", language)
    return is_a_kind or vocabulary.is_a_compound(first, second, language)


def begins_a_clause(text: str, language: str) -> bool:
    """As what follows "I need" does in "I need to go"."""
    return any(word in table("clause_words", language) for word in nouns(text, language)[:1])


def is_the_same(said: str, task: str, language: str, *, loosely: bool) -> bool:
    """Of a task that holds the words said: "two litres of milk" is milk, and "coconut milk" may not be.

    `loosely`, a few words will do for anything but goods: "dentist" for "call the dentist".
    """
    own = nouns(said, language)
    others = (word for word in nouns(task, language) if word not in own and word not in table("buying", language))
    return all(only_describes(word, language) for word in others) or (loosely and not is_goods(task, language))


def begins_in_the_past(text: str, language: str) -> bool:
    first = next(iter(_verb_first(plain_words(text), language)), "")
    pasts, ending = (languages.words(language, f"lists.{name}") for name in ("pasts", "past_ending"))
    return first in pasts or bool(re.search(ending, first))


def is_in_the_past(said: str, task: str, language: str) -> bool:
    """ "Paid the rent", for "pay rent", of words that `begins_in_the_past`."""
    (done, *what), (verb, *its) = (_verb_first(key_words(text, language), language) or [""] for text in (said, task))
    is_regular = done != verb and re.fullmatch(re.escape(verb[:-1]) + r"\w{0,4}", done)
    return bool(what and what == its and (is_regular or languages.words(language, "lists.pasts").get(done) == verb))


def goods(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """Reads a run of words that can only be shopping."""
    known = table("goods qualifiers kinds", words.language)
    if words[start] == languages.words(words.language, "lists.and"):
        return
    for place in range(start, len(words.words)):
        word = singular(words[place], words.language)
        if word not in known and not only_describes(word, words.language):
            return
        is_dangling = words.past("common.dangling", place)
        if not is_dangling and is_goods(" ".join(words.words[start : place + 1]), words.language):
            yield place + 1, None


def quantity(words: Words, start: int) -> Iterator[tuple[int, None]]:
    """Reads "twelve", "half a dozen" or "two large tins"."""
    for end, _ in counts(words, start):
        if not words.past("one", end - 1) or words.past("numbers", end - 1):
            yield end, None
        word = singular(words[end], words.language)
        is_sized = word in table("describing", words.language) and word not in table("counting", words.language)
        for at in (end, end + 1) if is_sized else (end,):
            yield from ((after, None) for after in words.past("common.measures", at))


def _verb_first(words: list[str], language: str) -> list[str]:
    return [*words[-1:], *words[:-1]] if languages.words(language, "goods.verb_is_last") else words


def _between_joints(text: str, language: str) -> list[str]:
    joint, remark = (languages.words(language, f"lists.{name}") for name in ("joint", "remark"))
    marks = re.finditer(rf"{pair_pattern(language)}|\(.*?\)|(?P<joint>{joint})", text)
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


def _unpaused(part: str, language: str, *, is_shopping: bool, is_followed: bool) -> list[str]:
    run = Run(part, language, is_followed=is_followed)
    is_a_chore = is_task(part, language) and not (is_shopping and nouns(part, language)[0] in table("buying", language))
    return run.tasks() if is_a_chore else run.things()


def is_only_description(text: str, language: str) -> bool:
    return all(
        only_describes(word, language) and word not in table("goods", language) for word in nouns(text, language)
    )
