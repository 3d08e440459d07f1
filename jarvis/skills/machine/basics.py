"""The volume and the player, in a language that has no folder."""

from collections.abc import Callable

from jarvis.skills.machine import tools
from jarvis.skills.machine.actions import STEP_PERCENT
from jarvis.understanding.actions import Known, Step, call
from jarvis.understanding.basics import Phrasebook


def _fixed(tool: Callable[..., object], **arguments: object) -> Callable[[Known, Phrasebook], Step]:
    return lambda _, book: book.after(call(tool, **arguments))


def _set_volume(_: Known, book: Phrasebook, volume_level: float) -> Step:
    return book.after(
        call(tools.set_volume, percent=round(volume_level)), lambda _: book.reply(volume_level=volume_level)
    )


def _change_volume(_: Known, book: Phrasebook, volume_step: float | str) -> Step:
    change = {"up": STEP_PERCENT, "down": -STEP_PERCENT}[volume_step] if isinstance(volume_step, str) else volume_step
    return book.after(call(tools.set_volume, change=round(change)), lambda _: book.reply(volume_step=volume_step))


INTENTS = {
    "HassSetVolume": _set_volume,
    "HassSetVolumeRelative": _change_volume,
    "HassMediaPlayerMute": _fixed(tools.set_volume, mute=True),
    "HassMediaPlayerUnmute": _fixed(tools.set_volume, mute=False),
    "HassMediaPause": _fixed(tools.media, action="pause"),
    "HassMediaUnpause": _fixed(tools.media, action="play"),
    "HassMediaNext": _fixed(tools.media, action="next"),
    "HassMediaPrevious": _fixed(tools.media, action="previous"),
}
