"""A forecast in sentences."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from jarvis.times.spans import Span, sentence
from jarvis.tools.results import Result, Wording

if TYPE_CHECKING:
    from jarvis.skills.weather.forecast import Forecast, Outlook

About = Literal["everything", "rain", "snow", "temperature", "wind", "sun"]

LIKELY_PERCENT = 50
POSSIBLE_PERCENT = 20
FEELS_DIFFERENT_DEGREES = 3


@dataclass(frozen=True)
class WeatherReport(Result):
    forecast: "Forecast"
    span: Span
    about: About
    place: str
    """Empty if none was asked for."""

    def reply(self, say: Wording) -> str:
        is_now = self.span == Span(self.forecast.current.time.date()) and self.about in ("everything", "temperature")
        days = [self._of(self.span._replace(first=day, days=1), say) for day in self.span.dates]
        first, *rest = dict.fromkeys([self._now(say), *days] if is_now else days)
        return " ".join(
            map(sentence, [say("weather.in", place=self.place, rest=first) if self.place else first, *rest])
        )

    def _now(self, say: Wording) -> str:
        now = self.forecast.current
        feels = now.temperature_2m if now.apparent_temperature is None else now.apparent_temperature
        key = "now_feels" if abs(feels - now.temperature_2m) >= FEELS_DIFFERENT_DEGREES else "now"
        return say(
            f"weather.{key}", degrees=round(now.temperature_2m), feels=round(feels), sky=_sky(now.weather_code, say)
        )

    def _of(self, span: Span, say: Wording) -> str:
        today, day = self.forecast.current.time.date(), self.forecast.days.get(span.first)
        if self.about == "sun" and day and day.sunrise and day.sunset:
            when = Span(span.first).spoken(today, say.language, say.clock)
            return say("weather.sun", when=when, sunrise=say.clock(day.sunrise), sunset=say.clock(day.sunset))
        if self.about == "sun" or not (outlook := self.forecast.outlook(*span.bounds(None))):
            return say("weather.no_forecast")
        key = _key(outlook, self.about, is_metric=say.locale.is_metric)
        if outlook.low == outlook.high and key in ("day", "day_wet", "temperature"):
            key += "_steady"
        when = span.spoken(today, say.language, say.clock)
        return say(f"weather.{key}", when=when, sky=_sky(outlook.code, say), **outlook._asdict())


def _key(outlook: "Outlook", about: About, *, is_metric: bool) -> str:
    chance = outlook.wet_percent
    match about:
        case "temperature":
            return "temperature"
        case "wind":
            return "wind_metric" if is_metric else "wind_imperial"
        case "snow":
            return "snow" if outlook.has_snow else "no_snow"
        case "rain" if outlook.has_snow and not outlook.has_rain:
            return "snow"
        case "rain" if chance is not None and chance >= POSSIBLE_PERCENT:
            return "rain_likely" if chance >= LIKELY_PERCENT else "rain_possible"
        case "rain":
            return "some_rain" if outlook.has_rain else "no_rain"
    return "day_wet" if (chance or 0) >= POSSIBLE_PERCENT and not outlook.has_snow else "day"


def _sky(code: int | None, say: Wording) -> str:
    return str(say.words("weather.skies").get(str(code), say("weather.unknown_sky")))
