"""The one road to a model: within the budget, retried once, and to the local brain when the cloud is out."""

import json
import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from jarvis.brain import endpoints, health, window
from jarvis.brain.budget import Budget
from jarvis.brain.errors import BrainError, NoBrain, NoCredit, OddTool, Outage, RateLimited, Silence
from jarvis.brain.providers import Completion, Endpoint, Listener, Message, Prompt, provider_for, text_block
from jarvis.brain.small_prompt import SmallPrompt
from jarvis.brain.think_tags import WithoutReasoning
from jarvis.core import keys
from jarvis.memory import forgetting
from jarvis.tools.base import Context

CHARACTERS_PER_TOKEN = 4
TOKENS_PER_IMAGE = 1600
LONGEST_WAIT_SECONDS = 5
LONGEST_WAIT_WITH_A_SPARE_SECONDS = 1
LONGEST_BACKGROUND_WAIT_SECONDS = 60

_ANNOUNCEMENTS = {RateLimited: "gone_local_limited", NoCredit: "gone_local_unpaid"}
_refused_schemas: set[tuple[str, str]] = set()
"""Each with the address of the server that refused it."""

log = logging.getLogger(__name__)


class Audience(Listener, Protocol):
    def begin(self) -> None:
        """A new message of the model's starts."""

    def break_off(self) -> str:
        """The message broke off. Drops what is still held, and returns what of it has gone out for good."""

    def announce(self, which: str) -> bool:
        """Tells the user one of the fixed phrases, if there is a user."""


class Nobody:
    """The audience of background work."""

    def begin(self) -> None:
        pass

    def hear(self, text: str) -> None:
        pass

    def flush(self) -> None:
        pass

    def break_off(self) -> str:
        return ""

    def announce(self, which: str) -> bool:
        return False


class Router:
    """Serves one turn, or one piece of background work."""

    def __init__(
        self, context: Context, *, background: bool = False, unasked: bool = False, small: SmallPrompt | None = None
    ) -> None:
        self._context = context
        self._small = small
        self._announcement = "gone_local"
        self._background = background
        self._unasked = background or unasked
        self._endpoints = endpoints.in_order(context.settings.brain, keys.load(context.home), background=background)
        if not self._endpoints:
            raise NoBrain("no_local" if context.settings.brain.mode == "local" else "no_key")
        self.offline: bool | None = None
        if len(self._endpoints) > 1 and health.load(context.home).is_resting(context.now().timestamp()):
            self._endpoints.reverse()
            self.offline = True

    def ask(self, prompt: Prompt, audience: Audience, history: Sequence[Message] = ()) -> Completion:
        audience.begin()
        said, retried = "", False
        while True:
            endpoint = self._endpoints[0]
            if endpoint.is_local and self.offline:
                self._announce(audience)
            fitted = self._fitted(endpoint, prompt, history)
            try:
                reply = self._request(endpoint, window.continued(fitted, said) if said else fitted, audience)
            except OddTool as odd:
                if odd.place >= len(fitted.tools):
                    raise
                log.warning("The server refuses the schema of %s, so it is left out", fitted.tools[odd.place].name)
                _refused_schemas.add((endpoint.url, str(fitted.tools[odd.place].schema)))
            except NoBrain:
                self._record(endpoint, "key refused")
                raise
            except Outage as outage:
                log.warning("No answer from %s (%s)", endpoint.model or "the local brain", type(outage).__name__)
                said = audience.break_off()
                if not (said or retried or isinstance(outage, Silence) or outage.wait_seconds > self._longest_wait()):
                    retried = True
                    time.sleep(outage.wait_seconds)
                    continue
                self._record(endpoint, "offline")
                if len(self._endpoints) == 1:
                    raise (Outage("broken_off") if said else outage) from None
                del self._endpoints[0]
                self._announcement = _ANNOUNCEMENTS.get(type(outage), "gone_local")
            else:
                self._record(endpoint, "ok")
                return replace(reply, content=[text_block(said), *reply.content]) if said else reply

    def _fitted(self, endpoint: Endpoint, prompt: Prompt, history: Sequence[Message]) -> Prompt:
        if _refused_schemas:
            welcome = [tool for tool in prompt.tools if (endpoint.url, str(tool.schema)) not in _refused_schemas]
            prompt = replace(prompt, tools=welcome)
        if self._small and endpoint.has_small_prompt:
            return self._small.fit(prompt, history, endpoint.context_tokens)
        return replace(prompt, messages=window.joined(history, prompt.messages))

    def _longest_wait(self) -> float:
        if self._background:
            return LONGEST_BACKGROUND_WAIT_SECONDS
        return LONGEST_WAIT_WITH_A_SPARE_SECONDS if len(self._endpoints) > 1 else LONGEST_WAIT_SECONDS

    def _request(self, endpoint: Endpoint, prompt: Prompt, listener: Listener) -> Completion:
        context = self._context
        budget = Budget(context.home, context.settings.brain, context.now().date(), background=self._unasked)
        budget.reserve(reserved := estimate(prompt))
        if not endpoint.is_local:
            forgetting.note_cloud_request(context.home, context.now())
        speech = WithoutReasoning(listener)
        meter = _Meter(speech)
        used = None
        try:
            reply = provider_for(endpoint).stream(endpoint, prompt, meter)
            used = reply.tokens
        except BrainError:
            used = None if meter.characters else 0
            raise
        finally:
            budget.add(meter.characters // CHARACTERS_PER_TOKEN if used is None else used - reserved)
        return speech.cleaned(reply)

    def _record(self, endpoint: Endpoint, state: str) -> None:
        if endpoint.is_local:
            return
        self.offline = state == "offline"
        # The background model can be overloaded while the one for conversation is well.
        if not self.offline:
            health.save(self._context.home, health.Health(state))
        elif not self._background:
            known = health.load(self._context.home)
            health.save(self._context.home, replace(known, state=state, failed_at=self._context.now().timestamp()))

    def _announce(self, audience: Audience) -> None:
        known = health.load(self._context.home)
        if not known.announced and audience.announce(self._announcement):
            health.save(self._context.home, replace(known, announced=True))


class _Meter:
    """Counts what a reply has cost so far, for when it ends before the server says."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.characters = 0

    def hear(self, text: str) -> None:
        self.characters += len(text)
        self._listener.hear(text)

    def flush(self) -> None:
        self._listener.flush()


def estimate(prompt: Prompt) -> int:
    """The tokens of a request, roughly."""
    tools = [(tool.name, tool.description, tool.schema) for tool in prompt.tools]
    characters = len(prompt.system) + len(json.dumps([tools, prompt.messages], ensure_ascii=False))
    images = [len(block["source"]["data"]) for block in window.blocks(prompt.messages) if block["type"] == "image"]
    return (characters - sum(images)) // CHARACTERS_PER_TOKEN + len(images) * TOKENS_PER_IMAGE
