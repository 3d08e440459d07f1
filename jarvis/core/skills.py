"""How the rest of Jarvis finds a skill's part in it, with no list of skills. CONTRIBUTING.md names the parts."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

_FOLDER = Path(__file__).parents[1] / "skills"


@cache
def having(part: str) -> tuple[str, ...]:
    """The skills with a module of that name. Nothing is imported."""
    return tuple(sorted(path.parent.name for path in _FOLDER.glob(f"*/{part}.py")))


def module(skill: str, part: str) -> ModuleType:
    return import_module(f"jarvis.skills.{skill}.{part}")


def modules(part: str) -> dict[str, ModuleType]:
    return {skill: module(skill, part) for skill in having(part)}
