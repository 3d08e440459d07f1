"""The verbs that show and end conversations. They read the files, so they work with no daemon."""

import json
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from jarvis.core.client import Client, Unresponsive
from jarvis.core.errors import JarvisError, NotRunning
from jarvis.core.home import Home
from jarvis.core.terminal import printable

if TYPE_CHECKING:
    from jarvis.memory.conversation import Conversations

EXCERPT_CHARACTERS = 70


@click.command()
@click.argument("conversation", required=False)
@click.option("--json", "as_json", is_flag=True, help="A list of objects with role, text, at and interrupted.")
def transcript(conversation: str | None, as_json: bool) -> None:
    """Show the open conversation, or the one with this id."""
    stored = _stored()
    if conversation and not stored.path(conversation).exists():
        raise JarvisError(f"There is no conversation {conversation}: `jarvis conversations` lists them.")
    messages = stored.transcript(conversation=conversation)
    if as_json:
        click.echo(json.dumps(messages, ensure_ascii=False, indent=2))
    else:
        click.echo("\n".join(map(_line, messages)) or "Nothing has been said in this conversation yet.")


@click.command()
@click.argument("words", nargs=-1)
def conversations(words: tuple[str, ...]) -> None:
    """List the conversations, or search them for WORDS."""
    from jarvis.languages.spelling import fold

    stored, wanted = _stored(), fold(" ".join(words)).split()
    found = False
    for conversation in stored.ids():
        messages, summary = stored.transcript(conversation=conversation), stored.summary(conversation)
        hits = [message for message in messages if wanted and _holds(message["text"], wanted)]
        if not messages or not (hits or _holds(summary, wanted)):
            continue
        found = True
        about = printable(" ".join((summary or messages[0]["text"]).split()))
        about = about if len(about) <= EXCERPT_CHARACTERS else f"{about[: EXCERPT_CHARACTERS - 1]}…"
        state = "open" if conversation == stored.open_id() else "closed"
        click.echo(f"{conversation}  {state:6}  {len(messages):4} messages  {about}")
        for message in hits:
            click.echo(f"    {_line(message)}")
    if not found:
        click.echo("No conversation has those words." if wanted else "There is no conversation yet.")


@click.command()
def reset() -> None:
    """Close the conversation and start a new one. Memories and lists stay."""
    try:
        Client(Home.find()).call("reset")
    except Unresponsive:
        raise
    except NotRunning:
        _stored().close()
    click.echo("A new conversation has begun.")


def _stored() -> "Conversations":
    from jarvis.memory.conversation import Conversations

    return Conversations(Home.find())


def _line(message: dict[str, Any]) -> str:
    who = "You" if message["role"] == "user" else "Jarvis"
    tools = "".join(f"[{tool['name']}] " for tool in message.get("tools", ()))
    cut = " [interrupted]" if message["interrupted"] else ""
    return printable(f"{datetime.fromtimestamp(message['at'] / 1000):%H:%M}  {who}: {tools}{message['text']}{cut}")


def _holds(text: str, words: list[str]) -> bool:
    from jarvis.languages.spelling import fold

    folded = fold(text)
    return all(word in folded for word in words)
