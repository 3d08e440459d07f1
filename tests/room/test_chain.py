"""From a voice at the microphone to an answer at the speaker. Both devices do only 48 kHz stereo."""

import re
import time
from datetime import date

import pytest
from num2words import num2words

from jarvis.testing.messages_server import last_words

pytestmark = pytest.mark.real

SERVERS = ["pulseaudio", "pipewire"]


@pytest.mark.recognition
def test_a_person_asks_the_date_and_the_speaker_says_it_with_no_key(house, clip):
    days = {date.today()}
    with house.room.record() as speaker:
        house.hear(clip("hey-jarvis/2"), clip("commands-en/whats-the-date"))
        house.jarvis.wait_for("state", state="idle")
        words = house.words(speaker)
    days.add(date.today())
    spellings = [(day, num2words(day.day, to="ordinal").replace("-", " ")) for day in days]
    dates = [f"{day:%A %B} {number}".lower() for day, spelled in spellings for number in (day.day, spelled)]
    assert any(each in " ".join(re.findall(r"\w+", words)) for each in dates), words
    assert house.seen("state", "state") == ["listening", "transcribing", "thinking", "speaking", "followup", "idle"]
    assert (house.home.run / "state").read_text() == "idle"
    assert house.seen("notice", "text") == []


@pytest.mark.recognition
def test_a_question_reaches_the_model_and_its_streamed_reply_is_spoken(house, clip):
    house.give_key()
    house.model.default = "It is raining in the garden. Take an umbrella with you."
    with house.room.record() as speaker:
        house.hear(clip("hey-jarvis/2"), clip("commands-en/whats-the-weather"))
        house.jarvis.wait_for("done", outcome="finished")
        words = house.words(speaker)
    assert "weather" in last_words(house.model.requests[-1]).lower()
    assert house.model.rejections == []
    assert "garden" in words and "umbrella" in words


@pytest.mark.servers(*SERVERS, "pipewire-alsa")
@pytest.mark.recognition
def test_a_synthesized_voice_is_answered_aloud_on_devices_of_48_khz_stereo(house):
    assert "2ch 48000Hz" in house.room.pactl("list", "short", "sinks")
    with house.room.record() as speaker:
        house.say("Hey Jarvis.", "Set a timer for ten minutes.")
        house.jarvis.wait_for("tool_call", name="set_timer")
        house.undo.callback(house.jarvis.ask, "Cancel all timers.")
        house.jarvis.wait_for("done", outcome="finished")
        assert "minutes" in house.words(speaker)
    assert house.seen("tool_call", "arguments")[0]["seconds"] == 600


@pytest.mark.recognition
def test_a_speaker_that_swallows_its_first_300_ms_loses_no_word_with_a_lead_in(house):
    house.configure("audio", lead_in_seconds=1)
    with house.room.record() as speaker:
        began = time.monotonic()
        house.jarvis.command("say", "Many people live near the harbour.")
        signal_began = speaker.sounds(began, level=0)[0][0]
        assert speaker.wait_for_sound(began) > signal_began + 0.3
        assert house.words(speaker, signal_began + 0.3).startswith("many people")
