"""Rings: round after round of a tune and their sentences, each louder, until they are answered or their time is up.

Every ring ends in one of two ways. It is answered only if it was said or shown. Otherwise it is kept, as missed.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from jarvis.core.messages import TUNES, Clause, Piece, Speech, Synthesize, Tune
from jarvis.core.turn import Request
from jarvis.exchange.draft import Draft
from jarvis.exchange.effects import RingsAnswered, RingsBegan, RingsMissed, RingSounds, RingsShown
from jarvis.exchange.inputs import Due, RingsReady, RingsStopped
from jarvis.exchange.state import Ring, Round, Speaking

LONGEST_SECONDS = 600
STALE_SECONDS = 3600
"""An alarm or a timer that is later than this is no longer worth a noise. A reminder still is."""
LONGEST_CALL_SECONDS = 3 * 3600
"""How long a timer or a reminder waits for a call to end."""
BETWEEN_ROUNDS_SECONDS = 3.0
"""Quiet, in which "stop" is easy to hear."""
AFTER_EXCHANGE_SECONDS = 4.0
ROUNDS_TO_FULL_LOUDNESS = 6
REMINDER_ROUNDS = 2
LAST_CHANCE_SECONDS = 15
"""After a reminder's last round, it may still be answered for this long."""
MOST_NAMED = 5
"""More than this at once are the first of them and a count."""
CUT_IN = -1
"""The number of the piece that rings inside another reply."""


# They begin


def begin(draft: Draft, due: Sequence[Due]) -> None:
    arrived = [Ring(each, draft.now + LONGEST_SECONDS - each.rung_seconds) for each in due]
    _miss(draft, stale := [ring for ring in arrived if _is_stale(ring.due)])
    if fresh := [ring for ring in arrived if ring not in stale]:
        rings = sorted((*draft.exchange.rings, *fresh), key=lambda ring: -TUNES.index(ring.due.kind))
        draft.exchange = replace(draft.exchange, rings=tuple(rings))
        turns_up = any(ring.due.kind == "alarm" for ring in fresh) and not draft.policy.speaker_problem
        draft.emit(RingsBegan(_ids(fresh), turns_up))


def _is_stale(due: Due) -> bool:
    return due.rung_seconds >= LONGEST_SECONDS or (due.kind != "reminder" and due.late_seconds > STALE_SECONDS)


def make_ready(draft: Draft, ready: RingsReady) -> None:
    if draft.phase.word not in ("idle", "sleeping"):  # Whoever is talking to him has ended its sound, and is awake.
        _stop(draft, [ring for ring in _among(draft, ready.ids) if ring.rounds and not ring.is_ready])
    _change(draft, ready.ids, is_ready=True, is_too_quiet=ready.is_too_quiet)
    _change(draft, ready.played, is_ready=False, rounds=1, has_led=True)


def advance(draft: Draft) -> None:
    """Ends those whose time is up, and shows those that the room can't hear."""
    _miss(draft, [ring for ring in draft.exchange.rings if draft.now >= ring.ends_at])
    unshown = [ring for ring in draft.exchange.rings if ring.is_ready and not ring.is_notified]
    if unheard := [ring for ring in unshown if ring.is_too_quiet or _must_wait(draft, ring)]:
        _show(draft, unheard)
        if draft.policy.in_call:
            held = [ring for ring in unheard if ring.due.kind != "alarm" and not ring.rounds]
            _change(draft, _ids(held), ends_at=draft.now + LONGEST_CALL_SECONDS)


def _must_wait(draft: Draft, ring: Ring) -> bool:
    """What looks like a call may be a recorder that was left open, so it holds up no alarm."""
    return bool(draft.policy.speaker_problem) or (draft.policy.in_call and ring.due.kind != "alarm")


def _show(draft: Draft, rings: Sequence[Ring]) -> None:
    shown = _round_of(draft, rings)
    _change(draft, shown.ids, is_notified=True)
    _change(draft, shown.named, is_shown=True)
    draft.emit(RingsShown(shown.ids, shown.text))


