from datetime import date

import pytest

from jarvis.core import files
from jarvis.core.errors import Problem
from jarvis.memory.facts import AlreadyKnown, Facts
from jarvis.memory.naming import NoMatch
from jarvis.memory.versions import StaleEdit
from jarvis.skills.lists.store import Todos


def written(he, text):
    files.replace(Todos(he.home).path, text)
    return Todos(he.home)


def items(he, on=None):
    return [(todo.list, todo.task) for todo in Todos(he.home).list(on=on)]


def test_a_shopping_list_is_made_read_ticked_and_cleared_apart_from_the_work(he):
    assert "Made its list, and added #1" in he.does(
        "add_to_list", list="my shopping list", items=["eggs", "bread", "milk"]
    )
    he.does("add_todo", task="Order milk for the office")
    he.does("add_todo", task="apples", list="groceries")
    he.does("update_todo", todo="bread", status="completed")
    assert he.does("delete_todo", todo="milk", list="shopping") == "Deleted #3 milk (pending, list: Shopping)"
    assert "office" not in he.does("list_todos", list="the grocery list")
    assert Todos(he.home).path.read_text() == (
        "# To do\n\n- [ ] #4 Order milk for the office\n\n## Shopping\n- [ ] #1 eggs\n- [x] #2 bread\n- [ ] #5 apples\n"
        "\n<!-- todos v1, last number 5 -->\n"
    )
    assert he.does("clear_list", list="shopping") == "Cleared your shopping list, which held eggs, bread and apples."
    assert he.does("list_todos") == "#4 Order milk for the office (pending)\nOther lists: Shopping."
    he.does("clear_list", list="shopping", delete_list=True)
    assert Todos(he.home).lists() == []


def test_an_item_that_is_there_is_not_added_twice(he):
    he.does("add_to_list", list="shopping", items=["Milk", "milk", "tomato"])
    assert he.does("add_to_list", list="shopping", items=["milk", "tomatoes"]).count("Already there") == 2
    he.does("add_todo", task="Milk")
    he.does("update_todo", todo="tomatoes", status="completed")
    he.does("add_to_list", list="shopping", items=["tomato"])
    assert items(he) == [("", "Milk"), ("Shopping", "Milk"), ("Shopping", "tomato"), ("Shopping", "tomato")]


def test_a_heading_is_a_list_and_a_new_todo_goes_on_none_of_them(he):
    written(he, "## Work:\n- [ ] Report\n### Later\n- [ ] Slides\n## Books to read\n\n# Notes\n- [ ] Loose\n")
    he.does("delete_todo", todo="loose")
    he.does("add_todo", task="Rent")
    he.does("add_to_list", list="Books to read", items=["Emma"])
    assert items(he) == [("", "Rent"), ("Work", "Report"), ("Work", "Slides"), ("Books to read", "Emma")]


def test_a_heading_called_to_do_is_the_to_do_list(he):
    todos = written(he, "## Done\n- [x] Tax\n\n## TODO\n")
    he.does("add_todo", task="Rent", list="my to-do list")
    assert "## TODO\n- [ ] #2 Rent\n" in todos.path.read_text() and items(he, "") == [("", "Rent")]


@pytest.mark.parametrize(("name", "question"), [("party", "Do you mean Party shopping?"), ("work", "no work list")])
def test_a_list_is_cleared_only_by_its_own_name(he, name, question):
    he.does("add_to_list", list="party shopping", items=["cake"])
    assert question in he.cannot("clear_list", list=name) and items(he)


@pytest.mark.parametrize(
    ("item", "words"), [("Pay contract", "pay contact"), ("Buy batter", "battery"), ("Apple juice", "apples")]
)
def test_a_near_match_is_a_question(he, item, words):
    he.does("add_todo", task=item)
    assert he.cannot("delete_todo", todo=words) == f'Do you mean "{item}" (number 1)?'
    assert he.cannot("update_todo", todo=words, status="completed") == f'Do you mean "{item}" (number 1)?'


