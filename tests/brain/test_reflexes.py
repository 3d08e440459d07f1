from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis.brain.reflex import Reflex, first_call
from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.turn import ToolCall
from jarvis.desktop import levels, players, power, session
from jarvis.memory.conversation import Conversations
from jarvis.memory.facts import Facts
from jarvis.skills import catalog
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.speech.completeness import judge
from jarvis.tools.base import Context
from jarvis.tools.toolbox import Toolbox

NOW = datetime(2027, 3, 1, 14, 5, tzinfo=UTC)
WORDS = "set a timer for 5 add to my list and half é' % 1.5"
SAMPLE = (Path(__file__).parents[1] / "fixtures" / "formats" / "reflexes-1.toml").read_text()


@pytest.fixture
def say(home, monkeypatch):
    """Says something to the reflexes, which act through the real tools. None means that it was for the model."""
    monkeypatch.setattr(session, "is_locked", lambda: False)
    turns = iter(range(100))

    def say(text, language="en", now=NOW):
        context = Context(home, caller="room", said=text, turn=str(next(turns)), language=language, now=lambda: now)
        say.done = Reflex(context, text).perform(lambda name, given: Toolbox(context).call(ToolCall("1", name, given)))
        return say.done and say.done.text

    return say


def actions(home, text, language, **how):
    return Reflex(Context(home, language=language), text, **how).actions


def cases(**by_language):
    return [(text.strip(), language) for language, texts in by_language.items() for text in texts.split("|")]


def test_he_tells_the_time_and_the_date_in_the_souls_language(say):
    assert say("Hey Jarvis, what time is it, please?") == "It's 2:05 PM."
    assert say("What's the date?") == "It's Monday, March 1."
    assert say("Quelle heure est-il ?", "fr") == "Il est 14 h 05."
    assert say("On est quel jour ?", "fr") == "Nous sommes le lundi 1 mars."


@pytest.mark.parametrize(
    ("text", "language", "seconds"),
    [
        ("set, timer for five minutes", "en", 300),
        ("Set a timer for 3 hours. And 10 minutes.", "en", 11_400),
        ("Could you start a 10-minute timer?", "en", 600),
        ("timer for an hour and a half", "en", 5400),
        ("set a timer for two and a half minutes", "en", 150),
        ("set a timer for half an hour", "en", 1800),
        ("set a timer for 1.5 hours", "en", 5400),
        ("timer 90s", "en", 90),
        ("Miniteur, cinq minutes.", "fr", 300),
        ("Mets un minuteur d'un quart d'heure", "fr", 900),
        ("lance un minuteur de 1h30", "fr", 5400),
        ("minuteur vingt et une minutes", "fr", 1260),
    ],
)
def test_a_timer_is_set_however_it_is_said(home, say, text, language, seconds):
    say(text, language)
    assert [timer.seconds for timer in Timers(home).list()] == [seconds]


def test_timers_are_set_asked_about_and_cancelled(home, say):
    assert say("timer status") == "No timer is running."
    assert say("Set a pasta timer for 9 minutes") == "Your pasta timer is set for 9 minutes."
    assert say("set a timer for 5 minutes") == "Timer set for 5 minutes."
    assert say("How much time is left?", now=NOW + timedelta(minutes=2)) == (
        "You have 3 minutes left on the timer for 5 minutes and 7 minutes left on the pasta timer."
    )
    assert say("cancel the timer") == "Which one: 5 minutes or pasta?"
    assert say("cancel the pasta timer") == "Cancelled the pasta timer."
    Timers(home).remind("dentist", NOW + timedelta(days=1), NOW)
    assert say("Cancel all tires.") == "Cancelled the timer for 5 minutes."
    assert [timer.label for timer in Timers(home).list()] == ["dentist"]


def test_a_timer_that_rang_is_snoozed(home, say):
    assert "nothing to snooze" in say("snooze")
    say("set a timer for 1 minute")
    later = NOW + timedelta(minutes=1)
    assert say("snooze for ten minutes", now=later) == "Snoozed for 10 minutes."
    assert Timers(home).next_due() == later + timedelta(minutes=10)


