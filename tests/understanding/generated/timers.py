"""Timers, alarms and reminders. What is stored is every ring of the next 40 days, and the length of each timer."""

import re
from datetime import datetime, time, timedelta
from itertools import takewhile

from jarvis.skills.timers.store import Timers
from jarvis.times import Schedule

LANGUAGES = ("en", "fr", "de")
DAYS_SEEN = 40
WEEKDAYS = {
    "en": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "fr": ("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"),
    "de": ("Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag", "Sonntag"),
}
TASKS = {
    "en": ("call Sam", "feed the cat", "book a table for 4", "put the bins out", "check the oven"),
    "fr": ("sortir le chien", "payer le loyer", "nourrir le chat", "fermer les volets", "vider le four"),
    "de": ("Oma anrufen", "Miete zahlen", "Blumen gießen", "Müll rausbringen", "alle Fenster schließen"),
}
NAMES = {"en": ("pasta", "sauce", "laundry"), "fr": ("pâtes", "légumes", "carottes"), "de": ("Nudel", "Eier", "Pizza")}
SAY = {
    "en": {
        "timer": ("set a timer for {n} minutes", "{n} minute timer", "start a timer for about {n} minutes"),
        "named": ("set a {name} timer for {n} minutes", "set a timer for {n} minutes for the {name}"),
        "repair_n": (", no, {n} minutes", ", no wait, {n}", ", I mean {n} minutes"),
        "correct_n": ("make that {n}", "no, {n} minutes", "sorry, {n}"),
        "add": ("add {n} minutes to the rice timer", "give the rice another {n} minutes"),
        "restart": ("change the rice timer to {n} minutes",),
        "stop": ("cancel the rice timer", "stop the rice timer"),
        "alarm": ("set an alarm for {at} {day}", "wake me {day} at {at}", "{day} wake me up at {at}"),
        "series": ("set an alarm for {at} {repeat}", "wake me up {repeat} at {at}"),
        "remind": (
            "remind me to {task} {day} at {at}",
            "remind me {day} at {at} to {task}",
            "remind me {day} to {task} at {at}",
        ),
        "remind_series": ("remind me to {task} {repeat} at {at}", "remind me {repeat} at {at} to {task}"),
        "and_remind": (" and to {task} at {at}",),
        "remind_when": ("remind me to {task}",),
        "remind_day": ("remind me to {task} {day}",),
        "at": ("at {at}", "{at}"),
        "day": ("{day}",),
        "repair_at": (", no, {at}", ", sorry, at {at}"),
        "correct_at": ("make that {at}", "no, {at}", "actually {at}"),
        "skip": (
            "skip {own} alarm",
            "cancel {own} alarm",
            "turn off my alarm {day}",
            "no alarm {day}",
            "don't wake me {day}",
        ),
        "move": ("move {own} alarm to {at}", "change my alarm {day} to {at}", "make {own} alarm {at}"),
        "skip_pills": ("cancel {own} pill reminder", "skip my reminder to take my pills {day}"),
        "cancel": ("cancel my alarm", "delete the alarm"),
        "retime": ("move my alarm to {at}", "change the alarm to {at}"),
        "once": ("just this once", "only the next one"),
        "always": ("every time", "all of them", "for good"),
        "cancel_series": ("cancel my weekday alarm", "delete my alarm for good", "cancel all my alarms"),
        "pause": ("pause my alarms until {date}", "turn off my alarms until {date}"),
        "undo": ("undo that", "put it back"),
        "never": (
            "don't set a timer for {n} minutes",
            "I set an alarm for {at}",
            "don't cancel my alarm",
            "did I cancel {own} alarm",
            "cancel all my alarms except {own}",
            "remind me to {task} at {at} or at noon",
            "I skipped {own} alarm",
            "set an alarm for {at} if it rains",
            "do I have an alarm {day}",
            "why did you cancel the rice timer",
            "set an alarm for {at} yesterday",
            "remind me to {task} {n} minutes before the match at {at}",
        ),
    },
    "fr": {
        "timer": ("mets un minuteur de {n} minutes", "minuteur {n} minutes", "lance un minuteur d'environ {n} minutes"),
        "named": ("mets un minuteur de {n} minutes pour les {name}", "lance un minuteur {name} de {n} minutes"),
        "repair_n": (", non, {n} minutes", ", pardon, {n}"),
        "correct_n": ("non, {n} minutes", "plutôt {n}"),
        "add": ("ajoute {n} minutes au minuteur du riz", "ajoute {n} minutes pour le riz"),
        "restart": ("change le minuteur du riz à {n} minutes",),
        "stop": ("annule le minuteur du riz", "arrête le minuteur pour le riz"),
        "alarm": ("mets une alarme {day} à {at}", "réveille-moi à {at} {day}", "{day} réveille-moi à {at}"),
        "series": ("mets un réveil à {at} {repeat}", "réveille-moi {repeat} à {at}"),
        "remind": (
            "rappelle-moi de {task} {day} à {at}",
            "rappelle-moi {day} à {at} de {task}",
            "fais-moi penser à {task} {day} à {at}",
        ),
        "remind_series": ("rappelle-moi de {task} {repeat} à {at}", "rappelle-moi {repeat} à {at} de {task}"),
        "and_remind": (" et de {task} à {at}",),
        "remind_when": ("rappelle-moi de {task}",),
        "remind_day": ("rappelle-moi de {task} {day}",),
        "at": ("à {at}", "{at}"),
        "day": ("{day}",),
        "repair_at": (", non, à {at}", ", pardon, {at}"),
        "correct_at": ("non, à {at}", "plutôt {at}"),
        "skip": ("saute l'alarme {own}", "annule le réveil {own}", "pas de réveil {day}", "ne me réveille pas {day}"),
        "move": ("décale l'alarme {own} à {at}", "change mon réveil {own} pour {at}"),
        "skip_pills": ("annule le rappel des cachets {own}", "saute le rappel {own} pour les cachets"),
        "cancel": ("annule mon alarme", "supprime le réveil"),
        "retime": ("décale mon alarme à {at}",),
        "once": ("juste cette fois", "une seule fois"),
        "always": ("à chaque fois", "toujours"),
        "cancel_series": ("supprime mon alarme de semaine", "annule toutes mes alarmes"),
        "pause": ("suspends mes alarmes jusqu'{date}", "mets mes alarmes en pause jusqu'{date}"),
        "undo": ("annule ça",),
        "never": (
            "ne mets pas de minuteur de {n} minutes",
            "j'ai mis une alarme à {at}",
            "n'annule pas mon alarme",
            "annule toutes mes alarmes sauf {day}",
            "rappelle-moi de {task} à {at} ou à midi",
            "j'ai annulé l'alarme {own}",
            "mets une alarme à {at} s'il pleut",
            "est-ce que j'ai une alarme {day}",
            "mets une alarme hier à {at}",
        ),
    },
    "de": {
        "timer": (
            "stell einen Timer auf {n} Minuten",
            "Timer {n} Minuten",
            "kannst du einen {n}-Minuten-Timer starten",
        ),
        "named": (
            "stell einen {name}timer auf {n} Minuten",
            "stell mal einen Timer auf {n} Minuten für die {name} ein",
        ),
        "repair_n": (", nein, {n} Minuten", ", nee, warte, {n}"),
        "correct_n": ("nein, {n} Minuten", "doch lieber {n}", "mach {n} draus"),
        "add": ("verlängere den Reistimer um {n} Minuten", "gib dem Reis noch {n} Minuten"),
        "restart": ("ändere den Reistimer auf {n} Minuten",),
        "stop": ("lösche den Reistimer", "mach den Timer für den Reis aus", "brich den Reis-Timer ab"),
        "alarm": (
            "stell den Wecker {day} auf {at} ein",
            "weck mich {day} um {at}",
            "kannst du mich {day} um {at} wecken",
        ),
        "series": ("stell einen Wecker {repeat} um {at}", "weck mich {repeat} um {at}"),
        "remind": (
            "erinnere mich {day} um {at} daran, {to_do}",
            "erinnere mich daran, {day} um {at} {to_do}",
            "erinner mich {day} daran, um {at} {to_do}",
        ),
        "remind_series": ("erinnere mich {repeat} um {at} daran, {to_do}", "erinnere mich, {repeat} um {at} {to_do}"),
        "and_remind": (" und um {at} daran, {to_do}",),
        "remind_when": ("erinnere mich daran, {to_do}",),
        "remind_day": ("erinnere mich {day} daran, {to_do}",),
        "at": ("um {at}", "{at}"),
        "day": ("{day}",),
        "repair_at": (", nein, um {at}", ", sorry, {at}"),
        "correct_at": ("nein, um {at}", "doch lieber {at}"),
        "skip": (
            "überspringe den Wecker {own}",
            "lösche meinen Wecker {own}",
            "mach den Wecker {day} aus",
            "{day} keinen Wecker",
            "weck mich {day} nicht",
        ),
        "move": ("verschiebe den Wecker {own} auf {at}", "stell meinen Wecker {day} auf {at} um"),
        "skip_pills": ("lösche die Tablettenerinnerung {own}", "lass die Erinnerung an die Tabletten {day} aus"),
        "cancel": ("lösche meinen Wecker", "schalte den Wecker aus"),
        "retime": ("verschiebe meinen Wecker auf {at}",),
        "once": ("nur dieses Mal", "nur einmal"),
        "always": ("jedes Mal", "immer"),
        "cancel_series": ("lösche meinen Wecker für immer", "lösche alle meine Wecker", "schalte alle Wecker aus"),
        "pause": ("pausiere meine Wecker bis {date}", "schalte alle Wecker bis {date} aus"),
        "undo": ("mach das rückgängig",),
        "never": (
            "stell keinen Timer auf {n} Minuten",
            "ich habe den Wecker auf {at} gestellt",
            "lösche meinen Wecker nicht",
            "den Wecker bitte nicht ausschalten",
            "lösche alle Wecker außer {day}",
            "erinnere mich um {at} oder um Mitternacht daran, {to_do}",
            "erinnere mich {day} um {at} nicht daran, {to_do}",
            "stell den Wecker auf {at}, wenn es regnet",
            "habe ich {day} einen Wecker",
            "warum hast du den Reistimer gelöscht",
            "stell den Wecker gestern auf {at}",
        ),
    },
}
RICE = {"en": "rice", "fr": "riz", "de": "Reis"}
PILLS = {"en": "take my pills", "fr": "prendre mes cachets", "de": "Tabletten nehmen"}


