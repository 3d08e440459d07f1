"""The time zone of a city or a country, by its name."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from importlib import resources
from zoneinfo import ZoneInfo

from jarvis.times.words import Words, meanings, split

LONGEST_NAME_WORDS = 5


def ends(words: Words, start: int) -> list[int]:
    last = min(start + LONGEST_NAME_WORDS, len(words.words))
    return [end for end in range(start + 1, last + 1) if _named(words.words[start:end], words.language)]


def zone_of(name: str, language: str, now: datetime) -> str | None:
    """None for a country whose clocks differ."""
    zones = _named(split(name), language)
    return zones[0] if len({now.astimezone(ZoneInfo(zone)).utcoffset() for zone in zones}) == 1 else None


def _named(words: Sequence[str], language: str) -> list[str]:
    """A city may have its country or state beside it, if it lies there: "Paris Texas" is not Paris."""
    known = _zones(language)
    if whole := known.get(" ".join(words)):
        return whole
    for cut in range(1, len(words)):
        city, region = known.get(" ".join(words[:cut]), []), known.get(" ".join(words[cut:]), [])
        for inner, outer in ((city, region), (region, city)):
            if inner and set(inner) <= set(outer):
                return inner
    return []


@cache
def _zones(language: str) -> Mapping[str, list[str]]:
    """The time zone database names its own cities and every country, in English. A language's table adds to them."""
    countries = dict(_table("iso3166.tab"))
    found: dict[str, list[str]] = {}
    for country, _, zone, *_ in _table("zone.tab"):
        for name in (countries[country].partition(" (")[0].replace("&", "and"), zone.rpartition("/")[2]):
            found.setdefault(" ".join(split(name)), []).append(zone)
    return found | {name: zones.split() for name, zones in meanings(language, "clock.places").items()}


def _table(name: str) -> list[list[str]]:
    lines = (resources.files("tzdata") / "zoneinfo" / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
