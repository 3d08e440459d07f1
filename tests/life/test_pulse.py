import shutil
import subprocess
import sys
from datetime import time
from pathlib import Path

import pytest

from jarvis import settings
from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.life import box, jobs
from jarvis.life.locks import alone
from jarvis.memory import failures
from jarvis.memory.conversation import Conversations
from jarvis.memory.errands import Errands, mission
from jarvis.skills.lists.store import Todos

FORMATS = Path(__file__).parents[1] / "fixtures/formats"


def spoken(house):
    return [text for _, text in house.said]


def tick_at(house, *wall_clocks):
    for wall_clock in wall_clocks:
        house.set(wall_clock)
        house.tick()


def test_a_routine_runs_on_its_minute_though_most_beats_look_at_nothing(house):
    house.write_routines("every day at 12:37, say: Lunch")
    for _ in range(60):
        house.advance(minutes=1)
        house.tick()
    assert [(f"{at:%H:%M}", text) for at, text in house.said] == [("12:37", "Lunch")]
    assert house.looks <= 9


def test_an_edit_is_seen_at_the_next_beat(house):
    house.tick()
    house.write_routines("every day at 12:01, say: New")
    tick_at(house, "2027-03-22 12:01")
    assert spoken(house) == ["New"]


def test_a_new_routine_does_not_run_for_a_time_already_past(house):
    house.write_routines("every day at 11:00, say: Too late")
    house.tick()
    assert spoken(house) == []