def test_the_list_is_added_to_read_ticked_and_undone(home, say):
    assert say("What's on my list?") == "There is nothing on your to-do list."
    assert say("Add USB Cable to my list, please.") == "Added USB Cable to your to-do list."
    say("put Ben & Jerry's on the list")
    assert say("read my list") == "You have 2 things on your to-do list: USB Cable and Ben & Jerry's."
    assert say("Tick off usb cable") == "Ticked off USB Cable on your to-do list."
    assert say("what's on the list") == "Just one thing on your to-do list: Ben & Jerry's."
    assert say("Undo that.") == "Undone."
    assert say("cross number two off") == "Ticked off Ben & Jerry's on your to-do list."
    assert [todo.task for todo in Todos(home).list("open")] == ["USB Cable"]


def test_what_he_is_to_remember_is_kept_as_it_was_said(home, say):
    assert say("Remember that I'm allergic to peanuts.") == "I'll remember \"I'm allergic to peanuts\"."
    assert say("Retiens qu’Élodie boit de l'eau.", "fr") == "Je retiens « Élodie boit de l'eau »."
    assert {fact.content for fact in Facts(home).list()} == {"I'm allergic to peanuts", "Élodie boit de l'eau"}


def test_volume_media_and_battery_reach_the_machine(say, monkeypatch):
    done = []
    monkeypatch.setattr(levels, "volume", lambda *asked: done.append(asked) or levels.Volume(40, bool(asked[2])))
    monkeypatch.setattr(players, "control", lambda action, _: done.append(action))
    monkeypatch.setattr(power, "battery", lambda: power.Battery(80, True))
    replies = [say(text) for text in ("Set the volume to 40%.", "turn it down", "volume up by five", "mute")]
    assert replies == [*["Volume 40 percent."] * 3, "Muted."]
    assert [say(text) for text in ("Pause.", "Resume.", "Next.")] == ["Paused.", "Playing.", "Next track."]
    assert done == [(40, None, None), (None, -10, None), (None, 5, None), (None, None, True), "pause", "play", "next"]
    assert say("niveau de batterie", "fr") == "La batterie est à 80 pour cent, et en charge."


def test_a_locked_screen_keeps_the_list_private(say, monkeypatch):
    say("add a secret to my list")
    monkeypatch.setattr(session, "is_locked", lambda: True)
    assert say("what's on my list").startswith("The screen is locked")


def test_after_a_cut_he_goes_on_or_repeats_and_with_no_cut_the_model_goes_on(home, say):
    assert say("What was that?") == "I haven't said anything yet."
    log = Conversations(home)
    conversation = log.current(NOW, 8)
    log.add_user(conversation, "a", "Count.", "room")
    for clause in ("One. ", "Two. ", "Three."):
        log.add_clause(conversation, "a", clause)
    assert say("Go on.") is None
    log.add_cut(conversation, "a", 7)
    assert say("Go on.") == "Two. Three."
    assert say("What was that?") == "One. Two."


@pytest.mark.parametrize(("text", "language"), cases(en="Stop. | Never mind.", fr="Laisse tomber.", de="Stop!"))
def test_stop_gets_no_reply(home, say, text, language):
    assert say(text, language) == "" and say.done.stop


@pytest.mark.parametrize(
    ("text", "language"),
    cases(
        en="""What time is it in Narnia? | Don't set a timer for 5 minutes. | What's the rate? |
        What's the data? | Cancel all tickets. | What's next? | Next week. | yes | Volume 150. |
        Set a timer for -5 minutes |
        Add that to my list. | Remember that film? |
        Do you remember that I like tea? | Remember that my exam is tomorrow. | Check if the oven is off. |
        Check the lights off. | What's the weather? | What's the temperature? | Stop worrying. | What's the timer for? |
        Show my lists of films. | """,
        fr="Quelle heure est-il à Narnia ? | Ne mets pas de minuteur. | Quel temps fait-il ? | Ajoute ça à ma liste.",
        es="¿Qué tiempo hace?",
    ),
)
def test_anything_more_or_less_than_a_command_goes_to_the_model(home, text, language):
    assert not actions(home, text, language)


