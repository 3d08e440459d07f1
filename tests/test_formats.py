"""The frozen samples of docs/formats.md. Most are opened by the tests of their own package, and the rest here."""

import re
from datetime import time
from pathlib import Path

from fsm import record
from jarvis import settings
from jarvis.core import files, keys, soul
from jarvis.daemon.statefiles import StateFiles
from jarvis.skills.lists.store import Todos
from jarvis.tools.base import Context
from jarvis.tools.undo import undo

TESTS = Path(__file__).parent
FORMATS = TESTS / "fixtures" / "formats"


def test_the_manual_names_every_sample_and_no_other():
    page = (TESTS.parent / "docs" / "formats.md").read_text()
    assert set(re.findall(r"fixtures/formats/([^)]+)\)", page)) == {path.name for path in FORMATS.iterdir()}


def test_the_first_soul_settings_and_keys_still_open(home):
    samples = {home.soul_file: "soul-1.md", home.settings_file: "config-1.toml", home.keys_file: "keys-1.txt"}
    for path, sample in samples.items():
        files.replace(path, (FORMATS / sample).read_bytes())
    who, wiring = soul.load(home), settings.load(home)
    assert (who.language, who.voice, who.address) == ("fr", "fr_FR-siwis-medium", "madame")
    assert who.fish == "box monocle sail fan coral"
    assert (wiring.brain.mode, wiring.ears.push_to_talk, wiring.life.quiet_from) == ("local", True, time(22, 30))
    assert keys.load(home) == {"ANTHROPIC_API_KEY": "sk-ant-sample", "LOCAL_API_KEY": "local-sample"}


def test_a_change_kept_in_the_first_format_can_still_be_undone(home):
    files.replace(todos := Todos(home).path, "- [ ] #1 bread\n- [ ] #2 milk\n")
    history = (FORMATS / "undo-1.json").read_text().replace("/home/me/Jarvis", str(home.box))
    files.replace(home.state / "undo.json", history)
    assert "milk" in undo(Context(home)).changes[0]
    assert todos.read_text() == "- [ ] #1 bread\n"


def test_the_first_state_record_still_opens(home):
    files.replace(home.run / "state.rec", (FORMATS / "state-1.rec").read_bytes())
    assert record.read(home.run) == ("speaking", 12, 4711, 1798190000123)


def test_after_a_reboot_the_epoch_goes_on_from_the_first_format_of_its_reservation(home):
    files.replace(home.state / "epoch.json", (FORMATS / "epoch-1.json").read_bytes())
    assert StateFiles(home, print).current.epoch == 3000
