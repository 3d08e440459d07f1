"""config.toml: how this machine is wired. Every setting has a default."""

import difflib
import tomllib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import Field, ValidationError, create_model

from jarvis.core import files, shared_file, skills
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.settings.brain import Brain, Conversation
from jarvis.settings.life import Life
from jarvis.settings.locale import Locale
from jarvis.settings.section import Section, plain_key
from jarvis.settings.services import MOST_CALENDARS, Calendar, CalendarName, HomeAssistant, Rooms, Weather
from jarvis.settings.sound import Audio, Ears, Stt, Voice
from jarvis.settings.tools import Commands, McpServer
from jarvis.settings.web import Web

LIMIT_BYTES = 256 * 1024


class WrongValue(JarvisError):
    def __init__(self, file: str, key: str, reason: str) -> None:
        super().__init__(f"{file} has a wrong {key or 'section'}: {reason}.")
        self.key, self.reason = key, reason


_Chosen = TypeVar("_Chosen", bound=Section)

if TYPE_CHECKING:
    _OfSkills = Section
else:
    _sections = {name: (module.SECTION, module.SECTION()) for name, module in skills.modules("settings").items()}
    _OfSkills = create_model("_OfSkills", __base__=Section, **_sections)


class Settings(_OfSkills):
    audio: Audio = Audio()
    ears: Ears = Ears()
    stt: Stt = Stt()
    voice: Voice = Voice()
    brain: Brain = Brain()
    conversation: Conversation = Conversation()
    commands: Commands = Commands()
    mcp: dict[str, McpServer] = Field(default_factory=dict)
    life: Life = Life()
    locale: Locale = Locale()
    web: Web = Web()
    home: HomeAssistant = HomeAssistant()
    rooms: Rooms = Rooms()
    weather: Weather = Weather()
    calendars: dict[CalendarName, Calendar] = Field(default_factory=dict, max_length=MOST_CALENDARS)

    def of(self, section: type[_Chosen]) -> _Chosen:
        """A skill's own section, which is the `SECTION` of its settings.py."""
        return next(value for _, value in self if isinstance(value, section))


def _plain_spaces(text: str) -> str:
    """A line pasted from a web page may hold no-break spaces, which TOML refuses and nobody can see."""
    return text.replace("\u00a0", " ")


def load(home: Home) -> Settings:
    return parse(_plain_spaces(files.read_text(home.settings_file, LIMIT_BYTES)), str(home.settings_file))


def parse(text: str, name: str = "config.toml") -> Settings:
    return checked(_values(text, name), name)


def _values(text: str, name: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise JarvisError(
            f'{name} is not valid TOML, {error}: write `key = "value"` lines under a [section].'
        ) from None


def checked(values: Mapping[str, object], name: str = "config.toml") -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise _complaint(error, name) from None


def _complaint(error: ValidationError, name: str) -> JarvisError:
    problem = error.errors()[0]
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        known = [f"{section}.{name}" for section, names in Settings().model_dump().items() for name in names]
        close = difflib.get_close_matches(key, [*known, *Settings.model_fields], 1)
        fix = f"write {close[0]}, or remove it" if close else "remove it"
        return JarvisError(f"{name} has the unknown setting {key}: {fix}.")
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
    return WrongValue(name, key, reason[0].lower() + reason[1:])


def save(home: Home, section: str, key: str, value: object) -> None:
    """Sets one key, and keeps the owner's comments and layout."""
    save_all(home, section, {key: value})


def save_all(home: Home, section: str, values: Mapping[str, object]) -> None:
    """Sets keys that are only valid together. None takes a key out."""
    shared_file.rewrite(home.settings_file, LIMIT_BYTES, lambda text: with_values(text, section, values))


def with_values(text: str, section: str, values: Mapping[str, object]) -> str:
    """The text with these keys set, if that makes it valid. `section` may be dotted, as "mcp.notes" is."""
    import tomlkit

    _values(text := _plain_spaces(text), "config.toml")
    table: Any = (document := tomlkit.parse(text))
    for name in section.split("."):
        table = table.setdefault(_as_written(name, table), tomlkit.table())
        if not isinstance(table, dict):
            raise WrongValue("config.toml", name, f"write it as the section [{name}]")
    for key, value in values.items():
        if value is None:
            table.pop(_as_written(key, table), None)
        else:
            table[_as_written(key, table)] = value
    text = tomlkit.dumps(document)
    parse(text)
    return text


def _as_written(key: str, table: Mapping[str, object]) -> str:
    return next((written for written in table if key in (written, plain_key(written))), key)
