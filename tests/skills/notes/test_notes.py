from datetime import timedelta

import pytest

from jarvis.core import files
from jarvis.memory import search
from jarvis.skills.notes import store
from jarvis.testing.household import Household


def stored(home):
    return {store.read(home, path).text for path in store.newest_first(home)}


@pytest.mark.parametrize(
    ("language", "requests", "note"),
    [
        ("en", ["Make a note that the meter reads 4471"], "the meter reads 4471"),
        ("en", ["Take a note: ask Tom about Friday, not Monday."], "ask Tom about Friday, not Monday"),
        ("en", ["Note to self, the fuse is 13 amps"], "the fuse is 13 amps"),
        ("en", ["Jot down 0161 496 0000"], "0161 496 0000"),
        ("en", ["Add blue paint code 45 to my notes"], "blue paint code 45"),
        ("en", ["Take a note", "The boiler was serviced in May"], "The boiler was serviced in May"),
        ("fr", ["Note que le compteur indique 4471"], "le compteur indique 4471"),
        ("fr", ["Prends une note", "Le fusible fait 13 ampères"], "Le fusible fait 13 ampères"),
    ],
)
def test_a_note_is_stored_whole_and_read_back(home, language, requests, note):
    house = Household(home, language)
    assert note in [house.say(text) for text in requests][-1] and stored(home) == {note}
    assert note in house.say({"en": "What was my last note?", "fr": "Quelle était ma dernière note ?"}[language])


@pytest.mark.parametrize(
    "text", ["Make a note of that", "Write that down", "Write down milk on my shopping list", "Put this in my notes"]
)
def test_what_belongs_elsewhere_is_no_note(home, text):
    Household(home).say(text)
    assert stored(home) == set()


@pytest.fixture
def house(home):
    house = Household(home)
    for text in ("the gas meter reads 4471", "the water meter reads 88", "the fuse is 13 amps"):
        house.say(f"Make a note that {text}")
    return house


def test_notes_are_listed_and_found_by_all_the_words(house):
    assert house.say("Read my notes").startswith("You have 3 notes")
    assert "4471" in (found := house.say("What did I note about the gas meter?")) and "88" not in found
    assert house.say("Do I have a note about the parking meter?").startswith("I found no note")


def test_he_asks_which_note_to_delete_and_can_put_it_back(home, house):
    before = stored(home)
    assert house.say("Delete the note about the meter").endswith("?") and stored(home) == before
    assert "88" in house.say("The water one") and before - stored(home) == {"the water meter reads 88"}
    house.say("Undo")
    assert stored(home) == before


def test_a_search_names_the_note_that_was_too_large_for_it(home, house, monkeypatch):
    monkeypatch.setattr(search, "LIMIT_BYTES", 100)
    files.replace(store.folder(home) / "diary.md", "boiler " * 100)
    assert "left out diary.md" in house.say("Find my note about the boiler")


@pytest.mark.parametrize(
    ("requests", "gone"),
    [
        (["What did I note about the gas meter?", "Delete that note"], {"the gas meter reads 4471"}),
        (["Read it back", "Delete it"], {"the fuse is 13 amps"}),
        (["Read my notes", "Delete that note"], set()),
        (["Read my notes", "Delete that note", "The water one"], {"the water meter reads 88"}),
        (["What time is it?", "Delete it"], set()),
        (["Delete all my notes"], set()),
    ],
)
def test_that_note_is_the_one_just_read_or_written_and_no_other(home, house, requests, gone):
    before = stored(home)
    for text in requests:
        house.say(text)
    assert before - stored(home) == gone


def test_a_note_keeps_the_day_on_which_he_wrote_it_whatever_the_files_time(home):
    house = Household(home, "fr")
    house.say("Note que la chaudière fuit")
    house.now += timedelta(days=20)
    assert "mars" in house.say("Lis-moi mes notes")
    assert "chaudière" in house.say("Supprime cette note") and stored(home) == set()
