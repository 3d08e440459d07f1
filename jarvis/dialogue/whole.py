"""Whether a request that he has recognized can be taken as over, with no silence to prove it."""

from jarvis.core.errors import JarvisError
from jarvis.dialogue.decision import Decision
from jarvis.times.numbers import numbers
from jarvis.understanding.actions import ForTheModel
from jarvis.understanding.recognizer import Recognizer


def is_whole(recognizer: Recognizer, decision: Decision, text: str) -> bool:
    """It is known word for word, lacks nothing, and ends on neither free text nor a number, which may go on."""
    if any(each.is_loose or isinstance(each.plan, JarvisError | ForTheModel) for each in decision.matches):
        return False
    heard, last = recognizer.heard(text), decision.matches[-1].intent
    kinds = scope.slots if (scope := recognizer.grammar.scopes.get(last.action)) else {}
    free = (recognizer.heard(said) for name, said in last.slots.items() if name in kinds and kinds[name].is_free)
    return (
        text.rstrip(".?! ")[-1:].isalnum()
        and not text.endswith("..")
        and not heard.words.past("common.dangling", heard.size - 1)
        and not any(numbers(heard.words, heard.size - 1))
        and not any(each.words[each.size - 1] == heard.words[heard.size - 1] for each in free)
    )
