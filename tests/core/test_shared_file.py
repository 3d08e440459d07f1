import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench import hand_edits
from jarvis import settings
from jarvis.core import files, soul, swaps
from jarvis.core.errors import JarvisError
from jarvis.core.line_change import LineChange
from jarvis.core.shared_file import SharedFile
from jarvis.memory.facts import Facts
from jarvis.skills.lists.store import Todos


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "box" / "list.md").parent.mkdir()
    path.write_text("one\ntwo\n")
    return path


def save_by_rename(path, content):
    (draft := path.with_name("editor's")).write_bytes(content)
    draft.replace(path)


def once(monkeypatch, owner, name, edit):
    """The owner's edit comes just before the next call of that function."""
    original = getattr(owner, name)

    def edited_first(*arguments):
        monkeypatch.setattr(owner, name, original)
        edit()
        return original(*arguments)

    monkeypatch.setattr(owner, name, edited_first)


def test_hand_edits_that_race_with_his_changes_lose_no_line(home):
    outcome = hand_edits.race(home, 200, seed=1)
    assert outcome.changes > 0 and (outcome.lost, outcome.doubled) == (0, 0)


@pytest.mark.parametrize("save", [save_by_rename, Path.write_bytes], ids=["rename", "in place"])
@pytest.mark.parametrize("moment", [(swaps.Swaps, "current"), (swaps, "_rename")], ids=["early", "last instant"])
def test_a_save_by_hand_during_a_change_is_merged(path, monkeypatch, save, moment):
    file = SharedFile(path, 1000)
    once(monkeypatch, *moment, lambda: save(path, b"zero\none\n"))
    file.save(["one", "his", "two"])
    assert path.read_text() == "zero\none\nhis\n" and os.listdir(path.parent) == [path.name]


def test_his_line_is_put_back_after_a_save_that_began_before_it(path, monkeypatch):
    monkeypatch.setattr(swaps, "BEING_EDITED_SECONDS", 600)
    once(monkeypatch, swaps.Swaps, "surprises", lambda: save_by_rename(path, b"one\ntwo\nmine\n"))
    SharedFile(path, 1000).save(["his", "one", "two"])
    assert path.read_text() == "his\none\ntwo\nmine\n"


def test_so_it_is_after_the_first_save_of_a_file_that_had_lain_quiet(path, monkeypatch):
    slept, an_hour_on = [], path.stat().st_ctime_ns + 3600 * 10**9
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept), time_ns=lambda: an_hour_on)
    monkeypatch.setattr(swaps, "time", clock)
    once(monkeypatch, swaps.Swaps, "pause", lambda: save_by_rename(path, b"one\ntwo\nmine\n"))
    SharedFile(path, 1000).save(["his", "one", "two"])
    assert path.read_text() == "his\none\ntwo\nmine\n"


def test_a_line_written_to_the_replaced_file_is_kept(path, monkeypatch):
    opened, replaced = Event(), Event()

    def slow_append():
        with path.open("a") as file:
            opened.set()
            replaced.wait(30)
            file.write("late\n")

    with ThreadPoolExecutor() as editor:
        once(monkeypatch, swaps, "_rename", lambda: (editor.submit(slow_append), opened.wait(30)))
        once(monkeypatch, swaps.Swaps, "pause", replaced.set)
        SharedFile(path, 1000).save(["his", "one", "two"])
    assert path.read_text() == "his\none\ntwo\nlate\n"


def test_a_replaced_save_that_cannot_be_merged_is_kept_beside_the_file(path, monkeypatch):
    once(monkeypatch, swaps, "_rename", lambda: save_by_rename(path, "молоко".encode("cp1251")))
    with pytest.raises(JarvisError):
        SharedFile(path, 1000).save(["his"])
    assert [copy.read_text("cp1251") for copy in path.parent.glob("list.conflict-*")] == ["молоко"]


def test_a_line_that_its_owner_has_just_reworded_is_left_alone(path):
    file = SharedFile(path, 1000)
    path.write_text("one\ntwo, and more\n")
    with pytest.raises(JarvisError, match="being edited"):
        file.save(["one"])
    assert path.read_text() == "one\ntwo, and more\n"


LINES = st.lists(st.sampled_from("abcdef"), max_size=6)


