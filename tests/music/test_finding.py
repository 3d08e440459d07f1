"""What a request would play. Nothing is started here."""

import os
import shutil
from pathlib import Path

import pytest

from jarvis import settings
from jarvis.core import files
from jarvis.core.home import Home
from jarvis.install.doctor import examine
from jarvis.skills.music import alarm, hearing, player, stations, tracks
from jarvis.skills.music.library import Library
from jarvis.skills.music.listening import ListeningHistory
from jarvis.skills.music.settings import Music
from jarvis.skills.timers.store import Timers
from jarvis.tools.base import Context
from jarvis.tools.toolbox import Toolbox
from tests.music.conftest import Listener, fill
from tests.music.files import write


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    root = tmp_path_factory.mktemp("finding")
    fill(home := Home.under(root / "home"), root / "music")
    return home


@pytest.fixture
def queued(monkeypatch):
    names = []

    def start(home, settings, title, queue, *_):
        names[:] = [os.path.basename(entry).removesuffix(".wav") for entry in queue]
        return True

    monkeypatch.setattr(player, "start", start)
    return names


@pytest.fixture
def listener(collection, queued):
    shutil.rmtree(collection.run, ignore_errors=True)
    return Listener(collection)


def library(home):
    return Library.of(home, settings.load(home))


@pytest.mark.parametrize(
    ("request_", "reply", "titles"),
    [
        ("Play Nina Simone.", "Playing Nina Simone.", {"Be My Husband", "Sinnerman (Remastered 2006)"}),
        (
            "play the album Blue",
            "Playing the album Blue by Joni Mitchell.",
            ["All I Want", "Blue", "A Case of You", "River"],
        ),
        ("play Blue", "Playing the album Blue by Joni Mitchell.", ["All I Want", "Blue", "A Case of You", "River"]),
        ("play the song Blue", "Playing Blue by Joni Mitchell.", ["Blue"]),
        ("play So What by Miles Davis, please", "Playing So What by Miles Davis.", ["So What"]),
        ("play so what miles davis", "Playing So What by Miles Davis.", ["So What"]),
        ("put on Leon Bridges' River", "Playing River by Leon Bridges.", ["River"]),
        ("play River from the album Blue", "Playing River by Joni Mitchell.", ["River"]),
        ("play River by Joni Mitchell off the album Blue", "Playing River by Joni Mitchell.", ["River"]),
        ("play River from Leon Bridges's album Coming Home", "Playing River by Leon Bridges.", ["River"]),
        ("help me find River sung by Leon Bridges and play it", "Playing River by Leon Bridges.", ["River"]),
        ("play some music by U2 from the album War", "Playing the album War by U2.", ["40"]),
        ("shall we hear Leon Bridges singing River", "Playing River by Leon Bridges.", ["River"]),
        ("I'd really like to hear a track or two off of War", "Playing the album War by U2.", ["40"]),
        ("I feel like hearing one of U2's songs", "Playing U2.", ["40"]),
        ("I'd like to hear a few songs by Coltrane", "Playing John Coltrane Quartet.", ["Say It"]),
        ("play my road trip playlist", "Playing the playlist Road Trip.", ["40", "Don't Stop Me Now"]),
        ("play a song by Leon Bridges called River", "Playing River by Leon Bridges.", ["River"]),
        ("play River from the album Blue by Joni Mitchell", "Playing River by Joni Mitchell.", ["River"]),
        ("play something from U2's album War", "Playing the album War by U2.", ["40"]),
        ("play Stand by Me", "Playing Stand by Me by Ben E. King.", ["Stand by Me"]),
        ("play Don't Stop Me Now", "Playing Don't Stop Me Now by Queen.", ["Don't Stop Me Now"]),
        ("play tomorrow never knows", "Playing Tomorrow Never Knows by The Beatles.", ["Tomorrow Never Knows"]),
        ("play Sinnerman", "Playing Sinnerman (Remastered 2006) by Nina Simone.", ["Sinnerman (Remastered 2006)"]),
        ("play human behavior by Bjork", "Playing Human Behaviour by Björk.", ["Human Behaviour"]),
        ("shuffle the album War", "Shuffling the album War by U2.", ["40"]),
    ],
)
def test_a_request_plays_what_it_names(listener, queued, request_, reply, titles):
    assert listener.say(request_) == reply
    assert type(titles)(queued) == titles


def test_a_genre_is_played_and_not_the_album_of_that_name(listener, queued):
    assert listener.say("play some jazz") == "Playing Jazz."
    assert {"So What", "Be My Husband", "Say It"} <= set(queued)
    assert "Don't Stop Me Now" not in queued


def test_something_is_the_whole_collection(listener, queued):
    assert listener.say("play something") == "Playing your music."
    assert len(queued) == library(listener.home).size()


