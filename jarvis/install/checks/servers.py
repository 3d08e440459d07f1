"""Checks of the servers that he relies on, each with one small live request."""

import os
from collections.abc import Iterator

from jarvis import settings
from jarvis.brain import reflex, report
from jarvis.core import files, keys, soul
from jarvis.core.errors import JarvisError
from jarvis.core.findings import Finding, failure, note, ok
from jarvis.core.home import Home
from jarvis.core.messages import RATE
from jarvis.install import key
from jarvis.memory.routines import Routines
from jarvis.skills.routines.check import refuse_if_hopeless
from jarvis.speech import wyoming
from jarvis.tools import mcp, own
from jarvis.tools.base import Context


def brain(home: Home) -> Iterator[Finding]:
    if not (verdicts := report.probe(home)):
        yield note("He has no brain, so he answers only his reflexes: run `jarvis key`, or `jarvis brain`.")
        return
    for label, problem in verdicts:
        yield failure(problem) if problem else ok(f"{label} answers.")
    if (name := key.name(home)) in os.environ and not files.read_text(home.keys_file, keys.LIMIT_BYTES).strip():
        yield note(f"{name} is set only in this shell, which a service never sees: run `jarvis key`.")
    spending = report.report(home)
    if 0 < spending["budget"] <= spending["tokens_today"]:
        yield failure("Today's tokens are spent: wait for tomorrow, or raise daily_tokens under [brain].")


def tools(home: Home) -> Iterator[Finding]:
    """The owner's own, those of each MCP server, and those that routines need."""
    chosen, (own_tools, problems) = settings.load(home), own.load(home)
    yield from map(failure, problems)
    if own_tools:
        yield ok(f"Your own: {', '.join(tool.name for tool in own_tools)}.")
    for server in mcp.servers(home, chosen):
        try:
            yield ok(f"The MCP server {server.name}: {', '.join(tool.name for tool in server.check()) or 'no tools'}.")
        except JarvisError as error:
            yield failure(str(error))
    context = Context(home, chosen, language=soul.load(home).language, reflex_call=reflex.first_call)
    for routine in (each for each in Routines(home).read().routines if not each.paused):
        try:
            refuse_if_hopeless(context, routine)
        except JarvisError as error:
            yield failure(f"ROUTINES.md line {routine.line}: {error}")


def speech(home: Home) -> Iterator[Finding]:
    wired, traits = settings.load(home), soul.load(home)
    if wired.stt.server:
        wyoming.transcribe(wired.stt.server, bytes(RATE), traits.language)
        yield ok(f"{wired.stt.server} transcribes.")
    if wired.voice.server:
        wyoming.synthesize(wired.voice.server, "Hello.", "")
        yield ok(f"{wired.voice.server} speaks.")
