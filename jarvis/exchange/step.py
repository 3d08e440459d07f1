"""An exchange, from the wake word to the follow-up, in the order that it happens.

A step has two halves. `_take` notes what the input says. `_advance` then does whatever the state calls for, however it
came about. Every change of state is a `draft.go`, which asks the table.
"""

import math
from dataclasses import replace

from jarvis.core import messages as m
from jarvis.core.turn import Answer, Request
from jarvis.ears import turn
from jarvis.exchange import delivery, dictation, inputs, ringing, turns
from jarvis.exchange.draft import Draft, Stepped
from jarvis.exchange.effects import Notify, Publish, Reject, SetTimer, ShowPartial
from jarvis.exchange.events import Done, Notice, Outcome, Playing
from jarvis.exchange.policy import Policy
from jarvis.exchange.state import (
    Cancelling,
    Dictating,
    Earlier,
    EndingDictation,
    Exchange,
    FollowUp,
    Idle,
    Listening,
    Marks,
    Overheard,
    Recording,
    Reply,
    Sink,
    Sleeping,
    Speaking,
    Thinking,
    Transcribing,
)

WAKE_WORD_SECONDS = 1.8
"""A wake word this soon after speech began is that speech, and no part of a request."""
DEFERRED_SECONDS = 5
"""A wake word that came this long before he was ready still counts, since the request is still on the tape."""
MOST_DROPPED_GUESSES = 3
SAME_PRESS_SECONDS = 0.3
SLOW_ANSWER_SECONDS = 2.5
FALSE_ALARM_SECONDS = 0.45
"""A sound that has not turned into speech by now was none."""
ECHOES_TO_GIVE_UP, ECHO_MEMORY_SECONDS = 3, 120
MOST_WAITING = 64
_DICTATION = Dictating, EndingDictation

NO_SPEECH = "No speech was heard: speak closer to the microphone."
HEARS_HIMSELF = (
    'He keeps hearing himself, so for now only "hey Jarvis" interrupts him: '
    "lower the volume or move the microphone, then restart him."
)


def step(exchange: Exchange, happening: inputs.Input, policy: Policy, now: float) -> Stepped:
    """Pure. A pair that is not in the table raises `Refused`, so that none of the step's effects is performed."""
    draft = Draft(exchange, policy, now)
    try:
        _take(draft, happening)
        ringing.advance(draft)
        _meet_deadlines(draft)
        _advance(draft)
    except turns.CannotStore as error:
        _fail(draft, str(error))
    _set_timer(draft)
    return Stepped(draft.exchange, tuple(draft.effects))


def _take(draft: Draft, happening: inputs.Input) -> None:
    phase, reply = draft.phase, draft.reply
    match happening:
        case inputs.FromStage(stage, envelope):
            if draft.accept(stage, envelope):
                _take_report(draft, envelope.body.result if isinstance(envelope.body, m.Finished) else envelope.body)
        case inputs.Wake() | inputs.Press() | inputs.Dictate() if isinstance(phase, Cancelling):
            draft.phase = Cancelling(happening, draft.now)
        case inputs.Wake() | inputs.Press() | inputs.Dictate() | inputs.Typed() if isinstance(phase, _DICTATION):
            dictation.take(draft, phase.dictation, happening)
        case inputs.CannotType(epoch, reason) if isinstance(phase, _DICTATION) and epoch == draft.exchange.epoch:
            _fail(draft, reason)
        case inputs.Dictate() if not draft.policy.microphone_problem:
            _dictate(draft, None)
        case inputs.Wake(position):
            _wake(draft, position)
        case inputs.Press():
            _press(draft)
        case inputs.Cancel():
            _stop(draft, "cancelled")
        case inputs.Ask() | inputs.Hear() | inputs.Say():
            _enqueue(draft, happening)
        case inputs.HangUp(client):
            _hang_up(draft, client)
        case inputs.RingsDue(due):
            ringing.begin(draft, due)
        case inputs.RingsReady():
            ringing.make_ready(draft, happening)
        case inputs.RingsStopped():
            ringing.stop(draft, happening)
        case inputs.Cleared(epoch) if isinstance(phase, Cancelling) and epoch == draft.exchange.epoch:
            _rest_after_cancel(draft, phase)
        case inputs.TimeUp():
            draft.exchange = replace(draft.exchange, timer_at=math.inf)
        case inputs.SpeakerGone() if reply and not reply.is_guess and reply.sink == "speaker":
            _cancel(draft)
        case inputs.Reset() if reply and not reply.is_guess:
            _cancel(draft)
        case inputs.Fault(reason):
            _fail(draft, reason)
        case inputs.DreamBegins():
            draft.go("sleep", Sleeping())
        case inputs.DreamEnds() if isinstance(phase, Sleeping):
            draft.go("rest", Idle())
        case inputs.Shutdown():
            draft.exchange = replace(draft.exchange, waiting=(), rings=())
            if not isinstance(phase, Idle):
                _cancel(draft)


