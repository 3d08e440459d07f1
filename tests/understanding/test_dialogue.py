"""What the engine does for every skill. The clock stands at 14:05 on Monday, March 1."""

from datetime import timedelta
from itertools import islice

import pytest

from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.testing.household import Household
from jarvis.testing.model_server import Use
from jarvis.understanding import grammar
from jarvis.understanding.actions import Action
from tests.brain.conftest import cloud, talk  # noqa: F401 - fixtures


def stored(home):
    """Each item, and each timer as its label with its minutes or its time."""
    rings = [
        f"{each.label} {each.seconds // 60}m" if each.kind == "timer" else f"{each.label} {each.due:%a %H:%M}"
        for each in Timers(home).list()
    ]
    return sorted([*(todo.task for todo in Todos(home).list("open")), *map(str.strip, rings)])


def after(home, turns, language="en"):
    house = Household(home, language)
    for text in turns.split(" > "):
        assert house.say(text) is not None, text
    return stored(home)


@pytest.mark.parametrize(
    ("turns", "result"),
    [
        ("add um milk and also jam to the shopping list", ["jam", "milk"]),
        ("set a timer for, uh, about 20 minutes", ["20m"]),
        ("set a, set a timer for five minutes", ["5m"]),
        ("remind me to, um, buy, er, stamps at 4", ["buy stamps Mon 16:00"]),
        ("add eggs, um, quinces and tea to my shopping list", ["eggs", "quinces", "tea"]),
        ("add bread, no wait, bagels", ["bagels"]),
        ("add rice, sorry, um olive oil to our party list", ["olive oil"]),
        ("add bread no wait bagels to my shopping list", ["bagels"]),
        ("add milk and bread, sorry, bagels to my shopping list", ["bagels", "milk"]),
        ("remind me in 10 minutes to check the oven, no, 20 minutes", ["check the oven Mon 14:25"]),
        ("remind me at 5, no, 6 to call Sam", ["call Sam Mon 18:00"]),
        ("remind me at 5 to call Sam, I mean call Tom", ["call Tom Mon 17:00"]),
        ("set a timer for 5 no 10 minutes", ["10m"]),
        ("set a timer for 5 minutes, no wait, wake me at 7", ["Tue 07:00"]),
        ("set a timer for 5 minutes, no wait, never mind", []),
        ("remind me at 5 to say sorry to Sam", ["say sorry to Sam Mon 17:00"]),
    ],
)
def test_fillers_are_dropped_and_repairs_applied(home, turns, result):
    assert after(home, turns) == result


@pytest.mark.parametrize(
    ("turns", "result"),
    [
        ("set a timer for 5 minutes > cancel it she's gone out", []),
        (
            "add porridge oats milk and limes to the shopping list > sorry not limes lemons",
            ["lemons", "milk", "porridge oats"],
        ),
        ("add rice > add wine > no take that off", ["rice"]),
        ("eh add em what's it called quark to the shopping list", ["quark"]),
        ("Add jam, Frosties, tea and rice. > not Frosties I meant Shreddies", ["Shreddies", "jam", "rice", "tea"]),
        ("add pikelets bagels and jam to the shopping list", []),
        ("remind me at 4 to ring Sam > move it to tomorrow at 9:15", ["ring Sam Tue 09:15"]),
        ("remind me tomorrow at 9 to ring Sam > move the Sam reminder to Friday at 5", ["ring Sam Fri 17:00"]),
        ("remind me at 4 to ring Sam > move the Sam reminder to 8", ["ring Sam Mon 20:00"]),
        ("remind me at 7 pm to ring Sam > move the Sam reminder to tomorrow at 9", ["ring Sam Tue 21:00"]),
        ("add rice > Add six lemons, then.", ["rice", "six lemons"]),
        ("put seed potatoes string and compost on the garden list", ["compost", "seed potatoes", "string"]),
        ("remind me every day at 4 to water the beans > stop reminding me about the beans altogether", []),
        ("add wine > take the wine off > actually no leave it on", ["wine"]),
        ("add rice and jam > oh wait never mind the jam there's plenty in the cupboard", ["rice"]),
        ("set the rice for 12 minutes > and chicken for twenty", ["chicken 20m", "rice 12m"]),
        ("set an alarm for 6 am and call it swimming", ["swimming Tue 06:00"]),
        ("wake me at 6 > wake me at 8 > call that alarm football", ["Tue 06:00", "football Tue 08:00"]),
        (
            "remind me at 4 to ring Sam > remind me at 5 to pay > change that to say pay Tom",
            ["pay Tom Mon 17:00", "ring Sam Mon 16:00"],
        ),
    ],
)
def test_what_runs_on_with_no_pause_changes_only_what_it_names(home, turns, result):
    assert after(home, turns) == result


