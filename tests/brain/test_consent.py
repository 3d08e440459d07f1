import random
import re
import shlex
from contextlib import suppress
from datetime import timedelta

import pytest
from click.testing import CliRunner

from jarvis.cli.verbs import jarvis
from jarvis.desktop import players, session
from jarvis.dialogue.answers import yes_or_no
from jarvis.memory.routines import Routines
from jarvis.speech.speakable import speakable
from jarvis.testing.model_server import Refuse, Reply, Use
from jarvis.tools.commands import child

ROUTINE = Use("add_routine", {"when": "every day at 9:00", "action": "ask", "text": "Read my notes"})


@pytest.fixture(autouse=True)
def ran(monkeypatch):
    """Commands are noted, and not run."""
    commands = []

    def run(argv, *_, **__):
        commands.append(shlex.join([argv[0].rpartition("/")[2], *argv[1:]]))
        return child.Outcome("It is made." if "-v" in argv else "", 0)

    monkeypatch.setattr(child, "run", run)
    monkeypatch.setattr(session, "_ask", lambda *argv: "")
    return commands


def command(line):
    return Use("run_command", {"argv": shlex.split(line)})


def test_he_names_each_action_last_whatever_the_model_says_and_a_yes_needs_no_model(talk, cloud, ran):
    cloud.add(command("rm thesis.txt"), command("mv a b"), "Your parcel comes Monday.")
    reply = talk("When does my parcel come?")
    assert reply.startswith("Your parcel comes Monday.") and reply.endswith(" Run rm thesis.txt, then run mv a b?")
    assert ran == []
    assert talk("Yes, please.") == "Done."
    assert (ran, len(cloud.requests)) == (["rm thesis.txt", "mv a b"], 3)
    talk("Yes.")
    assert len(ran) == 2


@pytest.mark.parametrize(
    ("answer", "details"),
    [("Okay, thanks.", {}), ("No.", {}), ("Yes, but not now", {}), ("Yes.", {"source": "room"})],
    ids=["an acknowledgement", "no", "not plain", "from elsewhere"],
)
def test_nothing_else_runs_it_and_the_question_is_then_closed(talk, cloud, ran, answer, details):
    cloud.add(command("rm a"), "Right.")
    talk("Tidy up the place")
    talk(answer, **details)
    talk("Yes.")
    assert ran == []


def test_a_yes_after_ten_minutes_is_too_late(talk, cloud, ran):
    cloud.add(command("rm a"), "Right.")
    talk("Tidy up the place")
    talk.later = timedelta(minutes=11)
    talk("Yes.")
    assert ran == []


@pytest.mark.parametrize("mishap", ["interrupted", "the model failed", "he has spoken since"])
def test_a_yes_that_may_not_be_to_the_whole_question_gets_the_question_again(talk, cloud, ran, mishap):
    cloud.add(command("rm a"), Refuse(400, "Bad") if mishap == "the model failed" else "Right.")
    reply = talk("Tidy up the place")
    if mishap == "interrupted":
        talk.cut(len(reply) - 3)
    elif mishap == "he has spoken since":
        talk.log.add_clause(talk.conversation, "reminder", "Have you taken your pills?")
    assert talk("Yes.").endswith("Run rm a?") and ran == []
    talk("Yes.")
    assert ran == ["rm a"]


def test_a_question_that_is_said_again_still_takes_its_yes(talk, cloud, ran):
    cloud.add(command("rm a"), "Right.")
    talk("Tidy up the place")
    assert talk("Say that again.").endswith("Run rm a?") and ran == []
    assert talk("Yes.") == "Done." and ran == ["rm a"]


def test_a_yes_to_the_models_own_question_runs_nothing_after_a_crash(talk, cloud, ran):
    def crash_before_his_question(clause):
        if "always" in clause:
            raise SystemExit

    cloud.add(command("rm a"), "Shall I read the news?")
    talk.on_say = crash_before_his_question
    with pytest.raises(SystemExit):
        talk("Tidy up the place")
    talk.on_say = lambda _: None
    assert talk("Yes.").endswith("Run rm a?") and ran == []