def _take_report(draft: Draft, report: object) -> None:
    phase, reply = draft.phase, draft.reply
    match report:
        case m.Failed(reason):
            _fail(draft, reason)
        case m.Recognized():
            if reply:
                draft.keep(replace(reply, is_recognized=True))
        case m.Clause() | m.Foreseen() | m.AboutToAct() | m.Acted() | Answer() if reply:
            _take_thought(draft, reply, report)
        case m.Synthesized(speech) if isinstance(phase, Speaking) and phase.cut_in_is == "synthesizing":
            ringing.send_cut_in(draft, phase, speech)
        case m.Speech() if reply:
            draft.keep(delivery.take_speech(reply, report, is_last=False))
        case m.Synthesized(speech) if reply:
            draft.keep(delivery.take_speech(reply, speech, is_last=True))
        case m.Sounding(number) if isinstance(phase, Speaking):
            _take_sounding(draft, phase, number)
        case m.PlayedOut(position) if isinstance(phase, Speaking):
            _finish_reply(draft, phase, position)
        case _ if isinstance(phase, _DICTATION):
            dictation.take_report(draft, phase.dictation, report)
        case _ if isinstance(phase, Listening | Transcribing):
            _take_heard(draft, phase, report)
        case _ if isinstance(phase, Thinking | Speaking):
            _take_overheard(draft, phase, report)
        case m.SpeechStarted(onset):
            _yield_to(draft, onset)
        case m.NobodySpoke():
            draft.go("settle", Idle())


def _advance(draft: Draft) -> None:
    """One thing leads to another, so it goes on until a round has no effect."""
    effects_before = -1
    while effects_before < len(draft.effects):
        effects_before = len(draft.effects)
        match phase := draft.phase:
            case Listening() | Transcribing():
                _hear_out(draft, phase)
            case Thinking() | Speaking():
                _answer(draft, phase)
            case Dictating() if draft.policy.muted:
                _cancel(draft)
            case Dictating() | EndingDictation():
                dictation.advance(draft)
            case FollowUp():
                is_needed = draft.exchange.waiting or ringing.due(draft)
                if is_needed or not draft.policy.allows_follow_up(draft.exchange):
                    draft.go("settle", Idle())
            case Idle() | Sleeping():
                _start_next(draft)


# 1. The ear opens.


def _wake(draft: Draft, position: int) -> None:
    phase, order = draft.phase, m.Record(position, reach_back=True)
    if draft.policy.muted:
        return
    if isinstance(phase, Speaking):
        says_his_name = "jarvis" in delivery.recent_text(phase).casefold()
        if says_his_name or draft.policy.barge_in == "off":
            return
    if not isinstance(phase, Listening):
        _listen(draft, order)
    elif phase.recording.onset is None or position - phase.recording.onset <= WAKE_WORD_SECONDS * m.RATE:
        _record_afresh(draft, replace(phase.recording, began_at=draft.now, earlier=None), order)
    else:
        return  # In the middle of a request, his name is only a word.
    draft.emit(m.Cue("chime"))


