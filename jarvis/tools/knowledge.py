"""What the allowed programs say about themselves on this machine, so that a command is looked up and not invented."""

import hashlib
import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from jarvis.core import files
from jarvis.core.home import Home
from jarvis.desktop import session
from jarvis.memory.search import search_folder
from jarvis.settings import Settings
from jarvis.tools.base import Context, declare
from jarvis.tools.commands import child, known
from jarvis.tools.commands.rules import Rules, split

MARK = "<!-- Written by `jarvis index`, version 1, which replaces this file. Keep your own notes in another. -->"
LONGEST_MANUAL_CHARACTERS = 100_000
MANUAL_TIMEOUT_SECONDS = 10.0
MOST_PASSAGES = 6
MOST_REPORTS = 3
IRRELEVANT_SECTIONS = {"AUTHOR", "AUTHORS", "COLOPHON", "COPYRIGHT", "HISTORY", "REPORTING BUGS", "SEE ALSO"}

Group = dict[str, list[list[str]]]
"""From a program's file to the rules that allow it."""


@declare("reads", background=("routine", "mission", "dream"), from_stranger=True)
def search_knowledge(context: Context, query: str) -> str:
    """Searches the manuals of the programs that run_command may run here, the whole text of the documents that the
    user has dropped in or saved, and the reports of missions. Give a few keywords, such as "df human readable"."""
    home, knowledge = context.home, context.home.memory / "knowledge"
    hits = [
        f"[{hit.path.relative_to(base)}: {hit.heading}]\n{hit.text}"
        for folder, base, most in ((knowledge, knowledge, MOST_PASSAGES), (home.box / "output", home.box, MOST_REPORTS))
        for hit in search_folder(home, folder, query, most)
        # What a dream writes is in every later prompt, so it sees no stranger's document.
        if context.caller != "dream" or (folder == knowledge and not hit.path.is_relative_to(knowledge / "inbox"))
    ]
    if hits:
        return "\n\n".join(hits)
    if not _stamp(context.home).exists():
        return "Nothing matches, and the manuals are not gathered yet: the user can run `jarvis index`."
    return "Nothing matches: try other keywords."


def reindex(home: Home, settings: Settings, only_if_packages_changed: bool = False) -> dict[Path, int]:
    """Rewrites memory/knowledge/, and returns the files written with how many programs each covers."""
    if only_if_packages_changed and not packages_changed(home, settings):
        return {}
    environment = {**session.environment(), "MANWIDTH": "200", "MANPAGER": "cat", "LC_ALL": "C"}
    folder, groups, written = home.memory / "knowledge", _groups(settings), {}
    for name, group in groups.items():
        # A file of the owner's that happens to have this name stays.
        free = (path for path in (folder / f"{name}.md", folder / f"{name}.indexed.md") if _is_ours(path))
        if (path := next(free, None)) and group:
            pages = (_page(file, allowed, environment) for file, allowed in group.items())
            files.replace(path, "\n\n".join([MARK, *pages]) + "\n")
            written[path] = len(group)
        elif path:
            path.unlink(missing_ok=True)
    files.replace(_stamp(home), _fingerprint(groups))
    return written


def packages_changed(home: Home, settings: Settings) -> bool:
    """Whether an allowed program has come, gone or been upgraded since the last index. It reads no manual."""
    indexed = files.read_state(_stamp(home), files.MEGABYTE)
    return indexed != _fingerprint(_groups(settings)) or not (home.memory / "knowledge").is_dir()


def _stamp(home: Home) -> Path:
    return home.state / "knowledge.stamp"


def _groups(settings: Settings) -> dict[str, Group]:
    rules = Rules(settings.commands, os.get_exec_path(session.environment()))
    wanted = {**known.ALLOWED, "configured": settings.commands.allow}
    return {name: _installed(group, rules) for name, group in wanted.items()}


def _installed(allowed: Sequence[str], rules: Rules) -> Group:
    group: Group = {}
    for rule in split(allowed):
        argv = [word for word in rule if word != "$"] or rule
        if not rules.denies(argv) and (file := rules.locate(rule[0])):
            group.setdefault(file, []).append([*argv, "..."] if argv == rule else argv)
    return group


def _fingerprint(groups: Mapping[str, Group]) -> str:
    versions = [(found.st_size, found.st_mtime_ns) for group in groups.values() for found in map(os.stat, group)]
    return hashlib.sha256(repr((groups, versions)).encode()).hexdigest()


def _is_ours(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return b"Written by `jarvis index`" in file.readline(len(MARK))
    except FileNotFoundError:
        return True


def _page(file: str, allowed: Sequence[Sequence[str]], environment: Mapping[str, str]) -> str:
    name = os.path.basename(file)
    subcommands = dict.fromkeys(f"{name}-{rule[1]}" for rule in allowed if rule[1:] and rule[1].isalpha())
    manuals = [_printed(["man", "--", page], environment) for page in (*subcommands, name)]
    if not any(manuals) and _knows_help(file):
        manuals = [_printed([file, "--help"], environment, even_on_failure=True)]
    passages = [passage for manual in manuals for passage in _paragraphs(manual)]
    return "\n\n".join([f"# {name}", "Run it as: " + "; ".join(map(shlex.join, allowed)), *passages])


def _knows_help(file: str) -> bool:
    """A script that ignores its arguments would do its real work when asked for help."""
    with suppress(OSError), open(file, "rb") as program:
        start = program.read(files.MEGABYTE)
        return start.startswith(b"\x7fELF") or any(sign in start for sign in (b"--help", b"argparse"))
    return False


def _printed(argv: Sequence[str], environment: Mapping[str, str], even_on_failure: bool = False) -> str:
    with suppress(OSError):
        outcome = child.run(argv, environment, MANUAL_TIMEOUT_SECONDS)
        # Minimized systems have a `man` that succeeds with an apology.
        if even_on_failure or (outcome.status == 0 and "NAME" in re.sub(".\b", "", outcome.output)):
            return re.sub(r".\x08|\x1b\[[\d;]*m", "", outcome.output)[:LONGEST_MANUAL_CHARACTERS]
    return ""


def _paragraphs(manual: str) -> Iterator[str]:
    """As Markdown, with each option and its meaning on one line, so that a search never parts them."""
    section = ""
    for paragraph in re.split(r"\n\s*\n|\n(?=\S| {1,8}-)", re.sub(r"(?m)^([A-Z][A-Z ]+)$", r"\1\n", manual)):
        if is_heading := re.fullmatch(r"[A-Z][A-Z ]{2,40}", paragraph):
            section = paragraph
        if (line := " ".join(paragraph.split()).lstrip("#`")) and section not in IRRELEVANT_SECTIONS:
            yield f"## {line.capitalize()}" if is_heading else line
