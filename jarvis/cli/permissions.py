"""`jarvis permissions`: the commands that run, and the folders that are read, without a question."""

import click

from jarvis.core.home import Home
from jarvis.core.terminal import printable


@click.group(invoke_without_command=True)
@click.pass_context
def permissions(context: click.Context) -> None:
    """List the commands and folders that you have allowed, by "yes, always" or in config.toml."""
    from jarvis.tools.commands import standing

    if context.invoked_subcommand is None:
        lines = [f"{number}. {rule}" for number, rule in enumerate(standing.rules(Home.find()), 1)]
        click.echo(printable("\n".join(lines)) or 'You have allowed no command. Answering "yes, always" adds one.')


@permissions.command(context_settings={"ignore_unknown_options": True})
@click.argument("rule", nargs=-1, required=True)
def remove(rule: tuple[str, ...]) -> None:
    """Remove a rule, by its number or its text."""
    from jarvis.tools.commands import standing

    click.echo(printable(f"Removed: {standing.remove(Home.find(), ' '.join(rule))}"))
