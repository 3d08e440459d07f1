"""The daemon, and a real mpv that plays into nothing."""

import json
import socket
import subprocess
from contextlib import ExitStack
from datetime import timedelta

import pytest
from click.testing import CliRunner

from jarvis import settings
from jarvis.cli.connect import connect
from jarvis.core import files
from jarvis.skills.music.listening import ListeningHistory
from jarvis.skills.timers.store import Timers
from jarvis.testing import until
from jarvis.tools.base import local_now
from tests.desktop.conftest import SessionBus
from tests.music.conftest import Listener, fill
from tests.music.files import tone, wav
from tests.music.servers import feed

SOUND = wav(tone(440, 200))


@pytest.fixture
def podcast(house, site):
    episodes = [(f"Part {day}", site.serve(f"/{day}.wav", SOUND), day) for day in (2, 3, 1)]
    house.lists(f"- Deep Time: {site.serve('/show', feed(*episodes))}\n")


def test_an_album_is_worked_by_voice(house):
    house.say("play the album Kind of Blue")
    assert house.queue == ["So What", "Freddie Freeloader", "Blue in Green"]
    assert house.say("previous track") == "There is no other track that way."
    house.say("next")
    until(lambda: house.get("playlist-pos") == 1 and house.get("time-pos"))
    assert house.say("what's playing") == "This is Freddie Freeloader, by Miles Davis."
    house.say("pause")
    assert house.get("pause")
    until(lambda: house.get("seekable"))
    assert house.say("skip forward 20 seconds") == "Forward 20 seconds."
    until(lambda: house.get("time-pos") > 18)
    house.say("go back 15 seconds")
    until(lambda: house.get("time-pos") < 10)
    house.say("play the music")
    assert not house.get("pause")
    assert house.say("shuffle") == "Shuffle is on."
    assert (house.get("playlist-pos"), house.queue[0], len(house.queue)) == (0, "Freddie Freeloader", 3)
    house.say("play Stand by Me")
    assert house.queue == ["Stand by Me"]


def test_the_music_outlives_the_exchange_and_its_cancel(house, daemon):
    with daemon.client.stream("ask", text="play Nina Simone", quiet=True) as stream:
        assert list(stream)[-1]["outcome"] == "finished"
    daemon.client.call("cancel")
    began = house.get("time-pos")
    until(lambda: house.get("time-pos") > began + 0.5)
    assert [job["title"] for job in daemon.client.call("jobs")["jobs"]] == ["Nina Simone"]


@pytest.mark.parametrize("ending", ["stop", "stop the music", "stop the music in 1 second"])
def test_the_player_ends_when_he_is_told(house, daemon, ending):
    house.say("play Nina Simone")
    house.say(ending)
    until(lambda: house.is_silent and not daemon.client.call("jobs")["jobs"])


def test_the_model_has_the_same_as_tools(house):
    assert house.use("play", what="so what", by="miles davis", kind="track").text == "Playing So What by Miles Davis."
    assert house.use("adjust_playing", stop_in_seconds=600).text == "I'll stop playing in 10 minutes."
    assert house.use("play", what="Thriller").is_error
    assert house.queue == ["So What"]


def test_a_damaged_file_is_named_and_in_an_album_it_is_passed_over(house, daemon):
    files.replace(daemon.music / "Hysteria/Animal.wav", wav(title="Animal", artist="Def Leppard")[:-8] + b"\xff" * 99)
    assert house.say("play Animal") == "I can't play Animal.wav, which seems to be damaged: replace that file."
    files.replace(daemon.music / "Back in Black/Hells Bells.wav", "no sound")
    house.say("play the album Back in Black")
    assert house.get("filename") == "Back in Black.wav"


def test_with_no_mpv_or_no_daemon_he_says_what_to_do(home, tmp_path, monkeypatch, daemon):
    fill(home, tmp_path / "music")
    assert Listener(home).say("play Queen") == "I can only play while I am running: start me with jarvis run."
    monkeypatch.setenv("PATH", str(tmp_path))
    assert Listener(home).say("play Queen").startswith("I need mpv to play that: install it")


