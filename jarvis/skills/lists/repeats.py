"""The next line of a task that repeats by a rule of Obsidian's Tasks plugin: `🔁 every week 📅 2027-03-26`."""

import re
from dataclasses import replace
from datetime import date, datetime, time

from dateutil import rrule
from dateutil.relativedelta import relativedelta

from jarvis.skills.lists import todo_lines
from jarvis.skills.lists.todo_lines import Todo

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = f"(?:{'|'.join(_WEEKDAYS)})"
_RULE = re.compile(
    r"every(?: (?P<count>[1-9]\d{0,2}|other))?(?: (?P<unit>day|week|month|year)s?)?"
    rf"(?:(?: on)?(?P<weekdays> weekday|(?:,? (?:and )?{_WEEKDAY})+)"
    r"| on the (?P<day>last|[1-9]\d?)(?:st|nd|rd|th)?)?"
    r"(?P<when_done> when done)?"
)
_DATED = re.compile(r"([⏳⌛🛫]\ufe0f? ?)(\d{4}-\d\d-\d\d)")
_OF_ONE_OCCURRENCE = re.compile(r" (?:[➕✅❌🆔]\ufe0f? ?[\w-]+|\^[\w-]+$)")


def next_line(todo: Todo, line: str, today: date) -> str | None:
    """None if the rule is beyond him. The scheduled and start dates keep their distance from the due date."""
    if not (rule := _RULE.fullmatch(todo.repeats.lower())):
        return None
    try:
        dates = sorted((sign, date.fromisoformat(day)) for sign, day in _DATED.findall(line))
        reference = todo.due or (dates[0][1] if dates else today)
        if not (day := _after(today if rule["when_done"] else reference, rule)):
            return None
        shift = day - reference
        like = _DATED.sub(lambda found: f"{found[1]}{date.fromisoformat(found[2]) + shift}", line)
    except (ValueError, OverflowError):
        return None
    following = replace(todo, status="pending", due=todo.due and day)
    return todo_lines.render(following, like=_OF_ONE_OCCURRENCE.sub("", like))


def _after(start: date, rule: re.Match[str]) -> date | None:
    count, unit, midnight = (
        int((rule["count"] or "1").replace("other", "2")),
        rule["unit"],
        datetime.combine(start, time()),
    )
    if rule["weekdays"] and unit in (None, "week"):
        days = [at for at, name in enumerate(_WEEKDAYS) if name in rule["weekdays"]] or [0, 1, 2, 3, 4]
        found = rrule.rrule(rrule.WEEKLY, midnight, count, byweekday=days).after(midnight)
    elif rule["day"] and unit == "month":
        day = int(rule["day"].replace("last", "-1"))
        found = rrule.rrule(rrule.MONTHLY, midnight, count, bymonthday=day).after(midnight) if day <= 31 else None
    elif unit and not (rule["weekdays"] or rule["day"]):
        steps = {"day": relativedelta(days=1), "week": relativedelta(weeks=1), "month": relativedelta(months=1)}
        found = midnight + steps.get(unit, relativedelta(years=1)) * count
    else:
        return None
    return found.date() if found else None
