"""From what was said about a list to the calls of its tools.

`label` is the list that was named. `it` says that the list in use was pointed at. `loosely` says that no list was
mentioned at all, so the words count only if what they name is on a list, or is something to buy.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from jarvis.core.errors import JarvisError, Missing, Unclear
from jarvis.memory.matching import either
from jarvis.memory.naming import matches
from jarvis.skills.lists import items, list_names, tools
from jarvis.skills.lists.list_names import TO_DO
from jarvis.skills.lists.results import MOST_LISTED, spoken
from jarvis.skills.lists.store import Todo, Todos
from jarvis.times import read_when
from jarvis.times.numbers import ordinals
from jarvis.times.words import Words, meanings, split
from jarvis.tools.base import Context
from jarvis.tools.permissions import is_locked_out
from jarvis.understanding import slots
from jarvis.understanding.actions import Known, Plan, action, call
from jarvis.understanding.slots import Ends, Slot
from jarvis.understanding.wording import MOST_READ_ALOUD


@action(free_text="items")
def add_to_list(
    known: Known,
    text: str = "",
    label: str = "",
    time: str = "",
    when: str = "",
    priority: str = "",
    it: bool = False,
    loosely: bool = False,
    if_goods: bool = False,
) -> Plan:
    """`if_goods` is for words such as "we need", which are about shopping only if what follows is."""
    day, language = read_when(time or when) if time or when else None, known.language
    if (name := _name(known, label, it, may_be_new=True)) is None or _is(known, text, "people"):
        return None
    if day and (day.has_time or day.repeats):
        return None
    if not text or _is(known, text, "no_item"):
        raise Missing("lists.add_what", slot="text")
    if (name := name or _list_for(known, text, loosely)) is None:
        return None
    is_shopping, has_titles = list_names.is_shopping(name, language), _is(known, name, "of_titles")
    parts = items.parts(text, language, is_shopping=is_shopping, has_titles=has_titles)
    if if_goods and not any(items.is_goods(part, language) or _was_bought(known, part) for part in parts):
        if not (known.topic.get("is_adding") and list_names.is_shopping(_in_use(known), language)):
            return None
        raise Unclear(known.say("lists.shall_i_add", items=text), choices={"yes": {"if_goods": False}})
    if day or priority or (name == TO_DO and not parts[1:]):
        on = "" if name == TO_DO else name
        return [call(tools.add_todo, task=part, due_date=time or when, priority=priority, list=on) for part in parts]
    return call(tools.add_to_list, list=name, items=parts)


@action(free_text="items")
def add_more(known: Known, goods: str = "", text: str = "") -> Plan:
    """Shopping that is only named, just after some was added."""
    return add_to_list(known, goods or text, it=True) if known.topic.get("is_adding") else None


@action
def add_what_is_missing(known: Known, label: str = "") -> Plan:
    """ "Do we need eggs?" "No." "Add them."."""
    return add_to_list(known, text, label) if (text := _just(known, "missing")) else None


@action
def read_list(known: Known, label: str = "", time: str = "", it: bool = False, whole: bool = False) -> Plan:
    if (name := _name(known, label, it)) is None:
        return None
    days = when.stretch(known.now.date()) if time and (when := read_when(time)) else None
    due_by = str(days[1].date()) if days else time
    return call(tools.read_list, list=name or _in_use(known), due_by=due_by, count=None if whole else MOST_READ_ALOUD)


@action
def read_the_rest(known: Known) -> Plan:
    return call(tools.read_list, list=_in_use(known), start=start) if (start := _just(known, "read")) else None


@action
def read_list_names(known: Known) -> Plan:
    return call(tools.name_lists)


@action(free_text="items")
def is_on_list(known: Known, text: str, label: str = "", it: bool = False, loosely: bool = False) -> Plan:
    if (name := _name(known, label, it)) is None:
        return None
    parts = _named(known, text, _on(known, name))
    if loosely and not any(items.is_goods(part, known.language) or _was_bought(known, part) for part in parts):
        return None
    return [
        call(tools.find_on_list, item=part, list="" if loosely and not _exists(known, name) else name) for part in parts
    ]


@action
def make_list(known: Known, label: str = "", name: str = "") -> Plan:
    if not (label or name):
        raise Missing("lists.name_it", slot="name")
    return (
        None if _is(known, label or name, "kept_elsewhere") else call(tools.add_to_list, list=label or name, items=[])
    )


@action
def rename_list(known: Known, label: str = "", name: str = "", it: bool = False) -> Plan:
    if (old := _name(known, label, it)) is None:
        return None
    if not (old := old or _in_use(known)):
        raise _which_list(known)
    if not name:
        raise Missing("lists.name_it", slot="name")
    return call(tools.rename_list, list=old, name=name)


@action(free_text="items")
def tick_off(
    known: Known,
    text: str = "",
    number: int = 0,
    label: str = "",
    status: str = "completed",
    loosely: bool = False,
    picked: Sequence[int] = (),
) -> Plan:
    meant = _meant(known, text, number, label, loosely, picked, are_ticked=status != "completed")
    return call(tools.update_todo, **meant, status=status) if meant else None


@action(free_text="items")
def tick_off_as_told(known: Known, text: str) -> Plan:
    """ "I've paid the rent", of "pay the rent"."""
    todos = (todo for todo in known.look(_stored).todos if todo.status != "completed")
    told = [todo.number for todo in todos if items.is_in_the_past(text, todo.task, known.language)]
    return call(tools.update_todo, todo=told, status="completed") if len(told) == 1 else None


@action(free_text="items")
def tick_off_all(known: Known, text: str = "", label: str = "", picked: Sequence[int] = ()) -> Plan:
    """`text` names the exceptions."""
    if not (name := _name(known, label) or ("" if label else _in_use(known))):
        return None
    spared = _meant(known, text, 0, name, False, picked) if text else {"todo": []}
    if not spared or not isinstance(spared["todo"], list):
        return call(tools.find_on_list, item=text, list=name) if spared else None
    numbers = [
        todo.number for todo in _on(known, name) if todo.status != "completed" and todo.number not in spared["todo"]
    ]
    return call(tools.update_todo, todo=numbers, status="completed") if numbers else read_list(known, name)


@action(free_text="items")
def remove_from_list(
    known: Known,
    text: str = "",
    number: int = 0,
    label: str = "",
    it: bool = False,
    loosely: bool = False,
    picked: Sequence[int] = (),
) -> Plan:
    if it and not (label := _just(known, "list")):
        return None
    meant = _meant(known, text, number, label, loosely, picked)
    return call(tools.delete_todo, **meant) if meant else None


@action(free_text="items")
def move_to_list(
    known: Known,
    to: str,
    text: str = "",
    number: int = 0,
    label: str = "",
    loosely: bool = False,
    picked: Sequence[int] = (),
) -> Plan:
    name = _name(known, to, may_be_new=True)
    meant = _meant(known, text, number, label, False, picked) if name else None
    is_there = meant and (not loosely or isinstance(meant["todo"], list))
    return call(tools.update_todo, **meant, move_to=name) if meant and is_there else None


@action
def reword_item(known: Known, text: str, new: str, label: str = "", picked: Sequence[int] = ()) -> Plan:
    meant = _meant(known, text, 0, label, True, picked)
    is_one = meant and isinstance(meant["todo"], list) and len(meant["todo"]) == 1
    if items.is_only_description(new, known.language):  # "Change the apples to 8".
        new = f"{new} {items.bare(text, known.language)}"
    return call(tools.update_todo, **meant, task=new) if meant and is_one else None


@action
def clear_list(known: Known, label: str = "", it: bool = False, for_good: bool = False) -> Plan:
    if (name := _name(known, label, it)) is None:
        return None
    if not (name := name or _in_use(known)) and known.look(_stored).names:
        raise _which_list(known)
    if not name and for_good:
        raise Unclear(known.say("lists.clear_to_do"), choices={"yes": {"label": TO_DO}})
    return call(tools.clear_list, list=name or TO_DO, delete_list=for_good)


@action
def clear_ticked(known: Known, label: str = "") -> Plan:
    return None if (name := _name(known, label)) is None else call(tools.clear_completed, list=name)


class _Stored(NamedTuple):
    todos: Sequence[Todo] = ()
    names: Sequence[str] = ()


def _stored(context: Context) -> _Stored:
    """Nothing if it can't or mayn't be read. The tool then says why."""
    with suppress(JarvisError, OSError):
        if (store := Todos(context.home)).path.exists() and not is_locked_out(context):
            return _Stored(store.peek(), store.lists())
    return _Stored()


def _in_use(known: Known) -> str:
    return str(known.topic.get("list", ""))


def _just(known: Known, thing: str) -> Any:
    """That part of the topic, unless the last request was another skill's: "it" is then something else."""
    last = known.topic.get("last_action")
    return known.topic.get(thing) or None if not last or last in globals() else None


