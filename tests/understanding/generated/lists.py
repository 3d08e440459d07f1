"""The lists. What is stored is the set of (list, item, whether it is ticked off), read from TODO.md."""

import re

from jarvis.core import files

LANGUAGES = ("en", "fr", "de")
WORDS = {
    "en": {
        "lists": ("shopping", "party", "camping"),
        "things": ("milk", "bread", "jam", "eggs", "bananas", "soap", "olive oil", "rice", "quince", "batteries",
                   "tin foil", "salt and vinegar crisps", "semolina", "green tea"),
        "amounts": ("two bags of {}", "one and a half kilos of {}", "3 packs of {}", "{}, the small ones"),
        "some": "{}", "the": "the {}", "and": " and ",
        "add": ("add {0} to the {1} list", "put {0} on my {1} list", "can you add {0} to our {1} list"),
        "buy": ("we're out of {0}", "we've run out of {0}", "we need to buy {0}"),
        "more": ("oh, and {0}", "and {0}", "add {0}", "{0} as well"),
        "repair": (", no wait, ", ", sorry, ", ", I mean "),
        "correction": ("no, {0}", "sorry, I meant {0}", "make that {0}"),
        "other_list": ("no, the {0} list", "sorry, on the {0} list"),
        "tick": ("I got {0}", "tick off {0}", "cross {0} off the {1} list", "I've bought {0}"),
        "remove": ("take {0} off the {1} list", "remove {0}", "we don't need {0} anymore"),
        "move": ("move {0} to the {1} list",),
        "undo": ("undo", "undo that"),
        "never": ("don't add {0} to the {1} list", "did I add {0} to the {1} list", "we're not out of {0}",
                  "I didn't get {0}", "don't remove {0} from the {1} list", "I added {0} to the {1} list",
                  "should I take {0} off the {1} list", "do we need {0}", "why is {0} on the {1} list",
                  "clear the {1} list except {0}", "add {0} to the {1} list every Monday", "I almost got {0}",
                  "add {0} to the {1} list at 5 pm", "I never got {0}", "have you ticked off {0}",
                  "remove {0} from the {1} list tomorrow", "clear the {1} list on Friday"),
    },
    "fr": {
        "lists": ("courses", "fête", "camping"),
        "things": ("pain", "beurre", "savon", "riz", "thé vert", "citron vert", "café", "sucre", "miel", "tapioca",
                   "jambon", "chocolat"),
        "amounts": ("deux paquets de {}", "un kilo et demi de {}", "3 pots de {}"),
        "some": "du {}", "the": "le {}", "and": " et ",
        "add": ("ajoute {0} à la liste {1}", "mets {0} sur ma liste de {1}", "tu peux rajouter {0} à la liste {1}"),
        "buy": ("il faut racheter {0}",),
        "more": ("et {0}", "ah et {0} aussi", "ajoute {0}"),
        "repair": (", non, ", ", pardon, ", ", ou plutôt "),
        "correction": ("non, {0}", "plutôt {0}"),
        "other_list": ("non, sur la liste {0}",),
        "tick": ("j'ai acheté {0}", "coche {0}", "raye {0} de la liste {1}"),
        "remove": ("enlève {0} de la liste {1}", "retire {0}"),
        "move": ("déplace {0} vers la liste {1}",),
        "undo": ("annule ça",),
        "never": ("n'ajoute pas {0} à la liste {1}", "est-ce que j'ai mis {0} sur la liste {1}",
                  "je n'ai pas acheté {0}", "j'ai pas acheté {0}", "n'enlève pas {0} de la liste {1}",
                  "ajoute pas {0} à la liste {1}", "enlève pas {0} de la liste {1}", "vide la liste {1} sauf {0}",
                  "ajoute {0} à la liste {1} tous les lundis", "est-ce qu'il faut {0}"),
    },
    "de": {
        "lists": ("einkauf", "party", "camping"),
        "things": ("Milch", "Brot", "Marmelade", "Eier", "Bananen", "Seife", "Olivenöl", "Reis", "Quitten", "Batterien",
                   "Alufolie", "Grieß", "grünen Tee"),
        "amounts": ("zwei Packungen {}", "anderthalb Kilo {}", "3 Tüten {}"),
        "some": "{}", "the": "die {}", "and": " und ",
        "add": ("setz {0} auf die {1}liste", "füge {0} zur {1}liste hinzu", "kannst du {0} auf meine {1}liste setzen",
                "schreib mal {0} auf die Liste {1}"),
        "buy": ("wir haben keine {0} mehr", "wir müssen {0} nachkaufen"),
        "more": ("und {0}", "ach, und noch {0}", "füge {0} hinzu", "{0} auch noch"),
        "repair": (", nein, ", ", nee, warte, ", ", ich meine, "),
        "correction": ("nein, {0}", "ich meinte {0}", "doch lieber {0}"),
        "other_list": ("nein, auf die {0}liste",),
        "tick": ("ich habe {0} gekauft", "hak {0} ab", "hake {0} auf der {1}liste ab"),
        "remove": ("streich {0} von der {1}liste", "nimm {0} von der {1}liste runter", "lösche {0}"),
        "move": ("verschiebe {0} auf die {1}liste",),
        "undo": ("mach das rückgängig", "rückgängig"),
        "never": ("setz {0} nicht auf die {1}liste", "habe ich {0} auf die {1}liste gesetzt", "brauchen wir {0}",
                  "ich habe {0} nicht gekauft", "streich {0} nicht von der {1}liste", "nicht {0} auf die {1}liste",
                  "ich habe {0} auf die {1}liste gesetzt", "soll ich {0} von der {1}liste streichen",
                  "warum steht {0} auf der {1}liste", "leere die {1}liste außer {0}", "ich habe fast {0} gekauft",
                  "setz {0} jeden Montag auf die {1}liste", "setz {0} um 17 Uhr auf die {1}liste",
                  "streich {0} morgen von der {1}liste", "hast du {0} abgehakt", "{0} bitte nicht löschen"),
    },
}  # fmt: skip


