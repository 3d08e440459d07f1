"""Good morning. A part that fails says why, and the others are still told."""

from jarvis.skills.calendar import tools as calendar
from jarvis.skills.morning import tools
from jarvis.skills.weather import tools as weather
from jarvis.understanding.actions import Call, Known, Plan, Say, action


@action
def good_morning(known: Known) -> Plan:
    outside = (
        (tools.has_both, tools.weather_and_events),
        (weather.is_connected, weather.weather),
        (calendar.is_connected, calendar.list_events),
    )
    parts = [*[tool for is_connected, tool in outside if is_connected(known.settings)][:1], tools.due_and_missed]
    return [Say(known.say("morning.greeting")), *(Call(part.__name__, may_fail=True) for part in parts)]
