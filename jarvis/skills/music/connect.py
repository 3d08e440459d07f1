"""`jarvis connect radio`."""

from urllib.parse import urlsplit

import click

from jarvis.core.home import Home


@click.command("radio")
@click.argument("address", default="")
@click.option("--remove", is_flag=True, help="Look no station up any more.")
def command(address: str, remove: bool) -> None:
    """Let him look up stations that STATIONS.md lacks in Radio Browser, or in its mirror at ADDRESS."""
    from jarvis import settings
    from jarvis.skills.music import radio_browser
    from jarvis.skills.music.settings import Music

    home = Home.find()
    if remove:
        settings.save(home, "music", "radio_browser", None)
        click.echo("Radio Browser is disconnected.")
        return
    address = address or settings.load(home).of(Music).radio_browser or radio_browser.USUAL_ADDRESS
    settings.checked({"music": {"radio_browser": address}}, "What you gave")
    click.echo(
        f'Radio Browser ({urlsplit(address).hostname}) is sent the word "radio" now, as a test. Later it is sent the '
        "name of a station that you ask for, if STATIONS.md lacks it. It sees your IP address, as the station does."
    )
    radio_browser.search(address, "radio", "en")
    settings.save(home, "music", "radio_browser", address)
    click.echo('Connected. Try "play the station Radio Paradise".')
