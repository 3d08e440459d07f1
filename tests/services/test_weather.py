import pytest

from jarvis import settings
from jarvis.core import files
from jarvis.core.errors import JarvisError

NOW = "It's 13 degrees, with a clear sky. Today: a clear sky, with a high of 14 and a low of 10."
TOMORROW = "Tomorrow: rain, with a high of 14, a low of 7 and the chance of rain at 80 percent."


@pytest.fixture
def in_paris(meteo, connect):
    connect("weather", "Paris")
    meteo.requests.clear()


def test_setting_a_place_says_what_is_sent_and_only_that_is(ask, meteo, connect):
    said = connect("weather", "paris")
    assert "is sent" in said and "Paris, Île-de-France, France" in said
    assert ask("What's the weather?") == NOW
    [_, (path, query)] = meteo.requests
    assert (path, query["latitude"], query["longitude"]) == ("/v1/forecast", "48.85", "2.35")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How's the weather outside?", NOW),
        ("What's the weather like tomorrow?", TOMORROW),
        ("I'd like to hear tomorrow's forecast", TOMORROW),
        ("Will it rain tomorrow?", "Rain is likely tomorrow: the chance is 80 percent."),
        ("Do I need an umbrella tomorrow morning?", "No rain is expected tomorrow in the morning."),
        ("Should I carry an umbrella today", "No rain is expected today."),
        ("Is it going to snow on Saturday?", "Snow is expected on Saturday."),
        ("How cold will it be on Saturday?", "On Saturday, the high is 6 degrees and the low -1."),
        ("Will it rain at 7 am?", "No rain is expected tomorrow at 7:00."),
        ("Will it rain tomorrow at 3?", "Rain is likely tomorrow at 15:00: the chance is 80 percent."),
        ("What's the temperature at 8 pm?", "Today at 20:00, it will be 11 degrees."),
        ("What's the weather in 2 hours?", "Today at 14:00: a clear sky, and 14 degrees."),
        ("Is it windy?", "Today, the wind reaches 16 kilometres an hour."),
        ("When is sunset?", "Today, the sun rises at 6:43 and sets at 19:11."),
        ("What's the weather on April 9?", "I have a forecast only from now to 15 days ahead."),
        ("What's the weather on June 9?", "I have a forecast only from now to 15 days ahead."),
    ],
)
def test_a_question_is_answered_with_no_model(ask, in_paris, question, answer):
    assert ask(question) == answer


@pytest.mark.parametrize(
    ("question", "latitude"),
    [
        ("What's the weather in Portland Maine tomorrow?", "43.66"),
        ("Is it raining in Portland?", "45.52"),
        ("New York weather", "40.71"),
        ("Could you find out tomorrow's weather for New York", "40.71"),
    ],
)
def test_another_place_is_looked_up_and_named(ask, in_paris, meteo, question, latitude):
    assert ask(question).startswith(
        ("In Portland, Maine, United States, ", "In Portland, Oregon, ", "In New York, United")
    )
    assert meteo.requests[-1][1]["latitude"] == latitude


@pytest.mark.parametrize(
    "question",
    [
        "What's the temperature for chicken?",
        "What's the temperature of the sun?",
        "Is it hot in the oven?",
        "Tell me about snow",
        "Why is the weather so changeable in spring?",
        "What's the sales forecast for tomorrow?",
        "Play Purple Rain",
        "Nice weather.",
    ],
)
def test_what_only_sounds_like_the_weather_sends_nothing(ask, in_paris, meteo, question):
    ask(question)
    assert meteo.requests == []


def test_of_two_places_of_one_name_the_near_one_is_meant_and_any_other_is_named_in_full(ask, meteo, connect):
    connect("weather", "Portland, Maine")
    assert ask("What's the weather in Portland?").startswith("In Portland, it's")
    assert meteo.requests[-1][1]["latitude"] == "43.66"
    assert ask("What's the weather in Portland Oregon?").startswith("In Portland, Oregon, United States, it's")
    assert ask("What's the weather in Paris?").startswith("In Paris, Île-de-France, France, it's")


def test_a_follow_up_changes_the_day_or_the_place(ask, in_paris):
    ask("Will it rain?")
    assert ask("And tomorrow?").startswith("Rain is likely tomorrow")
    assert ask("And in New York?").startswith("In New York, United States, rain is likely tomorrow")
    assert ask("What about Portland?").startswith("In Portland, ")


def test_an_answer_to_his_question_is_no_question_about_the_weather(ask, in_paris, meteo):
    assert ask("Add an item to my shopping list").endswith("?")
    assert "umbrella" in ask("An umbrella") and meteo.requests == []


def test_units_and_language_are_the_owners(ask, in_paris, home):
    settings.save(home, "locale", "units", "imperial")
    assert ask("What's the temperature?").startswith("It's 55 degrees")
    files.replace(home.soul_file, "- Language: French\n")
    assert "80" in ask("Est-ce qu'il va pleuvoir demain ?")
    assert ask("Quel temps fait-il à New York ?").startswith("À New York, United States, il fait 55 degrés")


def test_an_unknown_place_is_not_saved(meteo, connect, home):
    with pytest.raises(JarvisError, match="can't find a place called Atlantis"):
        connect("weather", "Atlantis")
    assert settings.load(home).weather.place == ""


def test_once_removed_nothing_is_sent(ask, in_paris, meteo, connect):
    connect("weather", "--remove")
    ask("What's the weather?")
    assert meteo.requests == []
