"""Which list, and which of its items, some words mean. It only looks."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from jarvis.core import soul
from jarvis.core.errors import JarvisError, Missing, Unclear
from jarvis.memory.matching import either
from jarvis.memory.naming import matches
from jarvis.skills.lists import items, list_names
from jarvis.skills.lists.list_names import TO_DO
from jarvis.skills.lists.results import MOST_LISTED, spoken
from jarvis.skills.lists.store import Todo, Todos
from jarvis.times.numbers import ordinals
from jarvis.times.words import Words, meanings, split
from jarvis.tools.base import Context
from jarvis.tools.permissions import is_locked_out
from jarvis.understanding import slots
from jarvis.understanding.actions import Known
from jarvis.understanding.slots import Ends


class StoredLists(NamedTuple):
    todos: Sequence[Todo] = ()
    names: Sequence[str] = ()


def stored(context: Context) -> StoredLists:
    """Nothing if it can't or mayn't be read. The tool then says why."""
    with suppress(JarvisError, OSError):
        if (store := Todos(context.home)).path.exists() and not is_locked_out(context):
            return StoredLists(*store.overview())
    return StoredLists()


def list_in_use(known: Known) -> str:
    return str(known.topic.get("list", ""))


def is_among(known: Known, said: str, table: str) -> bool:
    return " ".join(split(said)) in meanings(known.language, f"lists.{table}")


def exists(known: Known, name: str) -> bool:
    return list_names.existing(name, known.look(stored).names, known.language, known.look(_spoken)) is not None


def todos_on(known: Known, name: str) -> list[Todo]:
    """Those of every list, for no name."""
    todos, names = known.look(stored)
    heading = list_names.existing(name, names, known.language, known.look(_spoken))
    return [todo for todo in todos if not name or todo.list == heading]


def was_bought(known: Known, text: str) -> bool:
    shopping = todos_on(known, known.say("lists.shopping"))
    return any(split(items.bare(text, known.language)) == split(todo.task) for todo in shopping)


def list_named(known: Known, label: str, it: bool = False, *, may_be_new: bool = False) -> str | None:
    """Empty if none was said. None if it is no list of this house, such as the endangered species list."""
    if not label and re.search(known.say.words("lists.my_tasks"), " ".join(split(known.said))):
        return TO_DO
    if not label:
        return known.just("lists", "list") if it else ""
    if label == TO_DO or is_among(known, label, "to_do"):
        return TO_DO
    if exists(known, label) or list_names.is_shopping(label, known.language):
        return label
    if longer := _longer_name(known, label):
        return longer
    is_own = may_be_new or {*split(known.said)} & {*known.say.words("lists.own")}
    return label if is_own and not is_among(known, label, "kept_elsewhere") else None


def _longer_name(known: Known, label: str) -> str:
    """ "The movie list" is "Movies to watch" and "the party list" is "Amy's party", if it could be no other."""
    wanted, names = list_names.key(label, known.language), known.look(stored).names
    found = [name for name in names if list_names.key(_head(known, name), known.language) == wanted]
    found += [name for name in names if list_names.key(name, known.language).endswith(f" {wanted}")]
    return found[0] if len(found) == 1 else ""


def _head(known: Known, name: str) -> str:
    """ "Presents", of "Presents for Mum"."""
    words = Words(split(name), known.language)
    links = (at for at in range(1, len(words.words)) if words.past("lists.in_a_name", at))
    return " ".join(words.words[: next(links, None)])


def holds_titles(known: Known, name: str) -> bool:
    return any(is_among(known, each, "of_titles") for each in (name, _head(known, name)))


def is_named_on(known: Known, text: str, name: str) -> bool:
    todos = [todo for todo in todos_on(known, name) if todo.status != "completed"]
    return matches(items.bare(text, known.language), todos, lambda todo: todo.task, known.language).sure


def list_for(known: Known, text: str, loosely: bool) -> str | None:
    """For an item with no list named: the list in use, though a task is no shopping, or else the one that suits it."""
    language, shopping, in_use = known.language, known.say("lists.shopping"), list_in_use(known)
    is_task = items.is_task(text, language)
    if is_task and (not in_use or list_names.is_shopping(in_use, language)):
        return TO_DO
    is_goods = any(items.is_goods(part, language) for part in items.parts(text, language, is_shopping=True))
    if in_use or (is_goods and loosely) or ((is_goods or loosely) and exists(known, shopping)):
        return in_use or shopping
    if len(used := {todo.list or TO_DO for todo in known.look(stored).todos if todo.status != "completed"}) > 1:
        raise which_list(known)
    return used.pop() if used else None if loosely else TO_DO


def which_list(known: Known) -> Unclear:
    names = {known.say("lists.to_do_name"): TO_DO} | {name: name for name in known.look(stored).names}
    question = known.say("lists.which_list", names=either([*names], known.language))
    return Unclear(question, choices={said: {"label": name} for said, name in names.items()})


def with_and_for_nor(known: Known, text: str) -> str:
    """ "We have no milk or eggs" names two things to buy, and "add butter or margarine" one."""
    is_denied = any(word in meanings(known.language, "lists.lacking") for word in split(known.said))
    return re.sub(known.say.words("lists.nor"), f" {known.say.words('lists.and')} ", text) if is_denied else text


def among_the_last(known: Known, text: str) -> list[Todo]:
    """Of the items that he has just named, those that the words surely mean. All of them, for no words."""
    named = known.just("lists", "items") or ()
    todos = [todo for todo in todos_on(known, "") if todo.number in named] if named else []
    return _surely(known, text, todos) if text else todos


def ticked(known: Known, text: str, name: str) -> list[int]:
    """The latest ticked item for each that the words name. Nothing unless each has one."""
    todos = [todo for todo in todos_on(known, name) if todo.status == "completed"]
    found = [_surely(known, part, todos) for part in item_names(known, text, todos)]
    return [each[-1].number for each in found] if all(found) else []


def _surely(known: Known, text: str, todos: Sequence[Todo]) -> list[Todo]:
    found, sure = matches(items.bare(text, known.language), todos, lambda todo: todo.task, known.language)
    return [todo for todo in found if sure and items.is_the_same(text, todo.task, known.language, loosely=True)]


def item_names(known: Known, text: str, todos: Sequence[Todo]) -> list[str]:
    """The items that the words name: one, if there is one with them all."""
    is_one = matches(text, todos, lambda todo: todo.task, known.language).sure
    return [text] if is_one else items.parts(text, known.language, is_shopping=True)


def items_meant(
    known: Known, text: str, number: int, label: str, loosely: bool, picked: Sequence[int], *, are_ticked: bool = False
) -> dict[str, object] | None:
    """A tool's `todo` and `list`. What is not there is passed on by its words, for the tool to say so."""
    if (name := list_named(known, label)) is None:
        return None
    if number:
        return {"todo": number, "list": name}
    todos = todos_on(known, name)
    still_open = [todo.number for todo in todos if todo.status != "completed"]
    may_point = text and not (loosely and is_among(known, text, "pointers"))
    if may_point and (pointed := _pointed_at(known, text, still_open if name else [])):
        return {"todo": pointed[:MOST_LISTED], "list": name}
    if not text or is_among(known, text, "no_item") or is_among(known, text, "pointers"):
        if loosely:
            return None
        raise Missing("lists.which_item", slot="text")
    if name and not exists(known, name):
        return None if loosely else {"todo": text, "list": name}
    numbers = []
    for part in item_names(known, text, todos):
        if not (found := _one(known, part, todos, picked, are_ticked, loosely)):
            return {"todo": part, "list": name} if not loosely or items.is_goods(part, known.language) else None
        numbers.append(found.number)
    return {"todo": [*dict.fromkeys(numbers)][:MOST_LISTED]}


