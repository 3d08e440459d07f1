"""The names of lists: "my grocery list" and `## Groceries` are one. The to-do list's name is empty."""

import re
from collections.abc import Sequence

from jarvis.memory.matching import closest, plain_words
from jarvis.memory.naming import Choice, NoMatch, WhichOne, item_words, singular

_AROUND_A_NAME = re.compile(
    rf"^(?:(?:{'|'.join(item_words('before_a_list_name'))})\s+|d['’])+|\s*\b(?:{'|'.join(item_words('list'))})$",
    re.IGNORECASE,
)


class NoSuchList(NoMatch):
    def __init__(self, name: str) -> None:
        self.name = bare(name)
        super().__init__(f'There is no list called "{self.name[:80]}". Which list do you mean?')


def bare(name: str) -> str:
    """ "Shopping", from "my shopping list"."""
    name = _AROUND_A_NAME.sub("", name.strip(" #"))
    return name[:1].upper() + name[1:]


def key(name: str) -> str:
    """The same for every spelling of one name."""
    words = " ".join(map(singular, plain_words(name := bare(name)))) or name
    return "" if words in map(singular, item_words("to_do_list")) else words


def existing(wanted: str, names: Sequence[str]) -> str | None:
    """The list that `wanted` surely names, as its heading spells it."""
    if not (wanted_key := key(wanted)):
        return ""
    same = [name for name in names if key(name) == wanted_key]
    synonyms = [name for name in names if {key(name), wanted_key} <= item_words("shopping_list")]
    return next(iter(same or synonyms), None)


def find(wanted: str, names: Sequence[str]) -> str:
    if (name := existing(wanted, names)) is not None:
        return name
    if near := closest(bare(wanted), names, str):
        raise WhichOne([Choice(name, name) for name in near])
    raise NoSuchList(wanted)
