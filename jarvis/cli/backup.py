"""`jarvis backup` and `jarvis restore`."""

from contextlib import suppress
from pathlib import Path

import click

from jarvis.core.client import Client
from jarvis.core.errors import JarvisError, NotRunning
from jarvis.core.home import Home
from jarvis.core.terminal import printable


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
def backup(file: Path) -> None:
    """Save your settings, keys, lists and his memory in one private file."""
    from jarvis.install.backup import save

    saved = save(Home.find(), file)
    click.echo(
        printable(f"Saved {_files(saved.count)} in {file}. It holds your keys and conversations: keep it private.")
    )
    if saved.left_out:
        raise JarvisError(printable("\n".join(f"Left out: {cause}." for cause in saved.left_out)))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Bring a backup back, and keep whatever it replaces."""
    from jarvis.install.backup import restore

    restored = restore(home := Home.find(), file)
    click.echo(f"Restored {_files(restored.count)}.")
    if restored.kept:
        click.echo(f"Kept the {_files(restored.kept)} that it replaced in {restored.kept_in}.")
    with suppress(NotRunning):
        if home.mute_file.exists():
            click.echo("The microphone is muted.")
            Client(home).call("mute", on=True)
        Client(home).call("reload")


def _files(count: int) -> str:
    return f"{count:,} file{'' if count == 1 else 's'}"
