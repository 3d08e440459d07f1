"""His own ears."""

from jarvis.core.client import Client
from jarvis.tools.base import Context, declare
from jarvis.tools.results import Result, Sentence


@declare("acts", when_locked="anyone")
def stop_listening(context: Context) -> Result:
    """Closes your microphone. No voice can open it again: that takes `jarvis unmute`."""
    Client(context.home).call("mute", on=True)
    return Sentence("himself.not_listening")
