import os
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from jarvis.core import confinement
from jarvis.install import doctor
from jarvis.tools import consent
from jarvis.tools.commands import LONGEST_RESULT_CHARACTERS
from jarvis.tools.consent import is_plain_yes

SH = {"allow": ["sh"]}
YES = {"turn": "2", "previous_turn": "1", "said": "Yes, please."}


def test_there_is_no_shell(run, user):
    assert run("echo", "$(touch x); *", ">", "y").text == "$(touch x); * > y"
    assert os.listdir(user) == ["bin"]


def test_the_owners_script_runs_at_home_in_this_process_group(run, script, user):
    script("my tool", "pwd; cut -d' ' -f5 /proc/self/stat")
    result = run("~/my tool", commands={"allow": ["'~/my tool'"]})
    assert result.text.split("\n") == [str(user), str(os.getpgrp())]


def test_a_command_runs_in_the_folder_given_and_a_yes_holds_for_that_folder_only(run, user, script):
    (user / "project").mkdir()
    assert run("pwd", folder="~/project").text == str(user / "project")
    assert "no folder" in run("pwd", folder="nowhere").text
    run("touch", "a", folder="project")
    assert run("touch", "a", **YES).is_error and not run("touch", "a", folder="project", **YES).is_error
    assert [path.parent.name for path in user.rglob("a")] == ["project"]


def test_a_script_of_the_same_name_in_another_folder_is_not_the_one_allowed(run, user, script):
    (user / "project").mkdir()
    script("tool", "true"), script("project/tool", "true")
    assert "permission" in run("./tool", folder="project", commands={"allow": ["./tool"]}).text


def test_a_failure_comes_back_with_its_words_and_status(run):
    result = run("sh", "-c", "printf 'no\\377' >&2; exit 3", commands=SH)
    assert (result.text, result.is_error) == ("no\ufffd\n[Exit status 3.]", True)


@pytest.mark.parametrize("argv", [[], [""], ["ls -l"], ["ls", "a\0b"], ["echo"] * 300, ["echo", "x" * 40_000]])
def test_a_malformed_command_gets_one_sentence(run, argv):
    result = run(*argv)
    assert result.is_error and "broke" not in result.text and "permission" not in result.text


def test_endless_output_is_stopped_and_shortened(run):
    result = run("yes", commands={"allow": ["yes"]})
    assert result.text.endswith("[Stopped: it printed more than 1 MB.]")
    assert len(result.text) < LONGEST_RESULT_CHARACTERS + 100


def test_a_command_that_overruns_is_killed_with_what_it_started(run):
    result = run("sh", "-c", "setsid sleep 60 & echo $!; wait", commands={**SH, "timeout_seconds": 0.5})
    assert result.text.endswith("[Stopped: it took more than 0.5 seconds.]")
    with suppress(psutil.NoSuchProcess):
        left = psutil.Process(int(result.text.split()[0]))
        while left.status() != psutil.STATUS_ZOMBIE:
            psutil.wait_procs([left], timeout=0.01)


def test_a_child_left_holding_the_pipe_does_not_hold_up_the_answer(run):
    result = run("sh", "-c", "sleep 60 & echo $!", commands=SH)
    assert not result.is_error
    psutil.Process(int(result.text)).kill()


def test_the_users_next_yes_permits_a_command_once(run, user):
    assert "permission" in run("touch", "a").text
    assert not (user / "a").exists()
    assert not run("touch", "a", **YES).is_error
    (user / "a").unlink()
    assert "permission" in run("touch", "a", **YES).text
    assert not (user / "a").exists()


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("a", {"said": "No."}),
        ("a", {"said": "yes but not that one"}),
        ("a", {"turn": "1", "previous_turn": "0"}),
        ("a", {"turn": "3", "previous_turn": "2"}),
        ("a", {"caller": "routine"}),
        ("a", {"now": lambda: datetime.now(UTC) + timedelta(minutes=11)}),
        ("b", {}),
    ],
    ids=["no", "not plain", "the same turn", "a later turn", "a routine", "too late", "another command"],
)
def test_nothing_else_permits_it(run, user, name, answer):
    run("touch", "a")
    assert run("touch", name, **YES | answer).is_error
    assert not (user / name).exists()


def test_a_question_from_background_work_cannot_be_answered(run, user):
    assert "nobody" in run("touch", "a", caller="routine").text
    assert run("touch", "a", **YES).is_error


def test_a_yes_does_not_permit_what_is_denied(run):
    assert run("sh", "-c", "true").text == run("sh", "-c", "true", **YES).text
    assert run("sh", "-c", "true", **YES).text.startswith("Denied")


def test_what_counts_as_a_plain_yes():
    assert all(map(is_plain_yes, ["yes", " Yes! ", "Yeah, go ahead.", "OK, do it, Jarvis"]))
    assert all(is_plain_yes(said, "fr") and not is_plain_yes(said, "en") for said in ("Oui, vas-y.", "D’accord"))
    assert not any(map(is_plain_yes, ["", "thanks", "yes?", "yesterday", "yes no", "don't do it", "she said yes"]))


def test_without_landlock_reading_is_asked_about_and_the_doctor_says_so(run, home, user, monkeypatch):
    monkeypatch.setattr(confinement, "why_unavailable", lambda: "there is no Landlock")
    (user / "notes.txt").write_text("ordinary")
    for command in (["cat", "notes.txt"], ["grep", "ord", "notes.txt"], ["date", "-f", "notes.txt"]):
        assert run(*command).text == consent.NOT_YET
        assert "ordinary" in run(*command, **YES).text
    assert not run("ls").is_error and not run("date").is_error
    [(_, finding)] = doctor.examine(home, ["confinement"])
    assert finding.level == "note" and "there is no Landlock" in finding.text
