import pytest
from click.testing import CliRunner

from jarvis import settings
from jarvis.cli.verbs import MODULES, jarvis
from jarvis.core import files, soul
from jarvis.core.errors import JarvisError
from jarvis.install import hub, models
from jarvis.settings import editing

OWN = "# Mine\r\n[Voice]\r\nSpeed = 1.1  # A little quick\r\n"


@pytest.fixture
def run(home):
    files.replace(home.settings_file, OWN)
    return lambda *words: CliRunner().invoke(jarvis, words, prog_name="jarvis", catch_exceptions=False).output


def test_every_setting_is_listed_with_its_value_and_meaning(run, home):
    run("config", "set", "mcp.notes.command", "notes --serve")
    run("config", "set", "calendars.Work.source", "/work.ics")
    assert [setting.key for setting in editing.listed(home) if not setting.meaning] == []
    listing = run("config")
    assert "voice.speed = 1.1  (changed)\n    How fast" in listing
    assert 'soul.voice = "en_US-john-medium"\n' in listing
    assert 'mcp.notes.command = ["notes", "--serve"]' in listing
    assert 'calendars.Work.source = "/work.ics"' in listing


def test_a_setting_is_changed_in_place_and_can_be_put_back(run, home):
    assert run("config", "set", "voice.speed", "0.8") == "voice.speed = 0.8\n"
    assert home.settings_file.read_bytes().decode() == OWN.replace("1.1", "0.8")
    assert run("config", "get", "Voice.Speed") == "0.8\n"
    assert run("config", "unset", "voice.speed") == "voice.speed = 1.0\n"


@pytest.mark.parametrize(
    ("key", "given", "stored"),
    [
        ("audio.chime", "off", False),
        ("ears.barge-in", "Wake", "wake"),
        ("locale.clock", "24", "24"),
        ("life.quiet_from", "10 pm", "22:00:00"),
        ("brain.local_context_tokens", "8192", 8192),
        ("stt.words", "Siobhan, Niamh", ["Siobhan", "Niamh"]),
        ("commands.allow", "cut -d, -f1", ["cut -d, -f1"]),
        ("commands.deny", '["git push", "rm"]', ["git push", "rm"]),
        ("audio.microphone", "2", "2"),
        ("address", "Captain Sam", "Captain Sam"),
        ("soul.fish", "coral", "round bright sail fan coral"),
    ],
)
def test_a_value_is_taken_as_people_write_it(run, home, key, given, stored):
    run("config", "set", key, *given.split())
    assert editing.get(home, key).value == stored


@pytest.mark.parametrize(
    ("key", "value", "fix"),
    [
        ("voice.sped", "1", "did you mean voice.speed?"),
        ("speed", "1", "did you mean voice.speed?"),
        ("audio.wake_threshold", "0.5", "did you mean ears.wake_threshold?"),
        ("zzz", "1", "`jarvis config` lists them."),
        ("ears.barge_in", "wak", "did you mean wake?"),
        ("audio.duck", "maybe", "it is true or false."),
        ("voice.speed", "-3", "greater than or equal to 0.5."),
        ("voice.speed", "nan", "finite number."),
        ("voice.speed", "quick", "a valid number."),
        ("brain.provider", "openai", "needs both url and model, so set them."),
        ("language", "frnch", "write french."),
        ("address", "sir\n- voice: other", "says what can."),
        ("fish", "corall", "write coral."),
    ],
)
def test_a_wrong_key_or_value_is_refused_with_the_nearest_right_one(run, home, key, value, fix):
    with pytest.raises(JarvisError) as refusal:
        run("config", "set", key, value)
    assert str(refusal.value).endswith(fix)
    assert (home.settings_file.read_bytes().decode(), home.soul_file.exists()) == (OWN, False)


def test_setting_a_key_mends_a_wrong_value_in_the_file(run, home):
    files.replace(home.settings_file, "[voice]\nspeed = 9\n")
    run("config", "set", "voice.speed", "2")
    assert settings.load(home).voice.speed == 2


def test_a_voice_is_saved_only_once_it_has_been_fetched(run, home, monkeypatch):
    def download(repository, names, folder, **_):
        if "cori" not in names[0]:
            raise hub.NoSuchModel("There is no such voice")
        for name in names:
            files.replace(folder / name, "made up")

    monkeypatch.setattr(hub, "download", download)
    monkeypatch.setattr(models.Model, "is_there", lambda model: "voice" not in model.title)
    monkeypatch.setattr("jarvis.install.split_voice.cut", lambda voice: [])
    with pytest.raises(JarvisError, match="no such voice"):
        run("config", "set", "voice", "en_GB-nobody-high")
    assert soul.load(home).voice == "en_US-john-medium"
    assert "Fetching the voice en_GB-cori-high" in run("config", "set", "voice", "en_GB-cori-high")
    assert soul.load(home).voice == "en_GB-cori-high"
    assert (home.models / "voices/en_GB-cori-high.onnx").exists()


def test_the_help_lists_each_verb_once_and_whole_with_talking_first(run):
    text = run("--help")
    listed = [
        line.split()[0] for line in text.partition("Talking:")[2].splitlines() if line[2:3].isalpha() and line[0] == " "
    ]
    assert listed[0] == "chat"
    assert sorted(listed) == sorted({verb for verbs in MODULES.values() for verb in verbs} - {"stopped"})
    assert "..." not in text.partition("Talking:")[2]


@pytest.mark.parametrize(("typed", "meant"), [("docter", "doctor"), ("Chat", "chat"), ("settings", "config")])
def test_a_mistyped_verb_gets_a_suggestion(run, typed, meant):
    assert f"did you mean `jarvis {meant}`?" in run(typed)