# They sound


def due(draft: Draft) -> list[Ring]:
    """Those that should sound now."""
    if draft.exchange.rings_resume_at > draft.now:
        return []
    wanted = (ring for ring in draft.exchange.rings if ring.due.kind != "reminder" or ring.rounds < REMINDER_ROUNDS)
    return [ring for ring in wanted if ring.is_ready and not _must_wait(draft, ring)]


def next_round(draft: Draft, *, after_a_round: bool) -> tuple[Round, bool]:
    """And whether it is news, which the conversation has yet to hold."""
    rings = due(draft)
    _change(draft, _ids(rings), is_announced=True)
    quiet_seconds = BETWEEN_ROUNDS_SECONDS if after_a_round and all(ring.rounds for ring in rings) else 0
    return _round_of(draft, rings, quiet_seconds), not all(ring.is_announced for ring in rings)


def _round_of(draft: Draft, rings: Sequence[Ring], quiet_seconds: float = 0) -> Round:
    first, count = rings[0], sum(ring.due.count for ring in rings)
    named = rings if count <= MOST_NAMED else rings[:1]
    lines = [Clause(f"{ring.due.text} ", ring.due.language) for ring in named]
    if count > MOST_NAMED:
        lines.append(Clause(draft.policy.language.more_rings(count - 1, first.due.language), first.due.language))
    lines[-1] = replace(lines[-1], text=lines[-1].text.rstrip())
    tune = Tune(first.due.kind, min((first.rounds + 1) / ROUNDS_TO_FULL_LOUDNESS, 1), quiet_seconds)
    return Round(_ids(rings), _ids(named), tuple(lines), tune)


def cut_in(draft: Draft, phase: Speaking) -> None:
    """A ring that has not sounded yet does not wait for the end of a long reply, only for the end of a sentence."""
    is_free = not phase.cut_in and not phase.reply.round and draft.task("play") and not draft.task("voice")
    if is_free and (rings := [ring for ring in due(draft) if not ring.rounds]):
        language = rings[0].due.language  # It is one piece, in one voice.
        cutting = _round_of(draft, [ring for ring in rings if ring.due.language == language])
        draft.phase = replace(phase, cut_in=cutting, cut_in_is="synthesizing")
        draft.give("voice", Synthesize(cutting.text, language))


def send_cut_in(draft: Draft, phase: Speaking, speech: Speech) -> None:
    assert phase.cut_in
    draft.phase = replace(phase, cut_in_is="sent")
    if _among(draft, phase.cut_in.ids):
        draft.tell("play", Piece(CUT_IN, speech, tune=phase.cut_in.tune))


def note_sounding(draft: Draft, phase: Speaking, number: int) -> Speaking:
    """A piece has begun to sound, so those before it have been said."""
    if own := phase.reply.round:
        if phase.sounding < 0:
            _note_round(draft, own)
        _note_said(draft, own.named[:number])
    elif phase.cut_in and number == CUT_IN:
        _note_round(draft, phase.cut_in)
        draft.phase = phase = replace(phase, cut_in_is="sounding")
    else:
        note_played_out(draft, phase)
    return phase


def note_played_out(draft: Draft, phase: Speaking) -> None:
    if played := phase.reply.round or (phase.cut_in if phase.cut_in_is == "sounding" else None):
        _note_said(draft, played.named)


def _note_round(draft: Draft, sounding: Round) -> None:
    for ring in _among(draft, sounding.ids):
        ends_at = ring.ends_at if ring.rounds else draft.now + LONGEST_SECONDS - ring.due.rung_seconds
        if ring.due.kind == "reminder" and ring.rounds + 1 >= REMINDER_ROUNDS:
            ends_at = min(ends_at, draft.now + LAST_CHANCE_SECONDS)
        _change(draft, [ring.due.id], rounds=ring.rounds + 1, ends_at=ends_at)
    _change(draft, sounding.ids[:1], has_led=True)
    draft.emit(RingSounds())


