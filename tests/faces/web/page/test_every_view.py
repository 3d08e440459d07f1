"""Questions, rings, alarms, music and history, in any view and any number of tabs."""

import re
import subprocess
import wave
from datetime import datetime, timedelta

import pytest

from jarvis.core import files
from jarvis.desktop import players
from jarvis.memory.conversation import Conversations
from jarvis.memory.missed import Missed
from jarvis.skills.timers.store import Timers
from jarvis.testing import Sandbox, until
from jarvis.testing.brain import wait_for
from jarvis.testing.messages_server import Gate, MessagesServer, Reply, Use
from jarvis.tools.base import local_now

pytestmark = [pytest.mark.real, pytest.mark.parametrize("browser", ["chromium"], indirect=True)]

IS_WITHIN_REACH = """(part) => {
  const { left, top, right, bottom } = part.getBoundingClientRect();
  const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
  return top >= 0 && bottom <= innerHeight && part.contains(onTop);
}"""


def send(page, message):
    page.get_by_label("Message").fill(message)
    page.keyboard.press("Enter")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def with_model(home, model):
    jarvis = Sandbox(home, "real", {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "test"})
    jarvis.configure("conversation", mine_facts=False)
    return jarvis


def test_a_table_or_code_after_a_tool_call_is_a_block_of_its_own(site, home, browse, expect):
    checking = Reply("Let me check.", Use("list_todos"))
    table, code = "| Leaf | Minutes |\n|---|---|\n| Green | 2 |", "```\nls *a*\n```"
    with MessagesServer(checking, table, checking, code) as model, with_model(home, model):
        page = browse(site.link)
        send(page, "How long should tea brew")
        expect(page.locator(".assistant th")).to_have_text(["Leaf", "Minutes"])
        expect(page.locator(".assistant td")).to_have_text(["Green", "2"])
        send(page, "Show me that command again")
        expect(page.locator(".assistant pre")).to_have_text("ls *a*")
        expect(page.locator(".assistant p")).to_have_text(["Let me check."] * 2)


def test_a_question_is_exact_shows_in_another_view_and_says_when_it_has_expired(site, home, browse, expect):
    removal = Reply(gate := Gate(), Use("run_command", {"argv": ["rm", "*.bak", "x*"]}))
    with MessagesServer(removal, "Well.") as model, with_model(home, model):
        page = browse(site.link, "phone")
        page.clock.install()
        send(page, "Tidy up the place")
        button(page, "Lists").click()
        gate.open()
        expect(page.locator(".assistant")).to_contain_text("Run rm '*.bak' 'x*'?")
        expect(button(page, "Yes")).to_be_visible()
        page.locator("nav .marked", has_text="Talk").click()
        expect(page.locator("nav .marked")).to_have_count(0)

        (home.run / "dialogue.json").unlink()  # As ten minutes would leave it.
        page.clock.fast_forward("10:01")
        for _ in ("when it happens", "after a reload"):
            expect(page.locator("#question").get_by_text("has expired")).to_be_visible()
            expect(button(page, "Yes")).to_be_hidden()
            page.reload()


@pytest.mark.parametrize(
    "stop", [lambda page: page.get_by_label("Stop").click(), lambda page: send(page, "stop")], ids=["button", "typed"]
)
def test_a_ring_that_only_the_page_could_tell_counts_as_answered_when_stopped(site, home, browse, expect, stop):
    jarvis = Sandbox(home, "real")
    jarvis.plug("speaker", False)
    with jarvis:
        page = browse(site.link)
        Timers(home, source="browser").start(1, local_now(), "rice")
        expect(page.locator("#ringing")).to_contain_text("rice")
        until(lambda: any(happening.voice != "silent" for happening in Missed(home).read()), "a round with no sound")
        stop(page)
        expect(page.locator("#ringing")).to_be_hidden()
        until(lambda: not Missed(home).read(), "nothing to be missed")
        expect(page.locator("#missed")).to_be_hidden()


def converse(home, at, request):
    conversations = Conversations(home, lambda: at)
    conversations.add_user(conversations.current(at, 8), request, request, "room")
    return conversations


def test_the_history_outlasts_a_quiet_night_and_an_outage_and_earlier_ones_open(site, home, browse, expect):
    for days in range(13, 1, -1):
        converse(home, datetime.now() - timedelta(days=days), f"said {days} days ago").close()
    converse(home, datetime.now() - timedelta(hours=9), "good night")
    with Sandbox(home) as jarvis:
        page = browse(site.link)
        send(page, "good morning")
        jarvis.wait_for("done")
        expect(page.locator("#conversation .began")).to_have_count(2)
        expect(page.locator("#conversation .user")).to_have_text(["good night", "good morning"])
    page.get_by_text("Earlier conversations").click()
    button(page, "Show older").click()
    page.locator("summary", has_text="said 13 days ago").click()
    expect(page.locator("#earlier .user")).to_have_text("said 13 days ago")

    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    site.stop()
    page.reload()
    expect(page.locator("#state")).to_have_text("unreachable")
    expect(page.locator("#conversation .user")).to_have_text(["good night", "good morning"])


