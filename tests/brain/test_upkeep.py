import json
import re

from jarvis.brain import upkeep
from jarvis.memory.facts import Facts
from jarvis.testing.messages_server import Refuse, Use, last_words


def known(home):
    return [fact.content for fact in Facts(home).list()]


def correct_the_known_fact(body):
    (name,) = re.findall(r"^(m\w+): .*Lyon", last_words(body), re.MULTILINE)
    return Use("save_memory", {"content": "The user lives in Nantes.", "replaces": name})


def test_a_fact_is_mined_once_and_a_correction_replaces_it(talk, cloud, home):
    talk("I live in Lyon, is it far from the sea?")
    cloud.add(Use("save_memory", {"content": "The user lives in Lyon."}))
    upkeep.mine(home, talk.conversation)
    asked = len(cloud.requests)
    upkeep.mine(home, talk.conversation)
    assert known(home) == ["The user lives in Lyon."] and len(cloud.requests) == asked
    talk("I left Lyon, I live in Nantes now")
    cloud.add(correct_the_known_fact)
    upkeep.mine(home, talk.conversation)
    assert known(home) == ["The user lives in Nantes."] and "far from the sea" not in json.dumps(cloud.requests[-1])


def test_a_correction_with_no_model_is_not_sent_to_one_afterwards(talk, cloud, home):
    talk("Set a timer for 10 minutes")
    talk("Make that 15")
    assert not upkeep.summarize(home, talk.conversation) and not cloud.requests


def test_reflexes_are_neither_mined_nor_summarized(talk, cloud, home):
    talk("What time is it?")
    assert upkeep.summarize(home, talk.conversation) == "" and not cloud.requests


def test_what_was_said_with_mining_off_is_never_mined(talk, cloud, home):
    talk.configure("conversation", mine_facts=False)
    talk("I live in Lyon")
    upkeep.mine(home, talk.conversation)
    talk.configure("conversation", mine_facts=True)
    upkeep.mine(home, talk.conversation)
    assert len(cloud.requests) == 1


def test_what_he_was_told_to_forget_is_not_learned_again(talk, cloud, home):
    cloud.add(
        Use("save_memory", {"content": "Lives in Lyon"}), "Nice.", Use("forget_memory", {"memory": "Lyon"}), "Ok."
    )
    talk("I live in Lyon")
    talk("I'd rather you forgot where I live")
    upkeep.mine(home, talk.conversation)
    assert len(cloud.requests) == 4 and known(home) == []


def test_mining_that_meets_an_outage_catches_up_later(talk, cloud, home):
    talk("I live in Lyon")
    cloud.add(Refuse(529), Refuse(529))
    upkeep.mine(home, talk.conversation)
    cloud.add(Use("save_memory", {"content": "The user lives in Lyon."}))
    upkeep.mine(home, talk.conversation)
    assert known(home) == ["The user lives in Lyon."]


def test_no_turn_is_ever_in_neither_the_window_nor_the_summary(talk, cloud, home):
    def answer(body):
        is_summary = body["system"][0]["text"] == upkeep.SUMMING
        return " ".join(re.findall(r"topic\d+", last_words(body))) if is_summary else "I see."

    talk.configure("conversation", window_turns=4, mine_facts=False)
    cloud.default = answer
    for number in range(10):
        talk(f"Consider topic{number}")
        seen = set(re.findall(r"topic(\d+)", json.dumps(cloud.requests[-1])))
        assert seen == {str(earlier) for earlier in range(number + 1)}
        upkeep.mine(home, talk.conversation)
    assert len(cloud.requests) == 12
    assert upkeep.summarize(home, talk.conversation).split() == [f"topic{number}" for number in range(10)]
