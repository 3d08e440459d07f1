"""Timers, in a language that has no folder."""

from collections.abc import Iterable

from jarvis.skills.timers import tools
from jarvis.skills.timers.results import TimersChanged, TimersListed, TimersSet
from jarvis.skills.timers.timer import Timer
from jarvis.understanding.actions import Known, Step, call
from jarvis.understanding.basics import Phrasebook


def _start(
    known: Known, book: Phrasebook, hours: float = 0, minutes: float = 0, seconds: float = 0, name: str = ""
) -> Step | None:
    def reply(result: TimersSet) -> str:
        said = book.reply(name=name, hours=int(hours), minutes=int(minutes), seconds=int(seconds))
        tells_the_length = any(map(str.isdigit, said))
        return said if tells_the_length else f"{said.rstrip('.。')}: {_left(result.timers, known, book)}".lstrip(": ")

    total = round(3600 * hours + 60 * minutes + seconds)
    return book.after(call(tools.set_timer, seconds=total, label=name.strip()), reply) if total else None


def _status(known: Known, book: Phrasebook, name: str = "") -> Step:
    def reply(result: TimersListed) -> str:
        return _left(result.found.timers, known, book) or book.error("timer_not_found")

    return book.after(call(tools.list_timers, which=f"{name} timer".strip()), reply)


def _cancel(
    _: Known, book: Phrasebook, name: str = "", start_hours: int = 0, start_minutes: int = 0, start_seconds: int = 0
) -> Step:
    seconds = round(3600 * start_hours + 60 * start_minutes + start_seconds)
    return _cancelling(book, f"{name} {f'{seconds} seconds' if seconds else ''} timer".strip())


def _cancelling(book: Phrasebook, which: str) -> Step:
    def reply(result: TimersChanged) -> str:
        return book.reply(canceled=len(result.changes)) if result.changes else book.error("timer_not_found")

    return book.after(call(tools.cancel_timer, which=which), reply, "timer_not_found")


def _left(timers: Iterable[Timer], known: Known, book: Phrasebook) -> str:
    return "; ".join(f"{each.label} {book.duration(each.seconds_left(known.now))}".strip() for each in timers)


INTENTS = {
    "HassStartTimer": _start,
    "HassTimerStatus": _status,
    "HassCancelTimer": _cancel,
    "HassCancelAllTimers": lambda _, book: _cancelling(book, "all timers"),
}
