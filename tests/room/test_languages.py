"""People's recordings in two languages, to one daemon."""

import pytest

from jarvis.core import files
from jarvis.skills.timers.store import Timers

pytestmark = pytest.mark.real


def test_an_english_and_a_french_request_are_each_answered_in_their_language(house, clip):
    files.replace(house.home.soul_file, "- language: en, fr\n")
    house.undo.callback(house.home.soul_file.unlink)
    house.undo.callback(Timers(house.home).path.unlink, missing_ok=True)
    house.restart()
    house.listens_to("room.monitor")
    replies = []
    for name in (
        "commands-en/set-a-timer-for-5-minutes",
        "commands-fr/minuteur-10-minutes",
        "commands-en/whats-the-date",
    ):
        house.rest()
        house.jarvis.client.call("press")
        house.jarvis.wait_for("state", state="listening")
        house.hear(clip(name))
        turn = house.jarvis.wait_for("done", outcome="finished")["turn"]
        replies.append("".join(e["text"] for e in house.jarvis.events if e["type"] == "clause" and e["turn"] == turn))
    heard = house.seen("heard", "text")
    assert "timer" in replies[0].lower() and "minuteur" in replies[1].lower() and "It's" in replies[2], (heard, replies)
    assert [(timer.seconds, timer.language) for timer in Timers(house.home).list()] == [(300, "en"), (600, "fr")]
    # Only where the French voice can't be had: then no other reads its words.
    if not (house.home.models / "voices/fr_FR-siwis-medium.onnx").exists():
        assert any(replies[1][:12] in text and "no voice for fr" in text for text in house.seen("notice", "text"))
