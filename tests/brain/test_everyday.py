"""The everyday jobs with no model, turn after turn. The clock stands at 14:05 on Monday, March 1."""

from datetime import timedelta

import pytest

from jarvis import languages
from jarvis.brain.reflex import Reflex
from jarvis.core import files
from jarvis.core.turn import ToolCall
from jarvis.skills import catalog
from jarvis.skills.timers.store import Timers
from jarvis.testing.household import Household
from jarvis.tools import table
from jarvis.tools.base import Context
from jarvis.tools.toolbox import Toolbox

CONVERSATIONS = {
    "he says which 7 he took": """
        wake me at 7 > Alarm set for 7:00 AM tomorrow.
        set an alarm for 7 > Alarm set for 7:00 PM today.
        set an alarm in 20 minutes > Alarm set for 2:25 PM today.""",
    "alarms are listed, moved, skipped and cancelled": """
        wake me at 7 > Alarm set for 7:00 AM tomorrow.
        wake me at 6:30 on weekdays > Alarm set for 6:30 AM on weekdays.
        move my alarm to 8 > Which one: 6:30 AM on weekdays or 7:00 AM tomorrow?
        7 > It now rings at 8:00 AM tomorrow.
        move the 8 am alarm 15 minutes earlier > It now rings at 7:45 AM tomorrow.
        skip the next alarm > Skipped the alarm for 6:30 AM tomorrow. It rings again at 6:30 AM on Wednesday.
        cancel my alarm > Which one: 7:45 AM tomorrow or 6:30 AM on weekdays?
        the first one > Cancelled the alarm for 7:45 AM tomorrow.
        cancel the 9 am alarm > There is no such alarm.
        what alarms do I have > Your alarm is set for 6:30 AM on weekdays, next at 6:30 AM on Wednesday.""",
    "cancelling tomorrow's alarm keeps one that repeats": """
        wake me at 7 every day > Alarm set for 7:00 AM every day.
        cancel tomorrow's alarm > Skipped the alarm for 7:00 AM tomorrow. It rings again at 7:00 AM on Wednesday.""",
    "an alarm is put together from answers": """
        set an alarm > For what time?
        on Friday > For what time?
        7 > Alarm set for 7:00 AM on Friday.
        set an alarm for February 30 at 7 > There is no such day. When should it be?""",
    "a timer is changed and asked about by name": """
        set a timer for the pasta for 9 minutes > Your pasta timer is set for 9 minutes.
        add a minute > You have 10 minutes left on the pasta timer.
        pause the timer > You have 10 minutes left on the pasta timer, which is paused.
        set a timer for 20 minutes > Timer set for 20 minutes.
        resume the timer > You have 10 minutes left on the pasta timer.
        take 2 minutes off the pasta timer > You have 8 minutes left on the pasta timer.
        how long is left on the pasta timer > You have 8 minutes left on the pasta timer.""",
    "fractions of an hour": """
        set a timer for .5 hours > Timer set for 30 minutes.
        set a timer for 1/2 an hour > Timer set for 30 minutes.
        set a timer for 2 and a 1/2 hours > Timer set for 2 hours and 30 minutes.
        5 minutes > Timer set for 5 minutes.""",
    "he takes the answer to his question": """
        set a timer > For how long?
        10 > Timer set for 10 minutes.
        set a pasta timer for 9 minutes > Your pasta timer is set for 9 minutes.
        cancel the timer > Which one: pasta or 10 minutes?
        pasta > Cancelled the pasta timer.""",
    "never mind, no or a new request drops the question": """
        set a timer > For how long?
        never mind >
        10 > MODEL
        set a timer > For how long?
        no > All right.
        add an item > What shall I add?
        what time is it > It's 2:05 PM.
        milk > MODEL
        add an item > What shall I add?
        why is the sky blue > MODEL""",
    "a reminder gets its text and its time": """
        remind me > What shall I remind you of?
        feed the cat > When shall I remind you?
        in an hour > I'll remind you at 3:05 PM today: feed the cat.
        remind me later to call Dad > When shall I remind you?
        tomorrow at 9 > I'll remind you at 9:00 AM tomorrow: call Dad.
        cancel the reminder to feed the cat > Cancelled the reminder at 3:05 PM today: feed the cat.
        what are my reminders > You have one reminder: call Dad, at 9:00 AM tomorrow.
        remind me to buy bread when I leave > MODEL
        remind me of the capital of France > MODEL""",
    "other places and days": """
        what time is it in Auckland > It's 3:05 AM on Tuesday in Auckland.
        what time is it in Dallas Texas > It's 8:05 AM in Dallas Texas.
        what time is it in Paris Texas > MODEL
        what time is it in Australia > MODEL
        how many days until Christmas > 299 days, until Saturday, December 25.
        what's tomorrow's date > That's Tuesday, March 2.""",
    "in French": """
        mets un réveil > À quelle heure ?
        demain à 7 h > L'alarme sonnera demain à 7 h 00.
        mets un minuteur de 9 minutes pour les pâtes > Minuteur pâtes lancé pour 9 minutes.
        minuteur 10 minutes > Minuteur de 10 minutes lancé.
        annule le minuteur > Lequel : pâtes ou 10 minutes ?
        les pâtes > J'ai annulé le minuteur pâtes.""",
}


