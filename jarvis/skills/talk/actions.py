"""The conversation itself."""

from jarvis.core import soul
from jarvis.skills.talk import tools
from jarvis.tools import undo as history
from jarvis.tools.base import Context
from jarvis.understanding.actions import Call, ForTheModel, Known, Plan, Say, action, call


@action(needs_the_log=True)
def repeat(_: Known) -> Plan:
    return call(tools.repeat_reply)


@action(needs_the_log=True)
def go_on(known: Known) -> Plan:
    return call(tools.finish_reply) if known.look(tools.finish_reply) else None


@action
def undo(_: Known) -> Plan:
    return call(history.undo)


@action
def take_back(known: Known, only_to_delete: bool | None = None) -> Plan:
    """ "Cancel that" means what was just done here, and never an older change or another place's."""
    turn = known.topic.get("changed_in")
    return call(history.take_back, turn=turn, only_to_delete=only_to_delete) if turn else None


@action
def missed(_: Known) -> Plan:
    return Call("what_was_missed")


@action(name="help")
def offer_help(known: Known) -> Plan:
    return Say(known.say("talk.help"))


@action
def greet(known: Known, greeting: str) -> Plan:
    name, words = known.look(_address), known.say(f"talk.{greeting}")
    return Say(f"{words.removesuffix('.')}, {name}." if name else words)


@action
def small_talk(known: Known, greeting: str) -> Plan:
    """A model answers these as his soul says."""
    return ForTheModel(known.say(f"talk.{greeting}"))


@action(ends_the_talk=True)
def part(known: Known, greeting: str) -> Plan:
    return greet(known, greeting)


@action(ends_the_talk=True)
def thanks(known: Known) -> Plan:
    return Say(known.say("talk.welcome"))


@action(ends_the_talk=True)
def stop(_: Known) -> Plan:
    return Say("")


def _address(context: Context) -> str:
    return soul.load(context.home).address