def test_an_idle_beat_imports_nothing_heavy(home):
    script = """
import sys, time
from jarvis.core.home import Home
from jarvis.life import jobs, pulse
pulse.Client.call = lambda *_: {"ears": True, "overdue": False}
pulse.beat_with(pulse.Client(Home.find()), time.time(), lambda: (600, []))
jobs.run(Home.find(), "pulse", {})
print([name for name in ("pydantic", "psutil", "jarvis.settings", "jarvis.life.duties") if name in sys.modules])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_two_beats_at_once_do_nothing_twice(house):
    house.write_routines("every day at 12:01, say: Once")
    house.set("2027-03-22 12:01")
    with alone(house.home, "pulse"):
        house.tick()
        assert house.looks == 0
    house.tick()
    house.tick()
    assert spoken(house) == ["Once"]


def test_a_beat_that_dies_before_noting_an_occurrence_does_not_repeat_it(house):
    house.write_routines("every day at 12:01, notify: Once")
    house.tick()
    before = (house.home.state / "marks.json").read_bytes()
    tick_at(house, "2027-03-22 12:01")
    files.replace(house.home.state / "marks.json", before)
    tick_at(house, "2027-03-22 12:30")
    assert [text for _, text in house.shown] == ["Once"]


@pytest.mark.parametrize("absence", ["stopped", "borrowed"])
def test_with_no_daemon_no_occurrence_is_used_up(house, absence):
    house.write_routines("every day at 12:30, say: Lunch")
    house.running, house.status["ears"] = absence == "borrowed", False
    tick_at(house, "2027-03-22 12:30")
    assert not house.home.state.exists()
    house.running, house.status["ears"] = True, True
    tick_at(house, "2027-03-22 13:00")
    assert spoken(house) == ["This was due at 12:30. Lunch"]


def test_the_hour_that_comes_twice_in_autumn_runs_a_routine_once(house):
    house.set("2027-10-31 01:00")
    house.write_routines("every day at 2:30, notify: Once")
    for _ in range(16):
        house.advance(minutes=15)
        house.tick()
    assert [f"{at:%H:%M %Z}" for at, _ in house.shown] == ["02:30 CEST"]


def test_a_clock_that_was_years_ahead_does_not_silence_a_routine(house):
    house.write_routines("every day at 13:00, notify: Tea")
    tick_at(house, "2031-01-01 12:00", "2027-03-22 12:10")
    house.shown.clear()
    tick_at(house, "2027-03-22 13:00")
    assert [text for _, text in house.shown] == ["Tea"]


def test_after_a_long_sleep_only_the_latest_occurrence_runs(house):
    house.write_routines("hourly, say: Stretch")
    tick_at(house, "2027-03-22 17:00")
    assert spoken(house) == ["Stretch"]
    assert house.missed()[0].startswith("Skipped 4 earlier")


def test_under_do_not_disturb_a_routine_is_shown_and_not_said(house):
    house.write_routines("every day at 12:01, say: Hush")
    house.do_not_disturb = True
    tick_at(house, "2027-03-22 12:01")
    house.do_not_disturb = False
    tick_at(house, "2027-03-22 12:30")
    assert (house.said, [text for _, text in house.shown], house.missed()) == ([], ["Hush"], ["Hush"])


def test_a_routine_waits_for_the_end_of_a_conversation(house):
    house.write_routines("every day at 12:01, say: Later")
    house.status["state"] = "listening"
    tick_at(house, "2027-03-22 12:01", "2027-03-22 12:02")
    assert house.said == []
    house.status["state"] = "idle"
    tick_at(house, "2027-03-22 12:03")
    assert spoken(house) == ["Later"]


def test_the_list_is_read_out_with_no_model_at_all(house):
    Todos(house.home).add("Buy milk")
    house.write_routines("every weekday at 13:00, tell me what's on my list")
    tick_at(house, "2027-03-22 13:00")
    assert "Buy milk" in spoken(house)[0]


def test_a_broken_routine_is_reported_once_with_its_line_and_the_others_run(house):
    house.write_routines("every day at 12:01, say: Fine", "every blue moon, say: Never")
    tick_at(house, "2027-03-22 12:01", "2027-03-22 14:00")
    assert spoken(house) == ["Fine"]
    assert [text[:19] for _, text in house.shown] == ["ROUTINES.md line 2:"]


def test_a_duty_that_fails_holds_up_no_other(house):
    house.write_routines("every day at 12:01, say: Fine")
    files.replace(failures.path(house.home), "x" * (failures.LIMIT_BYTES + 1))
    house.set("2027-03-22 12:01")
    (problem,) = house.beat()
    assert "FAILURES.md" in problem
    assert spoken(house) == ["Fine"]


def test_a_stuck_state_is_freed(house):
    house.tick()
    house.status |= {"state": "thinking", "overdue": True}
    house.tick()
    assert house.calls == [("cancel", {})]


def test_a_conversation_is_closed_after_eight_silent_hours(house):
    conversations = Conversations(house.home, house.now)
    conversations.add_user(conversations.current(house.now(), 8), "turn", "Hello", "room")
    tick_at(house, "2027-03-22 19:50")
    assert house.calls == []
    tick_at(house, "2027-03-22 20:00")
    assert house.calls == [("reset", {"stale": True})]


def test_old_traces_go_and_other_files_stay(house):
    folder = files.make_folder(house.home.memory / "trace")
    for name in ("2027-02-19.log", "2027-02-20.log", "2020-01-01.txt", "notes.log"):
        (folder / name).touch()
    house.tick()
    assert sorted(path.name for path in folder.iterdir()) == ["2020-01-01.txt", "2027-02-20.log", "notes.log"]


@pytest.mark.parametrize("changed", [True, False])
def test_the_manuals_are_indexed_when_packages_have_changed(house, monkeypatch, changed):
    monkeypatch.setattr("jarvis.tools.knowledge.packages_changed", lambda *_: changed)
    house.home.settings_file.unlink()
    house.beat()
    assert house.started() == ["index"] * changed


KINDS = {"routines": "routine", "missions": "mission", "inbox": "inbox", "rounds": "round", "dreams": "dream"}


@pytest.mark.parametrize("switch", [*KINDS, "pulse", "journal"])
def test_each_kind_of_work_has_an_off_switch(house, switch):
    house.configure(f"{switch} = false")
    house.write_routines("every day at 12:01, ask: Plan my day", "every day at 12:01, notify: Tea")
    Errands(house.home).add(mission("Otters"))
    house.drop("note.txt", b"Hello")
    for number in range(3):
        failures.record(house.home, f"Failure {number}")
    house.status["idle_seconds"] = 600
    house.set("2027-03-22 12:01")
    house.beat()
    assert set(house.started()) == {kind for name, kind in KINDS.items() if switch not in (name, "pulse")}
    assert (house.home.memory / "journal").exists() == (switch not in ("journal", "routines", "pulse"))


@pytest.mark.parametrize(
    ("lines", "quiet_at"),
    [
        ("", [0, 6, 23]),
        ("quiet_hours = false", []),
        ('quiet_from = "1 pm"\nquiet_until = 15', [13]),
        ('quiet_from = 22:00:00\nquiet_until = "6h30"', [0, 6, 22, 23]),
    ],
)
def test_quiet_hours_can_be_moved_or_switched_off(lines, quiet_at):
    life = settings.parse(f"[life]\n{lines}").life
    assert [hour for hour in (0, 6, 7, 13, 22, 23) if life.is_quiet(time(hour))] == quiet_at


def test_quiet_hours_that_are_no_time_are_refused():
    with pytest.raises(JarvisError, match=r'life\.quiet_from.*"23:00"'):
        settings.parse('[life]\nquiet_from = "late"')


@pytest.mark.parametrize("damage", ["{", '{"version": 1, "records": [{"at": 3}]}'])
def test_a_damaged_ledger_is_set_aside_and_the_pulse_goes_on(house, damage):
    for name in ("marks", "missed", "errands"):
        files.replace(house.home.state / f"{name}.json", damage)
    house.write_routines("every day at 12:01, say: Fine")
    tick_at(house, "2027-03-22 12:01")
    assert spoken(house) == ["Fine"]
    assert [path.read_text() for path in house.home.state.glob("*.damaged-*")] == [damage] * 3


def test_the_first_format_of_each_ledger_still_opens(house):
    for name in ("marks", "missed", "errands", "parked"):
        shutil.copy(FORMATS / f"{name}-1.json", files.make_folder(house.home.state) / f"{name}.json")
    files.replace(house.home.box / "parked/lease.pdf", "x")
    house.write_routines("every day at 7:00, say: Good morning")
    assert [(each.name, each.tries) for each in box.parked(house.home)] == [("lease.pdf", 1)]
    house.beat()
    assert spoken(house) == ["The report is ready.", "This was due at 07:00. Good morning"]
    assert house.started() == ["mission", "inbox"]


def test_a_closed_conversation_gets_its_summary_in_the_journal(house, model):
    conversations = Conversations(house.home, house.now)
    conversations.add_user(name := conversations.current(house.now(), 8), "turn", "Why do otters float?", "room")
    model.default = "He asked about otters."
    jobs.perform(house.world(), "summarize", {"conversation": name})
    assert (house.home.memory / "journal/2027-03-22.md").read_text() == (
        f"# Monday 22 March 2027\n\n- 12:00 Conversation {name}, 1 request(s). He asked about otters.\n"
    )
