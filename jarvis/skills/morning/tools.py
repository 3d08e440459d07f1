"""The parts of a briefing."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime

from jarvis.core.errors import JarvisError
from jarvis.memory.missed import Missed
from jarvis.settings import Settings
from jarvis.skills.calendar import tools as calendar
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.skills.weather import tools as weather
from jarvis.tools.base import Context, declare
from jarvis.tools.results import Result, Wording

MOST_MISSED_TOLD = 5


@dataclass(frozen=True)
class Briefing(Result):
    parts: Sequence[Result | JarvisError]

    def reply(self, say: Wording) -> str:
        return " ".join(p.reply(say) if isinstance(p, Result) else p.sentence(say.language) for p in self.parts)


@dataclass(frozen=True)
class DueAndMissed(Result):
    due: Sequence[str]
    reminders: Sequence[tuple[datetime, str]]
    overdue: Sequence[str]
    missed: Sequence[str]

    def reply(self, say: Wording) -> str:
        reminders = [say("morning.reminder", label=label, time=say.clock(at)) for at, label in self.reminders]
        things = {"due": [*self.due, *reminders], "overdue": self.overdue}
        said = [say(f"morning.{key}", things=say.series(each)) for key, each in things.items() if each]
        key = "many_missed" if len(self.missed) > MOST_MISSED_TOLD else "missed"
        missed = [say(f"morning.{key}", count=len(self.missed), things=" ".join(self.missed))] if self.missed else []
        return " ".join([*(said or [say("morning.nothing_due")]), *missed])


def has_both(settings: Settings) -> bool:
    return weather.is_connected(settings) and calendar.is_connected(settings)


@declare(
    "sends", background=("routine",), when_locked="owner", offered_if=has_both, from_stranger=True, only_looks=True
)
def weather_and_events(context: Context) -> Briefing:
    """Today's weather and events together."""

    def told(part: Callable[[Context], Result]) -> Result | JarvisError:
        try:
            return part(context)
        except JarvisError as error:
            return error

    with ThreadPoolExecutor() as pool:  # With the network down, both wait out their time at once.
        return Briefing([*pool.map(told, (weather.weather, calendar.list_events))])


@declare("changes", background=("routine",), for_model=False, from_stranger=True)
def due_and_missed(context: Context) -> DueAndMissed:
    """What is due today or overdue, and what happened while the user was away."""
    now, missed = context.now(), Missed(context.home)
    todos = [todo for todo in Todos(context.home).peek() if todo.status != "completed"]
    timers = Timers(context.home).list()
    reminders = sorted((each.due.astimezone(now.tzinfo), each.label) for each in timers if each.kind == "reminder")
    # As a routine this very reply is kept as missed, and each would then hold all those before it.
    texts = [each.text for each in missed.read() if context.say("morning.greeting") not in each.text]
    if 0 < len(texts) <= MOST_MISSED_TOLD and context.caller != "routine":  # That may speak to an empty room.
        missed.take()
    return DueAndMissed(
        [todo.task for todo in todos if todo.due == now.date()],
        [(at, label) for at, label in reminders if at.date() == now.date()],
        [todo.task for todo in todos if todo.due and todo.due < now.date()],
        texts,
    )