def _note_said(draft: Draft, ids: Collection[str]) -> None:
    _change(draft, _ids([ring for ring in _among(draft, ids) if not ring.is_too_quiet]), is_said=True)


def is_over(draft: Draft, sounding: Round) -> bool:
    return not _among(draft, sounding.ids)


def give_way(draft: Draft) -> None:
    """Leaves a moment after another turn, for a follow-up, or for word that a tool has snoozed the ring."""
    if all(ring.rounds for ring in draft.exchange.rings):
        back_off(draft)


def back_off(draft: Draft) -> None:
    """After a failure, which the ring itself may have caused."""
    if draft.exchange.rings:
        draft.exchange = replace(draft.exchange, rings_resume_at=draft.now + AFTER_EXCHANGE_SECONDS)


def next_deadline(draft: Draft) -> float:
    rings, resume_at = draft.exchange.rings, draft.exchange.rings_resume_at
    return min([*(ring.ends_at for ring in rings), resume_at if resume_at > draft.now else math.inf])


# They end


def answer(draft: Draft, *, is_at_a_screen: bool = False) -> None:
    """The user has said "stop", or done the like. That can't mean a ring that has given no sign of itself yet."""
    rings = draft.exchange.rings
    if is_at_a_screen and (cut_short := [ring for ring in rings if ring.has_led and not _is_known(ring)]):
        _show(draft, cut_short)
    _stop(draft, [ring for ring in draft.exchange.rings if ring.rounds or ring.is_notified])


def note_user(draft: Draft) -> None:
    """Any sign of life in the room answers a reminder that was said. A timer or an alarm wants to be stopped."""
    _stop(draft, [ring for ring in draft.exchange.rings if ring.due.kind == "reminder" and ring.is_said])


def note_request(draft: Draft, request: Request) -> None:
    if draft.exchange.rings and request.source != "routine" and draft.policy.language.answers_a_ring(request.text):
        if request.source == "browser" and not request.is_early:  # The page shows all that rings.
            _change(draft, _ids(draft.exchange.rings), is_notified=True, is_shown=True)
        answer(draft, is_at_a_screen=not request.spoken)


def stop(draft: Draft, stopped: RingsStopped) -> None:
    if stopped.were_shown:
        _change(draft, stopped.ids, is_shown=True)
    _stop(draft, _among(draft, stopped.ids))


def give_up(draft: Draft, soundless: Round) -> None:
    _miss(draft, _among(draft, soundless.ids))


def _is_known(ring: Ring) -> bool:
    """The tune is enough for the timer or alarm that it belongs to. A reminder is its words."""
    return ring.is_said or ring.is_shown or (ring.has_led and ring.due.kind != "reminder")


def _stop(draft: Draft, rings: Sequence[Ring]) -> None:
    if known := [ring for ring in rings if _is_known(ring)]:
        _remove(draft, known)
        draft.emit(RingsAnswered(_ids(known)))
    _miss(draft, [ring for ring in rings if not _is_known(ring)])


def _miss(draft: Draft, rings: Sequence[Ring]) -> None:
    if rings:
        _remove(draft, rings)
        draft.emit(RingsMissed(_ids(rings), _round_of(draft, rings).text))


def _ids(rings: Sequence[Ring]) -> tuple[str, ...]:
    return tuple(ring.due.id for ring in rings)


def _among(draft: Draft, ids: Collection[str]) -> list[Ring]:
    return [ring for ring in draft.exchange.rings if ring.due.id in ids]


def _change(draft: Draft, ids: Collection[str], **fields: Any) -> None:
    rings = (replace(ring, **fields) if ring.due.id in ids else ring for ring in draft.exchange.rings)
    draft.exchange = replace(draft.exchange, rings=tuple(rings))


def _remove(draft: Draft, ended: Sequence[Ring]) -> None:
    rings = tuple(ring for ring in draft.exchange.rings if ring not in ended)
    resume_at = draft.exchange.rings_resume_at if rings else -math.inf
    draft.exchange = replace(draft.exchange, rings=rings, rings_resume_at=resume_at)
