"""What is ringing now, and what becomes of a ring that nobody answers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import AwareDatetime

from jarvis import languages
from jarvis.core.home import Home
from jarvis.core.messages import TuneName
from jarvis.memory.ledger import Ledger
from jarvis.memory.missed import Happening, Missed
from jarvis.skills.timers.store import Timer, Timers

MOST_LISTED = 20
"""Of many that are due at once, the rest share one entry."""


@dataclass
class Rung:
    id: str
    at: AwareDatetime
    kind: TuneName
    label: str
    text: str
    source: str = ""
    count: int = 1
    late_seconds: int = 0
    sound: str = ""
    language: str = ""


class Ringing(Ledger[Rung]):
    """The daemon rings on after a restart for what is here, and stops when it finds that a tool has emptied it."""

    def __init__(self, home: Home) -> None:
        super().__init__(home.state / "ringing.json", list[Rung])

    def add(self, new: list[Rung]) -> None:
        with self.edit() as ringing:
            ringing += [rung for rung in new if all(rung.id != known.id for known in ringing)]

    def remove(self, ended: list[Rung]) -> None:
        ids = {rung.id for rung in ended}
        with self.edit() as ringing:
            ringing[:] = [rung for rung in ringing if rung.id not in ids]

    def answer(self) -> None:
        if self.read():
            self.remove(self.read())


def of(timers: Timers, due: Sequence[Timer], now: datetime, spoken: Sequence[str]) -> list[Rung]:
    """Alarms come first, so that a heap of reminders can't hide one."""
    found = [_rung(timers, timer, now, spoken) for timer in sorted(due, key=lambda timer: timer.kind != "alarm")]
    if len(rest := found[MOST_LISTED - 1 :]) > 1:
        text, late_seconds = " ".join(rung.text for rung in rest), min(rung.late_seconds for rung in rest)
        found[MOST_LISTED - 1 :] = [Rung(rest[0].id, now, rest[0].kind, "", text, "", len(rest), late_seconds)]
    return found


def _rung(timers: Timers, timer: Timer, now: datetime, spoken: Sequence[str]) -> Rung:
    language = timer.language if timer.language in spoken else spoken[0]
    name, late_seconds = f"{timer.id}@{timer.due.timestamp():.0f}", round(timer.seconds_late(now))
    text = timers.announcement(timer, now, language)
    return Rung(
        name,
        now,
        timer.kind,
        timer.label,
        text,
        timer.source,
        late_seconds=late_seconds,
        sound=timer.sound,
        language=language,
    )


def keep_as_missed(home: Home, new: list[Rung]) -> None:
    """From its first moment, until it is answered."""
    for rung in new:
        Missed(home).add(Happening(rung.id, rung.at, rung.text))


def tell_later(home: Home, ids: Collection[str]) -> None:
    with Missed(home).edit() as happenings:
        for happening in happenings:
            if happening.id in ids and happening.voice == "silent":
                happening.voice = "next_exchange"


def count_as_answered(home: Home, ids: Collection[str]) -> None:
    with Missed(home).edit() as happenings:
        happenings[:] = [happening for happening in happenings if happening.id not in ids]


def strike_off(home: Home, timer_ids: Collection[str]) -> None:
    """These were snoozed, so the last ring of each was not missed, said or not."""
    last = {happening.id.rpartition("@")[0]: happening.id for happening in Missed(home).read()}
    count_as_answered(home, [last[name] for name in timer_ids if name in last])


def untold(home: Home) -> list[Happening]:
    return [happening for happening in Missed(home).read() if happening.voice == "next_exchange"]


def tell(home: Home, happenings: list[Happening], language: str) -> str:
    """The sentence that opens the next reply. They count as said from now on, and stay in `jarvis missed`."""
    for happening in happenings:
        Missed(home).set_voice(happening, "said")
    key = "rings.missed_one" if len(happenings) == 1 else "rings.missed_many"
    return languages.say(language, key, text=happenings[0].text)
