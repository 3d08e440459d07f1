"""Connecting the home, the weather and calendars."""

import sys

import click

from jarvis.cli.install import LONGEST_KEY_BYTES
from jarvis.core import skills
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home

_remove = click.option("--remove", is_flag=True, help="Disconnect it, and delete what he keeps of it.")


@click.group(commands=[module.command for module in skills.modules("connect").values()])
def connect() -> None:
    """Connect a service, such as Home Assistant or a calendar. Each is tried before it is saved."""


@connect.command("home")
@click.argument("address", default="")
@click.option("--area", metavar="NAME", help='The area that he is in, for "turn on the lights".')
@_remove
def home_assistant(address: str, area: str | None, remove: bool) -> None:
    """Connect Home Assistant. Its token is asked for, or may come on standard input."""
    from jarvis import settings
    from jarvis.install import connect

    home = Home.find()
    if remove:
        click.echo(connect.remove_home(home))
        return
    known = settings.load(home).home.url
    url = connect.home_address(
        address or _ask("Home Assistant's address", known or connect.USUAL_HOME_ADDRESS, "ADDRESS", known)
    )
    token = _secret("Paste a long-lived access token, from Security in an administrator's profile")
    click.echo(connect.home_assistant(home, url, token, area))


@connect.command()
@click.argument("place", nargs=-1)
@_remove
def weather(place: tuple[str, ...], remove: bool) -> None:
    """Set the place whose weather he gives, such as: Portland, Maine"""
    from jarvis.install import connect

    home = Home.find()
    if remove:
        click.echo(connect.remove_weather(home))
        return
    click.echo(connect.weather_notice(home))
    click.echo(connect.weather_place(home, " ".join(place).strip() or _ask("Your town", None, "PLACE")))


@connect.command()
@click.argument("source", default="")
@click.option("--name", default="", help="What to call it, once you have more than one.")
@click.option("--user", default="", help="The login. Its password is asked for, or may come on standard input.")
@click.option("--email", default="", help="Your address in invitations, if it is not the login.")
@_remove
def calendar(source: str, name: str, user: str, email: str, remove: bool) -> None:
    """Connect a calendar. SOURCE is an .ics file, an .ics address or a CalDAV address."""
    from jarvis.install import connect

    home = Home.find()
    if remove:
        click.echo(connect.remove_calendar(home, name))
        return
    source = source or _ask("An .ics file, an .ics address or a CalDAV address", None, "SOURCE")
    name, given = connect.named_calendar(home, source, name, user, email)
    click.echo(connect.calendar(home, name, given, _secret(f"The password of {user}") if user else ""))


def _ask(question: str, offered: str | None, argument: str, known: str = "") -> str:
    """With nobody to ask, what is `known` stands."""
    if sys.stdin.isatty():
        return str(click.prompt(question, default=offered))
    if not known:
        raise JarvisError(f"{argument} is missing: put it at the end of the command.")
    return known


def _secret(question: str) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(f"{question} (it won't be shown)", hide_input=True))
    return sys.stdin.buffer.read(LONGEST_KEY_BYTES).decode(errors="replace").strip("\r\n")
