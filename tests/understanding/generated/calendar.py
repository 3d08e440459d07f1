"""Adding, moving and cancelling events. What is stored is what the calls so far would ask the server for."""

from functools import cache

from jarvis import settings
from tests.services.calendars import ics
from tests.services.fakes import Canned

LANGUAGES = ("en", "fr", "de")
SENTENCES = {
    "en": {
        "title": ("dentist", "physio", "budget"),
        "day": ("tomorrow", "Friday", "next Tuesday", "Saturday"),
        "hour": ("", " at 3 pm", " at 9:30", " at noon"),
        "add_event": ("add {title} to my calendar {when}", "put {title} in my diary {when}"),
        "move_event": ("move my {title} appointment to {when}", "reschedule the {title} meeting to {when}"),
        "cancel_event": ("cancel my {title} appointment {when}", "take {title} off my calendar {when}"),
        "repair": (", no, {}", ", no wait, {}", ", I mean {}"),
        "never": (
            "don't cancel my {title} appointment {when}",
            "I moved my {title} appointment to {when}",
            "did I add {title} to my calendar {when}",
            "cancel all my meetings {when} except the {title}",
            "add {title} to my calendar every week",
        ),
    },
    "fr": {
        "title": ("dentiste", "kine", "notaire"),
        "day": ("demain", "vendredi", "mardi prochain", "samedi"),
        "hour": ("", " à 15 heures", " à midi"),
        "add_event": ("ajoute {title} à mon agenda {when}",),
        "move_event": ("déplace mon rendez-vous chez le {title} à {when}",),
        "cancel_event": ("annule mon rendez-vous chez le {title} {when}",),
        "repair": (", non, {}", ", pardon, {}"),
        "never": ("n'annule pas mon rendez-vous chez le {title} {when}", "j'ai ajouté {title} à mon agenda {when}"),
    },
    "de": {
        "title": ("zahnarzt", "physio", "friseur"),
        "day": ("morgen", "Freitag", "nächsten Dienstag", "Samstag"),
        "hour": ("", " um 15 Uhr", " um halb zehn"),
        "add_event": ("trag {title} {when} in meinen Kalender ein", "schreib {when} {title} in den Kalender"),
        "move_event": ("verschiebe meinen {title}termin auf {when}", "verleg den Termin beim {title} auf {when}"),
        "cancel_event": ("sag meinen {title}termin {when} ab", "lösche {title} {when} aus meinem Kalender"),
        "repair": (", nein, {}", ", ich meine {}"),
        "never": (
            "sag meinen {title}termin {when} nicht ab",
            "ich habe den {title}termin auf {when} verschoben",
            "habe ich {title} {when} in den Kalender eingetragen",
            "trag {title} jede Woche in meinen Kalender ein",
        ),
    },
}
TIME_OF = {"add_event": "when", "move_event": "to", "cancel_event": "day"}


@cache
def server():
    return Canned(body=ics().encode()).__enter__()


def prepare(house, rng):
    settings.save_all(house.home, "calendars", {"personal": {"source": server().url}})
    house.events, house.calls_seen = (), None


def stored(house):
    if house.calls is not house.calls_seen:
        house.calls_seen = house.calls
        for name, given in house.calls:
            if name in TIME_OF:
                rest = {key: value for key, value in given.items() if key not in ("title", TIME_OF[name])}
                house.events += ((name, given.get("title", "").lower(), given.get(TIME_OF[name]), rest),)
    return house.events


def dialogue(house, rng):
    words = SENTENCES[house.language]
    title, hour, tool = rng.choice(words["title"]), rng.choice(words["hour"]), rng.choice([*TIME_OF])
    day, other_day = rng.sample(words["day"], 2)

    def say(kind):
        return rng.choice(words[kind]).format(title=title, when=day + hour)

    def done(when):
        return (*house.events, (tool, title, when, {}))

    return rng.choice(
        [
            *[[(say(tool), done(day + hour))]] * 3,
            [(say(tool) + rng.choice(words["repair"]).format(other_day), done(other_day + hour))],
            [(say("never"), house.events)],
        ]
    )
