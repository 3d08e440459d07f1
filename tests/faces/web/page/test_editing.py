"""The lists and the memories."""

from datetime import date

import pytest

from jarvis.core import files
from jarvis.memory.facts import Facts
from jarvis.skills.lists.store import Todos
from jarvis.testing import until

pytestmark = pytest.mark.real


def tasks(home):
    return [(todo.task, todo.status) for todo in Todos(home).list()]


def memories(home):
    return {fact.content for fact in Facts(home).list()}


def append(page, words, text):
    page.get_by_label(f"Edit {words}", exact=True).click()
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def edit_file(path, old, new):
    files.replace(path, path.read_text().replace(old, new))


def test_going_from_one_memory_to_another_edits_the_one_that_was_clicked(site, home, browse, expect):
    for day, content in enumerate(("Likes tea", "Has a cat", "Lives in Lyon"), 1):
        Facts(home).add(content, today=date(2026, 1, day))
    page = browse(site.link)
    append(page, "Likes tea", "cakes")
    append(page, "Has a cat", "")
    expect(page.get_by_label("Edit Likes teacakes")).to_be_visible()
    until(lambda: "Likes teacakes" in memories(home), "the first edit")
    Facts(home).add("Plays chess")
    page.keyboard.type("fi")
    page.evaluate("dispatchEvent(new Event('focus'))")
    page.keyboard.type("sh\n")
    expect(page.locator("#memories .words")).to_have_text(
        ["Plays chess", "Lives in Lyon", "Has a catfish", "Likes teacakes"]
    )
    until(lambda: memories(home) == {"Plays chess", "Lives in Lyon", "Has a catfish", "Likes teacakes"}, "both edits")


def test_a_change_made_elsewhere_shows_and_is_never_overwritten_unasked(site, home, browse, expect):
    todos = Todos(home)
    todos.add("Buy milk")
    Facts(home).add("Likes rain")
    page = browse(site.link)
    expect(page.locator("#todos .words")).to_have_text("Buy milk")
    edit_file(todos.path, "Buy milk", "Buy oat milk")
    expect(page.locator("#todos .words")).to_have_text("Buy oat milk")

    append(page, "Buy oat milk", " today")
    edit_file(todos.path, "oat", "soy")
    page.keyboard.press("Enter")
    expect(page.locator("#todos .refusal")).to_contain_text("changed elsewhere, to “Buy soy milk”")
    expect(page.locator("#todos .words")).to_have_text("Buy oat milk today")
    assert tasks(home) == [("Buy soy milk", "pending")]
    page.get_by_role("button", name="Save mine").click()
    until(lambda: tasks(home) == [("Buy oat milk today", "pending")], "the user's choice")

    append(page, "Likes rain", "bows")
    edit_file(Facts(home).path, "rain", "snow")
    expect(page.get_by_label("Edit Likes snow")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("#memories li", has_text="Likes rainbows")).to_contain_text(
        "changed elsewhere, to “Likes snow”"
    )
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#memories .words")).to_have_text("Likes snow")
    assert memories(home) == {"Likes snow"}


def test_a_due_date_and_a_priority_are_set_changed_and_shown(site, home, browse, expect):
    files.replace(Todos(home).path, "- [ ] #1 Tax (due 2020-01-03)\n- [ ] #2 Visa (due 03/04/2031)\n")
    page = browse(site.link)
    tax, visa = page.locator("#todos li").first, page.locator("#todos li").last
    expect(tax).to_contain_text("Overdue, Jan 3, 2020")
    expect(visa).to_contain_text("Its due date is unclear")

    page.get_by_label("Date and priority of Tax").click()
    tax.get_by_label("Due").fill("2090-05-06")
    tax.get_by_role("combobox", name="Priority").select_option("High")
    expect(tax.locator("small")).to_have_text("May 6, 2090 · high priority")
    until(lambda: "Tax (due 2090-05-06, high priority)" in Todos(home).path.read_text(), "both")

    append(page, "Tax", " (due 2091-07-08)\n")
    expect(tax.locator("small")).to_have_text("Jul 8, 2091 · high priority")
    expect(tax.locator(".words")).to_have_text("Tax")
    tax.get_by_label("Due").fill("")
    until(lambda: "Tax (high priority)" in Todos(home).path.read_text(), "the date to go")


def test_what_cannot_be_saved_or_is_half_typed_is_kept(site, home, browse, expect):
    Todos(home).add("Call Sam")
    Facts(home).add("Likes rain")
    page = browse(site.link)
    append(page, "Likes rain", "")
    page.keyboard.insert_text("!" * 1000)
    page.keyboard.press("Enter")
    expect(page.locator("#memories li")).to_contain_text("Not saved. A memory can have 1,000 characters at most")

    site.stop()
    append(page, "Call Sam", " back\n")
    expect(page.locator("#todos li")).to_contain_text("Not saved yet")
    page.get_by_label("Message").fill("What I was about to")
    page.get_by_label("New todo").fill("Half a")
    site.start()
    page.reload()
    expect(page.get_by_label("Message")).to_have_value("What I was about to")
    expect(page.get_by_label("New todo")).to_have_value("Half a")
    expect(page.locator("#memories .words")).to_have_text("Likes rain" + "!" * 1000)
    until(lambda: tasks(home) == [("Call Sam back", "pending")], "the edit made in the outage")

    page.locator("#memories .words").fill("Likes rain!")
    page.keyboard.press("Enter")
    until(lambda: memories(home) == {"Likes rain!"}, "the shorter edit")
    expect(page.locator("#memories .refusal")).to_be_hidden()

    append(page, "Call Sam back", " soon")
    page.reload()
    until(lambda: tasks(home) == [("Call Sam back soon", "pending")], "the edit that the reload broke off")


