"""Reflexes by meaning, on the real embedding model. The wordings are model-written, and none is a training example."""

import os

import psutil
import pytest

from jarvis.brain import reflex
from jarvis.skills import catalog
from jarvis.skills.timers.store import Timers
from jarvis.testing.household import Household
from jarvis.times.words import split

pytestmark = pytest.mark.real

TAKEN = {
    "would you happen to have the time": "It's 2:05 PM.",
    "show the time": "It's 2:05 PM.",
    "tell me what time it is currently in Rome Italy": "It's 3:05 PM in Rome Italy.",
    "in six days what will the date be": "That's Sunday, March 7.",
    "I need a 15 minute timer for my tea": "Your tea timer is set for 15 minutes.",
    "could you get a timer going for me": "For how long?",
    "tomorrow set an alarm for 6": "Alarm set for 6:00 AM tomorrow.",
    "I want to be awakened at eight": "Alarm set for 8:00 AM tomorrow.",
    "I would like to be reminded to do laundry": "When shall I remind you?",
    "I need to add dusting to my to do list": "Added dusting to your to-do list.",
    "I need ironing to be put on my to do list": "Added ironing to your to-do list.",
    "we ran out of coffee can you add it to my shopping list": "I've started your shopping list with coffee.",
    "can you see if I have rice on the shopping list": "You have no shopping list.",
    "can you help me with 14 times 3": "That's 42.",
    "which artist sings this": "This is Sinnerman, by Nina Simone.",
    "thank you that was useful": "You're welcome.",
    "could you get a timer going and add milk to my list": "For how long?",
}
FOR_THE_MODEL = """
what time does the bank open; what time is it in the US; what time zone is Denver in; what day is my bill due;
how long should I cook chicken; turn up the heat; it's too dark in here; lock the door;
put this on my playlist; order everything on my shopping list; how do I say thanks in German;
do not cancel my alarm; don't turn it up; should I set an alarm; I wish I'd set an alarm;
why did you set an alarm; did you delete my list; last time I set a timer for 20 minutes;
the last time we started a timer for 5 minutes; last time I had a timer for 5 minutes;
last time the timer was 20 minutes; there was a timer for 5 minutes; that was a 5 minute timer;
is the volume up; did you mute the sound; I turned the volume down; how do I make a list; can I delete an alarm;
cancel all alarms except the 7 am one; set an alarm for 7 for Thanksgiving;
set an alarm for 6 in Tokyo; take everything off the camping list except the tent; how many dollars is 5 pounds;
no the need of talk; stop it with the speaking;
I need a reminder to call Sam when I get there; could you get a timer going and order a taxi"""


@pytest.fixture
def house(home, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    return Household(home)


@pytest.mark.parametrize("said", TAKEN)
def test_another_wording_is_understood(house, said):
    examples = {example for rule in catalog.built_in("en").rules if rule.wordings for example in rule.wordings.examples}
    assert " ".join(split(said)) not in examples
    assert house.say(said) == TAKEN[said]


@pytest.mark.parametrize("said", [said.strip() for said in FOR_THE_MODEL.split(";")])
def test_a_question_a_negation_or_a_word_too_many_goes_to_the_model(house, said):
    assert house.say(said) is None and not house.calls


def test_one_unsure_word_of_a_free_wording_is_enough_for_a_question(talk):
    reply = talk("Kill the audio.", source="browser", spoken=True, doubtful=("audio.",))
    assert (reply, talk.calls) == ("Did you say: Kill the audio?", [])


@pytest.mark.parametrize(("said", "change"), [("you are way too quiet", 10), ("you are far too loud", -10)])
def test_opposites_are_told_apart(house, said, change):
    house.say(said)
    assert house.calls == [("set_volume", {"change": change})]


def test_only_the_alarm_that_was_named_is_deleted(house):
    house.say("wake me at 7")
    assert house.say("get rid of the 6 am alarm") == "There is no such alarm."
    house.say("set an alarm for 9 am on Friday")
    assert house.say("get rid of the alarms I have set for Friday") == "Cancelled the alarm for 9:00 AM on Friday."
    assert [alarm.due.hour for alarm in Timers(house.home).list()] == [7]


def test_what_was_preloaded_starts_no_thread_and_works_after_a_fork(house):
    import numpy  # noqa: F401  # Its own threads are not what is counted.
    import onnxruntime  # noqa: F401

    threads = psutil.Process().num_threads()
    reflex.preload(house.home, "en")
    assert psutil.Process().num_threads() <= threads
    if not (child := os.fork()):
        os._exit(house.say("thank you that was useful") != "You're welcome.")
    assert os.waitpid(child, 0)[1] == 0
