"""Faults of the files and of the model server."""

import errno
import os
import shlex
import shutil
import subprocess
import tempfile
import time

import pytest
from click.testing import CliRunner

from jarvis import settings
from jarvis.cli.install import doctor
from jarvis.core import files, keys, soul
from jarvis.core.errors import JarvisError
from jarvis.install.doctor import CHECKS, examine
from jarvis.testing.messages_server import MessagesServer
from jarvis.testing.model_server import Fault, Gate, Refuse, Reply

ON_DISK = ("settings", "soul", "reflexes", "routines", "permissions", "disk", "clock")


def said(home, level, *checks):
    return [finding.text for _, finding in examine(home, checks) if finding.level == level]


def test_an_empty_home_is_healthy_and_stays_empty(home):
    report = CliRunner().invoke(doctor, [*ON_DISK, "daemon", "brain"])
    assert report.exit_code == 0
    assert "jarvis key" in report.output and "He is not running" in report.output
    assert not home.config.parent.exists()


def test_missing_models_fail_the_doctor_and_name_setup(home):
    report = CliRunner().invoke(doctor, ["models", "exchange"])
    assert report.exit_code == 1
    assert report.output.count("FAIL") == 3 and report.output.count("`jarvis setup`") == 4


@pytest.mark.parametrize(
    ("file", "text", "fix"),
    [
        ("config/config.toml", "[ears]\nwake_treshold = 0.5", "write ears.wake_threshold"),
        ("config/SOUL.md", "- language: Klingon", "write a code such as en"),
        ("config/reflexes.toml", "[[", "reflexes.toml"),
        ("memory/ROUTINES.md", "- every blue moon, say: hello", "line 1"),
    ],
)
def test_a_mistake_in_a_file_is_told_once_with_its_fix(home, file, text, fix):
    files.replace(home.config.parent / file, text)
    [failure] = said(home, "FAIL", *ON_DISK, "brain")
    assert fix in failure


def test_he_says_what_he_can_do_in_each_language_and_which_has_no_voice(home):
    soul.set_trait(home, "language", "en, fr, es, la")
    english, french, spanish, latin = said(home, "ok", "soul")
    assert "everything" in english and "everything" in french and "timers" in spanish and "only" in latin
    french, _, latin = said(home, "note", "soul")
    assert "fr_FR-siwis-medium" in french and "jarvis setup" in french and "name one" in latin


@pytest.mark.parametrize(("place", "mode"), [("keys_file", 0o644), ("memory", 0o755), ("config", 0o777)])
def test_loose_permissions_are_found_and_the_named_command_mends_them(home, place, mode):
    keys.save(home, keys.ANTHROPIC, "sk-ant-key")
    files.make_folder(home.memory)
    getattr(home, place).chmod(mode)
    [failure] = said(home, "FAIL", "permissions")
    subprocess.run(shlex.split(failure.split("`")[1]), check=True)
    assert said(home, "FAIL", "permissions") == []


def test_a_full_disk_is_found(home, monkeypatch):
    full = shutil.disk_usage("/")._replace(free=4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    [failure] = said(home, "FAIL", "disk")
    assert "free some space" in failure


def test_a_spent_quota_is_found_although_the_disk_has_room(home, monkeypatch):
    def refuse(**_):
        raise OSError(errno.EDQUOT, os.strerror(errno.EDQUOT))

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    assert "quota" in said(home, "FAIL", "disk")[0]


def test_a_clock_that_jumped_back_is_found(home):
    files.append_line(home.log_file, "Started.")
    os.utime(home.log_file, (0, time.time() + 3 * 3600))
    [failure] = said(home, "FAIL", "clock")
    assert "3 hours back" in failure and "timedatectl" in failure


@pytest.fixture
def server(home, monkeypatch):
    with MessagesServer(key="sk-ant-good") as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        keys.save(home, keys.ANTHROPIC, "sk-ant-good")
        yield server


@pytest.mark.parametrize("fault", [Refuse(529), Reply(Fault.DROP), Reply(Gate())], ids=["overload", "break", "stall"])
def test_a_failing_model_server_is_found_while_it_fails(home, server, fault):
    settings.save(home, "brain", "patience_seconds", 0.2)
    server.add(fault)
    [failure] = said(home, "FAIL", "brain")
    assert "crashed" not in failure
    settings.save(home, "brain", "patience_seconds", 10)
    assert said(home, "FAIL", "brain") == []


def test_a_refused_key_names_jarvis_key_and_is_not_shown(home, server):
    keys.save(home, keys.ANTHROPIC, "sk-ant-stale")
    [failure] = said(home, "FAIL", "brain")
    assert "`jarvis key`" in failure and "stale" not in failure


def test_a_key_that_the_service_would_not_see_is_pointed_out(home, server, monkeypatch):
    assert said(home, "note", "brain") == []
    home.keys_file.unlink()
    monkeypatch.setenv(keys.ANTHROPIC, "sk-ant-good")
    assert "only in this shell" in said(home, "note", "brain")[0]


def test_an_unknown_check_lists_the_known_ones(home):
    with pytest.raises(JarvisError, match="microphone"):
        said(home, "FAIL", "mic")


def test_a_check_that_crashes_does_not_keep_the_others_from_running(home, monkeypatch):
    monkeypatch.setitem(CHECKS, "settings", lambda _: __import__("a_package_that_is_gone"))
    assert [finding.level for _, finding in examine(home, ["settings", "soul"])] == ["FAIL", "ok"]
