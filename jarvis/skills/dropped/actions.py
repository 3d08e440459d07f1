"""Putting dropped lines back."""

from jarvis.skills.dropped import tools
from jarvis.tools.base import Context
from jarvis.understanding.actions import Known, Plan, action, call


@action
def put_back_dropped(known: Known, is_named: bool = False) -> Plan:
    """After a change of his own, a bare "put it back" means that change, unless he has just told of a dropped line."""
    is_meant = (
        is_named or known.look(_was_just_told) or (not known.topic.get("changed_in") and known.look(tools.dropped))
    )
    return call(tools.put_back_dropped_lines) if is_meant else None


def _was_just_told(context: Context) -> bool:
    told_in = {each.told_in for lines in tools.dropped(context).values() for each in lines if each.told_in}
    return context.previous_turn in told_in
