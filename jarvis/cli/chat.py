"""`jarvis chat`: the same conversation, typed."""

import sys
import termios
from collections.abc import Callable

import click

from jarvis import languages
from jarvis.core import soul
from jarvis.core.client import Client
from jarvis.core.errors import JarvisError, NotRunning
from jarvis.core.home import Home
from jarvis.core.terminal import printable
from jarvis.memory.text import one_line

FAREWELLS = ("quit", "exit", "bye", "goodbye")
RECALLED_MESSAGES = 200
WITHOUT_A_BRAIN = """\
I can keep timers, alarms, reminders and lists, do sums, and work this computer. Try:
{offers}
For anything else I need a brain: run `jarvis key` for Claude, or `jarvis brain` for any other."""


@click.command()
@click.option("--speak", is_flag=True, help="Say the replies aloud as well.")
def chat(speak: bool) -> None:
    """Talk to Jarvis in the terminal. Ctrl-C cancels a reply; quit, exit, bye or Ctrl-D leaves."""
    from jarvis import settings
    from jarvis.brain import endpoints
    from jarvis.core import keys
    from jarvis.daemon.borrow import reach
    from jarvis.memory.conversation import Conversations

    home = Home.find()
    stored, who = Conversations(home), soul.load(home)
    requests = [message["text"] for message in stored.transcript(RECALLED_MESSAGES) if message["role"] == "user"]
    read = _line_editor(requests) if sys.stdin.isatty() and sys.stdout.isatty() else input
    with reach(home, speaks=speak) as client:
        has_brain = bool(endpoints.in_order(settings.load(home).brain, keys.load(home)))
        click.echo(printable(greeting(who, bool(stored.ids()), requests[-1] if requests else "", has_brain)))
        while (text := _next_request(read)) is not None:
            _exchange(client, text, speak)
    click.echo("Goodbye.")


def greeting(who: soul.Soul, is_returning: bool, last_request: str, has_brain: bool) -> str:
    name = f", {who.address}" if who.address else ""
    if not is_returning:
        offers = "\n".join(f"  {request}" for request in languages.words(who.language, "offers.requests"))
        opening = "Ask me anything." if has_brain else WITHOUT_A_BRAIN.format(offers=offers)
        return f"Hello{name}. {opening} Type quit to leave."
    topic = one_line(last_request, 80)
    return f"Welcome back{name}." + (f' You last said: "{topic}"' if topic else "")


def _line_editor(earlier: list[str]) -> Callable[[], str]:
    """The arrow keys recall the conversation's own requests, so there is no second history on disk."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import InMemoryHistory

    session: PromptSession[str] = PromptSession([("bold", "You: ")], history=InMemoryHistory(earlier))
    return session.prompt


def _next_request(read: Callable[[], str]) -> str | None:
    while True:
        try:
            text = read().strip()
        except EOFError:
            return None
        except KeyboardInterrupt:
            continue
        if text.lower().rstrip(".!") in FAREWELLS:
            return None
        if text:
            return text


def _exchange(client: Client, text: str, speak: bool) -> None:
    reply, ending = "", "Jarvis stopped before he had answered."
    proposed: list[str] = []
    try:
        click.secho("Jarvis: ", bold=True, nl=False)
        with client.stream("ask", text=text, quiet=not speak, source="terminal") as events:
            for event in events:
                if event["type"] == "clause":
                    reply += event["text"]
                    click.echo(printable(event["text"]), nl=False)
                elif event["type"] == "question":
                    proposed = [action["text"] for action in event["actions"]]
                elif event["type"] == "done":
                    reason = event.get("reason") or event["outcome"]
                    ending = "" if event["outcome"] == "finished" or reason in reply else reason
    except KeyboardInterrupt:
        ending = "cancelled"
    except NotRunning:
        click.echo()
        raise
    except JarvisError as error:
        ending = str(error)
    click.secho(printable(f" [{ending}]") if ending else "", dim=True)
    if proposed and sys.stdin.isatty():
        termios.tcflush(sys.stdin, termios.TCIFLUSH)  # What was typed before the question is no answer to it.
    for action in proposed:  # In a style that the model's text, which has no escapes, can't take.
        click.secho(f"  ? {printable(action)}", bold=True)
