from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis.brain import vocabulary
from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.skills.lists import todo_lines
from jarvis.skills.lists.store import Todo, Todos

FROZEN = (Path(__file__).parents[1] / "fixtures/formats/todos-1.md").read_text()
IN_FROZEN = [
    Todo(1, "Buy groceries", "pending", date(2027, 3, 26), "high"),
    Todo(2, "Write to Zoé", "in_progress"),
    Todo(4, "USB Cable", "completed", None, "low"),
]


def written(home, content):
    todos = Todos(home)
    files.make_folder(todos.path.parent)
    todos.path.write_bytes(content.encode() if isinstance(content, str) else content)
    return todos


@pytest.mark.parametrize(
    "saved",
    [
        FROZEN,
        FROZEN.encode("utf-8-sig"),
        FROZEN.encode("utf-16"),
        FROZEN.encode("cp1252"),
        FROZEN.replace("\n", "\r\n"),
        FROZEN.replace("\n", "  \n\n"),
        FROZEN.replace("- [", "\t* [").replace("[x]", "[X]").replace("[ ]", "[]"),
        "My list\n=======\n\n" + FROZEN.rstrip(),
    ],
)
def test_the_list_reads_the_same_however_it_was_saved(home, saved):
    todos = written(home, saved)
    assert todos.list() == IN_FROZEN
    assert todos.add("Next").number == 6


@pytest.mark.parametrize(
    "details",
    [
        "(Due: 26 March 2027; HIGH)",
        "(high priority, due Mar 26th, 2027)",
        "(due 26/03/2027) [high]",
        "(due Friday 3/26/2027, priority: high)",
        "due:2027/03/26 priority:high",
        "- due 26.03.2027, high",
    ],
)
def test_a_due_date_and_a_priority_are_read_as_people_write_them(home, details):
    assert written(home, f"- [ ] Buy groceries {details}").list() == IN_FROZEN[:1]


@pytest.mark.parametrize(("due", "why"), [("03/04/2027", "4 March or 3 April"), ("tomorrow", "with its year")])
def test_an_unclear_due_date_stays_in_the_task_and_says_why(home, due, why):
    [todo] = written(home, f"- [ ] Rent (due {due})").list()
    assert (todo.task, todo.due) == (f"Rent (due {due})", None) and why in todo.problem


def test_words_added_after_the_due_date_do_not_hide_it(home):
    [todo] = written(home, "- [ ] Buy (red) paint (due 2027-03-26) and [low](http://a) brushes").list()
    assert (todo.task, todo.due) == ("Buy (red) paint and [low](http://a) brushes", date(2027, 3, 26))


def test_numbers_outlast_deleting_reordering_and_copying_by_hand(home):
    todos = written(home, "- [ ] Fix bug #7\n- [ ] Milk\n- [ ] Eggs\n")
    todos.update(3, status="in_progress")
    bug, milk, _eggs, *rest = todos.path.read_text().split("\n")
    written(home, "\n".join(["- [ ] Tea", milk, bug, milk.replace("Milk", "Cream"), *rest]))
    assert [(todo.number, todo.task) for todo in todos.list()] == [
        (4, "Tea"), (2, "Milk"), (1, "Fix bug #7"), (5, "Cream")
    ]  # fmt: skip


def test_reading_writes_nothing_and_a_number_once_told_stays_true(home):
    todos = written(home, text := "- [ ] Milk\n- [ ] Eggs\n- [ ] Eggs\n- [ ] Tax\n")
    assert [todo.number for todo in todos.list()] == [1, 2, 3, 4]
    assert [path.read_text() for path in todos.path.parent.iterdir()] == [text]
    written(home, "- [ ] Tea\n- [ ] Eggs\n- [ ] Eggs\n- [ ] Milk\n")
    assert [todo.task for todo in todos.delete(1)] == ["Milk"]
    assert [(todo.number, todo.task) for todo in todos.list()] == [(5, "Tea"), (2, "Eggs"), (3, "Eggs")]


def test_ticking_changes_one_character_and_keeps_windows_line_ends(home):
    text = "\ufeff  * [ ] #1 Rent   (Due: 1 May 2027)\r\n<!-- todos v1, last number 1 -->\r\n"
    todos = written(home, text)
    todos.update(1, status="completed")
    assert todos.path.read_bytes() == text.replace("[ ]", "[x]").encode()


def test_a_new_todo_goes_after_the_open_ones_and_their_notes(home):
    todos = written(home, "- [ ] Rent\n  ask Jo first\n\n## Done\n- [x] Tax\n```\n- [ ] an example\n```\n")
    todos.add("Milk\n- [x] and more")
    assert todos.path.read_text().split("\n")[1:4] == ["  ask Jo first", "- [ ] #3 Milk - [x] and more", ""]
    assert len(todos.list()) == 3


LINES = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"), max_size=20) | st.sampled_from(
    ["", "# Title", "- a bullet", "  indented  ", "[x](a link)", "- [?] odd", "- [ ]", "```", "---", "<!--", "\f\x85"]
)
LINES |= st.sampled_from(["## Shop", "-->", "%%", "key: value"])
TODOS = st.sampled_from(["- [ ] Milk", "- [x] #2 Tax", "  - [/] #2 Rent (due 2027-01-02)"])


@given(st.lists(LINES | TODOS, max_size=12))
def test_lines_that_he_does_not_understand_are_kept_as_they_are(home, lines):
    todos = written(home, "".join(f"{line}\n" for line in lines))
    added = todos.add("New")
    assert added in todos.list()
    todos.update(added.number, status="completed", priority="high")
    todos.clear_completed()
    for todo in reversed(todos.list()):
        todos.delete(todo.number)
    after = iter(todos.path.read_bytes().decode().split("\n"))
    assert all(line in after for line in lines if not todo_lines.parse(line))


@given(st.text(min_size=1).filter(lambda text: text.replace("\0", "").split()), st.none() | st.dates())
def test_any_text_is_one_todo_and_reads_back(home, task, due):
    todos = written(home, "")
    added = todos.add(task, due, "low")
    assert todos.list() == [added] and (added.due, added.priority) == (due, "low")


def test_two_writers_at_once_lose_nothing(home):
    with ThreadPoolExecutor(4) as pool:
        numbers = [todo.number for todo in pool.map(Todos(home).add, "abcdefgh")]
    assert sorted(numbers) == [todo.number for todo in Todos(home).list()] == list(range(1, 9))


@pytest.mark.parametrize(
    ("content", "cause"), [(b"x" * (files.MEGABYTE + 1), "limit"), (b"PK\0\0", "plain text")], ids=["huge", "binary"]
)
def test_a_huge_or_binary_list_is_refused_and_left_alone(home, content, cause):
    todos = written(home, content)
    with pytest.raises(JarvisError, match=cause):
        todos.add("Milk")
    assert todos.path.read_bytes() == content and vocabulary.words(home) == []


def test_looking_for_overdue_todos_writes_nothing(home):
    text = "- [ ] Rent (due 2027-03-01)\n- [x] Tax (due 2027-03-01)\n- [ ] Gas (due 2027-03-02)\n"
    todos = written(home, text)
    assert [todo.task for todo in todos.overdue(date(2027, 3, 2))] == ["Rent"]
    assert todos.path.read_text() == text


def test_names_on_the_open_list_come_first_in_the_vocabulary(home):
    written(home, "- [ ] Buy quinoa for Siobhan\n- [ ] USB hub\n- [x] Call Wojciech\n")
    assert vocabulary.words(home) == ["Siobhan", "USB", "quinoa"]