def prepare(house, rng):
    timers, now = Timers(house.home), house.now
    timers.set("alarm", "", Schedule((time(6, rng.choice((10, 40))),), "week", weekdays=(0, 1, 2, 3, 4)), now)
    timers.remind(PILLS[house.language], Schedule((time(20, 10),)), now)
    if rng.random() < 0.6:
        timers.start(3000, now, RICE[house.language])


def stored(house):
    end, found = datetime.combine(house.now.date() + timedelta(DAYS_SEEN), time()), []
    for timer in Timers(house.home).list(house.now):
        rings = (
            [timer.seconds_left(house.now)] if timer.kind == "timer" else takewhile(end.__gt__, timer.rings(house.now))
        )
        found += [(timer.kind, timer.label, ring) for ring in rings]
    return frozenset(found)


class Scene:
    """One request's random parts, each as it is said and as it is meant."""

    def __init__(self, house, rng):
        self.rng, self.language, self.before = rng, house.language, stored(house)
        self.now, self.today = house.now.replace(tzinfo=None), house.now.date()
        self.task, self.other_task = rng.sample(TASKS[self.language], 2)
        self.name = rng.choice(NAMES[self.language])
        self.n, self.other_n = rng.sample(range(2, 45), 2)
        self.at, self.other_at = (
            time(hour, rng.choice((0, 15, 30))) for hour in rng.sample((7, 8, 9, 11, 14, 18, 21), 2)
        )
        self.ahead = rng.choice((1, 2, 3, 4, 5, 6, 9, 20) if self.now.hour >= 4 else (2, 3, 4, 5, 6, 9, 20))
        self.day = self.today + timedelta(self.ahead)
        self.alarms = {ring for ring in self.before if ring[0] == "alarm"}

    def say(self, kind, at=None, **others):
        at, weekday, number = at or self.at, WEEKDAYS[self.language][self.day.weekday()], self.day.day
        if self.language == "en":
            clock = f"{at.hour % 12}{f':{at.minute}' if at.minute else ''} {'am' if at.hour < 12 else 'pm'}"
            date = f"the {number}{'th' if 3 < number < 21 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
            day = "tomorrow" if self.ahead == 1 else f"on {weekday}" if self.ahead < 7 else f"on {date}"
            own = f"{day.removeprefix('on ')}'s" if self.ahead < 7 else f"the {self.day:%B} {date[4:]}"
        elif self.language == "de":
            part = "morgens" if at.hour < 12 else "nachmittags" if at.hour < 18 else "abends"
            face = {0: f"{at.hour % 12}", 15: f"viertel nach {at.hour % 12}", 30: f"halb {at.hour % 12 + 1}"}[at.minute]
            clock = (
                f"{at:%H:%M} Uhr" if at.hour != 11 and self.rng.random() < 0.5 else f"{face} {part}"
            )  # 11 may be 23.
            day = "morgen" if self.ahead == 1 else f"am {weekday}" if self.ahead < 7 else f"am {number}."
            own, date = "von morgen" if self.ahead == 1 else day, f"zum {number}."
        else:
            clock, date = f"{at.hour} {f'h {at.minute}' if at.minute else 'heures'}", f"au {number}"
            day = "demain" if self.ahead == 1 else weekday if self.ahead < 7 else f"le {number}"
            own = f"de {day}" if self.ahead < 7 else f"du {number}"
        fields = {"at": clock, "day": day, "own": own, "date": date, "n": self.n, "name": self.name, "task": self.task}
        fields |= others
        fields["to_do"] = re.sub(r" zu (an|raus)", r" \1zu", re.sub(r" (?=\w+$)", " zu ", fields["task"]))
        return self.rng.choice(SAY[self.language][kind]).format(**fields)

    def plus(self, kind, label, at=None):
        return self.before | {(kind, label, datetime.combine(self.day, at or self.at))}

    def repeat(self):
        """Its words, and its rings."""
        weekday = self.day.weekday()
        name, days = WEEKDAYS[self.language][weekday], [self.today + timedelta(n) for n in range(DAYS_SEEN)]
        days = [day for day in days if datetime.combine(day, self.at) > self.now]
        its = [day for day in days if day.weekday() == weekday]
        *words, days = self.rng.choice(
            [
                ("every day", "tous les jours", "jeden Tag", days),
                (f"every {name}", f"tous les {name}s", f"immer {name.lower()}s", its),
                (f"every other {name}", f"un {name} sur deux", f"jeden zweiten {name}", its[::2]),
                (
                    f"every day except {name}",
                    f"tous les jours sauf le {name}",
                    f"täglich außer {name}",
                    [day for day in days if day not in its],
                ),
                ("at weekends", "le week-end", "jedes Wochenende", [day for day in days if day.weekday() > 4]),
                ("every 3 days", "tous les 3 jours", "alle drei Tage", days[::3]),
                ("every day for 5 days", "tous les jours pendant 5 jours", "täglich für 5 Tage", days[:5]),
                (
                    "on the first of every month",
                    "le premier de chaque mois",
                    "am Ersten jedes Monats",
                    [day for day in days if day.day == 1],
                ),
            ]
        )
        return words[LANGUAGES.index(self.language)], [datetime.combine(day, self.at) for day in days]


