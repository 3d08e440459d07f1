"""Running programs for the model: from argv, never through a shell, and only as the rules say."""

import os
import re
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from jarvis import languages
from jarvis.core import confinement
from jarvis.core.turn import ToolResult
from jarvis.desktop import session
from jarvis.tools import consent
from jarvis.tools.base import NO_OUTPUT, Arguments, Context, Refused, ToolError, declare
from jarvis.tools.commands import child, known
from jarvis.tools.commands.looking import Look
from jarvis.tools.commands.rules import Rules
from jarvis.tools.commands.secrets import Secrets

MOST_ARGUMENTS = 256
LONGEST_COMMAND_CHARACTERS = 32_000
LONGEST_RESULT_CHARACTERS = 8000


def _is_built_in(context: Context, arguments: Arguments) -> bool:
    rules = Rules(context.settings.commands, os.get_exec_path(session.environment()))
    return bool(rules.judge(_checked(arguments["argv"], "")[0]).built_in)


@declare("acts", background=("routine",), from_stranger=True, only_looks=_is_built_in)
def run_command(context: Context, argv: list[str], folder: Annotated[str, Field(max_length=4096)] = "") -> ToolResult:
    """Runs one program, in `folder` or else the user's home, and returns what it printed. There is no shell: no pipes,
    wildcards or redirection. Programs that only look (ls, cat, df, find, grep...) run at once; about others, and about
    reading a file that the user has not named, they are asked for you. `grep -r` names the files that match.
    Look up options with search_knowledge instead of guessing."""
    argv, folder = _checked(argv, folder)
    environment, secrets = session.environment(), Secrets(context.home, folder)
    rules = Rules(context.settings.commands, os.get_exec_path(environment), folder)
    verdict = rules.judge(argv)
    if verdict.decision == "deny":
        raise Refused(f"Denied: {verdict.reason}.")
    secrets.refuse_named([folder, *argv[1:]])
    if not (file := rules.locate(argv[0])):
        raise ToolError(f"There is no program {argv[0]!r} here: give its name alone, and each argument apart.")
    try:
        if verdict.built_in and not confinement.why_unavailable():
            look = Look(context, secrets, verdict.built_in)
            if closed := look.closed_paths():
                _ask(context, argv, folder, closed=closed, rule=look.files.rule_for(closed))
            elif _reads_a_service(verdict.built_in):
                _ask(context, argv, folder, rule=rules.rule_for(argv))
            outcome = look.run([file, *argv[1:]], environment, closed)
        else:
            secrets.refuse_found(argv)
            if verdict.decision == "ask" or _reads_files(verdict.built_in) or _reads_a_service(verdict.built_in):
                _ask(context, argv, folder, rule=rules.rule_for(argv))
            outcome = child.run([file, *argv[1:]], environment, context.settings.commands.timeout_seconds, folder)
    except OSError as error:
        raise ToolError(f"{argv[0]} could not start ({error.strerror}): check that it is a program.") from None
    text = shorten(secrets.hide(outcome.output).rstrip())
    if outcome.stopped:
        return ToolResult(f"{text}\n[Stopped: {outcome.stopped}.]".lstrip(), is_error=True)
    if outcome.status:
        return ToolResult(f"{text}\n[Exit status {outcome.status}.]".lstrip(), is_error=True)
    return ToolResult(text or NO_OUTPUT)


def _checked(argv: list[str], folder: str) -> tuple[list[str], str]:
    """With ~ expanded, and the folder's real path."""
    if not argv or not argv[0] or any(re.search("[\0\ud800-\udfff]", word) for word in (*argv, folder)):
        raise ToolError('argv must be a program and its arguments as plain text, such as ["df", "-h"].')
    if len(argv) > MOST_ARGUMENTS or sum(map(len, argv)) > LONGEST_COMMAND_CHARACTERS:
        raise ToolError(f"A command has at most {MOST_ARGUMENTS} words and 32,000 characters: split it up.")
    real = folder and os.path.realpath(Path.home() / os.path.expanduser(folder))
    if real and not os.path.isdir(real):
        raise ToolError(f"There is no folder {folder[:200]}: give one that exists, or none for the home.")
    return [os.path.expanduser(word) for word in argv], real


def _reads_files(command: Sequence[str]) -> bool:
    """`date` reads a file only with an option, and telling the time should need no yes."""
    program = os.path.basename(command[0]) if command else ""
    is_reader = program in known.FILE_READERS | known.PROCESS_READERS
    return is_reader and (program != "date" or any(word[:1] == "-" for word in command))


def _reads_a_service(command: Sequence[str]) -> bool:
    """systemd itself tells of a service's arguments and log, so no confinement keeps them closed."""
    return bool(command) and os.path.basename(command[0]) == "systemctl" and "status" in command


def _ask(context: Context, argv: list[str], folder: str, *, closed: Sequence[str] = (), rule: str = "") -> None:
    say = partial(languages.say, context.language)
    action = say("consent.run", command=shlex.join(argv))
    if folder:
        action = say("consent.in_folder", action=action, folder=shlex.quote(folder))
    if closed:
        action = say("consent.reading", action=action, paths=shlex.join(closed))
    consent.require(context, [argv, folder, closed], action, rule=rule, retell=True)


def shorten(text: str) -> str:
    """Keeps both ends of a long result, since errors come last."""
    if (excess := len(text) - LONGEST_RESULT_CHARACTERS) <= 0:
        return text
    head = LONGEST_RESULT_CHARACTERS * 3 // 4
    return f"{text[:head]}\n[{excess:,} characters left out.]\n{text[head + excess :]}"
