"""A whole text as a day, a time or a duration, in any of his languages. What could mean two things is asked about."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from typing import TypeVar

from jarvis import languages
from jarvis.core.errors import JarvisError, Unclear
from jarvis.languages.spelling import fold
from jarvis.times.clocks import clocks
from jarvis.times.numbers import durations
from jarvis.times.said import When, first_day
from jarvis.times.schedule import Schedule
from jarvis.times.when import periods, whens
from jarvis.times.words import Words, meanings, names, split

LONGEST_CHARACTERS = 200
LONGEST_SECONDS = 100 * 365 * 86_400
EXAMPLE = 'write it like "every weekday at 8:00"'

T = TypeVar("T")
Reader = Callable[[Words, int], Iterator[tuple[int, T]]]

_DATE_IN_DIGITS = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}|\d\d?[-/]\d\d?")
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)(?:T|\b)")


def parse_duration(text: str) -> int | None:
    """The seconds in "1 hour and 5 minutes"."""
    seconds = _whole(durations, text)
    return round(seconds) if seconds and seconds < LONGEST_SECONDS else None


def parse_time(text: str) -> time | None:
    """Reads "7", "07:30", "7h30", "7.30 pm" or "noon". Without am or pm, the clock has 24 hours."""
    clock = None if re.search(r"\d[-–/,]|^\s*\d{3}\s*$", text) else _whole(clocks, text)
    return time(clock.hour, clock.minute) if clock else None


def read_when(text: str, language: str = "") -> When | None:
    return _likeliest(_readings(whens, text, language))


def read_period(text: str, language: str) -> When | None:
    """As words that pick out days, where "Friday's" and "Monday to Friday" are those of one week."""
    return _likeliest(_readings(periods, text, language, is_spoken=True), prefers_repeats=False)


def _likeliest(readings: list[When], prefers_repeats: bool = True) -> When | None:
    def rank(when: When) -> tuple[object, ...]:
        # "From 10 to 12" is not 11:50, and "the twenty second of May" is not eight in the evening on the second.
        is_this_week, said = when.weeks_ahead is not None, sum(map(bool, vars(when).values()))
        is_unlikely = when.repeats != prefers_repeats
        return not when.window, len(when.clocks), not is_this_week, is_unlikely, bool(when.starting), said

    when = min(readings, key=rank, default=None)
    return when if when and (when.delay_seconds or 0) < LONGEST_SECONDS else None


def parse_schedule(text: str, now: datetime | None = None) -> Schedule:
    """A routine's, in English and on the 24-hour clock. With no `now` it stands in a file, so its days are dated."""

    def refusal(why: str) -> JarvisError:
        return JarvisError(f'The schedule "{" ".join(text.split())}" {why}: {EXAMPLE}.')

    if len(text) > LONGEST_CHARACTERS:
        raise JarvisError(f"A schedule has {LONGEST_CHARACTERS} characters at most: {EXAMPLE}.")
    listed = re.sub(r"(?i)(?<=\d)[\s,&@/+]+(?=\d{1,2}(?!\d))", " and ", _spelled(text, "en", has_hours=True))
    words = Words(split(re.sub("[/+]", " ", listed)), "en", is_schedule=True)
    readings = [*whens(words, 0)]
    reached = max((end for end, _ in readings), default=0)
    while further := words.past("padding", reached) + words.past("schedule_padding", reached):
        reached = max(further)
    if reached < len(words.words):
        raise refusal(f'has "{words[reached]}", which I can\'t place')
    last = max((end for end, _ in readings), default=0)
    when = _likeliest([when for end, when in readings if end == last])
    if not when or not when.has_time:
        raise refusal("has no time of day")
    if when.needs_a_day:
        raise refusal(f"does not say which day of the {when.unit}")
    if when.part == "several" and not all(clock.is_sure for clock in when.clocks):
        raise refusal("needs am or pm after each time")
    if when.window or (when.part == "morning" and not now):
        when = replace(when, part="")
    if not now and (when.interval > 1 or when.lasting or when.count) and not when.starting:
        raise refusal('needs its first day, as in "starting 4 March 2027"')
    try:
        return when.schedule(now)
    except ValueError:
        raise refusal("ends before it starts, or has a day that is no date with its year") from None


def parse_day(text: str, today: date) -> date:
    """A date, or a day counted from today: "tomorrow", "Friday", "in 3 days", "March 3"."""
    when = None if _DATE_IN_DIGITS.search(text) else read_when(text)
    return (when and not when.repeats and not when.needs_a_day and when.day(today)) or written_day(text, today)


