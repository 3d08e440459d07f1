"""The forecast, from Open-Meteo."""

from datetime import date, datetime, timedelta
from math import acos, cos, radians, sin
from typing import NamedTuple, TypeVar

from pydantic import BaseModel, Field, FiniteFloat, NaiveDatetime

from jarvis import languages
from jarvis.core.errors import Problem
from jarvis.languages.spelling import fold
from jarvis.services.remote import Deadline, Service, request
from jarvis.settings.services import Weather

FORECAST_DAYS = 16
COORDINATE_DECIMALS = 2  # About a kilometre: enough for a forecast, too coarse for a house.
FIRST_WET_CODE = 51
SNOW_CODES = frozenset({71, 73, 75, 77, 85, 86})
PLACES_COMPARED = 50
HOME_KILOMETRES = 15
EARTH_RADIUS_KILOMETRES = 6371

Row = TypeVar("Row", bound=BaseModel)


class Place(BaseModel):
    name: str = Field(max_length=200)
    latitude: FiniteFloat = 0  # The service leaves out a field that is zero or empty.
    longitude: FiniteFloat = 0
    admin1: str = ""
    country: str = ""
    population: FiniteFloat = 1000

    def kilometres_from_home(self, settings: Weather) -> float | None:
        if settings.latitude is None or settings.longitude is None:
            return None
        here, home, apart = map(radians, (self.latitude, settings.latitude, self.longitude - settings.longitude))
        return EARTH_RADIUS_KILOMETRES * acos(
            max(-1, min(1, sin(here) * sin(home) + cos(here) * cos(home) * cos(apart)))
        )

    @property
    def full_name(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.name, self.admin1, self.country))))


class _Places(BaseModel):
    results: list[Place] = []
    generationtime_ms: float


class Current(BaseModel):
    time: NaiveDatetime
    """At the place."""
    temperature_2m: FiniteFloat
    apparent_temperature: FiniteFloat | None
    weather_code: int | None


class Hour(BaseModel):
    time: NaiveDatetime
    weather_code: int | None
    temperature_2m: FiniteFloat | None
    precipitation_probability: FiniteFloat | None
    wind_speed_10m: FiniteFloat | None


class Day(BaseModel):
    time: date
    sunrise: datetime | None
    sunset: datetime | None


class _Columns(BaseModel):
    current: Current
    hourly: dict[str, list[object]]
    daily: dict[str, list[object]]


class Outlook(NamedTuple):
    """Some hours, summed up."""

    code: int
    """The WMO code of the worst of them, as the service itself gives for a day."""
    low: int
    high: int
    wet_percent: int | None
    wind: int
    has_rain: bool
    has_snow: bool


class Forecast(NamedTuple):
    name: str
    """Of the place: in full, unless it is home."""
    current: Current
    hours: list[Hour]
    days: dict[date, Day]

    def outlook(self, start: datetime, end: datetime) -> Outlook | None:
        """Of the hours between that are still to come."""
        if end - start == timedelta(hours=1):  # One time of day, for which the nearest hour stands.
            start, end = start - timedelta(minutes=30), end - timedelta(minutes=30)
        start = max(start, self.current.time.replace(minute=0))
        hours = [hour for hour in self.hours if start <= hour.time < end]
        if not (degrees := [round(hour.temperature_2m) for hour in hours if hour.temperature_2m is not None]):
            return None
        codes = {hour.weather_code or 0 for hour in hours}
        chances = [round(chance) for hour in hours if (chance := hour.precipitation_probability) is not None]
        wind = round(max(hour.wind_speed_10m or 0 for hour in hours))
        has_rain, has_snow = max(codes - SNOW_CODES, default=0) >= FIRST_WET_CODE, bool(codes & SNOW_CODES)
        return Outlook(max(codes), min(degrees), max(degrees), max(chances, default=None), wind, has_rain, has_snow)


def find_place(settings: Weather, name: str, language: str) -> Place:
    """For a new home, so the old one counts for nothing."""
    settings = settings.model_copy(update={"latitude": None, "longitude": None})
    return _service(language).attempt(lambda deadline: _look_up(deadline, settings, name, language))


def forecast(settings: Weather, name: str, language: str, *, metric: bool) -> Forecast:
    """For the place of that name, or with no name for the saved one."""

    def fetch(deadline: Deadline) -> Forecast:
        if name or settings.latitude is None or settings.longitude is None:
            place = _look_up(deadline, settings, name or settings.place, language)
        else:
            place = Place(name=settings.place.split(",")[0], latitude=settings.latitude, longitude=settings.longitude)
        query = {
            "latitude": round(place.latitude, COORDINATE_DECIMALS),
            "longitude": round(place.longitude, COORDINATE_DECIMALS),
            "current": _variables(Current),
            "hourly": _variables(Hour),
            "daily": _variables(Day),
            "timezone": "auto",
            "forecast_days": FORECAST_DAYS,
            "temperature_unit": "celsius" if metric else "fahrenheit",
            "wind_speed_unit": "kmh" if metric else "mph",
        }
        body = request(deadline, "GET", settings.forecast_url, params=query).check().body
        answer = _Columns.model_validate_json(body)
        days = {day.time: day for day in _rows(Day, answer.daily)}
        away = place.kilometres_from_home(settings)
        called = place.name if away is not None and away < HOME_KILOMETRES else place.full_name
        return Forecast(called, answer.current, _rows(Hour, answer.hourly), days)

    return _service(language).attempt(fetch)


def _rows(model: type[Row], columns: dict[str, list[object]]) -> list[Row]:
    return [model.model_validate(dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]


def _variables(model: type[BaseModel]) -> str:
    return ",".join(name for name in model.model_fields if name != "time")


def _look_up(deadline: Deadline, settings: Weather, name: str, language: str) -> Place:
    """Speech has no commas, so "Portland Maine" is tried again as "Portland, Maine"."""
    words = name.split()
    with_comma = [f"{' '.join(words[:-n])}, {' '.join(words[-n:])}" for n in (1, 2) if n < len(words)]
    for spelling in [name] if "," in name else [name, *with_comma]:
        query = {"name": spelling, "count": PLACES_COMPARED, "language": language}
        body = request(deadline, "GET", settings.places_url, params=query).check().body
        if places := _Places.model_validate_json(body).results:
            return _likeliest(places, settings)
    raise Problem("weather.unknown_place", place=name)


def _likeliest(places: list[Place], settings: Weather) -> Place:
    """The nearest of that name, unless a far one is larger by more than it is farther: Paris is no village in Maine."""
    if settings.latitude is None:
        return places[0]
    namesakes = [place for place in places if fold(place.name) == fold(places[0].name)]
    return max(namesakes, key=lambda place: place.population / max(place.kilometres_from_home(settings) or 0, 0.1))


def _service(language: str) -> Service:
    return Service(languages.say(language, "weather.service"), "weather", language)
