"""The names of lists: "my grocery list" and `## Groceries` are one. The to-do list's name is empty."""

import re
from collections.abc import Sequence
from functools import lru_cache

from jarvis import languages
from jarvis.languages.spelling import fold, singular
from jarvis.memory.matching import closest
from jarvis.memory.naming import Choice, NoMatch, WhichOne

Spoken = tuple[str, ...]
"""The household's languages, that of the request first."""


class NoSuchList(NoMatch):
    def __init__(self, name: str) -> None:
        self.name = name
        super().__init__(f'There is no list called "{name[:80]}". Which list do you mean?')


def of_heading(text: str) -> str:
    """Without the marks around it. One # that touches the name is part of it, as in "C#"."""
    return re.sub(r"(?:\s#|##)$", "", re.sub(r"#{2,}$", "##", text.strip())).lstrip("#").strip(":*_ \t")


def new(name: str, spoken: Spoken) -> str:
    """ "Shopping", from "my shopping list". A name with a capital, such as "The Hobbit" or "iPad", stays as typed."""
    name = of_heading(name)
    return (name := _bare(name, spoken[:1]))[:1].upper() + name[1:] if name.islower() else name


@lru_cache(maxsize=1024)
def key(name: str, spoken: Spoken) -> str:
    """The same for every spelling of one name."""
    words = re.findall(r"[^\W_]+[#+]*", fold(name := _bare(of_heading(name), spoken)))
    plain = " ".join(singular(word, spoken[0]) for word in words) or name
    return "" if _is(plain, "to_do_list", spoken) else plain


def is_shopping(name: str, spoken: Spoken) -> bool:
    return _is(key(name, spoken), "shopping_list", spoken)


def existing(wanted: str, names: Sequence[str], spoken: Spoken) -> str | None:
    """The list that `wanted` surely names, as its heading spells it."""
    if not (wanted_key := key(wanted, spoken)):
        return ""
    same = [name for name in names if key(name, spoken) == wanted_key]
    synonyms = [name for name in names if is_shopping(wanted, spoken) and is_shopping(name, spoken)]
    return next(iter([wanted] if wanted in names else same or synonyms), None)


def find(wanted: str, names: Sequence[str], spoken: Spoken) -> str:
    if (name := existing(wanted, names, spoken)) is not None:
        return name
    if near := closest(bare := _bare(wanted, spoken), names, str, spoken[0]):
        raise WhichOne([Choice(name, name) for name in near])
    raise NoSuchList(bare)


def _bare(name: str, spoken: Spoken) -> str:
    before, after = (
        "|".join(languages.words(language, f"lists.{part}") for language in spoken).replace(" | ", "|")
        for part in ("before_a_name", "list")
    )
    return re.sub(rf"(?i)^(?:(?:{before})['’ ]+)+|(?:^| )(?:{after})$", "", name)


def _is(name_key: str, kind: str, spoken: Spoken) -> bool:
    """English counts for everybody, since the tools are described to the model in it."""
    names = (name for language in (*spoken, "en") for name in languages.words(language, f"lists.{kind}"))
    return any(name_key == " ".join(singular(word, spoken[0]) for word in name.split()) for name in names)
