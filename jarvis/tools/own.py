"""The owner's tools: each public function that takes a `Context` first, in tools/*.py of the configuration folder."""

import inspect
import json
import re
import stat
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from jarvis import settings
from jarvis.core import files
from jarvis.core.errors import JarvisError, explain
from jarvis.core.home import Home
from jarvis.core.turn import ToolResult
from jarvis.memory.text import one_line
from jarvis.tools import table
from jarvis.tools.base import Context, Tool, ToolError, declare, tool

MOST_FILES = 50
MOST_TOOLS = 100
LIMIT_BYTES = 256 * 1024
LOADING_SECONDS = 3.0

_UNKNOWN_EFFECT = declare("acts")
"""A function that declares nothing may do anything, so it is not run twice, nor for a passer-by."""
_NAME = re.compile(r"(?!mcp__)[a-z][a-z0-9_]{0,63}", re.IGNORECASE | re.ASCII)
_KEPT_NAMES = ("find_tools", "read_skill", "read_attached_text", "web_search", "write_report")


class OwnTools(NamedTuple):
    tools: list[Tool]
    problems: list[str]
    """One sentence for each file that has any."""


class _Loading:
    """One version of one file. It runs in a thread, so that a file that never ends holds up only itself."""

    def __init__(self, path: Path, source: str) -> None:
        self.path, self.source, self.is_awaited = path, source, True
        self.outcome: Future[OwnTools] = Future()
        self._thread = threading.Thread(target=lambda: self.outcome.set_result(_run(path, source)), daemon=True)
        self._thread.start()

    def so_far(self) -> OwnTools:
        frame = sys._current_frames().get(self._thread.ident or 0)
        if self.outcome.done() or not frame:
            return self.outcome.result()
        lines = (line for each, line in traceback.walk_stack(frame) if each.f_code.co_filename == str(self.path))
        return OwnTools([], [f"{self.path} line {[1, *lines][-1]} is slow to load: move that work into a function."])


_loadings: dict[Path, _Loading] = {}
_lock = threading.Lock()


def load(home: Home) -> OwnTools:
    """The folder as it is now. A file runs again only when its text has changed."""
    folder = home.config / "tools"
    if not folder.is_dir():
        return OwnTools([], [])
    paths = sorted(path for path in folder.glob("*.[pP][yY]") if path.name[0] not in "._")
    problems, loadings = [], []
    if len(paths) > MOST_FILES:
        problems.append(f"{folder} has over {MOST_FILES} files, and the rest are left out: merge some.")
    for path in paths[:MOST_FILES]:
        try:
            loadings.append(_loading(path))
        except (JarvisError, OSError) as error:
            problems.append(explain(error) if isinstance(error, OSError) else str(error))
    wait([each.outcome for each in loadings if each.is_awaited], LOADING_SECONDS)
    chosen = settings.load(home)
    offered = (name for name, each in table.built_in().items() if each.declaration.offered_if(chosen))
    taken, tools = {*_KEPT_NAMES, *offered}, []
    for loading in loadings:
        loading.is_awaited = False
        found, wrong = loading.so_far()
        for each in found:
            if each.name in taken:
                wrong = [*wrong, f"{loading.path} has a tool {each.name}, and that name is taken: rename it."]
            else:
                taken.add(each.name)
                tools.append(each)
        problems += wrong[:1]
    if len(tools) > MOST_TOOLS:
        problems.append(f"{folder} has over {MOST_TOOLS} tools, and the rest are left out: remove some.")
    return OwnTools(tools[:MOST_TOOLS], problems)


def _loading(path: Path) -> _Loading:
    if not stat.S_ISREG(mode := path.stat().st_mode):
        raise JarvisError(f"{path} is not a regular file: move it out of that folder.")
    if mode & stat.S_IWOTH:
        raise JarvisError(f"{path} can be changed by any user, so it was not run: mend that with chmod o-w.")
    source = files.read_text(path, LIMIT_BYTES)
    with _lock:
        if path not in _loadings or _loadings[path].source != source:
            _loadings[path] = _Loading(path, source)
        return _loadings[path]


def _run(path: Path, source: str) -> OwnTools:
    module = ModuleType(f"own_tools_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses and pydantic look their module up there.
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
        functions = list(_meant_as_tools(module))
    except BaseException as error:  # Even sys.exit() must end only this file.
        return OwnTools([], [_fault(path, error)])
    found = OwnTools([], [])
    for function in functions:
        try:
            found.tools.append(_tool(path, function))
        except Exception as error:
            reason = one_line(str(error).strip().partition("\n")[0], 200).rstrip(".")
            found.problems.append(f"{path} line {inspect.unwrap(function).__code__.co_firstlineno}: {reason}.")
    if not any(found):
        found.problems.append(f"{path} has no tool: start a public function with the parameter `context: Context`.")
    return found


def _meant_as_tools(module: ModuleType) -> Iterator[Callable[..., Any]]:
    """Not what the file has imported. One that is declared counts even without a `Context`, so as to be reported."""
    for name, value in list(vars(module).items()):
        if name.startswith("_") or not callable(value) or not isinstance(inspect.unwrap(value), FunctionType):
            continue
        is_its_own = (value.__module__, value.__name__) == (module.__name__, name)
        if is_its_own and (_takes_a_context(value) or hasattr(value, "declaration")):
            yield value


def _takes_a_context(function: Callable[..., Any]) -> bool:
    first = next(iter(inspect.signature(function).parameters.values()), None)
    return first is not None and (first.annotation is Context or str(first.annotation).split(".")[-1] == "Context")


def _tool(path: Path, function: Callable[..., Any]) -> Tool:
    name = function.__name__
    if not _NAME.fullmatch(name):
        raise ValueError(f"no model takes the name {name}, so use up to 64 plain letters, digits and underscores")
    if not _takes_a_context(function):
        raise ValueError(f"{name} needs `context: Context` as its first parameter")
    for each in list(inspect.signature(function).parameters.values())[1:]:
        if each.annotation is each.empty or each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            raise ValueError(f"{name} needs a name and a type for each parameter, as in `{each.name}: str`")
    plain = tool.__wrapped__(function)  # Not through the cache, which would keep every version of the file.
    json.dumps(plain.schema, allow_nan=False)
    declaration = vars(function).get("declaration", _UNKNOWN_EFFECT)
    return replace(plain, run=partial(_call, path, plain), declaration=declaration, is_added=True)


def _call(path: Path, plain: Tool, context: Context, arguments: dict[str, Any]) -> str | ToolResult:
    try:
        answer: object = plain.run(context, arguments)
        if inspect.iscoroutine(answer):
            import asyncio

            answer = asyncio.run(answer)
    except JarvisError:
        raise
    except (Exception, SystemExit) as error:
        raise ToolError(_fault(path, error)) from error
    if isinstance(answer, dict | list):
        with suppress(TypeError, ValueError):
            return json.dumps(answer, ensure_ascii=False, default=str)
    return answer if isinstance(answer, ToolResult) else "" if answer is None else str(answer)


def _fault(path: Path, error: BaseException) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    line, reason = lines[-1] if lines else 1, str(error)
    if isinstance(error, SyntaxError) and error.filename == str(path):
        line, reason = error.lineno or 1, error.msg
    fix = "install that package in Jarvis's environment" if isinstance(error, ModuleNotFoundError) else "correct it"
    return f"{path} line {line} fails with {type(error).__name__} ({one_line(reason, 200)}): {fix}."
