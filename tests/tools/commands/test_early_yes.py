from jarvis.testing.messages_server import MessagesServer
from jarvis.testing.model_server import Gate, Reply, Use
from tests.tools.commands.test_with_the_daemon import sandbox

TOUCH = Use("run_command", {"argv": ["touch", "a"]})


def reply_in(stream):
    return "".join(event["text"] for event in stream if event["type"] == "clause")


def test_an_ok_sent_while_he_works_permits_nothing_that_he_then_proposes(home, user):
    with MessagesServer(Reply(gate := Gate(), TOUCH), "Very well.") as server, sandbox(home, server) as jarvis:
        with jarvis.client.stream("ask", text="Create the file a", quiet=True, source="browser") as request:
            assert gate.reached.wait(60)
            with jarvis.client.stream("ask", text="ok", quiet=True, source="browser") as too_soon:
                jarvis.client.call("status")  # By its answer, he has read what was sent before it.
                gate.open()
                assert reply_in(request).endswith("Run touch a?") and reply_in(too_soon).endswith("Run touch a?")
        assert jarvis.ask("ok", source="browser", early=True).endswith("Run touch a?")
        assert not (user / "a").exists()
        jarvis.ask("ok", source="browser")
    assert (user / "a").exists()