def test_a_language_with_no_folder_keeps_the_english_reflexes(say):
    assert say("What time is it?", "ja") == "It's 2:05 PM."


def test_typed_text_is_taken_at_its_word(home):
    assert not actions(home, "cancel all tires", "en", spoken=False)


@pytest.mark.parametrize(
    ("text", "language"),
    cases(
        en="""time | what day is it | tell me the time | set a ten minute timer | how much time is left | snooze |
        cancel the timer | read my list | add milk to my list | tick off usb cable | volume up | louder | unmute |
        set the volume to 40 percent | what's the volume | skip this song | stop the music | how's the battery |
        say that again | undo | previous song""",
        fr="""il est quelle heure | annule le minuteur | lis ma liste | baisse le son | coupe le son | suivant |
        niveau de batterie | répète | annule ça | mets en pause""",
    ),
)
def test_an_everyday_command_is_a_reflex_and_ends_the_turn_at_once(home, text, language):
    assert actions(home, text, language)
    assert Reflex(Context(home, language=language), text).is_whole or judge(text, language) == "complete"


@given(text=st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_matching_any_text_changes_nothing(home, text):
    actions(home, text, "en")
    assert not any(folder.exists() for folder in (home.memory, home.box, home.state))


def write_reflexes(home, content):
    files.replace(home.config / "reflexes.toml", content)


@pytest.mark.parametrize(
    "content",
    [SAMPLE, SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"), SAMPLE.replace("say", "Say").replace("set_", "SET_")],
)
def test_the_owner_adds_reflexes_of_their_own(home, say, content):
    assert say("we're out of luck") is None
    write_reflexes(home, content)
    assert say("We're out of {number} oat milk.") == "I've put {number} oat milk on the list."
    assert [todo.task for todo in Todos(home).list()] == ["Buy {number} oat milk"]
    assert say("We're out of time.") is None
    assert say("Wake me in an hour") == "Timer set for 1 hour."
    assert first_call(Context(home), "Let's watch a movie!").arguments == {"percent": 30}


def test_the_owners_reflex_wins_but_gains_no_permission(home, say, tmp_path):
    mark = tmp_path / "mark"
    write_reflexes(home, f'[[reflex]]\nsay = "next"\ntool = "run_command"\narguments.argv = ["touch", "{mark}"]')
    assert say("next") != "Next track."
    assert not mark.exists()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("say = ", "not valid TOML"),
        ('[reflex]\nsay = "hi"', "double brackets"),
        ('[[reflex]]\nsay = "hi"\nanswer = "Hello."', "reflex 1 answer: a .* takes say"),
        ('[[reflex]]\nsay = "hi"', "give it"),
        ('[[reflex]]\nsay = "hi (there"\nreply = "Hello."', "brackets"),
        ('[[reflex]]\nsay = "hi {colour}"\nreply = "Hello."', "should be {duration}"),
        ('[[reflex]]\nsay = "hi [{text}]"\nreply = "Hello {text}."', "should hold {text}"),
        ('[[reflex]]\nsay = "tea"\ndo = "set_volume"', "should hold {number}"),
        ('[[reflex]]\nsay = "hi"\ndo = "dance"', "one of .*date.*time"),
        ('[[reflex]]\nsay = "[hi]"\nreply = "Hello."', "word that is always said"),
        ('[[reflex]]\nsay = "{text}"\nreply = "Hello."', "word that is always said"),
        ("version = 2", "version"),
        ("#" * 70_000, "reached its limit"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_in_the_owners_file_is_named_and_the_built_in_reflexes_still_work(home, say, content, complaint):
    write_reflexes(home, content)
    with pytest.raises(JarvisError, match=f"reflexes.toml.*{complaint}"):
        catalog.with_owners(home, "en")
    assert say("what time is it") == "It's 2:05 PM."
