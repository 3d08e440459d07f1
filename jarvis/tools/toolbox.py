"""The one way to run a tool: permission first, then the call, then a line in the black box."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from jarvis import languages
from jarvis.core.errors import JarvisError, Missing, Unclear, explain
from jarvis.core.turn import ToolCall, ToolResult
from jarvis.desktop import session
from jarvis.memory import failures, strangers
from jarvis.memory.text import texts_in
from jarvis.tools import added, consent, permissions, table, trace, trust
from jarvis.tools.base import Context, Refused, Tool, ToolError
from jarvis.tools.results import Result

LONGEST_RESULT = 32_000
LOCK_BELIEVED_SECONDS = 1.0
"""Asking logind takes a process, so calls that come together share one answer."""


log = logging.getLogger(__name__)


class Toolbox:
    """The tools of one caller for one turn. `extra` are its own, such as a mission's way to write its report."""

    def __init__(self, context: Context, extra: Sequence[Tool] = ()) -> None:
        self._context = context
        self._extra = {tool.name: tool for tool in extra}
        every = table.built_in()
        self._built_in = {name: tool for name, tool in every.items() if tool.declaration.offered_if(context.settings)}
        self._seen_open_at: float | None = None

    def tools(self, *, for_reflexes: bool = False) -> list[Tool]:
        """The same whether or not the screen is locked, since the list is part of the cached prompt."""
        every = self._built_in | self._from_files | self._from_servers
        offered = {name: tool for name, tool in every.items() if for_reflexes or self._is_for_model(tool)}
        permitted = {name: tool for name, tool in offered.items() if self._may_call(tool)}
        return [*(permitted | self._extra).values()]

    def call(self, call: ToolCall, *, is_trusted: bool = True) -> ToolResult:
        """Whatever goes wrong comes back as a result, for the model to read."""
        started = time.monotonic()
        outcome, result = self._attempt(call, is_trusted)
        details = {"why": result.text[:500]} if result.is_error else {}
        if (tool := self._built_in.get(call.name)) and tool.declaration.erases:
            call, details = replace(call, arguments={}), {}
        try:
            trace.record(self._context, call, outcome, ms=round((time.monotonic() - started) * 1000), **details)
            # Lessons come from failures, so a stranger's document or page must have no way to write one.
            if outcome == "error" and is_trusted and self._context.caller in (*permissions.PEOPLE, "routine"):
                is_own = result.error or call.name in self._extra or (tool and not trust.is_from_stranger(tool, call))
                why = result.text[:250] if is_own else "it gave an error"
                failures.record(self._context.home, f"{call.name} failed: {why} ({call.arguments})")
        except Exception:
            log.exception("The call of %s could not be recorded", call.name)
        if len(result.text) > LONGEST_RESULT:
            return replace(result, text=result.text[:LONGEST_RESULT] + "\n[The rest is cut.]")
        return result

    def is_irreversible(self, name: str) -> bool:
        return any(tool.name == name and tool.declaration.is_irreversible for tool in self.tools())

    def _attempt(self, call: ToolCall, is_trusted: bool) -> tuple[trace.Outcome, ToolResult]:
        language = self._context.language
        try:
            answer = self._run(call, is_trusted)
            if isinstance(answer, Result):
                answer = ToolResult(answer.for_model(self._context.say), value=answer)
        except Refused as error:
            return "refused", ToolResult(error.sentence(language), is_error=True, error=error)
        except (Unclear, Missing) as error:
            return "question", ToolResult(error.sentence(language), is_error=True, error=error)
        except JarvisError as error:
            return "error", ToolResult(error.sentence(language), is_error=True, error=error)
        except OSError as error:
            return "error", ToolResult(explain(error), is_error=True)
        except Exception as error:
            log.exception("The tool %s broke", call.name)
            return "error", ToolResult(f"{call.name} broke with {type(error).__name__}: {error}", is_error=True)
        result = ToolResult(answer or "Done.") if isinstance(answer, str) else answer
        return "error" if result.is_error else "ok", result

    def _run(self, call: ToolCall, is_trusted: bool) -> str | Result | ToolResult:
        context, name = self._context, call.name
        tool = self._find(name)
        if not isinstance(call.arguments, dict):
            raise ToolError(f"{name} did not run, as its arguments are not a JSON object.")
        if permissions.needs_open_screen(context.caller, tool.declaration) and self._screen_is_locked():
            raise Refused(languages.say(context.language, "tools.locked"))
        try:
            if not is_trusted:
                trust.require_a_yes(context, tool, call)
            if tool.declaration.effect == "changes":
                self._mark_a_strangers_words(tool, call, is_trusted)
            if tool.declaration.reaches_out:
                # A cancel may kill it before it returns, and it may itself lock the screen.
                trace.record(context, call, "started")
                self._seen_open_at = None
            return tool.run(context, call.arguments)
        except consent.NeedsYes as needed:
            consent.propose(context, call, needed.proposed)
            raise

    def _mark_a_strangers_words(self, tool: Tool, call: ToolCall, is_trusted: bool) -> None:
        """Before they are stored, so that they take trust away whenever they are read back."""
        context, texts = self._context, [*texts_in(call.arguments)]
        if not is_trusted and (marks := strangers.marks_of(texts, own_words=context.said)):
            strangers.note_stored(context.home, marks)
        is_for_anyone = tool.declaration.when_locked == "anyone" and context.caller in permissions.AT_THE_MACHINE
        if is_for_anyone and (marks := strangers.marks_of(texts)) and self._screen_is_locked():
            strangers.note_stored(context.home, marks)

    def _find(self, name: str) -> Tool:
        caller = self._context.caller
        tool = self._extra.get(name) or self._built_in.get(name) or self._from_files.get(name)
        tool = tool or self._from_servers.get(name)  # Last, since a server may have to be waited for.
        if tool and (name in self._extra or self._may_call(tool)):
            return tool
        if caller == "satellite":
            raise Refused(languages.say(self._context.language, "rooms.not_from_here"))
        if tool or caller not in permissions.PEOPLE:
            raise Refused(f"{name[:200]} is not allowed in this kind of work ({caller}).")
        raise ToolError(f"There is no tool called {name[:200]}: use one of those listed.")

    def _is_for_model(self, tool: Tool) -> bool:
        for_model = tool.declaration.for_model
        return for_model(self._context) if callable(for_model) else for_model

    def _may_call(self, tool: Tool) -> bool:
        caller = self._context.caller
        is_added = caller == "satellite" and tool.name in self._context.settings.rooms.tools
        return is_added or permissions.may_call(caller, tool.declaration)

    @cached_property
    def _from_files(self) -> dict[str, Tool]:
        return added.from_files(self._context)

    @cached_property
    def _from_servers(self) -> dict[str, Tool]:
        return added.from_servers(self._context)

    def _screen_is_locked(self) -> bool:
        if self._seen_open_at is None or time.monotonic() - self._seen_open_at > LOCK_BELIEVED_SECONDS:
            self._seen_open_at = None if session.is_locked() else time.monotonic()
        return self._seen_open_at is None