def _press(draft: Draft) -> None:
    phase, reply = draft.phase, draft.reply
    ringing.answer(draft)
    if isinstance(phase, Listening):
        _close_recording(draft, phase)
    elif isinstance(phase, Transcribing) and phase.recording and phase.recording.is_by_button:
        draft.phase = replace(phase, recording=replace(phase.recording, is_by_button=False))
    elif reply and draft.now < reply.same_press_until:
        draft.keep(replace(reply, same_press_until=-math.inf))
    elif not draft.policy.microphone_problem:
        _listen(draft, m.Record(None), is_by_button=True)
        draft.emit(m.Cue("chime"))
    elif not isinstance(phase, Idle):
        _cancel(draft)


def _listen(
    draft: Draft, order: m.Record, *, is_by_button: bool = False, follow_ups: int = 0, earlier: Earlier | None = None
) -> None:
    _open_ear(draft, Listening(Recording(draft.now, turn.NOBODY_SPOKE_SECONDS, earlier, is_by_button)), follow_ups)
    dictation.leave_behind(draft)
    _record_request(draft, order)
    draft.give("brain", m.Warm(), is_hint=True)


def _record_request(draft: Draft, order: m.Record) -> None:
    is_known = turn.SMART_TURN_LANGUAGES.issuperset(draft.policy.language.codes)
    draft.give("record", replace(order, with_intonation=is_known))


def _dictate(draft: Draft, since: int | None, first_words: str = "") -> None:
    """The rest of it is in `dictation.py`."""
    if isinstance(draft.phase, Listening):
        draft.go("rest", Idle())
    _open_ear(draft, dictation.opened(first_words), follow_ups=0)
    dictation.begin(draft, since)


def _open_ear(draft: Draft, phase: Listening | Dictating, follow_ups: int) -> None:
    reply, cut = draft.reply, turns.cut_of(draft)
    draft.exchange = replace(draft.exchange, used_at=draft.now, follow_ups=follow_ups)
    draft.go("listen", phase)
    if reply and not reply.is_guess:
        turns.end(draft, reply, Done("interrupted", None), cut)
    ringing.note_user(draft)


def _record_afresh(draft: Draft, old: Recording, order: m.Record) -> None:
    """What was heard so far was no request."""
    patience = turn.NOBODY_SPOKE_SECONDS - (draft.now - old.began_at)
    recording = Recording(old.began_at, patience, old.earlier, old.is_by_button, dropped_guesses=old.dropped_guesses)
    draft.phase = Listening(recording)
    draft.drop("stt", "brain", "voice")
    _record_request(draft, order)


def _close_recording(draft: Draft, phase: Listening) -> None:
    draft.phase = replace(phase, recording=replace(phase.recording, is_by_button=False, is_closing=True))
    draft.tell("record", m.CloseRecording())


# 2. At each pause he transcribes, and works ahead on a guess until the request is really over.


def _take_heard(draft: Draft, phase: Listening | Transcribing, report: object) -> None:
    if not (recording := phase.recording):
        if isinstance(report, m.Transcript) and phase.reply:
            _take_upload(draft, phase.reply, report)
        return
    match report:
        case m.Voiced(onset):
            recording = replace(
                recording, onset=onset, pause=None, text=None, silence_seconds=0.0, sounds_finished=None
            )
            draft.drop("stt")
        case m.Paused(pcm, position, ended_at, woke_at, ran_on):
            recording = replace(recording, pause=position, marks=Marks(speech=ended_at, pause=draft.now))
            draft.give("stt", m.Transcribe(pcm, draft.policy.language.codes, woke_at=woke_at, ran_on=ran_on))
        case m.Silence(seconds):
            recording = replace(recording, silence_seconds=seconds)
        case m.Intonation(finished):
            recording = replace(recording, sounds_finished=finished)
        case m.Transcript(text, doubtful):
            _take_words(draft, phase, replace(recording, doubtful=doubtful), text)
            return
    draft.phase = replace(phase, recording=recording)


