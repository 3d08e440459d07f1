"""What the commands under `jarvis connect` share."""

import sys

import click

from jarvis.core.errors import JarvisError

GIVEN = "What you gave"
LONGEST_SECRET_BYTES = 8192

removing = click.option("--remove", is_flag=True, help="Disconnect it, and delete what he keeps of it.")


def ask(question: str, offered: str | None, argument: str, known: str = "") -> str:
    """With nobody to ask, what is `known` stands."""
    if sys.stdin.isatty():
        return str(click.prompt(question, default=offered))
    if not known:
        raise JarvisError(f"{argument} is missing: put it at the end of the command.")
    return known


def ask_for_secret(question: str) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(f"{question} (it won't be shown)", hide_input=True))
    return sys.stdin.buffer.read(LONGEST_SECRET_BYTES).decode(errors="replace").strip("\r\n")
