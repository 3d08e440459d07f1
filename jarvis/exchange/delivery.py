"""Getting a reply's lines synthesized and played, in order, and knowing how far he got."""

import base64
import re
from dataclasses import replace

from jarvis.core.messages import Clause, Foreseen, Hold, LastPiece, Piece, Play, Speech, Synthesize
from jarvis.exchange import events
from jarvis.exchange.draft import Draft
from jarvis.exchange.effects import Publish
from jarvis.exchange.state import Delivery, Line, Phase, Reply, Speaking

AHEAD_SECONDS = 8.0
"""Synthesis stays this far ahead: enough for no gap, and little to waste when he is interrupted."""
AS_GOOD_AS_WHOLE = 0.95
"""A line that was played this far has been heard to its end."""


def add(draft: Draft, reply: Reply, clause: Clause | Foreseen) -> Reply:
    """A foreseen line that proves right keeps the sound that was made for it."""
    delivery, text = reply.delivery, clause.text
    if delivery.is_foreseen and delivery.lines[0].text.strip() == text.strip():
        delivery = replace(delivery, lines=(replace(delivery.lines[0], text=text),))
    else:
        delivery = _without_the_foreseen(draft, delivery)
        line = Line(text, delivery.lines[-1].end if delivery.lines else 0, clause.language)
        delivery = replace(delivery, lines=(*delivery.lines, line))
    return replace(reply, delivery=replace(delivery, is_foreseen=isinstance(clause, Foreseen)))


def foresee(draft: Draft, reply: Reply, opening: Foreseen) -> Reply:
    is_first = reply.delivery.is_foreseen or not reply.delivery.lines
    return add(draft, reply, opening) if is_first else reply


def close(draft: Draft, reply: Reply) -> Reply:
    return replace(reply, delivery=replace(_without_the_foreseen(draft, reply.delivery), is_written=True))


def _without_the_foreseen(draft: Draft, delivery: Delivery) -> Delivery:
    if not delivery.is_foreseen:
        return delivery
    draft.drop("voice")
    return Delivery()


def synthesize_next(draft: Draft, reply: Reply) -> None:
    """Synthesis starts at once, even for a guess."""
    delivery, phase = reply.delivery, draft.phase
    if reply.sink == "text" or delivery.synthesized == len(delivery.lines) or draft.task("voice"):
        return
    if reply.sink == "speaker":
        sounding = phase.sounding if isinstance(phase, Speaking) else -1
        if sum(line.seconds for line in delivery.lines[sounding + 1 : delivery.synthesized]) >= AHEAD_SECONDS:
            return
    is_awaited = reply.sink == "speaker" and not delivery.synthesized
    line = delivery.lines[delivery.synthesized]
    draft.give("voice", Synthesize(line.text, line.language, is_awaited))


def take_speech(reply: Reply, speech: Speech, *, is_last: bool) -> Reply:
    delivery = reply.delivery
    line = delivery.lines[delivery.synthesized]
    made = line.made_seconds + speech.seconds
    unsent = (*line.unsent, speech) if speech.pcm else line.unsent
    line = replace(line, unsent=unsent, made_seconds=made, seconds=made + speech.seconds_to_come)
    delivery = _with_line(delivery, delivery.synthesized, line)
    return replace(reply, delivery=replace(delivery, synthesized=delivery.synthesized + is_last))


def has_sound_to_send(reply: Reply) -> bool:
    delivery = reply.delivery
    return any(line.unsent for line in delivery.lines[delivery.sent : delivery.released])


def send(draft: Draft, reply: Reply) -> Reply:
    """Sends the sound of every line that has been released."""
    delivery = reply.delivery
    while delivery.sent < delivery.released:
        if (line := delivery.lines[delivery.sent]).unsent:
            for speech in line.unsent:
                _send_speech(draft, reply, delivery.sent, speech)
            delivery = _with_line(delivery, delivery.sent, replace(line, unsent=()))
        if reply.sink != "text" and delivery.sent == delivery.synthesized:
            break
        delivery = replace(delivery, sent=delivery.sent + 1)
    if delivery.is_written and delivery.sent == len(delivery.lines) and not delivery.is_sent:
        delivery = replace(delivery, is_sent=True)
        draft.tell("play", LastPiece())
    return reply if delivery is reply.delivery else draft.keep(replace(reply, delivery=delivery))


def _send_speech(draft: Draft, reply: Reply, number: int, speech: Speech) -> None:
    line, phase = reply.delivery.lines[number], draft.phase
    if reply.sink == "browser":
        audio = events.Audio(line.offset, len(line.text), speech.rate, base64.b64encode(speech.pcm).decode())
        draft.emit(Publish(reply.turn, audio, reply.client, is_public=False))
        return
    if is_first := not draft.task("play"):
        draft.give("play", Play())
        if isinstance(phase, Speaking) and phase.paused_at is not None:
            draft.tell("play", Hold(True))
    tune = reply.round.tune if reply.round and is_first else None
    draft.tell("play", Piece(number, speech, _ends_sentence(line), tune))


def _with_line(delivery: Delivery, number: int, line: Line) -> Delivery:
    return replace(delivery, lines=(*delivery.lines[:number], line, *delivery.lines[number + 1 :]))


def recent_text(phase: Phase) -> str:
    """What he has just said, which may come back as an echo, and the rest of its sentence, which may be a question."""
    if not isinstance(phase, Speaking):
        return ""
    lines, last = phase.reply.delivery.lines, phase.sounding
    while 0 <= last < len(lines) - 1 and not _ends_sentence(lines[last]):
        last += 1
    return "".join(line.text for line in lines[max(phase.sounding - 1, 0) : last + 1])


def _ends_sentence(line: Line) -> bool:
    return line.text.rstrip().endswith(tuple(".!?…"))


def heard_offset(phase: Phase, reply: Reply, now: float) -> int:
    """How many characters of the reply have reached the user. Aloud, that is up to the last whole word."""
    delivery = reply.delivery
    if reply.sink != "speaker":
        return delivery.lines[delivery.sent - 1].end if delivery.sent else 0
    if not isinstance(phase, Speaking) or phase.sounding < 0:
        return 0
    line = delivery.lines[phase.sounding]
    fraction = ((now if phase.paused_at is None else phase.paused_at) - phase.sounding_since) / line.seconds
    if fraction >= AS_GOOD_AS_WHOLE:
        return line.end
    ends = [word.end() for word in re.finditer(r"\S+", line.text) if word.end() <= fraction * len(line.text)]
    return line.offset + max(ends, default=0)
