"""Changes made on a bad connection, while the same lists change at home."""

import json
from contextlib import contextmanager

import pytest

from jarvis.core import files
from jarvis.memory.facts import Facts
from jarvis.skills.lists.store import Todos
from jarvis.testing import Sandbox, until

pytestmark = [pytest.mark.real, pytest.mark.parametrize("browser", ["chromium"], indirect=True)]


def stored(home):
    return [f"{todo.list}: {todo.task}{' ✓' if todo.status == 'completed' else ''}" for todo in Todos(home).list()]


def edit_file(path, old, new):
    assert old in path.read_text()
    files.replace(path, path.read_text().replace(old, new))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@pytest.fixture
def shopping(site, home, browse, expect):
    """Opens the page on a shopping list of these lines."""

    def open_with(*lines):
        files.replace(Todos(home).path, "\n".join(["## Shopping", *lines, ""]))
        page = browse(site.link)
        page.locator("#lists").get_by_role("button", name="Shopping").click()
        expect(page.locator("#todos li")).to_have_count(len(lines))
        return page

    return open_with


@pytest.fixture
def offline(site, expect):
    @contextmanager
    def meanwhile(page):
        site.stop()
        expect(page.locator("#state")).to_have_text("unreachable")
        yield
        site.start()
        page.evaluate("dispatchEvent(new Event('online'))")

    return meanwhile


def test_clearing_spares_what_was_unticked_or_gained_a_sub_task(shopping, offline, home, expect):
    page = shopping("- [x] #1 Eggs", "- [x] #2 Baking", "- [x] #3 Jam")
    with offline(page):
        button(page, "Clear ticked").click()
        edit_file(Todos(home).path, "[x] #1 Eggs\n- [x] #2 Baking", "[ ] #1 Eggs\n- [x] #2 Baking\n  - [ ] Flour")
    until(lambda: "Shopping: Jam ✓" not in stored(home), "the clearing")
    assert stored(home) == ["Shopping: Eggs", "Shopping: Baking ✓", "Shopping: Flour"]
    expect(page.locator("#notice")).to_contain_text("Kept “Eggs”, “Baking”")
    expect(page.locator("#todos .words")).to_have_text(["Eggs", "Baking", "Flour"])


def test_two_dates_for_one_todo_are_both_shown_and_the_other_fields_merge(shopping, offline, home, expect):
    page = shopping("- [ ] #1 Tax (due 2090-05-01)")
    with offline(page):
        page.get_by_label("Date and priority of Tax").click()
        page.get_by_role("combobox", name="Priority").select_option("High")
        page.get_by_label("Due").fill("2090-05-09")
        edit_file(Todos(home).path, "[ ] #1 Tax (due 2090-05-01", "[x] #1 Tax (due 2090-05-03")
    expect(page.locator(".refusal")).to_contain_text("to due May 3, 2090. Yours is due May 9, 2090.")
    assert "[x] #1 Tax (due 2090-05-03, high priority)" in Todos(home).path.read_text()
    button(page, "Save mine").click()
    until(lambda: "[x] #1 Tax (due 2090-05-09, high priority)" in Todos(home).path.read_text(), "the user's date")


@pytest.mark.parametrize(("lost", "ticked"), [("there", "Milk"), ("back", "Tea")])
def test_an_item_is_added_once_whichever_way_its_request_is_lost(shopping, home, expect, lost, ticked):
    page = shopping(f"- [x] #1 {ticked}")
    page.evaluate(
        "(lost) => (network.fate = (_, { body }) => (body?.includes('Milk') ? (window.wasLost = lost) : ''))", lost
    )
    page.get_by_label("New todo").fill("Milk")
    page.keyboard.press("Enter")
    expect(page.locator("#todos")).to_contain_text("Not saved yet")
    if lost == "back":
        edit_file(Todos(home).path, "[ ] #2 Milk", "[ ] #2 Oat milk")
    page.reload()
    expect(page.locator("#todos li:not(.unsaved)")).to_have_count(2)
    expect(page.locator("#todos .unsaved")).to_have_count(0)
    assert stored(home) == [f"Shopping: {ticked} ✓", "Shopping: Oat milk" if lost == "back" else "Shopping: Milk"]


