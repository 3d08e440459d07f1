"""What he said before. These are tools so that a locked screen refuses them."""

from jarvis.memory.conversation import Conversations
from jarvis.tools.base import Context, declare


@declare("reads", for_model=False)
def repeat_reply(context: Context) -> str:
    """His last reply."""
    return Conversations(context.home).last_reply() or context.say("talk.nothing_said")


@declare("reads", for_model=False)
def finish_reply(context: Context) -> str:
    """What was left unsaid when he was interrupted."""
    return Conversations(context.home).unheard()
