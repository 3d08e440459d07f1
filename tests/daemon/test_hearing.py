import base64
from concurrent.futures import ThreadPoolExecutor

from jarvis.testing import until, voices
from jarvis.testing.brain import recognize, run, wait_for
from jarvis.testing.voices import NOISE
from tests.daemon.rig import LONG_SILENCE


def test_one_wake_word_makes_one_exchange_and_is_no_part_of_the_request(jarvis):
    jarvis.script("what time is it", "Noon.")
    jarvis.request("what time is it")
    jarvis.reach("followup")
    jarvis.speak(6.1)
    jarvis.reach("idle")
    jarvis.catch_up()
    assert jarvis.states == ["listening", "transcribing", "thinking", "speaking", "followup", "idle"]
    assert jarvis.spoken == "Noon. "
    assert jarvis.transcript == [("what time is it", False), ("Noon.", False)]
    assert set(jarvis.status["timings"]) == {"pause", "stt", "brain", "voice", "playing"}


def test_a_request_made_while_he_still_loads_is_answered(jarvis):
    def ask_once_the_microphone_is_open():
        until(jarvis.microphone_is_open, "the microphone to open")
        jarvis.request("good morning")

    jarvis.stop()
    (jarvis.folder / "loads.until.woken").touch()
    with ThreadPoolExecutor() as meanwhile:
        meanwhile.submit(ask_once_the_microphone_is_open)
        jarvis.start()
    jarvis.hear_him_say("You said: good morning.")


def test_a_wake_word_followed_by_silence_asks_nothing(jarvis):
    jarvis.wake(5.1)
    jarvis.reach("idle")
    assert jarvis.states == ["listening", "idle"] and not jarvis.requests


def test_a_wake_word_followed_by_noise_asks_nothing(jarvis):
    jarvis.wake(NOISE * 40, 5.5)
    jarvis.reach("idle")
    assert jarvis.transcripts == [""] and not jarvis.requests and not jarvis.spoken


def test_a_request_ends_though_the_clatter_goes_on(jarvis):
    jarvis.wake("tell me about otters")
    with (jarvis.folder / "microphone").open("a", newline="") as microphone:
        microphone.write(("\f" * 30 + NOISE * 3) * 10)
    assert jarvis.wait_for("heard")["text"] == "tell me about otters"


def test_a_short_yes_right_after_his_question_is_heard(jarvis):
    jarvis.script("delete my list", "Sure?")
    jarvis.request("delete my list")
    jarvis.reach("followup")
    jarvis.speak("yes", LONG_SILENCE)
    jarvis.wait_for("heard")
    assert jarvis.heard == ["delete my list", "yes"]


def test_a_pause_inside_a_request_does_not_end_it(jarvis):
    jarvis.wake("add milk and ", 0.7)
    jarvis.understand("add milk and")
    jarvis.speak("eggs", LONG_SILENCE)
    jarvis.wait_for("done")
    assert jarvis.heard == ["add milk and eggs"]
    assert next(event["text"] for event in jarvis.events if event["type"] == "partial") == "add milk and"


def test_a_request_that_only_resembles_the_wake_word_arrives_whole(jarvis):
    jarvis.request("A jar of honey")
    assert jarvis.wait_for("heard")["text"] == "A jar of honey"


def test_a_request_of_25_seconds_arrives_whole(jarvis):
    stretches = [f"{word} and " * 50 for word in ("pears", "plums", "limes", "dates", "kiwis")]
    jarvis.wake()
    for count, stretch in enumerate(stretches, 1):
        jarvis.speak(stretch, 0.4)
        jarvis.understand("".join(stretches[:count]).strip())
    jarvis.speak("figs", LONG_SILENCE)
    assert jarvis.wait_for("heard")["text"] == "".join(stretches) + "figs"


def test_a_guess_is_neither_said_nor_stored_nor_acted_on(jarvis, tmp_path):
    jarvis.script("purple otters", "A guess.", run("touch", str(tmp_path / "done")))
    jarvis.wake("purple otters ", 0.2)
    until(lambda: jarvis.requests, "the guess")
    jarvis.speak("swim", LONG_SILENCE)
    jarvis.reach("followup")
    assert jarvis.spoken == "You said: purple otters swim. " and not (tmp_path / "done").exists()
    assert jarvis.transcript == [("purple otters swim", False), ("You said: purple otters swim.", False)]
    assert len({event["epoch"] for event in jarvis.events}) == 1


