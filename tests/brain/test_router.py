import json
import subprocess
import sys
from datetime import timedelta

import pytest

from jarvis import settings
from jarvis.brain import background, upkeep
from jarvis.brain.errors import NoBrain, Outage, OverBudget
from jarvis.brain.phrases import phrase
from jarvis.brain.report import check_key, probe, report
from jarvis.core import keys
from jarvis.core.errors import JarvisError
from jarvis.core.turn import Superseded
from jarvis.skills.lists.store import Todos
from jarvis.testing.messages_server import Fault, Gate, MessagesServer, Refuse, Reply, Use
from jarvis.testing.openai_server import OpenAIServer
from jarvis.tools.base import Context

ANNOUNCEMENT = phrase("gone_local")


def work(home):
    return background.work(Context(home, settings.load(home), "mission"), "Work.", "Go.")


@pytest.mark.parametrize("failure", [Refuse(529), Refuse(429), *(Reply("Hel", fault) for fault in Fault)])
def test_a_hiccup_before_any_word_is_retried_unnoticed(talk, cloud, failure):
    cloud.add(failure, "Hello to you.")
    assert talk("Say something nice") == "Hello to you." and talk.answer.offline is False


@pytest.mark.parametrize("fault", Fault)
def test_a_stream_that_breaks_halfway_gets_one_sentence_and_nothing_twice(talk, cloud, fault):
    cloud.add(Reply("Ants dig all day long. Bees ", fault))
    assert talk("Two facts, please") == "Ants dig all day long. " + phrase("broken_off")


def test_a_stream_that_only_pings_is_given_up(talk, cloud):
    talk.configure(patience_seconds=0.15)
    cloud.default = Reply(Gate())
    assert talk("Say something nice") == phrase("cloud_down") and talk.answer.offline


def test_by_default_a_gap_of_four_seconds_is_borne_and_a_dead_stream_reported_within_fifteen():
    patience = settings.Settings().brain.patience_seconds
    assert patience > 4 and 2 * patience < 15


def test_a_reply_that_mentions_a_rate_limit_is_no_outage(talk, cloud, local, home):
    cloud.add("Error 429 means rate limit: overloaded_error.")
    assert talk("What is 429?") == "Error 429 means rate limit: overloaded_error."
    assert not local.requests and report(home)["health"] == "ok"


def test_an_outage_is_answered_locally_announced_once_and_the_cloud_tried_later(talk, cloud, local, home):
    cloud.default = Refuse(529)
    assert talk("Say something nice") == f"{ANNOUNCEMENT} The local brain answers."
    assert talk.answer.offline and report(home)["health"] == "offline"
    asked = len(cloud.requests)
    assert talk("Hello again") == "The local brain answers." and len(cloud.requests) == asked
    talk.later += timedelta(minutes=2)
    assert talk("Still there?") == "The local brain answers." and len(cloud.requests) > asked
    talk.later += timedelta(minutes=2)
    cloud.default = "The cloud is back."
    assert talk("And now?") == "The cloud is back." and talk.answer.offline is False
    cloud.default = Refuse(500)
    assert talk("And now?").startswith(ANNOUNCEMENT)


def test_an_announcement_in_a_dropped_guess_is_made_again(talk, cloud, local):
    def supersede():
        raise Superseded

    cloud.default, talk.on_commit = Refuse(529), supersede
    with pytest.raises(Superseded):
        talk("Say something")
    talk.on_commit = lambda: None
    assert talk("Say something nice").startswith(ANNOUNCEMENT)


def test_the_local_brain_takes_over_in_mid_reply_and_repeats_nothing(talk, cloud, local, home):
    cloud.add(Use("add_todo", {"task": "Buy stamps"}), Reply("I have added your stamps. They ", Fault.DROP))
    local.add("I have added your stamps. They are first.")
    assert talk("Stamps have been on my mind") == f"I have added your stamps. {ANNOUNCEMENT} They are first."
    assert len(Todos(home).list("all")) == 1 and "tool" in [m["role"] for m in local.requests[0]["messages"]]