@pytest.mark.parametrize(
    ("language", "turns", "result"),
    [
        ("fr", "ajoute du vin à la liste de courses > enlève le vin > non laisse-le sur la liste", ["du vin"]),
        ("de", "setz Wein auf die Einkaufsliste > nimm Wein von der Liste > nein lass ihn doch drauf", ["Wein"]),
        ("de", "erinnere mich am 16. um 8 morgens an Miete, sorry, 11 morgens", ["Miete Tue 11:00"]),
        ("de", "setz Reis und Birnen auf die Einkaufsliste > nein nicht Birnen Äpfel", ["Reis", "Äpfel"]),
    ],
)
def test_second_thoughts_in_other_languages(home, language, turns, result):
    assert after(home, turns, language) == result


def test_a_repair_makes_no_item_of_an_earlier_order(home):
    Household(home, "de").say("mach den Timer aus und füge Quitten, nein, Grieß zur Einkaufsliste hinzu")
    assert stored(home) in ([], ["Grieß"])


@pytest.mark.parametrize(
    "text",
    [
        "give me five minutes for goodness sake",
        "the film was so long ago I barely remember it",
        "leave it on",
        "Sorry, you're breaking up, Sam, I can't hear you.",
        "You're on mute, Sam, I can't hear you.",
        "Add eggs, obviously, and milk to the shopping list.",
    ],
)
def test_talk_that_is_near_an_order_is_none(home, text):
    assert Household(home).say(text) is None


@pytest.mark.parametrize(
    ("language", "turns", "reply"),
    [
        ("en", "how long until 4 o'clock", "1 hour and 55 minutes, until 4:00 PM."),
        ("fr", "combien de temps avant 16 h", "1 heure et 55 minutes, jusqu'à 16 h 00."),
        ("de", "wie lange noch bis 16 Uhr", "Noch 1 Stunde und 55 Minuten, bis 16:00 Uhr."),
        ("en", "how many grams is a cup of margarine", "1 US cup of margarine is about 225 grams."),
        ("fr", "épelle clé > épelle-le encore", "Clé : C, L, É."),
        ("de", "buchstabiere Uhr > buchstabiere das noch mal", "Uhr: U, H, R."),
        ("en", "spell rhythm > spell that again", "Rhythm: R, H, Y, T, H, M."),
        (
            "en",
            "make a note that the boiler hums > what did I say about the boiler",
            'You noted today: "the boiler hums".',
        ),
    ],
)
def test_he_tells_what_was_asked(home, language, turns, reply):
    house = Household(home, language)
    assert [house.say(text) for text in turns.split(" > ")][-1] == reply


@pytest.mark.parametrize(
    ("turns", "result"),
    [
        ("a pasta timer for 9 minutes and a sauce timer for 20", ["pasta 9m", "sauce 20m"]),
        ("add milk to the shopping list and set a timer for 5 minutes", ["5m", "milk"]),
        ("remind me to call Sam at 5 and to feed the cat at 6", ["call Sam Mon 17:00", "feed the cat Mon 18:00"]),
        ("set an alarm for 6:15 am and one for 18:30", ["Mon 18:30", "Tue 06:15"]),
        ("add milk to the shopping list and set a timer for 5 minutes > undo", []),
        ("add butter and ham to the party list and set a timer for 5 minutes > clear the party list", ["5m"]),
        ("set a timer for 7 minutes and add table for 4 to my to-do list", ["7m", "table for 4"]),
        ("set a timer for 7 minutes and remind me at 5 to ring room 12", ["7m", "ring room 12 Mon 17:00"]),
        ("add milk to the shopping list and set a timer", []),
        ("add milk to the shopping list and set a timer > 5 minutes", ["5m", "milk"]),
        ("add milk to the shopping list and cancel the 9 am alarm", []),
    ],
)
def test_several_requests_are_all_done_or_none(home, turns, result):
    assert after(home, turns) == result


def test_with_no_model_he_names_the_part_that_he_cannot_do(talk, home):  # noqa: F811
    reply = talk("Set a timer for 5 minutes and tell me a joke")
    assert reply == 'I can\'t do "tell me a joke", so I did none of it.' and stored(home) == []


def test_with_a_model_it_gets_the_whole_request(talk, cloud, home):  # noqa: F811
    talk("Set a timer for 5 minutes and tell me a joke")
    assert "5 minutes and tell me a joke" in str(cloud.requests[0]) and stored(home) == []


