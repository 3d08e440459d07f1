"""Finds what is due for the exchange, and records what the exchange makes of it.

The wall clock is read afresh each second, so sleep and clock changes lose no ring.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial

from jarvis.audio.alarm_volume import AlarmVolume
from jarvis.core.client import Event
from jarvis.core.errors import JarvisError, explain
from jarvis.daemon.hub import Hub
from jarvis.daemon.inbox import Inbox
from jarvis.daemon.jobs import Job, Jobs
from jarvis.daemon.live_settings import LiveSettings, stamp
from jarvis.daemon.other_audio import OtherAudio
from jarvis.desktop.notify import notify
from jarvis.exchange import effects
from jarvis.exchange.inputs import Due, RingsDue, RingsReady, RingsStopped
from jarvis.skills.timers import rings
from jarvis.skills.timers.rings import Ringing, Rung
from jarvis.skills.timers.store import Timer, Timers

OWN_SOUND_PATIENCE_SECONDS = 5


class Alarms:
    def __init__(
        self, live: LiveSettings, others: OtherAudio, jobs: Jobs, inbox: Inbox, hub: Hub, now: Callable[[], datetime]
    ) -> None:
        self._live, self._others, self._inbox, self._hub, self._now = live, others, inbox, hub, now
        self._jobs = jobs
        self._played: dict[str, Job] = {}
        """By a ring's id, the job that plays in place of its tune."""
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
        self._handed_over: dict[str, Rung] = {}
        self._ringing: list[Rung] = []

    def ringing(self) -> list[Event]:
        shown = ("id", "kind", "label", "text", "source", "count")
        return [{name: getattr(rung, name) for name in shown} for rung in self._ringing]

    def tend(self) -> None:
        with self._reporting():
            if not self._has_started:
                self._has_started = True
                self._spawn(self._set_volume(self._volume.restore))
                self._hand_over(self._record.read(), self._now())  # What rang when the last daemon ended.
            now = self._now()
            if (found := (stamp(self._timers.path), now.tzinfo)) != self._stamp:
                self._stamp, self._next_due = found, self._timers.next_due(now)
                self._unwritten.append(partial(self._timers.follow_zone, now))
            if self._next_due and self._next_due <= now:
                self._take([timer for timer in self._timers.due(now) if timer not in self._taken], now)
        self._write()
        with self._reporting():
            if self._ringing and not self._unwritten:
                recorded = {rung.id for rung in self._record.read()}
                if struck := tuple(rung.id for rung in self._ringing if rung.id not in recorded):
                    self._inbox.put(RingsStopped(struck))
        self._tend_played()
        if self._ringing and self._others.company.in_call and not self._tasks:
            self._spawn(self._others.look())  # While he is idle, nothing else would see the call end.

    def snooze(self, seconds: int | None) -> None:
        if not self._timers.snooze(seconds, self._now()):
            raise JarvisError("Nothing has rung lately, so there is nothing to snooze.")

    def dismissal(self) -> RingsStopped:
        """By a client, which has been told of all that rings."""
        return RingsStopped(tuple(self._handed_over), were_shown=True)

    def perform(self, effect: effects.OfRings) -> None:
        match effect:
            case effects.RingsBegan(ids, turns_up):
                self._publish([*self._ringing, *(self._handed_over[name] for name in ids)])
                self._spawn(self._prepare(ids, turns_up))
            case effects.RingSounds():
                with suppress(JarvisError, OSError):
                    self._timers.still_ringing(self._now())
            case effects.RingsShown(ids, text):
                self._hub.publish("notice", text=text)
                self._write(partial(rings.tell_later, self._live.home, ids))
            case effects.RingsAnswered(ids):
                self._jobs.end([job for job in self._jobs.playing() if job in map(self._played.get, ids)])
                self._end(ids, partial(rings.count_as_answered, self._live.home, ids))
            case effects.RingsMissed(ids, text):
                self._spawn(asyncio.to_thread(notify, "Jarvis", text, until_dismissed=True))
                self._end(ids, partial(rings.tell_later, self._live.home, ids))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._ringing:
            await self._set_volume(self._volume.restore)

    def _take(self, due: list[Timer], now: datetime) -> None:
        if due:
            new = rings.of(self._timers, due, now, self._live.soul.languages)
            self._taken.update(due)
            self._unwritten += [
                partial(self._record.add, new),
                partial(rings.keep_as_missed, self._live.home, new),
                partial(self._timers.rung_all, due, now, joining=bool(self._handed_over)),
            ]
            self._hand_over(new, now)

    def _hand_over(self, rung: Sequence[Rung], now: datetime) -> None:
        if new := {each.id: each for each in rung if each.id not in self._handed_over}:
            self._handed_over |= new
            self._inbox.put(RingsDue(tuple(_due(each, now) for each in new.values())))

    async def _prepare(self, ids: tuple[str, ...], turns_up: bool) -> None:
        speaker = self._live.settings.audio.speaker
        await self._others.look()
        if turns_up and any(name in self._handed_over for name in ids):
            await self._set_volume(partial(self._volume.turn_up, speaker))
        is_too_quiet = await asyncio.to_thread(self._volume.is_too_quiet, speaker)
        wanted = [rung for rung in self._ringing if rung.id in ids and rung.sound and not is_too_quiet]
        played = (wanted[0].id,) if wanted and await self._play(wanted[0]) else ()
        self._inbox.put(RingsReady(ids, is_too_quiet, played))

    async def _play(self, rung: Rung) -> bool:
        """Whether a skill has the alarm's own sound playing in time."""
        before = self._jobs.playing()
        starter = self._jobs.running[self._jobs.start("alarm_sound", "an alarm's sound", {"sound": rung.sound})]
        with suppress(TimeoutError):
            await asyncio.wait_for(starter.has_ended.wait(), OWN_SOUND_PATIENCE_SECONDS)
        started = [job for job in self._jobs.playing() if job not in before]
        if not (starter.result and started and rung in self._ringing):
            self._jobs.end(started if starter.has_ended.is_set() else [starter, *started])
            return False
        self._played[rung.id] = started[0]
        await self._others.restore()
        return True

    def _tend_played(self) -> None:
        if ended := tuple(name for name, job in self._played.items() if job.has_ended.is_set()):
            self._inbox.put(RingsReady(ended))
        self._played = {name: job for name, job in self._played.items() if name in self._handed_over.keys() - ended}
        if self._played:
            self.perform(effects.RingSounds())

    def _end(self, ids: tuple[str, ...], settle: Callable[[], None]) -> None:
        ended = [self._handed_over.pop(name) for name in ids]
        self._write(settle, partial(self._record.remove, ended))
        self._publish([rung for rung in self._ringing if rung.id not in ids])
        if not self._ringing:
            self._spawn(self._set_volume(self._volume.restore))

    def _publish(self, ringing: list[Rung]) -> None:
        self._ringing = ringing
        self._hub.publish("ringing", ringing=self.ringing())

    def _write(self, *more: Callable[[], object]) -> None:
        self._unwritten += more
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


def _due(rung: Rung, now: datetime) -> Due:
    rung_seconds = max(now.timestamp() - rung.at.timestamp(), 0)
    return Due(rung.id, rung.kind, rung.text, rung.count, rung.late_seconds, rung_seconds, rung.language)
