from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import tzlocal

from jarvis.core import files
from jarvis.skills.timers.store import Timers

PARIS = ZoneInfo("Europe/Paris")
NOW = datetime(2027, 3, 25, 12, tzinfo=PARIS)  # Clocks go forward on 28 March, and back on 31 October.
FROZEN = (Path(__file__).parents[1] / "fixtures/formats/timers-1.jsonl").read_text()


def rings(home, count, zone=PARIS):
    times = []
    for _ in range(count):
        now = Timers(home).next_due().astimezone(zone)
        [timer] = Timers(home).due(now)
        Timers(home).rung(timer, now)
        times.append(f"{now.astimezone(PARIS):%d %b %H:%M}")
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
    timer = timers.remind("Pills", NOW.replace(hour=19), NOW, "daily")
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
    Timers(home).remind("Up", datetime.fromisoformat(first).replace(tzinfo=PARIS), NOW, repeat)
    assert rings(home, len(expected)) == expected


def test_seven_oclock_stays_seven_when_the_ringer_keeps_time_in_utc(home, monkeypatch):
    monkeypatch.setattr(tzlocal, "get_localzone", lambda: PARIS)
    Timers(home).remind("Up", datetime(2027, 3, 27, 7, tzinfo=PARIS), NOW, "daily")
    assert rings(home, 2, UTC) == ["27 Mar 07:00", "28 Mar 07:00"]


def test_a_timer_counts_real_seconds_through_a_clock_change(home):
    Timers(home).start(3600, datetime(2027, 3, 28, 0, 30, tzinfo=PARIS), repeat=True)
    assert rings(home, 3) == ["28 Mar 01:30", "28 Mar 03:30", "28 Mar 04:30"]


def test_the_first_format_opens(home):
    timers = Timers(home)
    files.replace(timers.path, FROZEN)
    assert [(t.label, t.seconds, t.repeat) for t in timers.list()] == [
        ("pasta", 600, None), ("Take the pills", 0, "daily")
    ]  # fmt: skip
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
        '{"due": "2027-01-01", "v": 2}',
    ],
)
def test_a_torn_or_strange_line_is_kept_and_stops_no_other_timer(home, odd):
    timers = Timers(home)
    files.replace(timers.path, odd)
    timers.start(60, NOW)
    assert rings(home, 1) == ["25 Mar 12:01"]
    assert timers.path.read_text() == odd + "\n"


def test_alarms_on_days_and_paused_timers_open(home):
    files.replace(Timers(home).path, (Path(__file__).parents[1] / "fixtures/formats/timers-1-alarms.jsonl").read_text())
    assert rings(home, 3) == ["26 Mar 07:00", "29 Mar 07:00", "02 Apr 07:00"]
    assert [(timer.kind, timer.left) for timer in Timers(home).list()] == [("timer", 240), ("alarm", 0)]
