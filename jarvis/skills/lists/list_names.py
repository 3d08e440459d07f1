"""The names of lists: "my grocery list" and `## Groceries` are one. The to-do list's name is empty."""

import re
from collections.abc import Sequence
from functools import lru_cache

from jarvis import languages
from jarvis.core.errors import Unclear
from jarvis.languages.spelling import fold, singular
from jarvis.memory.matching import closest, either

TO_DO = "to do"
"""The to-do list's name for a tool, to which no name means every list."""


def of_heading(text: str) -> str:
    """Without the marks around it. One # that touches the name is part of it, as in "C#"."""
    return re.sub(r"(?:\s#|##)$", "", re.sub(r"#{2,}$", "##", text.strip())).lstrip("#").strip(":*_ \t")


def new(name: str, language: str) -> str:
    """ "Shopping", from "my shopping list". A name with a capital, such as "The Hobbit" or "iPad", stays as typed."""
    name = of_heading(name)
    return (name := _bare(name, language))[:1].upper() + name[1:] if name.islower() else name


@lru_cache(maxsize=1024)
def key(name: str, language: str) -> str:
    """The same for every spelling of one name."""
    words = re.findall(r"[^\W_]+[#+]*", fold(name := _bare(of_heading(name), language)))
    plain = " ".join(singular(word, language) for word in words) or name
    return "" if _is(plain, "to_do", language) else plain


def key_in_the_file(name: str) -> str:
    """A file reads the same for everybody, and may mix languages."""
    return min((key(name, language) for language in languages.known()), key=len)


def is_shopping(name: str, language: str) -> bool:
    return _is(key(name, language), "to_buy", language)


def existing(wanted: str, names: Sequence[str], language: str, spoken: Sequence[str] = ()) -> str | None:
    """The list that `wanted` surely names, as its heading spells it. All that are `spoken` share one shopping list."""
    if not (wanted_key := key(wanted, language)):
        return ""
    same = [name for name in names if key(name, language) == wanted_key]
    to_buy = [name for name in names if any(is_shopping(name, each) for each in (language, *spoken))]
    synonyms = to_buy if is_shopping(wanted, language) else []
    return next(iter([wanted] if wanted in names else same or synonyms), None)


def find(wanted: str, names: Sequence[str], language: str, spoken: Sequence[str] = ()) -> str:
    if (name := existing(wanted, names, language, spoken)) is not None:
        return name
    if near := closest(bare := _bare(wanted, language), names, str, language):
        raise which({name: {"list": name} for name in near}, language)
    raise Unclear(languages.say(language, "lists.no_such_list", name=bare[:80]))


def which(choices: dict[str, dict[str, object]], language: str) -> Unclear:
    """The question for several lists or items that match, or one that nearly does."""
    first, *others = choices
    question = languages.say(language, "lists.do_you_mean", names=either([*choices], language) if others else first)
    return Unclear(question, choices if others else choices | {"yes": choices[first]})


def _bare(name: str, language: str) -> str:
    before, after = (
        languages.words(language, f"lists.{part}").replace(" | ", "|") for part in ("before_a_name", "list")
    )
    return re.sub(rf"(?i)^(?:(?:{before})['’ ]+)+|(?:^| )(?:{after})$", "", name)


def _is(name_key: str, kind: str, language: str) -> bool:
    """English counts for everybody, since the tools are described to the model in it."""
    names = "|".join(languages.words(each, f"lists.{kind}") for each in (language, "en")).split("|")
    return any(name_key == " ".join(singular(word, language) for word in fold(name).split()) for name in names)