def timers(s):
    def plus(minutes, name=""):
        return s.before | {("timer", name, 60 * minutes)}

    rice = {ring for ring in s.before if ring[0] == "timer"}

    def rice_with(seconds):
        return s.before - rice | {(kind, name, seconds) for kind, name, _ in rice}

    return [
        [(s.say("timer"), plus(s.n))],
        [(s.say("named"), plus(s.n, s.name)), (s.say("correct_n", n=s.other_n), plus(s.other_n, s.name))],
        [(s.say("timer") + s.say("repair_n", n=s.other_n), plus(s.other_n))],
        [(s.say("timer"), plus(s.n)), (s.say("correct_n", n=s.other_n), plus(s.other_n))],
        *([[(s.say("add"), rice_with(3000 + 60 * s.n))], [(s.say("restart"), rice_with(60 * s.n))]] if rice else []),
        [(s.say("stop"), s.before - rice)],
    ]


def new_ones(s):
    words, rings = s.repeat()
    reminder, corrected = s.plus("reminder", s.task), s.plus("reminder", s.task, s.other_at)
    second = s.say("and_remind", s.other_at, task=s.other_task)
    return [
        [(s.say("alarm"), s.plus("alarm", ""))],
        [(s.say("alarm"), s.plus("alarm", "")), (s.say("correct_at", s.other_at), s.plus("alarm", "", s.other_at))],
        [(s.say("series", repeat=words), s.before | {("alarm", "", ring) for ring in rings})],
        [(s.say("remind_series", repeat=words), s.before | {("reminder", s.task, ring) for ring in rings})],
        [(s.say("remind"), reminder), (s.say("correct_at", s.other_at), corrected)],
        [(s.say("remind") + s.say("repair_at", s.other_at), corrected)],
        [(s.say("remind") + second, reminder | s.plus("reminder", s.other_task, s.other_at))],
        [(s.say("remind_day"), s.before), (s.say("at"), reminder)],
        [(s.say("remind_when"), s.before), (s.say("day"), s.before), (s.say("at"), reminder)],
    ]