def _take_words(draft: Draft, phase: Listening | Transcribing, recording: Recording, text: str) -> None:
    if not text:
        if isinstance(phase, Listening) and recording.silence_seconds < math.inf:
            _record_afresh(draft, recording, m.Record(recording.pause))
        else:
            draft.go("rest", Idle())
        return
    language, earlier, amends, guess = draft.policy.language, recording.earlier, None, phase.reply
    if (first_words := language.opens_dictation(text)) is not None:  # It is no request, so the brain never has it.
        _dictate(draft, recording.pause, first_words)
        return
    if (
        earlier
        and not language.interjection(text)
        and (earlier.is_same_breath or language.continues(earlier.text, text))
    ):
        text, amends = language.join(earlier.text, text), earlier.turn
    marks = replace(recording.marks, stt=draft.now)
    recording = replace(recording, text=text, amends=amends, verdict=language.judge(text), marks=marks)
    if guess and guess.request and (guess.request.text, guess.request.doubtful) != (text, recording.doubtful):
        draft.drop("brain", "voice")
        guess, recording = None, replace(recording, dropped_guesses=recording.dropped_guesses + 1)
    draft.phase = replace(phase, recording=recording, reply=guess or _guess_if_worth_it(draft, recording))
    draft.emit(ShowPartial(text))


def _guess_if_worth_it(draft: Draft, recording: Recording) -> Reply | None:
    """Words that sound unfinished are seldom the request, until the pause after them has lasted."""
    may_be_all = recording.verdict != "unfinished" or recording.silence_seconds >= draft.policy.silence_seconds
    if recording.text and may_be_all and recording.dropped_guesses < MOST_DROPPED_GUESSES:
        return _guess(draft, recording)
    return None


def _guess(draft: Draft, recording: Recording) -> Reply:
    assert recording.text
    request = Request(
        recording.text, draft.new_turn(), "room", spoken=True, amends=recording.amends, doubtful=recording.doubtful
    )
    draft.give("brain", request)
    return Reply(request.turn, "text" if draft.policy.speaker_problem else "speaker", request=request, is_guess=True)


def _hear_out(draft: Draft, phase: Listening | Transcribing) -> None:
    recording, guess, policy = phase.recording, phase.reply, draft.policy
    if not recording:
        return
    if isinstance(phase, Transcribing):
        if recording.text is not None:
            _commit(draft, recording, guess or _guess(draft, recording))
            return
    elif policy.muted:
        _cancel(draft)
        return
    elif policy.microphone_problem and not recording.is_closing:
        _close_recording(draft, phase)
    elif recording.pause is not None:
        verdict = "unfinished" if recording.text is None else recording.verdict
        verdict = turn.weigh(verdict, bool(guess and guess.is_recognized), recording.sounds_finished)
        is_ready = not guess or bool(guess.pending)  # With no guess, there is nothing to wait for.
        if turn.is_over(
            verdict, recording.silence_seconds, is_ready, policy.silence_seconds, recording.sounds_finished
        ):
            draft.drop("record")
            draft.go("finish", Transcribing(recording, guess))
        elif not guess:
            draft.phase = replace(phase, reply=_guess_if_worth_it(draft, recording))
    elif recording.onset is None and recording.silence_seconds >= recording.patience_seconds:
        draft.go("rest", Idle())
    if guess:
        delivery.synthesize_next(draft, guess)


def _commit(draft: Draft, recording: Recording, guess: Reply) -> None:
    """The request is final: what was worked out for it may now be stored, said and done."""
    assert guess.request and recording.pause is not None
    same_press_until = draft.now + SAME_PRESS_SECONDS if recording.is_by_button else -math.inf
    marks = replace(recording.marks, brain=guess.marks.brain)
    reply = draft.keep(replace(guess, is_guess=False, marks=marks, same_press_until=same_press_until))
    draft.exchange = replace(draft.exchange, earlier=Earlier(reply.turn, guess.request.text, recording.pause))
    turns.announce(draft, reply)
    draft.go("ask", Thinking(reply, draft.now + SLOW_ANSWER_SECONDS))
    if reply.sink == "speaker" and draft.policy.allows_barge_in(draft.exchange):
        draft.give("record", m.Watch(recording.pause, hasty=True))


