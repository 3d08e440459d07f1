"""The home's devices by name: which requests are about them, and which orders need a yes. Nothing here connects."""

import re
from collections.abc import Iterable
from contextlib import suppress

from pydantic import BaseModel, Field, ValidationError

from jarvis import languages
from jarvis.core import files
from jarvis.core.home import Home
from jarvis.languages.spelling import fold
from jarvis.memory.matching import fillers, plain_words
from jarvis.times.numbers import numbers, whole_numbers
from jarvis.times.words import Words

MOST_COMPLETIONS = 20
MOST_WORDS_FOR_HEARING = 15

_HARMLESS_DOMAINS = ("light", "fan", "media_player", "climate", "humidifier", "vacuum", "water_heater")
_SURE_SHADES = ("awning", "blind", "curtain", "damper", "shade")
_SAYS_NOTHING = ("", "shutter", "window")
"""Shelly and Z-Wave give these classes to whatever their relays move."""
_MAY_BE_A_WAY_IN = ("lock", "alarm_control_panel", "script", "automation")
_MADE_OF_OTHERS = ("scene", "group")


class Entity(BaseModel):
    names: list[str]
    kind: str = ""
    """Its device class, such as "garage"."""
    members: list[str] = []
    """Of a scene or a group."""


class Inventory(BaseModel):
    """What Home Assistant exposes."""

    devices: dict[str, Entity] = {}
    hidden: dict[str, Entity] = Field({}, exclude=True)
    """The rest, which a scene or a group may hold. They are never stored or shown."""
    areas: list[str] = []
    sentences: list[str] = []
    """Those that trigger the owner's automations."""

    @classmethod
    def load(cls, home: Home) -> "Inventory":
        with suppress(OSError, ValidationError):
            return cls.model_validate_json(home.devices_file.read_bytes())
        return cls()

    def save(self, home: Home) -> None:
        with suppress(OSError):  # It is only a cache.
            if self.model_dump() != self.load(home).model_dump():
                files.replace(home.devices_file, self.model_dump_json())

    @property
    def names(self) -> list[str]:
        return [name for device in self.devices.values() for name in device.names]

    def concerns(self, request: str, language: str) -> bool:
        """Whether it names something of the home, and has no word that a request to the home would not have."""
        kinds, orders = (_words(language, name) for name in ("kinds", "orders"))
        known = _singular(plain_words(" ".join([*self.names, *self.areas, *self.sentences])))
        whole = _singular(word for word in plain_words(_in_digits(request, language)) if not word.isdecimal())
        said = whole - _singular(fillers(language))
        is_owners = any(said and said <= _singular(plain_words(sentence)) for sentence in self.sentences)
        # "Is the light on" is about a light of the home, and "what is light" is not.
        is_order = bool(said & orders or (whole & orders and whole & _words(language, "pointers")))
        return is_owners or (is_order and bool(said - orders) and said <= kinds | orders | known)

    def completions(self, request: str, language: str) -> dict[str, str]:
        """By name, the request with that name in place of a part of it: "the garage" for "the Garage Door"."""
        words = list(re.finditer(r"[^\W_]+", request))
        plain = ["".join(plain_words(word[0])) for word in words]
        padding = _words(language, "orders") | _singular(fillers(language))
        named = [at for at, word in enumerate(plain) if not word.isdecimal() and not _singular([word]) <= padding]
        if not named:
            return {}
        wanted = _singular(plain[at] for at in named)
        before, after = request[: words[named[0]].start()], request[words[named[-1]].end() :]
        fitting = [name for name in self.names if wanted <= _singular(plain_words(name))]
        if wanted <= _words(language, "heating"):
            fitting += [each.names[0] for entity, each in self.devices.items() if entity.startswith("climate.")]
        return {name: f"{before}{name}{after}" for name in fitting[:MOST_COMPLETIONS]}

    def may_let_someone_in(self, entity: str, intent: str, within: frozenset[str] = frozenset()) -> bool:
        """Also when that can't be known, as of a script, a scene that lists nothing, or a relay named after a door."""
        domain = entity.partition(".")[0]
        if domain in _HARMLESS_DOMAINS or (domain, intent) in (("lock", "HassTurnOn"), ("cover", "HassTurnOff")):
            return False
        device = self.devices.get(entity) or self.hidden.get(entity)
        if not device or entity in within or domain in _MAY_BE_A_WAY_IN:
            return True
        name = _singular(plain_words(" ".join([*device.names, entity.partition(".")[2]])))
        is_door, is_shade, is_lamp = (bool(name & _words_of_all(kind)) for kind in ("ways_in", "shades", "lamps"))
        if any(self.may_let_someone_in(member, "", within | {entity}) for member in device.members):
            return True
        if domain != "cover":
            return (is_door and not is_lamp) or (domain in _MADE_OF_OTHERS and not device.members)
        if device.kind in _SURE_SHADES:
            return is_door and not is_shade  # "Patio door curtain" is a curtain.
        return is_door or device.kind not in _SAYS_NOTHING or not (is_shade or device.members)

    def words_for_hearing(self) -> list[str]:
        """Areas first, since they are in most requests. Whisper's prompt is short, and each word costs time."""
        words = (word for name in (*self.areas, *self.names) for word in re.findall(r"\b[^\W\d_]{4,24}\b", name))
        common = _words_of_all("kinds") | _words_of_all("orders")
        rare = {word.lower(): word for word in words if not _singular(plain_words(word)) <= common}
        return list(rare.values())[:MOST_WORDS_FOR_HEARING]


def names_a_kind(request: str, language: str) -> bool:
    return bool(_singular(plain_words(request)) & _words(language, "kinds"))


def reworded(request: str, language: str) -> str:
    """The same in words that Home Assistant's sentences have."""
    request = _in_digits(request, language)
    for pattern, replacement in languages.words(language, "home.rewordings"):
        request = re.sub(pattern, replacement, request, flags=re.IGNORECASE).strip()
    return request


def _in_digits(request: str, language: str) -> str:
    """A recognizer may spell "twenty-five" out."""
    found = list(re.finditer(r"[^\W_]+", request))
    words, done, text, at = Words([fold(word[0]) for word in found], language, is_spoken=True), 0, "", 0
    while at < len(found):
        if kept := words.past("home.no_number", at):
            at = max(kept)
        elif words[at].isalpha() and any(whole_numbers(words, at)):
            end, value = max(numbers(words, at))
            text, done, at = f"{text}{request[done : found[at].start()]}{value:g}", found[end - 1].end(), end
        else:
            at += 1
    return text + request[done:]


def _singular(words: Iterable[str]) -> set[str]:
    return {word.removesuffix("s") if len(word) > 3 else word for word in words}


def _words(language: str, name: str) -> set[str]:
    return _singular(languages.words(language, f"home.{name}").split())


def _words_of_all(name: str) -> set[str]:
    return _singular(" ".join(languages.words_of_all(f"home.{name}")).split())
