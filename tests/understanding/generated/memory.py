"""Facts and notes. What is stored is the text of each."""

from jarvis.memory.facts import Facts
from jarvis.skills.notes import store

LANGUAGES = ("en", "fr", "de")
SENTENCES = {
    "en": {
        "things": ("the garage code", "the locker number", "my bike lock", "the gas meter", "my badge number"),
        "fact": "{} is {}",
        "save": ("remember that {}", "remember {}", "don't forget that {}", "keep in mind that {}"),
        "note": ("make a note that {}", "note down {}", "take a note, {}"),
        "forget": ("forget {}", "forget about {}", "delete {} from your memory"),
        "repair": (", no, {}", ", no wait, {}", ", I mean {}"),
        "correction": ("make that {}", "no, {}", "sorry, {}"),
        "never": ("don't forget {}", "what is {}?", "did you forget {}?", "I forgot {}", "do you remember {}?"),
    },
    "fr": {
        "things": (
            "le code du garage",
            "le numéro du casier",
            "mon code de vélo",
            "le compteur de gaz",
            "le badge bleu",
        ),
        "fact": "{} est {}",
        "save": ("retiens que {}", "n'oublie pas que {}", "souviens-toi que {}"),
        "note": ("note que {}", "prends une note, {}"),
        "forget": ("oublie {}", "efface {} de ta mémoire"),
        "repair": (", non, {}", ", pardon, {}"),
        "correction": ("non, {}", "plutôt {}"),
        "never": ("n'oublie pas {}", "quel est {} ?", "j'ai oublié {}", "tu as oublié {} ?"),
    },
    "de": {
        "things": ("der Garagencode", "die Spindnummer", "mein Fahrradschloss", "der Gaszähler", "meine Kundennummer"),
        "fact": "{} ist {}",
        "save": ("merk dir, {}", "merke dir bitte: {}", "vergiss nicht, {}"),
        "note": ("mach eine Notiz, {}", "notiere: {}"),
        "forget": ("vergiss {}", "lösche {} aus deinem Gedächtnis"),
        "repair": (", nein, {}", ", ich meine {}"),
        "correction": ("nein, {}", "sorry, {}"),
        "never": ("vergiss {} nicht", "wie ist {}?", "ich habe {} vergessen", "hast du {} vergessen?"),
    },
}


def prepare(house, rng):
    sentences = SENTENCES[house.language]
    house.known = {
        thing: sentences["fact"].format(thing, rng.randrange(100, 999)) for thing in rng.sample(sentences["things"], 2)
    }
    for fact in house.known.values():
        Facts(house.home).add(fact)


def stored(house):
    notes = (store.read(house.home, path).text for path in store.newest_first(house.home))
    return frozenset(fact.content for fact in Facts(house.home).list()), frozenset(notes)


def dialogue(house, rng):
    def say(kind, words):
        return rng.choice(sentences[kind]).format(words)

    sentences, (facts, notes) = SENTENCES[house.language], stored(house)
    old = rng.choice([*house.known])
    new = rng.choice([thing for thing in sentences["things"] if thing not in house.known])
    numbers = rng.sample(range(2400, 9999), 2)
    first, second = (sentences["fact"].format(new, number) for number in numbers)
    return rng.choice(
        [
            [(say("save", first), (facts | {first}, notes))],
            [(say("save", first) + say("repair", numbers[1]), (facts | {second}, notes))],
            [
                (say("save", first), (facts | {first}, notes)),
                (say("correction", numbers[1]), (facts | {second}, notes)),
            ],
            [(say("save", first), (facts | {first}, notes)), (say("forget", new), (facts, notes))],
            [(say("note", first), (facts, notes | {first}))],
            [
                (say("note", first), (facts, notes | {first})),
                (say("correction", numbers[1]), (facts, notes | {second})),
            ],
            [(say("forget", old), (facts - {house.known[old]}, notes))],
            [(say("forget", new), (facts, notes))],
            [(say("never", old), (facts, notes))],
        ]
    )
