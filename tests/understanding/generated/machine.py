"""The volume. What is stored is the level that the calls so far would have left."""

LANGUAGES = ("en", "fr", "de")
SENTENCES = {
    "en": {
        "set": ("set the volume to {} percent", "volume {}", "turn it down to {} percent"),
        "repair": (", no, {}", ", no wait, {}", ", I mean {} percent"),
        "correction": ("make that {}", "no, {}", "sorry, {} percent"),
        "never": ("don't set the volume to {}", "I set the volume to {}", "set the volume to {} tomorrow at 7"),
    },
    "fr": {
        "set": ("mets le volume à {} pour cent", "volume {}"),
        "repair": (", non, {}", ", pardon, {}"),
        "correction": ("non, {}", "plutôt {}"),
        "never": ("ne mets pas le volume à {}", "j'ai mis le volume à {}", "mets le volume à {} demain à 7 heures"),
    },
    "de": {
        "set": ("stell die Lautstärke auf {} Prozent", "Lautstärke {}", "mach mal die Musik auf {} Prozent"),
        "repair": (", nein, {}", ", nee, warte, {}", ", ich meine {} Prozent"),
        "correction": ("nein, {}", "doch lieber {}", "mach {} draus"),
        "never": (
            "stell die Lautstärke nicht auf {}",
            "ich habe die Lautstärke auf {} gestellt",
            "stell die Lautstärke morgen um 7 auf {}",
        ),
    },
}


def prepare(house, rng):
    house.volume = None


def stored(house):
    for name, arguments in house.calls:
        if name == "set_volume":
            house.volume = arguments.get("percent", arguments)
    return house.volume


def dialogue(house, rng):
    def say(kind, level):
        return rng.choice(SENTENCES[house.language][kind]).format(level)

    level, other = rng.sample(range(11, 100), 2)
    return rng.choice(
        [
            [(say("set", level), level)],
            [(say("set", level) + say("repair", other), other)],
            [(say("set", level), level), (say("correction", other), other)],
            [(say("never", level), house.volume)],
        ]
    )
