"""The languages with no folder. Their sentences are model-written, or else made from the library's own templates."""

import re
from itertools import islice
from pathlib import Path

import pytest
from hassil import TextSlotList, sample_intents

from jarvis import languages
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.testing.household import Household
from jarvis.understanding import basics

PAGE = (Path(__file__).parents[2] / "docs" / "languages.md").read_text()
CLAIMED = [
    (code, "list" in has)
    for codes, has in re.findall(r"^\| ([a-z, ]+) \| ((?:Timers|The basics)[^|]*)\|", PAGE, re.MULTILINE)
    for code in codes.split(", ")
]
OWN_WORDS = {
    "es": ("Pon un temporizador de cinco minutos.", "¿Qué hora es?", "Añade leche y pan a la lista de la compra"),
    "it": ("Imposta un timer di 5 minuti", "Che ore sono?", "Aggiungi latte e pane alla lista della spesa"),
    "nl": ("Zet een timer voor vijf minuten", "Hoe laat is het?", "Zet melk en brood op de boodschappenlijst"),
    "ru": ("Поставь таймер на пять минут", "Который час?", "Добавь молоко и хлеб в список покупок"),
}


@pytest.mark.parametrize("language", OWN_WORDS)
def test_a_timer_the_time_and_two_items(home, language):
    house, (timer, time, items) = Household(home, language), OWN_WORDS[language]
    assert "5" in house.say(timer) and [each.seconds for each in Timers(home).list()] == [300]
    assert house.say(time) == "14:05"
    reply, stored = house.say(items), [todo.task for todo in Todos(home).list()]
    assert len(stored) == 2 and all(task in reply.lower() and task in items for task in stored)


@pytest.mark.parametrize(
    "said",
    [
        "pon un temporizador de 5 minutos, no, 10",
        "apaga la luz en 5 minutos",
        "añade pan, no, leche a la lista de la compra",
        "añade pan mañana a las 5 a la lista de la compra",
        "no pongas un temporizador de 5 minutos",
        "pon un temporizador de 5 minutos en la cocina y llama a Ana",
    ],
)
def test_a_request_with_a_part_that_he_cannot_place_changes_nothing(home, said):
    house = Household(home, "es")
    assert house.say(said) is None and not house.calls and house.why_not == "Lo siento, no he entendido"


def sample(language, intent, slots):
    """A sentence of that intent with just those slots, all filled with 5 or with "kiwi"."""
    written = basics._intents(language)
    data = [
        each for each in written.intents[intent].data if each.metadata["slot_combination"] in (slots, f"{slots}_only")
    ]
    only = type(written)(**vars(written) | {"intents": {intent: type(written.intents[intent])(intent, data)}})
    lists = {
        name: TextSlotList.from_strings(["kiwi" if "item" in name else "5"])
        for name, values in written.slot_lists.items()
        if not isinstance(values, TextSlotList)
    }
    samples = sample_intents(only, lists, language=language, exclude_sentences_with_wildcards=False)
    return next(each for _, each in islice(samples, 5000) if "minutes" not in slots or "5" in each)


def test_the_table_claims_dozens_of_languages():
    assert len(CLAIMED) >= 36 and not {code for code, _ in CLAIMED} & set(languages.known())


@pytest.mark.parametrize(("language", "has_lists"), CLAIMED)
def test_each_language_has_what_the_table_says(home, language, has_lists):
    house = Household(home, language)
    assert house.say(sample(language, "HassStartTimer", "minutes"))
    assert [each.seconds for each in Timers(home).list()] == [300]
    assert re.search(r"\d\D+\d\d", house.say(sample(language, "HassGetCurrentTime", "default")))
    if has_lists:
        assert house.say(sample(language, "HassShoppingListAddItem", "item"))
        assert [todo.task for todo in Todos(home).list()] == ["kiwi"]
