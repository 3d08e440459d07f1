"""What he adds to a reply: a ring that nobody answered or nobody may hear, and lines that a save has dropped."""

from jarvis import languages
from jarvis.audio.alarm_volume import AlarmVolume
from jarvis.brain.reply_writer import ReplyWriter
from jarvis.core.turn import Outlet
from jarvis.desktop.notify import notify
from jarvis.skills.dropped import tools as dropped
from jarvis.skills.timers import rings
from jarvis.tools.base import Context
from jarvis.tools.permissions import is_locked_out

SET_A_RING = {"set_timer", "set_reminder", "set_alarm"}
SET_A_QUIET_RING = SET_A_RING - {"set_alarm"}
"""An alarm turns the sound up by itself."""


def warn_if_muted(context: Context, writer: ReplyWriter) -> None:
    """Shown as well, since he can't be heard saying it."""
    if AlarmVolume(context.home.state).is_too_quiet(context.settings.audio.speaker):
        writer.remark(warning := languages.say(context.language, "rings.muted"))
        notify("Jarvis", warning)


def tell_missed(context: Context, writer: ReplyWriter, outlet: Outlet) -> None:
    """Never after a question, which must come last."""
    if writer.has_asked:
        return
    if (untold := rings.untold(context.home)) and not is_locked_out(context):
        outlet.commit()
        writer.remark(rings.tell(context.home, untold, context.language))
    for sentence in dropped.tell(context, outlet.commit):
        writer.remark(sentence)
