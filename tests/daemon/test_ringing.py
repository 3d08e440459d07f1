import json
import os
import subprocess
from datetime import timedelta

import pytest

from jarvis.core import files
from jarvis.memory.missed import Missed
from jarvis.skills.timers import rings
from jarvis.skills.timers.rings import Ringing
from jarvis.skills.timers.store import Timers
from jarvis.testing import Sandbox, until
from jarvis.testing.brain import wait_for
from jarvis.testing.pulse import PulseRoom
from jarvis.tools.base import local_now
from tests.daemon.rig import LONG_SILENCE
from tests.daemon.test_speaking import start_story

EGGS = "Your eggs timer is done."


def ring_the_eggs(jarvis):
    jarvis.timers.start(1, local_now() - timedelta(seconds=2), "eggs")
    jarvis.client.call("reload")
    jarvis.wait_for("playing")


def missed(jarvis):
    return [happening.text for happening in rings.untold(jarvis.home)]


def test_a_timer_rings_again_and_again_stands_once_in_the_conversation_and_stops_on_stop(jarvis):
    ring_the_eggs(jarvis)
    until(lambda: jarvis.spoken.count(EGGS) == 2, "a second round")
    assert [ring["label"] for ring in jarvis.status["ringing"]] == ["eggs"] and jarvis.state == "speaking"
    jarvis.speak("stop", 0.2)
    jarvis.wait_for("ringing", ringing=[])
    jarvis.reach("idle")
    assert jarvis.transcript == [(EGGS, False)] and len(jarvis.of_type("clause")) == 1
    assert not Missed(jarvis.home).read() and not Ringing(jarvis.home).read()


def test_a_timer_that_nobody_answers_stops_after_ten_minutes_and_is_kept(jarvis):
    ring_the_eggs(jarvis)
    assert [each.text for each in Missed(jarvis.home).read()] == [EGGS] and not missed(jarvis)
    jarvis.let_time_pass(601)
    jarvis.wait_for("ringing", ringing=[])
    assert until(lambda: missed(jarvis)) == [EGGS]


def test_a_timer_with_no_speaker_is_shown_and_kept_at_once(jarvis):
    jarvis.plug("speaker", False)
    try:
        jarvis.restart()
        until(lambda: jarvis.status["problems"], "him to miss the speaker")
        jarvis.timers.start(1, local_now() - timedelta(seconds=2), "eggs")
        jarvis.wait_for("notice", text=EGGS)
        assert until(lambda: missed(jarvis)) == [EGGS] and EGGS not in jarvis.spoken
    finally:
        jarvis.client.call("dismiss")
        jarvis.plug("speaker", True)
        jarvis.restart()


def test_a_typed_request_goes_before_a_ring_which_then_goes_on(jarvis):
    ring_the_eggs(jarvis)
    assert jarvis.ask("hello") == "You said: hello."
    jarvis.wait_for("heard")
    jarvis.reach("idle")
    jarvis.let_time_pass(5)
    jarvis.reach("speaking")
    assert jarvis.status["ringing"]


def test_a_ring_stops_when_a_tool_has_answered_it(jarvis):
    ring_the_eggs(jarvis)
    Ringing(jarvis.home).answer()
    jarvis.wait_for("ringing", ringing=[])
    until(lambda: not Missed(jarvis.home).read(), "it to be struck off")


def test_a_ring_can_be_snoozed_over_the_socket(jarvis):
    ring_the_eggs(jarvis)
    jarvis.client.call("snooze", seconds=120)
    (again,) = jarvis.timers.list()
    assert again.label == "eggs" and 60 < again.seconds_left(local_now()) <= 120 and not jarvis.status["ringing"]


def test_a_dismissal_also_ends_a_ring_that_has_only_just_begun(jarvis):
    ring_the_eggs(jarvis)
    jarvis.remind("tea")
    jarvis.client.call("dismiss")
    assert not jarvis.status["ringing"]
    jarvis.come_to_rest()


def test_a_ring_goes_on_after_a_crash(jarvis):
    ring_the_eggs(jarvis)
    jarvis.daemon.kill()
    jarvis.daemon.wait()
    before = jarvis.spoken.count(EGGS)
    jarvis.start()
    until(lambda: jarvis.spoken.count(EGGS) > before and jarvis.status["ringing"], "it to ring again")


def test_a_thousand_overdue_reminders_are_one_summary_and_none_is_lost(jarvis):
    due = (local_now() - timedelta(seconds=5)).isoformat()
    lines = (f'{{"id": "t{n}", "kind": "reminder", "label": "job {n}", "due": "{due}"}}\n' for n in range(1000))
    (draft := jarvis.folder / "timers").write_text("".join(lines))
    jarvis.timers.path.parent.mkdir(exist_ok=True)
    draft.rename(jarvis.timers.path)
    jarvis.hear_him_say("what you missed.")
    assert jarvis.spoken.count("Reminder") == 1 and "999" in jarvis.transcript[0][0] and not jarvis.timers.list()
    jarvis.let_time_pass(601)
    until(lambda: "".join(missed(jarvis)).count("Reminder: job") == 1000, "them all to be kept")


