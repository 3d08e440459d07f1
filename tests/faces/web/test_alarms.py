from datetime import datetime, time, timedelta

import pytest

from jarvis.core import files
from jarvis.skills.timers.store import Timers
from jarvis.times import Schedule
from jarvis.times.schedule import whole_days
from jarvis.tools.base import local_now


def change(api, **plan):
    (shown,) = api.get("/api/timers").json()
    return api.patch(f"/api/timers/{shown['id']}", json={**shown["plan"], "version": shown["version"], **plan})


def test_an_alarm_of_the_last_release_that_is_made_earlier_still_rings_that_morning(api, home):
    due = datetime.combine(local_now().date() + timedelta(days=2), time(7)).astimezone().isoformat()
    line = f'{{"v": 1, "id": "t1", "kind": "alarm", "due": "{due}", "first": "{due}", "repeat": "daily"}}'
    files.replace(Timers(home).path, line)
    assert change(api, at="06:30").status_code == 204
    assert Timers(home).list()[0].due == datetime.fromisoformat(due) - timedelta(minutes=30)


def test_a_new_time_keeps_a_monthly_rule_and_the_days_off(api, home):
    today = local_now().date()
    holiday = whole_days(today + timedelta(days=50), today + timedelta(days=60))
    Timers(home).remind("Rent", Schedule((time(9),), "month", monthdays=(1,), skipped=(holiday,)), local_now())
    assert change(api, at="18:00").status_code == 204
    assert Timers(home).list()[0].series == Schedule((time(18),), "month", monthdays=(1,), skipped=(holiday,))


@pytest.mark.parametrize(
    ("plan", "status"),
    [
        ({"day": "2020-01-01"}, 400),
        ({"label": ""}, 400),
        ({"at": "09:00Z"}, 400),
        ({"weekdays": [7]}, 422),
        ({"version": "old"}, 409),
    ],
)
def test_a_wrong_or_stale_change_leaves_the_reminder_as_it_was(api, home, plan, status):
    reminder = Timers(home).remind("Call Sam", local_now() + timedelta(hours=1), local_now())
    assert change(api, **plan).status_code == status
    assert Timers(home).list() == [reminder]
