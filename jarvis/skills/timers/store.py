"""Timers, alarms and reminders, one JSON object a line in memory/timers.jsonl."""

import calendar
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Literal, get_args

from jarvis import languages
from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.memory.sheet import Sheet, Watcher, editing
from jarvis.times import spoken_duration

VERSION = 1
LIMIT_BYTES = files.MEGABYTE
LATE_SECONDS = 60
SNOOZE_WITHIN_SECONDS = 3600
JUST_RANG_SECONDS = 60

Kind = Literal["timer", "alarm", "reminder"]
Repeat = Literal["daily", "weekdays", "weekends", "weekly", "monthly", "yearly"]

SNOOZE_SECONDS = {"timer": 300, "alarm": 540, "reminder": 300}
_WEEKDAYS = {"daily": tuple(range(7)), "weekdays": (0, 1, 2, 3, 4), "weekends": (5, 6)}


@dataclass(frozen=True)
class Timer:
    id: str
    kind: Kind
    label: str
    due: datetime
    seconds: int = 0
    """How long a timer runs."""
    repeat: Repeat | Literal["interval"] | None = None
    first: datetime | None = None
    """The wall-clock time, with no zone, that a repeating one keeps to through clock changes and short months."""
    days: tuple[int, ...] = ()
    """Of a weekly one. Monday is 0."""
    left: int = 0
    """The seconds that a paused timer has left. It is 0 while it runs."""
    source: str = ""
    """Who set it: the room, a terminal, a browser or a routine."""

    @property
    def weekdays(self) -> tuple[int, ...]:
        """The days on which it rings week after week."""
        if self.repeat == "weekly":
            return self.days or ((self.first or self.due).weekday(),)
        return _WEEKDAYS.get(self.repeat or "", ())

    def seconds_left(self, now: datetime) -> float:
        return self.left or max(self.due.timestamp() - now.timestamp(), 0)

    def paused(self, now: datetime) -> "Timer":
        return replace(self, left=max(round(self.seconds_left(now)), 1))

    def resumed(self, now: datetime) -> "Timer":
        return replace(self, due=_after(now, self.left), left=0) if self.left else self

    def extended(self, seconds: int) -> "Timer":
        return replace(self, due=self.due + timedelta(seconds=seconds), left=self.left and self.left + seconds)

    def skipped(self, now: datetime) -> "Timer":
        return replace(self, due=_next_ring(self, max(self.due, now).astimezone(now.tzinfo)))

    def moved(self, when: datetime, now: datetime) -> "Timer":
        """One that repeats on weekdays keeps its days."""
        if not self.repeat:
            return replace(self, due=_fixed(when))
        first = datetime.combine(now.date(), when.time()) if self.weekdays else when.replace(tzinfo=None)
        moved = replace(self, first=first, days=self.weekdays if self.repeat == "weekly" else ())
        return replace(moved, due=_next_ring(moved, now))


