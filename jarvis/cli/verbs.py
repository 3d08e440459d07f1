"""Every verb, and the module that defines it. A module is imported only when one of its verbs is used."""

import difflib
from importlib import import_module

import click

MODULES = {
    "daemon": ("run", "table", "events", "stopped"),
    "control": ("ask", "say", "press", "dictate", "cancel", "state", "mute", "unmute"),
    "brain": ("brain",),
    "connect": ("connect",),
    "config": ("config",),
    "chat": ("chat",),
    "conversation": ("transcript", "conversations", "reset"),
    "permissions": ("permissions",),
    "knowledge": ("index",),
    "status": ("status", "completion", "touchbar"),
    "life": ("tick", "jobs", "routines", "missed", "dispatch", "inbox", "save", "suggestions"),
    "fish": ("fish", "look"),
    "serve": ("serve",),
    "backup": ("backup", "restore"),
    "install": ("setup", "doctor", "key", "devices"),
}
_MODULE_OF = {verb: module for module, verbs in MODULES.items() for verb in verbs}

HELP_GROUPS = {
    "Talking": ("chat", "ask", "say", "press", "cancel", "dictate", "mute", "unmute"),
    "Running": ("run", "status", "serve", "fish", "look", "doctor"),
    "Setting up": ("config", "brain", "key", "connect", "devices", "permissions", "setup", "backup", "restore"),
    "What was said": ("missed", "transcript", "conversations", "reset"),
    "Background work": ("routines", "dispatch", "inbox", "save", "suggestions", "jobs", "index", "tick"),
}
"""The most used first. A verb that is in no group is listed last."""
OTHER_WORDS = {
    "start": "run",
    "stop": "cancel",
    "settings": "config",
    "set": "config",
    "web": "serve",
    "help": "--help",
}


class LazyVerbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_OF:
            return None
        command: click.Command = getattr(import_module(f"jarvis.cli.{_MODULE_OF[cmd_name]}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULE_OF and not args[0].startswith("-") and not ctx.resilient_parsing:
            word = args[0][:40].lower()
            close = difflib.get_close_matches(word, [*_MODULE_OF, *OTHER_WORDS], 1, cutoff=0.7)
            fix = (
                f"did you mean `jarvis {OTHER_WORDS.get(close[0], close[0])}`?"
                if close
                else "`jarvis ask` takes a request."
            )
            ctx.fail(f"There is no verb {args[0][:40]!r}: {fix}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = {verb: self.get_command(ctx, verb) for verb in self.list_commands(ctx)}
        summaries = {
            verb: command.get_short_help_str(limit=200)
            for verb, command in commands.items()
            if command and not command.hidden
        }
        width = max(map(len, summaries))
        for title, verbs in [*HELP_GROUPS.items(), ("For scripts and bars", tuple(summaries))]:
            with formatter.section(title):
                formatter.write_dl([(verb.ljust(width), summaries.pop(verb)) for verb in verbs if verb in summaries])


@click.group(cls=LazyVerbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="jarvis-assistant")
def jarvis() -> None:
    """A voice assistant that lives on your own computer."""
