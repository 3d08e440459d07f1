"""From what was said about a list to the calls of its tools.

`label` is the list that was named. `it` says that the list in use was pointed at. `loosely` says that no list was
mentioned at all, so the words count only if what they name is on a list, or is something to buy.
"""

import re
from collections.abc import Sequence

from jarvis.core.errors import Missing, Unclear
from jarvis.skills.lists import items, list_names, references, tools, vocabulary
from jarvis.skills.lists.list_names import TO_DO
from jarvis.times import read_when
from jarvis.tools import undo
from jarvis.understanding import slots
from jarvis.understanding.actions import Known, Plan, action, call
from jarvis.understanding.slots import Slot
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
    is_one: bool | None = None,
    is_new: bool = False,
) -> Plan:
    """`if_goods` is for words such as "we need", which are about shopping only if what follows is.

    `is_one` answers the question about words that he could not part.
    """
    day, language = read_when(time or when) if time or when else None, known.language
    name = references.list_named(known, label, it, may_be_new=True)
    if name is None or references.is_among(known, text, "people"):
        return None
    name = label if is_new and name != TO_DO else name  # A new "party list" is not "Amy's party".
    if day and (day.has_time or day.repeats):
        return None
    if not text or references.is_among(known, text, "no_item"):
        raise Missing("lists.add_what", slot="text")
    if it and items.is_only_description(text, language):  # "Add two to that".
        return None
    if (name := name or references.list_for(known, text, loosely)) is None:
        return None
    is_shopping, has_titles = list_names.is_shopping(name, language), references.holds_titles(known, name)
    text = references.with_and_for_nor(known, text)
    parts = items.parts(text, language, is_shopping=is_shopping, has_titles=has_titles)
    if parts[1:] and not has_titles and any(references.is_among(known, part, "remarks") for part in parts):
        return None
    if if_goods and not any(items.is_goods(part, language) or references.was_bought(known, part) for part in parts):
        is_adding = known.topic.get("is_adding") and list_names.is_shopping(references.list_in_use(known), language)
        if not is_adding or items.begins_a_clause(text, language):
            return None
        raise Unclear(known.say("lists.shall_i_add", items=text), choices={"yes": {"if_goods": False}})
    if not (is_one or has_titles or name == TO_DO or "," in text) and (run := items.run_together(parts, language)):
        if is_one is False:
            raise Missing("lists.say_them_apart", slot="text")
        choices: dict[str, dict[str, object]] = {"yes": {"is_one": True}, "no": {"is_one": False}}
        raise Unclear(known.say("lists.is_it_one", item=run), choices=choices)
    if day or priority or (name == TO_DO and not parts[1:]):
        on = "" if name == TO_DO else name
        return [call(tools.add_todo, task=part, due_date=time or when, priority=priority, list=on) for part in parts]
    return call(tools.add_to_list, list=name, items=parts)


@action(free_text="items")
def add_more(known: Known, goods: str = "", text: str = "") -> Plan:
    """Shopping that is only named, just after some was added."""
    return add_to_list(known, goods or text, it=True) if known.topic.get("is_adding") else None


@action
def add_goods(known: Known, goods: str, name: str = "") -> Plan:
    """For words that are about shopping only because they name goods: "the kids have finished the cereal"."""
    if name and known.said.rstrip().endswith("?"):
        return None
    return add_to_list(known, re.sub(r"['’]s$", "", goods), known.say("lists.shopping"))  # "The jam's used up".


@action(free_text="items")
def add_task(known: Known, text: str) -> Plan:
    """ "I must remember to", if a task follows."""
    return add_to_list(known, text, TO_DO) if items.is_task(text, known.language) else None


@action
def add_what_is_missing(known: Known, label: str = "") -> Plan:
    """ "Do we need eggs?" "No." "Add them."."""
    return add_to_list(known, text, label) if (text := known.just("lists", "missing")) else None


@action
def read_list(known: Known, label: str = "", time: str = "", it: bool = False, whole: bool = False) -> Plan:
    if (name := references.list_named(known, label, it)) is None:
        return None
    days = when.stretch(known.now.date()) if time and (when := read_when(time)) else None
    due_by = str(days[1].date()) if days else time
    return call(
        tools.read_list,
        list=name or references.list_in_use(known),
        due_by=due_by,
        count=None if whole else MOST_READ_ALOUD,
    )


