"""Passing a request on to the home. Its sentences are Home Assistant's own, so he only decides whether it is one."""

import re
from collections.abc import Iterator

from jarvis.core.errors import JarvisError
from jarvis.skills.home import tools
from jarvis.skills.home.devices import Inventory, names_a_kind, reworded
from jarvis.times.words import Words
from jarvis.tools import permissions
from jarvis.tools.base import Context, tool
from jarvis.understanding.actions import ForTheModel, Known, Plan, action, call
from jarvis.understanding.slots import Slot


def _order(words: Words, start: int, known: Known) -> Iterator[tuple[int, None]]:
    """Decided here, from the names that were last fetched, so that no other request is ever sent there."""
    said = " ".join(words.words[start:])
    is_several = any(words.past("common.joiners", at) for at in range(start + 1, len(words.words)))
    if (
        tools.is_connected(known.settings)
        and not is_several
        and known.look(_last_fetched).concerns(said, words.language)
    ):
        yield len(words.words), None


SLOTS = {"order": Slot(_order, looks=True)}


@action(free_text="verbatim")
def home(known: Known, text: str = "", order: str = "", may_be_no_order: bool = False) -> Plan:
    request, is_connected = order or text, tools.is_connected(known.settings)
    if may_be_no_order:
        if not re.search(known.say.words("home.may_name_a_device"), reworded(text, known.language), re.IGNORECASE):
            return None
        if not (
            known.look(_fetched).concerns(text, known.language) if is_connected else names_a_kind(text, known.language)
        ):
            return None
    if not request:
        return None
    return call(tools.home_assistant, request=request) if is_connected else ForTheModel(known.say("home.not_connected"))


def _last_fetched(context: Context) -> Inventory:
    return Inventory.load(context.home)


def _fetched(context: Context) -> Inventory:
    """An order may name a device that is new. Nothing of the request is sent."""
    if permissions.may_call(context.caller, tool(tools.list_home_devices).declaration):
        try:
            return tools.fetch_inventory(context)
        except JarvisError:
            if not context.home.devices_file.exists():  # With no names at all, it may well be one.
                raise
    return Inventory()
