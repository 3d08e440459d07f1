import json
import re
import threading
from datetime import timedelta
from typing import get_args

import pytest

from jarvis.brain import window
from jarvis.brain.mind import Brain, preload
from jarvis.brain.providers import wire
from jarvis.brain.report import report
from jarvis.core import files, keys, soul
from jarvis.core.turn import Superseded, ToolCall
from jarvis.memory import failures
from jarvis.settings.brain import CONVERSATION_MODEL
from jarvis.skills.lists.store import Todos
from jarvis.testing.messages_server import Gate, Reply, Use, last_words


def sent(server):
    return json.dumps(server.requests[-1]["messages"], ensure_ascii=False)


def supersede(*_):
    raise Superseded


def test_with_no_key_he_tells_the_time_and_says_how_to_give_him_a_brain(talk):
    assert re.search(r"\d", talk("What time is it?")) and talk.answer.reflex
    assert "jarvis key" in talk("Why is the sky blue?") and talk.answer.failure is None
    assert talk("Give me the news", source="routine") == talk.answer.failure


def test_he_explains_himself_in_french_to_a_french_owner(talk, home):
    soul.set_trait(home, "language", "fr")
    assert talk("Pourquoi le ciel est-il bleu ?").startswith("Il me faut un cerveau")


def test_a_reflex_costs_no_request_and_the_model_learns_of_it(talk, cloud):
    talk("Add milk to my list")
    assert not cloud.requests
    talk("Was that wise?")
    assert "add_todo" in sent(cloud)


def test_a_wrong_key_gets_one_sentence_and_is_written_nowhere(talk, cloud, home, monkeypatch, caplog):
    caplog.set_level("INFO")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-wrong-secret")
    assert talk("Say something nice") == "My API key was refused: run `jarvis key` to give me a valid one."
    written = "".join(path.read_text() for path in home.state.parent.rglob("*") if path.is_file())
    assert "wrong-secret" not in written + caplog.text
    assert report(home)["health"] == "key refused"
    keys.save(home, keys.ANTHROPIC, cloud.key)
    assert talk("Say something nice") == "Very good."


def test_a_broken_setting_is_spoken_as_one_sentence(talk, home):
    files.replace(home.settings_file, "[brain]\nmode = 'clod'\n")
    assert "brain.mode" in talk("Say something nice")


def test_the_conversation_uses_the_newest_haiku_without_thinking(talk, cloud):
    from anthropic.types import Model

    named = [name for name in get_args(get_args(Model)[0]) if "haiku" in name]
    assert max(named, key=lambda name: [int(n) for n in re.findall(r"\d+", name)[:2]]) == CONVERSATION_MODEL
    talk("Say something nice")
    assert (cloud.requests[0]["model"], cloud.requests[0]["thinking"]) == (CONVERSATION_MODEL, {"type": "disabled"})


def test_the_cached_prompt_changes_only_when_the_owner_edits_it(talk, cloud, home):
    talk("Say something nice")
    before = report(home)["prompt_hash"]
    talk.later = timedelta(hours=3)
    files.replace(home.memory / "LEARNED.md", "- The printer is called Gutenberg.\n")
    talk("Hello again", source="room", spoken=True)
    first, second = cloud.requests
    assert json.dumps([first["system"], first["tools"]]) == json.dumps([second["system"], second["tools"]])
    assert first["system"][-1]["cache_control"] and report(home)["prompt_hash"] == before
    assert "Gutenberg" in sent(cloud)
    files.replace(home.soul_file, "You are a pirate.")
    talk("Hello once more")
    assert "pirate" in cloud.requests[-1]["system"][0]["text"] and report(home)["prompt_hash"] != before


def test_the_clock_is_sent_with_each_turn_and_never_stored(talk, cloud):
    talk("Say something nice")
    talk("Hello again")
    assert sent(cloud).count("[Now: ") == 1 and f"{talk.now():%A %Y-%m-%d}" in sent(cloud)
    assert "Now:" not in talk.log.path(talk.conversation).read_text()


def test_a_skill_is_listed_and_can_be_read(talk, cloud, home):
    files.replace(home.memory / "skills" / "print.md", "# Printing\n\nFor paper.\n\n1. Run lp.\n")
    cloud.add(Use("read_skill", {"name": "print"}))
    talk("Print this")
    assert "print: Printing For paper." in sent(cloud) and "Run lp" in last_words(cloud.requests[-1])


def test_the_model_sees_a_window_of_whole_turns(talk, cloud):
    talk.configure("conversation", window_turns=2)
    for number in range(4):
        cloud.add(Use("calculate", {"expression": f"{number}*1001"}), "There.")
        talk(f"Question number {number}")
    assert re.findall(r"Question number (\d)", sent(cloud)) == ["1", "2", "3"]


def test_after_a_long_silence_only_the_summary_is_left(talk, cloud):
    talk("Tell me about otters")
    files.replace(talk.log.path(talk.conversation, ".md"), "We spoke of river animals.")
    talk.later = timedelta(hours=9)
    talk("Good morning to you")
    assert "otters" not in sent(cloud) and "river animals" in sent(cloud)