@given(LINES, LINES, LINES)
def test_a_merge_has_what_both_added_and_can_be_made_twice(before, his, owners):
    merged = (change := LineChange(before, his)).made_on(owners)
    assert {*his, *owners} - {*before} <= {*merged} and change.made_on(merged) == merged


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_change_keeps_the_mode_and_the_link_of_each_file_that_the_owner_edits(home, tmp_path, link):
    for path, change in {
        Todos(home).path: lambda: Todos(home).add("Tea"),
        Facts(home).path: lambda: Facts(home).add("I like Tea"),
        home.soul_file: lambda: soul.set_trait(home, "voice", "Tea"),
        home.settings_file: lambda: settings.save(home, "commands", "allow", ["Tea"]),
    }.items():
        (real := tmp_path / f"dotfiles-{path.name}").write_bytes(b"# Mine\r\n")
        real.chmod(0o664)
        link(real, files.make_folder(path.parent) / path.name)
        change()
        assert path.samefile(real) and stat.S_IMODE(real.stat().st_mode) == 0o664
        assert real.read_bytes().startswith(b"# Mine\r\n") and "Tea" in real.read_text()


def test_a_dangling_link_is_not_an_empty_list(home, tmp_path):
    files.make_folder(Todos(home).path.parent)
    Todos(home).path.symlink_to(tmp_path / "unplugged/TODO.md")
    for use in (Todos(home).list, lambda: Todos(home).add("Tea")):
        with pytest.raises(JarvisError, match=r"links to .*unplugged"):
            use()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["é", "Zoé", "Créée à Noël, « déjà » – 3 €…", "„Groß“ für Müller", "¿Qué año? SÃO João, maçã", "Håkan’s påté"],
)
def test_western_text_reads_the_same_in_each_encoding(text, encoding):
    assert files.decode(f"- {text}\r\n".encode(encoding)) == f"- {text}\n"


@pytest.mark.parametrize(
    "data",
    [
        *("- [ ] Купить молоко\n".encode(name) for name in ("cp1251", "koi8-r")),
        *("- [ ] 牛乳を買う\n".encode(name) for name in ("shift_jis", "euc-jp")),
        *(f"- [ ] {text}\n".encode() + b"- [ ] Caf\xe9\n" for text in ("Zoé", "Michał", "молоко", "It’s", "🙂")),
        "- [ ] Tea\n".encode("utf-16")[:-1],
    ],
)
def test_what_cannot_be_decoded_for_sure_is_refused_and_never_written(home, data):
    files.replace(Todos(home).path, data)
    for use in (Todos(home).list, lambda: Todos(home).add("Tea")):
        with pytest.raises(JarvisError, match="save it as UTF-8"):
            use()
    assert Todos(home).path.read_bytes() == data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_owners_lines_keep_their_bytes_and_his_join_them(path, encoding):
    path.write_bytes((owners := "Café\r\n\r\nCrème\n\nThé\r\n").encode(encoding))
    file = SharedFile(path, 1000)
    file.save([*file.lines, "Pâté"])
    assert path.read_bytes() == f"{owners}Pâté\r\n".encode(encoding) and os.listdir(path.parent) == [path.name]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "- [ ] Kupić żółty ser\n- [ ] Zadzwonić do Michała\n"),
        ("cp1250", "- [ ] Zavolat Jiřímu\n- [ ] Koupit čaj a rýži\n"),
        ("cp1254", "- [ ] Çamaşır yıka\n- [ ] Ispanak ve pırasa al\n"),
        ("cp1254", "- [ ] Yoğurt\n"),
        ("mac-roman", "- [ ] Réserver l’hôtel\n- [ ] Déclarer les impôts\n"),
    ],
)
def test_a_list_in_another_latin_encoding_is_refused_or_keeps_its_bytes(home, encoding, text):
    files.replace(Todos(home).path, text.encode(encoding))
    try:
        Todos(home).add("milk")
    except JarvisError as refusal:
        assert "old encoding" in str(refusal) and Todos(home).path.read_bytes() == text.encode(encoding)
    else:
        assert all(line.encode(encoding)[6:] in Todos(home).path.read_bytes() for line in text.splitlines())


def test_a_letter_that_the_files_encoding_lacks_is_refused_with_the_cause(path):
    path.write_bytes(b"Caf\xe9\n")
    with pytest.raises(JarvisError, match="has no 'ł': save it as UTF-8"):
        SharedFile(path, 1000).save(["Café", "Michał"])
    assert path.read_bytes() == b"Caf\xe9\n"