def parse_moment(text: str, now: datetime) -> datetime:
    """ "2027-03-25T07:00", "tomorrow at 7 pm", "in 20 minutes". A bare time is the next such time, in now's zone."""
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text)
            return moment.astimezone(now.tzinfo) if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
    when = read_when(text)
    if not when and (digits := _DATE_IN_DIGITS.search(text)) and (when := read_when(text.replace(digits[0], " "))):
        when = replace(when, dated=written_day(digits[0], now.date()).timetuple()[:3])
    if not when or when.repeats or len(moments := when.moments(now)) != 1 or _is_vague(when):
        raise Unclear(f'At what time is "{text[:60]}"? I need a time such as 7 pm or 19:00.')
    if when.day(now.date()) and when.clocks and moments[0].hour == 0 and not re.search(r"\b00:|12\b", text):
        raise Unclear(f'Which date is "{text[:60]}"? I need it with its time, as in 2027-03-25 00:30.')
    return moments[0]


def written_day(text: str, today: date | None = None) -> date:
    """A date as it stands in a file, its parts in any order. With `today`, one with no year is the next of its kind."""
    text = re.sub(r"(?<=\d)(st|nd|rd|th|er)\b|[t ]\d\d?:\d\d.*", "", text.strip(), flags=re.IGNORECASE)
    words = re.findall(r"[^\W_]+", fold(text))
    readings = {reading for language in languages.known() for reading in _dates(words, language)}
    days = sorted({day for reading in readings if (day := first_day(*reading, today))})
    if len(days) > 1:
        raise Unclear(f"Does {text} mean {days[0].day} {days[0]:%B} or {days[1].day} {days[1]:%B}?")
    if not days:
        example = "a day such as tomorrow, Friday or 2027-03-25" if today else "a date with its year, as in 2027-03-25"
        raise Unclear(f'Which day is "{text[:60]}"? I need {example}.')
    return days[0]


def _dates(words: list[str], language: str) -> list[tuple[int, int, int]]:
    known, idle = names(language, "months"), (names(language, "weekdays"), meanings(language, "padding"))
    numbers = [word for word in words if word.isdecimal() and len(word) <= 4]
    months = [known[word] + 1 for word in words if word in known]
    if len(months) == 2 and words[0] in idle[0]:  # "mar. 2 mars" begins with a Tuesday.
        del months[0]
    years = [int(number) for number in numbers if len(number) == 4]
    small = [int(number) for number in numbers if len(number) < 4]
    if (
        len(years) > 1
        or 0 in (*years, *small)
        or not all(any(w in kind for kind in (numbers, known, *idle)) for w in words)
    ):
        return []
    year = sum(years)
    if len(months) == len(small) == 1:
        return [(year, months[0], small[0])]
    if months or len(small) != 2:
        return []
    return [(year, small[0], small[1])] + [(year, small[1], small[0])] * (len(numbers[0]) < 4)


def _is_vague(when: When) -> bool:
    return when.needs_a_day or (not when.part and any(clock.is_bare and not clock.is_sure for clock in when.clocks))


def _whole(read: Reader[T], text: str) -> T | None:
    return next(iter(_readings(read, text, "")), None)


def _readings(read: Reader[T], text: str, own: str, is_spoken: bool = False) -> list[T]:
    """The ways to read all of it: in its `own` language, or in English, as models write. With none, in any."""
    if len(text) > LONGEST_CHARACTERS or re.search(r"(?<!\w)-\d", text):
        return []
    for language in dict.fromkeys((own, languages.FALLBACK)) if own else languages.known():
        words = split(_spelled(text, language))
        if found := [value for end, value in read(Words(words, language, is_spoken), 0) if end == len(words)]:
            return found
    return []


def _spelled(text: str, language: str, has_hours: bool = False) -> str:
    """With words for what `split` would lose: the dashes of "2027-03-25", "Mon-Fri" and "9-17"."""
    months, days = languages.words(language, "times.months"), names(language, "weekdays")
    text = _ISO_DATE.sub(lambda day: f"{int(day[3])} {months[int(day[2]) - 1]} {day[1]} ", text)

    def dash(found: re.Match[str]) -> str:
        sides = [fold(side).removesuffix("s") for side in found.groups()]
        are_times = has_hours and all(re.match(r"\d|[ap]?m$|noon|mid|clock", side) for side in sides)
        is_range = are_times or all(side in days for side in sides)
        return f"{found[1]} {next(iter(meanings(language, 'through')))} " if is_range else found[0]

    return re.sub(r"(\w+)\.?\s*[-–—]\s*(?=(\w+))", dash, text)
