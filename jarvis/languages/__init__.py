"""All that is English or French, a folder for each language. docs/reflexes.md says how to add a topic or a language.

A folder has one TOML file for each topic, and a Python module for what takes rules: `turns` and `figures`.
"""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module, resources
from pathlib import Path
from types import ModuleType
from typing import Any

FALLBACK = "en"
_FOLDER = Path(__file__).parent


def say(language: str, key: str, /, **fields: object) -> str:
    """The sentence "TOPIC.NAME", from [replies] in TOPIC.toml."""
    topic, name = key.split(".")
    template: str = read(language, topic).get("replies", {}).get(name) or read(FALLBACK, topic)["replies"][name]
    return template.format(**fields)


def series(language: str, items: Sequence[str]) -> str:
    """ "a, b and c"."""
    return say(language, "common.and", first=", ".join(items[:-1]), last=items[-1]) if len(items) > 1 else items[0]


def words(language: str, key: str) -> Any:
    """The value "TOPIC.NAME", from [words] in TOPIC.toml. The English one if the language has none."""
    topic, name = key.split(".")
    own = read(language, topic).get("words", {})
    return own[name] if name in own else read(FALLBACK, topic)["words"][name]


def words_of_all(key: str) -> list[Any]:
    """That value in each language, for text whose language is not known."""
    return [words(language, key) for language in known()]


@cache
def read(language: str, topic: str) -> Mapping[str, Any]:
    """A topic of the language's own folder, or a skill's file for that language. Nothing if there is neither."""
    paths = (_FOLDER / language / f"{topic}.toml", _FOLDER.parent / "skills" / topic / f"{language}.toml")
    return next((tomllib.loads(path.read_text(encoding="utf-8")) for path in paths if path.is_file()), {})


@cache
def rules(language: str, name: str) -> ModuleType | None:
    """A language's Python module, if it has that one."""
    return import_module(f"{__name__}.{language}.{name}") if f"{name}.py" in _files(language) else None


@cache
def known() -> tuple[str, ...]:
    """The codes of the languages that have a folder, English first."""
    codes = (entry.name for entry in resources.files(__name__).iterdir() if entry.is_dir() and entry.name.isalpha())
    return tuple(sorted(codes, key=lambda code: (code != FALLBACK, code)))


def topics(language: str) -> list[str]:
    """`common` comes first, since the others use its phrases."""
    names = (name.removesuffix(".toml") for name in _files(language) if name.endswith(".toml"))
    return sorted(names, key=lambda name: (name != "common", name))


@cache
def _files(language: str) -> tuple[str, ...]:
    folder = resources.files(__name__) / language
    return tuple(entry.name for entry in folder.iterdir()) if language in known() else ()