@pytest.mark.parametrize(
    ("turns", "result"),
    [
        ("set a timer for 10 minutes > make that 15", ["15m"]),
        ("set a timer for 10 minutes > thanks > no, half an hour > make it 5 minutes", ["5m"]),
        ("wake me at 7 > no, sorry, quarter past", ["Tue 07:15"]),
        ("set an alarm for 7 pm tomorrow > make that 8", ["Tue 20:00"]),
        ("set an alarm for 7 pm tomorrow > no, Friday", ["Fri 19:00"]),
        ("wake me at 7 tomorrow > and Thursday", ["Thu 07:00", "Tue 07:00"]),
        ("set a timer for twelve minutes > sorry, not twelve, fourteen", ["14m"]),
        ("wake me at 7 > no, wake me at 8", ["Tue 08:00"]),
        ("set a timer for 5 minutes > actually, set a timer for 8 minutes", ["5m", "8m"]),
        ("set a timer for 10 minutes > cancel that", []),
        ("add eggs to my shopping list > remove eggs > put it back", ["eggs"]),
        ("remember that the code is 4711 > wake me at 7 > cancel my alarm > delete it", []),
        ("add eggs to my shopping list > oh, and bananas > and rice", ["bananas", "eggs", "rice"]),
        ("add bread to my shopping list > no, bagels", ["bagels"]),
        ("add milk and bread to my shopping list > bagels, not bread", ["bagels", "milk"]),
        ("remind me tomorrow at 5 pm to call Sam > no, today at 9 am", ["call Sam Tue 17:00"]),
    ],
)
def test_a_fragment_corrects_the_last_request_or_adds_to_it(home, turns, result):
    assert after(home, turns) == result


@pytest.mark.parametrize(
    ("turns", "result"),
    [
        ("mets une alarme le 10 à 21 h 30 > non, à 9 heures", ["Wed 09:00"]),
        ("mets un minuteur de 10 minutes > non, 15", ["15m"]),
        ("ajoute du pain, non, euh, des œufs à ma liste de courses > et du lait", ["des œufs", "du lait"]),
        ("réveille-moi à 7 heures et mets un minuteur de 5 minutes > annule ça", []),
    ],
)
def test_and_so_in_french(home, turns, result):
    assert after(home, turns, "fr") == result


@pytest.mark.parametrize(
    "turns",
    [
        "set a timer for an hour > make that 45",
        "add milk and bread to my shopping list > no, bagels",
        "add milk to my shopping list > and then I went home",
        "add milk to my shopping list > and tell me a joke",
        "set a pasta timer for 9 minutes and a sauce timer for 20 minutes > make that 15",
        "remind me at 5 to call Sam > no, Tom",
        "wake me at 7 > what about Thursday",
        "set a rice timer for 10 minutes > the pasta's done, cancel the timer",
        "remind me at 6 pm to turn the heating on > change the heating to 9 pm",
        "wake me at 7 > add milk and order a pizza",
        "wake me at 7 > set a timer for twenty, twenty five minutes",
        "wake me at 7 every day > I'm off on Friday so cancel my alarm",
        "wake me at 7 > cancel my alarm, I'm only joking",
        "wake me at 7 > set a timer for 5 minutes, I want the radio too",
        "wake me at 7 > the tea is ready, so cancel it",
        "what time is it and add milk to my shopping list > move it to half three",
        "wake me at 7 > add milk but not eggs to my shopping list",
        "wake me at 7 > set a timer for 5 minutes, no wait",
        "wake me at 7 > what's the date I have to be at the vet",
        "wake me at 7 > what time is it we have to leave",
        "wake me at 7 > cancel the alarm I made for Sam",
        "add milk to my shopping list > and eggs or",
    ],
)
def test_what_could_mean_two_things_changes_nothing(home, turns):
    house, (first, second) = Household(home), turns.split(" > ")
    house.say(first)
    before = stored(home)
    assert before and house.say(second) is None and stored(home) == before


@pytest.mark.parametrize(
    ("turns", "result"),
    [
        ("set a timer for 5 minutes, the kettle is on", ["5m"]),
        ("wake me at 6 because the plumber is coming", ["Tue 06:00"]),
        ("Sam has football on Thursdays so remind me on Thursday at 7 am to pack", ["pack Thu 07:00"]),
        ("add eggs to my shopping list > remove the eggs, I found some", []),
        ("wake me at 7 > cancel my alarm I'm already up", []),
        ("remind me on Thursday at 7 am to pack, and", ["pack Thu 07:00"]),
    ],
)
def test_a_reason_beside_a_request_is_dropped(home, turns, result):
    assert after(home, turns) == result