def _is(known: Known, said: str, table: str) -> bool:
    return " ".join(split(said)) in meanings(known.language, f"lists.{table}")


def _exists(known: Known, name: str) -> bool:
    return list_names.existing(name, known.look(_stored).names, known.language) is not None


def _on(known: Known, name: str) -> list[Todo]:
    """Those of every list, for no name."""
    todos, names = known.look(_stored)
    heading = list_names.existing(name, names, known.language)
    return [todo for todo in todos if not name or todo.list == heading]


def _was_bought(known: Known, text: str) -> bool:
    shopping = _on(known, known.say("lists.shopping"))
    return any(split(items.bare(text, known.language)) == split(todo.task) for todo in shopping)


def _name(known: Known, label: str, it: bool = False, *, may_be_new: bool = False) -> str | None:
    """Empty if none was said. None if it is no list of this house, such as the endangered species list."""
    if not label and re.search(known.say.words("lists.my_tasks"), " ".join(split(known.said))):
        return TO_DO
    if not label:
        return _just(known, "list") if it else ""
    if label == TO_DO or _is(known, label, "to_do"):
        return TO_DO
    if _exists(known, label) or list_names.is_shopping(label, known.language):
        return label
    is_own = may_be_new or {*split(known.said)} & {*known.say.words("lists.own")}
    return label if is_own and not _is(known, label, "kept_elsewhere") else None


