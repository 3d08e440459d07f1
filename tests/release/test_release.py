"""The two promises, held against the releases themselves, installed from the repository's history."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from jarvis.core import files
from jarvis.core.home import Home
from tests import test_manual as manual
from tests.brain import test_things_to_say as things_to_say
from tests.brain.test_things_to_say import firefox as firefox
from tests.test_manual import shell as shell

FIRST, LATEST = "6d10bf6", "5438f52"
ROOT = Path(__file__).parents[2]
NEVER_PROMISED = {"jarvis.core.turn ToolResult": "choices"}
"""Parameters that have gone. No manual showed them, nor their class."""

pytestmark = pytest.mark.real
on_both = pytest.mark.parametrize("source", [FIRST, LATEST], indirect=True)
on_the_latest = pytest.mark.parametrize("source", [LATEST], indirect=True)


@pytest.fixture(scope="module")
def source(request, tmp_path_factory):
    archive = subprocess.run(["git", "archive", request.param], cwd=ROOT, capture_output=True)
    if archive.returncode or not shutil.which("uv"):
        pytest.skip(f"it takes uv, and a clone whose history has {request.param}")
    subprocess.run(["tar", "x"], input=archive.stdout, cwd=(folder := tmp_path_factory.mktemp("source")), check=True)
    return folder


@pytest.fixture(scope="module")
def release(source, tmp_path_factory):
    installed = tmp_path_factory.mktemp("installed")
    install = ["uv", "pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target", installed]
    subprocess.run([*install, source], env=os.environ | {"UV_SYSTEM_CERTS": "1"}, check=True)
    return installed


def probe(code, job):
    argv = [sys.executable, "-P", Path(__file__).with_name("probe.py"), job]
    result = subprocess.run(argv, env=os.environ | {"PYTHONPATH": str(code)}, cwd=code, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def as_the_release_knew_it(new, old):
    """`new`, less the fields that have been added since."""
    if isinstance(old, dict):
        return {key: as_the_release_knew_it(new[key], old[key]) for key in old}
    return [as_the_release_knew_it(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new


@on_both
def test_every_verb_flag_operation_route_tool_setting_and_public_name_of_the_release_is_still_there(source, release):
    old, new = probe(release, "surface"), probe(ROOT, "surface")
    assert old["file"].startswith(str(release)) and new["file"].startswith(str(ROOT))
    for kind in ("verbs", "operations", "routes", "tools", "settings"):
        assert len(old[kind]) > 10 and not set(old[kind]) - set(new[kind])
    shown = "".join(page.read_text() for page in source.rglob("*.md"))
    assert not any(name.split()[-1] in shown for name in NEVER_PROMISED)
    for name, parameters in old["names"].items():
        before, now = [each for each in parameters if each[0] != NEVER_PROMISED.get(name)], new["names"][name]
        assert [each[0] for each in now[: len(before)]] == [each[0] for each in before], name
        assert all(may_omit for each, may_omit in now if [each, False] not in before), name


@on_both
def test_a_home_that_the_release_filled_opens_whole_and_reading_it_changes_nothing(release, home):
    old = probe(release, "fill")
    stored = {path: path.read_bytes() for path in home.run.parent.rglob("*.*") if path.is_file()}
    assert len(old["todos"]) == 4 and len(old["memories"]) == 1 and len(old["transcript"]) == 6
    assert as_the_release_knew_it(probe(ROOT, "read"), old) == old
    assert [path for path, content in stored.items() if path.read_bytes() != content] == []

    note, timers, routines, missed, undone, reflex, todos = probe(ROOT, "use")
    assert "fixed loop" in note and "varnish" in timers and "Check the bilge" in timers and "Hoist the flag" in routines
    assert "tide table" in missed and "parrot" in undone and reflex == "Ahoy yourself."
    assert "crème fraîche" in todos.lower() and "mooring" in todos and "parrot" not in todos


@on_the_latest
def test_its_alarms_named_lists_and_calendar_open_whole(release, home):
    old = probe(release, "fill_more")
    stored = {path: path.read_bytes() for path in home.run.parent.rglob("*.*") if path.is_file()}
    assert (len(old["timers"]), len(old["todos"]), old["lists"]) == (4, 3, ["Shopping", "Boat kit"])
    new = probe(ROOT, "read_more")
    assert as_the_release_knew_it(new, old) == old
    days = {timer["label"]: timer["plan"]["weekdays"] for timer in new["timers"]}
    assert days == {"swim": [0, 4], "pills": [5, 6], "": [], "bread": []}
    assert [path for path, content in stored.items() if path.read_bytes() != content] == []

    alarms, shopping, events = probe(ROOT, "use_more")
    assert all(part in alarms for part in ("6:30", "Monday and Friday", "5:15", "weekends"))
    assert "rope" in shopping.lower() and "eggs" not in shopping.lower() and "Regatta" in events


def examples_in(source, kind):
    pages = sorted([source / "README.md", *(source / "docs").glob("*.md")])
    found = [
        (page.stem, text) for page in pages for mark, text in manual.FENCE.findall(page.read_text()) if mark == kind
    ]
    assert found
    return found


@on_the_latest
def test_the_files_that_its_manual_shows_are_still_read(source, tmp_path):
    checks = {
        "toml": manual.test_each_toml_example_is_accepted,
        "markdown": manual.test_each_markdown_example_is_read_whole,
    }
    for kind, check in checks.items():
        for number, example in enumerate(examples_in(source, kind)):
            check(manual.Example(*example), Home.under(tmp_path / f"{kind}-{number}"))


@on_the_latest
def test_the_commands_and_programs_that_its_manual_shows_still_run(source, shell, home, monkeypatch):
    pages = {path: path.read_text() for path in [source / "README.md", *sorted((source / "docs").glob("*.md"))]}
    monkeypatch.setattr(manual, "ROOT", source)
    monkeypatch.setattr(manual, "PAGES", pages)
    manual.test_the_sandbox_example_prints_noon()
    manual.test_the_socket_example_prints_the_time(shell, home)
    for example in examples_in(source, "console"):
        manual.test_a_shown_reply_is_what_he_answers(manual.Example(*example), shell, home)
    tool, trial = (text for page, text in examples_in(source, "python") if page == "tools")
    files.replace(home.config / "tools" / "dice.py", tool)
    assert re.match(r"[1-6], [1-6]\nroll_dice did not run", shell(sys.executable, "-c", trial))
    for path, page in pages.items():
        manual.test_every_verb_and_flag_that_is_named_exists(path)
        if manual.script_of(page):
            manual.test_the_shell_examples_of_a_page_run_in_order(path, shell, home)


@on_the_latest
def test_the_things_to_say_in_its_manual_still_work(source, home, tmp_path, monkeypatch):
    parts = (source / "docs" / "things-to-say.md").read_text().split("\n## ")[1:]
    sections = {part.partition("\n")[0]: things_to_say.pairs(part) for part in parts}
    monkeypatch.setattr(things_to_say, "SECTIONS", sections)
    for number, pair in enumerate(sections.pop(things_to_say.OWN_WORDS)):
        things_to_say.test_other_wordings_do_what_the_page_says(home, tmp_path / str(number), *pair)
    for title in sections:
        things_to_say.test_each_sentence_works_and_does_the_same_in_french(home, tmp_path / title, title)