def test_the_radio_is_the_last_station_and_the_news_is_the_owners(house, site):
    news = site.serve("/news", feed(("At six", site.serve("/six.wav", SOUND), 1)))
    house.lists(f"Jazz 24: {site.serve('/a', SOUND)}\nBBC Radio 4: {site.serve('/b', SOUND)}\n## News\nWorld: {news}\n")
    assert house.say("play radio four") == "Playing BBC Radio 4."
    assert house.say("what's the news") == "From World: At six"
    assert house.queue == ["six"]
    assert house.say("turn on the radio") == "Playing BBC Radio 4."
    assert house.say("what's playing") == "This is BBC Radio 4."


@pytest.mark.parametrize(
    ("body", "reply"),
    [
        (None, "Jazz 24 is not answering with any sound: check the network, and its address in STATIONS.md."),
        (b"\0" * 99, "Jazz 24 is not answering with any sound: check the network, and its address in STATIONS.md."),
        (b"<html><p>Listen live", "The address of Jazz 24 is neither a stream nor a feed: correct it in STATIONS.md."),
    ],
)
def test_a_dead_station_gets_one_sentence(house, site, body, reply):
    house.lists(f"Jazz 24: {site.serve('/live', body)}\n")
    assert house.say("play jazz twenty four") == reply
    until(lambda: house.is_silent)


def test_episodes_are_counted_from_the_last_one_heard(house, podcast):
    assert house.say("play the latest episode of Deep Time") == "From Deep Time: Part 3"
    assert house.say("play the one before") == "From Deep Time: Part 2"
    assert house.say("previous episode") == "From Deep Time: Part 1"
    assert house.say("previous episode") == "Deep Time has no older episode."
    assert house.queue == ["1"]


def test_an_episode_goes_on_where_it_stopped_after_a_restart(house, daemon, podcast):
    house.say("play the Deep Time podcast")
    house.say("skip 2 minutes")
    until(lambda: ListeningHistory(house.home).read()[0].seconds > 119)
    daemon.stop()
    assert house.is_silent
    daemon.start()
    assert house.say("resume the podcast") == "Going on with Deep Time: Part 3"
    assert 119 < house.get("time-pos") < 180


def test_an_episode_that_was_heard_out_starts_again_from_the_top(house, site):
    house.lists(f"Deep Time: {site.serve('/show', feed(('Short', site.serve('/s.wav', wav(tone(440, 1))), 1)))}")
    house.say("play Deep Time")
    until(lambda: ListeningHistory(house.home).read()[0].is_finished)
    assert house.say("continue Deep Time") == "Deep Time has no newer episode."
    assert house.say("play Deep Time") == "From Deep Time: Short"


def test_only_web_addresses_are_played_from_a_feed(house, daemon, site):
    own = daemon.music / "War/40.wav"
    episodes = [("File", f"file://{own}", 5), ("Filter", "av://lavfi:sine", 4)]
    house.lists(f"Deep Time: {site.serve('/show', feed(*episodes))}\n")
    assert house.say("play Deep Time").startswith("The feed of Deep Time has no episode with a web address")
    site.serve("/show", feed(("List", site.serve("/list.m3u", f"#EXTM3U\nfile://{own}\n".encode()), 1)))
    assert house.say("play Deep Time").startswith("That episode of Deep Time won't play")
    site.serve("/show", feed((f"Title\n{own}\n", site.serve("/real.wav", SOUND), 1)))
    house.say("play Deep Time")
    assert house.queue == ["real"]