def _pointed_at(known: Known, text: str, on_the_list: Sequence[int]) -> list[int]:
    """ "It" or "them", of those that he has just named. "The second one" is of the list, if one was named."""
    named, words = known.just("lists", "items") or [], Words(split(items.bare(text, known.language)), known.language)
    numbers = on_the_list or named
    for end, place in (*ordinals(words, 0), *((end, len(numbers)) for end in words.past("common.last", 0))):
        if len(words.words) in words.maybe_past("lists.one", end):
            return [*numbers[place - 1 : place]]
    if is_among(known, text, "everything"):
        return [*on_the_list]
    is_several = meanings(known.language, "lists.pointers").get(" ".join(split(text)))
    return [*named] if is_several or (is_several is not None and len(named) == 1) else []


def _one(
    known: Known, said: str, todos: Sequence[Todo], picked: Sequence[int], are_ticked: bool, loosely: bool
) -> Todo | None:
    """Raises the question if several match, or one only nearly. Those of the list in use come first."""
    language, in_use = known.language, {todo.number for todo in todos_on(known, list_in_use(known))}
    likely = [todo for todo in todos if (todo.status == "completed") == are_ticked]
    searches = (matches(said, each, lambda todo: todo.task, language) for each in (likely, todos))
    found, sure = next((each for each in searches if each.items), ([], False))
    if chosen := [todo for todo in found if todo.number in picked]:
        return chosen[0]
    same = [todo for todo in found if sure and items.is_the_same(said, todo.task, language, loosely=not loosely)]
    if len(found := [todo for todo in same if todo.number in in_use] or same or found) == 1 and same:
        return found[0]
    if not found or (loosely and not sure and not items.is_goods(said, language)):
        return None
    is_on_several = len({todo.list for todo in found}) > 1
    choices: dict[str, dict[str, object]] = {}
    for todo in found:
        name = known.say("lists.item_on", item=todo.task, list=spoken(todo.list, known.say))
        choices.setdefault(name if is_on_several else todo.task, {"picked": [*picked, todo.number]})
    raise list_names.which(choices, language)


def read_list_name(words: Words, start: int, known: Known) -> Ends:
    """The name of a list that is there, or any short name beside the word "list"."""
    yield from ((end, None) for table in ("to_do", "to_buy") for end in words.past(f"lists.{table}", start))
    follows_the_word = any(start in words.past("lists.list_called", at) for at in range(max(start - 3, 0), start))
    yield from (each for each in slots.label(words, start) if follows_the_word or words.past("lists.list", each[0]))
    for name in known.look(stored).names:
        if words.words[start : (end := start + len(own := split(name)))] == own and own:
            yield end, None


def read_new_name(words: Words, start: int) -> Ends:
    """A short name, or two with a link: "presents for Mum"."""
    for end, _ in slots.label(words, start):
        yield end, None
        yield from (each for at in words.past("lists.in_a_name", end) for each in slots.label(words, at))


def _spoken(context: Context) -> tuple[str, ...]:
    return soul.load(context.home).languages
