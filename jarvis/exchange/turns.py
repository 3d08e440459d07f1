"""The record of a turn: what is stored and shown of it, in order, from `heard` to `done`."""

from dataclasses import asdict, replace
from itertools import pairwise

from jarvis.core.messages import AboutToAct, Acted, Clause, Proceed
from jarvis.core.turn import Answer
from jarvis.exchange import delivery, events, inputs, ringing
from jarvis.exchange.draft import Draft
from jarvis.exchange.effects import Answered, Publish, Store
from jarvis.exchange.state import Marks, Reply, Speaking, Thinking


class CannotStore(Exception):
    """The turn can't go on, since nothing of a request is shown or done before it is on disk."""


def announce(draft: Draft, reply: Reply) -> None:
    request = reply.request
    assert request
    ringing.note_request(draft, request)
    is_quiet, is_apart = reply.sink != "speaker", request.history is not None
    _record(draft, reply, events.Heard(request.text, request.source, is_quiet, is_apart, request.amends))


def work_through(draft: Draft, reply: Reply, *, holds_tools: bool) -> Reply:
    """Acts on what the brain has reported, up to a tool that must wait."""
    while reply.pending and not (holds_tools and isinstance(reply.pending[0], AboutToAct)):
        report, reply = reply.pending[0], replace(reply, pending=reply.pending[1:])
        match report:
            case Clause():
                line = reply.delivery.lines[reply.delivery.released]
                _record(draft, reply, events.Clause(line.text, line.offset))
                reply = replace(reply, delivery=replace(reply.delivery, released=reply.delivery.released + 1))
            case AboutToAct(call):
                if call:
                    _record(draft, reply, events.ToolCalled(call.id, call.name, call.arguments))
                draft.tell("brain", Proceed())
            case Acted(call, result):
                _record(draft, reply, events.ToolReturned(call.id, call.name, result.text, result.is_error))
            case Answer():
                reply = delivery.close(draft, replace(reply, answer=report))
        draft.keep(reply)
    return reply


def cut_of(draft: Draft) -> events.Cut | None:
    """Where the reply in hand would be cut, were it to end now."""
    if not isinstance(phase := draft.phase, Thinking | Speaking):
        return None
    return events.Cut(delivery.heard_offset(phase, phase.reply, draft.now))


def end(draft: Draft, reply: Reply, done: events.Done, cut: events.Cut | None = None) -> None:
    if cut:
        _record(draft, reply, cut)
    # With no speaker, whoever spoke has not heard the question.
    elif reply.request and reply.answer.question and not (reply.request.spoken and reply.sink == "text"):
        _record(draft, reply, events.Question(reply.request.source, tuple(map(asdict, reply.answer.question))))
    # A terminal follows only its own turn, and with no daemon running nobody else would show the notice.
    if reply.answer.notice and reply.request and reply.request.source == "terminal":
        draft.emit(Publish(reply.turn, events.Notice(reply.answer.notice), reply.client, is_public=False))
    publish(draft, reply, done)
    if reply.request:
        draft.emit(Answered(reply.turn, reply.answer, _timings(reply.marks)))
        waiting = tuple(map(made_early, draft.exchange.waiting))
        draft.exchange = replace(draft.exchange, waiting=waiting, replied_at=draft.now)


def made_early(request: inputs.Queued) -> inputs.Queued:
    """It came before the end of a reply, so a yes in it was not meant for that reply's question."""
    if isinstance(request, inputs.Ask):
        return replace(request, request=replace(request.request, is_early=True))
    return replace(request, is_early=True) if isinstance(request, inputs.Hear) else request


def publish(draft: Draft, reply: Reply, event: events.TurnEvent) -> None:
    if reply.is_published:
        draft.emit(Publish(reply.turn, event, reply.client))


def _record(draft: Draft, reply: Reply, event: events.Stored) -> None:
    if reply.is_stored:
        # A full disk must neither silence a timer nor stop a cancel.
        is_required = reply.request is not None and not isinstance(event, events.Cut | events.Question)
        if is_required and draft.policy.store_problem:
            raise CannotStore(draft.policy.store_problem)
        draft.emit(Store(reply.turn, event, is_required))
    publish(draft, reply, event)


def _timings(marks: Marks) -> tuple[tuple[str, int], ...]:
    if None in vars(marks).values():
        return ()
    return tuple((name, round((at - before) * 1000)) for (_, before), (name, at) in pairwise(vars(marks).items()))