def _list_for(known: Known, text: str, loosely: bool) -> str | None:
    """For an item with no list named: the list in use, though a task is no shopping, or else the one that suits it."""
    language, shopping, in_use = known.language, known.say("lists.shopping"), _in_use(known)
    is_task = items.is_task(text, language)
    if is_task and (not in_use or list_names.is_shopping(in_use, language)):
        return TO_DO
    is_goods = any(items.is_goods(part, language) for part in items.parts(text, language, is_shopping=True))
    if in_use or (is_goods and loosely) or ((is_goods or loosely) and _exists(known, shopping)):
        return in_use or shopping
    if len(used := {todo.list or TO_DO for todo in known.look(_stored).todos if todo.status != "completed"}) > 1:
        raise _which_list(known)
    return used.pop() if used else None if loosely else TO_DO


def _which_list(known: Known) -> Unclear:
    names = {known.say("lists.to_do_name"): TO_DO} | {name: name for name in known.look(_stored).names}
    question = known.say("lists.which_list", names=either([*names], known.language))
    return Unclear(question, choices={said: {"label": name} for said, name in names.items()})


def _named(known: Known, text: str, todos: Sequence[Todo]) -> list[str]:
    """The items that the words name: one, if there is one with them all."""
    is_one = matches(text, todos, lambda todo: todo.task, known.language).sure
    return [text] if is_one else items.parts(text, known.language, is_shopping=True)


def _meant(
    known: Known, text: str, number: int, label: str, loosely: bool, picked: Sequence[int], *, are_ticked: bool = False
) -> dict[str, object] | None:
    """A tool's `todo` and `list`. What is not there is passed on by its words, for the tool to say so."""
    if (name := _name(known, label)) is None:
        return None
    if number:
        return {"todo": number, "list": name}
    todos = _on(known, name)
    still_open = [todo.number for todo in todos if todo.status != "completed"]
    if (
        text
        and not (loosely and _is(known, text, "pointers"))
        and (pointed := _pointed_at(known, text, still_open if name else []))
    ):
        return {"todo": pointed[:MOST_LISTED], "list": name}
    if not text or _is(known, text, "no_item") or _is(known, text, "pointers"):
        if loosely:
            return None
        raise Missing("lists.which_item", slot="text")
    numbers = []
    for part in _named(known, text, todos):
        if not (found := _one(known, part, todos, picked, are_ticked, loosely)):
            return {"todo": part, "list": name} if not loosely or items.is_goods(part, known.language) else None
        numbers.append(found.number)
    return {"todo": [*dict.fromkeys(numbers)][:MOST_LISTED]}


def _pointed_at(known: Known, text: str, on_the_list: Sequence[int]) -> list[int]:
    """ "It" or "them", of those that he has just named. "The second one" is of the list, if one was named."""
    named, words = _just(known, "items") or [], Words(split(items.bare(text, known.language)), known.language)
    numbers = on_the_list or named
    for end, place in (*ordinals(words, 0), *((end, len(numbers)) for end in words.past("common.last", 0))):
        if len(words.words) in words.maybe_past("lists.one", end):
            return [*numbers[place - 1 : place]]
    if _is(known, text, "everything"):
        return [*on_the_list]
    is_several = meanings(known.language, "lists.pointers").get(" ".join(split(text)))
    return [*named] if is_several or (is_several is not None and len(named) == 1) else []


def _one(
    known: Known, said: str, todos: Sequence[Todo], picked: Sequence[int], are_ticked: bool, loosely: bool
) -> Todo | None:
    """Raises the question if several match, or one only nearly. Those of the list in use come first."""
    language, in_use = known.language, {todo.number for todo in _on(known, _in_use(known))}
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


def _list_name(words: Words, start: int, known: Known) -> Ends:
    """The name of a list that is there, or any short name beside the word "list"."""
    yield from ((end, None) for table in ("to_do", "to_buy") for end in words.past(f"lists.{table}", start))
    follows_the_word = any(start in words.past("lists.list_called", at) for at in range(max(start - 3, 0), start))
    yield from (each for each in slots.label(words, start) if follows_the_word or words.past("lists.list", each[0]))
    for name in known.look(_stored).names:
        if words.words[start : (end := start + len(own := split(name)))] == own and own:
            yield end, None


SLOTS = {
    "label": Slot(_list_name, is_free=True, looks=True),
    "to": Slot(_list_name, is_free=True, looks=True),
    "name": Slot(slots.label, is_free=True),
    "new": Slot(slots.any_words, is_free=True),
    "goods": Slot(items.goods),
}