def test_waiting_messages_are_asked_once_through_a_reload_and_six_tabs(site, home, browse, expect):
    with Sandbox(home) as jarvis:
        jarvis.script("long", "Well. ", wait_for("more"))
        first = browse(site.link)
        for message in ("long", "second", "third"):
            send(first, message)
        expect(first.locator(".assistant")).to_have_text("Well.")
        first.reload()
        tabs = [first, *(first.context.new_page() for _ in range(5))]
        for tab in tabs[1:]:
            tab.goto(site.address)
            expect(tab.locator("#waiting p")).to_have_text(["second", "third"])
            expect(tab.locator(".assistant")).to_have_text("Well.")
        jarvis.open_gate("more")
        expect(first.locator(".assistant")).to_have_count(3)
        tabs.pop().close()
        send(first, "fourth")
        for tab in tabs:
            expect(tab.locator(".user")).to_have_text(["long", "second", "third", "fourth"])
            expect(tab.locator("#waiting li")).to_have_count(0)
            expect(tab.get_by_label("Message")).to_have_value("")
        assert [request["text"] for request in jarvis.requests] == ["long", "second", "third", "fourth"]


def test_a_message_whose_answer_is_lost_is_asked_once_even_if_the_server_restarts(site, home, browse, expect):
    with Sandbox(home) as jarvis:
        page = browse(site.link)
        expect(page.locator("#state")).to_have_text("idle")
        page.evaluate("void (network.fate = () => 'back')")
        send(page, "just once")
        jarvis.wait_for("done")
        site.stop()
        site.start()
        page.reload()
        send(page, "and on")
        expect(page.locator(".assistant")).to_have_text(["You said: just once.", "You said: and on."])
        assert [request["text"] for request in jarvis.requests] == ["just once", "and on"]


def test_with_a_ring_three_timers_and_the_keyboard_open_one_can_still_write(site, home, browse, expect):
    with Sandbox(home):
        for seconds, label in ((600, "pasta water"), (900, "the bread in the oven"), (1200, "laundry"), (1, "rice")):
            Timers(home).start(seconds, local_now(), label)
        page = browse(site.link, "keyboard open")
        expect(page.locator("#ringing")).to_be_visible()
        expect(page.locator("#timers li")).to_have_count(3)
        for part in (page.get_by_label("Message"), page.get_by_label("Microphone"), button(page, "Dismiss")):
            assert part.evaluate(IS_WITHIN_REACH)


def test_an_alarm_shows_his_time_on_a_phone_in_another_zone(site, home, browse, expect):
    due = (local_now() + timedelta(hours=2)).replace(microsecond=0)
    files.replace(Timers(home).path, f'{{"kind": "alarm", "label": "", "due": "{due.isoformat()}"}}\n')
    page = browse(site.link, "keyboard open")
    expect(page.locator("#timers li")).to_contain_text(re.compile(rf"Alarm, {due:%-I:%M}\s{due:%p}"))
    expect(page.locator("#alarms li")).to_contain_text(re.compile(rf"({due:%-I}|{due:%H}):{due:%M}"))


def test_an_alarm_is_set_and_changed_with_its_days(site, home, browse, expect):
    page = browse(site.link, "phone")
    button(page, "Alarms").click()
    button(page, "New alarm").click()
    page.get_by_label("Time", exact=True).fill("06:30")
    for day in ("Monday", "Friday"):
        button(page, day).click()
    button(page, "Save").click()
    expect(page.locator("#alarms li")).to_contain_text(re.compile("6:30.*Monday and Friday"))

    page.get_by_label("Change Alarm").click()
    page.get_by_label("Time", exact=True).fill("06:10")
    page.get_by_label("Label").fill("Swim")
    button(page, "Monday").click()
    button(page, "Save").click()
    expect(page.locator("#alarms li")).to_contain_text("Alarm: Swim")
    (alarm,) = Timers(home).list()
    assert (alarm.series.weekdays, f"{alarm.due:%A %H:%M}") == ((4,), "Friday 06:10")

    page.get_by_label("Change Swim").click()
    button(page, "Delete").click()
    until(lambda: not Timers(home).list(), "the alarm to go")


def test_what_plays_is_shown_paused_and_skipped(site, home, browse, expect, tmp_path):
    tracks = [tmp_path / f"{name}.wav" for name in ("Dawn", "Dusk")]
    for track in tracks:
        with wave.open(str(track), "wb") as file:
            file.setparams((1, 1, 8000, 0, "NONE", ""))
            file.writeframes(bytes(8000 * 300))
    socket = files.make_folder(home.run) / "mpv.socket"
    with subprocess.Popen(
        ["mpv", "--no-config", "--no-terminal", "--ao=null", f"--input-ipc-server={socket}", *tracks]
    ) as mpv:
        try:
            until(lambda: (found := players.own(home.run)) and found.title, "the player")
            page = browse(site.link)
            expect(page.locator("#playing")).to_contain_text("Dawn")
            button(page, "Pause").click()
            expect(button(page, "Play")).to_be_visible()
            assert players.own(home.run).status == "Paused"
            button(page, "Next").click()
            expect(page.locator("#playing")).to_contain_text("Dusk")
        finally:
            mpv.kill()


def test_the_empty_page_offers_things_to_ask(site, home, browse, expect):
    with Sandbox(home, "real"):
        page = browse(site.link)
        button(page, "Set a timer for 10 minutes").click()
        expect(page.locator("#timers li")).to_have_count(1)
        expect(page.locator("#offers")).to_be_hidden()
    assert [timer.seconds for timer in Timers(home).list()] == [600]