# 3. He thinks, and speaks as soon as there is a sound.


def _take_thought(draft: Draft, reply: Reply, report: m.Foreseen | m.Clause | m.AboutToAct | m.Acted | Answer) -> None:
    if isinstance(report, m.Foreseen):
        draft.keep(delivery.foresee(draft, reply, report))
        return
    if isinstance(report, m.Clause):
        reply = delivery.add(draft, reply, report)
    marks = reply.marks if reply.marks.brain is not None else replace(reply.marks, brain=draft.now)
    draft.keep(replace(reply, pending=(*reply.pending, report), marks=marks))


def _answer(draft: Draft, phase: Thinking | Speaking) -> None:
    reply = phase.reply
    if reply.round and (draft.exchange.waiting or ringing.is_over(draft, reply.round)):
        _cancel(draft, "interrupted")  # A request goes before a ring.
        return
    phase = _pause_or_resume(draft, _listen_over_reply(draft, phase))
    if isinstance(phase, Speaking):
        ringing.cut_in(draft, phase)
    # No tool starts while the user may be saying "stop".
    reply = turns.work_through(draft, reply, holds_tools=phase.overheard is not None)
    delivery.synthesize_next(draft, reply)
    if isinstance(phase, Thinking) and delivery.has_sound_to_send(reply):
        draft.go("speak", Speaking(replace(reply, marks=replace(reply.marks, voice=draft.now)), phase.overheard))
        return
    reply = delivery.send(draft, reply)
    if reply.delivery.is_sent and not draft.task("play"):
        _end_reply(draft, reply)
        if reply.round:
            ringing.give_up(draft, reply.round)  # It has no sound, and would go round for ever.
        draft.go("rest", Idle())


def _take_sounding(draft: Draft, phase: Speaking, number: int) -> None:
    phase, reply = ringing.note_sounding(draft, phase, number), phase.reply
    if number not in (ringing.CUT_IN, phase.sounding):
        line, since = reply.delivery.lines[number], draft.now if phase.paused_at is None else phase.paused_at
        if phase.sounding < 0:
            reply = replace(reply, marks=replace(reply.marks, playing=draft.now))
        draft.phase = replace(phase, reply=reply, sounding=number, sounding_since=since)
        turns.publish(draft, reply, Playing(line.offset, len(line.text), round(line.seconds, 3)))


# 4. Any hint of speech pauses him, and its words then decide.


def _listen_over_reply(draft: Draft, phase: Thinking | Speaking) -> Thinking | Speaking:
    """He listens for mere speech only while he is alone and can hear, which may change in mid-reply."""
    policy, reply = draft.policy, phase.reply
    hears_a_ring_out = bool(reply.round) and policy.hears_unasked and policy.barge_in != "off"
    is_in_the_room = isinstance(phase, Speaking) or bool(reply.request and reply.request.source == "room")
    if reply.sink == "speaker" and is_in_the_room and (hears_a_ring_out or policy.allows_barge_in(draft.exchange)):
        if not phase.overheard and not draft.task("record"):
            draft.give("record", m.Watch(None, hasty=True, for_anyone=bool(reply.round)))
    elif phase.overheard or draft.task("record"):
        draft.drop("record", "stt")
        draft.phase = phase = replace(phase, overheard=None)
    return phase


def _pause_or_resume(draft: Draft, phase: Thinking | Speaking) -> Thinking | Speaking:
    should_pause = bool(phase.overheard) and draft.policy.allows_barge_in(draft.exchange)  # No radio hushes an alarm.
    if not isinstance(phase, Speaking) or should_pause == (phase.paused_at is not None):
        return phase
    draft.tell("play", m.Hold(should_pause))
    if phase.paused_at is None:
        phase = replace(phase, paused_at=draft.now)
    else:
        phase = replace(phase, paused_at=None, sounding_since=phase.sounding_since + draft.now - phase.paused_at)
    draft.go("pause" if should_pause else "resume", phase)
    return phase


