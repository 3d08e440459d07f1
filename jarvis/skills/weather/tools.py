"""The weather's one tool."""

from typing import Annotated

from pydantic import Field

from jarvis.settings import Settings
from jarvis.skills.weather.results import About, WeatherReport
from jarvis.times.spans import read_span
from jarvis.tools.base import Context, declare

Words = Annotated[str, Field(max_length=60)]


def is_connected(settings: Settings) -> bool:
    return bool(settings.weather.place)


@declare(
    "sends",
    background=("routine",),
    when_locked="anyone",
    from_other_rooms=True,
    offered_if=is_connected,
    only_looks=True,
)
def weather(context: Context, when: Words = "", place: Words = "", about: About = "everything") -> WeatherReport:
    """The weather now, or `when`: "tomorrow", "Friday evening", "at 7 am", "this weekend", 2027-03-25. `place` is a
    town other than the user's own. `about` "sun" gives sunrise and sunset."""
    from jarvis.skills.weather.forecast import forecast

    found = forecast(context.settings.weather, place, context.language, metric=context.settings.locale.is_metric)
    return WeatherReport(
        found, read_span(when, found.current.time, context.language), about, found.name if place else ""
    )
