"""The weather, in sentences that can be said as they are."""

from typing import Annotated, Literal

from pydantic import Field

from jarvis import languages
from jarvis.skills.weather.forecast import Forecast, Outlook, forecast
from jarvis.times import spoken_clock
from jarvis.times.spans import Span, read_span, sentence
from jarvis.tools.base import Context, declare

About = Literal["everything", "rain", "snow", "temperature", "wind", "sun"]

LIKELY_PERCENT = 50
POSSIBLE_PERCENT = 20
FEELS_DIFFERENT_DEGREES = 3


@declare(
    "sends",
    background=("routine",),
    offered_if=lambda settings: settings.weather.place,
    when_locked="anyone",
    from_other_rooms=True,
)
def weather(
    context: Context,
    when: Annotated[str, Field(max_length=60)] = "",
    place: Annotated[str, Field(max_length=60)] = "",
    about: About = "everything",
) -> str:
    """The weather now, or `when`: "tomorrow", "Friday evening", "this weekend", "this week", 2027-03-25. `place` is a
    town other than the user's own. `about` "sun" gives sunrise and sunset."""
    settings = context.settings
    found = forecast(settings.weather, place, context.language, metric=settings.locale.is_metric)
    asked = read_span(when, found.current.time.date())
    is_now = asked == Span(found.current.time.date()) and about in ("everything", "temperature")
    sentences = [_now(context, found)] if is_now else []
    sentences += [_about(context, found, Span(day, 1, asked.part), about) for day in asked.dates]
    first, *rest = dict.fromkeys(sentences)
    return " ".join(map(sentence, [_say(context, "in", place=found.place.name, rest=first) if place else first, *rest]))


def _now(context: Context, found: Forecast) -> str:
    now = found.current
    feels = now.temperature_2m if now.apparent_temperature is None else now.apparent_temperature
    key = "now_feels" if abs(feels - now.temperature_2m) >= FEELS_DIFFERENT_DEGREES else "now"
    sky = _sky(context, now.weather_code)
    return _say(context, key, degrees=round(now.temperature_2m), feels=round(feels), sky=sky)


def _about(context: Context, found: Forecast, span: Span, about: About) -> str:
    when, day = span.spoken(found.current.time.date(), context.language), found.days.get(span.first)
    if about == "sun" and day and day.sunrise and day.sunset:
        has_24_hours = context.settings.locale.has_24_hours(context.language)
        rise, set_ = (spoken_clock(at, context.language, has_24_hours) for at in (day.sunrise, day.sunset))
        return _say(context, "sun", when=when, sunrise=rise, sunset=set_)
    if about == "sun" or not (outlook := found.outlook(*span.bounds(None))):
        return _say(context, "no_forecast")
    fields = {"when": when, "sky": _sky(context, outlook.code), **outlook._asdict()}
    return _say(context, _wording(outlook, about, is_metric=context.settings.locale.is_metric), **fields)


def _wording(outlook: Outlook, about: About, *, is_metric: bool) -> str:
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


def _sky(context: Context, code: int | None) -> str:
    return str(languages.words(context.language, "weather.skies").get(str(code), _say(context, "unknown_sky")))


def _say(context: Context, name: str, /, **fields: object) -> str:
    return languages.say(context.language, f"weather.{name}", **fields)
