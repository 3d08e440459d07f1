"""Single steps, for what the sandbox can't time or stage."""

from dataclasses import FrozenInstanceError, replace

import pytest

from fsm.machine import Refused
from jarvis.core import messages as m
from jarvis.core.turn import Answer, Proposal, Request
from jarvis.exchange import effects, events, inputs
from jarvis.exchange.state import Exchange
from jarvis.exchange.step import step
from tests.exchange.simulation import POLICY


class Driver:
    """Steps an exchange, on a clock that moves only when told to."""

    def __init__(self, **policy):
        self.exchange, self.policy, self.now = Exchange.starting(0, 0, 0.0), replace(POLICY, **policy), 0.0
        self.effects, self._sequence = [], 0
        self(inputs.Cleared(0))

    def __call__(self, happening, after_seconds=0.0):
        self.now += after_seconds
        self.exchange, done = step(self.exchange, happening, self.policy, self.now)
        self.effects += done

    def report(self, stage, body):
        (task,) = (task for task in self.exchange.tasks if task.stage == stage)
        self._sequence += 1
        self(inputs.FromStage(stage, m.Envelope(self.exchange.epoch, task.number, body, self._sequence)))

    def finish(self, stage, result):
        self.report(stage, m.Finished(result))

    def synthesize(self):
        self.finish("voice", m.Synthesized(m.Speech(m.RATE, self.sent(m.Synthesize)[-1].text.encode())))

    def utter(self, text):
        self.report("record", m.Voiced(0))
        self.report("record", m.Paused(b"", 0, 0.0))
        self.finish("stt", m.Transcript(text))

    def come_due(self, kind, *texts, is_too_quiet=False, **details):
        self(inputs.RingsDue(tuple(inputs.Due(text, kind, text, **details) for text in texts)))
        self(inputs.RingsReady(texts, is_too_quiet))

    def ring_once(self):
        self.synthesize()
        self.report("play", m.Sounding(0))

    def sent(self, kind):
        sent = [effect.envelope.body for effect in self.effects if isinstance(effect, effects.Give | effects.Tell)]
        return [body for body in sent if isinstance(body, kind)]

    def published(self, kind):
        return [e.event for e in self.effects if isinstance(e, effects.Publish) and isinstance(e.event, kind)]

    @property
    def played(self):
        return [piece.speech.pcm.decode() for piece in self.sent(m.Piece)]

    @property
    def state(self):
        return self.exchange.phase.word


def asked(**policy):
    jarvis = Driver(**policy)
    jarvis(inputs.Ask(1, Request("hello", ""), quiet=False))
    return jarvis


def test_a_refused_pair_has_no_effect_and_leaves_the_exchange_as_it_was():
    jarvis = asked()
    before = jarvis.exchange, list(jarvis.effects)
    with pytest.raises(Refused, match="thinking:sleep"):
        jarvis(inputs.DreamBegins())
    assert (jarvis.exchange, jarvis.effects) == before
    with pytest.raises(FrozenInstanceError):
        jarvis.exchange.epoch = 7


@pytest.mark.parametrize(
    ("words", "finished", "is_a_command", "over_at"),
    [
        ("unsure", None, False, 1.2),
        ("unsure", 0.99, False, 0.9),
        ("unsure", 0.6, False, 1.0),
        ("unsure", 0.0, False, 1.2),
        ("whole", None, False, 0.8),
        ("whole", 0.0, False, 1.2),
        ("whole", 0.0, True, 0.8),
        ("unfinished", 0.99, False, 2.4),
    ],
)
def test_how_it_sounded_moves_the_end_of_a_turn(words, finished, is_a_command, over_at):
    jarvis = Driver()
    jarvis(inputs.Wake(0))
    jarvis.utter(words)
    if is_a_command:
        jarvis.report("brain", m.Recognized())
    if finished is not None:
        jarvis.report("record", m.Intonation(finished))
    jarvis.report("record", m.Silence(over_at - 0.1))
    assert jarvis.state == "listening"
    jarvis.report("record", m.Silence(over_at))
    assert jarvis.state == "thinking"


def test_how_an_earlier_pause_sounded_says_nothing_of_the_next():
    jarvis = Driver()
    jarvis(inputs.Wake(0))
    jarvis.utter("unsure")
    jarvis.report("record", m.Intonation(0.99))
    jarvis.utter("still unsure")
    jarvis.report("record", m.Silence(1.1))
    assert jarvis.state == "listening" and jarvis.sent(m.Record)[0].with_intonation


def test_words_that_sound_unfinished_are_guessed_at_only_once_the_pause_has_lasted():
    jarvis = Driver()
    jarvis(inputs.Wake(0))
    jarvis.utter("unfinished")
    jarvis.report("record", m.Silence(POLICY.silence_seconds / 2))
    assert not jarvis.sent(Request)
    jarvis.report("record", m.Silence(POLICY.silence_seconds))
    assert len(jarvis.sent(Request)) == 1 and jarvis.state == "listening"
    jarvis.report("record", m.Silence(POLICY.silence_seconds * 2))
    assert len(jarvis.sent(Request)) == 1 and jarvis.state == "thinking"


def test_a_foreseen_line_is_synthesized_once_and_played_only_when_confirmed():
    jarvis = asked()
    jarvis.report("brain", m.Foreseen("It is late."))
    jarvis.synthesize()
    assert not jarvis.played
    jarvis.report("brain", m.Clause("It is late. "))
    assert len(jarvis.sent(m.Synthesize)) == 1 and jarvis.played == ["It is late."]
    jarvis.report("brain", m.Clause("Sleep."))
    assert jarvis.published(events.Clause)[-1].offset == len("It is late. ")


