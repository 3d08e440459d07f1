"""The volume, the media and the rest of the machine."""

from jarvis.core.errors import JarvisError, Missing
from jarvis.desktop import applications, players
from jarvis.desktop.programs import Programs
from jarvis.skills.machine import tools
from jarvis.understanding.actions import Known, Plan, action, call

STEP_PERCENT = 10
_OF_THE_VOLUME = ("set_volume", "set_volume_level", "volume", "louder", "quieter", "further")


def _is_a_percentage(number: float) -> bool:
    return number in range(101)


@action(can_be_redone=True)
def set_volume(_: Known, number: float) -> Plan:
    return call(tools.set_volume, percent=number) if _is_a_percentage(number) else None


@action(can_be_redone=True)
def set_volume_level(known: Known, number: float | None = None, is_percent: bool = False) -> Plan:
    """With no "percent", 5 is five out of ten."""
    if number is None:
        raise Missing("machine.how_loud", slot="number")
    return set_volume(known, number * 10 if number <= 10 and not is_percent else number)


@action
def louder(_: Known, number: float = STEP_PERCENT) -> Plan:
    return call(tools.set_volume, change=number) if _is_a_percentage(number) else None


@action
def quieter(_: Known, number: float = STEP_PERCENT) -> Plan:
    return call(tools.set_volume, change=-number) if _is_a_percentage(number) else None


@action
def mute(_: Known) -> Plan:
    return call(tools.set_volume, mute=True)


@action
def unmute(_: Known) -> Plan:
    return call(tools.set_volume, mute=False)


@action
def volume(_: Known) -> Plan:
    return call(tools.set_volume)


@action
def brightness(_: Known) -> Plan:
    return call(tools.set_brightness)


@action(can_be_redone=True)
def set_brightness(_: Known, number: float) -> Plan:
    return call(tools.set_brightness, percent=number) if _is_a_percentage(number) else None


@action
def brighter(_: Known, number: float = STEP_PERCENT) -> Plan:
    return call(tools.set_brightness, change=number) if _is_a_percentage(number) else None


@action
def dimmer(_: Known, number: float = STEP_PERCENT) -> Plan:
    return call(tools.set_brightness, change=-number) if _is_a_percentage(number) else None


@action
def further(known: Known, way: str = "") -> Plan:
    """One more step the same way, or one "up" or "down" of what was just set."""
    if way and known.topic.get("last_action") in ("set_brightness", "brightness"):
        return brighter(known) if way == "up" else dimmer(known)
    if way and known.topic.get("last_action") in _OF_THE_VOLUME and not known.just("machine", "step"):
        return louder(known) if way == "up" else quieter(known)
    if not (step := known.just("machine", "step")):
        return None
    change = {"up": abs(step[1]), "down": -abs(step[1])}.get(way, step[1])
    return call(tools.set_brightness if step[0] == "brightness" else tools.set_volume, change=change)


@action
def battery(_: Known) -> Plan:
    return call(tools.battery)


@action
def media(_: Known, action: str) -> Plan:
    return call(tools.media, action=action)


@action
def stop_media(known: Known) -> Plan:
    """Another's player is only paused, as it may forget its place."""
    return call(tools.media, action="stop" if known.look(lambda context: players.own(context.home.run)) else "pause")


@action
def now_playing(_: Known) -> Plan:
    return call(tools.media, action="status")


@action
def lock_screen(_: Known) -> Plan:
    return call(tools.lock_screen)


@action
def open_application(known: Known, label: str) -> Plan:
    """ "Open the window" names no application, and is not his to take."""
    if label.casefold() in known.say.words("machine.never_an_application").split():
        return None
    try:
        is_installed = applications.find(label, known.look(_installed))
    except JarvisError:  # Several fit, and a model can tell them apart.
        return None
    return call(tools.launch_application, name=label) if is_installed else None


def _installed(_: object) -> list[applications.Application]:
    return [*applications.installed(Programs().environment)]