def test_after_a_reset_nothing_is_left(talk, cloud):
    talk("Tell me about otters")
    files.replace(talk.log.path(talk.log.close(), ".md"), "We spoke of otters.")
    talk("Good morning to you")
    assert "otters" not in sent(cloud)


def test_another_programs_history_replaces_the_conversation(talk, cloud):
    talk("Tell me about otters")
    talk("And then?", history=(("assistant", "Once upon a time."), ("user", " "), ("user", "A fox?")))
    assert "otters" not in sent(cloud) and "A fox?" in sent(cloud)


def test_a_finished_sentence_is_spoken_before_a_slow_tool_call(talk, cloud):
    gate = Gate()
    cloud.add(Reply("Let me look.", Use("list_todos"), gate), "It is empty.")
    talk.on_say = lambda clause: gate.open()
    assert talk("Anything to do?") == "Let me look. It is empty."


def test_only_the_first_sentence_is_foreseen_at_its_full_stop(talk, cloud):
    cloud.add("Dr. Who is a series. It is old.")
    talk("Who is that?")
    assert talk.foreseen == ["Dr. Who is a series."]


def test_a_gap_in_the_stream_is_not_the_end_of_the_reply(talk, cloud):
    gate = Gate()
    cloud.add(Reply("The first part is here. The second ", gate, "part came late."))
    thinking = threading.Thread(target=talk, args=["Tell me both"])
    thinking.start()
    assert gate.reached.wait(30) and thinking.is_alive()
    gate.open()
    thinking.join()
    assert "".join(talk.clauses) == "The first part is here. The second part came late."
    assert len(cloud.requests) == 1


def test_after_an_interruption_the_history_holds_what_was_heard_and_go_on_says_the_rest(talk, cloud):
    cloud.add("Ants dig all day long. Bees hum loudly. Cats nap. Dogs bark. Eels swim.")
    talk.cut(talk("Five facts, please").index("loudly"))
    talk("Which of those is largest?")
    assert "Bees hum" in sent(cloud) and window.CUT in sent(cloud)
    assert "loudly" not in sent(cloud) and "Cats" not in sent(cloud)
    talk.log.retract(talk.conversation, talk.turn)
    assert talk("Go on") == "Bees hum loudly. Cats nap. Dogs bark. Eels swim."


def test_a_turn_killed_while_its_tool_ran_leaves_a_valid_history(talk, cloud):
    talk("Say something nice")
    talk.log.add_tool_call(talk.conversation, talk.turn, ToolCall("toolu_1", "run_command", {"argv": ["sleep", "9"]}))
    talk.cut(0)
    assert talk("Are you there?") == "Very good." and window.NO_RESULT in sent(cloud)


def test_interrupted_after_a_tool_has_acted_the_model_is_told_and_it_runs_once(talk, cloud, home):
    cloud.add(Use("add_todo", {"task": "Buy stamps"}), "I have added it.")
    talk("Stamps have been on my mind")
    talk.cut(0)
    talk("Did that work?")
    results = [block for block in window.blocks(cloud.requests[-1]["messages"]) if block["type"] == "tool_result"]
    assert "Buy stamps" in results[0]["content"] and not results[0]["is_error"]
    assert len(Todos(home).list("all")) == 1


@pytest.mark.parametrize("text", ["Stamps have been on my mind", "Add stamps to my list", "No, that's wrong"])
def test_a_dropped_guess_changes_nothing(talk, cloud, home, text):
    talk("Say something nice")
    cloud.add(Use("add_todo", {"task": "Buy stamps"}))
    talk.on_commit = supersede
    with pytest.raises(Superseded):
        talk(text)
    assert Todos(home).list("all") == [] and failures.pending(home) == []


def test_a_dropped_guess_still_counts_against_the_budget(talk, cloud, home):
    talk.on_say = supersede
    with pytest.raises(Superseded):
        talk("Say something nice")
    assert report(home)["tokens_today"] > len(json.dumps(cloud.requests[0])) // 5


def test_carrying_on_after_a_commit_undoes_the_first_part(talk, cloud, home):
    talk("Add milk to my list")
    talk("Add milk to my list if we have none", amends=talk.turn)
    assert Todos(home).list("all") == [] and "add_todo" not in sent(cloud)


@pytest.mark.parametrize(("text", "count"), [("No, that’s wrong.", 1), ("Tell me if that's wrong", 0)])
def test_being_told_that_he_is_wrong_is_kept_to_learn_from(talk, cloud, home, text, count):
    cloud.add("It is Sydney.")
    talk("What is the capital of Australia?")
    talk(text)
    assert ["Sydney" in entry for entry in failures.pending(home)] == [True] * count


def test_text_that_is_not_unicode_still_gets_an_answer(talk, cloud):
    assert talk("caf\udce9 or tea?") == "Very good."


def test_warming_opens_the_connection_that_the_turns_then_use(talk, cloud, home):
    preload(home)
    assert not cloud.connections
    before = set(threading.enumerate())
    Brain(home).warm()
    for thread in set(threading.enumerate()) - before:
        if "_warm" in thread.name:
            thread.join()
    assert len(cloud.connections) == wire.WARM_CONNECTIONS and not cloud.requests
    talk("Say something nice")
    talk("Hello again")
    assert len(cloud.connections) == wire.WARM_CONNECTIONS
