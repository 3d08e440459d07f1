"""The model says that it has done a thing, and has called no tool."""

import pytest

from jarvis.core import soul
from jarvis.skills.lists.store import Todos
from jarvis.testing.messages_server import Refuse, Use

ADD = Use("add_todo", {"task": "Buy stamps"})
CORRECTION = "nothing was changed."


def test_challenged_the_model_does_it_after_all(talk, cloud, home):
    cloud.add("I've added stamps to your list.", ADD, "They are on it now.")
    assert talk("Stamps have been on my mind") == "I've added stamps to your list. They are on it now."
    assert len(Todos(home).list("all")) == 1


@pytest.mark.parametrize(
    "claim",
    [
        "I’ve set your alarm for seven.",
        "Sure! Your alarm is set for 7:00.",
        "Done.",
        "Okay, I'll remind you at five. Anything else?",
        "**Timer set** for ten minutes.",
        "The kitchen lights have been turned off.",
        "Added eggs to your list.",
        "Certainly, sir. I have just sent it.",
    ],
)
def test_a_claim_that_stays_empty_is_taken_back_and_not_repeated(talk, cloud, claim):
    cloud.default = claim
    reply = talk("See to that little matter for me")
    assert reply.count(claim) == 1 and reply.endswith(CORRECTION) and len(cloud.requests) == 2


def test_a_claim_is_taken_back_in_french_and_when_the_second_request_fails(talk, cloud, home):
    soul.set_trait(home, "language", "fr")
    cloud.add("Voilà, j'ai réglé votre réveil.", Refuse(400))
    assert talk("Occupe-toi de cette petite affaire").endswith("rien n'a été modifié.")


@pytest.mark.parametrize("asked", ["Write that down somewhere safe", "Summarize it and send it to Ann"])
def test_a_claim_is_taken_back_when_more_than_a_text_was_asked_for(talk, cloud, asked):
    cloud.default = "I've saved it."
    assert talk(asked).endswith(CORRECTION)


def test_a_claim_after_a_tool_that_failed_is_taken_back_with_no_second_try(talk, cloud):
    cloud.add(Use("add_todo", {"task": ""}), "I've added it.")
    assert talk("Stamps have been on my mind").endswith(CORRECTION) and len(cloud.requests) == 2


@pytest.mark.parametrize(
    ("asked", "script"),
    [
        ("Stamps have been on my mind", [ADD, "I've added it."]),
        ("Tell me about my timers and such", [Use("list_timers"), "Your egg timer is running."]),
        ("Did you see to the stamps?", ["Yes, I added them this morning."]),
        ("Tell me about Dune", ["It is set in a desert. The novel is set far in the future."]),
        ("Suggest some dinners", ["I've put together three ideas."]),
        ("Write a commit message for that", ["Removed the cache from the parser."]),
        ("Could you translate: j'ai fermé la porte", ["I closed the door."]),
        ("I need waking", ["Shall I set an alarm? I haven't set one."]),
    ],
)
def test_a_true_report_and_plain_talk_are_left_alone(talk, cloud, asked, script):
    cloud.add(*script)
    assert talk(asked) == script[-1] and len(cloud.requests) == len(script)
