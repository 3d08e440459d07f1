import shlex

import pytest

from jarvis.core import confinement, keys
from jarvis.tools.commands import closed, secrets

TRUSTED = {"allow": ["sh", "tar", "cp", "nice", "git", "curl", "egrep"]}


@pytest.fixture(autouse=True)
def files(user, home):
    keys.save(home, keys.ANTHROPIC, "sk-ant-made-up")
    for name in (".ssh/work", "project/.env", "project/deep/server.pem"):
        (user / name).parent.mkdir(exist_ok=True)
        (user / name).write_text("made-up secret")
    for name in ("notes", "linked"):
        (user / name).mkdir()
    (user / "notes/a.txt").write_text("made-up note")
    (user / "notes/.env.example").write_text("NAME=")
    (user / "soft").symlink_to(home.keys_file)
    (user / "hard").hardlink_to(home.keys_file)
    (user / "linked/inside").symlink_to(user / ".ssh")


@pytest.mark.parametrize(
    "command",
    [
        "cat ~/.ssh/work",
        "cat notes/../.ssh/work",
        "head project/.env",
        "cat soft",
        "cat hard",
        "cat linked/inside/work",
        "cat ../home/config/config.toml",
        "cat ../home/state/web-token",
        "cat /proc/self/environ",
        "cat /dev/fd/../environ",
        "cat /proc/self/cwd/soft",
        "date --file=soft",
        "grep -fsoft notes/a.txt",
        "egrep -r made",
        "egrep -r notes",
        "egrep -r -e notes -e notes",
        "egrep --recur made project",
        "egrep -d recurse made project/deep",
        "egrep -R made linked",
        "nice egrep -r made project",
        "tar cf - project",
        "cp -r project copy",
        "git show HEAD:.env",
        "sh -c 'cat <~/.ssh/work'",
    ],
)
def test_a_secret_cannot_be_read(run, command):
    assert run(*shlex.split(command), commands=TRUSTED).text.startswith("Denied: ")


@pytest.mark.parametrize("command", ["cat notes/a.txt", "grep -rn made notes", "grep -h made notes/a.txt"])
def test_another_file_that_the_user_names_can(run, command):
    result = run(*command.split(), said="What is in a.txt?")
    if confinement.why_unavailable():  # He has asked first.
        result = run(*command.split(), turn="2", previous_turn="1", said="Yes.")
    assert "made-up note" in result.text


def test_a_folder_that_holds_a_secret_can_still_be_listed(run):
    assert run("ls", "-A", "project").text.split() == [".env", "deep"]


def test_a_folder_too_large_to_check_is_not_searched(run, monkeypatch):
    monkeypatch.setattr(secrets, "MOST_FILES_CHECKED", 1)
    monkeypatch.setattr(closed, "MOST_FILES_SEARCHED", 0)
    for program in ("grep", "egrep"):
        assert "too large" in run(program, "-r", "made", "notes", commands=TRUSTED).text


def test_no_key_is_in_a_childs_environment(run, monkeypatch, user):
    monkeypatch.setenv("GITHUB_TOKEN", "made-up")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    monkeypatch.setenv("JARVIS_MARK", "stage")
    line = 'echo "$GITHUB_TOKEN|$ANTHROPIC_API_KEY|$JARVIS_MARK"'
    assert run("sh", "-c", line, commands=TRUSTED).text == "||stage"


def test_a_key_that_a_trusted_program_prints_is_hidden(run, script, home):
    path = script("leaky", f"cat {home.keys_file}; echo '-----BEGIN EC PRIVATE KEY-----'; echo made-up")
    assert run(path, commands={"allow": [path]}).text == "ANTHROPIC_API_KEY=[hidden]\n[hidden]"
