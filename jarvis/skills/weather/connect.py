"""`jarvis connect weather`."""

import click

from jarvis.core.home import Home
from jarvis.services.connecting import GIVEN, ask, removing


@click.command("weather")
@click.argument("place", nargs=-1)
@removing
def command(place: tuple[str, ...], remove: bool) -> None:
    """Set the place whose weather he gives, such as: Portland, Maine"""
    from jarvis import settings
    from jarvis.core import soul
    from jarvis.skills.weather.forecast import find_place

    home = Home.find()
    if remove:
        settings.save_all(home, "weather", dict.fromkeys(("place", "latitude", "longitude")))
        click.echo("The weather is off.")
        return
    chosen = settings.load(home).weather
    click.echo(
        f"Open-Meteo ({chosen.forecast_url.split('/')[2]}) is sent this place's name now. At each question about the "
        "weather it is sent the place's position to about a kilometre, or the name of the other place that you ask "
        "about. It sees your IP address."
    )
    name = " ".join(place).strip() or ask("Your town", None, "PLACE")
    settings.checked({"weather": {"place": name}}, GIVEN)
    found = find_place(chosen, name, soul.load(home).language)
    values = {"place": found.full_name[:100], "latitude": found.latitude, "longitude": found.longitude}
    settings.save_all(home, "weather", values)
    click.echo(f"The weather is now that of {found.full_name}. For another of that name, add a comma and its region.")