def _take_overheard(draft: Draft, phase: Thinking | Speaking, report: object) -> None:
    if isinstance(report, m.SpeechStarted):
        draft.phase = replace(phase, overheard=Overheard(report.position))
        draft.give("record", m.Record(report.position))
    if not (overheard := phase.overheard):
        return
    match report:
        case m.Voiced():
            draft.phase = replace(phase, overheard=replace(overheard, is_voiced=True))
            draft.drop("stt")
        case m.Paused(pcm, position):
            draft.phase = replace(phase, overheard=replace(overheard, judged_to=position))
            draft.give("stt", m.Transcribe(pcm, draft.policy.language.codes))
        case m.Sustained() if draft.policy.allows_barge_in(draft.exchange):
            _yield_to(draft, overheard.onset)
        case m.Silence(seconds) if not overheard.is_voiced and seconds >= FALSE_ALARM_SECONDS:
            _carry_on(draft, phase, overheard)
        case m.Transcript(text):
            _judge_overheard(draft, phase, overheard, text)


def _judge_overheard(draft: Draft, phase: Thinking | Speaking, overheard: Overheard, text: str) -> None:
    language = draft.policy.language
    kind = language.interjection(text) if text else None
    if kind == "stop":
        _stop(draft, "interrupted")
    elif not text or kind == "backchannel":
        if kind:
            ringing.note_user(draft)
        _carry_on(draft, phase, overheard)
    elif turn.is_own_echo(text, delivery.recent_text(phase)):
        _note_echo(draft)
        _carry_on(draft, phase, overheard)
    elif draft.exchange.may_be_dictating:  # So nothing becomes a request, not even "stop the timer".
        if language.answers_a_ring(text) and language.interjection(text.split()[0]) == "stop":
            _stop(draft, "interrupted")
        else:
            _carry_on(draft, phase, overheard)
    elif draft.policy.allows_barge_in(draft.exchange) or language.answers_a_ring(text):
        _yield_to(draft, overheard.onset)
    else:
        _carry_on(draft, phase, overheard)


def _carry_on(draft: Draft, phase: Thinking | Speaking, overheard: Overheard) -> None:
    draft.phase = replace(phase, overheard=None)
    draft.drop("stt")
    draft.give("record", m.Watch(overheard.judged_to, hasty=True, for_anyone=bool(phase.reply.round)))


def _note_echo(draft: Draft) -> None:
    exchange = draft.exchange
    echoes_at = (*exchange.echoes_at, draft.now)[-ECHOES_TO_GIVE_UP:]
    is_too_often = len(echoes_at) == ECHOES_TO_GIVE_UP and draft.now - echoes_at[0] < ECHO_MEMORY_SECONDS
    draft.exchange = replace(exchange, echoes_at=echoes_at, hears_himself=exchange.hears_himself or is_too_often)
    if is_too_often and draft.policy.barge_in_fallback:
        draft.emit(Notify(HEARS_HIMSELF))


def _yield_to(draft: Draft, onset: int) -> None:
    """The user spoke with no wake word: over him, or in the follow-up. It may be the rest of their last request."""
    earlier = draft.exchange.earlier
    if earlier and (gap_seconds := (onset - earlier.position) / m.RATE) <= turn.CARRY_ON_SECONDS:
        earlier = replace(earlier, is_same_breath=bool(draft.reply) and gap_seconds <= turn.SAME_BREATH_SECONDS)
    else:
        earlier = None
    _listen(draft, m.Record(onset), follow_ups=draft.exchange.follow_ups + 1, earlier=earlier)


# 5. The reply is out, and he listens for a follow-up.


