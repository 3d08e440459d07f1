"""His own settings."""

from datetime import datetime, timedelta

from jarvis.skills.himself import tools
from jarvis.times import read_when
from jarvis.understanding.actions import Known, Plan, action, call

USUAL_QUIET_SECONDS = 3600


@action
def speak(_: Known, speed: str) -> Plan:
    return call(tools.change_setting, speed=speed)


@action(can_be_redone=True)
def call_me(_: Known, label: str, old: str = "") -> Plan:
    return call(tools.change_setting, call_user=label.title() if label.islower() else label)


@action
def use_clock(_: Known, hours: str) -> Plan:
    return call(tools.change_setting, clock=hours)


@action
def use_units(_: Known, units: str) -> Plan:
    return call(tools.change_setting, units=units)


@action(can_be_redone=True)
def be_quiet(known: Known, time: str = "", duration: float = USUAL_QUIET_SECONDS) -> Plan:
    until = _end(known, time, duration)
    return call(tools.change_setting, quiet_until=until.isoformat(timespec="seconds")) if until else None


@action
def end_quiet(_: Known) -> Plan:
    return call(tools.change_setting, quiet_until="now")


@action(ends_the_talk=True)
def stop_listening(known: Known, time: str = "", duration: float = 0) -> Plan:
    until = _end(known, time, duration)
    return (
        call(tools.stop_listening, seconds=round(until.timestamp() - known.now.timestamp()) or None) if until else None
    )


def _end(known: Known, time: str, seconds: float) -> datetime | None:
    if not time:
        is_near = timedelta(seconds=seconds) <= tools.LONGEST_PAUSE
        return datetime.fromtimestamp(known.now.timestamp() + seconds, known.now.tzinfo) if is_near else None
    when = read_when(time, known.language)
    if when and not when.has_time:  # "Until tomorrow" ends when the night's quiet does.
        when = read_when(f"{time} {known.settings.life.quiet_until:%H:%M}", known.language)
    moments = when.moments(known.now, "alarm") if when and not when.repeats else []
    return moments[0] if len(moments) == 1 and timedelta() < moments[0] - known.now <= tools.LONGEST_PAUSE else None