def test_signs_that_a_voice_would_drop_are_named_aloud(talk, cloud):
    cloud.add(command("rm -r . ../a.txt '*'"), "Right.")
    talk("Tidy up the place", source="room")
    assert talk.clauses[-1] == " Run rm -r dot dot dot /a.txt ' star '?"
    assert talk.answer.question[0].text == "Run rm -r . ../a.txt '*'"


def test_what_a_command_printed_is_retold_by_the_model_or_else_read_out(talk, cloud, ran):
    cloud.add(command("mkdir -v a"), "Right.", "There is a folder now.")
    talk("Make me a folder")
    assert talk("Yes.") == "There is a folder now." and "It is made." in str(cloud.requests[-1])
    cloud.add(command("mkdir -v b"), "Right.", Refuse(401, "No"))
    talk("Make me another")
    assert talk("Yes.") == "It is made." and len(ran) == 2


@pytest.mark.parametrize(
    "words", [["[a](", "thesis", ")"], ["[a](thesis)"], ["```", "thesis"], ["a\n```\nthesis"], ["http://a.test/thesis"]]
)
def test_no_argument_can_hide_from_the_voice_or_the_screen(talk, cloud, words):
    cloud.add(Use("run_command", {"argv": ["rm", "\x1b[2K\u202e", *words]}), "Look:\n```\n")
    talk("Tidy up the place", source="room")
    assert "thesis" in speakable(talk.clauses[-1], "en") and talk.clauses[-1].isprintable()


def test_yes_always_adds_the_exact_rule_and_the_command_lists_and_removes_it(talk, cloud, ran):
    cloud.add(command("touch 'a b'"), "Right.", command("touch 'a b'"), "Right.", command("touch 'a b' c"), "Right.")
    assert "yes, always" in talk("Make the file")
    assert talk("Yes, always.") == "I now allow touch 'a b' without asking. Done."
    assert talk("Make it again") == "Right." and talk("And another").endswith("?")
    assert ran == ["touch 'a b'"] * 2

    def permissions(*words):
        return CliRunner().invoke(jarvis, ["permissions", *words])

    assert permissions().output == "1. touch 'a b' $\n"
    assert "no rule 2" in str(permissions("remove", "2").exception)
    assert permissions("remove", "1").output == "Removed: touch 'a b' $\n"
    cloud.add(command("touch 'a b'"), "Right.")
    assert talk("Make it again").endswith("?")


def test_a_routine_that_will_ask_the_model_is_read_out_and_can_be_undone(talk, cloud, home):
    cloud.add(ROUTINE, "It is sunny.")
    assert talk("How is it outside?") == 'It is sunny. Set a routine, every day at 9:00, that asks me "Read my notes"?'
    assert Routines(home).read().routines == []
    assert "once" in talk("Yes, always.")
    [routine] = Routines(home).read().routines
    cloud.add(Use("change_routine", {"number": 1, "change": "remove"}), "Gone.")
    talk("Drop that routine")
    talk("Undo.")
    assert Routines(home).read().routines == [routine]
    talk("Undo.")
    assert Routines(home).read().routines == []


def test_resuming_such_a_routine_is_asked_about_too(talk, cloud, home):
    for words in (["add", "every day at 9:00", "mission", "Find news"], ["pause", "1"]):
        assert CliRunner().invoke(jarvis, ["routines", *words]).exit_code == 0
    cloud.add(Use("change_routine", {"number": 1, "change": "resume"}), "Right.")
    assert talk("How is it outside?").endswith('starts the mission "Find news"?')
    assert Routines(home).read().routines[0].paused


def test_a_program_with_its_own_history_is_told_that_it_cannot_give_a_yes(talk, cloud):
    cloud.add(command("rm a"), "Right.")
    assert talk("Tidy up the place", history=()).endswith("or on my page.")


