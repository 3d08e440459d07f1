"""Takes the exchange's inputs one at a time, and performs the effects of each step. It decides nothing."""

import asyncio
import logging
import secrets
from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from fsm.machine import Refused
from jarvis.core.errors import JarvisError, explain
from jarvis.core.messages import Cue
from jarvis.daemon.services import Services
from jarvis.exchange import effects, inputs
from jarvis.exchange.draft import TURN_IDS, Stepped
from jarvis.exchange.state import Exchange
from jarvis.exchange.step import step

log = logging.getLogger(__name__)

_BEGINS_A_TURN = inputs.Wake | inputs.Press | inputs.Dictate | inputs.Queued


class Runner:
    def __init__(self, services: Services) -> None:
        self._services, self._loop = services, asyncio.get_running_loop()
        self.now = services.live.parts.now
        self._timer: asyncio.TimerHandle | None = None
        self._clearing: asyncio.Task[None] | None = None
        self.exchange = Exchange.starting(services.files.current.epoch, secrets.randbelow(TURN_IDS), self.now())

    async def run(self) -> None:
        while True:
            await self._services.inbox.wait()
            self._empty_the_inbox()

    def send(self, happening: inputs.Input) -> None:
        """Returns when it has been dealt with."""
        self._services.inbox.put(happening)
        self._empty_the_inbox()

    def _empty_the_inbox(self) -> None:
        while happening := self._services.inbox.take():
            try:
                self.exchange, to_do = self._step(happening)
            except Refused as refusal:
                log.error("REFUSED %s", refusal)
                continue
            except Exception as error:
                self._report_bug(error, happening)
                continue
            for effect in to_do:
                try:
                    self._perform(effect)
                except Exception as error:  # The rest must still be done: a `done`, or a change of state.
                    self._report_bug(error, happening)

    def _report_bug(self, error: Exception, happening: inputs.Input) -> None:
        log.error("unexpected error", exc_info=error)
        if self.exchange.phase.word not in ("idle", "cancelling") and not isinstance(happening, inputs.Fault):
            reason = str(error) if isinstance(error, JarvisError) else "Something went wrong: see the log."
            self._services.inbox.put(inputs.Fault(reason))

    def _step(self, happening: inputs.Input) -> Stepped:
        services = self._services
        if isinstance(happening, _BEGINS_A_TURN):
            services.live.refresh()
        elif isinstance(happening, inputs.PolicyChanged):
            services.conditions.publish_changes()
        policy, now = services.conditions.policy(), self.now()
        stepped = step(self.exchange, happening, policy, now)
        try:
            for effect in stepped.effects:
                if isinstance(effect, effects.Store) and effect.is_required:
                    services.writer.store(effect.turn, effect.event)
        except (OSError, JarvisError) as error:
            problem = explain(error) if isinstance(error, OSError) else str(error)
            return step(self.exchange, happening, replace(policy, store_problem=problem), now)
        return stepped

    def _perform(self, effect: effects.Effect) -> None:
        services = self._services
        match effect:
            case effects.Tell(stage, envelope):
                services.pool.tell(stage, envelope)
            case effects.Give(stage, envelope, is_hint):
                services.pool.give(stage, envelope, is_hint)
            case effects.KillBusy():
                services.pool.kill_busy()
                services.typist.stop()
                services.jobs.kill(services.jobs.of_kind("dream"))
            case effects.Changed():
                self._change_state(effect)
            case effects.Store(turn, event, is_required):
                if not is_required:
                    with suppress(OSError, JarvisError):
                        services.writer.store(turn, event)
            case effects.Publish(turn, event, client, is_public):
                send = services.hub.publish if is_public else services.hub.event
                services.hub.answer(client, send(event.type, turn=turn, **vars(event)))
            case effects.Reject(client, reason):
                services.hub.answer(client, {"type": "error", "message": reason})
            case effects.Notify(text):
                services.hub.notice(text)
            case effects.ShowPartial(text):
                services.hub.publish("partial", text=text)
            case Cue():
                services.audio.cue(effect)
            case effects.Answered():
                self._note_answer(effect)
            case _ if isinstance(effect, effects.OfRings):
                services.alarms.perform(effect)
            case effects.BeginTyping(epoch):
                services.typist.begin(epoch)
            case effects.Type(keys):
                services.typist.type(keys)
            case effects.SetTimer(at):
                if self._timer:
                    self._timer.cancel()
                self._timer = self._loop.call_later(at - self.now(), services.inbox.put, inputs.TimeUp())
            case _:
                assert_never(effect)

    def _change_state(self, change: effects.Changed) -> None:
        services = self._services
        services.files.write(change.state, change.epoch)
        services.hub.epoch = change.epoch
        services.hub.publish("state", state=change.state, event=change.event)
        services.audio.follow(change.state)
        services.others.follow(change.state)
        if change.state == "idle":
            services.typist.stop()
        if change.event == "cancel":
            self._clearing = self._loop.create_task(self._report_cleared(change.epoch))

    async def _report_cleared(self, epoch: int) -> None:
        await self._services.pool.cleared()
        self._services.inbox.put(inputs.Cleared(epoch))

    def _note_answer(self, answered: effects.Answered) -> None:
        services, answer = self._services, answered.answer
        if answer.notice:
            services.hub.notice(answer.notice)
        if answer.offline is not None:
            services.conditions.is_offline = answer.offline
            services.inbox.put(inputs.PolicyChanged())
        if not answer.reflex and (conversation := services.writer.conversation_of(answered.turn)):
            services.chores.unmined.add(conversation)
        if answered.timings:
            services.conditions.timings = dict(answered.timings)
            services.hub.publish("timings", timings=services.conditions.timings)
