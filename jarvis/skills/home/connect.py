"""`jarvis connect home`."""

import click

from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.services.connecting import GIVEN, ask, ask_for_secret, removing

USUAL_ADDRESS = "http://homeassistant.local:8123"


@click.command("home")
@click.argument("address", default="")
@click.option("--area", metavar="NAME", help='The area that he is in, for "turn on the lights".')
@removing
def command(address: str, area: str | None, remove: bool) -> None:
    """Connect Home Assistant. Its token is asked for, or may come on standard input."""
    from jarvis import settings
    from jarvis.core import keys
    from jarvis.settings.services import HOME_TOKEN
    from jarvis.skills.home.doctor import inventory

    home = Home.find()
    if remove:
        settings.save_all(home, "home", {"url": None})
        keys.remove(home, HOME_TOKEN)
        home.devices_file.unlink(missing_ok=True)
        click.echo("Home Assistant is disconnected, and its token is deleted here.")
        return
    known = settings.load(home).home.url
    address = address or ask("Home Assistant's address", known or USUAL_ADDRESS, "ADDRESS", known)
    url = settings.checked({"home": {"url": _whole(address)}}, GIVEN).home.url
    pasted = ask_for_secret("Paste a long-lived access token, from Security in an administrator's profile")
    found = inventory(url, token := keys.unwrapped(pasted, HOME_TOKEN))
    if area and area.casefold() not in map(str.casefold, found.areas):
        raise JarvisError(f"Home Assistant has no area called {area[:60]}: choose among {', '.join(found.areas)}.")
    keys.save(home, HOME_TOKEN, token)
    settings.save_all(home, "home", {"url": url} | ({} if area is None else {"area": area}))
    found.save(home)
    click.echo(f'Connected, with {len(found.devices)} exposed devices. Try "turn off the kitchen lights".')


def _whole(given: str) -> str:
    """Also from what a browser shows: with no scheme, or with a dashboard's path."""
    scheme, _, rest = given.strip().rpartition("://")
    host = rest.partition("/")[0]
    port = "" if scheme or ":" in host else ":8123"
    return f"{scheme or 'http'}://{host}{port}"
