"""What the timers' tools did or found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from jarvis.skills.timers import spoken
from jarvis.skills.timers.choice import Found, none_such
from jarvis.skills.timers.timer import Timer
from jarvis.times.schedule import Stretch
from jarvis.tools.results import Intent, Result, Wording

MOST_LISTED = 50


def _topic(timers: Sequence[Timer]) -> Mapping[str, Any]:
    return {"timer": f"{timers[0].id} {timers[0].kind}" if len(timers) == 1 else ""}


def _lines(timers: Sequence[Timer], say: Wording) -> list[str]:
    more = [f"...and {len(timers) - MOST_LISTED:,} more."] if len(timers) > MOST_LISTED else []
    return [*(spoken.for_model(timer, say) for timer in timers[:MOST_LISTED]), *more]


@dataclass(frozen=True)
class TimersSet(Result):
    """Of one kind and one label."""

    timers: Sequence[Timer]

    def reply(self, say: Wording) -> str:
        first = self.timers[0]
        if first.kind == "timer":
            key = "repeating_timer_set" if first.repeat else "named_timer_set" if first.label else "timer_set"
            return say(f"timers.{key}", duration=say.duration(first.seconds), label=first.label)
        word = spoken.times if first.kind == "alarm" else spoken.at_times
        when = say.series([spoken.with_next(word(timer, say), timer, say) for timer in self.timers])
        key = "reminder_set" if first.kind == "reminder" else "named_alarm_set" if first.label else "alarm_set"
        return say(f"timers.{key}", when=when, text=first.label.rstrip("."))

    def for_model(self, say: Wording) -> str:
        return f"Set: {'; '.join(_lines(self.timers, say))}"

    def topic(self) -> Mapping[str, Any]:
        return _topic(self.timers)

    def intent(self, say: Wording) -> Intent | None:
        timer, *others = self.timers
        slots = (
            {"duration": say.duration(timer.seconds)} if timer.kind == "timer" else {"time": spoken.times(timer, say)}
        )
        slots |= {"text" if timer.kind == "reminder" else "label": timer.label} if timer.label else {}
        return None if others or timer.repeat or timer.sound else Intent(f"set_{timer.kind}", slots)


@dataclass(frozen=True)
class TimersListed(Result):
    kind: str
    found: Found
    of_that_kind: Sequence[Timer]
    """The soonest first."""
    problems: Sequence[str] = ()
    counts_down: bool = False

    def reply(self, say: Wording) -> str:
        timers = self.found.timers
        if not timers:
            return self._none(say)
        if self.counts_down and timers[0].kind != "timer":
            ring = self._ring(timers[0], say) or next(timers[0].rings(say.now))
            left = spoken.time_left(ring.replace(tzinfo=say.now.tzinfo).timestamp() - say.now.timestamp(), say)
            return _sentence(say("timers.rings_in", timer=spoken.name(timers[0], say, ring), duration=left))
        if self.found.days and self.found.days[0] == self.found.days[1]:
            return say("timers.the_next", timer=spoken.name(timers[0], say, self.found.days[0]))
        kinds = {kind: [timer for timer in timers if timer.kind == kind] for kind in ("timer", "alarm", "reminder")}
        return " ".join(self._of_one_kind(each, say) for each in kinds.values() if each)

    def _of_one_kind(self, timers: Sequence[Timer], say: Wording) -> str:
        if self.kind == "timer" and not self.counts_down and not any(timer.left for timer in timers):
            ends = (say("timers.rings_at", timer=spoken.name(t, say), when=spoken.at_times(t, say)) for t in timers)
            return " ".join(map(_sentence, ends))
        if (kind := timers[0].kind) == "timer":
            return spoken.status(timers, say)
        each = []
        for timer in timers:
            ring = self._ring(timer, say)
            when = (spoken.times if kind == "alarm" else spoken.at_times)(timer, say, ring)
            when = when if ring else spoken.with_next(when, timer, say)
            each.append(say(f"timers.listed_{kind}", text=timer.label.rstrip("."), when=when) if timer.label else when)
        return say(f"timers.{kind}s" if each[1:] else f"timers.one_{kind}", count=len(each), all=say.series(each))

    def _ring(self, timer: Timer, say: Wording) -> datetime | None:
        """The only one on the days asked about."""
        rings = self.found.rings(timer, say.now) if self.found.days else iter(())
        return None if (first := next(rings, None)) and any(rings) else first

    def _none(self, say: Wording) -> str:
        none = none_such(self.kind or "timer", self.found, bool(self.of_that_kind), say)
        if not self.of_that_kind or not self.kind:
            return none
        if self.kind == "timer":
            return f"{none} {spoken.status(self.of_that_kind, say)}"
        since = self.found.days[0] if self.found.days else datetime.min
        coming = [(ring, timer) for timer in self.of_that_kind if (ring := next(timer.rings(say.now, since), None))]
        ring, timer = min(coming, key=lambda pair: pair[0], default=(None, self.of_that_kind[0]))
        return f"{none} {say('timers.the_next', timer=spoken.name(timer, say, ring))}"

    def for_model(self, say: Wording) -> str:
        return "\n".join([*_lines(self.found.timers, say), *self.problems]) or self._none(say)

    def topic(self) -> Mapping[str, Any]:
        return _topic(self.found.timers)


How = Literal[
    "cancelled", "skipped", "paused", "resumed", "moved", "moved_once", "moved_days", "renamed", "stopped", "snoozed"
]


@dataclass(frozen=True)
class Change:
    how: How
    old: Timer
    new: Timer | None = None
    ring: datetime | None = None
    """The one that was skipped, or where one was moved to."""
    days: Stretch | None = None
    """Those on which it no longer rings."""
    split_off: Timer | None = None
    """Those of its days that now ring at another time."""

    def sentence(self, say: Wording) -> str:
        old, new = self.old, self.new or self.old
        if old.kind == "timer":
            return spoken.status([new], say)
        if self.days:
            again = next(new.rings(say.now, self.days[1]), None)
            said = say(
                f"timers.{self.how}", timer=spoken.name(old, say, self.ring), days=spoken.stretch(self.days, say)
            )
            return f"{said} {say('timers.rings_again', when=spoken.at_times(new, say, again))}" if again else said
        both = [spoken.at_times(each, say, self.ring) for each in (self.split_off, new) if each]
        when = say.series(both) if self.ring else spoken.with_next(say.series(both), new, say)
        return say(f"timers.{self.how}", when=when, timer=spoken.name(new, say))


@dataclass(frozen=True)
class TimersChanged(Result):
    changes: Sequence[Change]
    still_ringing: Sequence[Timer] = ()
    """Those that a pause leaves alone, since they ring only once."""

    def reply(self, say: Wording) -> str:
        if self.changes and self.changes[0].how == "stopped":
            return say("timers.dismissed")
        if self.changes and self.changes[0].how == "snoozed":
            return say("timers.snoozed", duration=say.duration(self.changes[0].old.seconds_left(say.now)))
        gone = [spoken.name(change.old, say) for change in self.changes if not change.new]
        parts = [say("timers.cancelled", timers=say.series(gone))] if gone else []
        parts += [change.sentence(say) for change in self.changes[:MOST_LISTED] if change.new]
        if self.still_ringing:
            parts.append(say("timers.left_alone", timers=say.series([spoken.name(t, say) for t in self.still_ringing])))
        return " ".join(parts) or say("timers.unchanged")

    def for_model(self, say: Wording) -> str:
        if self.changes and self.changes[0].how == "stopped":
            return f"Stopped what was ringing: {say.series([spoken.name(each.old, say) for each in self.changes])}."
        return "\n".join([self.reply(say), *_lines([change.new for change in self.changes if change.new], say)])

    def topic(self) -> Mapping[str, Any]:
        return _topic([change.new for change in self.changes if change.new])


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