def test_quick_fingers_on_a_slow_save_lose_and_double_nothing(site, home, browse, expect):
    Todos(home).add("Tea")
    page = browse(site.link)
    expect(page.locator("#todos li")).to_have_count(1)
    with files.locked(Todos(home).path):
        page.get_by_label("New todo").fill("Milk")
        page.get_by_label("Add todo").dblclick()
        page.get_by_label("New todo").press_sequentially("Ora")
    until(lambda: len(tasks(home)) > 1, "the save")
    expect(page.locator("#todos .words")).to_have_text(["Tea", "Milk"])
    with files.locked(Todos(home).path):
        page.keyboard.type("nge juice\n")
        page.get_by_role("checkbox", name="Orange juice").click()
        append(page, "Tea", " bags")
        page.locator("#todos [type=checkbox]").first.click()
    saved = [("Tea bags", "completed"), ("Milk", "pending"), ("Orange juice", "completed")]
    until(lambda: tasks(home) == saved, "every change")
    expect(page.locator("#todos li:not(.unsaved) .words")).to_have_text(["Tea bags", "Milk", "Orange juice"])


def test_a_memory_edited_into_the_words_of_another_stays_and_says_so(site, home, browse, expect):
    Facts(home).add("Likes tea")
    Facts(home).add("Likes tea cakes")
    page = browse(site.link)
    append(page, "Likes tea", " cakes\n")
    expect(page.locator("#memories")).to_contain_text("Another memory already says")
    assert memories(home) == {"Likes tea", "Likes tea cakes"}


def test_a_named_list_opens_and_is_ticked_off_with_no_connection(site, home, browse, expect):
    lines = "- [ ] Call Sam\n\n## Shopping\n- [ ] Eggs\n- [ ] Baking\n  - [ ] Flour\n\n## Garden\n"
    files.replace(Todos(home).path, lines)
    page = browse(site.link, "phone")
    page.get_by_role("button", name="Lists").click()
    expect(page.locator("#lists button")).to_have_text(["To do 1", "Shopping 3", "Garden"])
    page.get_by_role("button", name="Shopping").click()
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")

    site.stop()
    page.get_by_role("checkbox", name="Eggs").click()
    page.reload()
    expect(page.locator("#outage")).to_contain_text("No connection")
    expect(page.get_by_role("checkbox", name="Eggs")).to_be_checked()
    page.get_by_role("checkbox", name="Baking").click()
    page.get_by_label("New todo").fill("Jam")
    page.keyboard.press("Enter")
    Todos(home).add("Rice", on="Shopping")

    site.start()
    expect(page.locator("#todos li:not(.unsaved) .words")).to_have_text(["Eggs", "Baking", "Flour", "Rice", "Jam"])
    assert [todo.task for todo in Todos(home).list("completed", "Shopping")] == ["Eggs", "Baking"]
    page.get_by_role("button", name="Clear ticked").click()
    until(lambda: [task for task, _ in tasks(home)] == ["Call Sam", "Baking", "Flour", "Rice", "Jam"], "Eggs to go")

    page.get_by_label("New list").click()
    expect(page.get_by_placeholder("Add to Packing")).to_be_focused()
    page.keyboard.type("Socks\n")
    until(lambda: [todo.task for todo in Todos(home).list(on="Packing")] == ["Socks"], "the new list")


def test_a_keyboard_alone_signs_in_and_edits_the_lists(site, home, browse, expect):
    Facts(home).add("Likes rain")
    page = browse(f"{site.address}/#token=wrong")
    expect(page.locator("#notice")).to_contain_text("wrong")
    expect(page.locator("main")).to_be_hidden()

    def keys(*names, text=None):
        for name in names:
            page.keyboard.press(name)
        if text:
            page.keyboard.type(f"{text}\n")

    def tab_to(label):
        expect(page.get_by_label(label, exact=True)).to_be_visible()
        until(lambda: keys("Tab") or page.evaluate("document.activeElement.ariaLabel") == label, label)

    tab_to("Link or token")
    keys(text=site.link)
    tab_to("New todo")
    keys(text="Buy milk")
    tab_to("Buy milk")
    keys("Space")
    expect(page.locator("#todos .done")).to_be_visible()
    keys("Tab", "End", text=" and eggs")
    expect(page.get_by_role("checkbox", name="Buy milk and eggs")).to_be_checked()

    tab_to("Edit Likes rain")
    keys("End", "x", "Escape", "End", text="bows")
    until(lambda: memories(home) == {"Likes rainbows"}, "the edit")
    keys("Tab", "Enter")
    until(lambda: not memories(home), "the deletion")
    assert tasks(home) == [("Buy milk and eggs", "completed")]
