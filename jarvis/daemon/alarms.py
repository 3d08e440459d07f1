"""Finding what is due, and seeing that no ring is lost. The wall clock is read afresh each second, so sleep and clock
changes lose none. The exchange does the ringing."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial

from jarvis.audio.alarm_volume import AlarmVolume
from jarvis.core.client import Event
from jarvis.core.errors import JarvisError, explain
from jarvis.core.messages import TUNES
from jarvis.daemon.conditions import Conditions
from jarvis.daemon.hub import Hub
from jarvis.daemon.inbox import Inbox
from jarvis.daemon.live_settings import LiveSettings, stamp
from jarvis.daemon.other_audio import OtherAudio
from jarvis.desktop.notify import notify
from jarvis.exchange.inputs import RingAnswered, RingDue
from jarvis.exchange.ringing import LONGEST_SECONDS
from jarvis.skills.timers import rings
from jarvis.skills.timers.rings import Ringing, Rung
from jarvis.skills.timers.store import Timer, Timers


class Alarms:
    def __init__(
        self,
        live: LiveSettings,
        conditions: Conditions,
        others: OtherAudio,
        inbox: Inbox,
        hub: Hub,
        now: Callable[[], datetime],
    ) -> None:
        self._live, self._conditions, self._others = live, conditions, others
        self._inbox, self._hub, self._now = inbox, hub, now
        self._timers, self._record = Timers(live.home), Ringing(live.home)
        self._volume = AlarmVolume(live.home.state)
        self._volume_lock = asyncio.Lock()
        self._tasks: set[asyncio.Task[object]] = set()
        self._stamp: object = None
        self._next_due: datetime | None = None
        self._unwritten: deque[Callable[[], object]] = deque()
        """A full disk must not silence a ring, so what can't be written waits here."""
        self._taken: set[Timer] = set()
        """Rung, though their file may not say so yet."""
        self._has_started = False
        self._ringing: list[Rung] = []

    def ringing(self) -> list[Event]:
        return [{key: value for key, value in vars(rung).items() if key != "at"} for rung in self._ringing]

    def tend(self) -> None:
        with self._reporting():
            if not self._has_started:
                self._has_started = True
                self._resume(self._record.read())
            if (found := stamp(self._timers.path)) != self._stamp:
                self._stamp, self._next_due = found, self._timers.next_due()
            if self._next_due and self._next_due <= (now := self._now()):
                self._begin([timer for timer in self._timers.due(now) if timer not in self._taken], now)
        self._write()
        with self._reporting():
            if self._ringing and not self._unwritten and not self._record.read():
                self._inbox.put(RingAnswered())

    def sounded(self) -> None:
        with suppress(JarvisError, OSError):
            self._timers.still_ringing(self._now())

    def snooze(self, seconds: int | None) -> None:
        if not self._timers.snooze(seconds, self._now()):
            raise JarvisError("Nothing has rung lately, so there is nothing to snooze.")

    def dismiss_the_rest(self) -> None:
        """What is shown as ringing, though the exchange has not been told of it yet."""
        if self._ringing:
            self.ended(tuple(rung.id for rung in self._ringing), is_answered=True)

    def ended(self, ids: tuple[str, ...], is_answered: bool) -> None:
        ended = [rung for rung in self._ringing if rung.id in ids]
        self._ringing = [rung for rung in self._ringing if rung.id not in ids]
        self._hub.publish("ringing", ringing=self.ringing())
        self._file_away(ended, is_answered)
        if not self._ringing:
            self._spawn(self._set_volume(self._volume.restore))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._ringing:
            await self._set_volume(self._volume.restore)

    def _resume(self, left: list[Rung]) -> None:
        """What rang when the last daemon ended rings on, unless its time is up."""
        self._spawn(self._set_volume(self._volume.restore))
        since = self._now() - timedelta(seconds=LONGEST_SECONDS)
        self._file_away([rung for rung in left if rung.at < since], is_answered=False)
        self._ring([rung for rung in left if rung.at >= since])

    def _begin(self, due: list[Timer], now: datetime) -> None:
        if due:
            new = rings.of(self._timers, due, now, self._live.soul.language)
            self._taken.update(due)
            self._unwritten += [
                partial(self._record.add, new),
                partial(rings.keep_as_missed, self._live.home, new),
                partial(self._timers.rung_all, due, now),
            ]
            self._ring(new)

    def _ring(self, new: list[Rung]) -> None:
        known = {rung.id for rung in self._ringing}
        if new := [rung for rung in new if rung.id not in known]:
            self._ringing += new
            self._hub.publish("ringing", ringing=self.ringing())
            self._spawn(self._hand_over(new))

    async def _hand_over(self, new: list[Rung]) -> None:
        await self._others.look()
        if not (new := [rung for rung in new if rung in self._ringing]):
            return
        language, speaker = self._live.soul.language, self._live.settings.audio.speaker
        can_sound = not self._conditions.policy().must_keep_quiet
        if can_sound and any(rung.kind == "alarm" for rung in new):
            await self._set_volume(partial(self._volume.turn_up, speaker))
        if not can_sound or await asyncio.to_thread(self._volume.is_too_quiet, speaker):
            self._hub.publish("notice", text=rings.summary(new, language))
            self._unwritten.append(partial(rings.settle, self._live.home, new, is_answered=False))
            self._write()
        if ringing := self._ringing:
            tune = max((rung.kind for rung in ringing), key=TUNES.index)
            self._inbox.put(RingDue(tuple(rung.id for rung in ringing), rings.summary(ringing, language), tune))

    def _file_away(self, ended: list[Rung], is_answered: bool) -> None:
        if not ended:
            return
        if not is_answered:
            text = rings.summary(ended, self._live.soul.language)
            self._spawn(asyncio.to_thread(notify, "Jarvis", text, until_dismissed=True))
        self._unwritten.append(partial(rings.settle, self._live.home, ended, is_answered=is_answered))
        self._unwritten.append(partial(self._record.remove, ended))
        self._write()

    def _write(self) -> None:
        with self._reporting():
            while self._unwritten:
                self._unwritten[0]()
                self._unwritten.popleft()
            self._taken.clear()

    async def _set_volume(self, change: Callable[[], None]) -> None:
        async with self._volume_lock:
            with suppress(JarvisError, OSError):
                await asyncio.to_thread(change)

    def _spawn(self, work: Coroutine[object, None, object]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (JarvisError, OSError) as error:
            self._hub.notice(explain(error) if isinstance(error, OSError) else str(error))