def test_a_reminder_that_ends_during_a_reply_rings_after_the_sentence_and_stops_on_stop(jarvis):
    start_story(jarvis, "A whole sentence. ", wait_for("rung"))
    jarvis.remind("tea")
    jarvis.hear_him_say("Reminder: tea.")
    jarvis.speak("stop", 0.2)
    jarvis.reach("idle")
    jarvis.ask("anything else")
    assert jarvis.spoken.startswith("A whole sentence. ") and jarvis.spoken.count("Reminder") == 1
    assert not jarvis.timers.list() and not jarvis.status["ringing"]


def test_a_reminder_that_ends_while_he_thinks_does_not_wait_for_the_end_of_a_long_reply(jarvis):
    jarvis.script("think", wait_for("due"), "Well. ", wait_for("never"))
    jarvis.wake("think", LONG_SILENCE)
    jarvis.wait_for("heard")
    jarvis.remind("tea")
    jarvis.open_gate("due")
    jarvis.hear_him_say("Reminder: tea.")


def test_a_reminder_that_nobody_answers_is_said_twice_and_then_kept(jarvis):
    jarvis.remind("tea")
    jarvis.reach("followup")
    jarvis.speak(6.1)
    jarvis.reach("idle")
    jarvis.let_time_pass(20)
    assert until(lambda: missed(jarvis)) == ["Reminder: tea."] and jarvis.spoken.count("Reminder: tea.") == 2


def test_a_reminder_missed_while_he_was_off_is_given_late_and_says_so(jarvis):
    jarvis.stop()
    jarvis.remind("tea", ago=timedelta(minutes=20))
    jarvis.start()
    assert "it was due 20 minutes ago" in until(lambda: "ago" in (said := str(jarvis.transcript)) and said)


def test_a_thank_you_after_the_first_of_many_reminders_leaves_the_others_to_be_told(jarvis):
    jarvis.stop()
    for job in range(6):
        jarvis.remind(f"job {job}")
    jarvis.start()
    jarvis.reach("followup")
    jarvis.speak("thank you", LONG_SILENCE)
    jarvis.wait_for("ringing", ringing=[])
    assert missed(jarvis) == [f"Reminder: job {job}." for job in range(1, 6)]


def test_an_alarm_that_was_due_days_ago_is_told_as_missed_and_does_not_ring(jarvis):
    due = (local_now() - timedelta(days=3)).isoformat()
    files.replace(jarvis.timers.path, json.dumps({"kind": "alarm", "label": "flight", "due": due}))
    assert "flight" in until(lambda: missed(jarvis))[0]
    until(lambda: not jarvis.timers.list() and not Ringing(jarvis.home).read(), "it to be filed away")
    assert not jarvis.spoken and not any(event["ringing"] for event in jarvis.of_type("ringing"))


@pytest.mark.parametrize("is_typed", [False, True], ids=["cancel", "typed"])
def test_a_ring_that_could_only_be_shown_is_answered_by_a_stop(jarvis, is_typed):
    jarvis.plug("speaker", False)
    try:
        jarvis.restart()
        until(lambda: jarvis.status["problems"], "him to miss the speaker")
        jarvis.timers.start(1, local_now() - timedelta(seconds=2), "eggs")
        until(lambda: missed(jarvis), "it to be shown")
        jarvis.ask("stop", source="browser") if is_typed else jarvis.client.call("cancel")
        assert not jarvis.status["ringing"] and not Missed(jarvis.home).read()
    finally:
        jarvis.plug("speaker", True)
        jarvis.restart()


@pytest.mark.real
def test_beside_a_recorder_an_alarm_sounds_and_a_timer_waits_until_it_lets_go(home):
    with PulseRoom(noise_dbfs=None) as room, Sandbox(home, environment=room.variables) as jarvis:
        timers = Timers(home)
        room.pactl("load-module", "module-remap-source", "source_name=microphone", "master=room.monitor")
        until(lambda: "microphone" in room.pactl("list", "short", "sources"), "the microphone")
        parec = ["parec", "--device=microphone"]
        with subprocess.Popen(parec, env=os.environ | room.variables, stdout=subprocess.DEVNULL) as recorder:
            try:
                until(lambda: "parec" in room.pactl("list", "source-outputs"), "the recorder")
                timers.set("alarm", "flight", local_now(), local_now())
                until(lambda: "flight" in jarvis.spoken, "the alarm")
                jarvis.client.call("dismiss")
                timers.start(1, local_now() - timedelta(seconds=2), "eggs")
                jarvis.wait_for("notice", text=EGGS)
                until(lambda: jarvis.state == "idle", "him to rest")
                assert EGGS not in jarvis.spoken
            finally:
                recorder.kill()
        until(lambda: EGGS in jarvis.spoken, "the timer")
