"""What the sentences about routines ask of the tools."""

from jarvis.memory.routines import written
from jarvis.skills.routines import tools
from jarvis.times import read_when
from jarvis.times.when import periods
from jarvis.understanding.actions import Known, Plan, action, call
from jarvis.understanding.slots import Slot

SLOTS = {"days": Slot(lambda words, start: ((end, None) for end, _ in periods(words, start)))}


@action(free_text="verbatim")
def add_routine(known: Known, time: str, text: str, does: str = "ask") -> Plan:
    when = read_when(time, known.language)
    if not when or not when.repeats or not when.clocks or when.needs_a_day:
        return None
    try:
        schedule = written(when.schedule(known.now, "alarm"))
    except ValueError:
        return None
    request = known.say("routines.request", text=text) if does == "ask" else text
    return call(tools.add_routine, when=schedule, action=does, text=request)


@action
def list_routines(known: Known, label: str = "", days: str = "") -> Plan:
    return call(tools.list_routines, which=label, days=days)


@action
def change_routine(
    known: Known, change: str, label: str = "", number: int = 0, days: str = "", time: str = "", text: str = ""
) -> Plan:
    return call(tools.change_routine, change=change, which=label, number=number or None, when=time or days, text=text)
