"""`jarvis config`: the settings, with no editor."""

import json
import shutil
from functools import partial
from typing import TYPE_CHECKING

import click

from jarvis.core.home import Home
from jarvis.core.terminal import printable

if TYPE_CHECKING:
    from jarvis.settings.editing import Setting

KEYS_OF_MODELS = ("stt.model", "soul.voice", "soul.language")


@click.group(invoke_without_command=True)
@click.pass_context
def config(context: click.Context) -> None:
    """List the settings, or get or set one.

    They are kept in config.toml and SOUL.md, and your comments there stay. A change counts with no restart.
    """
    if not context.invoked_subcommand:
        context.invoke(list_settings)


@config.command("list")
@click.argument("word", default="")
def list_settings(word: str) -> None:
    """List the settings, or those that mention WORD."""
    from jarvis.settings import editing

    width = min(shutil.get_terminal_size().columns, 120)
    for setting in editing.listed(Home.find()):
        if word.casefold() in f"{setting.key} {setting.meaning}".casefold():
            click.secho(_line(setting) + ("" if setting.is_default else "  (changed)"), bold=True)
            click.echo(click.wrap_text(setting.meaning, width, "    ", "    "))


@config.command()
@click.argument("key")
def get(key: str) -> None:
    """Print one setting's value."""
    from jarvis.settings import editing

    value = editing.get(Home.find(), key).value
    click.echo(printable(value) if isinstance(value, str) else "" if value is None else _written(value))


@config.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value", nargs=-1, required=True)
def set_one(key: str, value: tuple[str, ...]) -> None:
    """Set one, and fetch a voice or a model that it names.

    A list is written with commas, or as in TOML, which is the only way to give several commands:

    \b
      jarvis config set voice.speed 0.8
      jarvis config set stt.words Siobhan, Niamh
      jarvis config set commands.deny '["git push", "rm"]'
    """
    _change(key, " ".join(value))


@config.command()
@click.argument("key")
def unset(key: str) -> None:
    """Put one back to its default."""
    _change(key, None)


def _change(key: str, value: str | None) -> None:
    from jarvis.settings import editing

    home, key = Home.find(), editing.known(key)
    if key == "soul.fish" and value:
        from jarvis.faces.fish import look

        value = str(look.parse(value, look.load_or_default(home)))
    prepare = None
    if key in KEYS_OF_MODELS:
        from jarvis.install.setup import fetch_missing

        prepare = partial(fetch_missing, home, tell=click.echo)
    click.echo(_line(editing.change(home, key, value, prepare)))


def _line(setting: "Setting") -> str:
    return f"{setting.key} is not set" if setting.value is None else f"{setting.key} = {_written(setting.value)}"


def _written(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))