def changes(s):
    def retimed(rings, at):
        moved = {(kind, name, datetime.combine(ring, at)) for kind, name, ring in rings}
        return s.before - rings | {ring for ring in moved if ring[2] > s.now}

    that_day = {ring for ring in s.alarms if ring[2].date() == s.day}
    pills = {ring for ring in s.before if ring[0] == "reminder" and ring[2].date() == s.day}
    first, early = {min(s.alarms)}, time(7, 15)
    today = {("alarm", "", datetime.combine(s.today, early))} if s.today.weekday() < 5 else set()
    return [
        [(s.say("skip"), s.before - that_day)],
        [(s.say("skip"), s.before - that_day), *([(s.say("undo"), s.before)] if that_day else [])],
        [(s.say("skip_pills"), s.before - pills)],
        *([[(s.say("move", early), retimed(that_day, early))]] if that_day else []),
        [(s.say("cancel"), s.before), (s.say("once"), s.before - first)],
        [(s.say("cancel"), s.before), (s.say("always"), s.before - s.alarms)],
        [(s.say("retime", early), s.before), (s.say("once"), retimed(first, early))],
        [(s.say("retime", early), s.before), (s.say("always"), retimed(s.alarms | today, early))],
        [(s.say("cancel_series"), s.before - s.alarms)],
        [(s.say("pause"), s.before - {ring for ring in s.alarms if ring[2].date() < s.day})],
        [(s.say("never"), s.before)],
        [(s.say("never"), s.before)],
    ]


def dialogue(house, rng):
    return rng.choice(rng.choice((timers, new_ones, changes))(Scene(house, rng)))
