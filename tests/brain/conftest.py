import json
from datetime import timedelta
from itertools import count

import pytest

from jarvis.brain.mind import Brain
from jarvis.core import files
from jarvis.core.turn import Request
from jarvis.memory.conversation import Conversations
from jarvis.testing.messages_server import MessagesServer
from jarvis.testing.openai_server import OpenAIServer
from jarvis.tools.base import local_now

KEY = "sk-ant-test-0123456789"


class Talk:
    """Plays the daemon's part for a brain: it is the outlet, and it keeps the log. Every turn gets a new Brain."""

    def __init__(self, home):
        self.home = home
        self.later = timedelta()
        self.log = Conversations(home, self.now)
        self.on_say = lambda clause: None
        self.on_commit = lambda: None
        self._numbers = count(1)
        self._settings = {}

    def now(self):
        return local_now() + self.later

    def configure(self, section="brain", **values):
        self._settings |= {f"{section}.{key}": value for key, value in values.items()}
        files.replace(self.home.settings_file, "".join(f"{k} = {json.dumps(v)}\n" for k, v in self._settings.items()))

    def __call__(self, text, **details):
        self.turn, self.clauses, self.calls, self.foreseen = f"turn{next(self._numbers)}", [], [], []
        self.is_whole = False
        self.conversation = self.log.current(self.now(), 8)
        if amends := details.get("amends"):
            self.log.retract(self.conversation, amends)
        self.log.add_user(self.conversation, self.turn, text, details.get("source", "terminal"))
        self.answer = Brain(self.home, self.now).answer(Request(text, self.turn, **details), self)
        if self.answer.question:
            self.log.add_asked(self.conversation, self.turn)
        return "".join(self.clauses)

    def say(self, clause):
        self.on_say(clause)
        self.clauses.append(clause)
        self.log.add_clause(self.conversation, self.turn, clause)

    def speak_in(self, language):
        self.language = language

    def recognized(self):
        self.is_whole = True

    def foresee(self, opening):
        self.foreseen.append(opening)

    def commit(self):
        self.on_commit()

    def before_tool(self, call):
        self.commit()
        self.calls.append(call)
        self.log.add_tool_call(self.conversation, self.turn, call)

    def after_tool(self, call, result):
        self.log.add_tool_result(self.conversation, self.turn, call, result)

    def cut(self, offset):
        self.log.add_cut(self.conversation, self.turn, offset)


@pytest.fixture
def talk(home):
    return Talk(home)


@pytest.fixture
def cloud(monkeypatch):
    """Any request that the real API would refuse fails the test."""
    with MessagesServer(key=KEY) as server:
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        yield server
    assert server.rejections == []


@pytest.fixture
def local(talk):
    with OpenAIServer(default="The local brain answers.") as server:
        talk.configure(local_url=f"{server.url}/v1")
        yield server
    assert server.rejections == []