def test_a_history_made_by_the_local_brain_suits_the_cloud(talk, cloud, local, home):
    talk.configure(mode="local")
    for task in ("Buy stamps", "Post letter"):
        local.add(Reply("One moment.", Use("add_todo", {"task": task}), Use("list_todos")), "It is there.")
        assert talk(f"See to this: {task}") == "One moment. It is there."
    talk.configure(mode="cloud")
    assert talk("Is that all?") == "Very good." and len(Todos(home).list("all")) == 2


def test_with_the_server_gone_he_says_so(talk, monkeypatch):
    with MessagesServer() as gone:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", gone.url)
    assert talk("Say something nice") == phrase("cloud_down")
    talk.configure(mode="local", local_url=gone.url)
    assert talk("Say something nice") == phrase("local_down")


def test_in_cloud_mode_the_local_brain_is_never_asked(talk, cloud, local):
    talk.configure(mode="cloud")
    cloud.default = Refuse(529)
    assert talk("Say something nice") == phrase("cloud_down") and not local.connections


def test_in_local_mode_nothing_leaves_the_machine(talk, cloud, local, home, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", cloud.url)
    talk.configure(mode="local", web_search=True)
    assert talk("My sister is called Ana") == "The local brain answers."
    upkeep.summarize(home, talk.conversation)
    assert probe(home) == [("local brain", "")] and len(local.requests) == 4
    local.default = Refuse(500)
    assert talk("Hello again") == phrase("local_down")
    with pytest.raises(Outage):
        work(home)
    assert not cloud.connections


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ('mode = "local"\nlocal_url = "https://example.invalid/v1"', "keeps everything on this machine"),
        ('local_url = "localhost:11434"', "whole address"),
        ('provider = "openai"', "needs both url and model"),
    ],
)
def test_settings_that_cannot_work_are_refused(lines, complaint):
    with pytest.raises(JarvisError, match=complaint):
        settings.parse(f"[brain]\n{lines}")


def test_an_openai_compatible_service_can_be_the_cloud_brain(talk, home):
    with OpenAIServer(key="right") as server:
        talk.configure(provider="openai", url=server.url, model="gem")
        assert "OPENAI_API_KEY" in talk("Say something nice")
        keys.save(home, keys.OPENAI, "right")
        assert talk("Say something nice") == work(home) == "Very good."
    assert [request["model"] for request in server.requests] == ["gem", "gem"]


def test_one_budget_caps_every_request_and_background_work_gets_a_share(talk, cloud, home):
    talk("Say something nice")
    one_turn = report(home)["tokens_today"]
    assert one_turn == len(json.dumps(cloud.requests[0])) // 4 + 2
    talk.configure(daily_tokens=int(one_turn * 2.5), background_share=0.01)
    with pytest.raises(OverBudget):
        work(home)
    assert talk("Hello again") == "Very good."
    assert talk("Once more") == phrase("over_budget") and len(cloud.requests) == 2
    assert talk("What time is it?") and talk.answer.reflex
    talk.later = timedelta(days=1)
    assert talk("Once more") == "Very good."


def test_an_outage_costs_no_tokens(talk, cloud, home):
    cloud.default = Refuse(529)
    talk("Say something nice")
    assert report(home)["tokens_today"] == 0


def test_background_work_without_a_brain_says_so(home):
    with pytest.raises(NoBrain):
        work(home)


def test_a_key_is_checked_with_a_live_request(cloud, home):
    check_key(home, cloud.key)
    with pytest.raises(NoBrain):
        check_key(home, "sk-ant-wrong")
    cloud.default = Refuse(529)
    with pytest.raises(Outage):
        check_key(home, cloud.key)
    assert [problem for _, problem in probe(home)] == [phrase("cloud_down")]


def test_a_refusal_that_quotes_the_key_is_not_repeated(talk, cloud):
    cloud.add(Refuse(403, f"{cloud.key} may not"))
    assert "(… may not)" in talk("Say something nice")


def test_status_loads_no_sdk(cloud):
    script = (
        "import sys, jarvis.brain.report as r; r.report(r.Home.find()); print({'anthropic', 'httpx2'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
