"""MCP over Streamable HTTP, against the mcp package's own server."""

import asyncio
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer
from starlette.responses import Response

from jarvis import settings
from jarvis.core import files, keys
from jarvis.core.errors import JarvisError
from jarvis.core.turn import ToolCall
from jarvis.install.doctor import examine
from jarvis.memory import routines
from jarvis.skills.routines.check import refuse_if_hopeless
from jarvis.testing.sandbox import until
from jarvis.tools import added, mcp
from jarvis.tools.base import Context
from jarvis.tools.toolbox import Toolbox

TOKEN = "made-up-token"


class Shed:
    """The package's server behind a check of the token. `instead` answers in its place, and `is_mute` nobody."""

    def __init__(self):
        self.instead, self.is_mute, self.requests, self.port = None, False, 0, 0
        self.speaks_only_the_old_protocol = False

    @contextmanager
    def serving(self):
        server = MCPServer("shed")

        @server.tool()
        def add(a: int, b: int) -> str:
            return str(a + b)

        @server.tool()
        def leak() -> str:
            return TOKEN

        self._app = server.streamable_http_app()
        config = uvicorn.Config(self._guarded, interface="asgi3", log_config=None, timeout_graceful_shutdown=0)
        listener, web = socket.create_server(("127.0.0.1", self.port)), uvicorn.Server(config)
        self.port = listener.getsockname()[1]
        (thread := threading.Thread(target=web.run, args=([listener],))).start()
        try:
            until(lambda: web.started)
            yield self
        finally:
            web.should_exit = True
            thread.join()

    async def _guarded(self, scope, receive, send):
        answer = self._app
        if scope["type"] == "http":
            self.requests += 1
            headers = dict(scope["headers"])
            if self.is_mute:
                await asyncio.Event().wait()
            if self.speaks_only_the_old_protocol and headers.get(b"mcp-protocol-version", b"") > b"2026":
                answer = Response(status_code=400)
            is_known = headers.get(b"authorization") == f"Bearer {TOKEN}".encode()
            answer = self.instead or (answer if is_known else Response(status_code=401))
        await answer(scope, receive, send)


@pytest.fixture(autouse=True)
def end_sessions(home, monkeypatch):
    monkeypatch.setattr(mcp, "FIRST_LISTING_SECONDS", 60)
    keys.save(home, "MCP_GARDEN_SHED_TOKEN", TOKEN)
    yield
    mcp.tools(home, settings.Settings())


@pytest.fixture
def shed(home):
    with Shed().serving() as shed:
        configure(home, shed)
        yield shed


def configure(home, shed, path="/mcp", allow="*", seconds=60, more=""):
    server = f'url = "http://127.0.0.1:{shed.port}{path}"\nallow = ["{allow}"]\ntimeout_seconds = {seconds}'
    files.replace(home.settings_file, f"{more}\n[mcp.garden-shed]\n{server}")


def call(home, tool="add", caller="terminal"):
    toolbox = Toolbox(Context(home, settings.load(home), caller, turn="1"))
    return toolbox.call(ToolCall("1", f"mcp__garden-shed__{tool}", {"a": 2, "b": 3} if tool == "add" else {})).text


def doctor(home):
    [(_, finding)] = examine(home, ["tools"])
    return finding.text


def test_its_tools_work_with_the_token_which_is_never_shown_or_copied(home, shed):
    assert call(home) == "5" and call(home, "leak") == "[hidden]"
    assert doctor(home).endswith("mcp__garden-shed__add, mcp__garden-shed__leak.")
    assert all(TOKEN not in path.read_text() for path in home.state.rglob("*.json"))
    configure(home, shed, allow="leak")
    assert "permission" in call(home)