def test_radio_browser_is_off_until_connected_and_gets_only_a_stations_name(house, daemon, site, monkeypatch):
    site.add_station("Radio Nova", site.serve("/quiet", SOUND), clickcount=1)
    site.add_station("Radio Nova", site.serve("/loved", SOUND), clickcount=90)
    site.add_station("Radio Nova", site.url + "/broken", clickcount=99, lastcheckok=0)
    site.add_station("Radio Local", f"file://{daemon.music}/War/40.wav")
    assert house.say("play the station Radio Nova").startswith("I have no station called Radio Nova")
    monkeypatch.setenv("JARVIS_HOME", str(house.home.run.parent))
    assert "is sent the name of a station" in CliRunner().invoke(connect, ["radio", site.url]).output
    assert house.say("play Radio Nova") == "Playing Radio Nova."
    assert house.queue == ["loved"]
    assert house.say("play the station Radio Local").startswith("I have no station called")
    house.say("play the album Thriller")
    house.say("play Madonna")
    assert [search["name"].lower() for search in site.searches] == ["radio", "radio nova", "radio local"]
    CliRunner().invoke(connect, ["radio", "--remove"])
    assert not settings.load(house.home).music.radio_browser


def ring(daemon, kind="alarm", sound=""):
    now = local_now()
    Timers(daemon.home).set(kind, "", now + timedelta(seconds=1), now, sound)
    daemon.client.call("reload")
    until(lambda: daemon.client.call("status")["ringing"], "it to ring")


def tell(daemon, text):
    with daemon.client.stream("ask", text=text, quiet=True) as stream:
        list(stream)


def test_an_alarm_plays_the_radio_in_place_of_its_tune_until_it_is_stopped(house, daemon, site):
    house.lists(f"Jazz 24: {site.serve('/live', SOUND)}\n")
    before = len(daemon.events)
    ring(daemon, sound="the radio")
    until(lambda: not house.is_silent and (house.get("time-pos") or 0) > 1.5, "the radio")
    assert not [event for event in daemon.events[before:] if event["type"] == "playing"]
    tell(daemon, "stop")
    until(lambda: house.is_silent and not daemon.client.call("status")["ringing"], "both to end")


@pytest.mark.parametrize("fault", ["hangs", "ends"])
def test_the_alarms_tune_rings_if_the_radio_fails(house, daemon, site, fault):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        hanging = site.serve("/live", f"#EXTM3U\nhttp://127.0.0.1:{mute.getsockname()[1]}/\n".encode())
        house.lists(f"Jazz 24: {hanging if fault == 'hangs' else site.serve('/short', wav(tone(440, 1)))}\n")
        ring(daemon, sound="the radio")
        until(lambda: daemon.state == "speaking", "the tune")
        until(lambda: house.is_silent)
    daemon.client.call("dismiss")


def test_stop_said_to_a_timer_leaves_the_music_on(house, daemon):
    house.say("play Nina Simone")
    before = len(daemon.events)
    ring(daemon)
    until(lambda: any(event["type"] == "playing" for event in daemon.events[before:]), "the tune")
    tell(daemon, "stop")
    until(lambda: not daemon.client.call("status")["ringing"])
    assert not house.get("pause")


def test_a_damaged_record_of_listening_is_set_aside(home):
    files.replace(ListeningHistory(home).path, json.dumps({"version": 1, "heard": [{"seconds": "soon"}]}))
    assert ListeningHistory(home).read() == []
    assert list(home.state.glob("listening.json.damaged-*"))


@pytest.mark.real
def test_the_desktops_media_keys_reach_his_player(daemon, house, tmp_path):
    with ExitStack() as stack:
        bus = SessionBus(tmp_path, stack)
        daemon.stop()
        daemon.environment["DBUS_SESSION_BUS_ADDRESS"] = bus.address
        daemon.start()
        house.say("play the album Kind of Blue")

        def press(key):
            return subprocess.run(["playerctl", key], env=daemon.environment, capture_output=True).returncode == 0

        until(lambda: press("next"), "the player to be on the bus")
        until(lambda: house.get("playlist-pos") == 1)
        press("play-pause")
        until(lambda: house.get("pause"))
