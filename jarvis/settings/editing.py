"""Every setting by its dotted key, whether it is kept in config.toml or in the soul."""

import ast
import difflib
import inspect
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import TypeAdapter

from jarvis import settings
from jarvis.core import files, soul
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.settings import Settings, WrongValue
from jarvis.settings.section import Section, plain_key

TRAITS = {
    "language": "What he hears and speaks, such as fr, or several: en, fr.",
    "voice": "A Piper voice, such as en_GB-cori-high, or an .onnx file. One for each language.",
    "address": "What he calls you.",
    "fish": "The fish's parts and colour. `jarvis look` shows them.",
}
SECTIONS_OF_COMMANDS = ("commands", "mcp")
"""A comma in their lists belongs to a command."""

Prepare = Callable[[Settings, soul.Soul], None]


class Setting(NamedTuple):
    key: str
    value: Any
    """As JSON would hold it."""
    meaning: str
    is_default: bool


def listed(home: Home) -> list[Setting]:
    who, usual = soul.load(home), soul.parse("")
    values = vars(who) | {"language": ", ".join(who.languages)}
    traits = [
        Setting(f"soul.{name}", values[name], meaning, values[name] == getattr(usual, name))
        for name, meaning in TRAITS.items()
    ]
    return [*traits, *_in_file(settings.load(home))]


def get(home: Home, key: str) -> Setting:
    key = known(key)
    for setting in listed(home):
        if setting.key == key:
            return setting
    raise JarvisError(f"There is no {key.rpartition('.')[0]} in config.toml: `jarvis config` lists what there is.")


def change(home: Home, key: str, value: object, prepare: Prepare | None = None) -> Setting:
    """Checks one setting and saves it. The value is typed or as a person writes it, and None means the default.

    `prepare` is given the settings and the soul as they will be. If it raises, nothing is saved.
    """
    section, _, name = (key := known(key)).rpartition(".")
    if section == "soul":
        trait = soul.checked_trait(name, str(value or "").strip())
        if prepare:
            prepare(settings.load(home), soul.parse(soul.with_trait(soul.load(home).text, name, trait)))
        soul.set_trait(home, name, trait)
    else:
        values = {name: _typed(key, value)}
        try:
            text = settings.with_values(files.read_text(home.settings_file, settings.LIMIT_BYTES), section, values)
        except WrongValue as wrong:
            raise _refusal(key, value, wrong) from None
        if prepare:
            prepare(settings.parse(text), soul.load(home))
        settings.save_all(home, section, values)
    return get(home, key)


def _in_file(loaded: Settings) -> Iterator[Setting]:
    for name, section in loaded:
        parts = (
            {f"{name}.{own}": part for own, part in section.items()} if isinstance(section, dict) else {name: section}
        )
        for prefix, part in parts.items():
            changed, meanings = part.model_dump(exclude_defaults=True), _meanings(type(part))
            for field, value in part.model_dump(mode="json").items():
                yield Setting(f"{prefix}.{field}", value, meanings.get(field, ""), field not in changed)


def _meanings(section: type[Section]) -> dict[str, str]:
    """The docstring under each field. Pydantic would read them at every import, which takes 50 ms."""
    meanings = {}
    for kind in (kind for kind in section.__mro__ if issubclass(kind, Section)):
        [definition] = ast.parse(inspect.getsource(kind)).body
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(ast.Name(field)), ast.Expr(ast.Constant(str(meaning))):
                    meanings[field] = inspect.cleandoc(meaning)
    return meanings


def _types(own_name: str) -> dict[str, Any]:
    """The type of every key in config.toml. `own_name` stands for the owner's name of a calendar or an MCP server."""
    sections: dict[str, type[Section]] = {}
    for name, field in Settings.model_fields.items():
        kind: Any = field.annotation
        sections |= {f"{name}.{own_name}": get_args(kind)[1]} if get_origin(kind) is dict else {name: kind}
    return {
        f"{at}.{name}": field.annotation for at, kind in sections.items() for name, field in kind.model_fields.items()
    }


def _own_name(key: str) -> str:
    return key.split(".")[1] if key.count(".") == 2 else "NAME"


def known(given: str) -> str:
    """The key in its one spelling. The soul's need no `soul.` in front."""
    own_name = _own_name(given := given[:200])
    key = ".".join(part if part == own_name else plain_key(part) for part in given.split("."))
    keys = [*(f"soul.{name}" for name in TRAITS), *_types(own_name)]
    if key in keys or key in TRAITS:
        return key if "." in key else f"soul.{key}"

    def likeness(other: str) -> tuple[float, float]:
        whole = difflib.SequenceMatcher(None, key, other).ratio()
        last = difflib.SequenceMatcher(None, key.rpartition(".")[2], other.rpartition(".")[2]).ratio()
        return max(whole, last), whole

    nearest = max(keys, key=likeness)
    fix = f"did you mean {nearest}?" if likeness(nearest)[0] >= 0.6 else "`jarvis config` lists them."
    raise JarvisError(f"There is no setting {given!r}: {fix}")


def _typed(key: str, value: object) -> object:
    """A text becomes the number, truth or list that the key takes. One that can't is refused with the file's check."""
    kind = _types(_own_name(key))[key]
    if not isinstance(value, str) or kind is str:
        return value
    with suppress(ValueError):
        if get_origin(kind) in (list, dict) and value.lstrip().startswith(("[", "{")):
            return tomllib.loads(f"value = {value}")["value"]
        if get_origin(kind) is list and not key.endswith(".command"):
            items = [value] if key.startswith(SECTIONS_OF_COMMANDS) else value.split(",")
            return [item.strip() for item in items if item.strip()]
        if {bool, int, float} & {kind, *get_args(kind)}:
            return TypeAdapter(kind).validate_python(value.strip())
    return value


def _refusal(key: str, value: object, wrong: WrongValue) -> JarvisError:
    if not (key.startswith(wrong.key) or wrong.key.startswith(key)):
        return wrong
    kind, shown = _types(_own_name(key))[key], str(value)[:80]
    choices = {bool: ("true", "false")}.get(kind) or (get_args(kind) if get_origin(kind) is Literal else ())
    reason = (
        f"it is {' or '.join(choices)}" if choices and wrong.key == key else wrong.reason.partition(", unable to")[0]
    )
    close = difflib.get_close_matches(shown.lower(), choices, 1) if wrong.key == key else []
    return JarvisError(f"{key} can't be {shown!r}: " + (f"did you mean {close[0]}?" if close else f"{reason}."))
