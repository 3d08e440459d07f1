"""Reading when something is: "tomorrow at 7", "in 20 minutes", "every other Thursday at half past six until June"."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from jarvis import languages
from jarvis.times.clocks import Clock, clocks
from jarvis.times.numbers import counts, durations, ordinals, whole_numbers
from jarvis.times.said import DAY_SECONDS, When
from jarvis.times.schedule import DAY_MINUTES
from jarvis.times.words import Words, meanings, of_time

MOST_CLOCKS = 24

Piece = dict[str, Any]
Pieces = Iterator[tuple[int, Piece]]


def whens(words: Words, start: int) -> Iterator[tuple[int, When]]:
    """A time, a day or a repeat."""
    for end, when in periods(words, start):
        if when.repeats or not (when.starting or when.until or when.lasting):
            yield end, when


def periods(words: Words, start: int) -> Iterator[tuple[int, When]]:
    """Those, and also "until Friday", "for two weeks" and "from the 3rd to the 11th"."""
    known = of_time(words.language)
    if words.is_spoken and words[start].isalpha() and known.isdisjoint((words[start], words[start].removesuffix("s"))):
        return iter(())  # Most words begin no time, and trying every piece at each is slow.
    if start not in words.periods:
        nothing = When(repeats=words.is_schedule, first_hour=languages.words(words.language, "times.first_hour"))
        grown = _grown(words, start, nothing, set(), is_nested=False)
        words.periods[start] = [(end, when) for end, when in grown if _is_whole(when)]
    return iter(words.periods[start])


def _grown(
    words: Words, start: int, known: When, seen: set[tuple[int, When]], is_nested: bool
) -> Iterator[tuple[int, When]]:
    """The pieces come in any order, each once."""
    for place in _padded(words, start):
        found = [*_days(words, place)]
        if not is_nested:
            found += [*_times(words, place, known), *_repeats(words, place), *_bounds(words, place, known)]
        for end, piece in found:
            if (when := _joined(known, piece, words.is_schedule)) and (end, when) not in seen:
                seen.add((end, when))
                yield end, when
                yield from _grown(words, end, when, seen, is_nested)


def _padded(words: Words, start: int) -> list[int]:
    places = {start}
    for _ in range(5 if words.is_schedule else 2):
        tables = ("padding", "schedule_padding") if words.is_schedule else ("padding",)
        places |= {end for at in places for table in tables for end in words.past(table, at)}
    return sorted(places)


def _joined(known: When, piece: Piece, is_schedule: bool) -> When | None:
    """None if they clash."""
    piece = dict(piece)
    for key, value in piece.items():
        if (had := getattr(known, key)) == getattr(When, key) or (had == value and key in ("repeats", "unit", "part")):
            continue
        if key == "excepted" or (is_schedule and key in ("clocks", "weekdays")):
            piece[key] = had + value
        elif key == "weekdays" and known.weeks_ahead is not None and set(value) < set(had):
            continue  # "This weekend", and then "Saturday".
        elif is_schedule and key == "part":
            piece[key] = "several"
        else:
            return None
    when = replace(known, **piece)
    ways = [when.delay_seconds, when.days_ahead, when.weeks_ahead, when.months_ahead]
    is_counted = sum(way is not None for way in ways)
    has_hours = (when.delay_seconds or 0) % DAY_SECONDS
    clashes = (
        is_counted + when.is_next + when.is_last > 1,
        when.delay_seconds == 0 or (has_hours and (when.clocks or when.part or when.names_a_day or when.repeats)),
        when.dated and is_counted and when.months_ahead is None,
        when.weekdays and (when.days_ahead is not None or (when.delay_seconds or 0) % (7 * DAY_SECONDS)),
        when.repeats and when.delay_seconds and not when.unit,
        when.repeats
        and (
            when.is_next
            or when.is_last
            or when.days_later
            or when.whole in ("month", "year")
            or (when.dated and when.weekdays)
        ),
        when.part == "morning" and any(clock.hour > 12 for clock in when.clocks) and not is_schedule,
        when.step_minutes and (len(when.clocks) > 1 or when.interval > 1),
        sum(map(bool, (when.until, when.lasting, when.count))) > 1,
        len(when.clocks) > MOST_CLOCKS or (when.window and when.clocks),
    )
    return None if any(clashes) else when


def _is_whole(when: When) -> bool:
    """Whether it says something by itself, and each piece has what it depends on."""
    is_counted = when.names_a_day and not when.weekdays and not when.dated
    lacks = (
        not (when.has_time or when.part or when.names_a_day or when.repeats or when.until or when.lasting),
        (when.is_next or when.is_last or when.days_later) and not when.names_a_day,
        when.window and not when.step_minutes,
        when.nth and not (when.unit == "month" or when.whole == "month" or (when.repeats and when.nth < 2)),
        when.weekdays and not when.nth and not when.dated and (when.unit == "month" or when.months_ahead is not None),
        not when.repeats
        and (when.count or when.excepted or when.more_monthdays or (when.starting and when.names_a_day)),
        not when.repeats and when.unit and not (when.dated or when.nth),
        when.repeats and is_counted and not (when.step_minutes or when.whole) and when.unit in (None, "day"),
        when.dated and when.unit in ("day", "week"),
        when.dated and when.repeats and not when.step_minutes and when.dated[0],
        when.until and when.until.clocks and not when.step_minutes,
    )
    return not any(lacks)


def _days(words: Words, start: int) -> Pieces:
    for end, piece in words.meanings("days", start):
        yield end, {key: tuple(value) if isinstance(value, list) else value for key, value in piece.items()}
    for at in words.past("in", start):
        yield from _lengths(words, at)
    for at, piece in _lengths(words, start):
        yield from ((end, piece) for end in words.past("from_now", at))
        if days := _whole_days(piece):
            yield from ((end, {"days_later": days}) for end in words.past("counted_from", at))
    for at in words.maybe_past("ago_before", start):
        for after, piece in _lengths(words, at):
            back = (
                {"days_ahead": -days}
                if (days := _whole_days(piece))
                else {"months_ahead": -piece.get("months_ahead", 0)}
            )
            if any(back.values()):
                yield from ((end, back) for end in ([after] if at > start else words.past("ago", after)))
    for end, named, repeats in weekdays(words, start):
        yield end, {"weekdays": named} | ({"repeats": True} if repeats else {})
    for at in words.past("between", start):
        ranges = (found for found in weekdays(words, at) if words.past("through", at + 1) and found[0] > at + 1)
        yield from ((end, {"weekdays": named, "repeats": True}) for end, named, _ in ranges)
    for at in words.past("habitual", start):
        yield from ((end, {"weekdays": named, "repeats": True}) for end, named, _ in weekdays(words, at))
    for at, nth in (*ordinals(words, start), *((end, -1) for end in words.past("last", start))):
        if nth < 5 and (weekday := words.names("weekdays").get(words[at])) is not None:
            yield at + 1, {"weekdays": (weekday,), "nth": nth}
    yield from _dates(words, start)


def _lengths(words: Words, start: int) -> Pieces:
    yield from ((end, {"delay_seconds": seconds}) for end, seconds in durations(words, start))
    for at, count in counts(words, start):
        for end, unit in words.meanings("calendar_units", at):
            if (months := count * {"month": 1, "year": 12}.get(unit, 0)) and months == int(months) < 1200:
                yield end, {"months_ahead": int(months)}


def _whole_days(piece: Piece) -> int:
    days, rest = divmod(piece.get("delay_seconds", 0), DAY_SECONDS)
    return 0 if rest else int(days)


def _times(words: Words, start: int, known: When) -> Pieces:
    yield from ((end, {"clocks": said}) for end, said in _clock_lists(words, start, 1 if words.is_schedule else 4))
    for at in words.maybe_past("between", start):
        for middle, first in clocks(words, at):
            for joined in words.past("through", middle) + (
                words.past("and", middle) if at > start or words.is_schedule else []
            ):
                yield from ((end, {"window": (first, last)}) for end, last in clocks(words, joined))
    if known.step_minutes:
        for at in (at for begun in words.past("starting", start) for at in _padded(words, begun)):
            yield from ((end, {"clocks": (clock,)}) for end, clock in clocks(words, at))


def _clock_lists(words: Words, start: int, most: int) -> Iterator[tuple[int, tuple[Clock, ...]]]:
    """ "7 and 7:30", "8 am, 2 pm and 8 pm"."""
    for end, clock in clocks(words, start) if most else ():
        yield end, (clock,)
        for joined in words.past("and", end) + ([] if clock.is_bare and ":" not in words[end] else [end]):
            for after, rest in (found for at in _padded(words, joined) for found in _clock_lists(words, at, most - 1)):
                if joined > end or len(rest) > 1:
                    yield after, (_like(clock, rest[0]), *(_like(each, clock) for each in rest))


def _like(clock: Clock, other: Clock) -> Clock:
    """In "6 and 6:30 am", both are in the morning."""
    hour = other.hour // 12 * 12 + clock.hour % 12
    return Clock(hour, clock.minute) if other.is_sure and not clock.is_sure and abs(hour - other.hour) <= 2 else clock


def _repeats(words: Words, start: int) -> Pieces:
    yield from ((at, {"repeats": True}) for at in words.past("every", start))
    for at in words.past("every", start) + words.past("every_so_many", start):
        nths = [*ordinals(words, at), *((end, 2) for end in words.past("other", at))]
        for after, interval in [(at, 1), *nths, *whole_numbers(words, at, 1000)]:
            for end, piece in _units(words, after):
                if interval and (piece["unit"] != "week" or "weekdays" not in piece or (after, interval) in nths):
                    yield end, piece | {"interval": interval}
        for end, seconds in (*durations(words, at), *words.meanings("units", at)):
            is_in_days = seconds == DAY_SECONDS and words.past("calendar_units", end - 1)
            if 0 < seconds <= 60 * DAY_MINUTES and not seconds % 60 and not is_in_days:
                yield end, {"repeats": True, "step_minutes": int(seconds // 60)}
    for after, piece in (found for at in words.past("one", start) for found in _units(words, at)):
        for at in words.past("out_of", after):  # « Un jeudi sur deux ».
            yield from ((end, piece | {"interval": n}) for end, n in whole_numbers(words, at, 10) if n)


def _units(words: Words, start: int) -> Pieces:
    yield from ((end, {"repeats": True, "unit": unit}) for end, unit in words.meanings("calendar_units", start))
    yield from ((end, {"repeats": True, "unit": "week", "weekdays": days}) for end, days, _ in weekdays(words, start))


def _bounds(words: Words, start: int, known: When) -> Pieces:
    for at in words.past("starting", start):
        for end, first in _nested(words, at):
            yield end, {"starting": first}
            for after, last in (found for to in words.past("up_to", end) for found in _nested(words, to)):
                yield after, {"starting": _in_its_month(first, last), "until": last}
    for end, date in _dates(words, start):  # "March 15th through the 19th".
        for after, last in (found for to in words.past("including", end) for found in _nested(words, to)):
            yield after, {"starting": _in_its_month(When(**date), last), "until": last}
    for at in words.past("including", start):
        yield from ((end, {"starting": When(days_ahead=0), "until": last}) for end, last in _nested(words, at))
    for at in words.past("until", start):
        yield from ((end, {"until": last}) for end, last in _nested(words, at))
        for end, clock in (found for place in _padded(words, at) for found in clocks(words, place)):
            yield end, {"until": When(clocks=(clock,))}
    for at in words.past("lasting", start):
        yield from ((end, {"lasting": When(**length)}) for end, length in _lengths(words, at))
        if at > start + 2:  # "For the next hour".
            yield from ((end, {"lasting": When(delay_seconds=unit)}) for end, unit in words.meanings("units", at))
    for at, count in whole_numbers(words, start, 1000):
        yield from ((end, {"count": count}) for end in words.past("times", at) if count)
    for at in words.past("except", start) + (words.past("and", start) if known.excepted else []):
        ranges = [(end, When(**piece)) for end, piece in _bounds(words, at, When()) if len(piece) == 2]
        yield from ((end, {"excepted": (when,)}) for end, when in (*_nested(words, at, may_repeat=True), *ranges))


def _in_its_month(first: When, last: When) -> When:
    """In "from the 15th to the 19th of April", the month is said once for both."""
    if first.dated and last.dated and not first.dated[1] and first.dated[2] <= last.dated[2]:
        return replace(first, dated=(*last.dated[:2], first.dated[2]))
    return first


def _nested(words: Words, start: int, may_repeat: bool = False) -> Iterator[tuple[int, When]]:
    """The day in "until Friday" or "except tomorrow"."""
    for end, when in _grown(replace(words, is_schedule=False), start, When(), set(), is_nested=True):
        if when.names_a_day and _is_whole(when) and not when.part and (may_repeat or not when.repeats):
            yield end, when


def weekdays(words: Words, start: int, most: int = 7) -> Iterator[tuple[int, tuple[int, ...], bool]]:
    """ "Monday", "Mondays and Fridays", "Mon to Fri". The last value is whether they are meant week after week."""
    known = words.names("weekdays")
    word = words[start]
    if most == 0 or (first := known.get(word, known.get(word.removesuffix("s")))) is None:
        return
    yield start + 1, (first,), word not in known
    if (
        word not in known
        and languages.words(words.language, "times.has_possessive_s")
        and not words.past("on", start - 1)
    ):
        yield start + 1, (first,), False  # "Friday's" is spelled like "Fridays" here.
    for at in words.past("through", start + 1):
        if (last := known.get(words[at], known.get(words[at].removesuffix("s")))) is not None:
            days = tuple(sorted((first + step) % 7 for step in range((last - first) % 7 + 1)))
            yield from ((at + 1, days, repeats) for repeats in (True, False))
    for at in {at for joined in words.maybe_past("and", start + 1) for at in words.maybe_past("on", joined)}:
        yield from (
            (end, tuple(sorted({first, *rest})), repeats) for end, rest, repeats in weekdays(words, at, most - 1)
        )


def _dates(words: Words, start: int) -> Pieces:
    """ "March 3rd", "the third of March 2027", "the 22nd", "the 1st and the 15th", "Christmas"."""
    months = words.names("months")
    found = [(end, month, day) for end, (month, day) in words.meanings("feasts", start)]
    if (month := months.get(words[start])) is not None:
        for at in words.maybe_past("the", start + 1):
            found += [(end, month + 1, day) for end, day in (*ordinals(words, at), *whole_numbers(words, at, 32))]
    for end, day in (*ordinals(words, start), *whole_numbers(words, start, 32)):
        found += [(at + 1, months[words[at]] + 1, day) for at in words.maybe_past("of", end) if words[at] in months]
    for end, day in words.meanings("month_ends", start):
        for at in (at for at in words.past("of", end) if words[at] in months):
            found.append((at + 1, months[words[at]] + 1, min(day, monthrange(1, months[words[at]] + 1)[1])))
    for end, month, day in found:
        yield end, {"dated": (0, month, day)}
        yield from ((at, {"dated": (year, month, day)}) for at, year in whole_numbers(words, end, 3000) if year > 1600)
    for end, day in _monthdays(words, start):
        yield end, {"dated": (0, 0, day)}
        for at in (at for joined in words.past("and", end) for at in words.maybe_past("padding", joined)):
            yield from (
                (after, {"dated": (0, 0, day), "more_monthdays": (more,)}) for after, more in _monthdays(words, at)
            )


def _monthdays(words: Words, start: int) -> Iterator[tuple[int, int]]:
    found = [*ordinals(words, start)]
    if words.past("before_monthday", start - 1):  # « Le 11 ».
        found += whole_numbers(words, start, 32)
    yield from ((end, day) for end, day in found if 0 < day <= 31)
    for end, day in words.meanings("month_ends", start):
        if any(word in meanings(words.language, "of_months") for word in words.words):
            yield end, day
