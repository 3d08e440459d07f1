"""The time and the date, in a language that has no folder."""

from jarvis.understanding.actions import Say, Step
from jarvis.understanding.basics import Phrasebook
from jarvis.understanding.known import Known


def _time(known: Known, book: Phrasebook) -> Step:
    from babel.dates import format_time

    return Say(format_time(known.now, "short", locale=book.locale))


def _date(known: Known, book: Phrasebook) -> Step:
    from babel.dates import format_date

    return Say(format_date(known.now, "full", locale=book.locale))


INTENTS = {"HassGetCurrentTime": _time, "HassGetCurrentDate": _date}