@pytest.mark.parametrize(
    ("fact", "words"),
    [
        ("Anna is allergic to penicillin", "I am allergic"),
        ("My sister's birthday is March 3", "my birthday"),
        ("I don't like olives", "I like olives"),
    ],
)
def test_a_fact_about_someone_else_or_its_opposite_is_asked_about(he, fact, words):
    he.does("save_memory", content=fact)
    assert he.cannot("save_memory", content="Something new", replaces=words) == f'Do you mean "{fact}"?'
    assert he.cannot("forget_memory", memory=words) == f'Do you mean "{fact}"?'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The garage code is 1234", "the garage code is 9876"),
        ("My wifi password is tulip", "The new wifi password is daisy"),
        ("I live in Lyon", "I now live in Lille"),
        ("The passport is in the drawer", "My passport is under the bed"),
        ("My dentist is Dr Lee", "My dentist is Anna Wu"),
        ("I take 2 pills a day", "I take 3 pills a day"),
        ("I like olives", "I don't like olives"),
        ("Le code du garage est 1234", "le code du garage est 9876"),
    ],
)
def test_a_fact_that_seems_to_replace_another_is_a_question(he, old, new):
    he.does("save_memory", content=old)
    assert f'"{old}"?' in he.cannot("save_memory", content=new)
    [known] = Facts(he.home).list()
    assert he.does("save_memory", content=new, replaces=known.id) == f"Remembered: {new}\nIn place of: {old}"
    he.does("save_memory", content=old, replaces="none")
    assert len(Facts(he.home).list()) == 2


def test_facts_that_can_both_hold_are_saved_with_no_question(he):
    for fact in (
        "The garage code is 1234", "The door code is 9876", "I am allergic to cats", "I am allergic to nuts",
        "My sister is a doctor", "My sister is allergic to nuts", "I live in Lyon", "Anna lives in Lille",
        "the garage code is 1234",
    ):  # fmt: skip
        he.does("save_memory", content=fact)


def test_an_edit_of_an_old_copy_is_refused(he):
    todos, facts = Todos(he.home), Facts(he.home)
    todo, fact = todos.add("Milk"), facts.add("I like tea")
    todos.add("Eggs")
    todos.update(todo.number, version=todo.version, task="Oat milk")
    facts.update(fact.id, "I like TEA!", version=fact.version)
    with pytest.raises(StaleEdit):
        todos.update(todo.number, version=todo.version, task="Soy milk")
    with pytest.raises(StaleEdit):
        facts.update(fact.id, "I like coffee", version=fact.version)
    assert (todos.list()[0].task, facts.list()[0].content) == ("Oat milk", "I like TEA!")


def test_a_memory_is_not_edited_into_another(he):
    facts = Facts(he.home)
    both = [facts.add("I like tea"), facts.add("I like rain")]
    with pytest.raises(AlreadyKnown, match="I like rain"):
        facts.update(both[0].id, "i like rain.")
    assert facts.list() == both[::-1]


def test_details_typed_in_a_todos_words_replace_the_old_ones(he):
    Todos(he.home).add("Milk", date(2027, 3, 1), "low")
    todo = Todos(he.home).update(1, task="Buy milk (due 2027-04-01)")
    assert (todo.task, todo.due, todo.priority) == ("Buy milk", date(2027, 4, 1), "low")


OBSIDIAN = """\
---
tags: [home]
example: - [ ] not a task
---
- [ ] Water the plants 🔁 every week 📅 2026-12-01 ^plants
- [x] Plan the trip ✅ 2026-11-02
\t- [ ] Book the train ⏫
\t\t- [x] Find the railcard
- [!] Renew the passport
- [?] Paint the door
- [ ] #2027 budget
<!--
- [ ] Sell the car
-->
%%
- [ ] Sell the house
%%
<!-- - [ ] Sell the boat -->
> [!todo] Later
> - [ ] Learn Greek [due:: 2027-01-05]
"""


def test_a_list_from_obsidian_reads_as_its_owner_means_it(he):
    todos = written(he, OBSIDIAN)
    assert [(t.number, t.task, t.due and str(t.due), t.priority, t.parent) for t in todos.list()] == [
        (1, "Water the plants", "2026-12-01", None, None),
        (2, "Plan the trip", None, None, None),
        (3, "Book the train", None, "high", 2),
        (4, "Find the railcard", None, None, 3),
        (5, "Renew the passport", None, "high", None),
        (6, "Paint the door", None, None, None),
        (7, "#2027 budget", None, None, None),
        (8, "Learn Greek", "2027-01-05", None, None),
    ]
    assert todos.add("Next").number == 9 and todos.list()[6].task == "#2027 budget"


def test_a_change_keeps_obsidians_own_fields(he):
    todos = written(he, OBSIDIAN)
    he.does("update_todo", todo="plants", due_date="2027-04-01", priority="low")
    he.does("update_todo", todo="door", task="Paint the gate")
    lines = todos.path.read_text().split("\n")
    assert "- [ ] #1 Water the plants 🔽 📅 2027-04-01 🔁 every week ^plants" in lines
    assert "- [?] #6 Paint the gate" in lines


