from datetime import UTC, datetime
from itertools import count

import pytest

from jarvis.brain import reflexes
from jarvis.core.turn import ToolCall
from jarvis.desktop import session
from jarvis.memory.facts import Facts
from jarvis.skills.timers.store import Timers
from jarvis.tools.base import Context
from jarvis.tools.toolbox import Toolbox

NOW = datetime(2027, 3, 1, 14, 5, tzinfo=UTC)


@pytest.fixture
def say(home, monkeypatch):
    monkeypatch.setattr(session, "is_locked", lambda: False)
    turns = count(1)

    def say(text, language="en"):
        turn = next(turns)
        fields = {"turn": str(turn), "previous_turn": str(turn - 1), "language": language, "now": lambda: NOW}
        context = Context(home, caller="room", said=text, **fields)
        match = next(reflexes.candidates(context, text))
        return reflexes.perform(match, context, lambda name, given: Toolbox(context).call(ToolCall("1", name, given)))

    return say


@pytest.mark.parametrize(("answer", "codes"), [("Yes.", {"9876"}), ("No.", {"1234", "9876"})])
def test_a_second_garage_code_is_asked_about_and_the_answer_needs_no_model(home, say, answer, codes):
    say("Remember that the garage code is 1234.")
    assert say("Remember that the garage code is 9876.").lower().endswith('replace "the garage code is 1234"?')
    assert ("1234" in say(answer)) == (answer == "Yes.")
    assert {fact.content[-4:] for fact in Facts(home).list()} == codes


def test_it_is_asked_in_french_too(home, say):
    say("Retiens que le code du garage est 1234.", "fr")
    assert "remplace" in say("Retiens que le code du garage est 9876.", "fr")
    assert "1234" in say("Oui.", "fr")
    assert [fact.content[-4:] for fact in Facts(home).list()] == ["9876"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Remember that I must call the dentist at 4.", "en"),
        ("Remember that I've got to call the dentist at 4 pm.", "en"),
        ("Remember that we need to call the dentist at four.", "en"),
        ("Retiens que je dois appeler le dentiste à 16 h.", "fr"),
    ],
)
def test_something_to_do_at_a_time_is_a_reminder_and_no_fact(home, say, text, language):
    say(text, language)
    [reminder] = Timers(home).list()
    assert (reminder.due.hour, "dentist" in reminder.label, Facts(home).list()) == (16, True, [])
