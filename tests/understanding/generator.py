"""Seeded requests whose right result is known by construction. `python -m tests.understanding.generator 10000`.

Each module in `generated` speaks for one skill, with none of the product's parsers:

    LANGUAGES               those that it has sentences in
    prepare(house, rng)     fills its store at random
    stored(house)           what is stored, as a value that can be compared
    dialogue(house, rng)    a list of (request, what is stored once it is done), from the store as it is now

This adds what people add to any request: fillers, courtesies, and a second request of another skill.
"""

import argparse
import pkgutil
import random
import tempfile
from collections import Counter
from datetime import datetime, timedelta
from importlib import import_module
from pathlib import Path
from zoneinfo import ZoneInfo

from jarvis.core.home import Home
from jarvis.testing.household import Household

SKILLS = {
    module.name: import_module(f"tests.understanding.generated.{module.name}")
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("generated"))])
}
LANGUAGES = ("en", "fr", "de")
ZONES = ("Europe/Paris", "Europe/London", "America/New_York", "America/Los_Angeles", "Asia/Kolkata", "Pacific/Auckland")
FILLERS = {"en": ("um", "uh", "er,"), "fr": ("euh", "hum,"), "de": ("äh", "ähm,")}
COURTESIES = {
    "en": ("{} please", "hey Jarvis, {}", "okay, {}", "{}."),
    "fr": ("{} s'il te plaît", "Jarvis, {}", "alors {}", "{}."),
    "de": ("{} bitte", "Jarvis, {}", "okay, {}", "{}."),
}
JOINERS = {"en": (" and ", ", and then ", " and also "), "fr": (" et ", ", puis "), "de": (" und ", " und dann ")}


def as_people_say_it(text, language, rng):
    if rng.random() < 0.2:
        words = text.split()
        words.insert(rng.randrange(len(words)), rng.choice(FILLERS[language]))
        text = " ".join(words)
    return rng.choice(COURTESIES[language]).format(text) if rng.random() < 0.15 and text[-1] != "?" else text


def trial(seed, folder, languages, names):
    """Yields each request with its verdict: done, undone (nothing changed), idle (rightly so) or wrong."""
    rng = random.Random(seed)
    house = Household(Home.under(folder / str(seed), Home.find().models), language := rng.choice(languages))
    minutes = rng.randrange(365 * 24 * 60)
    house.now = (datetime(2027, 1, 1, tzinfo=ZoneInfo("UTC")) + timedelta(minutes=minutes)).astimezone(
        ZoneInfo(rng.choice(ZONES))
    )
    skills = {name: skill for name, skill in SKILLS.items() if language in skill.LANGUAGES}
    for skill in skills.values():
        skill.prepare(house, rng)

    def stored():
        return {name: skill.stored(house) for name, skill in skills.items()}

    before, first = stored(), rng.choice([name for name in names if name in skills])
    turns = [(text, {first: result}) for text, result in skills[first].dialogue(house, rng)]
    if len(turns) == 1 and len(skills) > 1 and rng.random() < 0.15:
        second = rng.choice([name for name in skills if name != first])
        (text, wanted), (more, result) = turns[0], skills[second].dialogue(house, rng)[0]
        if wanted[first] != before[first] and result != before[second]:
            turns = [(text + rng.choice(JOINERS[language]) + more, wanted | {second: result})]
    said = []
    for text, wanted in turns:
        text = as_people_say_it(text, language, rng)
        said.append((text, reply := house.say(text)))
        after, wanted = stored(), before | wanted
        verdict = "wrong" if after not in (before, wanted) else "undone" if after != wanted else "done"
        yield "idle" if before == wanted == after else verdict, (seed, house.now.isoformat(), [*said], wanted, after)
        if after != wanted or reply is None:
            return
        before = after


def run(count, languages=LANGUAGES, names=tuple(SKILLS), first_seed=0):
    """The count of each verdict in that many requests, and the requests of each."""
    verdicts, cases, seed = Counter(), {"wrong": [], "undone": []}, first_seed
    while verdicts.total() < count:
        with tempfile.TemporaryDirectory() as folder:
            for verdict, case in trial(seed, Path(folder), languages, names):
                verdicts[verdict] += 1
                cases.get(verdict, []).append(case)
        seed += 1
    return verdicts, cases


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--languages", nargs="+", default=LANGUAGES)
    parser.add_argument("--skills", nargs="+", default=tuple(SKILLS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--undone", action="store_true", help="also print the requests that changed nothing")
    options = parser.parse_args()
    verdicts, cases = run(options.count, options.languages, options.skills, options.seed)
    for seed, now, said, wanted, found in cases["wrong"]:
        differing = [name for name in wanted if wanted[name] != found[name]]
        print("WRONG", seed, now, said, *(f"\n  wanted {wanted[name]}\n  stored {found[name]}" for name in differing))
    for seed, now, said, *_ in cases["undone"] if options.undone else ():
        print("UNDONE", seed, now, said)
    print(dict(verdicts), f"{100 * verdicts['done'] / verdicts.total():.1f} % done")
    raise SystemExit(bool(verdicts["wrong"]))


if __name__ == "__main__":
    main()