def test_a_request_that_is_a_whole_intent_needs_no_silence_after_it(jarvis):
    jarvis.script("purple otters", recognize(), "Lovely.")
    jarvis.wake("purple otters", 0.2)
    jarvis.hear_him_say("Lovely.")


def test_a_halting_speaker_costs_three_wasted_requests_at_most(jarvis):
    words = ["purple otters", "brown otters", "green otters", "large otters", "small otters", "happy otters"]
    jarvis.wake()
    for count, word in enumerate(words, 1):
        jarvis.speak(f"{word} ", 0.2)
        jarvis.understand(said := " ".join(words[:count]))
        if count <= 3:
            until(lambda said=said: any(request["text"] == said for request in jarvis.requests), "the guess")
    jarvis.speak(LONG_SILENCE)
    jarvis.wait_for("clause")
    assert [request["text"] for request in jarvis.requests] == [" ".join(words[:n]) for n in (1, 2, 3, 6)]


def test_carrying_on_just_after_he_has_answered_amends_the_request(jarvis):
    jarvis.script("set a timer for 3 hours", "Three hours. ", wait_for("never"))
    jarvis.wake("set a timer for 3 hours", 0.2)
    first = jarvis.wait_for("heard")
    jarvis.speak(0.3, "and 10 minutes", 0.2)
    jarvis.reach("listening")
    jarvis.speak(LONG_SILENCE)
    second = jarvis.wait_for("heard")
    assert (second["text"], second["amends"]) == ("set a timer for 3 hours and 10 minutes", first["turn"])
    jarvis.wait_for("done", outcome="finished")
    assert jarvis.requests[-1]["amends"] == first["turn"]
    assert [text for text, _ in jarvis.transcript] == [second["text"], f"You said: {second['text']}."]


def test_follow_ups_need_no_wake_word_up_to_their_cap(jarvis):
    jarvis.configure("ears", max_followups=2)
    jarvis.script("what time is it", "Noon.")
    jarvis.request("what time is it")
    for _ in range(2):
        jarvis.reach("followup")
        jarvis.speak("what time is it", LONG_SILENCE)
    jarvis.reach("idle")
    assert len(jarvis.heard) == 3 and jarvis.spoken == "Noon. " * 3


def test_the_button_starts_and_ends_a_request(jarvis):
    with jarvis.ear_opening():
        jarvis.client.call("press")
    jarvis.speak("add milk and", 0.2)
    jarvis.understand("add milk and")
    jarvis.client.call("press")
    assert jarvis.wait_for("heard")["text"] == "add milk and"


def test_the_button_and_the_silence_ending_a_turn_together_make_one_request(jarvis):
    jarvis.script("purple otters", wait_for("pressed"), "Lovely.")
    with jarvis.ear_opening():
        jarvis.client.call("press")
    jarvis.speak("purple otters", LONG_SILENCE)
    jarvis.wait_for("heard")
    jarvis.client.call("press")
    jarvis.open_gate("pressed")
    assert jarvis.wait_for("done")["outcome"] == "finished" and jarvis.heard == ["purple otters"]


def test_a_recording_cancelled_as_it_starts_is_never_used(jarvis):
    jarvis.wake("open the pod bay and")
    jarvis.reach("listening")
    jarvis.client.call("cancel")
    jarvis.reach("idle")
    jarvis.speak(0.5)
    jarvis.request("what time is it")
    jarvis.wait_for("done", outcome="finished")
    assert jarvis.heard == ["what time is it"] and len(jarvis.requests) == 1


def test_with_push_to_talk_only_the_button_opens_the_microphone(jarvis):
    jarvis.configure("ears", push_to_talk=True)
    until(lambda: not jarvis.microphone_is_open(), "the microphone to close")
    jarvis.request("not for him")
    jarvis.client.call("press")
    until(jarvis.microphone_is_open, "the microphone to open")
    until(lambda: jarvis.speak("and " * 5, 0.2) or jarvis.transcripts, "him to hear")
    jarvis.client.call("press")
    jarvis.wait_for("heard")
    jarvis.client.call("cancel")
    until(lambda: not jarvis.microphone_is_open(), "the microphone to close")
    assert "him" not in jarvis.heard[0]


def test_a_recording_from_a_browser_is_answered_there_and_not_in_the_room(jarvis):
    def send(text):
        with jarvis.client.stream("hear", pcm=base64.b64encode(voices.encode(text).tobytes()).decode()) as stream:
            return list(stream)

    assert [event["type"] for event in send("hello there")] == ["heard", "clause", "audio", "done"]
    assert "No speech" in send(NOISE * 20)[-1]["reason"] and not jarvis.spoken
