"""Timers, alarms and reminders, one JSON object a line in memory/timers.jsonl."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from jarvis import languages
from jarvis.core import files
from jarvis.core.errors import Missing
from jarvis.core.home import Home
from jarvis.memory.sheet import Sheet, Watcher, editing
from jarvis.skills.timers.timer import Kind, fixed, later, parse
from jarvis.skills.timers.timer import Timer as Timer
from jarvis.times import Schedule, spoken_duration

LIMIT_BYTES = files.MEGABYTE
LATE_SECONDS = 60
SNOOZE_WITHIN_SECONDS = 3600
JUST_RANG_SECONDS = 60
MOST_SNOOZED = 50
SNOOZE_SECONDS = {"timer": 300, "alarm": 540, "reminder": 300}


class Timers:
    def __init__(self, home: Home, watcher: Watcher | None = None, source: str = "", language: str = "") -> None:
        self.path = home.memory / "timers.jsonl"
        self._last_rung = home.state / "last-rung.json"
        self._watcher, self._source, self._language = watcher, source, language

    def due(self, now: datetime) -> Sequence[Timer]:
        return [timer for timer in self.list(now) if not timer.left and timer.due.timestamp() <= now.timestamp()]

    def in_order_set(self, now: datetime | None = None) -> Sequence[Timer]:
        """With `now`, those set by the wall clock are in its zone."""
        return [timer.in_zone_of(now) if now else timer for _, timer in _timers(Sheet(self.path, LIMIT_BYTES))]

    def list(self, now: datetime | None = None) -> Sequence[Timer]:
        """The soonest first."""
        return sorted(self.in_order_set(now), key=lambda timer: timer.due)

    def unreadable_lines(self) -> Sequence[int]:
        lines = Sheet(self.path, LIMIT_BYTES).lines
        return [number for number, line in enumerate(lines, 1) if line.strip() and not parse(line)]

    def next_due(self, now: datetime | None = None) -> datetime | None:
        return next((timer.due for timer in self.list(now) if not timer.left), None)

    def start(self, seconds: int, now: datetime, label: str = "", repeat: bool = False) -> Timer:
        timer = Timer(new_id(), "timer", label, later(now, seconds), seconds, "interval" if repeat else None)
        self.change({}, added=[timer := replace(timer, source=self._source, language=self._language)])
        return timer

    def remind(self, text: str, when: datetime | Schedule, now: datetime) -> Timer:
        return self.set("reminder", text, when, now)

    def set(self, kind: Kind, label: str, when: datetime | Schedule, now: datetime, sound: str = "") -> Timer:
        """The same alarm is not set twice."""
        new = Timer(new_id(), kind, label, now, source=self._source, sound=sound, language=self._language)
        if not (timer := new.scheduled(when, now) if isinstance(when, Schedule) else replace(new, due=fixed(when))):
            raise Missing("timers.passed", slot="time", drop=("time", "when"))
        for old in self.list(now) if kind == "alarm" else ():
            if replace(old, id=timer.id, source=timer.source, language=timer.language) == timer:
                return old
        self.change({}, added=[timer])
        return timer

    def change(self, changes: Mapping[Timer, Timer | None], added: Sequence[Timer] = ()) -> bool:
        """None removes it. Returns whether anything changed."""
        by_ring = {_ring_of(old): new for old, new in changes.items() if new is not old}
        with editing(self.path, LIMIT_BYTES, self._watcher) as sheet:
            for place, timer in reversed([*_timers(sheet)] if changes else []):
                if (new := by_ring.get(_ring_of(timer), timer)) is None:
                    sheet.remove(place)
                elif new is not timer:
                    sheet.replace(place, new.line())
            for timer in added:
                sheet.insert(len(sheet.lines), timer.line())
        return bool(sheet.steps)

    def cancel(self, timers: Sequence[Timer]) -> None:
        self.change(dict.fromkeys(timers))

    def follow_zone(self, now: datetime) -> None:
        """So that `due` stays the next ring for whoever reads the file."""
        if changes := {old: new for old in self.list() if (new := old.in_zone_of(now)) != old}:
            self.change(changes)

    def rung(self, timer: Timer, now: datetime) -> None:
        self.rung_all([timer], now)

    def rung_all(self, timers: Sequence[Timer], now: datetime, joining: bool = False) -> None:
        """Removes each, or moves it to its next time. Twice does no harm. `joining`, others are still ringing."""
        watcher, self._watcher = self._watcher, None  # A ring can't be undone.
        try:
            if self.change({timer: timer.after_ringing(now) for timer in timers}):
                self._keep_as_rung([*(self.last_rung(now) if joining else ()), *timers], now)
        finally:
            self._watcher = watcher

    def still_ringing(self, now: datetime) -> None:
        """ "Just rang" counts from the last call of this."""
        if rung := self.last_rung(now):
            self._keep_as_rung(rung, now)

    def last_rung(self, now: datetime, within_seconds: int = SNOOZE_WITHIN_SECONDS) -> Sequence[Timer]:
        rung = filter(None, map(parse, files.read_state(self._last_rung, LIMIT_BYTES).split("\n")))
        return [timer for timer in rung if abs((now - timer.due).total_seconds()) <= within_seconds]

    def just_rang(self, now: datetime) -> Sequence[Timer]:
        """What "stop the timer" means before any that is still running."""
        return self.due(now) or self.last_rung(now, JUST_RANG_SECONDS)

    def dismiss(self, rang: Sequence[Timer], now: datetime) -> None:
        """They ring no more: neither after a snooze nor, if they are timers, by starting over."""
        self.rung_all([timer for timer in self.due(now) if timer in rang], now)
        ids = {_snooze_id(timer) for timer in rang}
        self.cancel([timer for timer in self.list() if timer.id in ids or (timer.repeat and _snooze_id(timer) in ids)])

    def snooze(self, seconds: int | None, now: datetime) -> Sequence[Timer]:
        """Sets again, just once, all that is ringing or rang within the hour."""
        self.rung_all(self.due(now), now, joining=bool(self.last_rung(now, JUST_RANG_SECONDS)))
        rung = self.last_rung(now)
        due = later(now, seconds or max((SNOOZE_SECONDS[timer.kind] for timer in rung), default=0))
        again = {_snooze_id(timer): replace(timer, id=_snooze_id(timer), due=due) for timer in rung}
        if again:
            self.change({timer: None for timer in self.list() if timer.id in again}, added=[*again.values()])
        return [*again.values()]

    def announcement(self, timer: Timer, now: datetime, language: str = "en") -> str:
        if language not in languages.known() and (named := _without_a_sentence(timer, language)):
            return named
        key = f"timers.{'named_' if timer.label and timer.kind != 'reminder' else ''}{timer.kind}_rings"
        length = spoken_duration(timer.seconds, language)
        text = languages.say(language, key, label=timer.label.rstrip(".!"), duration=length)
        if (late := timer.seconds_late(now)) < LATE_SECONDS:
            return text
        unit = 3600 if late >= 3 * 3600 else 60
        return (
            f"{text} {languages.say(language, 'timers.late', duration=spoken_duration(late // unit * unit, language))}"
        )

    def _keep_as_rung(self, timers: Sequence[Timer], now: datetime) -> None:
        kept = sorted(timers, key=lambda timer: timer.kind != "alarm")[:MOST_SNOOZED]
        lines = (replace(timer, due=fixed(now), repeat=None, schedule=None).line() for timer in kept)
        files.replace(self._last_rung, "\n".join(lines))


def _without_a_sentence(timer: Timer, language: str) -> str:
    """For a language that has only the basics: "pasta 5 minutos"."""
    from jarvis.understanding import basics

    length = basics.Phrasebook(language).duration(timer.seconds) if basics.code_of(language) else ""
    return f"{timer.label} {length}".strip()


def new_id() -> str:
    return "t" + os.urandom(3).hex()


def _snooze_id(timer: Timer) -> str:
    return timer.id.removesuffix("z") + "z"


def _ring_of(timer: Timer) -> tuple[str, str, datetime]:
    """The same in any zone."""
    return timer.id, timer.label, timer.due.replace(tzinfo=None)


def _timers(sheet: Sheet) -> Iterator[tuple[int, Timer]]:
    return ((place, timer) for place, line in enumerate(sheet.lines) if (timer := parse(line)))
