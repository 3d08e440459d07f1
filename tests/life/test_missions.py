import pytest

from jarvis.core.errors import JarvisError
from jarvis.desktop import session
from jarvis.life import missions
from jarvis.memory.errands import Errands, mission
from jarvis.skills.missions import tools
from jarvis.testing.messages_server import Refuse, Use

REPORT = Use("write_report", {"title": "Sea otters", "report": "They float.", "finding": "They hold hands."})
READY = 'The report on "Sea otters" is in your output folder: They hold hands.'


def reports(house):
    return sorted(path.name for path in house.home.box.glob("output/*"))


@pytest.fixture
def killed(house):
    """A mission whose process has died, before it could even begin."""
    Errands(house.home).add(mission("Otters"))
    house.beat()
    house.queue.clear()


def test_a_mission_is_written_up_and_reported_in_one_sentence_when_he_is_next_idle(house, model):
    model.add(REPORT)
    Errands(house.home).add(mission("Look into sea otters"))
    house.status["state"] = "speaking"
    house.tick()
    assert "They float." in (house.home.box / "output/2027-03-22-sea-otters.md").read_text()
    assert house.said == []
    house.status["state"] = "idle"
    for _ in range(2):
        house.advance(minutes=1)
        house.tick()
    assert [text for _, text in house.said] == [READY]


def test_a_finding_waits_for_the_screen_to_be_unlocked(house, model, monkeypatch):
    model.add(REPORT)
    Errands(house.home).add(mission("Look into sea otters"))
    with monkeypatch.context() as locked:
        locked.setattr(session, "_locker_runs", lambda: True)
        house.tick()
    assert house.said == []
    house.advance(minutes=1)
    house.tick()
    assert [text for _, text in house.said] == [READY]


def test_a_second_report_never_replaces_the_first(house, model):
    model.add(REPORT, "Done.", REPORT, Refuse(400))
    for _ in range(2):
        missions.perform(house.world(), "Otters")
    assert reports(house) == ["2027-03-22-sea-otters-2.md", "2027-03-22-sea-otters.md"]


def test_a_restart_does_not_lose_a_mission(house, model, killed):
    house.restart()
    house.tick()
    assert reports(house) == ["2027-03-22-otters.md"]


def test_a_cancelled_mission_stays_cancelled(house, model, killed):
    house.tick()
    house.restart()
    house.tick()
    assert (model.requests, house.missed()) == ([], ['"Otters" was stopped before it was done.'])


def test_a_running_mission_is_neither_started_again_nor_taken_for_dead(house, model):
    def beat_meanwhile(_):
        house.beat()
        return "They float."

    model.add(beat_meanwhile)
    Errands(house.home).add(mission("Otters"))
    house.tick()
    assert (house.started(), len(house.missed())) == (["mission"], 1)


def test_a_mission_with_no_brain_says_so_and_ends(house):
    Errands(house.home).add(mission("Otters"))
    house.tick()
    assert "jarvis key" in house.shown[0][1]
    assert Errands(house.home).read() == []


def test_two_missions_run_at_once_and_the_others_wait(house):
    for number in range(5):
        Errands(house.home).add(mission(f"Topic {number}"))
    house.beat()
    assert house.started() == ["mission", "mission"]


def test_with_no_daemon_a_mission_is_queued_and_can_be_called_off(house):
    context = house.world().context("terminal")
    assert tools.start_mission(context, "Otters").startswith("Queued")
    tools.drop_mission(context, tools.list_missions(context).split()[0])
    house.tick()
    assert house.started() == []


@pytest.mark.parametrize("topic", [" ", "x" * 4001])
def test_an_empty_or_endless_topic_is_refused(topic):
    with pytest.raises(JarvisError, match="1 to 4,000 characters"):
        mission(topic)
