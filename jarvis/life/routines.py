"""Starting each occurrence of a routine once."""

from datetime import datetime, timedelta
from itertools import takewhile

from jarvis.core.errors import JarvisError
from jarvis.life.marks import digest, marks
from jarvis.life.telling import with_lateness
from jarvis.life.world import World
from jarvis.memory.errands import Errand, Errands
from jarvis.memory.routines import ParsedRoutines, Routine, Routines

FURTHEST_BACK = timedelta(days=62)
WIDEST_CLOCK_CHANGE = timedelta(days=2)


def start_due(world: World) -> datetime | None:
    """Returns the next occurrence of any routine."""
    store, zoned = Routines(world.home), world.now()
    now, parsed = zoned.replace(tzinfo=None), _read(store)
    active = {_name(routine): routine for routine in parsed.routines if not routine.paused}
    with marks(world.home, "routines") as last_run:
        if active or not parsed.problems:
            for gone in last_run.keys() - active.keys():
                del last_run[gone]
        for name, routine in active.items():
            if name not in last_run:  # It counts from when it was written, not from when it was first seen.
                written = datetime.fromtimestamp(store.path.stat().st_mtime, zoned.tzinfo).replace(tzinfo=None)
                last_run[name] = min(written, now)
            if last_run[name] - now > WIDEST_CLOCK_CHANGE:  # The clock was wrong, and has been put right.
                last_run[name] = now
            since = max(last_run[name], now - FURTHEST_BACK)
            if due := list(takewhile(lambda each: each <= now, routine.schedule.after(since))):
                if world.settings.life.routines:
                    _start(world, routine, due)
                last_run[name] = due[-1]
    if world.settings.life.routines:
        _report_once(world, parsed.problems)
    coming = (each.next_after(max(now, last_run[name])) for name, each in active.items())
    return min(filter(None, coming), default=None)


def _read(store: Routines) -> ParsedRoutines:
    try:
        return store.read()
    except JarvisError as error:
        return ParsedRoutines([], [str(error)])


def _name(routine: Routine) -> str:
    """As marks.json has it."""
    schedule, action, text = routine.meaning
    days = f"{schedule.weekdays or tuple(range(7))} {next(iter(schedule.monthdays), None)}"
    more = [schedule.monthdays[1:], schedule.nth, schedule.month, schedule.start, schedule.until]
    return digest(f"{[*map(str, schedule.times_of_day)]} {days} {action} {text}{more if any(more) else ''}")


def _start(world: World, routine: Routine, due: list[datetime]) -> None:
    """Only queues it, under the occurrence's own id: a beat that dies halfway and is repeated adds nothing."""
    *skipped, occurrence = due
    once = digest(f"{_name(routine)} {occurrence}")
    if skipped:
        world.record(f'Skipped {len(skipped)} earlier run(s) of "{routine}": I was not running.', once=f"{once}-")
    match routine.action:
        case "say":
            world.record(with_lateness(world, occurrence, routine.text), "now", once=once)
        case "notify":
            world.announce(with_lateness(world, occurrence, routine.text), once=once)
        case "mission" if not world.settings.life.missions:
            world.record(f'Skipped "{routine}": missions are switched off.', once=once)
        case "ask" | "mission":
            _queue(world, Errand("routine" if routine.action == "ask" else "mission", routine.text, once, occurrence))


def _queue(world: World, errand: Errand) -> None:
    errands = Errands(world.home)
    for old in errands.read():
        if old.due and old.due != errand.due and (old.kind, old.text, old.job) == (errand.kind, errand.text, None):
            errands.remove(old)
            world.record(f'Skipped "{old.title}" of {old.due:%A %H:%M}: the model could not be asked in time.')
    try:
        errands.add(errand)
    except JarvisError as error:
        world.announce(f'Skipped "{errand.title}". {error}', once=errand.id)


def _report_once(world: World, problems: list[str]) -> None:
    # Without the line's number, which an edit further up would change.
    current = {digest(problem.partition(": ")[2]): problem for problem in problems}
    with marks(world.home, "problems") as told:
        if new := [problem for name, problem in current.items() if name not in told]:
            world.announce("\n".join(new[:5]))
        for name in told.keys() ^ current.keys():
            if told.pop(name, None) is None:
                told[name] = world.now().replace(tzinfo=None)
