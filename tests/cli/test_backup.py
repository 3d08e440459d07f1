import io
import os
import stat
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from jarvis.cli.verbs import jarvis
from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.install import backup

SAMPLE = Path(__file__).parents[1] / "fixtures/formats/backup-1.tar.gz"


@pytest.fixture
def lived_in(home, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    (vault / "TODO.md").write_text("- [ ] milk\n")
    (vault / "trip.md").write_text("Rome")
    (files.make_folder(home.box / "todo") / "TODO.md").symlink_to(vault / "TODO.md")
    (files.make_folder(home.memory) / "notes").symlink_to(vault)
    files.replace(home.keys_file, "ANTHROPIC_API_KEY=made-up\n")
    files.replace(home.mute_file, "")
    files.replace(home.state / "index/notes", "a cache")
    return home


@pytest.fixture
def new(tmp_path):
    return Home.under(tmp_path / "new")


def run(home, *arguments):
    return CliRunner().invoke(jarvis, [*map(str, arguments)], env={"JARVIS_HOME": str(home.config.parent)})


def contents(home):
    root = home.config.parent
    return {str(path.relative_to(root)): path.read_text() for path in root.rglob("*") if path.is_file()}


def test_a_move_carries_what_links_point_at_the_keys_and_the_mute_in_a_private_file(lived_in, new, tmp_path):
    (archive := tmp_path / "backup.tar.gz").touch(0o644)
    assert run(lived_in, "backup", archive).exit_code == 0 and stat.S_IMODE(archive.stat().st_mode) == 0o600
    assert "Restored 5 files" in run(new, "restore", archive).output
    assert contents(new) == {
        "box/todo/TODO.md": "- [ ] milk\n",
        "config/.env": "ANTHROPIC_API_KEY=made-up\n",
        "memory/notes/TODO.md": "- [ ] milk\n",
        "memory/notes/trip.md": "Rome",
        "state/muted": "",
    }
    assert {stat.S_IMODE(path.stat().st_mode) for path in new.config.parent.rglob("*")} == {0o600, 0o700}


def test_a_restore_keeps_what_it_replaces_and_leaves_links_and_newer_files(lived_in, tmp_path):
    backup.save(lived_in, archive := tmp_path / "backup.tar.gz")
    (todos := lived_in.box / "todo/TODO.md").write_text("- [ ] bread\n")
    files.replace(lived_in.memory / "MEMORY.md", "- new")
    restored = backup.restore(lived_in, archive)
    assert todos.is_symlink() and todos.read_text() == "- [ ] milk\n" and (lived_in.memory / "MEMORY.md").exists()
    assert [path.read_text() for path in restored.kept_in.rglob("*.md")] == ["- [ ] bread\n"]


def test_what_cannot_be_followed_is_named_and_the_rest_is_saved(lived_in, new):
    (lived_in.box / "gone").symlink_to("/nowhere/at/all")
    (lived_in.box / "todo/loop").symlink_to(lived_in.box)
    os.mkfifo(lived_in.box / "pipe")
    for _ in range(2):  # The second time, the first backup lies among his files.
        failure = str(run(lived_in, "backup", archive := lived_in.box / "backup.tar.gz").exception)
    assert "gone links to /nowhere/at/all" in failure and "loop links to a folder that holds it" in failure
    assert backup.restore(new, archive).count == 5


def test_a_backup_never_takes_the_place_of_a_file_that_it_saves(lived_in):
    with pytest.raises(JarvisError, match="another name"):
        backup.save(lived_in, lived_in.keys_file)
    assert "made-up" in lived_in.keys_file.read_text()


@pytest.mark.parametrize("damage", [lambda data: data[:-12], lambda data: data[:-8] + bytes(8), lambda data: b"text"])
def test_a_damaged_backup_changes_nothing(new, tmp_path, damage):
    (archive := tmp_path / "damaged").write_bytes(damage(SAMPLE.read_bytes()))
    with pytest.raises(JarvisError, match="nothing was restored"):
        backup.restore(new, archive)
    assert contents(new) == {}


@pytest.mark.parametrize("name", ["box/../../outside", "/box/outside", "state/raised.json", "box/link"])
def test_nor_does_one_that_holds_a_link_or_a_name_outside_his_folders(new, tmp_path, name):
    with tarfile.open(SAMPLE) as sample, tarfile.open(archive := tmp_path / "odd", "w:gz") as odd:
        for entry in sample:
            odd.addfile(entry, sample.extractfile(entry))
        entry = tarfile.TarInfo(name)
        if name == "box/link":
            entry.type, entry.linkname = tarfile.SYMTYPE, str(tmp_path)
        odd.addfile(entry, io.BytesIO())
    with pytest.raises(JarvisError, match="nothing was restored"):
        backup.restore(new, archive)
    assert contents(new) == {} and not (tmp_path / "outside").exists()


def test_the_first_format_still_opens(new):
    backup.restore(new, SAMPLE)
    assert contents(new) == {"box/todo/TODO.md": "- [ ] milk\n", "config/SOUL.md": "Be brief.\n", "state/muted": ""}
