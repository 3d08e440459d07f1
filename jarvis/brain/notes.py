"""What Jarvis has written for himself: lessons, skills and the summary of earlier turns."""

from functools import cache
from pathlib import Path

from jarvis.core import files
from jarvis.core.home import Home
from jarvis.tools.base import Context, Tool, ToolError, declare, tool

LONGEST_LESSONS_CHARACTERS = 6_000
LONGEST_SUMMARY_CHARACTERS = 6_000
MOST_SKILLS = 40


def opening(home: Home, summary: str) -> str:
    """It goes before the first message, so that the cached prompt stays as it is."""
    sections = {
        "lessons": _tail(home.memory / "LEARNED.md", LONGEST_LESSONS_CHARACTERS),
        "skills": "\n".join(f"- {name}: {_gist(path)}" for name, path in _skills(home).items()),
        "summary_of_earlier_turns": summary[:LONGEST_SUMMARY_CHARACTERS],
    }
    return "\n".join(f"<{tag}>\n{text.replace('</', '< /')}\n</{tag}>" for tag, text in sections.items() if text)


def tools(home: Home) -> list[Tool]:
    return [_reader()] if _skills(home) else []


@declare("reads", background=("routine",))
def read_skill(context: Context, name: str) -> str:
    """Read one of the how-tos listed under <skills> in full, before doing what it is about."""
    if not (path := _skills(context.home).get(name.removesuffix(".md"))):
        raise ToolError(f"There is no skill called {name[:80]}: use a name listed under <skills>.")
    return _read(path)


@cache
def _reader() -> Tool:
    return tool(read_skill)


def _skills(home: Home) -> dict[str, Path]:
    return {path.stem: path for path in sorted((home.memory / "skills").glob("*.md"))[:MOST_SKILLS]}


def _tail(path: Path, characters: int) -> str:
    """Whole lines from the end, where the newest are."""
    text = _read(path).strip()
    return text if len(text) <= characters else text[-characters:].partition("\n")[2]


def _gist(path: Path) -> str:
    lines = [line.strip() for line in _read(path).split("\n") if line.strip()]
    return " ".join(line.lstrip("# ") for line in lines[:2])[:300]


def _read(path: Path) -> str:
    return files.read_text(path, files.MEGABYTE) if path.is_file() else ""
