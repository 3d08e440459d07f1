from dataclasses import replace
from datetime import datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from jarvis.core import files
from jarvis.skills.timers.store import Timers
from jarvis.skills.timers.timer import repeating

PARIS = ZoneInfo("Europe/Paris")
NOW = datetime(2027, 3, 25, 12, tzinfo=PARIS)  # Clocks go forward on 28 March, and back on 31 October.
FORMATS = Path(__file__).parents[2] / "fixtures/formats"


def rings(home, count):
    times = []
    for _ in range(count):
        now = Timers(home).next_due().astimezone(PARIS)
        [timer] = Timers(home).due(now)
        Timers(home).rung(timer, now)
        times.append(f"{now:%d %b %H:%M}")
    return times


def test_a_timer_survives_a_restart_and_rings_once(home):
    Timers(home).start(300, NOW)
    restarted, end = Timers(home), NOW + timedelta(minutes=5)
    assert restarted.due(end - timedelta(seconds=1)) == []
    [timer] = restarted.due(end)
    assert restarted.announcement(timer, end, "en") == "Your timer for 5 minutes is done."
    restarted.rung(timer, end)
    assert Timers(home).next_due() is None


def test_a_reminder_that_was_slept_through_is_given_late_and_says_so(home):
    timers, awake = Timers(home), NOW + timedelta(hours=2, minutes=30, seconds=7)
    timers.remind("Call {Mum}.", NOW + timedelta(hours=1), NOW)
    [timer] = timers.due(awake)
    late = "Reminder: Call {Mum}. Sorry, this is late: it was due 1 hour and 30 minutes ago."
    assert timers.announcement(timer, awake, "en") == late
    assert "il y a 1 heure et 30 minutes" in timers.announcement(timer, awake, "fr")


def test_a_week_asleep_gives_a_daily_reminder_once(home):
    timers, awake = Timers(home), NOW + timedelta(days=7)
    timer = timers.remind("Pills", repeating(NOW.replace(hour=19), "daily"), NOW)
    timers.rung(timer, awake)
    timers.rung(timer, awake + timedelta(days=1))
    assert rings(home, 1) == ["01 Apr 19:00"]


@pytest.mark.parametrize(
    ("first", "repeat", "expected"),
    [
        ("2027-03-27 07:00", "daily", ["27 Mar 07:00", "28 Mar 07:00", "29 Mar 07:00"]),
        ("2027-10-30 07:00", "daily", ["30 Oct 07:00", "31 Oct 07:00", "01 Nov 07:00"]),
        ("2027-03-27 02:30", "daily", ["27 Mar 02:30", "28 Mar 03:30", "29 Mar 02:30"]),
        ("2027-10-30 02:30", "daily", ["30 Oct 02:30", "31 Oct 02:30", "01 Nov 02:30"]),
        ("2027-03-26 07:00", "weekdays", ["26 Mar 07:00", "29 Mar 07:00"]),
        ("2027-03-26 07:00", "weekends", ["27 Mar 07:00", "28 Mar 07:00", "03 Apr 07:00"]),
        ("2027-03-26 07:00", "weekly", ["26 Mar 07:00", "02 Apr 07:00"]),
        ("2027-03-31 07:00", "monthly", ["31 Mar 07:00", "30 Apr 07:00", "31 May 07:00"]),
        ("2028-02-29 07:00", "yearly", ["29 Feb 07:00", "28 Feb 07:00"]),
    ],
)
def test_a_repeating_reminder_keeps_to_the_wall_clock_through_clock_changes(home, first, repeat, expected):
    Timers(home).remind("Up", repeating(datetime.fromisoformat(first), repeat), NOW)
    assert rings(home, len(expected)) == expected


def test_an_alarm_for_seven_rings_at_seven_after_a_journey_and_a_timer_keeps_its_length(home):
    timers, there = Timers(home), NOW.astimezone(ZoneInfo("America/New_York")) + timedelta(hours=8)
    timers.set("alarm", "", repeating(NOW.replace(hour=7), "daily"), NOW)
    roast = timers.start(86_000, NOW)
    assert timers.due(there.replace(day=26, hour=1, minute=30)) == []
    timers.follow_zone(there)
    assert [timer.due.isoformat() for timer in timers.list()] == [roast.due.isoformat(), "2027-03-26T07:00:00-04:00"]


def test_a_daily_alarm_is_only_as_late_as_its_last_time(home):
    alarm = Timers(home).set("alarm", "", repeating(NOW.replace(hour=7), "daily"), NOW)
    assert alarm.seconds_late(NOW.replace(day=29, hour=7, minute=10)) == 600


def test_a_line_with_only_a_kind_a_label_and_a_time_rings_then_in_any_zone(home):
    files.replace(Timers(home).path, '{"kind": "alarm", "label": "Up", "due": "2027-03-26T06:00:00Z"}')
    assert rings(home, 1) == ["26 Mar 07:00"]


def test_a_ring_that_was_skipped_in_the_first_format_stays_skipped(home):
    line = '{"v": 1, "kind": "alarm", "due": "2027-03-27T07:00+01:00", "repeat": "daily", "first": "2027-03-01T07:00"}'
    files.replace(Timers(home).path, line)
    [alarm] = Timers(home).list(NOW)
    assert alarm.scheduled(replace(alarm.series, times=(time(6),)), NOW).due == alarm.due.replace(hour=6)


def test_the_second_format_opens(home):
    files.replace(Timers(home).path, (FORMATS / "timers-2.jsonl").read_text())
    assert rings(home, 5) == ["25 Mar 12:10", "25 Mar 19:00", "26 Mar 08:00", "31 Mar 06:30", "01 Apr 06:30"]


def test_a_timer_counts_real_seconds_through_a_clock_change(home):
    Timers(home).start(3600, datetime(2027, 3, 28, 0, 30, tzinfo=PARIS), repeat=True)
    assert rings(home, 3) == ["28 Mar 01:30", "28 Mar 03:30", "28 Mar 04:30"]


def test_the_first_format_opens(home):
    timers = Timers(home)
    files.replace(timers.path, (FORMATS / "timers-1.jsonl").read_text())
    assert [(t.label, t.seconds) for t in timers.list()] == [("pasta", 600), ("Take the pills", 0)]
    assert rings(home, 3) == ["25 Mar 12:10", "26 Mar 07:00", "27 Mar 07:00"]


@pytest.mark.parametrize(
    "odd",
    [
        '{"v": 1, "id": "t1", "du',
        "[]",
        '{"v": 1, "id": "t1", "du\0\0\0\0',
        '{"due": 5}',
        '{"due": "2027-01-01", "repeat": "interval"}',
        '{"due": "2027-01-01", "repeat": "sometimes"}',
        '{"due": "2027-01-01", "v": 3}',
        '{"due": "2027-01-01", "schedule": {"times": ["07:00"], "unit": "week"}}',
    ],
)
def test_a_torn_or_strange_line_is_kept_and_stops_no_other_timer(home, odd):
    timers = Timers(home)
    files.replace(timers.path, odd)
    timers.start(60, NOW)
    assert rings(home, 1) == ["25 Mar 12:01"]
    assert timers.path.read_text() == odd + "\n"


def test_alarms_on_days_and_paused_timers_open(home):
    files.replace(Timers(home).path, (FORMATS / "timers-1-alarms.jsonl").read_text())
    assert rings(home, 3) == ["26 Mar 07:00", "29 Mar 07:00", "02 Apr 07:00"]
    assert [(timer.kind, timer.left) for timer in Timers(home).list()] == [("timer", 240), ("alarm", 0)]
