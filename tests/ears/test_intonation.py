import numpy as np
import pytest

from jarvis.core import files, models
from jarvis.core.home import Home
from jarvis.core.messages import RATE
from jarvis.ears.intonation import SmartTurn
from jarvis.ears.turn import HANGING_PROBABILITY
from tests.speech.sounds import recorded, with_hiss


@pytest.mark.real
def test_a_whole_order_sounds_finished_and_one_that_breaks_off_does_not():
    judge, whole, broken = SmartTurn(models.smart_turn_file(Home.find())), [], []
    for number in range(1, 11):
        order = recorded(f"orders/{number:02}")
        loud = np.flatnonzero(np.abs(order) > np.abs(order).max() / 20)
        for chances, end in ((whole, loud[-1]), (broken, (loud[0] + loud[-1]) // 2)):
            chances.append(judge(with_hiss(np.pad(order[:end], (0, RATE // 5)))))
    assert np.median(whole) > 0.9 and min(whole) > HANGING_PROBABILITY and np.median(broken) < 0.5


@pytest.mark.parametrize("content", [None, "", "no model"])
def test_with_no_usable_model_it_has_no_opinion(home, content):
    if content is not None:
        files.replace(models.smart_turn_file(home), content)
    assert SmartTurn(models.smart_turn_file(home))(np.zeros(RATE, np.int16)) is None
