"""When an alarm, a reminder or a routine comes round.

Everything here is on the wall clock, with no zone. So 07:00 stays 07:00 over a clock change or a journey, a time that
the clock skips has come as soon as it has been passed, and a time that the clock shows twice is a single occurrence.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from heapq import merge
from itertools import count, takewhile
from typing import Any, Literal

Unit = Literal["day", "week", "month", "year"]
Stretch = tuple[datetime, datetime]
"""Both ends are in it."""

LAST = -1
TICK = timedelta(microseconds=1)
END_OF_DAY = time(23, 59, 59)
DAY_MINUTES = 1440


@dataclass(frozen=True)
class Schedule:
    times: tuple[time, ...]
    unit: Unit = "day"
    interval: int = 1
    """Every so many units, counted from `start`."""
    weekdays: tuple[int, ...] = ()
    """Monday is 0."""
    nth: int = 0
    """Which of those weekdays in the month, or LAST."""
    monthdays: tuple[int, ...] = ()
    """In a month that is too short, its last day."""
    month: int = 0
    step_minutes: int = 0
    """Each day from the first of two `times` to the second. With one time, day and night from `start`."""
    start: date | None = None
    until: datetime | None = None
    skipped: tuple[Stretch, ...] = ()
    moved: tuple[tuple[datetime, datetime], ...] = ()
    """From an occurrence to its new time."""

    def __post_init__(self) -> None:
        by_unit = {
            "day": not (self.weekdays and self.interval % 7 == 0),
            "week": self.weekdays,
            "month": bool(self.monthdays) != bool(self.weekdays and self.nth),
            "year": self.month and self.monthdays,
        }
        moments = [*self.times, self.until, *(each for pair in (*self.skipped, *self.moved) for each in pair)]
        if not (
            self.times
            and by_unit[self.unit]
            and 0 < self.interval < 1000
            and (self.start or (self.interval == 1 and not self._runs_on))
            and all(0 <= day < 7 for day in self.weekdays)
            and all(0 < day <= 31 for day in self.monthdays)
            and LAST <= self.nth < 5
            and 0 <= self.month <= (12 if self.unit == "year" else 0)
            and 0 <= self.step_minutes <= DAY_MINUTES
            and list(self.times) == sorted(self.times)
            and not any(each and each.tzinfo for each in moments)
        ):
            raise ValueError("This schedule would never come round.")

    @classmethod
    def once(cls, at: datetime) -> "Schedule":
        return cls((at.time(),), start=at.date(), until=at.replace(tzinfo=None))

    @property
    def repeats(self) -> bool:
        return not self.start or self.until != datetime.combine(self.start, self.times[0])

    @property
    def times_of_day(self) -> tuple[time, ...]:
        if not self.step_minutes or self._runs_on:
            return self.times
        first, last = (at.hour * 60 + at.minute for at in (self.times[0], self.times[-1]))
        return tuple(time(*divmod(minute, 60)) for minute in range(first, last + 1, self.step_minutes))

    @property
    def _runs_on(self) -> bool:
        return bool(self.step_minutes) and len(self.times) == 1

    def after(self, moment: datetime) -> Iterator[datetime]:
        """Every occurrence later than `moment`, in order."""
        moment, gone = moment.replace(tzinfo=None), {old for old, _ in self.moved}
        while True:
            regular = (each for each in self._regular(moment) if each not in gone)
            for each in merge(regular, sorted(new for _, new in self.moved)):
                if each <= moment:
                    continue
                if ends := [last for first, last in self.skipped if first <= each <= last]:
                    moment = max(ends)
                    break
                yield (moment := each)
            else:
                return

    def within(self, first: datetime, last: datetime) -> Iterator[datetime]:
        return takewhile(lambda each: each <= last, self.after(first - TICK))

    def skipping(self, first: datetime, last: datetime) -> "Schedule":
        return replace(self, skipped=tuple(sorted((*self.resuming(first, last).skipped, (first, last)))))

    def resuming(self, first: datetime, last: datetime) -> "Schedule":
        """What is skipped before or after that stretch stays skipped."""
        second = timedelta(seconds=1)
        before = [(begin, min(end, first - second)) for begin, end in self.skipped if begin < first]
        after = [(max(begin, last + second), end) for begin, end in self.skipped if end > last]
        return replace(self, skipped=(*before, *after))

    def moving(self, occurrence: datetime, to: datetime) -> "Schedule":
        old = next((old for old, new in self.moved if new == occurrence), occurrence)
        others = [move for move in self.moved if move[0] != old]
        return replace(self.resuming(to, to), moved=(*others, (old, to)) if old != to else tuple(others))

    def since(self, moment: datetime) -> "Schedule":
        """Without the skips and moves that are over."""
        moment = moment.replace(tzinfo=None)
        skipped, moved = (tuple(pair for pair in pairs if max(pair) > moment) for pairs in (self.skipped, self.moved))
        return replace(self, skipped=skipped, moved=moved)

    def _regular(self, moment: datetime) -> Iterator[datetime]:
        if self.start and self._runs_on:
            first, step = datetime.combine(self.start, self.times[0]), timedelta(minutes=self.step_minutes)
            steps = (first + step * number for number in count(max((moment - first) // step, 0)))
            found = (each for each in steps if not self.weekdays or each.weekday() in self.weekdays)
        else:
            times = self.times_of_day
            found = (datetime.combine(day, at) for day in self._days(moment.date()) for at in times)
        return takewhile(lambda each: each <= (self.until or each), found)

    def _days(self, since: date) -> Iterator[date]:
        from dateutil import rrule

        unit: Any = {"day": rrule.DAILY, "week": rrule.WEEKLY, "month": rrule.MONTHLY, "year": rrule.YEARLY}[self.unit]
        start = self.start if self.start and (self.interval > 1 or self.start > since) else since
        rules = rrule.rruleset()
        for day in self.monthdays or (0,):
            rules.rrule(
                rrule.rrule(
                    unit,
                    start,
                    self.interval,
                    wkst=rrule.MO,
                    byweekday=[rrule.weekday(each, self.nth or None) for each in self.weekdays] or None,
                    bymonth=self.month or None,
                    bymonthday=range(min(day, 28), day + 1) if day else None,
                    bysetpos=LAST if day else None,
                )
            )
        return (each.date() for each in rules if each.date() >= since)


def whole_days(first: date, last: date) -> Stretch:
    return datetime.combine(first, time()), datetime.combine(last, END_OF_DAY)
