import os
import pty
import signal
import subprocess
import sys

import pytest

from jarvis.cli.chat import greeting
from jarvis.core import soul
from jarvis.memory.conversation import Conversations
from jarvis.testing import brain
from jarvis.testing.sandbox import Sandbox

CHAT = [sys.executable, "-m", "jarvis", "chat"]


class Screen:
    def __init__(self, terminal):
        self.terminal, self.unread = terminal, ""

    def type(self, keys):
        os.write(self.terminal, keys.encode())

    def wait_for(self, text):
        while text not in self.unread:
            self.unread += os.read(self.terminal, 4096).decode(errors="replace")
        self.unread = self.unread.partition(text)[2]


def test_chat_streams_cancels_on_ctrl_c_and_greets_a_returning_user(home):
    terminal, its_end = pty.openpty()
    screen = Screen(terminal)
    with Sandbox(home, environment={"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}) as jarvis:
        jarvis.script("A story", "Once upon a time. ", brain.wait_for("never"), "The end.")
        # A suite that was started in the background ignores SIGINT, and so would its children.
        argv = ["env", "--default-signal=INT", *CHAT]
        chat = subprocess.Popen(argv, env=jarvis.environment, stdin=its_end, stdout=its_end, stderr=its_end)
        os.close(its_end)
        try:
            screen.wait_for("Hello.")
            screen.wait_for("You:")
            screen.type("story\x01A \r")  # Ctrl-A goes to the start of the line.
            screen.wait_for("Once upon a time.")
            chat.send_signal(signal.SIGINT)
            jarvis.wait_for("done", outcome="cancelled")
            screen.wait_for("[cancelled]")
            screen.wait_for("You:")
            screen.type("Thanks\r")
            screen.wait_for("You said: Thanks.")
            screen.wait_for("You:")
            screen.type("\x04")
            screen.wait_for("Goodbye.")
            assert chat.wait() == 0
        finally:
            chat.kill()
            os.close(terminal)
        again = subprocess.run(CHAT, env=jarvis.environment, input="\nBye!\nUnasked\n", capture_output=True, text=True)
    assert again.stdout == 'Welcome back. You last said: "Thanks"\nGoodbye.\n'
    assert [(message["text"], message["interrupted"]) for message in Conversations(home).transcript()] == [
        ("A story", False),
        ("Once upon a time.", True),
        ("Thanks", False),
        ("You said: Thanks.", False),
    ]


@pytest.mark.parametrize(("language", "item"), [("en", "milk"), ("fr", "lait")])
def test_with_no_brain_chat_opens_with_requests_that_he_can_answer(home, language, item):
    soul.set_trait(home, "language", language)
    opening = greeting(soul.load(home), is_returning=False, last_request="", has_brain=False)
    assert "Ask me anything" not in opening and "`jarvis key`" in opening
    offers = [line.strip() for line in opening.splitlines() if line.startswith("  ")]
    with Sandbox(home, "real") as jarvis:
        replies = [jarvis.command("ask", "--quiet", request) for request in offers]
    for reply, part in zip(replies, ("10 minutes", item, "12", ""), strict=True):
        assert reply.returncode == 0 and reply.stdout and part in reply.stdout.lower()