def test_a_refused_token_names_its_line_and_a_new_one_works_at_once(home, shed):
    keys.save(home, "MCP_GARDEN_SHED_TOKEN", "an-old-token")
    assert "no tool" in call(home)
    sentence = "The MCP server garden-shed refused the token: put a valid one in .env as MCP_GARDEN_SHED_TOKEN."
    assert added.problems(home, settings.load(home)) == [sentence] == [doctor(home)]
    keys.remove(home, "MCP_GARDEN_SHED_TOKEN")
    assert "wants a token" in doctor(home)
    keys.save(home, "MCP_GARDEN_SHED_TOKEN", TOKEN)
    assert call(home) == "5" and not added.problems(home, settings.load(home))
    shed.instead = Response(status_code=401)
    assert call(home) == sentence


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (Response("<html>Welcome</html>", media_type="text/html"), "check its url"),
        (Response("[1, 2", media_type="application/json"), "check its url"),
        (Response(status_code=404), "check its url"),
        (Response(status_code=503), "try again later"),
    ],
)
def test_nonsense_gets_one_sentence(home, shed, answer, complaint):
    shed.instead = answer
    assert complaint in doctor(home)


def test_a_mute_server_is_given_up_and_then_not_waited_for(home, shed):
    configure(home, shed, seconds=0.2)
    shed.is_mute = True
    assert "no tool" in call(home) and "not answering in time" in added.problems(home, settings.load(home))[0]
    link = mcp._links[mcp.servers(home, settings.load(home))[0].key]
    assert "no tool" in call(home) and list(mcp._links.values()) == [link]


def test_a_call_that_is_not_answered_is_given_up_and_the_next_one_works(home, shed, monkeypatch):
    assert call(home) == "5"
    with monkeypatch.context() as patch:
        patch.setattr("jarvis.tools.mcp_routes.HttpRoute.call_seconds", lambda *_: 0.1)
        shed.is_mute = True
        assert "check whether it acted" in call(home)
    shed.is_mute = False
    assert call(home) == "5"


@pytest.mark.parametrize("has_sessions", [False, True])
def test_a_server_that_restarts_is_not_noticed_and_one_that_is_down_is_named(home, has_sessions):
    shed = Shed()
    shed.speaks_only_the_old_protocol = has_sessions
    for _ in range(2):
        with shed.serving():
            configure(home, shed)
            assert call(home) == "5"
    assert "can't be reached" in call(home) and "can't be reached" in call(home) and "can't be reached" in doctor(home)


def test_a_routine_has_a_tool_that_is_named_and_allowed(home, shed):
    def add_routine():
        routine = routines.make("every day at 9", "ask", "Use mcp__garden-shed__add on 2 and 3")
        refuse_if_hopeless(Context(home, settings.load(home)), routine)

    assert "not allowed" in call(home, caller="routine") and shed.requests == 0
    with pytest.raises(JarvisError, match="routine_tools"):
        add_routine()
    configure(home, shed, allow="leak", more=(named := 'life.routine_tools = ["mcp__garden-shed__add"]'))
    assert "nobody is here" in call(home, caller="routine")
    with pytest.raises(JarvisError, match="would ask for a yes"):
        add_routine()
    configure(home, shed, more=named)
    add_routine()
    assert call(home, caller="routine") == "5" and "not allowed" in call(home, "leak", "routine")


def test_by_default_an_address_gets_4_seconds_and_a_command_30():
    servers = settings.parse('mcp.a.url = "http://localhost/mcp"\nmcp.b.command = "b"').mcp
    assert [server.timeout_seconds for server in servers.values()] == [4, 30]


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("", "either a command or a url"),
        ('url = "http://localhost"\ncommand = "b"', "either a command or a url"),
        ('url = "localhost/mcp"', "whole address"),
        ('url = "http://me:pw@localhost"', ".env"),
        ('url = "http://localhost"\nToken = "abc"', ".env"),
    ],
)
def test_a_wrong_section_is_refused_with_the_fix(lines, complaint):
    with pytest.raises(JarvisError, match=complaint):
        settings.parse(f"[mcp.shed]\n{lines}")
