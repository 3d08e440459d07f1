"""Teaching him a word by spelling it."""

import re

from jarvis import languages
from jarvis.brain.reflexes.scene import NotMine, Scene
from jarvis.brain.vocabulary import SPELLED_OUT


def learn_spelling(scene: Scene) -> str:
    """The spelling is kept as a memory, so it can be listed, undone and forgotten like any other."""
    doubling = "|".join(languages.words(scene.context.language, "hearing.double"))
    said = re.sub(rf"\b(?:{doubling})\W+(\w)\b", r"\1 \1", scene.slots["text"], flags=re.IGNORECASE)
    runs = re.findall(r"\w+", said)
    letters = "-".join("".join(runs).upper())
    if not (all(len(run) == 1 or run.isupper() for run in runs) and SPELLED_OUT.fullmatch(letters)):
        raise NotMine
    word = "".join(runs).capitalize()
    fact = scene.say("hearing.spelling", word=word, letters=letters)
    scene.use("save_memory", {"content": fact, "replaces": "none"})
    return scene.say("hearing.learned", word=word, letters=letters.replace("-", ", "))


ACTIONS = {"learn_spelling": learn_spelling}
NEEDED_SLOTS = {"learn_spelling": ("text",)}
