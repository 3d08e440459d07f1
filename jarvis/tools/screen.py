"""Looking at the screen, which only the user's own words can ask for."""

from jarvis.core.turn import ToolResult
from jarvis.desktop import screen
from jarvis.tools import own_words, permissions
from jarvis.tools.base import Context, Refused, declare


def asks_to_look(said: str) -> bool:
    return own_words.ask_for("screen", said)


@declare("reads", when_locked="nobody", from_browser=False, from_stranger=True)
def look_at_screen(context: Context) -> ToolResult:
    """Shows you the user's screen. It works only when their own words in this exchange ask you to look at it."""
    if context.caller not in permissions.PEOPLE or not asks_to_look(context.said):
        raise Refused('The user has not asked you to look: they can say "look at my screen".')
    return ToolResult("This is the screen now.", image=screen.picture(context.home.run))
