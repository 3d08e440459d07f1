"""Every example in the manual is run or loaded, every command in it exists, and every link leads somewhere."""

import json
import re
import shlex
import socket
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click
import pytest

from jarvis import settings
from jarvis.cli.verbs import jarvis as verbs
from jarvis.core import files
from jarvis.memory.facts import Facts
from jarvis.memory.routines import Routines
from jarvis.skills import catalog
from jarvis.skills.lists.store import Todos
from jarvis.skills.music import stations
from jarvis.testing import Sandbox, until
from jarvis.testing.messages_server import MessagesServer

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text() for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")

NOT_FROM_HERE = {
    # They need what a plain test lacks. The test that runs each is named.
    "./install.sh": "tests/install",
    "jarvis key": "tests/install",
    "jarvis brain": "tests/install",
    "jarvis fish": "tests/faces/fish",
    "jarvis serve": "tests/faces/web",
    "jarvis touchbar": "tests/faces",
    "jarvis connect": "tests/services",
    "jarvis save": "tests/life",
    "jarvis suggestions accept": "tests/life",
    "wyoming-": "tests/speech/test_wyoming.py",
    # They would run the suite, the benchmarks or Docker.
    "./tests/run": None,
    "PYTHON=": None,
    "bench/run": None,
    "scripts/lock": None,
    "docker ": None,
}


class Example(NamedTuple):
    page: str
    text: str


def examples(kind):
    found = [
        Example(path.stem, text) for path, page in PAGES.items() for mark, text in FENCE.findall(page) if mark == kind
    ]
    assert found
    return pytest.mark.parametrize("example", found, ids=[example.page for example in found])


@pytest.fixture
def shell(home, tmp_path):
    """Runs a script as an owner would, with Jarvis running and his folders where the manual says that they are."""
    user = files.make_folder(tmp_path / "user")
    usual = {".config/jarvis": home.config, ".local/share/jarvis/memory": home.memory, "Jarvis": home.box}
    for name, folder in {**usual, ".local/state/jarvis": home.state}.items():
        files.make_folder((user / name).parent)
        (user / name).symlink_to(files.make_folder(folder))
    with MessagesServer() as model:
        outside = {"HOME": str(user), "ANTHROPIC_API_KEY": "made-up", "ANTHROPIC_BASE_URL": model.url}
        with Sandbox(home, "real", outside) as running:

            def run(*argv):
                done = subprocess.run(argv, env=running.environment, cwd=user, input="", capture_output=True, text=True)
                assert done.returncode == 0, done.stdout + done.stderr
                return done.stdout

            run.jarvis = running
            yield run


def script_of(page):
    lines = [line for mark, text in FENCE.findall(page) if mark == "sh" for line in text.splitlines()]
    kept = [line for line in lines if not line.startswith(tuple(NOT_FROM_HERE))]
    return "\n".join(kept)


@pytest.mark.parametrize("path", [path for path in PAGES if script_of(PAGES[path])], ids=lambda path: path.stem)
def test_the_shell_examples_of_a_page_run_in_order(path, shell, home):
    script = script_of(PAGES[path])
    if "127.0.0.1:8765" in script:
        with socket.create_server(("127.0.0.1", 0)) as unused:
            port = unused.getsockname()[1]
        shell.jarvis.configure("web", port=port, enabled=True)
        until(lambda: _is_listening(port), "the web server")
        script = script.replace("8765", str(port)).replace("curl ", "curl --noproxy '*' --fail ")
    shell("bash", "-e", "-o", "pipefail", "-c", script)


def _is_listening(port):
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True


def test_the_sandbox_example_prints_noon():
    (text,) = (text for _, text in FENCE.findall(PAGES[ROOT / "docs/interfaces.md"]) if "Sandbox(" in text)
    assert subprocess.check_output([sys.executable, "-c", text], text=True).strip() == "Noon."


def test_the_socket_example_prints_the_time(shell, home):
    (text,) = (text for _, text in FENCE.findall(PAGES[ROOT / "docs/interfaces.md"]) if "AF_UNIX" in text)
    printed = shell(sys.executable, "-c", text.replace("/run/user/1000/jarvis/socket", str(home.socket)))
    assert re.search(r"\d|noon|midnight", printed)


@examples("python")
def test_each_python_example_has_a_test_that_runs_it(example):
    is_run_here = example.page == "interfaces" and ("Sandbox(" in example.text or "AF_UNIX" in example.text)
    assert is_run_here or f'"{example.page}.md"' in "".join(path.read_text() for path in ROOT.glob("tests/*/*.py"))


def test_the_manual_stays_short():
    assert sum(len(page.split()) for page in PAGES.values()) <= 20_000


@examples("console")
def test_a_shown_reply_is_what_he_answers(example, shell, home):
    (own,) = (text for _, text in FENCE.findall(PAGES[ROOT / "docs/reflexes.md"]) if "[[reflex]]" in text)
    files.replace(home.config / "reflexes.toml", own)
    command, _, reply = example.text.partition("\n")
    assert shell("bash", "-c", command.removeprefix("$ ")) == reply


@examples("toml")
def test_each_toml_example_is_accepted(example, home):
    if example.page == "bars":  # Items of tiny-dfr's list.
        assert tomllib.loads(f"keys = [{example.text}]")["keys"]
    elif "[[reflex]]" in example.text:
        files.replace(home.config / "reflexes.toml", example.text)
        catalog.with_owners(home, "en")
    else:
        files.replace(home.settings_file, example.text)
        assert settings.load(home) != settings.Settings()


@examples("json")
def test_each_json_example_is_json(example):
    for text in example.text.splitlines() if example.text.startswith("{") else [f"{{{example.text}}}"]:
        assert json.loads(text)


@examples("markdown")
def test_each_markdown_example_is_read_whole(example, home):
    bullets = len(re.findall(r"(?m)^\s*- ", example.text))
    if "- [" in example.text:
        files.replace(Todos(home).path, example.text)
        assert len(Todos(home).list()) == bullets
    elif example.page == "music":
        files.replace(stations.path(home), example.text)
        assert len(stations.read(home).stations) == bullets
    elif example.page == "memory":
        files.replace(Facts(home).path, example.text)
        assert len(Facts(home).list()) == bullets
    else:
        files.replace(Routines(home).path, example.text)
        assert (len(Routines(home).read().routines), Routines(home).read().problems) == (bullets, [])


def commands_in(page):
    fenced = [line.removeprefix("$ ") for _, text in FENCE.findall(page) for line in text.splitlines()]
    inline = re.findall(r"`(jarvis [^`]+)`", FENCE.sub("", page))
    return [line for line in fenced + inline if line.startswith("jarvis ")]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_every_verb_and_flag_that_is_named_exists(path):
    for line in commands_in(PAGES[path]):
        command = verbs
        for word in shlex.split(re.split(r" \\?\| ", line)[0], comments=True)[1:]:
            if word.startswith("-"):
                flags = {flag for option in command.params for flag in option.opts + option.secondary_opts}
                assert word in flags | {"--help"}, line
            elif isinstance(command, click.Group) and not word.isupper():
                command = command.get_command(click.Context(command), word)
                assert command, line


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_every_link_leads_to_a_file_and_a_heading(path):
    for target, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', FENCE.sub("", PAGES[path])):
        file = (path.parent / target).resolve() if target else path
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", file.read_text()))
            assert anchor in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}, anchor
