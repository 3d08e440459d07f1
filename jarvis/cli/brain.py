"""Choosing a brain."""

import sys
from typing import TYPE_CHECKING

import click

from jarvis.cli.install import ask_for_key
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home

if TYPE_CHECKING:
    from jarvis.install.brains import Choice


@click.command()
@click.argument("service", required=False, type=click.Choice(("gemini", "openai", "openrouter", "claude"), False))
@click.option("--model", default="", metavar="NAME", help="The model to use. Part of a local one's name will do.")
@click.option("--url", "urls", multiple=True, metavar="ADDRESS", help="Look here, and not in the usual place.")
@click.option("--only", is_flag=True, help="Use the local brain alone, so that no request leaves this machine.")
def brain(service: str | None, model: str, urls: tuple[str, ...], only: bool) -> None:
    """Find a model server on this machine, or set up a service. The brain is tried before it is saved.

    It looks for Ollama, llama.cpp and LM Studio on their usual ports. A service's key is asked for, or may come on
    standard input.
    """
    from jarvis.brain.endpoints import SERVICES
    from jarvis.core.keys import unwrapped
    from jarvis.install import brains

    home = Home.find()
    if not service:
        found = brains.find(home, urls or brains.USUAL_ADDRESSES)
        brains.choose_local(home, _pick(found, model), click.echo, only=only)
    elif only or len(urls) > (service != "claude"):
        raise JarvisError("--only is for a local brain, and a service has one address: leave that option out.")
    elif service == "claude":
        brains.choose_claude(home, model, click.echo)
    else:
        url = brains.checked_address(urls[0]) if urls else ""
        name = SERVICES[service].key_name
        brains.choose_service(home, service, unwrapped(ask_for_key(name), name), model, url, click.echo)


def _pick(found: "list[Choice]", wanted: str) -> "Choice":
    fitting = [choice for choice in found if wanted.casefold() in choice.model.casefold()]
    fitting = [choice for choice in fitting if choice.model == wanted] or fitting
    for number, choice in enumerate(fitting or found, 1):
        click.echo(f"{number:2}. {choice}")
    if not fitting:
        raise JarvisError(f"No model is called {wanted[:200]}: give --model one of those listed.")
    if len(fitting) > 1 and sys.stdin.isatty():
        number = click.prompt("Which one", type=click.IntRange(1, len(fitting)), default=1)
        return fitting[number - 1]
    return fitting[0]
