"""What was said of when something is, and the days, moments or schedule that this means now."""

from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from typing import Literal

from jarvis.times.clocks import Clock, hour_in
from jarvis.times.schedule import END_OF_DAY, Schedule, Stretch, Unit, whole_days

DAY_SECONDS = 86_400
NEAR_HOURS = 3
NIGHT_ENDS_HOUR = 4
LONGEST_NAP = timedelta(hours=4)

Purpose = Literal["waking", "alarm", "reminder"]
"""It decides which 7 "at 7" is. With none, the clock has 24 hours."""


@dataclass(frozen=True)
class When:
    """Only what was said. Nothing here depends on the time now."""

    delay_seconds: float | None = None
    clocks: tuple[Clock, ...] = ()
    part: str = ""
    """Morning, midday, afternoon, evening or night."""
    days_ahead: int | None = None
    weeks_ahead: int | None = None
    """Of the calendar: 1 is "next week"."""
    months_ahead: int | None = None
    whole: Unit | None = None
    """ "Next month" is all of that month, while "in a month" is one day."""
    days_later: int = 0
    """Than the day that the rest names: "a week on Friday"."""
    weekdays: tuple[int, ...] = ()
    """Monday is 0."""
    nth: int = 0
    """Which of those weekdays in the month."""
    is_next: bool = False
    is_last: bool = False
    dated: tuple[int, int, int] | None = None
    """Year, month and day. The first two are 0 if they were not said."""
    more_monthdays: tuple[int, ...] = ()

    repeats: bool = False
    unit: Unit | None = None
    interval: int = 1
    step_minutes: int = 0
    window: tuple[Clock, ...] = ()
    """The first and the last of a day's steps."""
    starting: "When | None" = None
    until: "When | None" = None
    lasting: "When | None" = None
    """The end, as it is seen from the start."""
    count: int = 0
    excepted: "tuple[When, ...]" = ()

    first_hour: int = field(default=7, compare=False)
    """The language's: on a named day, a reminder at an earlier hour than this is after noon."""

    @property
    def has_time(self) -> bool:
        return bool(self.clocks or self.step_minutes or (self.delay_seconds or 0) % DAY_SECONDS)

    @property
    def names_a_day(self) -> bool:
        ahead = (self.days_ahead, self.weeks_ahead, self.months_ahead)
        return bool(self.weekdays or self.dated or self._delay_days) or ahead != (None, None, None)

    @property
    def needs_a_day(self) -> bool:
        """ "Next week" and "every month" don't say which of their days."""
        if self.weekdays or self.dated:
            return self.unit == "year" and not (self.dated and self.dated[1])
        return bool(
            (self.whole and not self.repeats)
            or (self.unit not in (None, "day") and not self.starting and not self.names_a_day)
        )

    @property
    def _delay_days(self) -> int:
        return (
            0 if not self.delay_seconds or self.delay_seconds % DAY_SECONDS else int(self.delay_seconds // DAY_SECONDS)
        )

    def day(self, today: date, is_past: bool = False) -> date | None:
        """The first day that fits from today on, or back. None if no day was said, or there is no such day."""
        with suppress(ValueError, OverflowError):
            return (day := self._day(today, is_past or self.is_last)) and day + timedelta(self.days_later)
        return None

    def _day(self, today: date, is_past: bool) -> date | None:
        base = _months_later(today, self.months_ahead or 0)
        base += timedelta((self.days_ahead or 0) + 7 * (self.weeks_ahead or 0) + self._delay_days)
        if self.dated:
            year, month, day = self.dated
            if self.months_ahead is not None:
                year, month = base.year, month if self.whole == "year" else base.month
            if day == 31 and not self.dated[1] and (self.unit or self.whole):  # "The last day of the month".
                return base.replace(day=monthrange(base.year, base.month)[1])
            return first_day(year, month, day, today, is_past)
        if self.nth:
            since = base.replace(day=1) if self.whole else today
            rule = Schedule((time(12),), "month", weekdays=self.weekdays, nth=self.nth)
            return next(rule.after(datetime.combine(since, time()))).date()
        monday = base - timedelta(base.weekday())
        if self.weekdays and (self.weeks_ahead is not None or self._delay_days):
            days = [monday + timedelta(weekday) for weekday in self.weekdays]
            return next((day for day in days if day >= today), days[0])
        if self.weekdays:
            sign, not_today = -1 if is_past else 1, 7 * (self.is_next or self.is_last)
            away = min(sign * (weekday - today.weekday()) % 7 or not_today for weekday in self.weekdays)
            return today + timedelta(sign * away)
        if self.whole:
            first = {"week": monday, "month": base.replace(day=1)}.get(self.whole, date(base.year, 1, 1))
            return max(first, today) if base >= today else first
        return base if self.names_a_day else None

    def stretch(self, today: date) -> Stretch | None:
        """All the days that it names: "Friday", "next week", "from the 3rd to the 11th", "for two weeks"."""
        first = self.starting.day(today) if self.starting else self.day(today)
        if not first and (self.starting or self.names_a_day or not (self.until or self.lasting)):
            return None
        first = last = first or today
        if self.until:
            if not (end := self.until.stretch(first if self.until.dated or self.until.weekdays else today)):
                return None
            last = end[1].date()
        elif self.lasting:
            last = (self.lasting.day(first) or first + timedelta(1)) - timedelta(1)
        elif self.weekdays and not self.dated and not self.nth:
            ahead = [(weekday - first.weekday()) % 7 for weekday in self.weekdays]
            last += timedelta(max(days for days in ahead if self.weeks_ahead is None or days + first.weekday() < 7))
        elif self.whole == "week":
            last += timedelta(6 - first.weekday())
        elif self.whole and not self.dated and not self.nth:
            month = first.month if self.whole == "month" else 12
            last = date(first.year, month, monthrange(first.year, month)[1])
        return whole_days(first, last) if first <= last else None

    def days_off(self, now: datetime) -> Stretch | None:
        """As `stretch`, but what is off "until Monday" is on again on Monday, and "for two days" counts from now."""
        days = self.stretch(now.date())
        if days and self.lasting and not (self.starting or self.names_a_day):
            return days[0], days[1] + (now.replace(tzinfo=None, microsecond=0) - days[0])
        if days and self.until and not self.starting and (back := self.until.day(days[0].date())):
            return whole_days(days[0].date(), max(back - timedelta(1), days[0].date()))
        return days

    def like(self, old: time, purpose: Purpose | None = None) -> "When":
        """As the new time of something: the old time if none was said, and the nearer of the two sevens.

        With a `purpose`, a far hour on another day is read as that of a new one: from 4 pm, "tomorrow at 9" is 9 am.
        """

        def nearer(clock: Clock) -> Clock:
            hours = (clock.hour % 12, clock.hour % 12 + 12)
            hour = min(hours, key=lambda hour: abs(hour - old.hour))
            is_far = abs(hour - old.hour) > NEAR_HOURS and self.names_a_day and self.days_ahead != 0
            return Clock(self._hours(clock, purpose)[0] if purpose and is_far else hour, clock.minute)

        clocks = tuple(clock if clock.is_sure or self.part else nearer(clock) for clock in self.clocks)
        return self if self.step_minutes else replace(self, clocks=clocks or (Clock(old.hour, old.minute),))

    def moments(self, now: datetime, purpose: Purpose | None = None) -> list[datetime]:
        """One for each time and day that was said: the sensible next one for that purpose."""
        if self.delay_seconds and not self.clocks:
            if self._delay_days:
                return [now + timedelta(self._delay_days)]
            return [(now.astimezone(UTC) + timedelta(seconds=self.delay_seconds)).astimezone(now.tzinfo)]
        if self.names_a_day and not self.day(now.date()):
            return []
        days = [replace(self, weekdays=(day,)) for day in self.weekdays] if not self.repeats else []
        return [each._moment(clock, now, purpose) for each in days or [self] for clock in self.clocks]

    def schedule(self, now: datetime | None, purpose: Purpose | None = None) -> Schedule:
        """Raises ValueError if it could never come round. With no `now`, days must be dated, as they are in a file."""
        wall = now.replace(tzinfo=None, second=0, microsecond=0) if now else datetime.min
        start = until = None
        if self.weeks_ahead is not None:  # "Every day next week".
            first, until = _stretch(When(weeks_ahead=self.weeks_ahead, whole="week"), now)
            start = first.date()
        elif self.step_minutes and self.names_a_day and not self.weekdays and not self.unit:  # "Every hour tomorrow".
            first, until = _stretch(self, now)
            start = first.date()
        elif self.starting or (self.names_a_day and not self.weekdays and not self.dated):
            start = _stretch(self.starting or self, now)[0].date()
        rule = self._rule(start, wall if purpose else None, purpose)
        if now and self._is_after_midnight(rule.times[-1]) and rule.weekdays and not rule.step_minutes:
            rule = replace(rule, weekdays=tuple(sorted((day + 1) % 7 for day in rule.weekdays)))
        if self.interval > 1:  # It counts from the first day that fits.
            start = next(rule.after(wall)).date() if now or start else None
            rule = replace(rule, interval=self.interval, start=start)
        for excepted in self.excepted:
            if not excepted._is_weekly:
                rule = rule.skipping(*_stretch(excepted, now))
        return replace(rule, until=self._end(rule, now, purpose) or until)

    def _rule(self, start: date | None, now: datetime | None, purpose: Purpose | None) -> Schedule:
        times = sorted({time(self._hours(clock, purpose)[0], clock.minute) for clock in self.clocks})
        if self.window:
            first, last = (time(self._hours(clock, purpose)[0], clock.minute) for clock in self.window)
            if purpose and last <= first and not self.window[1].is_sure:
                last = last.replace(hour=last.hour % 12 + 12)
            times = [first, last] if first < last else []
        elif self.step_minutes and now and (times or not self.names_a_day or start == now.date()):
            begins = now + timedelta(minutes=self.step_minutes)
            start, times = (start or now.date(), times) if times else (start or begins.date(), [begins.time()])
        elif self.step_minutes:
            times = [times[0] if times else time(), time(23, 59)]
        _, month, monthday = ((self.unit or not self.step_minutes) and self.dated) or (0, 0, 0)
        unit: Unit = self.unit or ("year" if month else "month" if monthday or self.nth else "day")
        weekdays = set(self.weekdays or range(7)) if unit == "day" else set(self.weekdays)
        if start and not weekdays and not monthday:
            weekdays, monthday = ({start.weekday()}, 0) if unit == "week" else (set(), start.day)
            month = start.month if unit == "year" else 0
        left_out = {day for each in self.excepted if each._is_weekly for day in each.weekdays}
        if left_out and left_out >= weekdays:
            raise ValueError("No day is left.")
        days = tuple(sorted(weekdays - left_out))
        if unit in ("day", "week") and self.interval == 1:
            unit, days = "week" if len(days) < 7 else "day", days if len(days) < 7 else ()
        monthdays = tuple(sorted({monthday, *self.more_monthdays} - {0}))
        days = days if len(days) < 7 else ()
        return Schedule(tuple(times), unit, 1, days, self.nth, monthdays, month, self.step_minutes, start)

    def _end(self, rule: Schedule, now: datetime | None, purpose: Purpose | None) -> datetime | None:
        if self.until and not self.until.clocks:
            return _stretch(replace(When(), starting=self.starting, until=self.until), now)[1]
        if not (self.until or self.lasting or self.count):
            return None
        if not (since := now or (datetime.combine(rule.start, time()) if rule.start else None)):
            raise ValueError("It has nothing to count from.")
        first = next(rule.after(since))
        if self.until:
            return self.until.moments(first, purpose)[0]
        if not self.lasting:
            return next(islice(rule.after(since), self.count - 1, None))
        if last := self.lasting.day(first.date()):
            return (
                datetime.combine(last, first.time()) - timedelta(seconds=1)
                if rule.step_minutes
                else datetime.combine(last - timedelta(1), END_OF_DAY)
            )
        begun = first if self.clocks else first - timedelta(minutes=rule.step_minutes)
        return begun + timedelta(seconds=self.lasting.delay_seconds or 0)

    @property
    def _is_weekly(self) -> bool:
        """As an exception, "Sunday" is every Sunday, and "this Sunday" is one."""
        return bool(self.weekdays) and replace(self, weekdays=(), repeats=False) == When()

    def _is_after_midnight(self, at: time) -> bool:
        """ "Friday night at 1" is on Saturday, and so is "Friday at midnight"."""
        is_late = self.part in ("night", "evening") and at.hour <= NIGHT_ENDS_HOUR
        return is_late or (not self.part and at.hour == 0 and any(clock.is_named for clock in self.clocks))

    def _hours(self, clock: Clock, purpose: Purpose | None, is_today: bool = False) -> list[int]:
        if clock.is_sure or not (purpose or self.part):
            return [clock.hour]
        if self.part:
            return [hour_in(self.part, clock.hour)]
        if is_today:
            return [clock.hour % 12, clock.hour % 12 + 12]
        first_hour = {"waking": 3, "alarm": 4}.get(purpose or "", self.first_hour)
        return [clock.hour if clock.hour >= first_hour else clock.hour + 12]

    def _moment(self, clock: Clock, now: datetime, purpose: Purpose | None) -> datetime:
        day = self.day(now.date())
        hours = self._hours(clock, purpose, day in (None, now.date()) and not self.weekdays and not self.repeats)
        ahead = sorted(self._on(day, time(hour, clock.minute), now, purpose) for hour in hours)
        sensible = [moment for moment in ahead if moment > now and _is_sensible(moment, now, purpose)]
        return (sensible or ahead[-1:])[0]

    def _on(self, day: date | None, at: time, now: datetime, purpose: Purpose | None) -> datetime:
        moment = datetime.combine(day or now.date(), at, now.tzinfo)
        is_still_night = now.hour < NIGHT_ENDS_HOUR
        if day and self._is_after_midnight(at):
            return moment if is_still_night and self.days_ahead == 0 and moment > now else moment + timedelta(1)
        if self.days_ahead == 1 and is_still_night and (purpose or self.part) and at.hour < 12:
            return moment - timedelta(1) if moment - timedelta(1) > now else moment  # Tomorrow begins after sleep.
        while (not day or (self.weekdays and not self.dated and not self.whole and not self.nth)) and (
            moment <= now or (self.weekdays and not self.days_later and moment.weekday() not in self.weekdays)
        ):
            moment += timedelta(1)
        return moment


def _stretch(when: When, now: datetime | None) -> Stretch:
    ends = [each for each in (when.starting, when.until) if each] or [when]
    if not now and not all(each.dated and each.dated[0] for each in ends):
        raise ValueError("A day has no year.")
    if not (found := when.stretch(now.date() if now else date.min)):
        raise ValueError("There is no such day.")
    return found


def _is_sensible(moment: datetime, now: datetime, purpose: Purpose | None) -> bool:
    if purpose == "waking":
        return 1 <= moment.hour <= 12 or (moment.hour < 18 and moment - now <= LONGEST_NAP)
    return purpose != "reminder" or moment.hour > 5 or moment - now <= timedelta(hours=2)


def _months_later(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def first_day(year: int, month: int, day: int, today: date | None, is_past: bool = False) -> date | None:
    """With no year or no month, the next such day, or the last."""
    sign = -1 if is_past else 1
    years = [year] if year else range(today.year, today.year + 9 * sign, sign) if today else ()
    for each in ((y, m, day) for y in years for m in ([month] if month else range(1, 13)[::sign])):
        with suppress(ValueError):
            if (found := date(*each)) and (year or (today and sign * (found - today).days >= 0)):
                return found
    return None
