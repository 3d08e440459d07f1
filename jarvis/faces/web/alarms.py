"""The routes for timers, alarms and reminders."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.faces.web.changes import browser_context, for_undo
from jarvis.faces.web.shapes import Body, TheHome
from jarvis.memory.sheet import checked_line
from jarvis.memory.versions import StaleEdit, check_version, version_of
from jarvis.skills.timers import spoken
from jarvis.skills.timers.store import Timer, Timers
from jarvis.skills.timers.tools import LONGEST_LABEL
from jarvis.times import Schedule
from jarvis.times.schedule import TICK, Stretch, whole_days
from jarvis.tools.base import local_now
from jarvis.tools.results import Wording

router = APIRouter(prefix="/timers")


class AlarmPlan(Body):
    label: str = Field("", max_length=LONGEST_LABEL)
    at: time | None = Field(None, description="On his wall clock. Null where it rings at several times a day.")
    weekdays: list[Annotated[int, Field(ge=0, le=6)]] | None = Field(
        None, max_length=7, description="Monday is 0. With none it rings once. Null for any other rule, which stays."
    )
    day: date | None = Field(None, description="Of one that rings once. Without it, the next day with that time.")


class AlarmChange(AlarmPlan):
    version: str | None = Field(None, description="The one that was loaded. An old one gets 409.")


class ShownTimer(BaseModel):
    id: str
    kind: str
    label: str
    due: datetime
    left: int
    when: str = Field(description="As he would say it.")
    plan: AlarmPlan
    version: str


@router.get("")
def list_timers(home: TheHome) -> list[ShownTimer]:
    """Timers, alarms and reminders, the soonest first. One that is paused has the seconds `left`."""
    say = browser_context(home).say
    return [_shown(timer, say) for timer in Timers(home).list(say.now)]


@router.post("", status_code=204)
def add_alarm(home: TheHome, plan: AlarmPlan) -> None:
    now, store = local_now(), Timers(home, for_undo(home, "setting an alarm"), "browser")
    store.set("alarm", _label(plan), _schedule(plan, None, now), now)


@router.patch("/{id}", status_code=204)
def change_timer(home: TheHome, id: str, change: AlarmChange) -> None:
    """An alarm or a reminder. If its time and its days stay, so do its skipped and moved rings."""
    old = _find(home, id, now := local_now())
    check_version(old.kind, change.version, version_of(old.line()))
    if old.kind == "timer" or (old.kind == "reminder" and not change.label):
        raise JarvisError("Only an alarm, or a reminder with its words, can be changed here: ask him for the rest.")
    new: Timer | None = replace(old, label=_label(change))
    was = _plan(old, now)
    if new and change.at and (change.at, change.weekdays, change.day) != (was.at, was.weekdays, was.day):
        new = new.scheduled(_schedule(change, old.series, now), now)
    if not new:
        raise JarvisError("It would never ring again: choose other days, or cancel it.")
    if new != old and not Timers(home, for_undo(home, f"changing the {old.kind}")).change({old: new}):
        raise StaleEdit(old.kind)


@router.delete("/{id}", status_code=204)
def cancel_timer(home: TheHome, id: str) -> None:
    timer = _find(home, id, local_now())
    Timers(home, for_undo(home, f"cancelling the {timer.kind}")).cancel([timer])


def _find(home: Home, id: str, now: datetime) -> Timer:
    for timer in Timers(home).list(now):
        if timer.id == id:
            return timer
    raise HTTPException(404, "That is no longer there: it has rung, or was cancelled.")


def _shown(timer: Timer, say: Wording) -> ShownTimer:
    return ShownTimer(
        id=timer.id,
        kind=timer.kind,
        label=timer.label,
        due=timer.due.astimezone(say.now.tzinfo),
        left=timer.left,
        when=spoken.with_next(spoken.times(timer, say), timer, say),
        plan=_plan(timer, say.now),
        version=version_of(timer.line()),
    )


def _plan(timer: Timer, now: datetime) -> AlarmPlan:
    if not (series := timer.series):
        ring = next(timer.rings(now)).replace(second=0, microsecond=0)
        return AlarmPlan.model_construct(label=timer.label, at=ring.time(), weekdays=[], day=ring.date())
    at = series.times[0] if len(series.times) == 1 and not series.step_minutes else None
    is_weekly = at is not None and series.interval == 1 and series.unit in ("day", "week")
    weekdays = [*(series.weekdays or range(7))] if is_weekly else None
    return AlarmPlan.model_construct(label=timer.label, at=at, weekdays=weekdays)


def _label(plan: AlarmPlan) -> str:
    return plan.label and checked_line(plan.label, "A label", LONGEST_LABEL)


def _schedule(plan: AlarmPlan, old: Schedule | None, now: datetime) -> Schedule:
    if not plan.at or plan.at.tzinfo:
        raise JarvisError("It needs a time of day: give one such as 07:00.")
    daily = Schedule((plan.at,))
    if not plan.weekdays and (plan.weekdays is not None or not old):
        ring = datetime.combine(plan.day, plan.at) if plan.day else next(daily.after(now))
        if ring <= now.replace(tzinfo=None):
            raise JarvisError("That time has passed: choose a later one.")
        return Schedule.once(ring)
    new = replace(old, times=daily.times, moved=(), skipped=_days_off(old)) if old else daily
    if not plan.weekdays:
        return new
    weekdays = tuple(sorted(set(plan.weekdays)))
    return replace(new, unit="week", interval=1, weekdays=weekdays, nth=0, monthdays=(), month=0, step_minutes=0)


def _days_off(series: Schedule) -> tuple[Stretch, ...]:
    """Only whole days stay skipped, since part of one was meant for the old time."""
    day = timedelta(days=1)
    inner = (
        ((first - TICK + day).date(), (last + timedelta(seconds=1) - day).date()) for first, last in series.skipped
    )
    return tuple(whole_days(first, last) for first, last in inner if first <= last)
