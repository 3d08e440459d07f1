"""How he speaks of a timer, an alarm or a reminder."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from jarvis.skills.timers.timer import Timer
from jarvis.times import spoken_schedule, spoken_stretch
from jarvis.times.schedule import Stretch
from jarvis.tools.results import Wording

EXACT_BELOW_SECONDS = 600


def times(timer: Timer, say: Wording, ring: datetime | None = None) -> str:
    """ "7:00 AM on weekdays". For one `ring`, or one that rings once, "7:00 AM tomorrow"."""
    if ring or not timer.series:
        ring = ring or next(timer.rings(say.now))
        return say("timers.ring_time", clock=say.clock(ring), day=say.day(ring.date()))
    return spoken_schedule(timer.series, say.now.date(), say.language, say.locale.has_24_hours(say.language))


def at_times(timer: Timer, say: Wording, ring: datetime | None = None) -> str:
    is_stepped = not ring and timer.series and timer.series.step_minutes
    return times(timer, say) if is_stepped else say("timers.at", when=times(timer, say, ring))


def with_next(text: str, timer: Timer, say: Wording) -> str:
    """The next ring is added where the rule does not tell it."""
    series, ring = timer.series, next(timer.rings(say.now))
    is_under_way = series and series.interval > 1 and series.start and series.start < say.now.date()
    if series and (
        is_under_way or series.step_minutes or ring != next(replace(series, skipped=(), moved=()).after(say.now), None)
    ):
        return say("timers.with_next", rule=text, when=at_times(timer, say, ring))
    return text


def name(timer: Timer, say: Wording, ring: datetime | None = None) -> str:
    """ "the pasta timer", "the alarm for 7:00 AM tomorrow"."""
    key = f"timers.{'named_' if timer.label and timer.kind != 'reminder' else ''}{timer.kind}"
    label, length = timer.label.rstrip("."), say.duration(timer.seconds)
    return say(key, label=label, duration=length, when=times(timer, say, ring), at=at_times(timer, say, ring))


def names(timers: Sequence[Timer], say: Wording) -> dict[str, Timer]:
    """To choose among. Those that nothing tells apart are as good as one."""

    def called(timer: Timer, fully: bool) -> str:
        if timer.kind != "timer":
            return timer.label if timer.label and not fully else f"{timer.label} {times(timer, say)}".strip()
        plain = timer.label or say.duration(timer.seconds)
        return (
            say("timers.with_left", name=plain, duration=say.duration(timer.seconds_left(say.now))) if fully else plain
        )

    short = {called(timer, fully=False): timer for timer in timers}
    return short if len(short) == len(timers) else {called(timer, fully=True): timer for timer in timers}


def time_left(seconds: float, say: Wording) -> str:
    return say.duration(seconds if seconds < EXACT_BELOW_SECONDS else round(seconds / 60) * 60)


def status(timers: Sequence[Timer], say: Wording) -> str:
    each = [
        say("timers.left_paused" if timer.left else "timers.left", duration=left, timer=name(timer, say))
        for timer in timers
        for left in [time_left(timer.seconds_left(say.now), say)]
    ]
    return say("timers.timer_status", timers=say.series(each))


def stretch(days: Stretch, say: Wording) -> str:
    return spoken_stretch(*days, say.now.date(), say.language)


def for_model(timer: Timer, say: Wording) -> str:
    say = replace(say, language="en")
    label, left = f' "{timer.label}"' if timer.label else "", say.duration(timer.seconds_left(say.now))
    what = f"[{timer.id}] {timer.kind}{label}" + (f" of {say.duration(timer.seconds)}" if timer.kind == "timer" else "")
    if timer.left:
        return f"{what}, paused with {left} left"
    repeat = f", repeating {at_times(timer, say)}" if timer.series else ", repeating" if timer.repeat else ""
    skipped = [days for days in timer.series.skipped if days[1].date() >= say.now.date()] if timer.series else []
    repeat += "".join(f", not {stretch(days, say)}" for days in skipped if days[0] > next(timer.rings(say.now)))
    return f"{what}, rings {timer.due.astimezone(say.now.tzinfo):%A %Y-%m-%d %H:%M}, in {left}{repeat}"
