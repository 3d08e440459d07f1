"""What is ringing now, and what becomes of a ring that nobody answers."""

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
MOST_SAID = 3


@dataclass
class Rung:
    id: str
    at: AwareDatetime
    kind: TuneName
    label: str
    text: str
    source: str = ""
    count: int = 1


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


def of(timers: Timers, due: list[Timer], now: datetime, language: str) -> list[Rung]:
    """Alarms come first, so that a heap of reminders can't hide one."""
    found = [
        Rung(f"{timer.id}@{timer.due.timestamp():.0f}", now, timer.kind, timer.label, text, timer.source)
        for timer in sorted(due, key=lambda timer: timer.kind != "alarm")
        for text in [timers.announcement(timer, now, language)]
    ]
    if len(rest := found[MOST_LISTED - 1 :]) > 1:
        text = " ".join(rung.text for rung in rest)
        found[MOST_LISTED - 1 :] = [Rung(rest[0].id, now, rest[0].kind, "", text, count=len(rest))]
    return found


def summary(rung: list[Rung], language: str) -> str:
    """Many at once are the first of them and a count."""
    if (count := sum(each.count for each in rung)) <= MOST_SAID - 1:
        return " ".join(each.text for each in rung)
    return languages.say(language, "rings.many", first=rung[0].text, others=count - 1)


def keep_as_missed(home: Home, new: list[Rung]) -> None:
    """From its first moment, until it is answered."""
    for rung in new:
        Missed(home).add(Happening(rung.id, rung.at, rung.text))


def settle(home: Home, ended: list[Rung], *, is_answered: bool) -> None:
    """The first verdict stands, so a ring that could not be heard is told whatever ends it."""
    ids = {rung.id for rung in ended}
    with Missed(home).edit() as happenings:
        for happening in [each for each in happenings if each.id in ids and each.voice == "silent"]:
            if is_answered:
                happenings.remove(happening)
            else:
                happening.voice = "next_exchange"


def untold(home: Home) -> list[Happening]:
    return [happening for happening in Missed(home).read() if happening.voice == "next_exchange"]


def tell(home: Home, happenings: list[Happening], language: str) -> str:
    """The sentence that opens the next reply. They count as said from now on, and stay in `jarvis missed`."""
    for happening in happenings:
        Missed(home).set_voice(happening, "said")
    key = "rings.missed_one" if len(happenings) == 1 else "rings.missed_many"
    return languages.say(language, key, text=happenings[0].text)
