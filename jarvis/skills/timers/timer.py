"""One timer, alarm or reminder, and its line in timers.jsonl."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Any, Literal, get_args

from pydantic import TypeAdapter

from jarvis.times import Schedule
from jarvis.times.schedule import TICK, whole_days

VERSION = 2

Kind = Literal["timer", "alarm", "reminder"]
Repeat = Literal["daily", "weekdays", "weekends", "weekly", "monthly", "yearly"]

_SCHEDULE = TypeAdapter(Schedule)


@dataclass(frozen=True)
class Timer:
    id: str
    kind: Kind
    label: str
    due: datetime
    """The next ring."""
    seconds: int = 0
    """How long a timer runs."""
    repeat: Literal["interval"] | None = None
    """A timer that starts over."""
    schedule: Schedule | None = None
    """Of one that is set by the wall clock, and not by a length of time."""
    left: int = 0
    """The seconds that a paused timer has left. It is 0 while it runs."""
    source: str = ""
    """Who set it: the room, a terminal, a browser or a routine."""
    sound: str = ""
    """What an alarm plays in place of its tune."""
    language: str = ""
    """That it was set in, and rings in."""

    @property
    def series(self) -> Schedule | None:
        return self.schedule if self.schedule and self.schedule.repeats else None

    def seconds_left(self, now: datetime) -> float:
        return self.left or max(self.due.timestamp() - now.timestamp(), 0)

    def seconds_late(self, now: datetime) -> float:
        """Of one that repeats, since the last time that it should have rung."""
        late, wall = now.timestamp() - self.due.timestamp(), now.replace(tzinfo=None)
        if self.series and (missed := max(self.series.within(wall - timedelta(7), wall), default=None)):
            return min(late, now.timestamp() - missed.replace(tzinfo=now.tzinfo).timestamp())
        return late % self.seconds if self.repeat and late > 0 else late

    def rings(self, now: datetime, since: datetime = datetime.min) -> Iterator[datetime]:
        """On the wall clock."""
        if (first := self.due.astimezone(now.tzinfo).replace(tzinfo=None)) >= since:
            yield first
        if self.series:
            yield from self.series.after(since - TICK if since > first else first)

    def in_zone_of(self, now: datetime) -> "Timer":
        """An alarm for 7 rings at 7 wherever the computer is."""
        wall, schedule = self.due.replace(tzinfo=None), self.schedule
        is_by_the_clock = schedule and (self.due.time() in schedule.times or any(schedule.within(wall, wall)))
        return replace(self, due=fixed(wall.replace(tzinfo=now.tzinfo))) if is_by_the_clock else self

    def scheduled(self, schedule: Schedule, now: datetime) -> "Timer | None":
        """None if it would never ring again."""
        if not (ring := next(schedule.after(now), None)):
            return None
        return replace(self, due=fixed(ring.replace(tzinfo=now.tzinfo)), schedule=schedule.since(now))

    def after_ringing(self, now: datetime) -> "Timer | None":
        """Times missed meanwhile are skipped."""
        if self.repeat:
            return replace(self, due=later(now, self.seconds - (now - self.due).total_seconds() % self.seconds))
        # When the clocks go back, the wall may still show an earlier time than that of the ring.
        wall = self.due.astimezone(now.tzinfo)
        since = wall if wall.replace(tzinfo=None) > now.replace(tzinfo=None) else now
        return self.scheduled(self.series, since) if self.series else None

    def with_left(self, seconds: float, now: datetime, is_paused: bool) -> "Timer":
        return replace(self, due=later(now, seconds), left=max(round(seconds), 1) if is_paused else 0)

    def line(self) -> str:
        schedule = self.schedule and _SCHEDULE.dump_python(self.schedule, mode="json", exclude_defaults=True)
        fields = {key: value for key, value in (vars(self) | {"schedule": schedule}).items() if value}
        return json.dumps({"v": VERSION, **fields}, ensure_ascii=False, default=datetime.isoformat)


def parse(line: str) -> Timer | None:
    try:
        record = json.loads(line)
        due = datetime.fromisoformat(record["due"])
        repeat = (record.get("repeat") or "").strip().lower()
        timer = Timer(
            id=str(record.get("id") or record["due"]),
            kind=kind if (kind := record.get("kind", "").strip().lower()) in get_args(Kind) else "reminder",
            label=str(record.get("label") or ""),
            due=due if due.tzinfo else due.astimezone(),
            seconds=int(record.get("seconds") or 0),
            repeat="interval" if repeat == "interval" else None,
            schedule=_schedule(record, repeat, due),
            left=max(int(record.get("left") or 0), 0),
            source=str(record.get("source") or ""),
            language=str(record.get("language") or ""),
            sound=str(record.get("sound") or ""),
        )
        is_known = 1 <= int(record.get("v", VERSION)) <= VERSION
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    return timer if is_known and bool(timer.repeat) <= timer.seconds < 10**9 and timer.left < 10**9 else None


def _schedule(record: dict[str, Any], repeat: Any, due: datetime) -> Schedule | None:
    if record.get("schedule"):
        return _SCHEDULE.validate_python(record["schedule"])
    if repeat in ("", "interval"):
        return None
    # Version 1 names its repeat, and tells a skipped ring only by a later `due`.
    first = datetime.fromisoformat(record["first"]) if record.get("first") else due.astimezone()
    days = (record.get("days") or ()) if repeat == "weekly" else ()
    until_due = whole_days(date(2000, 1, 1), due.date() - timedelta(1))
    return replace(repeating(first, repeat, days), start=None, skipped=(until_due,) if record.get("first") else ())


def repeating(first: datetime, repeat: Repeat, days: Sequence[int] = ()) -> Schedule:
    rules: dict[str, dict[str, Any]] = {
        "daily": {},
        "weekdays": {"unit": "week", "weekdays": (0, 1, 2, 3, 4)},
        "weekends": {"unit": "week", "weekdays": (5, 6)},
        "weekly": {"unit": "week", "weekdays": tuple(sorted(set(days))) or (first.weekday(),)},
        "monthly": {"unit": "month", "monthdays": (first.day,)},
        "yearly": {"unit": "year", "monthdays": (first.day,), "month": first.month},
    }
    return Schedule((first.time(),), start=first.date(), **rules[repeat])


def fixed(moment: datetime) -> datetime:
    """With its offset in place of its zone, so that sums and comparisons count real seconds."""
    return moment.replace(tzinfo=timezone(moment.utcoffset() or timedelta()))


def later(now: datetime, seconds: float) -> datetime:
    return fixed((now.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(now.tzinfo))