@pytest.mark.parametrize(
    ("heard", "artist"),
    [
        *((heard, "AC/DC") for heard in ("ACDC", "A.C.D.C.", "AC DC", "a c d c")),
        *((heard, "Björk") for heard in ("Bjork", "Byork", "be york")),
        *((heard, "Blink-182") for heard in ("Blink 182", "blink one eighty two", "blink one eight two")),
        *[("you too", "U2"), ("deaf leopard", "Def Leppard"), ("the beetles", "The Beatles")],
        *[("Nina Simon", "Nina Simone"), ("Johnny Mitchell", "Joni Mitchell"), ("Beethoven", "Ludwig van Beethoven")],
    ],
)
def test_a_name_is_found_as_it_sounds(listener, heard, artist):
    assert listener.say(f"play {heard}") == f"Playing {artist}."


@pytest.mark.parametrize(
    ("request_", "reply"),
    [
        ("joue Sous le ciel de Paris d'Édith Piaf", "Je mets Sous le ciel de Paris de Édith Piaf."),
        ("mets l'album Blue", "Je mets l'album Blue de Joni Mitchell."),
        ("mets du jazz", "Je mets Jazz."),
        ("je voudrais écouter les Beatles", "Je mets The Beatles."),
        ("mets une chanson de Nina Simone", "Je mets Nina Simone."),
        ("mets de la musique", "Je mets votre musique."),
        ("joue l'album Thriller", "Je ne trouve pas Thriller dans votre musique."),
    ],
)
def test_in_french(listener, request_, reply):
    listener.language = "fr"
    assert listener.say(request_) == reply


@pytest.mark.parametrize("request_", ["mets-y des ballons et des bougies", "mets du lait de coco", "mets la lumière"])
def test_in_french_to_put_is_mostly_not_to_play(listener, request_):
    listener.language = "fr"
    listener.say(request_)
    assert "play" not in [tool for tool, _ in listener.calls]


def test_two_fits_are_a_question_and_its_answer_plays(listener, queued):
    assert listener.say("play River") == "Do you mean River by Leon Bridges or River by Joni Mitchell?"
    assert not queued
    assert listener.say("Joni Mitchell") == "Playing River by Joni Mitchell."


@pytest.mark.parametrize(
    ("language", "requests", "sound"),
    [
        ("en", ["wake me with Nina Simone at 7"], "Nina Simone"),
        ("en", ["wake me up tomorrow at 7 with some jazz"], "some jazz"),
        ("en", ["wake me with River at 7", "Leon Bridges"], "the song River by Leon Bridges"),
        ("fr", ["réveille-moi avec l'album Blue à 7 heures"], "l'album Blue"),
    ],
)
def test_an_alarm_keeps_what_to_wake_to(listener, queued, language, requests, sound):
    listener.language, timers = language, Timers(listener.home)
    timers.path.unlink(missing_ok=True)
    for request_ in requests:
        listener.say(request_)
    assert [(timer.kind, timer.due.hour, timer.sound) for timer in timers.list()] == [("alarm", 7, sound)]
    assert not queued
    assert alarm.play(listener.home, sound) and queued


def test_artists_and_stations_help_his_hearing(home, tmp_path):
    fill(home, tmp_path / "music")
    files.replace(stations.path(home), "KEXP: https://radio.example/live")
    assert {"KEXP", "Björk", "AC/DC"} <= set(hearing.names(home, "en"))


def test_a_near_title_is_asked_about(listener, queued):
    assert listener.say("play the song Hell's Belts") == "Do you mean Hells Bells by AC/DC?"
    assert not queued
    assert listener.say("yes") == "Playing Hells Bells by AC/DC."


@pytest.mark.parametrize(
    ("request_", "reply"),
    [
        ("play Help Me by Joni Mitchell", "I can't find Help Me by Joni Mitchell in your music."),
        ("play So What by Pink", "I can't find So What by Pink in your music."),
        ("play the album Thriller", "I can't find Thriller in your music."),
        ("play symphony number 9 by Beethoven", "I can't find symphony number 9 by Beethoven in your music."),
        ("play something by Madonna", "I have nothing by Madonna."),
        ("play the news", "I have no news: add a feed or a station called News to STATIONS.md."),
    ],
)
def test_nothing_else_plays_in_the_place_of_what_he_lacks(listener, queued, request_, reply):
    assert listener.say(request_) == reply
    assert not queued


@pytest.mark.parametrize(
    "request_",
    [
        "turn on the lights", "put the lights on", "start the war", "play a game with me", "I want to hear a joke",
        "don't play Queen", "play Queen at 7", "play Queen in ten minutes", "who plays So What", "switch to Yesterday",
        "I want something", "I want the radio off", "open the River", "give me a song title for my story",
    ],
)  # fmt: skip
def test_other_requests_start_no_music(listener, queued, request_):
    listener.say(request_)
    assert not queued


