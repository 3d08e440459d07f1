"""Connecting a service. Each skill that has one brings its own command."""

import click

from jarvis.core import skills


@click.group(commands=[module.command for module in skills.modules("connect").values()])
def connect() -> None:
    """Connect a service, such as Home Assistant or a calendar. Each is tried before it is saved."""
