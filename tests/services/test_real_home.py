"""Against a real Home Assistant."""

import json

import pytest

from jarvis import settings
from jarvis.brain import vocabulary
from jarvis.core import files, keys
from jarvis.core.errors import JarvisError
from jarvis.core.turn import Superseded
from jarvis.desktop import session
from jarvis.install.doctor import examine
from jarvis.skills.home.devices import Inventory
from jarvis.skills.home.link import HomeLink
from jarvis.testing import Sandbox, until
from jarvis.testing.messages_server import MessagesServer
from jarvis.testing.model_server import Reply, Use
from jarvis.testing.pulse import PulseRoom
from tests.room.conftest import House
from tests.services.real_home import URL

pytestmark = pytest.mark.real

KITCHEN, LOCK, GARAGE, ALARM = (
    "light.kitchen_lights",
    "lock.front_door",
    "cover.garage_door",
    "alarm_control_panel.security",
)
SHUT = {LOCK: "locked", GARAGE: "closed", ALARM: "armed_away"}


@pytest.fixture(autouse=True)
def connected(hass, connect, monkeypatch):
    """The kitchen is lit, and all is locked up."""
    monkeypatch.setattr("jarvis.services.remote.PATIENCE_SECONDS", 60)
    hass.call("turn_on", KITCHEN, brightness=255)
    for entity, service in {LOCK: "lock", GARAGE: "close_cover", ALARM: "alarm_arm_away"}.items():
        if hass.state(entity) != SHUT[entity]:
            hass.call(service, entity, **({"code": "1234"} if entity == ALARM else {}))
    until(lambda: is_shut(hass), "the house to be locked up")
    assert "exposed devices" in connect("home", "127.0.0.1/lovelace/0", typed=f"{hass.token}\n")


@pytest.fixture
def sent(monkeypatch):
    """Each sentence that reaches Home Assistant, to be read or performed."""
    sentences, command = [], HomeLink._command

    def noting(self, kind, **fields):
        sentences.extend([*fields.get("sentences", ()), *filter(None, [fields.get("text")])])
        return command(self, kind, **fields)

    monkeypatch.setattr(HomeLink, "_command", noting)
    return sentences


def is_shut(hass):
    return all(hass.state(entity) == state for entity, state in SHUT.items())


@pytest.mark.recognition
def test_a_command_said_aloud_with_no_key_changes_a_light(hass, tmp_path):
    with PulseRoom("pulseaudio") as room, MessagesServer() as model:
        house = House(tmp_path / "house", room, model)
        with house.jarvis:
            settings.save(house.home, "home", "url", URL)
            keys.save(house.home, "HOME_ASSISTANT_TOKEN", hass.token)
            assert house.jarvis.command("doctor", "home").returncode == 0
            house.begin()
            assert "off" in house.answers("Hey Jarvis.", "Turn off the kitchen lights.")
    assert hass.state(KITCHEN) == "off" and model.requests == []


def test_through_the_daemon_a_light_changes_at_once_and_a_lock_waits_for_a_yes(hass, home):
    with Sandbox(home, "real") as jarvis:
        jarvis.wake("Turn off the kitchen lights.", 1.5)
        jarvis.wait_for("done", outcome="finished")
        assert hass.state(KITCHEN) == "off"
        jarvis.wake("Unlock the front door.", 1.5)
        jarvis.wait_for("done", outcome="finished")
        assert "nlock Front Door" in jarvis.spoken and hass.state(LOCK) == "locked"
        jarvis.wake("Yes.", 1.5)
        jarvis.wait_for("done", outcome="finished")
    until(lambda: hass.state(LOCK) == "unlocked", "the lock")


@pytest.mark.parametrize(
    "request_",
    [
        "Turn off the kitchen lights.",
        "Could you switch the kitchen light off, please?",
        "Turn off the lights in the kitchen",
        "Kitchen lights off",
        "Turn off all the lights",
    ],
)
def test_a_light_goes_off_in_many_wordings(ask, hass, request_):
    ask(request_)
    assert hass.state(KITCHEN) == "off" and not ask.answer.question


