"""The doctor's check of the weather."""

from collections.abc import Iterator

from jarvis import settings
from jarvis.core.findings import Finding, ok
from jarvis.core.home import Home


def check(home: Home) -> Iterator[Finding]:
    if (chosen := settings.load(home).weather).place:
        from jarvis.skills.weather.forecast import forecast

        yield ok(f"There is a forecast for {forecast(chosen, '', 'en', metric=True).name}.")
