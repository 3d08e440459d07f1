"""The to-do list, and named lists."""

import re
from collections.abc import Iterable
from datetime import date

from jarvis.brain.reflexes.scene import Ask, NotMine, Scene
from jarvis.memory.matching import either
from jarvis.memory.naming import matches
from jarvis.skills.lists import list_names
from jarvis.skills.lists.store import Todo, Todos
from jarvis.times.words import meanings, split

TO_DO = "to do"
"""The to-do list's name for a tool, to which no name means every list."""


def add_to_list(scene: Scene) -> str:
    name = _name(scene)
    if not (text := _item(scene)):
        raise Ask(scene.say("lists.add_what"), "text")
    if " ".join(split(text)) in meanings(scene.context.language, "lists.people"):
        raise NotMine
    items = [*dict.fromkeys(" ".join(item.split()) for item in _items(scene, text, name))]
    before = _todos(scene)
    if (day := scene.day()) or (name in ("", TO_DO) and not items[1:]):
        for item in items:
            scene.use("add_todo", {"task": item} | ({"due_date": str(day), "list": name} if day else {}))
    else:
        scene.use("add_to_list", {"list": name or TO_DO, "items": items})
    new = _tasks(todo for number, todo in _todos(scene).items() if number not in before)
    added = [item for item in items if any(item.startswith(task) for task in new)]
    there = [item for item in items if item not in added]
    scene.kept["label"] = name
    key = "lists.added_to" if name not in ("", TO_DO) else "lists.added"
    said = [scene.say(key, items=scene.series(added), list=_spoken(scene, name))] if added else []
    return " ".join([*said, scene.say("lists.already_there", items=scene.series(there))] if there else said)


def read_list(scene: Scene) -> str:
    """With no name: the to-do list, or else the only list that has anything on it."""
    name, store = _name(scene), _opened(scene)
    if name and not _exists(scene, name):
        return _missing(scene, name)
    day = scene.day() or date.max
    todos = [todo for todo in store.list("open", name or None) if (todo.due or day) <= day]
    others = [] if name else [*dict.fromkeys(todo.list for todo in todos if todo.list)]
    if len(others) == 1 and all(todo.list for todo in todos):
        name = others.pop()
    tasks = _tasks(todo for todo in todos if todo.list not in others)
    scene.kept["label"] = name
    key = "list" if tasks[1:] else "list_of_one" if tasks else "empty_list"
    key = f"lists.{'named_' * bool(name)}{key}"
    said = [scene.say(key, count=len(tasks), tasks=tasks and scene.series(tasks), list=_spoken(scene, name))]
    said += [scene.say("lists.others", names=scene.series(others))] if others else []
    return " ".join(said + [scene.say("lists.conflict")] * bool(store.conflict_copies()))


def read_names(scene: Scene) -> str:
    names = _opened(scene).lists()
    return scene.say("lists.names", names=scene.series(names)) if names else scene.say("lists.no_names")


def is_on_list(scene: Scene) -> str:
    name, store = _name(scene), _opened(scene)
    todos = store.list("open", name or None) if not name or _exists(scene, name) else []
    found, sure = matches(scene.slots["text"], todos, lambda todo: todo.task, scene.context.language)
    scene.kept["label"] = name
    if not found:
        return scene.say("lists.is_not_on", list=_spoken(scene, name))
    return scene.say("lists.is_on" if sure else "lists.is_nearly_on", items=scene.series(_tasks(found)))


def make_list(scene: Scene) -> str:
    if not (name := _name(scene)):
        raise Ask(scene.say("lists.name_it"), "label")
    was_there = _exists(scene, name)
    scene.use("add_to_list", {"list": name, "items": []})
    scene.kept["label"] = name
    return scene.say("lists.exists" if was_there else "lists.made", list=_spoken(scene, name))


def tick_off(scene: Scene) -> str:
    if not (wanted := scene.slots.get("number") or _item(scene)):
        raise Ask(scene.say("lists.which_item"), "text")
    before = _todos(scene)
    scene.use("update_todo", {"todo": wanted, "status": "completed"} | _on(scene))
    # The name on the list, so that a wrong match is heard.
    done = [t for number, t in _todos(scene).items() if number in before and before[number].status != t.status]
    return scene.say("lists.ticked", task=scene.series(_tasks(done))) if done else scene.say("lists.already_ticked")


def remove_from_list(scene: Scene) -> str:
    if not (wanted := scene.slots.get("number") or _item(scene)):
        raise Ask(scene.say("lists.which_item"), "text")
    before, on = _todos(scene), _on(scene)
    if on and not _exists(scene, on["list"]):
        _opened(scene)
        return _missing(scene, on["list"])
    for each in _several(scene, wanted, on.get("list")) if isinstance(wanted, str) else [wanted]:
        scene.use("delete_todo", {"todo": each} | on)
    return _removed(scene, before, "lists.removed")


