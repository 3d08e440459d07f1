"""Reading and changing the calendar."""

from contextlib import suppress

from jarvis.core.errors import JarvisError, Missing, Problem
from jarvis.skills.calendar import tools
from jarvis.skills.calendar.titles import names_its_kind, without_kind
from jarvis.times import read_when
from jarvis.times.spans import sentence, spans
from jarvis.tools import permissions
from jarvis.tools.base import Context, tool
from jarvis.understanding.actions import ForTheModel, Known, Plan, action, call
from jarvis.understanding.slots import Slot

SLOTS = {"span": Slot(spans), "hour": Slot(spans)}


@action(free_text="verbatim")
def events(known: Known, span: str = "", which: str = "", label: str = "", text: str = "") -> Plan:
    if text and not SLOTS["span"].value(text, known):
        return None
    return _not_connected(known) or call(tools.list_events, when=span or text, which=which, calendar=label)


@action
def next_event(
    known: Known, text: str = "", span: str = "", detail: str = "", may_be_no_event: bool = False, is_it: bool = False
) -> Plan:
    title, span = known.topic.get("event", ("", "")) if is_it else (without_kind(text, known.language), span)
    if (is_it and not title) or (may_be_no_event and not _is_an_event(known, text)):
        return None
    return _not_connected(known) or call(tools.next_event, title=title, day=span, detail=detail)


@action
def add_event(
    known: Known,
    text: str,
    time: str = "",
    when: str = "",
    label: str = "",
    duration: float = 0,
    must_name_its_kind: bool = False,
) -> Plan:
    start = _joined(when, time)
    if (must_name_its_kind and not names_its_kind(text, known.language)) or not _is_one_start(known, start):
        return None
    if refusal := _cannot_change(known):
        return refusal
    if not start:
        raise Missing("calendar.ask_when", slot="time")
    return call(tools.add_event, title=sentence(text), when=start, calendar=label, minutes=round(duration / 60) or None)


@action
def move_event(
    known: Known, text: str, time: str, when: str = "", span: str = "", hour: str = "", may_be_no_event: bool = False
) -> Plan:
    if not _is_one_start(known, time) or (may_be_no_event and not _is_an_event(known, text)):
        return None
    title, day = without_kind(text, known.language), _joined(when, span, hour)
    return _cannot_change(known) or call(tools.move_event, title=title, to=time, day=day)


@action
def cancel_event(
    known: Known,
    text: str,
    time: str = "",
    when: str = "",
    span: str = "",
    hour: str = "",
    may_be_no_event: bool = False,
    must_name_its_kind: bool = False,
) -> Plan:
    if must_name_its_kind and not names_its_kind(text, known.language):
        return None
    if may_be_no_event and not _is_an_event(known, text):
        return None
    title, day = without_kind(text, known.language), _joined(when, time, span, hour)
    return _cannot_change(known) or call(tools.cancel_event, title=title, day=day)


def _not_connected(known: Known) -> Plan:
    return None if tools.is_connected(known.settings) else ForTheModel(known.say("calendar.not_connected"))


def _cannot_change(known: Known) -> Plan:
    if tools.is_connected(known.settings) and not tools.can_be_changed(known.settings):
        raise Problem("calendar.read_only", name=next(iter(known.settings.calendars)))
    return _not_connected(known)


def _is_an_event(known: Known, text: str) -> bool:
    """ "Cancel my subscription" is about the calendar only if there is such an event."""

    def has_it(context: Context) -> bool:
        if not permissions.may_call(context.caller, tool(tools.next_event).declaration):
            return False
        with suppress(JarvisError):
            return not permissions.is_locked_out(context) and bool(tools.read_agenda(context).coming(title))
        return False

    title = without_kind(text, known.language)
    return names_its_kind(text, known.language) or bool(title and known.settings.calendars and known.look(has_it))


def _is_one_start(known: Known, text: str) -> bool:
    """A series, or an end, is more than the tools can store."""
    when = read_when(text, known.language)
    return not when or not (when.repeats or when.until or when.lasting or when.window or when.needs_a_day)


def _joined(*times: str) -> str:
    return " ".join(filter(None, times))
