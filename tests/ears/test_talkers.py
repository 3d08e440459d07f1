"""Voices here are tones that rise and fall like syllables, and anything above the room's hiss counts as speech."""

import math

import numpy as np
import pytest

from jarvis.audio.pcm import FRAME, from_bytes, level_db, to_samples
from jarvis.audio.talkers import Loudness, TalkerTracker
from jarvis.audio.tape import Heard
from jarvis.core.messages import RATE, Paused, Silence
from jarvis.ears.utterance import Utterance

CALLER, RADIO = -20, -32


def voice(seconds, dbfs):
    time = np.arange(round(seconds * 100) * FRAME) / RATE
    return 10 ** (dbfs / 20) * np.sin(2 * np.pi * 200 * time) * (1.2 + np.sin(2 * np.pi * 4 * time))


def is_speech(frame):
    return level_db(frame) > -60


class Room:
    def __init__(self):
        self.tracker, self.position, self.radio_dbfs = TalkerTracker(is_speech), 0, -math.inf
        self.passes(1)

    def frames(self, *sounds):
        sound = np.concatenate(sounds)
        hiss = np.random.default_rng(0).normal(0, 1e-4, len(sound))
        for frame in to_samples(sound + voice(len(sound) / RATE, self.radio_dbfs) + hiss).reshape(-1, FRAME):
            self.tracker.feed(self.position, Heard(frame, frame, frame * 0))
            self.position += FRAME
            yield frame

    def passes(self, seconds, dbfs=-math.inf):
        list(self.frames(voice(seconds, dbfs)))

    def wakes(self):
        self.passes(0.8, CALLER)
        self.tracker.woke(self.position)

    def request(self, *sounds):
        """The last pause, and how many seconds after the wake word it came."""
        self.wakes()
        woke, utterance, last = self.position, Utterance(self.position, after_wake_word=True), None
        with self.tracker.listening(woke):
            for frame in self.frames(*sounds):
                reports = utterance.feed(self.position - FRAME, frame, is_speech(frame), 0, self.tracker.talkers)
                for report in reports:
                    last = (report, (self.position - woke) / RATE) if isinstance(report, Paused) else last
                if last and any(isinstance(each, Silence) and each.seconds > 1.2 for each in reports):
                    return last
        pytest.fail("he is still listening")

    def takes_unasked(self, seconds, dbfs=-math.inf, for_anyone=False):
        loudness = Loudness()
        with self.tracker.listening(self.position):
            frames = self.frames(voice(seconds, dbfs))
            return any(loudness(frame) > self.tracker.talkers.unasked_floor_db(for_anyone) for frame in frames)


@pytest.fixture
def room():
    return Room()


def seconds(pause):
    return len(pause.pcm) / 2 / RATE


def quiet(seconds):
    return voice(seconds, -math.inf)


def test_beside_a_radio_the_request_is_the_callers_speech_and_ends_with_it(room):
    room.radio_dbfs = RADIO
    room.passes(5)
    pause, at = room.request(quiet(1.5), voice(2, CALLER), quiet(20))
    assert at < 4.1 and 2 < seconds(pause) < 2.9


def test_beside_a_radio_only_the_caller_interrupts_or_follows_up(room):
    room.radio_dbfs = RADIO
    room.passes(5)
    room.request(voice(2, CALLER), quiet(2))
    assert not room.takes_unasked(30)
    assert room.takes_unasked(1, CALLER)


def test_a_radio_that_nobody_has_spoken_over_is_not_answered_but_an_alarm_can_be_stopped(room):
    room.radio_dbfs = RADIO
    room.passes(5)
    assert not room.takes_unasked(5) and not room.takes_unasked(5, for_anyone=True)
    assert room.takes_unasked(1, CALLER, for_anyone=True)


def test_beside_someone_as_loud_as_the_caller_he_stops_listening_within_seconds(room):
    room.passes(5, CALLER)
    pause, at = room.request(voice(60, CALLER))
    assert at < 8 and pause.ran_on
    assert not room.takes_unasked(5, CALLER)


@pytest.mark.parametrize("under_db", [5, 6, 7])
def test_beside_a_loud_radio_the_request_ends_with_the_caller_though_its_peaks_reach_theirs(room, under_db):
    def radio(seconds):
        peak, rest = voice(0.1, CALLER - 3), voice(0.9, CALLER - under_db - 2)
        return np.concatenate([rest, peak] * seconds)

    list(room.frames(radio(8)))
    pause, at = room.request(voice(2, CALLER), radio(20))
    assert at < 3 and 2 < seconds(pause) < 3 and not pause.ran_on


@pytest.mark.parametrize("louder_db", [0, 3, 5, 7])
def test_whoever_stops_talking_to_call_him_more_loudly_is_heard_to_their_last_soft_word(room, louder_db):
    room.passes(6, CALLER - louder_db)
    room.passes(0.5)
    pause, _ = room.request(quiet(0.3), voice(2, CALLER - louder_db), voice(1, CALLER - louder_db - 10), quiet(3))
    assert level_db(from_bytes(pause.pcm)[-RATE // 2 :]) > -60 and seconds(pause) >= 3


@pytest.mark.parametrize("louder_db", [3, 5, 7])
def test_a_request_straight_after_the_callers_own_chatter_is_heard(room, louder_db):
    room.passes(6, CALLER - louder_db)
    pause, _ = room.request(voice(2, CALLER - louder_db), quiet(3))
    assert seconds(pause) >= 2


def test_a_call_that_he_missed_beside_a_radio_does_not_spoil_the_next_request(room):
    room.radio_dbfs = RADIO
    room.passes(5)
    room.passes(4, CALLER)
    room.passes(2)
    pause, at = room.request(voice(2, CALLER - 6), quiet(20))
    assert at < 2.6 and 2 <= seconds(pause) < 2.9
    assert not room.takes_unasked(1, CALLER)  # It may have been the radio that was so loud.


def test_a_radio_that_starts_with_the_request_is_noticed_and_left_out(room):
    pause, at = room.request(voice(2, CALLER), voice(60, RADIO))
    assert at < 7 and seconds(pause) < 3
    assert not room.takes_unasked(5, RADIO)


@pytest.mark.parametrize(
    "request_",
    [[(2, CALLER), (3, CALLER - 15)], [(8, CALLER - 12)]],
    ids=["turns away", "called louder than they speak"],
)
def test_in_a_quiet_room_soft_speech_is_kept(room, request_):
    pause, _ = room.request(*(voice(*part) for part in request_), quiet(2))
    assert seconds(pause) >= sum(length for length, _ in request_)
    assert room.takes_unasked(1, CALLER - 20)


def test_the_callers_own_requests_are_no_company(room):
    for _ in range(5):
        room.request(voice(4, CALLER), quiet(1.5))
    assert room.tracker.talkers.others_db is None


def test_a_radio_that_was_turned_off_is_forgotten(room):
    room.passes(10, RADIO)
    room.passes(5.5)
    assert room.takes_unasked(1, RADIO)
