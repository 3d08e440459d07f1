"""Timers, alarms and reminders."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from jarvis.brain.reflexes.scene import Ask, NotMine, Scene
from jarvis.skills.timers.choice import meant
from jarvis.skills.timers.store import SNOOZE_SECONDS, Timer, Timers
from jarvis.skills.timers.tools import LONGEST_SECONDS, WEEKDAYS, ring_time
from jarvis.times import When, read_when
from jarvis.times.said import DAY_SECONDS, Purpose


def set_timer(scene: Scene) -> str:
    seconds, label = _seconds(scene), scene.slots.get("label") or scene.slots.get("text", "")
    if "is_fragment" in scene.slots and seconds >= DAY_SECONDS:
        raise NotMine
    scene.use("set_timer", {"seconds": seconds, "label": label} if label else {"seconds": seconds})
    key = "timers.named_timer_set" if label else "timers.timer_set"
    return scene.say(key, duration=scene.duration(seconds), label=label)


def set_alarm(scene: Scene) -> str:
    when, moments = _moments(scene, scene.slots.get("purpose", "alarm"), "timers.alarm_when")
    label = {"label": scene.slots["label"]} if "label" in scene.slots else {}
    for moment in moments:
        scene.use("set_alarm", _schedule(when, moment) | label)
    return scene.say("timers.alarm_set", when=_ring_times(scene, when, moments))


def set_reminder(scene: Scene) -> str:
    if "text" not in scene.slots:
        raise Ask(scene.say("timers.remind_what"), "reminder")
    when, moments = _moments(scene, "reminder", "timers.remind_when")
    for moment in moments:
        scene.use("set_reminder", _schedule(when, moment) | {"text": scene.slots["text"]})
    return scene.say("timers.reminder_set", when=_ring_times(scene, when, moments), text=scene.slots["text"])


def timer_status(scene: Scene) -> str:
    if not (timers := _asked_about(scene, "timer")):
        return _none(scene, "timer")
    return scene.say("timers.timer_status", timers=scene.series([_left(scene, timer) for timer in timers]))


def list_alarms(scene: Scene) -> str:
    if not (alarms := _asked_about(scene, "alarm")):
        return _none(scene, "alarm")
    times = [f"{ring_time(alarm, scene.context)}{f' ({alarm.label})' * bool(alarm.label)}" for alarm in alarms]
    return scene.say("timers.alarms" if alarms[1:] else "timers.one_alarm", count=len(alarms), when=scene.series(times))


def list_reminders(scene: Scene) -> str:
    if not (reminders := _asked_about(scene, "reminder")):
        return _none(scene, "reminder")
    each = [scene.say("timers.listed", text=r.label.rstrip("."), when=ring_time(r, scene.context)) for r in reminders]
    key = "timers.reminders" if reminders[1:] else "timers.one_reminder"
    return scene.say(key, count=len(each), reminders=scene.series(each))


def cancel_timer(scene: Scene) -> str:
    return _cancel(scene, _which(scene))


def cancel_all_timers(scene: Scene) -> str:
    """Or all those of a day: "cancel tomorrow's alarms"."""
    kind = scene.slots.get("kind", "timer")
    if not _words(scene):
        return _cancel(scene, f"all {kind}s")
    timers = _asked_about(scene, kind)
    for timer in timers:
        scene.use(*_skip_or_cancel(scene, timer))
    if any(_skip_or_cancel(scene, timer)[0] == "change_timer" for timer in timers):
        return scene.say("timers.none_then")
    names = [_name(scene, timer) for timer in timers]
    return scene.say("timers.cancelled", timers=scene.series(names)) if timers else _none(scene, kind)


def snooze(scene: Scene) -> str:
    seconds = round(scene.slots.get("duration", 0))
    result = scene.use("snooze_timer", {"seconds": seconds} if seconds else {})
    kind = next((timer.kind for timer in Timers(scene.context.home).list() if timer.id in result), "timer")
    return scene.say("timers.snoozed", duration=scene.duration(seconds or SNOOZE_SECONDS[kind]))


def add_time(scene: Scene) -> str:
    return _change(scene, "add", seconds=_seconds(scene) * scene.slots.get("sign", 1))


def move(scene: Scene) -> str:
    """A time with no am or pm stays in the half of the day that it was in, and on its day."""
    scene = replace(scene, slots={**scene.slots, "is_moving": True})
    if not (when := scene.when()) or not when.has_time:
        raise Ask(scene.say("timers.alarm_when"), "time")
    now, timers = scene.context.now(), _to_move(scene)
    if len(timers) == 1 and when.clocks and not when.repeats:
        due = timers[0].due.astimezone(now.tzinfo)
        if not (when.clocks[0].is_sure or when.part):
            hour = min((when.clocks[0].hour % 12 + half for half in (0, 12)), key=lambda hour: abs(hour - due.hour))
            when = replace(when, clocks=(when.clocks[0]._replace(hour=hour, is_sure=True),))
        if not when.day(now.date()) and due.date() > now.date():
            when = replace(when, dated=(due.year, due.month, due.day))
    if when.repeats or len(moments := when.moments(now, "alarm")) != 1:
        raise NotMine
    return _change(scene, "move", when=moments[0].isoformat(timespec="seconds"))


def skip(scene: Scene) -> str:
    if "is_next" in scene.slots and (alarms := _candidates(scene, "alarm")):
        return _change(scene, "skip", which=min(alarms, key=lambda alarm: alarm.due).id)
    return _change(scene, "skip")


def shift(scene: Scene) -> str:
    """Later or earlier by a length of time. Unless one alarm is meant, the tool asks which before it reads `when`."""
    by, timers = timedelta(seconds=_seconds(scene) * scene.slots.get("sign", 1)), _to_move(scene)
    moment = (timers[0].due + by).astimezone(scene.context.now().tzinfo) if timers else scene.context.now()
    return _change(scene, "move", when=moment.isoformat(timespec="seconds"))


def _to_move(scene: Scene) -> list[Timer]:
    if which := scene.slots.get("answers to change_timer", {}).get("which"):
        return meant(which, Timers(scene.context.home).list(), scene.context.now(), scene.context.language).items
    return _candidates(scene, "alarm")


def _change(scene: Scene, action: str, **arguments: object) -> str:
    old, new = _changed(scene, "change_timer", {"action": action, "which": _which(scene), **arguments})
    if not new:
        return scene.say("timers.cancelled", timers=_name(scene, old[0])) if old else scene.say("timers.unchanged")
    if new[0].kind == "timer":
        return scene.say("timers.timer_status", timers=_left(scene, new[0]))
    once = replace(new[0], repeat=None) if action == "skip" else new[0]
    return scene.say("timers.skipped" if action == "skip" else "timers.moved", when=ring_time(once, scene.context))


def _cancel(scene: Scene, which: str) -> str:
    now = scene.context.now()
    timers = _candidates(scene, "timer")
    if len(timers) == 1 and _skip_or_cancel(scene, timers[0])[0] == "change_timer":
        return _change(scene, "skip")
    rang = Timers(scene.context.home).just_rang(now)
    gone, _ = _changed(scene, "cancel_timer", {"which": which})
    if not (names := [_name(scene, timer) for timer in gone if not rang or timer.id != rang.id]):
        return scene.say("timers.dismissed")
    return scene.say("timers.cancelled", timers=scene.series(names))


def _skip_or_cancel(scene: Scene, timer: Timer) -> tuple[str, dict[str, Any]]:
    """ "Cancel tomorrow's alarm" must not end one that rings every day."""
    now, when = scene.context.now(), read_when(_words(scene), scene.context.language)
    if not (timer.repeat and when and not when.repeats and (day := when.day(now.date()))):
        return "cancel_timer", {"which": timer.id}
    if day != timer.due.astimezone(now.tzinfo).date():
        raise NotMine
    return "change_timer", {"action": "skip", "which": timer.id}


def _changed(scene: Scene, tool: str, arguments: dict[str, Any]) -> tuple[list[Timer], list[Timer]]:
    """What the tool took away, and what it put there."""
    store = Timers(scene.context.home)
    before = store.list()
    scene.use(tool, arguments)
    after = store.list()
    old, new = set(before), set(after)
    return [timer for timer in before if timer not in new], [timer for timer in after if timer not in old]


def _seconds(scene: Scene) -> int:
    """A number alone, in answer to "for how long?", counts minutes."""
    if not (seconds := round(scene.slots.get("duration") or 60 * scene.slots.get("number", 0))):
        raise Ask(scene.say("timers.how_long"), "duration")
    if seconds > LONGEST_SECONDS:
        raise NotMine
    return int(seconds)


def _moments(scene: Scene, purpose: Purpose, question: str) -> tuple[When, list[datetime]]:
    now, when = scene.context.now(), scene.when()
    if not when or not when.has_time:
        so_far = f"{scene.slots.get('when', '')} {scene.slots.get('time', '')}".strip()
        raise Ask(scene.say("timers.alarm_when" if when else question), "time", known={"when": so_far})
    moments = sorted(when.moments(now, purpose))
    if not moments or moments[0] <= now:
        raise Ask(scene.say("timers.passed" if moments else "timers.no_such_day"), "time", known={"when": ""})
    return when, moments


def _days(when: When) -> tuple[int, ...]:
    return (when.weekdays or tuple(range(7))) if when.repeats else ()


def _schedule(when: When, moment: datetime) -> dict[str, Any]:
    days = {"days": [WEEKDAYS[day] for day in _days(when)]} if when.repeats else {}
    return {"when": moment.isoformat(timespec="seconds"), **days}


def _ring_times(scene: Scene, when: When, moments: Sequence[datetime]) -> str:
    """He says which 7 he took."""
    rings = [
        Timer("", "alarm", "", moment, 0, "weekly" if when.repeats else None, days=_days(when)) for moment in moments
    ]
    return scene.series([ring_time(ring, scene.context) for ring in rings])


def _words(scene: Scene) -> str:
    """All that was said of which one is meant. A time or a length is not that, if it is what the action sets."""
    slots = scene.slots
    said = [slots.get("which") or slots.get("text") or slots.get("label")]
    if "sign" not in slots and "is_moving" not in slots:
        said += [slots.get("when"), slots.get("time"), "duration" in slots and scene.duration(slots["duration"])]
    return " ".join(filter(None, said))


def _which(scene: Scene) -> str:
    return f"{_words(scene)} {scene.slots.get('kind', 'timer')}".strip()


def _candidates(scene: Scene, kind: str) -> list[Timer]:
    timers = [timer for timer in Timers(scene.context.home).list() if timer.kind == scene.slots.get("kind", kind)]
    return meant(_words(scene), timers, scene.context.now(), scene.context.language).items


def _asked_about(scene: Scene, kind: str) -> list[Timer]:
    scene.use("list_timers")
    return _candidates(scene, kind)


def _none(scene: Scene, kind: str) -> str:
    has_others = any(timer.kind == kind for timer in Timers(scene.context.home).list())
    return scene.say(f"timers.no_such_{kind}" if has_others else f"timers.no_{kind}s")


def _left(scene: Scene, timer: Timer) -> str:
    left = timer.seconds_left(scene.context.now())
    duration = scene.duration(round(left / 60) * 60 if left > 600 else left)
    return scene.say(
        "timers.left_paused" if timer.left else "timers.left", duration=duration, timer=_name(scene, timer)
    )


def _name(scene: Scene, timer: Timer) -> str:
    key = "named_timer" if timer.kind == "timer" and timer.label else timer.kind
    when = ring_time(timer, scene.context)
    return scene.say(f"timers.{key}", label=timer.label, duration=scene.duration(timer.seconds), when=when)


ACTIONS = {
    "set_timer": set_timer,
    "set_alarm": set_alarm,
    "set_reminder": set_reminder,
    "timer_status": timer_status,
    "list_alarms": list_alarms,
    "list_reminders": list_reminders,
    "cancel_timer": cancel_timer,
    "cancel_all_timers": cancel_all_timers,
    "snooze": snooze,
    "add_time": add_time,
    "pause_timer": lambda scene: _change(scene, "pause"),
    "resume_timer": lambda scene: _change(scene, "resume"),
    "skip_alarm": skip,
    "move_alarm": move,
    "shift_alarm": shift,
}
