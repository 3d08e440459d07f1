"""Which timer, alarm or reminder a few words mean."""

from collections.abc import Sequence
from datetime import datetime

from jarvis.memory.naming import Matches, matches
from jarvis.skills.timers.store import Timer
from jarvis.times import When, parse_duration, read_when
from jarvis.times.clocks import hour_in


def meant(words: str, timers: Sequence[Timer], now: datetime, language: str) -> Matches[Timer]:
    """By its id, its label, its length or when it rings. No words mean them all."""
    seconds = parse_duration(words)
    if found := [timer for timer in timers if not words or words == timer.id or timer.seconds == seconds]:
        return Matches(found, sure=True)
    named = matches(words, timers, lambda timer: timer.label, language)
    if not named.sure and (when := read_when(words)):
        return Matches([timer for timer in timers if _rings_then(timer, when, now)], sure=True)
    return named


def _rings_then(timer: Timer, when: When, now: datetime) -> bool:
    due = timer.due.astimezone(now.tzinfo)
    if when.repeats:
        if not timer.weekdays or (when.weekdays and not set(when.weekdays) & set(timer.weekdays)):
            return False
    elif (day := when.day(now.date())) and day != due.date() and day.weekday() not in timer.weekdays:
        return False
    if not when.clocks:
        return not when.has_time and (not when.part or (due.hour < 12) == (when.part == "morning"))
    return any(
        due.minute == clock.minute
        and (
            due.hour == (clock.hour if clock.is_sure else hour_in(when.part, clock.hour))
            if clock.is_sure or when.part
            else due.hour % 12 == clock.hour % 12
        )
        for clock in when.clocks
    )