def test_a_level_is_set_and_a_question_is_answered(ask, hass):
    ask("Dim the kitchen lights to 20 percent")
    assert hass.http.get(f"/api/states/{KITCHEN}").json()["attributes"]["brightness"] == 51
    assert ask("Is the garage open?").startswith("No")
    assert ask("Is the front door locked?").startswith("Yes")
    assert ask("Is the kitchen light on?").startswith("Yes")
    assert "15" in ask("What's the outside temperature?")


def test_a_level_may_be_spelled_out(ask, hass):
    ask("Dim the kitchen lights to sixty-four percent.")
    assert hass.http.get(f"/api/states/{KITCHEN}").json()["attributes"]["brightness"] == 163
    ask("Put the HVAC temperature to twenty point five degrees.")
    assert hass.http.get("/api/states/climate.hvac").json()["attributes"]["temperature"] == 20.5


def test_he_asks_which_of_several_is_meant(ask, hass):
    assert "Hvac" in ask("Set the thermostat to 19 degrees")
    ask("The HVAC")
    assert hass.http.get("/api/states/climate.hvac").json()["attributes"]["temperature"] == 19


def test_the_lights_are_those_of_his_own_area(ask, hass, connect):
    connect("home", "--area", "kitchen", typed=hass.token)
    hass.call("turn_on", "light.bed_light")
    ask("Turn off the lights")
    assert (hass.state(KITCHEN), hass.state("light.bed_light")) == ("off", "on")


@pytest.mark.parametrize(
    ("request_", "entity"),
    [
        ("Unlock the front door", LOCK),
        ("Open the garage", GARAGE),
        ("Open the garage door", GARAGE),
        ("Open the downstairs blinds", GARAGE),
        ("Disarm the alarm", ALARM),
        ("Run leaving home", LOCK),
        ("Activate guests", LOCK),
    ],
)
def test_a_way_in_waits_for_a_yes(ask, hass, request_, entity):
    ask(request_)
    assert ask.answer.question
    ask("No")
    ask(request_)
    assert is_shut(hass)
    ask("Yes")
    until(lambda: hass.state(entity) != SHUT[entity], "it to open")


@pytest.mark.parametrize(
    "request_", ["Lock the front door", "Close the garage door", "Activate reading", "Activate aired", "Open upstairs"]
)
def test_what_lets_nobody_in_needs_no_yes(ask, request_):
    ask(request_)
    assert [call.name for call in ask.calls] == ["home_assistant"] and not ask.answer.question


@pytest.mark.parametrize("kind", ["shutter", "window"])
def test_a_garage_door_waits_for_a_yes_whatever_class_its_relay_gives_it(ask, hass, kind):
    hass.command("config/entity_registry/update", entity_id=GARAGE, device_class=kind)
    try:
        until(lambda: hass.http.get(f"/api/states/{GARAGE}").json()["attributes"]["device_class"] == kind, "its class")
        assert ask("Open the garage door") == "Open Garage Door?" and is_shut(hass)
    finally:
        hass.command("config/entity_registry/update", entity_id=GARAGE, device_class=None)


def test_a_group_is_judged_by_a_member_that_is_not_exposed(ask, hass, home):
    hass.expose([GARAGE], False)
    try:
        assert ask("Open the downstairs blinds") == "Open Downstairs blinds?" and is_shut(hass)
        assert "Garage Door" not in home.devices_file.read_text()
    finally:
        hass.expose([GARAGE], True)


def test_a_scene_that_lists_no_members_waits_for_a_yes(ask, hass, connect):
    hass.post("/api/states/scene.welcome", state="unknown", attributes={"friendly_name": "Welcome"})
    hass.expose(["scene.welcome"], True)
    hass.post("/api/services/conversation/reload")
    connect("home", typed=hass.token)
    assert ask("Activate welcome") == "Set off Welcome?"


