"""Reading the selected text, which only the user's own words can ask for."""

from jarvis.desktop import clipboard
from jarvis.tools.base import Context, Refused, declare
from jarvis.tools.commands.secrets import Secrets
from jarvis.tools.own_words import ask_for


@declare("reads", when_locked="nobody", from_browser=False, from_stranger=True)
def read_selection(context: Context) -> str:
    """The text that the user has selected on screen: the "this" of "translate this" or "explain this"."""
    if not ask_for("selection", context.said):
        raise Refused('The user has not asked for their selection: they can say "read the selected text".')
    return Secrets(context.home).hide(clipboard.selection()) or "No text is selected."
