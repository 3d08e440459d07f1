"""The start of the day: the weather, the events, what is due and what was missed."""

from jarvis.brain.reflexes.scene import Scene
from jarvis.memory.missed import Missed
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers

MOST_MISSED_TOLD = 5


def good_morning(scene: Scene) -> str:
    """A part that fails says why, and the others are still told."""
    parts = [scene.say("morning.greeting"), *_outside(scene)]
    if (lists := scene.call("list_todos", {"filter": "open"})).is_error:
        return " ".join(dict.fromkeys([*parts, lists.text]))
    return " ".join([*parts, *_due(scene), *_missed(scene)])


def _outside(scene: Scene) -> list[str]:
    connected = scene.context.settings.connected
    tools = [tool for name, tool in (("weather", "weather"), ("calendar", "list_events")) if name in connected]
    # A locked screen refuses the two together, and still allows the weather.
    if len(tools) == 2 and not (both := scene.call("weather_and_events", {})).is_error:
        return [both.text]
    return [scene.call(tool, {}).text for tool in tools]


def _due(scene: Scene) -> list[str]:
    home, now = scene.context.home, scene.context.now()
    todos = [todo for todo in Todos(home).peek() if todo.status != "completed"]
    reminders = [
        (each.due.astimezone(now.tzinfo), each.label) for each in Timers(home).list() if each.kind == "reminder"
    ]
    things = {
        "due": [
            *(todo.task for todo in todos if todo.due == now.date()),
            *(
                scene.say("morning.reminder", label=label, time=scene.clock(at))
                for at, label in sorted(reminders)
                if at.date() == now.date()
            ),
        ],
        "overdue": [todo.task for todo in todos if todo.due and todo.due < now.date()],
    }
    said = [scene.say(f"morning.{key}", things=scene.series(each)) for key, each in things.items() if each]
    return said or [scene.say("morning.nothing_due")]


def _missed(scene: Scene) -> list[str]:
    """As a routine this very reply is kept as missed, and each would then hold all those before it."""
    texts = [each.text for each in Missed(scene.context.home).read() if scene.say("morning.greeting") not in each.text]
    if len(texts) > MOST_MISSED_TOLD:
        return [scene.say("morning.many_missed", count=len(texts))]
    if not texts or scene.call("what_was_missed", {}).is_error:
        return []
    return [scene.say("morning.missed", things=" ".join(texts))]


ACTIONS = {"good_morning": good_morning}
