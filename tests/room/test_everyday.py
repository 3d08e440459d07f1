"""The everyday jobs by voice, with no key, on a real audio server."""

import time

import pytest

from jarvis.memory.facts import Facts
from jarvis.memory.missed import Missed
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.testing import until
from jarvis.times.words import split

pytestmark = [pytest.mark.real, pytest.mark.recognition]


@pytest.fixture
def timers(house):
    store = Timers(house.home)
    house.undo.callback(store.path.unlink, missing_ok=True)
    return store


def is_muted(house):
    return "yes" in house.room.pactl("get-sink-mute", "speaker")


def wait_for_ring(house):
    """Returns what rings, once its sound is coming out of the speaker."""
    ringing = until(lambda: house.status["ringing"], "a ring")
    with house.room.record() as speaker:
        speaker.wait_for_sound(time.monotonic())
    return ringing


def answer_ring(house, words):
    """With no wake word, in the quiet between two rounds."""
    house.jarvis.skip_events()
    house.jarvis.wait_for("state", event="speak")
    house.say(words)
    house.jarvis.wait_for("ringing", ringing=[])
    until(lambda: house.jarvis.state == "idle", "idle")


def test_an_alarm_rings_over_a_muted_speaker_and_is_snoozed_and_stopped(house, timers):
    house.answers("Hey Jarvis.", "Wake me up in fifteen seconds.")
    assert [timer.kind for timer in timers.list()] == ["alarm"]
    volume = house.room.pactl("get-sink-volume", "speaker")
    house.room.pactl("set-sink-mute", "speaker", "1")
    house.undo.callback(house.room.pactl, "set-sink-mute", "speaker", "0")
    house.undo.callback(until, lambda: not (house.home.state / "raised.json").exists())
    house.undo.callback(house.jarvis.client.call, "dismiss")

    assert [ring["kind"] for ring in wait_for_ring(house)] == ["alarm"]
    answer_ring(house, "Snooze for ten seconds.")
    until(lambda: is_muted(house), "the speaker to be muted again")

    wait_for_ring(house)
    answer_ring(house, "Stop the alarm.")
    until(lambda: is_muted(house), "the speaker to be muted again")
    assert house.room.pactl("get-sink-volume", "speaker") == volume
    assert (timers.list(), Missed(house.home).read()) == ([], [])


def test_stop_the_timer_means_the_one_that_rings(house, timers):
    house.answers("Hey Jarvis.", "Set a chicken timer for forty minutes.")
    house.rest()
    house.answers("Hey Jarvis.", "Set a coffee timer for eight seconds.")
    assert [ring["label"].lower() for ring in wait_for_ring(house)] == ["coffee"]
    answer_ring(house, "Stop the timer.")
    assert [timer.label.lower() for timer in timers.list()] == ["chicken"]


def test_a_shopping_list_is_made_changed_and_read(house):
    house.undo.callback(Todos(house.home).path.unlink, missing_ok=True)
    house.answers("Hey Jarvis.", "Add apples, coffee and butter to my shopping list.")
    house.rest()
    assert "coffee" in house.answers("Hey Jarvis.", "Remove coffee from my shopping list.").lower()
    house.rest()
    with house.room.record() as speaker:
        house.answers("Hey Jarvis.", "What is on my shopping list?")
        words = house.words(speaker)
    assert "apples" in words and "butter" in words and "coffee" not in words
    assert house.model.requests == []


def test_a_talk_needs_the_wake_word_only_once(house, timers):
    for store in (Todos(house.home), Facts(house.home)):
        house.undo.callback(store.path.unlink, missing_ok=True)

    talk = []

    def goes_on(words):
        until(lambda: house.jarvis.state == "followup", "him to listen on")
        talk.append((words, reply := house.answers(words)))
        return goes_on("Yes, that's right.") if split(reply) == split(f"Did you say {words}") else reply

    house.configure("ears", followup_seconds=20)
    house.answers("Hey Jarvis.", "Set a timer for ten minutes.")
    goes_on("No, make that fifteen.")
    assert [timer.seconds for timer in timers.list()] == [900]
    goes_on("Add apples to my shopping list.")
    # This voice garbles the word, so he may ask. He must not store what he made of it.
    bananas = [] if goes_on("Oh, and bananas.").endswith("?") else ["bananas"]
    for words in ("Add butter.", "And also coffee."):
        goes_on(words)
    assert [todo.task.lower() for todo in Todos(house.home).list()] == ["apples", *bananas, "butter", "coffee"], talk
    goes_on("Remember that the spare key is in the garage.")
    assert "garage" in goes_on("Where is the spare key?")
    assert house.model.requests == []