def test_where_built_in_sentences_have_no_source_only_the_owners_need_a_yes(ask, hass, monkeypatch):
    """Home Assistant 2026.6 leaves it out."""
    receive = HomeLink._receive

    def without_source(link):
        return json.loads(json.dumps(receive(link)).replace('"source": "builtin"', '"left_out": 0'))

    monkeypatch.setattr(HomeLink, "_receive", without_source)
    ask("Turn off the kitchen lights")
    assert hass.state(KITCHEN) == "off"
    for request in ("Disarm the alarm", "Unlock the front door"):
        assert ask(request).endswith("?") and is_shut(hass)


@pytest.mark.parametrize(
    "sentence",
    [
        "unlock the front door",
        "turn off the front door",
        "open the front door",
        "unlock all the locks",
        "open the garage door halfway",
    ],
)
def test_however_the_model_words_it_nothing_opens_unasked(ask, hass, monkeypatch, sentence):
    with MessagesServer() as model:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-test")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        model.add(Reply(Use("home_assistant", {"request": sentence})))
        ask("My sister has arrived with her luggage")
    assert [call.name for call in ask.calls] == ["home_assistant"] and is_shut(hass)


def test_he_reaches_only_what_is_exposed(ask, hass, home):
    before = hass.state("light.office_rgbw_lights")
    ask(f"Turn {'off' if before == 'on' else 'on'} the office RGBW lights")
    assert hass.state("light.office_rgbw_lights") == before
    assert "Office RGBW Lights" not in Inventory.load(home).names


def test_a_device_that_is_new_works_without_connecting_again(ask, hass, home):
    Inventory().save(home)
    ask("Turn off the kitchen lights")
    assert hass.state(KITCHEN) == "off"


def test_other_requests_are_never_sent(ask, sent):
    for request in (
        "Tell me about herons",
        "Who invented the light bulb?",
        "Add kitchen lights to my shopping list",
        "Remind me to lock the front door at 9 pm",
        "Turn off my brain for the evening",
        "What is carbon dioxide?",
        "How far is a light year?",
    ):
        ask(request)
    assert sent == []


def test_a_guess_sends_nothing(ask, hass, sent):
    def superseded():
        raise Superseded

    ask.on_commit = superseded
    with pytest.raises(Superseded):
        ask("Turn off the kitchen lights")
    assert sent == [] and hass.state(KITCHEN) == "on"


def test_a_passer_by_at_a_locked_screen_opens_nothing(ask, hass, monkeypatch):
    monkeypatch.setattr(session, "is_locked", lambda: True)
    ask("Unlock the front door")
    ask("Yes")
    assert is_shut(hass)


def test_in_french(ask, hass, home):
    files.replace(home.soul_file, "- Language: French\n")
    ask("Règle Kitchen Lights à vingt pour cent")
    assert hass.http.get(f"/api/states/{KITCHEN}").json()["attributes"]["brightness"] == 51
    ask("Éteins Kitchen Lights")
    assert hass.state(KITCHEN) == "off"


def test_names_help_his_hearing_until_it_is_disconnected(home, connect):
    assert "Kitchen" in vocabulary.expected(home, [], ["en"]).names
    connect("home", "--remove")
    assert "Kitchen" not in vocabulary.expected(home, [], ["en"]).names and "TOKEN" not in home.keys_file.read_text()


def test_a_wrong_token_is_refused_and_the_good_one_is_kept(home, connect):
    with pytest.raises(JarvisError, match="refused my token"):
        connect("home", URL, typed="wrong")
    assert [finding.level for _, finding in examine(home, ["home"])] == ["ok"]


def test_music_that_the_owner_lacks_goes_to_search_and_play(ask, home):
    assert "give me my area" in ask("play So What by Miles Davis")
    settings.save(home, "home", "area", "kitchen")
    # That intent's own refusal, since no demo player can both search and play.
    assert "no device supports the required features" in ask("play So What by Miles Davis")
