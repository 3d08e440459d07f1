"""Durations, times and days as he says them."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time

from jarvis import languages
from jarvis.times.schedule import Schedule


def spoken_duration(seconds: float, language: str = languages.FALLBACK) -> str:
    """ "3 hours and 10 minutes"."""
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    counts, units = (*divmod(hours, 24), minutes, seconds), languages.words(language, "times.spoken_units")
    parts = [f"{count} {unit[count > 1]}" for count, unit in zip(counts, units, strict=True) if count]
    return languages.series(language, parts or [languages.say(language, "times.no_time")])


def spoken_clock(at: time | datetime, language: str, has_24_hours: bool) -> str:
    key = "times.clock_24" if has_24_hours else "times.clock_12"
    half = "AM" if at.hour < 12 else "PM"
    return languages.say(language, key, hour=at.hour, hour12=at.hour % 12 or 12, minute=f"{at.minute:02}", half=half)


def spoken_day(day: date, today: date | None, language: str) -> str:
    """ "tomorrow", "on Friday", "on Monday, March 1". With no `today`, "Monday, March 1"."""
    weekday = languages.words(language, "times.weekdays")[day.weekday()]
    month = languages.words(language, "times.months")[day.month - 1]
    whole = languages.say(language, "times.date", weekday=weekday, month=month, day=day.day)
    if today is None:
        return whole
    if abs((day - today).days) > 300:
        whole = languages.say(language, "times.with_year", date=whole, year=day.year)
    ahead = (day - today).days
    key = "today" if ahead == 0 else "tomorrow" if ahead == 1 else "on_weekday" if 1 < ahead < 7 else "on_date"
    return languages.say(language, f"times.{key}", weekday=weekday, date=whole)


def spoken_stretch(first: datetime, last: datetime, today: date, language: str) -> str:
    """ "tomorrow", "from Monday, March 8 to Sunday, March 14"."""
    if first.date() == last.date():
        return spoken_day(first.date(), today, language)
    ends = [spoken_day(end.date(), None, language) for end in (first, last)]
    return languages.say(language, "times.stretch", first=ends[0], last=ends[1])


def spoken_days(weekdays: Sequence[int], language: str) -> str:
    """ "on weekdays", "every Monday and Friday", "every day except Sunday"."""
    groups: dict[tuple[int, ...], str] = {(0, 1, 2, 3, 4): "weekdays", (5, 6): "weekends", tuple(range(7)): "daily"}
    if len(weekdays) == 6:
        return languages.say(language, "times.daily_except", days=_weekdays(set(range(7)) - set(weekdays), language))
    return languages.say(language, f"times.{groups.get(tuple(weekdays), 'weekly')}", days=_weekdays(weekdays, language))


def spoken_schedule(schedule: Schedule, today: date | None, language: str, has_24_hours: bool) -> str:
    """ "at 7:00 AM on weekdays until Friday". With no `today`, it has its skipped days and can be read back."""

    def say(key: str, **fields: object) -> str:
        return languages.say(language, f"times.{key}", **fields)

    def dated(day: date) -> str:
        if not today:
            return day.isoformat()
        return spoken_day(day, today if 0 <= (day - today).days < 2 else None, language)

    clocks = [spoken_clock(at, language, has_24_hours) for at in schedule.times]
    days = _repeat(schedule, language)
    if not schedule.step_minutes:
        parts = [say("repeat_at", days=days, clock=languages.series(language, clocks))]
    else:
        step = spoken_duration(60 * schedule.step_minutes, language)
        parts = [say({1: "every_minute", 60: "hourly"}.get(schedule.step_minutes, "steps"), step=step)]
        parts += [say("window", first=clocks[0], last=clocks[1])] if clocks[1:] else []
        parts += [days] if schedule.weekdays else []
    if schedule.start and (not today or (schedule.start > today and not schedule.step_minutes)):
        parts.append(say("starting", day=dated(schedule.start)))
    if until := schedule.until:
        is_today = until.date() == today and schedule.step_minutes
        parts.append(say("until", day=spoken_clock(until, language, has_24_hours) if is_today else dated(until.date())))
    for first, last in schedule.skipped if not today else ():
        key = "except_day" if first.date() == last.date() else "except_days"
        parts.append(say(key, first=dated(first.date()), last=dated(last.date())))
    return " ".join(parts)


def _repeat(schedule: Schedule, language: str) -> str:
    if schedule.interval == 1 and schedule.unit in ("day", "week"):
        return spoken_days(schedule.weekdays or range(7), language)
    nths, day = languages.words(language, "times.spoken_nths"), languages.words(language, "times.spoken_monthdays")
    fields = {
        "count": schedule.interval,
        "days": _weekdays(schedule.weekdays, language) if schedule.weekdays else "",
        "nth": nths[schedule.nth],
        "month": languages.words(language, "times.months")[schedule.month - 1],
        "day": schedule.monthdays and schedule.monthdays[0],
        "monthdays": schedule.monthdays
        and languages.series(language, [day.get(str(n), day["other"]).format(n) for n in schedule.monthdays]),
    }
    every = languages.say(language, f"times.every_{schedule.unit}{'s' if schedule.interval > 1 else ''}", **fields)
    if schedule.unit == "day":
        left_out = schedule.weekdays and _weekdays(set(range(7)) - set(schedule.weekdays), language)
        return f"{every} {languages.say(language, 'times.except_day', first=left_out)}" if left_out else every
    return languages.say(language, f"times.in_{'nth' if schedule.nth else schedule.unit}", every=every, **fields)


def _weekdays(days: Iterable[int], language: str) -> str:
    return languages.series(language, [languages.words(language, "times.weekdays")[day] for day in sorted(days)])
