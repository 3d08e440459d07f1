"""A forgotten fact is gone from all that he sends, searches or shows."""

import json

import pytest

from jarvis.brain import upkeep
from jarvis.core import files
from jarvis.memory.facts import Facts
from jarvis.skills.memory import past
from jarvis.skills.memory import upkeep as memory_upkeep
from jarvis.testing.messages_server import last_words
from jarvis.testing.model_server import Reply, Use


def places_of(home, secret):
    """But for what lets the forgetting be undone."""
    paths = (path for folder in (home.memory, home.state) for path in folder.rglob("*") if path.is_file())
    return [path.name for path in paths if secret.encode() in path.read_bytes() and path.name != "undo.json"]


def test_a_forgotten_pin_is_in_no_later_request_summary_search_trace_or_transcript(talk, cloud, home):
    talk("Remember that my PIN is 4711")
    cloud.add("Paris.", Use("recall_memory", {"query": "PIN"}), "It is four seven one one.", "4711 is prime? No.")
    for text in ("Name the capital of France", "Spell out that code of mine", "Is it prime"):
        talk(text)
    talk("That's wrong")
    cloud.add("done", "They asked about France. Their PIN is 47-11.\nThey like primes.")
    upkeep.summarize(home, talk.conversation)
    assert len(places_of(home, "4711")) > 3

    assert "cloud" in talk("Forget my PIN")
    assert places_of(home, "4711") == places_of(home, "four seven") == []
    assert talk.log.summary(talk.conversation) == "They asked about France. They like primes."
    del cloud.requests[:]
    cloud.add(Use("search_conversations", {"words": "PIN code prime"}), "Nothing.")
    talk("Look through what we discussed")
    assert "4711" not in str(cloud.requests) and "Paris." in str(cloud.requests)
    logs = [talk.log.path(talk.conversation), *home.memory.glob("trace/*")]
    assert all(json.loads(line)["at"] for path in logs for line in path.read_text().splitlines())


def test_he_does_not_speak_of_the_cloud_if_it_was_never_sent_the_fact(talk, cloud):
    talk("Name the capital of France")
    talk("Remember that my PIN is 4711")
    assert talk("Forget my PIN") == 'I have forgotten what you told me about "my PIN".'


@pytest.mark.parametrize("fact", ["my PIN is 4711", "4711 is my PIN"])
def test_the_request_to_forget_may_itself_hold_the_fact(talk, home, fact):
    talk(f"Remember that {fact}")
    assert "forgotten" in talk(f"Forget that {fact}")
    assert places_of(home, "4711") == [] and "forgotten" in talk.log.transcript()[-1]["text"]


def test_the_model_that_forgets_a_fact_goes_on_without_it(talk, cloud, home):
    talk("Remember that the wifi password is sunflower")
    looking = Reply(Use("recall_memory", {"query": "wifi"}), Use("add_todo", {"task": "Reset the router"}))
    cloud.add(looking, Use("forget_memory", {"memory": "wifi password is sunflower"}), "Anything else?")
    reply = talk("Sunflower has leaked, deal with it")
    assert "cloud brain" in reply and reply.endswith("Anything else?")
    last = str(cloud.requests[-1]["messages"])
    assert "sunflower" not in last.lower() and "Reset the router" in last and places_of(home, "unflower") == []


def test_earlier_conversations_lose_it_too_and_keep_the_rest(talk, cloud, home):
    cloud.add("Noted.", "Sunny.")
    talk("By the way, Tom has diabetes")
    talk("Describe the sky in Leeds")
    first = talk.log.close()
    Facts(home).add("Tom has diabetes.")
    files.replace(home.memory / "LEARNED.md", "- Be brief.\n- Tom has diabetes, so suggest no cakes.\n")
    talk("Forget that Tom has diabetes")
    assert places_of(home, "diabetes") == [] and (home.memory / "LEARNED.md").read_text() == "- Be brief.\n"
    assert [turn.reply for turn in talk.log.turns(first)] == ["Sunny."]


def test_after_a_while_not_even_undo_holds_it_and_undo_takes_back_nothing_else_instead(talk, home, monkeypatch):
    for text in ("Remember that I like tea", "Remember that my PIN is 4711", "Forget my PIN"):
        talk(text)
    memory_upkeep.run(home)
    assert "4711" in (home.state / "undo.json").read_text()
    monkeypatch.setattr(memory_upkeep, "UNDOABLE_SECONDS", -1)
    memory_upkeep.run(home)
    assert "4711" not in (home.state / "undo.json").read_text()
    talk("Undo")
    assert [fact.content for fact in Facts(home).list()] == ["I like tea"]


def test_a_fact_that_was_forgotten_by_mistake_can_be_put_back(talk, home):
    for text in ("Remember that my PIN is 4711", "Forget my PIN", "Undo"):
        talk(text)
    assert [fact.content for fact in Facts(home).list()] == ["my PIN is 4711"]


@pytest.mark.parametrize(("turns", "is_partial"), [(3, False), (4, True)])
def test_a_search_that_could_not_go_all_the_way_back_says_how_far_it_went(talk, cloud, monkeypatch, turns, is_partial):
    monkeypatch.setattr(past, "MOST_TURNS_SEARCHED", 3)
    for _ in range(turns):
        talk("What time is it?")
    cloud.add(Use("search_conversations", {"words": "plumber"}), "Nothing.")
    talk("Which plumber did we pick")
    result = last_words(cloud.requests[-1])
    assert ("last 3 turns, back to" in result, "No past conversation" in result) == (is_partial, not is_partial)