def _finish_reply(draft: Draft, phase: Speaking, position: int) -> None:
    ringing.note_played_out(draft, phase)
    _end_reply(draft, phase.reply)
    if phase.reply.round and ringing.due(draft):
        _ring(draft, phase.overheard, after_a_round=True)
        return
    draft.go("done", FollowUp())
    if draft.policy.allows_follow_up(draft.exchange) and not phase.reply.answer.stop:
        since = phase.overheard.onset if phase.overheard else position - m.RATE // 10
        draft.give("record", m.Watch(since, draft.policy.followup_seconds))
    else:
        draft.go("settle", Idle())


def _end_reply(draft: Draft, reply: Reply) -> None:
    failure = reply.answer.failure
    turns.end(draft, reply, Done("failed" if failure else "finished", failure))
    if reply.answer.stop:
        ringing.answer(draft)
    if not reply.round:
        ringing.give_way(draft)


# Or it ends early.


def _stop(draft: Draft, outcome: Outcome) -> None:
    draft.exchange = replace(draft.exchange, used_at=draft.now)
    _cancel(draft, outcome)
    ringing.answer(draft, is_at_a_screen=outcome == "cancelled")


def _cancel(draft: Draft, outcome: Outcome = "cancelled", reason: str | None = None) -> None:
    reply, cut = draft.reply, turns.cut_of(draft)
    draft.go("cancel", Cancelling())
    draft.exchange = replace(draft.exchange, earlier=None)
    if reply and not reply.is_guess:
        turns.end(draft, reply, Done(outcome, reason), cut)


def _rest_after_cancel(draft: Draft, phase: Cancelling) -> None:
    draft.go("rest", Idle())
    if phase.deferred and draft.now - phase.deferred_at < DEFERRED_SECONDS:
        _take(draft, phase.deferred)


def _fail(draft: Draft, reason: str) -> None:
    """Whoever typed reads the reason. Whoever spoke hears it, and it is not stored, since it may be the disk."""
    phase, reply = draft.phase, draft.reply
    is_hearing = isinstance(phase, Listening | Transcribing) and phase.recording is not None
    draft.emit(Notify(reason))
    _cancel(draft, "failed", reason)
    ringing.back_off(draft)
    if is_hearing or (reply and reply.request and reply.request.source == "room"):
        apology = inputs.Say(None, draft.policy.language.clauses(reason), is_stored=False)
        draft.exchange = replace(draft.exchange, waiting=(apology, *draft.exchange.waiting))


def overdue_at(exchange: Exchange, policy: Policy) -> float:
    return exchange.progress_at + policy.allowed_seconds.get(exchange.phase.word, math.inf)


def _meet_deadlines(draft: Draft) -> None:
    phase = draft.phase
    if draft.now >= draft.exchange.dictates_until:
        dictation.leave_behind(draft)
    if draft.now < overdue_at(draft.exchange, draft.policy):
        if isinstance(phase, Thinking) and draft.now >= phase.reassure_at:
            draft.phase = replace(phase, reassure_at=draft.now + SLOW_ANSWER_SECONDS)
            if phase.reply.sink == "speaker":
                draft.emit(m.Cue("waiting"))
    elif isinstance(phase, Cancelling):
        _rest_after_cancel(draft, phase)  # What will not die is stale all the same.
    else:
        _fail(draft, f"He was {phase.word} for too long and gave up: please try again.")


def _set_timer(draft: Draft) -> None:
    """A timer that goes off early does no harm, so it is only ever moved forward."""
    phase = draft.phase
    reassure_at = phase.reassure_at if isinstance(phase, Thinking) else math.inf
    at = min(overdue_at(draft.exchange, draft.policy), reassure_at, ringing.next_deadline(draft))
    if at < draft.exchange.timer_at:
        draft.exchange = replace(draft.exchange, timer_at=at)
        draft.emit(SetTimer(at))


# Everything but the user's voice waits until he is free: requests in order, and then a ring.


