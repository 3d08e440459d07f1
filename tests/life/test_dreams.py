from pathlib import Path
from unittest.mock import Mock

import pytest

from jarvis import settings
from jarvis.brain.mind import Brain
from jarvis.core import files, soul
from jarvis.core.errors import JarvisError
from jarvis.core.turn import Request
from jarvis.life import dreams
from jarvis.life.suggestions import Suggestions, make
from jarvis.memory import failures
from jarvis.memory.facts import Facts
from jarvis.memory.routines import Routines
from jarvis.skills.lists.store import Todos
from jarvis.testing.messages_server import Refuse, Reply, Use

DREAM = Reply(
    Use("recall_memory", {"query": "units"}),
    Use("search_knowledge", {"query": "df"}),
    Use("add_lesson", {"lesson": "Give temperatures\n# in Celsius."}),
    Use("write_skill", {"name": "free-disk-space", "when": "When the disk is full", "steps": "1. Run df."}),
    Use("suggest", {"kind": "allow", "text": "git status", "why": "It was refused."}),
)


def fail(house, times):
    for number in range(times):
        failures.record(house.home, f"Failure {number}")


@pytest.mark.parametrize(("count", "idle_seconds", "dreamt"), [(3, 600, True), (2, 600, False), (3, 590, False)])
def test_he_dreams_after_three_failures_and_ten_idle_minutes(house, count, idle_seconds, dreamt):
    fail(house, count)
    house.status["idle_seconds"] = idle_seconds
    house.beat()
    assert ("dream" in house.started()) == dreamt


def test_a_dream_murmurs_and_writes_nothing_until_it_is_kept(house, model, snapshot):
    fail(house, 3)
    Facts(house.home).add("He thinks in metric units.")
    model.add(DREAM, "Fish everywhere.")
    before = snapshot(house.home.memory, house.home.config)
    result = dreams.dream(house.world())
    assert snapshot(house.home.memory, house.home.config) == before
    assert ("publish", {"type": "murmur", "text": "Fish everywhere."}) in house.calls
    assert house.said == []

    failures.record(house.home, "A later failure")
    for _ in range(2):
        dreams.keep(house.world(), result)
    Brain(house.home).answer(Request("Is it warm in Oslo?", "later"), Mock())
    notes = str(model.requests[-1]["messages"])
    assert notes.count("- Give temperatures # in Celsius.") == 1
    assert "free-disk-space: When the disk is full" in notes
    assert [each.text for each in Suggestions(house.home).read()] == ["git status"]
    assert settings.load(house.home).commands.allow == []
    assert [entry[17:] for entry in failures.pending(house.home)] == ["A later failure"]


def test_a_dream_that_meets_an_outage_keeps_the_failures_and_waits_an_hour(house, model):
    fail(house, 3)
    model.default = Refuse(529)
    house.status["idle_seconds"] = 600
    for _ in range(7):
        house.tick()
        house.advance(minutes=10)
    assert (house.started().count("dream"), len(failures.pending(house.home))) == (2, 3)


@pytest.fixture
def suggested(home):
    store = Suggestions(home)
    files.replace(store.path, (Path(__file__).parents[1] / "fixtures/formats/suggestions-1.md").read_bytes())
    return store


def test_accepting_a_suggestion_makes_its_change(home, suggested):
    files.replace(home.settings_file, '# Mine\n[commands]\nallow = ["uptime"]\n')
    for number in (1, 2, 4, 5):
        suggested.decide(number, accept=True)
    assert soul.load(home).text == f"{soul.DEFAULT}\nGive temperatures in Celsius.\n"
    assert settings.load(home).commands.allow == ["uptime", "git status"]
    assert [routine.text for routine in Routines(home).read().routines] == ["What is due?"]
    assert [todo.task for todo in Todos(home).list()] == ["Install brightnessctl"]


def test_a_rejected_suggestion_changes_nothing_and_never_comes_back(home, suggested):
    suggested.decide(2, accept=False)
    assert suggested.add([make("allow", "Git status", "Again")]) == 0
    with pytest.raises(JarvisError, match="no open suggestion 2"):
        suggested.decide(2, accept=True)
    assert not home.settings_file.exists()


def test_a_suggestion_that_would_break_the_soul_is_not_applied(home):
    Suggestions(home).add([make("soul", "- language: fr", "")])
    with pytest.raises(JarvisError, match="second, different value"):
        Suggestions(home).decide(1, accept=True)
    assert (home.soul_file.exists(), Suggestions(home).read()[0].state) == (False, "open")