@action
def read_the_rest(known: Known) -> Plan:
    return (
        call(tools.read_list, list=references.list_in_use(known), start=start)
        if (start := known.just("lists", "read"))
        else None
    )


@action
def read_list_names(known: Known) -> Plan:
    return call(tools.name_lists)


@action(free_text="items")
def is_on_list(
    known: Known,
    text: str,
    label: str = "",
    it: bool = False,
    loosely: bool = False,
    ticked: bool = False,
    is_a_subject: bool = False,
) -> Plan:
    """An item may be about a subject and not name it, so the list is then read out."""
    if (name := references.list_named(known, label, it)) is None:
        return None
    if is_a_subject and not references.is_named_on(known, text, name):
        return read_list(known, label)
    parts = references.item_names(known, text, references.todos_on(known, name))
    if loosely and not any(
        items.is_goods(part, known.language) or references.was_bought(known, part) for part in parts
    ):
        return None
    name = "" if loosely and not references.exists(known, name) else name
    return [call(tools.find_on_list, item=part, list=name, ticked=ticked or None) for part in parts]


@action(free_text="items")
def make_list(
    known: Known,
    label: str = "",
    name: str = "",
    text: str = "",
    needs_a_pause: bool = False,
    is_one: bool | None = None,
) -> Plan:
    """`text` is its first items. With no word before them, only a colon or a series shows that they are."""
    if not (label or name):
        raise Missing("lists.name_it", slot="name")
    if needs_a_pause:
        pause = "[:,.]" if items.parts(text, known.language, is_shopping=True)[1:] else ":"
        if not re.search(rf"{re.escape(name)}( \w+)?{pause} ", known.said) or items.begins_a_clause(
            text, known.language
        ):
            return None
    if text:
        return add_to_list(known, text, label or name, is_one=is_one, is_new=True)
    return (
        None
        if references.is_among(known, label or name, "kept_elsewhere")
        else call(tools.add_to_list, list=label or name, items=[])
    )


@action
def rename_list(known: Known, label: str = "", name: str = "", it: bool = False) -> Plan:
    if (old := references.list_named(known, label, it)) is None:
        return None
    if not (old := old or references.list_in_use(known)):
        raise references.which_list(known)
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
    meant = references.items_meant(known, text, number, label, loosely, picked, are_ticked=status != "completed")
    return call(tools.update_todo, **meant, status=status) if meant else None


@action(free_text="items")
def tick_off_as_told(
    known: Known,
    text: str,
    label: str = "",
    is_ordered: bool = False,
    has_ended: bool = False,
    picked: Sequence[int] = (),
) -> Plan:
    """ "I've paid the rent", of "pay the rent". If it `is_ordered` too, the verb may be another than the task's.

    `has_ended` is for "I've finished paying the rent".
    """
    # It spares most requests a look at the file.
    if not (is_ordered or has_ended or items.begins_in_the_past(text, known.language)):
        return None
    todos = (todo for todo in references.todos_on(known, label) if todo.status != "completed")
    told = [todo.number for todo in todos if items.is_in_the_past(text, todo.task, known.language)]
    if len(told) == 1:
        return call(tools.update_todo, todo=told, status="completed")
    what = text.partition(" ")[2]
    return tick_off(known, what, label=label, picked=picked) if is_ordered and what else None


@action(free_text="items")
def put_back(known: Known, text: str, label: str = "") -> Plan:
    """What was ticked off is opened again, and what was removed is added."""
    if (name := references.list_named(known, label)) is None or references.is_among(known, text, "pointers"):
        return None
    if ticked := references.ticked(known, text, name):
        return call(tools.update_todo, todo=ticked, status="pending")
    was_just_removed = known.topic.get("last_action") == "remove_from_list"
    return add_to_list(known, text, label, loosely=True, if_goods=not (label or was_just_removed))


@action
def keep_after_all(known: Known) -> Plan:
    """ "Leave it on", just after it was taken off."""
    was_just_removed = known.topic.get("last_action") == "remove_from_list" and (turn := known.topic.get("changed_in"))
    return call(undo.take_back, turn=turn) if was_just_removed else None


