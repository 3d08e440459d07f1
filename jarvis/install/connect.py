"""`jarvis connect`: a service is tried before it is saved. Each function returns what to tell the owner."""

from pathlib import Path

from jarvis import settings
from jarvis.core import keys, soul
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.install.checks import connected
from jarvis.install.key import unwrapped
from jarvis.settings.services import HOME_TOKEN, Calendar
from jarvis.skills.calendar.sources import CalendarSource, password_name
from jarvis.skills.weather import forecast

USUAL_HOME_ADDRESS = "http://homeassistant.local:8123"
FIRST_CALENDAR = "personal"
_GIVEN = "What you gave"


def home_address(given: str) -> str:
    """Also from what a browser shows: with no scheme, or with a dashboard's path."""
    scheme, _, rest = given.strip().rpartition("://")
    host = rest.partition("/")[0]
    url = f"{scheme}://{host}" if scheme else f"http://{host}{':8123' * (':' not in host)}"
    return settings.checked({"home": {"url": url}}, _GIVEN).home.url


def home_assistant(home: Home, url: str, pasted: str, area: str | None) -> str:
    token = unwrapped(pasted, HOME_TOKEN)
    inventory = connected.inventory(url, token)
    if area and area.casefold() not in map(str.casefold, inventory.areas):
        raise JarvisError(f"Home Assistant has no area called {area[:60]}: choose among {', '.join(inventory.areas)}.")
    settings.load(home)
    keys.save(home, HOME_TOKEN, token)
    settings.save_all(home, "home", {"url": url} | ({} if area is None else {"area": area}))
    inventory.save(home)
    return f'Connected, with {len(inventory.devices)} exposed devices. Try "turn off the kitchen lights".'


def weather_notice(home: Home) -> str:
    host = settings.load(home).weather.forecast_url.split("/")[2]
    return (
        f"Open-Meteo ({host}) is sent this place's name now. At each question about the weather it is sent the place's "
        "position to about a kilometre, or the name of the other place that you ask about. It sees your IP address."
    )


def weather_place(home: Home, name: str) -> str:
    settings.checked({"weather": {"place": name}}, _GIVEN)
    place = forecast.find_place(settings.load(home).weather, name, soul.load(home).language)
    values = {"place": place.full_name[:100], "latitude": place.latitude, "longitude": place.longitude}
    settings.save_all(home, "weather", values)
    return f"The weather is now that of {place.full_name}. For another of that name, add a comma and its region."


def named_calendar(home: Home, source: str, name: str, user: str, email: str) -> tuple[str, Calendar]:
    """With no name, that of the calendar with this source, so that giving a new password adds no second one."""
    if "://" not in source:  # A file has no login, so with one this is a server's bare name.
        source = f"https://{source}" if user else str(Path(source).expanduser().absolute())
    known = settings.load(home).calendars
    given = settings.checked(
        {"calendars": {name or FIRST_CALENDAR: {"source": source, "user": user, "email": email}}}, _GIVEN
    )
    [calendar] = given.calendars.values()
    name = name or next((each for each in known if known[each].source == calendar.source), "")
    if not name and known:
        raise JarvisError(
            f"You have {', '.join(known)} already: give --name, a new one to add or one of those to replace."
        )
    return _as_saved(home, name or FIRST_CALENDAR), calendar


def calendar(home: Home, name: str, given: Calendar, password: str) -> str:
    verdict = connected.try_calendar(CalendarSource(home, name, given, "en", password))
    old = settings.load(home).calendars.get(name)
    settings.save_all(home, "calendars", {name: given.model_dump(exclude_defaults=True)})
    if old and (old.source, old.user) != (given.source, given.user):
        CalendarSource(home, name, old, "en").forget()
    if password:
        keys.save(home, password_name(name), password)
    return f'{verdict} Try "what\'s on tomorrow".'


def remove_home(home: Home) -> str:
    settings.save_all(home, "home", {"url": None})
    keys.remove(home, HOME_TOKEN)
    home.devices_file.unlink(missing_ok=True)
    return "Home Assistant is disconnected, and its token is deleted here."


def remove_weather(home: Home) -> str:
    settings.save_all(home, "weather", dict.fromkeys(("place", "latitude", "longitude")))
    return "The weather is off."


def remove_calendar(home: Home, name: str) -> str:
    known = settings.load(home).calendars
    name = next(iter(known)) if not name and len(known) == 1 else _as_saved(home, name)
    if name not in known:
        raise JarvisError(f"There is no such calendar: give --name one of those set up ({', '.join(known) or 'none'}).")
    CalendarSource(home, name, known[name], "en").forget()
    settings.save_all(home, "calendars", {name: None})
    keys.remove(home, password_name(name))
    return f"The calendar {name} is disconnected, and his copy of it is deleted."


def _as_saved(home: Home, name: str) -> str:
    """Two names that would share a password in `.env` are one."""
    return next((each for each in settings.load(home).calendars if password_name(each) == password_name(name)), name)