@pytest.mark.parametrize(
    ("language", "turns", "days"),
    [
        ("en", "remind me every Tuesday at 9 am to pay > no, Friday", [5, 12]),
        ("en", "remind me on the 5th of every month at 9 am to pay > sorry, the 3rd", [3, 3]),
        ("fr", "rappelle-moi de payer le cinq de chaque mois à neuf heures > pardon, je voulais dire le trois", [3, 3]),
    ],
)
def test_another_day_keeps_the_repeat(home, language, turns, days):
    house = Household(home, language)
    for text in turns.split(" > "):
        house.say(text)
    (reminder,) = Timers(home).list()
    assert [ring.day for ring in islice(reminder.rings(house.now), 2)] == days


@pytest.mark.parametrize(
    "said",
    [
        "remind me every half hour to baste the chicken until six o'clock",
        "remind me to use my drops at eight in the morning and eight at night for the next five days",
    ],
)
def test_the_end_of_a_repeat_is_never_a_reminders_text(home, said):
    Household(home).say(said)
    assert all(each.series and each.series.until and "five" not in each.label for each in Timers(home).list())


def test_the_topic_fades(home):
    house = Household(home)
    house.say("set a timer for 30 minutes")
    house.now += timedelta(minutes=6)
    assert house.say("make that 15") is None and stored(home) == ["30m"]


def test_cancel_that_takes_back_no_older_change(home):
    assert after(home, "add milk to my shopping list > what time is it > cancel that") == ["milk"]


def test_only_the_place_that_was_asked_answers_and_only_with_an_answer(talk, home):  # noqa: F811
    assert talk("Add an item", source="room") == "What shall I add?"
    talk("capital of Peru", source="terminal")
    assert talk("one second", source="room") == "All right." and stored(home) == []
    assert "milk" in talk("milk", source="room") and stored(home) == ["milk"]


def test_the_topic_belongs_to_the_place_that_spoke(talk, home):  # noqa: F811
    talk("Set a timer for 10 minutes", source="room")
    talk("make that 15", source="terminal")
    assert stored(home) == ["10m"]
    talk("make that 15", source="room")
    assert stored(home) == ["15m"]


def test_words_sent_before_his_question_are_not_its_answer(talk, home):  # noqa: F811
    talk("Add an item")
    talk("capital of Peru", is_early=True)
    assert stored(home) == []


def test_what_the_model_did_is_corrected_without_it(talk, cloud, home):  # noqa: F811
    cloud.add(Use("set_timer", {"seconds": 600, "label": "eggs"}), "Ten minutes for the eggs.")
    talk("Time my hard-boiled eggs")
    asked = len(cloud.requests)
    assert talk("make that 12").startswith("Your eggs timer is set for 12 minutes.")
    assert stored(home) == ["eggs 12m"] and len(cloud.requests) == asked


def test_a_sentence_whose_action_would_ignore_a_slot_is_refused():
    written = {"reflex": [{"say": "ring in {duration}", "do": "ring"}]}
    with pytest.raises(ValueError, match="would ignore duration"):
        grammar.empty("en").with_skill(grammar.SkillSource(written, {"ring": Action(lambda known: None)}))


def test_chatter_after_a_word_that_is_near_a_verb_of_his_is_no_request(home):
    assert Household(home, "fr").say("dépêche-toi Léo on va être en retard") is None


@pytest.mark.parametrize(
    ("language", "turns"),
    [
        ("en", "stick a timer on for the pizza eleven minutes > put it on pause"),
        ("fr", "minuteur dix minutes > mets-le en pause"),
    ],
)
def test_just_after_a_timer_was_set_it_is_what_pauses(home, language, turns):
    house = Household(home, language)
    for said in turns.split(" > "):
        house.say(said)
    assert house.action == "pause_timer"


def test_items_keep_the_list_named_after_them_when_another_request_follows(home):
    house = Household(home)
    house.say("add bread to my shopping list")
    house.say("add jam and cheese straws, olive oil and milk to our party list, and then set a timer for 15 minutes")
    assert {todo.task for todo in Todos(home).list() if todo.list.lower() != "party"} == {"bread"}
    assert len(Todos(home).list()) == 5


@pytest.mark.parametrize(
    "said",
    [
        "add fish and chips, no wait, eggs to our party list",
        "wake me at 7 and add batteries, no wait, eggs to the party list",
    ],
)
def test_a_repair_takes_back_one_whole_item_and_keeps_the_list_named_after_it(home, said):
    house = Household(home)
    house.say("add bread to my shopping list")
    house.say(said)
    assert {(todo.task, todo.list.lower()) for todo in Todos(home).list()} == {("bread", "shopping"), ("eggs", "party")}


def test_an_order_that_he_can_not_do_is_not_remembered_as_one_more_fact(home):
    assert Household(home, "fr").say("retiens que le code est 3551 et annule ce que tu sais bien") is None