def test_a_sub_task_is_never_orphaned(he):
    written(he, OBSIDIAN)
    assert he.does("clear_completed") == "Deleted #4 Find the railcard (completed, part of #3)"
    assert "Deleted #3 Book the train" in he.does("delete_todo", todo="trip")


def test_an_item_moves_to_another_list_with_its_number_sub_tasks_and_notes(he):
    todos = written(
        he, "- [ ] Trip\n  - [ ] Soap\n    unscented\n    - [ ] Dish\n- [ ] Rent\n\n## Work\n- [ ] Slides\n"
    )
    assert todos.update("soap", list="chemist").list == "Chemist"
    todos.update("slides", list="")
    assert todos.path.read_text() == (
        "- [ ] #1 Trip\n- [ ] #4 Rent\n- [ ] #5 Slides\n\n## Work\n\n"
        "## Chemist\n- [ ] #2 Soap\n  unscented\n  - [ ] #3 Dish\n\n<!-- todos v1, last number 5 -->\n"
    )


def test_a_list_is_renamed_but_never_merged_with_another(he):
    todos = written(he, "## Shopping\n- [ ] Eggs\n## Work\n- [ ] Slides\n")
    assert todos.rename("groceries", "Market") == "Market"
    for old, new in (("Market", "my work list"), ("Market", "to do"), ("", "Chores")):
        with pytest.raises(Problem):
            todos.rename(old, new)
    assert items(he) == [("Market", "Eggs"), ("Work", "Slides")]


def test_a_list_keeps_its_name_as_typed(he):
    names = ["C#", "C", "C++", "New York", "LA trip", "The Hobbit", "iPad", "A levels"]
    for name in names:
        Todos(he.home).add("Read", on=name)
    assert items(he) == [(name, "Read") for name in names]


def test_many_are_deleted_in_one_change(he):
    todos = written(he, "".join(f"- [ ] Thing {number}\n" for number in range(1, 5001)))
    assert len(todos.delete_all(range(2, 6000))) == 4999 and items(he) == [("", "Thing 1")]


def test_a_size_in_brackets_is_no_priority(he):
    todos = Todos(he.home)
    todos.add("Eggs (medium)")
    todos.add("Shirt (medium)", priority="medium")
    assert [(t.task, t.priority) for t in todos.list()] == [("Eggs (medium)", None), ("Shirt (medium)", "medium")]


@pytest.mark.parametrize(
    ("fields", "following"),
    [
        ("🔁 every week 📅 2027-03-01 ^ferns", "📅 2027-03-08 🔁 every week"),
        ("🔁 every 2 months ⏳ 2026-12-29 📅 2026-12-31", "📅 2027-02-28 🔁 every 2 months ⏳ 2027-02-26"),
        ("🔁 every week on Tuesday, Friday 📅 2027-03-02", "📅 2027-03-05 🔁 every week on Tuesday, Friday"),
        ("🔁 every weekday ⏳ 2027-03-05", "🔁 every weekday ⏳ 2027-03-08"),
        ("🔁 every month on the last 📅 2027-03-31", "📅 2027-04-30 🔁 every month on the last"),
        ("🔁 every month on the 15th 📅 2027-03-15", "📅 2027-04-15 🔁 every month on the 15th"),
        ("🔁 every 3 days when done 📅 2027-03-01", "📅 2027-03-13 🔁 every 3 days when done"),
        ("🔁 every week", "🔁 every week"),
    ],
)
def test_ticking_a_repeating_task_makes_the_next_one_once(he, fields, following):
    todos = written(he, f"- [ ] Water the ferns {fields}\n")
    for status in ("completed", "pending", "completed"):
        done = todos.update(1, status=status, today=date(2027, 3, 10))
    assert todos.path.read_text().split("\n")[:3] == [
        f"- [ ] #2 Water the ferns {following}", f"- [x] #1 Water the ferns {fields}", ""
    ]  # fmt: skip
    assert done.successor.number == 2


@pytest.mark.parametrize(
    ("there", "said", "language"), [("citron vert", "thé vert", "fr"), ("vitamin C", "vitamin D", "en")]
)
def test_a_word_that_tells_two_items_apart_is_never_dropped(he, there, said, language):
    todos = Todos(he.home, language=language)
    todos.add(there)
    with pytest.raises(NoMatch):
        todos.delete(said)


def test_a_conflict_copy_is_mentioned(he):
    copy = written(he, "- [ ] Milk\n").path.with_name("TODO.sync-conflict-20270301-101500-ABCDEFG.md")
    copy.write_text("- [ ] Eggs\n")
    assert copy.name in he.does("list_todos")