def _enqueue(draft: Draft, request: inputs.Queued) -> None:
    if isinstance(request, inputs.Hear) and draft.now - len(request.pcm) / 2 / m.RATE < draft.exchange.replied_at:
        request = turns.made_early(request)  # Its recording began that long ago at least.
    if request.client is not None and len(draft.exchange.waiting) >= MOST_WAITING:
        reason = f"{MOST_WAITING} requests are already waiting: try again when he has caught up."
        draft.emit(Reject(request.client, reason))
    else:
        draft.exchange = replace(draft.exchange, waiting=(*draft.exchange.waiting, request))


def _hang_up(draft: Draft, client: int) -> None:
    waiting = tuple(request for request in draft.exchange.waiting if request.client != client)
    if len(waiting) < len(draft.exchange.waiting):
        draft.exchange = replace(draft.exchange, waiting=waiting)
        draft.emit(Publish(draft.new_turn(), Done("cancelled", None), client, is_public=False))
    elif draft.reply and draft.reply.client == client:
        _cancel(draft)


def _start_next(draft: Draft) -> None:
    exchange = draft.exchange
    request = exchange.waiting[0] if exchange.waiting else None
    if not request and not ringing.due(draft):
        return
    if isinstance(exchange.phase, Sleeping) and not isinstance(request, inputs.Ask):
        _cancel(draft)
        return
    draft.exchange = replace(exchange, waiting=exchange.waiting[1:], earlier=None, follow_ups=0)
    match request:
        case inputs.Ask():
            _ask(draft, request)
        case inputs.Hear(client, pcm, is_early):
            draft.exchange = replace(draft.exchange, used_at=draft.now)
            draft.go("finish", Transcribing(None, Reply(draft.new_turn(), "browser", client, is_early=is_early)))
            draft.give("stt", m.Transcribe(pcm, draft.policy.language.codes, may_be_noise=True))
        case inputs.Say(client, clauses, is_stored):
            _recite(
                draft, Reply(draft.new_turn(), "speaker", client, is_stored=is_stored), tuple(map(m.Clause, clauses))
            )
        case None:
            _ring(draft, None, after_a_round=False)


def _ask(draft: Draft, ask: inputs.Ask) -> None:
    if ask.request.source != "routine":
        draft.exchange = replace(draft.exchange, used_at=draft.now)
    problem, request = draft.policy.speaker_problem, replace(ask.request, turn=draft.new_turn())
    sink: Sink = "text" if ask.quiet or problem else "speaker"
    reply = Reply(request.turn, sink, ask.client, request, is_stored=request.history is None)
    draft.go("ask", Thinking(reply, draft.now + SLOW_ANSWER_SECONDS))
    if problem and not ask.quiet:
        draft.emit(Publish(reply.turn, Notice(problem), reply.client, is_public=False))
    draft.give("brain", request)
    turns.announce(draft, reply)


def _take_upload(draft: Draft, reply: Reply, heard: m.Transcript) -> None:
    if not heard.text:
        turns.end(draft, reply, Done("failed", NO_SPEECH))
        draft.go("rest", Idle())
        return
    request = Request(heard.text, reply.turn, "browser", spoken=True, is_early=reply.is_early, doubtful=heard.doubtful)
    reply = draft.keep(replace(reply, request=request))
    draft.give("brain", request)
    turns.announce(draft, reply)
    draft.go("ask", Thinking(reply, draft.now + SLOW_ANSWER_SECONDS))


def _ring(draft: Draft, overheard: Overheard | None, *, after_a_round: bool) -> None:
    sounding, is_news = ringing.next_round(draft, after_a_round=after_a_round)
    reply = Reply(draft.new_turn(), "speaker", is_stored=is_news, is_published=is_news, round=sounding)
    _recite(draft, reply, sounding.lines, overheard)


def _recite(draft: Draft, reply: Reply, clauses: tuple[m.Clause, ...], overheard: Overheard | None = None) -> None:
    """A reply with no request, whose words are known."""
    if problem := draft.policy.speaker_problem:
        turns.end(draft, reply, Done("failed", problem))
        return
    for clause in clauses:
        reply = delivery.add(draft, reply, clause)
    draft.go("speak", Speaking(replace(reply, pending=(*clauses, Answer())), overheard))