class Timers:
    def __init__(self, home: Home, watcher: Watcher | None = None, source: str = "") -> None:
        self.path = home.memory / "timers.jsonl"
        self._last_rung = home.state / "last-rung.json"
        self._watcher, self._source = watcher, source

    def due(self, now: datetime) -> list[Timer]:
        return [timer for timer in self.list() if not timer.left and timer.due.timestamp() <= now.timestamp()]

    def list(self) -> list[Timer]:
        """The soonest first."""
        return sorted((timer for _, timer in _timers(Sheet(self.path, LIMIT_BYTES))), key=lambda timer: timer.due)

    def unreadable_lines(self) -> Sequence[int]:
        lines = Sheet(self.path, LIMIT_BYTES).lines
        return [number for number, line in enumerate(lines, 1) if line.strip() and not _parse(line)]

    def next_due(self) -> datetime | None:
        return next((timer.due for timer in self.list() if not timer.left), None)

    def start(self, seconds: int, now: datetime, label: str = "", repeat: bool = False) -> Timer:
        due = _after(now, seconds)
        return self._add(Timer(_new_id(), "timer", label, due, seconds, "interval" if repeat else None))

    def remind(
        self, text: str, when: datetime, now: datetime, repeat: Repeat | None = None, days: Sequence[int] = ()
    ) -> Timer:
        return self._add(_scheduled("reminder", text, when, now, repeat, days))

    def alarm(
        self, when: datetime, now: datetime, label: str = "", repeat: Repeat | None = None, days: Sequence[int] = ()
    ) -> Timer:
        """The same alarm is not set twice."""
        alarm = _scheduled("alarm", label, when, now, repeat, days)
        same = (old for old in self.list() if replace(old, id=alarm.id, first=alarm.first, source="") == alarm)
        return next(same, None) or self._add(alarm)

    def change(self, old: Timer, new: Timer) -> None:
        self._rewrite({old: new}, self._watcher)

    def cancel(self, timers: Sequence[Timer]) -> None:
        self._rewrite(dict.fromkeys(timers), self._watcher)

    def rung(self, timer: Timer, now: datetime) -> None:
        self.rung_all([timer], now)

    def rung_all(self, timers: Sequence[Timer], now: datetime) -> None:
        """Removes each, or moves it to its next time. Times missed meanwhile are skipped. Twice does no harm."""
        after = {timer: replace(timer, due=_next_ring(timer, now)) if timer.repeat else None for timer in timers}
        if self._rewrite(after, None):
            last = max(timers, key=lambda timer: (timer.kind == "alarm", timer.due))
            once = replace(last, id=_new_id(), due=_fixed(now), repeat=None, first=None, days=())
            files.replace(self._last_rung, _line(once))

    def still_ringing(self, now: datetime) -> None:
        """ "Just rang" counts from the last call of this."""
        if last := self._rang_within(SNOOZE_WITHIN_SECONDS, now):
            files.replace(self._last_rung, _line(replace(last, due=_fixed(now))))

    def just_rang(self, now: datetime) -> Timer | None:
        """What "stop the timer" means before any that is still running."""
        return next(iter(self.due(now)), None) or self._rang_within(JUST_RANG_SECONDS, now)

    def dismiss(self, rang: Timer, now: datetime) -> None:
        """It rings no more: neither after a snooze nor, if it is a timer, by starting over."""
        self.rung(rang, now)
        again = (rang.label, rang.seconds, "interval")
        self.cancel(
            [t for t in self.list() if (t.id == rang.id and not t.repeat) or (t.label, t.seconds, t.repeat) == again]
        )

    def snooze(self, seconds: int | None, now: datetime) -> Timer | None:
        """Sets again, just once, what is ringing or rang within the hour."""
        for ringing in self.due(now)[:1]:
            self.rung(ringing, now)
        if not (last := self._rang_within(SNOOZE_WITHIN_SECONDS, now)):
            return None
        again = replace(last, due=_after(now, seconds or SNOOZE_SECONDS[last.kind]))
        with editing(self.path, LIMIT_BYTES, self._watcher) as sheet:
            if snoozed := [place for place, timer in _timers(sheet) if timer.id == again.id]:
                sheet.replace(snoozed[0], _line(again))
            else:
                sheet.insert(len(sheet.lines), _line(again))
        return again

    def announcement(self, timer: Timer, now: datetime, language: str = "en") -> str:
        key = f"timers.{'named_' * bool(timer.label and timer.kind != 'reminder')}{timer.kind}_rings"
        text = languages.say(
            language, key, label=timer.label.rstrip(".!"), duration=spoken_duration(timer.seconds, language)
        )
        if (late := now.timestamp() - timer.due.timestamp()) >= LATE_SECONDS:
            unit = 3600 if late >= 3 * 3600 else 60
            text += " " + languages.say(
                language, "timers.late", duration=spoken_duration(late // unit * unit, language)
            )
        return text

    def _rang_within(self, seconds: int, now: datetime) -> Timer | None:
        last = _parse(files.read_state(self._last_rung, LIMIT_BYTES))
        return last if last and abs(now.timestamp() - last.due.timestamp()) <= seconds else None

    def _add(self, timer: Timer) -> Timer:
        timer = replace(timer, source=self._source)
        with editing(self.path, LIMIT_BYTES, self._watcher) as sheet:
            sheet.insert(len(sheet.lines), _line(timer))
        return timer

    def _rewrite(self, changes: Mapping[Timer, Timer | None], watcher: Watcher | None) -> bool:
        """None removes it. Returns whether anything changed."""
        with editing(self.path, LIMIT_BYTES, watcher) as sheet:
            for place, timer in reversed([*_timers(sheet)]):
                if (new := changes.get(timer, timer)) is None:
                    sheet.remove(place)
                elif new != timer:
                    sheet.replace(place, _line(new))
        return bool(sheet.steps)


def _scheduled(
    kind: Kind, label: str, when: datetime, now: datetime, repeat: Repeat | None, days: Sequence[int]
) -> Timer:
    timer = Timer(_new_id(), kind, label, _fixed(when))
    if repeat or days:
        timer = replace(timer, repeat="weekly" if days else repeat, first=when.replace(tzinfo=None), days=tuple(days))
        timer = replace(timer, due=_next_ring(timer, now))
    return timer


def _next_ring(timer: Timer, now: datetime) -> datetime:
    if timer.repeat == "interval":
        return _after(now, timer.seconds - (now.timestamp() - timer.due.timestamp()) % timer.seconds)
    if isinstance(now.tzinfo, timezone):
        # A bare offset knows nothing of clock changes.
        import tzlocal

        now = now.astimezone(tzlocal.get_localzone())
    first = timer.first or timer.due.astimezone(now.tzinfo)
    start = max(first.date(), now.date())
    for day in (start + timedelta(days) for days in range(368)):
        ring = datetime.combine(day, first.time(), now.tzinfo)
        if _falls_on(day, timer, first.date()) and ring.timestamp() > now.timestamp():
            return _fixed(ring)
    raise JarvisError(f"The reminder {timer.label!r} never comes round again: cancel it and set it anew.")


def _falls_on(day: date, timer: Timer, first: date) -> bool:
    if timer.weekdays:
        return day.weekday() in timer.weekdays
    same_date = day.day == min(first.day, calendar.monthrange(day.year, day.month)[1])
    return same_date and (timer.repeat == "monthly" or day.month == first.month)


def _fixed(moment: datetime) -> datetime:
    """With its offset in place of its zone, so that sums and comparisons count real seconds."""
    return moment.replace(tzinfo=timezone(moment.utcoffset() or timedelta()))


def _after(now: datetime, seconds: float) -> datetime:
    return _fixed((now.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(now.tzinfo))


def _new_id() -> str:
    return "t" + os.urandom(3).hex()


def _line(timer: Timer) -> str:
    fields = {key: value for key, value in asdict(timer).items() if value}
    return json.dumps({"v": VERSION, **fields}, ensure_ascii=False, default=datetime.isoformat)


def _timers(sheet: Sheet) -> Iterator[tuple[int, Timer]]:
    return ((place, timer) for place, line in enumerate(sheet.lines) if (timer := _parse(line)))


def _parse(line: str) -> Timer | None:
    try:
        record = json.loads(line)
        due = datetime.fromisoformat(record["due"])
        timer = Timer(
            id=str(record.get("id") or record["due"]),
            kind=kind if (kind := record.get("kind", "").strip().lower()) in get_args(Kind) else "reminder",
            label=str(record.get("label") or ""),
            due=due if due.tzinfo else due.astimezone(),
            seconds=int(record.get("seconds") or 0),
            repeat=(record.get("repeat") or "").strip().lower() or None,  # type: ignore[arg-type]  # checked below
            first=datetime.fromisoformat(record["first"]) if record.get("first") else None,
            days=tuple(sorted({range(7).index(day) for day in record.get("days") or ()})),
            left=max(int(record.get("left") or 0), 0),
            source=str(record.get("source") or ""),
        )
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    repeats = timer.seconds > 0 if timer.repeat == "interval" else timer.repeat in (None, *get_args(Repeat))
    known_version = record.get("v", VERSION) in (VERSION, str(VERSION))
    return (
        timer if repeats and known_version and timer.seconds >= 0 and max(timer.seconds, timer.left) < 10**9 else None
    )
