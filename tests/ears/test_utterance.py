import math

import numpy as np
import pytest

from jarvis.audio.pcm import FRAME
from jarvis.audio.talkers import Talkers
from jarvis.core.messages import Paused, Silence, Sustained, Voiced
from jarvis.ears.utterance import LONGEST_FRAMES, Utterance


def follow(*stretches, since=0, reach_back=False):
    """Stretches are frames of quiet and of speech in turn. Each frame holds its own number."""
    utterance, reports = Utterance(since * FRAME, reach_back), []
    flags = [bool(turn % 2) for turn, length in enumerate(stretches) for _ in range(length)]
    for number, is_speech in enumerate(flags):
        if not utterance.closed:
            reports += utterance.feed(number * FRAME, np.full(FRAME, number, np.int16), is_speech, number / 100)
    return utterance, reports


def pauses(reports):
    return [report for report in reports if isinstance(report, Paused)]


def recordings(reports):
    return [set(np.frombuffer(pause.pcm, np.int16)) for pause in pauses(reports)]


def test_a_yes_of_250_ms_is_recorded_with_what_came_just_before_it():
    [frames] = recordings(follow(100, 25, 30)[1])
    assert frames >= set(range(80, 125))


@pytest.mark.parametrize(("talkers", "last_frames"), [(Talkers(), [129, 299]), (Talkers(-20, -20, -22), [])])
def test_how_it_sounded_is_judged_once_in_each_long_pause_unless_others_talk(talkers, last_frames):
    utterance, endings = Utterance(0), []
    for number, is_speech in enumerate(np.repeat([0, 1, 0, 1, 0, 1, 0], [50, 60, 70, 40, 30, 30, 200]).tolist()):
        utterance.feed(number * FRAME, np.full(FRAME, number, np.int16), bool(is_speech), 0, talkers)
        endings.append(utterance.ending())
    assert [ending[-1] for ending in endings if ending is not None] == last_frames


def test_a_click_starts_nothing():
    assert {type(report) for report in follow(50, 4, 100)[1]} == {Silence}


def test_speech_that_goes_on_after_a_pause_is_recorded_whole():
    _, reports = follow(50, 60, 70, 40, 30)
    first, whole = recordings(reports)
    assert first < whole and whole >= set(range(50, 220))
    assert [report.onset for report in reports if isinstance(report, Voiced)] == [50 * FRAME] * 2


def test_a_brief_last_consonant_after_a_gap_is_recorded_and_a_click_long_after_is_not():
    *_, last = recordings(follow(50, 60, 10, 2, 40, 2, 30)[1])
    assert {120, 121} <= last and 162 not in last


def test_a_request_in_the_same_breath_as_the_wake_word_keeps_its_start():
    assert min(recordings(follow(60, 120, 30, since=140, reach_back=True)[1])[0]) <= 60
    assert min(recordings(follow(60, 120, 30, since=140)[1])[0]) > 60


@pytest.mark.parametrize("recognized", [105, 120, 140])
def test_a_wake_word_that_is_followed_by_a_pause_is_left_out_of_the_request(recognized):
    _, reports = follow(60, 70, 35, 100, 30, since=recognized, reach_back=True)
    request = recordings(reports)[-1]
    assert request >= set(range(145, 265)) and min(request) >= 130
    assert pauses(reports)[-1].woke_at is None


def test_a_wake_word_alone_costs_no_transcription():
    assert {type(report) for report in follow(60, 70, 200, since=125, reach_back=True)[1]} == {Silence}


def test_only_a_recording_that_holds_the_wake_word_says_where_it_sounded():
    [one_breath] = pauses(follow(60, 150, 30, since=130, reach_back=True)[1])
    assert np.frombuffer(one_breath.pcm, np.int16)[one_breath.woke_at] == 130
    assert pauses(follow(60, 150, 30, since=50)[1])[0].woke_at is None


def test_a_first_word_that_follows_the_wake_word_in_one_breath_is_kept_over_a_pause():
    *_, request = recordings(follow(60, 110, 35, 100, 30, since=130, reach_back=True)[1])
    assert request >= set(range(60, 305))


def test_only_long_speech_is_sustained():
    assert not any(isinstance(report, Sustained) for report in follow(10, 50, 30)[1])
    assert sum(isinstance(report, Sustained) for report in follow(10, 300, 30)[1]) == 1


def test_speech_without_end_is_closed_at_the_limit_and_kept():
    utterance, reports = follow(0, LONGEST_FRAMES + 50)
    assert utterance.closed and reports[-1] == Silence(math.inf)
    assert len(recordings(reports)[0]) >= LONGEST_FRAMES
