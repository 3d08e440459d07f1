"""Setting Jarvis up, and finding what is wrong."""

import os
import sys

import click

from jarvis.core.errors import JarvisError
from jarvis.core.home import Home

COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}
CLEAR_LINE = "\r\x1b[K"
LONGEST_KEY_BYTES = 8192


@click.command()
@click.option("--again", is_flag=True, help="Fetch the models anew, even if they are there.")
@click.option("--small", is_flag=True, help="Leave out Parakeet, the recognizer that is a 2.5 GB download.")
@click.option("--language", help="What he hears and speaks, such as fr, or several: en,fr.")
def setup(again: bool, small: bool, language: str | None) -> None:
    """Download and prepare the models. Safe to repeat."""
    from jarvis.install.setup import set_up

    if language:
        from jarvis.core import soul

        soul.set_trait(Home.find(), "language", soul.checked_trait("language", language))
    set_up(Home.find(), click.echo, again=again, small=small)


@click.command()
@click.argument("checks", nargs=-1)
@click.option("--mic", is_flag=True, help="Show the level and the wake score live, and suggest a threshold.")
@click.option("--talk", is_flag=True, help="Have one exchange with him, aloud.")
def doctor(checks: tuple[str, ...], mic: bool, talk: bool) -> None:
    """Check everything, and name the fix for each failure.

    CHECKS are names from the report, to run only those: jarvis doctor microphone brain
    """
    home = Home.find()
    if bool(checks) + mic + talk > 1:
        raise JarvisError("Named checks, --mic and --talk don't go together: give one of them.")
    if mic:
        from jarvis.install.meter import calibrate

        try:
            calibrate(home, _tell_above_meter, _draw_meter)
        finally:
            _draw_meter("")
    elif talk:
        from jarvis.install.talk import talk as have_a_talk

        have_a_talk(home, click.echo)
    else:
        _report(home, checks)


def _report(home: Home, checks: tuple[str, ...]) -> None:
    from jarvis.install.doctor import examine

    failures = 0
    for name, (level, text) in examine(home, checks):
        click.echo(f"{click.style(f'{level:4}', fg=COLOURS[level])}  {name:11}  {text}")
        failures += level == "FAIL"
    if failures:
        sys.exit(1)


def _draw_meter(line: str) -> None:
    if sys.stdout.isatty():
        click.echo(CLEAR_LINE + line, nl=False)


def _tell_above_meter(text: str) -> None:
    _draw_meter("")
    click.echo(text)


@click.command()
@click.option("--workspace", default="", metavar="ID", help="For an Anthropic key that belongs to no one workspace.")
def key(workspace: str) -> None:
    """Ask for the API key, try it and save it. It may also come on standard input."""
    from jarvis.install.key import keep, name

    home = Home.find()
    pasted, _, second_line = ask_for_key(name(home)).strip().partition("\n")
    click.echo(keep(home, pasted, lambda: workspace or second_line or _ask_for_workspace()))


def ask_for_key(name: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.buffer.read(LONGEST_KEY_BYTES).decode(errors="replace")
    exported = os.environ.get(name, "")
    question = f"Paste your {name}, which won't be shown" + ", or press Enter for this shell's" * bool(exported)
    return str(click.prompt(question, default="", show_default=False, hide_input=True) or exported)


def _ask_for_workspace() -> str:
    question = "This key needs a workspace. Paste its id (wrkspc_...), from Settings, Workspaces in the Claude Console"
    return str(click.prompt(question)) if sys.stdin.isatty() else ""


@click.command()
@click.option("--microphone", metavar="NAME", help="Try this microphone and save it. Part of a name will do.")
@click.option("--speaker", metavar="NAME", help="The same for a speaker. For either, `default` follows the system.")
@click.option("--test", is_flag=True, help="Try the two in use. This plays a chime.")
def devices(microphone: str | None, speaker: str | None, test: bool) -> None:
    """List, try and choose the microphone and the speaker."""
    from jarvis import settings
    from jarvis.install.devices import choose, listing, try_microphone, try_speaker

    home = Home.find()
    if microphone is not None:
        click.echo(choose(home, "microphone", microphone))
    if speaker is not None:
        click.echo(choose(home, "speaker", speaker))
    audio = settings.load(home).audio
    if test:
        click.echo(try_microphone(audio))
        click.echo(try_speaker(audio, aloud=True))
    elif microphone is None and speaker is None:
        click.echo("\n".join(listing(audio)))
        click.echo("A * marks those in use. To choose: jarvis devices --microphone NAME --speaker NAME")