def test_a_tick_on_a_line_that_became_another_thing_asks_by_the_old_name(shopping, offline, home, expect):
    page = shopping("- [ ] #5 Eggs")
    with offline(page):
        page.get_by_role("checkbox", name="Eggs").click()
        button(page, "Clear ticked").click()
        edit_file(Todos(home).path, "Eggs", "Nappies")
    expect(page.locator(".refusal")).to_contain_text("“Eggs” was changed elsewhere, to “Nappies”, not ticked.")
    assert stored(home) == ["Shopping: Nappies"]
    button(page, "Keep both").click()
    until(lambda: stored(home) == ["Shopping: Nappies", "Shopping: Eggs ✓"], "both")


def test_what_is_added_to_a_list_that_was_renamed_goes_to_that_list(shopping, offline, home, expect):
    page = shopping("- [ ] #5 Eggs")
    with offline(page):
        page.get_by_role("checkbox", name="Eggs").click()
        page.get_by_label("New todo").fill("Jam")
        page.keyboard.press("Enter")
        edit_file(Todos(home).path, "Shopping", "Saturday market")
    until(lambda: len(stored(home)) == 2, "the new item")
    assert stored(home) == ["Saturday market: Eggs ✓", "Saturday market: Jam"]
    expect(page.locator("#lists [aria-pressed=true]")).to_contain_text("Saturday market")


def test_save_mine_leaves_mine_whole_and_alone(shopping, offline, home, expect):
    for content in ("Likes tea", "Lives in Lyon"):
        Facts(home).add(content)
    page = shopping("- [x] #1 Eggs (high priority)", "- [ ] #2 Jam")
    expect(page.locator("#memories li")).to_have_count(2)
    with offline(page):
        for old, new in (("Eggs", "Duck eggs"), ("Lives in Lyon", "Lives in Nice")):
            page.get_by_label(f"Edit {old}").fill(new)
            page.keyboard.press("Enter")
        Todos(home).delete(1)
        edit_file(Facts(home).path, "Lives in Lyon", "Has moved to Paris")
    for section in ("#todos", "#memories"):
        button(page.locator(section), "Save mine").click()
    expect(page.locator(".unsaved")).to_have_count(0)
    assert {fact.content for fact in Facts(home).list()} == {"Likes tea", "Lives in Nice"}
    assert (stored(home), Todos(home).list()[-1].priority) == (
        ["Shopping: Jam", "Shopping: Duck eggs ✓"],
        "high",
    )


def test_a_clash_in_another_view_is_told_where_the_user_is_looking(site, offline, home, browse, expect):
    Todos(home).add("Call Sam")
    page = browse(site.link, "phone")
    button(page, "Lists").click()
    expect(page.locator("#todos li")).to_have_count(1)
    with offline(page):
        page.get_by_label("Edit Call Sam").fill("Call Sam at *5*")
        button(page, "Talk").click()
        edit_file(Todos(home).path, "Sam", "Kim")
    expect(page.locator("#notice")).to_contain_text("to “Call Kim”. Yours is “Call Sam at *5*”. Choose under Lists.")
    expect(page.locator("nav .marked")).to_have_text("Lists")


def test_undo_by_voice_takes_back_a_delete_on_the_page(shopping, home):
    page = shopping("- [ ] #1 Eggs")
    with Sandbox(home, "real") as jarvis:
        jarvis.ask("add jam to my shopping list")
        page.get_by_label("Date and priority of Eggs").click()
        page.get_by_label("Delete Eggs").click()
        until(lambda: len(stored(home)) == 1, "the deletion")
        jarvis.ask("undo")
    assert [line.lower() for line in stored(home)] == ["shopping: eggs", "shopping: jam"]