@pytest.fixture(autouse=True)
def no_locale(monkeypatch):
    for name in ("LC_ALL", "LC_TIME", "LC_MEASUREMENT", "LANG"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def house(home):
    return Household(home)


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_a_conversation(home, name):
    house = Household(home, "fr" if name == "in French" else "en")
    for line in CONVERSATIONS[name].strip().splitlines():
        said, reply = (part.strip() for part in line.split(">"))
        assert house.say(said) == (None if reply == "MODEL" else reply), said


def test_stop_the_timer_just_after_one_rang_spares_the_other(home, house):
    house.say("set an egg timer for 3 minutes")
    house.say("set a roast timer for an hour")
    house.now += timedelta(minutes=3, seconds=5)
    assert house.say("stop the timer") == "Stopped."
    assert [timer.label for timer in Timers(home).list()] == ["roast"]


@pytest.mark.parametrize(
    ("said", "arguments"),
    [
        ("volume up 10", {"change": 10}),
        ("down 80 percent", {"change": -80}),
        ("volume 5", {"percent": 50}),
        ("volume 5 percent", {"percent": 5}),
        ("volume 35", {"percent": 35}),
    ],
)
def test_the_volume_changes_by_an_amount_or_goes_to_a_level(house, said, arguments):
    house.say(said)
    assert house.calls == [("set_volume", arguments)]


def test_a_question_lapses(house):
    house.say("set a timer")
    house.now += timedelta(minutes=3)
    assert house.say("10") is None


def test_a_question_in_another_conversation_does_not_drop_this_one(home):
    def say(text, turn, previous):
        context = Context(home, caller="browser", said=text, turn=turn, previous_turn=previous)
        return Reflex(context, text).perform(lambda *call: Toolbox(context).call(ToolCall("1", *call))).text

    assert say("set a timer", "desk 1", "") == "For how long?"
    assert say("set an alarm", "kitchen 1", "") == "For what time?"
    assert say("10", "desk 2", "desk 1") == "Timer set for 10 minutes."


@pytest.mark.parametrize(
    ("locale", "setting", "time", "measure"),
    [
        ("en_US.UTF-8", "", "It's 2:05 PM.", "2 kilograms is about 4.41 pounds, or 4 pounds 7 ounces."),
        ("en_GB.UTF-8", "", "It's 14:05.", "Into which unit?"),
        ("en_US.UTF-8", 'clock = 24\nunits = "metric"', "It's 14:05.", "Into which unit?"),
        (
            "de_DE.UTF-8",
            'clock = "12"\nunits = "imperial"',
            "It's 2:05 PM.",
            "2 kilograms is about 4.41 pounds, or 4 pounds 7 ounces.",
        ),
    ],
)
def test_the_clock_and_the_units_follow_the_locale_or_a_setting(house, monkeypatch, locale, setting, time, measure):
    monkeypatch.setenv("LANG", locale)
    files.replace(house.home.settings_file, f"[locale]\n{setting}\n")
    assert (house.say("what time is it"), house.say("convert 2 kilos")) == (time, measure)


@pytest.mark.parametrize("language", languages.known()[1:])
def test_each_language_has_every_command_that_english_has(language):
    def commands(language):
        rules = (rule for rule in catalog.built_in(language).rules if rule.action)
        return {(rule.action, rule.arguments.get("action"), rule.arguments.get("kind")) for rule in rules}

    assert commands("en") == commands(language)


def test_with_no_brain_a_spoken_request_gets_a_plain_sentence_and_the_advice_is_a_notice_once(talk):
    notices = []
    for _ in range(2):
        reply = talk("Why is the sky blue?", spoken=True)
        assert reply.startswith("Sorry, I can't do that yet") and "jarvis" not in reply
        notices.append(talk.answer.notice)
    assert "jarvis key" in notices[0] and not notices[1]


def test_his_question_is_answered_with_no_model_although_there_is_one(talk, cloud):
    assert talk("Set a timer") == "For how long?"
    assert talk("Ten minutes").startswith("Timer set for 10 minutes.")
    assert not cloud.requests


def test_what_the_model_is_told_that_background_work_cannot_do_is_true():
    tools = table.built_in()
    assert {tool.declaration.effect for tool in tools.values() if "mission" in tool.declaration.background} == {"reads"}
    for name in ("set_alarm", "look_at_screen"):
        assert "routine" not in tools[name].declaration.background
