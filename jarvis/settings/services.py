"""Settings for the home, other rooms, the weather and the calendars."""

import ipaddress
import re
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, field_validator, model_validator

from jarvis.settings.brain import is_address
from jarvis.settings.section import Section

MOST_CALENDARS = 20
MOST_NAMES = 200
HOME_TOKEN = "HOME_ASSISTANT_TOKEN"


def _calendar_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w -]{0,39}", name):
        raise ValueError("name it with up to 40 letters, digits, spaces or hyphens")
    return name


CalendarName = Annotated[str, AfterValidator(_calendar_name)]


def _address(url: str) -> str:
    if url and not is_address(url):
        raise ValueError("write a whole address, starting with http:// or https://")
    if urlsplit(url).password:
        raise ValueError("the address holds a password, so take it out and give it to `jarvis connect`")
    return url


Address = Annotated[str, AfterValidator(_address)]


class HomeAssistant(Section):
    url: Address = ""
    """Where Home Assistant is. `jarvis connect home` sets it."""
    area: str = ""
    """Where Jarvis is, for "turn on the lights"."""
    allow: list[str] = Field(default_factory=list, max_length=MOST_NAMES)
    """Entity ids and sentence templates that need no yes, although Jarvis can't see what they do."""


class Rooms(Section):
    """Serving Home Assistant's voice satellites, over Wyoming."""

    enabled: bool = False
    """Serves Home Assistant's voice satellites."""
    host: str = Field("127.0.0.1", min_length=1)
    """The address on which they are served."""
    port: int = Field(10800, ge=1, le=65535)
    """The port on which they are served."""
    addresses: list[str] = Field(default_factory=list, max_length=MOST_NAMES)
    """Addresses or networks that may connect, besides loopback."""
    tools: list[str] = Field(default_factory=list, max_length=MOST_NAMES)
    """Tools that other rooms may use, besides the everyday ones."""

    @field_validator("addresses")
    @classmethod
    def _are_networks(cls, addresses: list[str]) -> list[str]:
        try:
            return [str(ipaddress.ip_network(address, strict=False)) for address in addresses]
        except ValueError:
            raise ValueError('write numeric addresses, such as "192.168.1.20" or "192.168.1.0/24"') from None

    def admits(self, address: str) -> bool:
        peer = ipaddress.ip_address(address)
        return peer.is_loopback or any(peer in ipaddress.ip_network(network) for network in self.addresses)


class Weather(Section):
    place: str = Field("", max_length=100)
    """Whose weather he tells. `jarvis connect weather` sets it."""
    latitude: float | None = Field(None, ge=-90, le=90)
    """The place's latitude."""
    longitude: float | None = Field(None, ge=-180, le=180)
    """The place's longitude. Without the two, it is looked up by its name each time."""
    forecast_url: Address = "https://api.open-meteo.com/v1/forecast"
    """Where forecasts come from."""
    places_url: Address = "https://geocoding-api.open-meteo.com/v1/search"
    """Where a place's name is looked up."""

    @model_validator(mode="after")
    def _has_both_or_neither(self) -> Self:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("latitude and longitude go together, so set both or neither")
        return self


class Calendar(Section):
    source: str = Field(min_length=1)
    """An .ics file, an .ics address or a CalDAV address."""
    user: str = ""
    """The user name for a CalDAV server."""
    email: str = Field("", max_length=254)
    """Your address in invitations, if it is not the login."""

    @field_validator("source")
    @classmethod
    def _is_a_path_or_an_address(cls, source: str) -> str:
        source = re.sub("(?i)^webcals?://", "https://", source).removeprefix("file://")
        return _address(source) if "://" in source else source

    @property
    def is_file(self) -> bool:
        return "://" not in self.source

    @property
    def may_be_caldav(self) -> bool:
        return not self.is_file and not urlsplit(self.source).path.lower().endswith(".ics")