def test_two_hundred_ticked_items_go_in_one_request_and_come_back_with_undo(shopping, home, expect):
    page = shopping(*(f"- [x] #{number} Thing {number}" for number in range(1, 201)))
    before = stored(home)
    page.evaluate("network.sent = []")
    button(page, "Clear ticked").click()
    until(lambda: len(stored(home)) < 200, "the clearing")
    assert stored(home) == []
    assert len([request for request in page.evaluate("network.sent") if "Thing" in request]) == 1
    button(page, "Undo").click()
    until(lambda: stored(home) == before, "the undo")
    expect(page.locator("#todos li")).to_have_count(200)


def test_the_oldest_of_600_memories_is_found_by_search_and_by_paging(site, home, browse, expect):
    lines = ["- Loves crème brûlée", *(f"- Fact {number}" for number in range(599))]
    files.replace(Facts(home).path, "\n".join(lines))
    page = browse(site.link)
    page.get_by_label("Search memories").fill("BRULEE loves")
    expect(page.locator("#memories .words")).to_have_text("Loves crème brûlée")
    page.get_by_label("Delete Loves").click()
    until(lambda: len(Facts(home).list()) == 599, "the deletion")
    expect(page.locator("#memories li")).to_have_count(0)
    button(page, "Undo").click()
    page.get_by_label("Search memories").fill("")
    for count in (50, 100, 200, 400):
        expect(page.locator("#memories li")).to_have_count(count)
        button(page, "Show more").click()
    expect(page.locator("#memories .words").last).to_have_text("Loves crème brûlée")


def test_lists_are_made_renamed_and_deleted_and_items_moved_with_no_connection(shopping, offline, home, expect):
    page = shopping("- [ ] #1 Eggs", "- [ ] #2 Book")
    with offline(page):
        page.typed_in_dialog = "Market"
        button(page, "Rename list").click()
        page.typed_in_dialog = "Study"
        page.get_by_label("New list").click()
        button(page, "Market 2").click()
        page.get_by_label("Date and priority of Book").click()
        page.get_by_role("combobox", name="List").select_option("Study")
        expect(page.locator("#lists button")).to_have_text(["To do", "Market 1", "Study 1"])
    until(lambda: stored(home) == ["Market: Eggs", "Study: Book"], "the changes")
    button(page, "Delete list").click()
    until(lambda: Todos(home).lists() == ["Study"], "the list to go")
    button(page, "Undo").click()
    until(lambda: stored(home) == ["Market: Eggs", "Study: Book"], "the list to be back")


def test_a_new_list_is_called_as_typed(shopping, home, expect):
    page = shopping()
    page.typed_in_dialog = "C#"
    page.get_by_label("New list").click()
    until(lambda: len(Todos(home).lists()) == 2, "the list")
    assert Todos(home).lists() == ["Shopping", "C#"]
    expect(page.get_by_placeholder("Add to C#")).to_be_focused()


def test_changes_that_the_earlier_page_had_not_saved_are_taken_over(shopping, home):
    page = shopping("- [ ] #1 Eggs")
    eggs = {"number": 1, "task": "Eggs", "status": "pending", "due": None, "priority": None, "list": "Shopping"}
    jam = {"task": "Jam", "list": "Shopping"}
    left = [
        {"method": "PATCH", "key": 1, "body": {"status": "completed"}, "before": eggs},
        {"method": "POST", "key": "new 0.5", "body": jam},
        {"method": "PATCH", "key": "new 0.5", "body": {"task": "Fig jam"}, "before": {**jam, "number": "new 0.5"}},
    ]
    page.evaluate("(left) => localStorage.setItem('changes todos', left)", json.dumps(left))
    page.reload()
    until(lambda: stored(home) == ["Shopping: Eggs ✓", "Shopping: Fig jam"], "the changes")