def clear_list(scene: Scene) -> str:
    name, before = _name(scene), _todos(scene)
    if not name and not (names := _opened(scene).lists()) and "for_good" in scene.slots:
        raise Ask(scene.say("lists.clear_to_do"), choices={"yes": {"label": TO_DO}})
    if not name and names:
        choices = {scene.say("lists.to_do_name"): {"label": TO_DO}} | {each: {"label": each} for each in names}
        raise Ask(scene.say("lists.which_list", names=either([*choices], scene.context.language)), choices=choices)
    if name and not _exists(scene, name):
        _opened(scene)
        return _missing(scene, name)
    scene.use("clear_list", {"list": name or TO_DO, "delete_list": "for_good" in scene.slots})
    was_named = "for_good" in scene.slots and name not in ("", TO_DO)
    key = "deleted" if was_named else "already_empty" if len(_todos(scene)) == len(before) else "cleared"
    return _removed(scene, before, f"lists.{key}", list=_spoken(scene, name))


def clear_ticked(scene: Scene) -> str:
    before = _todos(scene)
    scene.use("clear_completed", _on(scene))
    return _removed(scene, before, "lists.removed")


def _removed(scene: Scene, before: dict[int, Todo], key: str, **fields: str) -> str:
    """Each removal says what went."""
    after = _todos(scene)
    gone = _tasks(todo for number, todo in before.items() if number not in after)
    return scene.say(key, items=scene.series(gone) if gone else scene.say("lists.nothing"), **fields)


def _name(scene: Scene) -> str:
    """Empty if none was said. "It" is the list of the turn before."""
    if "it" in scene.slots and "label" not in scene.earlier:
        raise NotMine
    said = str((scene.earlier if "it" in scene.slots else scene.slots).get("label", ""))
    if " ".join(split(said)) in meanings(scene.context.language, "lists.kept_elsewhere") and not _exists(scene, said):
        raise NotMine
    is_to_do = said == TO_DO or " ".join(split(said)) in meanings(scene.context.language, "lists.to_do")
    return TO_DO if is_to_do else said


def _on(scene: Scene) -> dict[str, str]:
    scene.kept["label"] = name = _name(scene)
    return {"list": name} if name else {}


def _item(scene: Scene) -> str:
    """Empty for "an item", which says nothing yet."""
    text = str(scene.slots.get("text", ""))
    return "" if " ".join(split(text)) in meanings(scene.context.language, "lists.no_item") else text


def _items(scene: Scene, text: str, name: str) -> list[str]:
    """ "And" parts groceries, but tasks or titles only where commas do too."""
    is_a_series = "," in text and scene.words("lists.and") in split(text)
    return _parts(scene, text) if is_a_series or list_names.is_shopping(name, (scene.context.language,)) else [text]


def _parts(scene: Scene, text: str) -> list[str]:
    """Some pairs are one thing, such as macaroni and cheese."""
    whole = "|".join(scene.words("lists.pairs"))
    parted = re.sub(rf"(?i)\b({whole})\b|,\s|\b{scene.words('lists.and')}\s", lambda found: found[1] or "\n", text)
    return [part.strip() for part in parted.split("\n") if part.strip()] or [text]


def _several(scene: Scene, text: str, on: str | None) -> list[str]:
    """Its parts, if each surely names one item. A question could only be about one."""
    parts = _parts(scene, text)
    todos = [
        todo
        for todo in _todos(scene).values()
        if not on or list_names.key(todo.list, ("en",)) == list_names.key(on, ("en",))
    ]
    found = [matches(part, todos, lambda todo: todo.task, scene.context.language) for part in parts]
    is_whole = matches(text, todos, lambda todo: todo.task, scene.context.language).sure
    return parts if not is_whole and all(each.sure and len(each.items) == 1 for each in found) else [text]


def _opened(scene: Scene) -> Todos:
    """Through the tool first, which refuses at a locked screen."""
    scene.use("list_todos", {"filter": "open"})
    return Todos(scene.context.home, None, (scene.context.language,))


def _exists(scene: Scene, name: str) -> bool:
    return list_names.existing(name, Todos(scene.context.home).lists(), (scene.context.language,)) is not None


def _missing(scene: Scene, name: str) -> str:
    """ "The wine list" may be nobody's in this house."""
    is_own = list_names.is_shopping(name, (scene.context.language,)) or {*split(scene.context.said)} & {
        *scene.words("lists.own")
    }
    if not is_own:
        raise NotMine
    scene.kept["label"] = name
    return scene.say("lists.no_such_list", name=name)


def _spoken(scene: Scene, name: str) -> str:
    return (
        scene.say("lists.to_do_list")
        if name == TO_DO
        else scene.say("lists.named" if name else "lists.unnamed", name=name)
    )


def _todos(scene: Scene) -> dict[int, Todo]:
    return {todo.number: todo for todo in Todos(scene.context.home).peek()}


def _tasks(todos: Iterable[Todo]) -> list[str]:
    return [todo.task.rstrip(".") for todo in todos]


ACTIONS = {
    "add_to_list": add_to_list,
    "read_list": read_list,
    "read_list_names": read_names,
    "is_on_list": is_on_list,
    "make_list": make_list,
    "tick_off": tick_off,
    "remove_from_list": remove_from_list,
    "clear_list": clear_list,
    "clear_ticked": clear_ticked,
}
NEEDED_SLOTS = {"is_on_list": ("text",)}