@pytest.mark.parametrize(
    ("path", "artist", "album", "title"),
    [
        ("Ada Lind/Low Tide/03 Harbour.mp3", "Ada Lind", "Low Tide", "Harbour"),
        ("Folk/Ada Lind/1998 - Low Tide/CD 2/03. Harbour.MP3", "Ada Lind", "Low Tide", "Harbour"),
        ("Ada_Lind_-_Low_Tide/03_-_Harbour.flac", "Ada Lind", "Low Tide", "Harbour"),
        ("Ada Lind - Harbour.ogg", "Ada Lind", "", "Harbour"),
        ("Ada Lind/1999.mp3", "Ada Lind", "", "1999"),
    ],
)
def test_a_file_with_no_tags_or_damaged_ones_goes_by_its_folders(tmp_path, path, artist, album, title):
    files.replace(tmp_path / path, b"ID3\4\0\0\xff\xff")
    assert tracks.read(bytes(tmp_path / path), tmp_path)[1:4] == (title, artist, album)


def test_only_what_changed_is_read_again(home, tmp_path, monkeypatch, queued):
    fill(home, folder := tmp_path / "music")
    read, reader = [], tracks.read
    monkeypatch.setattr(tracks, "read", lambda path, root: read.append(os.path.basename(path)) or reader(path, root))
    write(folder / "War/40.wav", title="Forty Winks", artist="U2")
    write(folder / os.fsdecode(b"caf\xe9.wav"), title="Harbour", artist="Ada Lind")
    shutil.rmtree(folder / "Debut")
    (folder / "loop").symlink_to(folder)
    assert Listener(home).say("play Ada Lind") == "Playing Ada Lind."
    assert sorted(read) == [b"40.wav", b"caf\xe9.wav"]
    assert not library(home).named("Björk", ["artist"]) + library(home).named("40", ["title"])


def test_a_folder_that_is_not_mounted_is_named_and_its_index_is_kept(home, tmp_path, queued):
    fill(home, folder := tmp_path / "music")
    size = library(home).size()
    folder.rename(tmp_path / "away")
    folder.mkdir()
    library(home).refresh()
    reply = Listener(home).say("play Nina Simone")
    assert reply.startswith(f"The music folder {folder} is missing or empty: mount it")
    assert library(home).size() == size
    assert reply in [finding.text for _, finding in examine(home, ["music"])]


def test_with_no_music_nothing_is_stored_offered_or_reported(home):
    library(home).refresh()
    assert not home.state.exists()
    assert "play" not in [tool.name for tool in Toolbox(Context(home)).tools()]
    assert not list(examine(home, ["music"]))
    assert Listener(home).say("play something").startswith("I have no music: put some")


def test_the_default_folder_is_the_desktops(tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_MUSIC_DIR")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    files.replace(tmp_path / "user-dirs.dirs", 'XDG_MUSIC_DIR="$HOME/Musique"\n')
    assert Music().paths == [tmp_path / "Musique"]
    files.replace(tmp_path / "user-dirs.dirs", 'XDG_MUSIC_DIR="$HOME/"\n')
    assert Music().paths == []


@pytest.mark.parametrize(
    "line",
    [
        "- Jazz 24: {}", "Jazz 24 {}", "* [Jazz 24]({})", "1. **Jazz 24** - <{}>", "| Jazz 24 | {} | smooth |",
        "{} Jazz 24", "- Jazz 24 ({})", "Jazz 24 = {}  ", "\t- Jazz\u00a024: `{}`",
    ],
)  # fmt: skip
def test_a_station_is_a_name_and_an_address_however_it_is_written(home, line):
    address = "https://radio.example/live?a=1&b=2"
    text = f"# My stations\r\n\r\n<!-- Old: http://old.example -->\r\n{line.format(address)}\r\nFilm: file:///film\r\n"
    files.replace(stations.path(home), text.encode("utf-16"))
    assert stations.read(home) == ([stations.Station("Jazz 24", address, "My stations")], [5])


def test_the_first_formats_still_open(home):
    samples = Path(__file__).parents[1] / "fixtures/formats"
    files.replace(stations.path(home), (samples / "stations-1.md").read_bytes())
    files.replace(ListeningHistory(home).path, (samples / "listening-1.json").read_bytes())
    assert [(each.name, each.is_news) for each in stations.read(home).stations] == [("Jazz 24", False), ("World", True)]
    heard = [(each.episode, each.seconds, each.is_finished) for each in ListeningHistory(home).read()]
    assert heard == [("day-3", 84.5, False), ("", 0, False), ("day-2", 299, True)]
