"""Which one a sentence means, in the words that the tools take.

It may be said by a time or a length before its noun (`which`), by a name (`label`, `text`), by days after the noun
(`days`), or by `pick`: "all", "next", "last", "it", "that" for the one just spoken of if there is one, or "known" for
a name that must be there. `kind` may name several kinds, the likeliest first.
"""

from collections.abc import Sequence
from datetime import datetime

from jarvis.skills.timers.choice import Wanted, find
from jarvis.skills.timers.store import Timers
from jarvis.skills.timers.timer import Timer
from jarvis.times import read_period
from jarvis.tools.base import Context
from jarvis.tools.permissions import is_locked_out
from jarvis.understanding.actions import Known


def meant(known: Known, kind: str, pick: str, name: str, which: str = "", *times: str) -> str | None:
    """None if the words are about something else."""
    days = _joined(*times)
    said = _joined(which, days)
    if (period := read_period(said, known.language)) and period.excepted:
        return None  # "Not tomorrow's, Friday's" is no series of Fridays.
    if pick == "it" or (pick == "that" and not name and not known.look(_is_ringing)):
        were_several = known.topic.get("actions", []).count(known.topic.get("last_action")) > 1
        if not were_several and (timer := spoken_of(known, kind)):
            return _joined(timer.id, said, timer.kind)
        if pick == "it":
            return None
    if pick in ("next", "last") and not (name or said):
        return f"{pick} {kind}"
    if pick == "known":
        return next((words for each in kind.split() if named(known, words := _joined(name, said, each))), None)
    if days and not period and repeats(known, which) and len(series := named(known, _joined(name, which, kind))) == 1:
        return _joined(series[0].id, days, kind)  # "My weekday alarm, tomorrow".
    return _joined("all" if pick == "all" else "", name, said, kind)


def spoken_of(known: Known, kind: str = "") -> Timer | None:
    timer_id = (known.just("timers", "timer") or "").partition(" ")[0]
    timers = (timer for timer in known.look(_timers) if timer.id == timer_id) if timer_id else iter(())
    return next((timer for timer in timers if not kind or timer.kind in kind.split()), None)


def named(known: Known, which: str) -> Sequence[Timer]:
    """Those that the words surely mean."""
    found = find(Wanted.read(which), known.look(_timers), known.say)
    return found.timers if found.is_sure else []


def ring_of(known: Known, which: str) -> datetime | None:
    """None unless the words surely mean one."""
    found = find(Wanted.read(which), known.look(_timers), known.say)
    return next(found.rings(found.timers[0], known.now), None) if found.is_sure and len(found.timers) == 1 else None


def all_but(known: Known, kind: str, name: str) -> Sequence[Timer]:
    """None of them unless it is sure which are kept."""
    kept = named(known, f"{name} {kind}")
    return [timer for timer in named(known, kind) if timer not in kept] if kept else []


def with_its_twins(known: Known, which: str | None) -> str | None:
    """A reminder for twice a day is stored as two, and spoken of as one."""
    timers = named(known, which) if which and not Wanted.read(which).is_all else []
    are_twins = timers[1:] and all(timer.series and timer.label and timer.label == timers[0].label for timer in timers)
    return f"all {which}" if are_twins else which


def repeats(known: Known, days: str) -> bool:
    period = read_period(days, known.language)
    return bool(period and period.repeats)


def _timers(context: Context) -> list[Timer]:
    timers = Timers(context.home).list(context.now())
    others = [timer for timer in timers if timer.kind != "reminder"]
    return others if len(others) < len(timers) and is_locked_out(context) else [*timers]


def _is_ringing(context: Context) -> bool:
    return bool(Timers(context.home).just_rang(context.now()))


def _joined(*words: str) -> str:
    return " ".join(filter(None, words))
