from types import SimpleNamespace

import pytest

from jarvis.core.messages import RATE, Finished, Piece, Speech, Synthesize
from jarvis.daemon.delivery import Delivery


class Crew:
    """A voice that makes each text's own bytes when told to finish, and a speaker that keeps them."""

    def __init__(self):
        self.asked, self.played, self._unfinished = [], [], []

    def give(self, stage, order, on_report):
        if not isinstance(order, Synthesize):
            return SimpleNamespace(tell=lambda piece: isinstance(piece, Piece) and self.played.append(piece.speech.pcm))
        self.asked.append(order.text)
        self._unfinished.append(work := (order.text, on_report))
        return SimpleNamespace(drop=lambda: self._unfinished.remove(work))

    def finish(self):
        while self._unfinished:
            text, on_report = self._unfinished.pop(0)
            on_report(Finished(Speech(RATE, text.encode())))


@pytest.fixture
def crew():
    return Crew()


@pytest.fixture
def delivery(crew):
    backstage = SimpleNamespace(crew=crew, language="en", machine=SimpleNamespace(state="speaking"))
    return Delivery(backstage, "speaker", print, print, print)


def test_a_foreseen_line_is_synthesized_once_and_played_only_when_confirmed(delivery, crew):
    delivery.foresee("It is late.")
    crew.finish()
    assert crew.asked == ["It is late."] and not crew.played
    delivery.release(delivery.add("It is late. "))
    assert crew.asked == ["It is late."] and crew.played == [b"It is late."]
    assert delivery.add("Sleep.").offset == len("It is late. ")


@pytest.mark.parametrize("is_made", [False, True])
def test_a_line_that_was_wrongly_foreseen_is_never_played(delivery, crew, is_made):
    delivery.foresee("It costs 3.")
    if is_made:
        crew.finish()
    delivery.release(line := delivery.add("It costs 3.50 today. "))
    crew.finish()
    assert crew.played == [b"It costs 3.50 today. "] and line.offset == 0


def test_a_reply_ends_though_its_foreseen_line_never_came(delivery, crew):
    delivery.foresee("It is late.")
    delivery.close()
    crew.finish()
    assert delivery.is_out and not crew.played