@action
def swap_goods(known: Known, goods: str, new: str) -> Plan:
    """ "Not lemons limes", with no pause to part them."""
    return take_back_item(known, f"{goods}, {new}") if items.is_goods(new, known.language) else None


@action(free_text="items")
def take_back_item(known: Known, text: str) -> Plan:
    """ "Not the sugar" or "not lemons, limes", of what was just added."""
    old, _, new = text.partition(", ")
    if new and len(items.parts(new, known.language, is_shopping=True)) == 1 and items.is_goods(new, known.language):
        is_a_swap = references.among_the_last(known, old) and not references.among_the_last(known, new)
        return reword_item(known, old, new) if is_a_swap else None
    found = references.among_the_last(known, text) if known.just("lists", "is_adding") else []
    return call(tools.delete_todo, todo=[todo.number for todo in found]) if len(found) == 1 else None


@action(free_text="items")
def tick_off_all(known: Known, text: str = "", label: str = "", picked: Sequence[int] = ()) -> Plan:
    """`text` names the exceptions."""
    if not (name := references.list_named(known, label) or ("" if label else references.list_in_use(known))):
        return None
    spared = references.items_meant(known, text, 0, name, False, picked) if text else {"todo": []}
    if not spared or not isinstance(spared["todo"], list):
        return call(tools.find_on_list, item=text, list=name) if spared else None
    numbers = [
        todo.number
        for todo in references.todos_on(known, name)
        if todo.status != "completed" and todo.number not in spared["todo"]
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
    if it and not (label := known.just("lists", "list")):
        return None
    meant = references.items_meant(known, text, number, label, loosely, picked)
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
    name = references.list_named(known, to, may_be_new=True)
    meant = references.items_meant(known, text, number, label, False, picked) if name else None
    is_there = meant and (not loosely or isinstance(meant["todo"], list))
    return call(tools.update_todo, **meant, move_to=name) if meant and is_there else None


@action
def reword_item(known: Known, text: str, new: str, label: str = "", picked: Sequence[int] = ()) -> Plan:
    meant = references.items_meant(known, text, 0, label, True, picked)
    found = [todo for todo in references.todos_on(known, "") if meant and meant["todo"] == [todo.number]]
    if not found:
        return None
    if items.is_only_description(new, known.language):  # "Change the apples to green".
        new = " ".join(vocabulary.noun_first(items.bare(text, known.language), new, known.language))
    return call(tools.update_todo, todo=[found[0].number], task=items.in_place_of(found[0].task, new, known.language))


@action
def set_quantity(
    known: Known,
    quantity: str,
    text: str = "",
    goods: str = "",
    label: str = "",
    it: bool = False,
    picked: Sequence[int] = (),
) -> Plan:
    """With `it`, only of an item that he has just named."""
    if it:
        found = references.among_the_last(known, goods or text)
    else:
        meant = references.items_meant(known, text or goods, 0, label, True, picked) or {}
        found = [todo for todo in references.todos_on(known, "") if meant.get("todo") == [todo.number]]
    if len(found) != 1 or found[0].status == "completed" or items.is_task(found[0].task, known.language):
        return None
    task = items.with_quantity(found[0].task, quantity, known.language)
    return call(tools.update_todo, todo=[found[0].number], task=task)


@action
def clear_list(known: Known, label: str = "", it: bool = False, for_good: bool = False) -> Plan:
    if (name := references.list_named(known, label, it)) is None:
        return None
    if not (name := name or references.list_in_use(known)) and known.look(references.stored).names:
        raise references.which_list(known)
    if not name and for_good:
        raise Unclear(known.say("lists.clear_to_do"), choices={"yes": {"label": TO_DO}})
    return call(tools.clear_list, list=name or TO_DO, delete_list=for_good)


@action
def clear_ticked(known: Known, label: str = "") -> Plan:
    return None if (name := references.list_named(known, label)) is None else call(tools.clear_completed, list=name)


SLOTS = {
    "label": Slot(references.read_list_name, is_free=True, looks=True),
    "to": Slot(references.read_list_name, is_free=True, looks=True),
    "name": Slot(references.read_new_name, is_free=True),
    "new": Slot(slots.any_words, is_free=True),
    "goods": Slot(items.goods),
    "quantity": Slot(items.quantity),
}
