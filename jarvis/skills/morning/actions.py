"""Good morning. A part that fails says why, and the others are still told."""

from jarvis.skills.calendar import tools as calendar
from jarvis.skills.morning import tools
from jarvis.skills.weather import tools as weather
from jarvis.tools.base import Context, tool
from jarvis.tools.permissions import is_locked_out, may_call
from jarvis.understanding.actions import Call, Known, Plan, Say, action


@action
def good_morning(known: Known) -> Plan:
    has_weather = weather.is_connected(known.settings)
    has_events = calendar.is_connected(known.settings) and known.look(_is_the_owner)
    with_events = tools.weather_and_events if has_weather else calendar.list_events
    parts = [*([with_events] if has_events else [weather.weather] if has_weather else []), tools.due_and_missed]
    return [Say(known.say("morning.greeting")), *(Call(part.__name__, may_fail=True) for part in parts)]


def _is_the_owner(context: Context) -> bool:
    """Anybody else would be refused the events, and the weather with them."""
    return may_call(context.caller, tool(calendar.list_events).declaration) and not is_locked_out(context)