@pytest.mark.parametrize("is_made", [False, True])
def test_a_line_that_was_wrongly_foreseen_is_never_played(is_made):
    jarvis = asked()
    jarvis.report("brain", m.Foreseen("It costs 3."))
    if is_made:
        jarvis.synthesize()
    jarvis.report("brain", m.Clause("It costs 3.50 today. "))
    jarvis.synthesize()
    assert jarvis.played == ["It costs 3.50 today. "] and jarvis.published(events.Clause)[0].offset == 0


def test_a_reply_ends_though_its_foreseen_line_never_came():
    jarvis = asked()
    jarvis.report("brain", m.Foreseen("It is late."))
    jarvis.finish("brain", Answer())
    assert jarvis.state == "idle" and not jarvis.played


@pytest.mark.parametrize("company", ["other_sound", "in_call"])
def test_in_company_he_needs_the_wake_word(company):
    for jarvis, listens in ((asked(), True), (asked(**{company: True}), False)):
        jarvis.report("brain", m.Clause("Hello."))
        jarvis.finish("brain", Answer())
        jarvis.synthesize()
        jarvis.finish("play", m.PlayedOut(0))
        assert (len(jarvis.sent(m.Watch)), jarvis.state) == ((2, "followup") if listens else (0, "idle"))


def test_a_slow_answer_gets_a_quiet_sound_now_and_then():
    jarvis = asked()
    for seconds, cues in ((2.4, 0), (0.2, 1), (2.4, 1), (0.2, 2)):
        jarvis(inputs.TimeUp(), seconds)
        assert jarvis.effects.count(m.Cue("waiting")) == cues


@pytest.mark.parametrize(("seconds", "state"), [(0.2, "thinking"), (0.4, "listening")])
def test_a_press_just_after_the_silence_ended_a_turn_was_meant_to_end_it(seconds, state):
    jarvis = Driver()
    jarvis(inputs.Press())
    jarvis.utter("complete")
    jarvis.report("record", m.Silence(1.0))
    jarvis(inputs.Press(), seconds)
    assert jarvis.state == state


@pytest.mark.parametrize(("seconds", "state"), [(4, "listening"), (6, "idle")])
def test_a_wake_word_said_while_he_starts_counts_if_he_is_soon_ready(seconds, state):
    exchange, _ = step(Exchange.starting(0, 0, 0.0), inputs.Wake(0), POLICY, 100.0)
    assert step(exchange, inputs.Cleared(0), POLICY, 100.0 + seconds).exchange.phase.word == state


def test_a_request_that_cannot_be_stored_is_not_shown_or_answered():
    jarvis = asked(store_problem="The disk is full.")
    assert not jarvis.published(events.Heard)
    assert jarvis.published(events.Done) == [events.Done("failed", "The disk is full.")]


def test_a_ring_grows_louder_round_by_round_even_on_a_full_disk():
    jarvis = Driver(store_problem="The disk is full.")
    jarvis.come_due("alarm", "Wake up.")
    for _ in range(8):
        jarvis.ring_once()
        jarvis.finish("play", m.PlayedOut(0))
    loudness = [piece.tune.loudness for piece in jarvis.sent(m.Piece)]
    assert loudness == sorted(loudness) and loudness[0] < 0.2 and loudness[-1] == 1 and jarvis.state == "speaking"


@pytest.mark.parametrize(
    ("said", "state"), [("the news at nine", "speaking"), ("stop", "cancelling"), ("snooze", "listening")]
)
def test_beside_a_film_a_ring_is_never_paused_and_takes_only_its_answers_with_no_wake_word(said, state):
    jarvis = Driver(other_sound=True)
    jarvis.come_due("alarm", "Wake up.")
    jarvis.ring_once()
    jarvis.finish("record", m.SpeechStarted(0))
    jarvis.report("record", m.Sustained())
    jarvis.utter(said)
    assert jarvis.state == state and not jarvis.sent(m.Hold)


@pytest.mark.parametrize("is_spoken", [False, True])
def test_with_no_speaker_a_question_reaches_only_someone_who_typed(is_spoken):
    jarvis = Driver(speaker_problem="There is no speaker.")
    jarvis(inputs.Ask(1, Request("tidy up", "", spoken=is_spoken), quiet=False))
    jarvis.report("brain", m.Clause("Run rm a?"))
    jarvis.finish("brain", Answer(question=(Proposal("Run rm a"),)))
    assert jarvis.published(events.Done) and bool(jarvis.published(events.Question)) is not is_spoken


def asking_consent(jarvis):
    jarvis.report("brain", m.Clause("Run rm a?"))
    jarvis.finish("brain", Answer(question=(Proposal("Run rm a"),)))


@pytest.mark.parametrize("is_early", [False, True])
def test_words_typed_before_the_end_of_a_question_are_marked_as_early(is_early):
    jarvis, ok = asked(speaker_problem="None."), inputs.Ask(2, Request("ok", ""), quiet=True)
    if is_early:
        jarvis(ok)
    asking_consent(jarvis)
    if not is_early:
        jarvis(ok)
    assert [(sent.text, sent.is_early) for sent in jarvis.sent(Request)] == [("hello", False), ("ok", is_early)]


@pytest.mark.parametrize(("sent_after_seconds", "is_early"), [(1, True), (3, False)])
def test_so_is_a_recording_that_is_longer_than_the_time_since_the_question(sent_after_seconds, is_early):
    jarvis = asked(speaker_problem="None.")
    asking_consent(jarvis)
    jarvis(inputs.Hear(2, bytes(2 * 2 * m.RATE)), sent_after_seconds)
    jarvis.finish("stt", m.Transcript("yes"))
    assert jarvis.sent(Request)[-1].is_early is is_early