def _path(house):
    return house.home.box / "todo" / "TODO.md"


def prepare(house, rng):
    words, lines = WORDS[house.language], []
    things = rng.sample(words["things"], 7)
    for name in words["lists"]:
        lines += [f"## {name.capitalize()}", *(f"- [ ] {things.pop()}" for _ in range(rng.randint(1, 2)))]
    files.replace(_path(house), "\n".join(lines))


def stored(house):
    found, name = set(), ""
    for line in _path(house).read_text().splitlines():
        name = line[3:].lower() if line.startswith("## ") else name
        if item := re.fullmatch(r"- \[(.)\] (?:#\d+ )?(.*)", line):
            found.add((name, item[2], item[1] == "x"))
    return found


def dialogue(house, rng):
    words, now = WORDS[house.language], stored(house)
    absent = rng.sample([thing for thing in words["things"] if thing not in {item for _, item, _ in now}], 3)
    a, b, c = (words["some"].format(thing) for thing in absent)
    measured = rng.choice(words["amounts"]).format(absent[0])
    name, other = rng.sample(words["lists"], 2)
    old, second = rng.sample(sorted(now), 2)
    on, item, _ = old
    elsewhere = rng.choice([each for each in words["lists"] if each != on])
    the_item, the_second, the_absent = (words["the"].format(thing) for thing in (item, second[1], absent[0]))

    def say(kind, *fields):
        return rng.choice(words[kind]).format(*fields)

    def added(name, *items):
        return now | {(name, each, False) for each in items}

    def ticked(*rows):
        return now - {*rows} | {(row[0], row[1], True) for row in rows}

    shopping, first = words["lists"][0], (say("add", a, name), added(name, a))
    return rng.choice(
        [
            [first],
            [(say("add", measured, name), added(name, measured))],
            [(say("add", f"{a}, {b}{words['and']}{c}", name), added(name, a, b, c))],
            [(say("add", a + say("repair") + b, name), added(name, b))],
            [(say("buy", a), added(shopping, a)), (say("more", b), added(shopping, a, b))],
            [first, (say("more", b), added(name, a, b)), (say("more", c), added(name, a, b, c))],
            [first, (say("more", b), added(name, a, b)), (say("correction", c), added(name, a, c))],
            [first, (say("correction", b), added(name, b)), (say("undo"), now)],
            [first, (say("other_list", other), added(other, a))],
            [first, (say("never", b, name), added(name, a))],
            [(say("tick", the_item, on), ticked(old))],
            [(say("tick", the_item, on), ticked(old)), (say("undo"), now)],
            [(words["tick"][0].format(the_item + words["and"] + the_second), ticked(old, second))],
            [(say("remove", the_item, on), now - {old})],
            [(say("remove", the_absent + say("repair") + the_item, on), now - {old})],
            [(say("move", the_item, elsewhere), added(elsewhere, item) - {old})],
            [(say(rng.choice(("tick", "remove")), the_absent, name), now)],
            [(say("never", rng.choice((a, the_item)), on), now)],
            [(say("never", the_item, on), now)],
        ]
    )
