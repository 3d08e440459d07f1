from datetime import timedelta

import pytest

from jarvis.skills.timers.store import Timers


def labels(he):
    return [timer.label for timer in Timers(he.home).list()]


def test_a_timer_tells_the_time_that_it_has_left(he):
    he.does("set_timer", seconds=11400, label="roast")
    he.now += timedelta(minutes=70)
    assert he.does("list_timers").endswith(
        'timer "roast" of 3 hours and 10 minutes, rings Thursday 2027-03-25 15:10, in 2 hours'
    )


@pytest.mark.parametrize(
    ("which", "left"),
    [
        ("the pasta timer", ["", "Call Mum"]),
        ("5 minutes", ["pasta", "Call Mum"]),
        ("the five minute timer", ["pasta", "Call Mum"]),
        ("mum", ["", "pasta"]),
        ("the reminder", ["", "pasta"]),
        ("all timers", ["Call Mum"]),
        ("all", []),
    ],
)
def test_a_timer_is_cancelled_by_name_length_or_kind(he, which, left):
    he.does("set_timer", seconds=300)
    he.does("set_timer", seconds=600, label="pasta")
    he.does("set_reminder", text="Call Mum", when="7 pm")
    he.does("cancel_timer", which=which)
    assert labels(he) == left


def test_he_asks_which_of_two_timers_to_cancel(he):
    he.does("set_timer", seconds=300)
    he.does("set_timer", seconds=600, label="pasta")
    assert he.cannot("cancel_timer") == "Which one: 5 minutes or pasta?"
    assert he.cannot("cancel_timer", language="fr") == "Lequel : 5 minutes ou pasta ?"
    assert "no such timer" in he.cannot("cancel_timer", which="eggs")
    assert labels(he) == ["", "pasta"]


def test_cancelling_the_timer_spares_a_reminder(he):
    he.does("set_reminder", text="Call Mum", when="7 pm")
    assert "No timer" in he.cannot("cancel_timer")


@pytest.mark.parametrize(
    "when", ["soonish", "tomorrow", "at 7", "31 February at 9:00", "2027-03-24T09:00", "today at 9:00", "25:00"]
)
def test_a_reminder_with_no_clear_time_ahead_gets_a_question(he, when):
    assert "?" in he.cannot("set_reminder", text="Pills", when=when)
    assert labels(he) == []


def test_a_weekday_reminder_set_on_friday_evening_first_rings_on_monday(he):
    he.now += timedelta(days=1, hours=8)
    assert "Monday 2027-03-29 07:00" in he.does("set_reminder", text="Up", when="07:00", repeat="weekdays")


def test_snoozing_a_daily_reminder_rings_once_more_and_keeps_tomorrow(he):
    assert "nothing to snooze" in he.cannot("snooze_timer")
    he.does("set_reminder", text="Pills", when="13:00", repeat="daily")
    he.now += timedelta(hours=1)
    he.does("snooze_timer")
    he.does("snooze_timer", seconds=600)
    assert [f"{t.due:%a %H:%M} {bool(t.series)}" for t in Timers(he.home).list()] == [
        "Thu 13:10 False",
        "Fri 13:00 True",
    ]


def test_what_rang_hours_ago_is_not_snoozed(he):
    he.does("set_timer", seconds=60)
    timers = Timers(he.home)
    timers.rung(timers.list()[0], he.now + timedelta(minutes=1))
    he.now += timedelta(hours=2)
    assert "nothing to snooze" in he.cannot("snooze_timer")


def test_a_line_that_cannot_ring_is_reported(he):
    he.does("set_timer", seconds=60)
    with Timers(he.home).path.open("a") as file:
        file.write('{"due": "soon')
    assert "Line 2 of" in he.does("list_timers")


def rings(he):
    return [f"{timer.due:%a %H:%M}" for timer in Timers(he.home).list()]


def test_an_alarm_on_days_is_skipped_once_and_moved_for_good(he):
    he.does("set_alarm", when="07:00", days=["mon", "fri"])
    he.does("set_alarm", when="07:00", days=["fri", "mon"])
    assert rings(he) == ["Fri 07:00"]
    he.does("change_timer", action="skip")
    assert rings(he) == ["Mon 07:00"]
    he.does("change_timer", action="move", which="7 am alarm", when="06:30")
    assert rings(he) == ["Mon 06:30"]
    assert Timers(he.home).list()[0].series.weekdays == (0, 4)


def test_a_paused_timer_does_not_ring_and_goes_on_with_what_it_had_left(he):
    he.does("set_timer", seconds=600)
    he.now += timedelta(minutes=4)
    he.does("change_timer", action="pause")
    he.now += timedelta(hours=1)
    assert (Timers(he.home).due(he.now), Timers(he.home).next_due()) == ([], None)
    he.does("change_timer", action="add", seconds=60)
    assert he.cannot("change_timer", action="add", seconds=-420) == "It has only 7 minutes left."
    he.does("change_timer", action="resume")
    assert rings(he) == ["Thu 13:11"]


@pytest.mark.parametrize("which", ["", "the timer", "alarm", "egg timer"])
def test_stopping_the_timer_that_rings_spares_the_roast(he, which):
    he.does("set_timer", seconds=7200, label="roast")
    he.does("set_timer", seconds=300, label="egg")
    timers = Timers(he.home)
    he.now += timedelta(minutes=5)
    timers.rung_all(timers.due(he.now), he.now)
    he.now += timedelta(minutes=8)
    timers.still_ringing(he.now)
    for _ in range(2):
        assert "egg" in he.does("cancel_timer", which=which)
    assert labels(he) == ["roast"]


def test_stopping_a_snoozed_alarm_keeps_tomorrows(he):
    he.does("set_alarm", when="13:00", days=["thu", "fri"])
    he.now += timedelta(hours=1)
    he.does("snooze_timer")
    assert rings(he) == ["Thu 13:09", "Fri 13:00"]
    he.does("cancel_timer", which="alarm")
    assert rings(he) == ["Fri 13:00"]


def test_a_snooze_covers_all_that_rings(he):
    he.does("set_timer", seconds=60, label="egg")
    he.does("set_timer", seconds=90, label="tea")
    timers = Timers(he.home)
    for seconds, joining in ((60, False), (30, True)):
        he.now += timedelta(seconds=seconds)
        timers.rung_all(timers.due(he.now), he.now, joining)
    he.does("snooze_timer", seconds=510)
    assert (labels(he), rings(he)) == (["egg", "tea"], ["Thu 12:10", "Thu 12:10"])


def test_the_model_can_say_all_that_a_schedule_can(he):
    he.does("set_reminder", text="Bins", when="every other Thursday at 19:00 until 2027-05-10 except 8 April")
    he.does("change_timer", action="move", which="bins reminder on 22 April", when="20:00")
    he.does("cancel_timer", which="today's bins reminder")
    [bins] = Timers(he.home).list()
    assert [f"{ring:%d %b %H}" for ring in bins.rings(he.now)] == ["22 Apr 20", "06 May 19"]