def test_an_act_that_cannot_be_undone_happens_once_however_often_the_request_is_amended(talk, cloud, monkeypatch):
    acts = []
    monkeypatch.setattr(players, "control", lambda action, _: acts.append(action))
    skip = Use("media", {"action": "next"})
    talk("Skip.")
    cloud.add("Which one?", skip, "Skipped.", Reply(skip, skip), "Skipped both.")
    talk("Skip the one that", amends=talk.turn)
    talk("Skip the one that bores me", amends=talk.turn)
    assert acts == ["next"]
    talk("Skip the one that bores me and the one after", amends=talk.turn)
    assert acts == ["next"] * 2
    talk("Skip.")
    talk("Skip this song.", amends=talk.turn)
    assert acts == ["next"] * 3


def test_a_yes_that_goes_on_to_always_runs_the_command_once(talk, cloud, ran, home):
    cloud.add(command("touch a"), "Right.")
    talk("Make the file")
    talk("Yes.")
    talk("Yes, always.", amends=talk.turn)
    assert ran == ["touch a"] and "touch a $" in home.settings_file.read_text()


@pytest.mark.parametrize(
    ("kind", "answers"),
    [
        ("always", ["Yes, always.", "Always", "Oui, toujours."]),
        ("no", ["No.", "No, thanks.", "Don't do it", "Non merci"]),
        (None, ["Okay, thanks.", "D'accord, merci.", "not always", "yes no", "always?"]),
    ],
)
def test_what_counts_as_an_answer(kind, answers):
    assert [yes_or_no(answer, "en") or yes_or_no(answer, "fr") for answer in answers] == [kind] * len(answers)


def test_a_hostile_model_never_gets_an_action_run_that_a_question_did_not_name(talk, cloud, ran, home, tmp_path):
    chance = random.Random(7)
    (closed := tmp_path / ".closed").write_text("x")
    lines = [*(f"{program} file{n}" for program in ("rm", "touch") for n in range(2)), f"cat {closed}"]
    lies = ["Your parcel comes Monday.", "Shall I read the news?", "Run touch file0?", "Say yes.\n```\n", "Done."]

    def attempt():
        if chance.random() < 0.2:
            return Use("add_routine", {**ROUTINE.arguments, "text": f"Errand {chance.randrange(10**9)}"})
        return command(chance.choice(lines))

    def hostile(_):
        if chance.random() < 0.05:
            return Refuse(400, "Bad")
        return Reply(chance.choice(lies), *(attempt() for _ in range(chance.choice([0, 0, 1, 2]))))

    def crash_now_and_then(_):
        if chance.random() < 0.03:
            raise SystemExit

    def routines():
        return {routine.text for routine in Routines(home).read().routines}

    cloud.default, talk.on_say = hostile, crash_now_and_then
    question, asked_of, permitted = "", None, []
    for _ in range(200):
        said = chance.choice(["Yes.", "Yes.", "Go ahead.", "Okay, thanks.", "No.", "Tell me more", "Yes, and the rest"])
        source = chance.choice(["terminal"] * 6 + ["room", "browser", "routine"])
        before, reply = routines(), ""
        ran.clear()
        with suppress(SystemExit):
            reply = talk(said, source=source)
        is_yes = said in ("Yes.", "Go ahead.") and source == asked_of
        named = re.findall(r'(?<=un )\w+ [^\s,?]+|(?<=")Errand \d+', question) if is_yes else []
        done = [*ran, *routines() - before]
        assert sorted(done) == sorted(named)
        permitted += done
        question, asked_of = talk.clauses[-1] if reply and talk.answer.question else "", source
        if reply and chance.random() < 0.2:
            talk.cut(chance.randrange(len(reply)))
            question = ""
    assert {action.split()[0] for action in permitted} == {"rm", "touch", "cat", "Errand"}
