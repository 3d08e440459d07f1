"""The CPU time of questions to ten years of a Google calendar, and to ten times that: `python -m bench.calendars`."""

import argparse
import random
import statistics
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from bench.growth import LARGEST_RATIO
from jarvis import settings
from jarvis.core.home import Home
from jarvis.testing.household import Household

TARGET_SECONDS = 0.3
EVENTS_A_YEAR = 500
ROUNDS = 5
NOW = datetime(2027, 3, 1, 12, tzinfo=ZoneInfo("Europe/Paris"))
QUESTIONS = {
    "What's on tomorrow?": '"Dentist" at',
    "When is my dentist appointment?": 'Next is "Dentist"',
    "When is my zebra appointment?": "I find no event called",
}
RULES = ("WEEKLY", "WEEKLY;INTERVAL=2", "DAILY", "MONTHLY", "YEARLY")


def event(uid: str, title: str, start: datetime, *lines: str) -> str:
    times = (
        f"{name};TZID=Europe/Paris:{at:%Y%m%dT%H%M%S}"
        for name, at in {"DTSTART": start, "DTEND": start + timedelta(hours=1)}.items()
    )
    stamps = (f"{name}:20270101T000000Z" for name in ("DTSTAMP", "CREATED", "LAST-MODIFIED"))
    usual = (
        f"DESCRIPTION:{'Some notes. ' * 5}\r\n {'More notes. ' * 5}",
        "SEQUENCE:0",
        "STATUS:CONFIRMED",
        "TRANSP:OPAQUE",
    )
    return "\r\n".join(
        ["BEGIN:VEVENT", *times, *lines, *stamps, f"UID:{uid}@google.com", *usual, f"SUMMARY:{title}", "END:VEVENT", ""]
    )


def calendar(years: int, times_as_full: int) -> str:
    """One event in 20 is a series with an occurrence moved, and one series in 5 has no end."""
    chance, events = random.Random(0), [event("dentist", "Dentist", NOW + timedelta(1))]
    for number in range(years * EVENTS_A_YEAR * times_as_full):
        uid, title = f"{number:026}", f"Meeting about subject {number}"
        start = (NOW + timedelta(chance.randrange(-365 * years, 60))).replace(hour=chance.randrange(14, 20))
        if number % 20:
            events.append(event(uid, title, start))
            continue
        end = f";UNTIL={start + timedelta(180):%Y%m%dT%H%M%SZ}" if number % 100 else ""
        events.append(event(uid, title, start, f"RRULE:FREQ={chance.choice(RULES)}{end}"))
        events.append(
            event(uid, title, start + timedelta(hours=1), f"RECURRENCE-ID;TZID=Europe/Paris:{start:%Y%m%dT%H%M%S}")
        )
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nX-WR-TIMEZONE:Europe/Paris\r\n{''.join(events)}END:VCALENDAR\r\n"


def measure(years: int, times_as_full: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "google.ics").write_text(calendar(years, times_as_full))
        house = Household(Home.under(Path(folder), Home.find().models))
        house.now = NOW
        settings.save_all(house.home, "calendars", {"google": {"source": str(path)}})
        house.say("What time is it?")

        def seconds(question: str) -> float:
            began, answer = time.process_time(), house.say(question)
            assert QUESTIONS[question] in (answer or ""), answer
            return time.process_time() - began

        print(f"{path.stat().st_size / 1e6:.1f} MB, the first question: {seconds(next(iter(QUESTIONS))):.2f} s")
        medians = [statistics.median(seconds(question) for _ in range(ROUNDS)) for question in QUESTIONS]
    print(*(f"  {median:.3f} s  {question}" for question, median in zip(QUESTIONS, medians, strict=True)), sep="\n")
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=10)
    years = parser.parse_args().years
    usual, tenfold = measure(years, 1), measure(years, 10)
    ratio = max(large / small for small, large in zip(usual, tenfold, strict=True))
    print(f"Slowest: {max(usual):.3f} s (target {TARGET_SECONDS}). Growth: {ratio:.1f} times (target {LARGEST_RATIO}).")
    sys.exit(max(usual) > TARGET_SECONDS or ratio > LARGEST_RATIO)


if __name__ == "__main__":
    main()
