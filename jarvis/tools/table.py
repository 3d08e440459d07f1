"""Every built-in tool: each function of this folder or of a skill that is marked with `declare`."""

import importlib
from collections.abc import Iterator
from pathlib import Path

from jarvis.tools.base import Tool, ToolFunction, tool

_PACKAGE = Path(__file__).parents[1]


def _declared() -> Iterator[ToolFunction]:
    """In a fixed order, since the list is part of the cached prompt."""
    for path in sorted(path for folder in ("skills", "tools") for path in (_PACKAGE / folder).rglob("*.py")):
        # Only these are imported, as a module with no tool may need a library that is slow or not installed.
        if b"\n@declare(" in path.read_bytes():
            yield from _in_module(".".join(path.relative_to(_PACKAGE).with_suffix("").parts).removesuffix(".__init__"))


def _in_module(name: str) -> Iterator[ToolFunction]:
    module = importlib.import_module(f"jarvis.{name}")
    for value in vars(module).values():
        if hasattr(value, "declaration") and value.__module__ == module.__name__:
            yield value


TABLE: tuple[ToolFunction, ...] = (*_declared(),)


def built_in() -> dict[str, Tool]:
    return {function.__name__: tool(function) for function in TABLE}
