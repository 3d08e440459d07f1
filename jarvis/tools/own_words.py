"""Whether the user's own words ask for something that no model may help itself to. Any doubt is a no."""

import re
from collections.abc import Iterator

from jarvis import languages
from jarvis.memory.conversation import Conversations
from jarvis.tools.base import Context
from jarvis.tools.permissions import PEOPLE


def lately(context: Context) -> Iterator[str]:
    """This request and the last ones, each also with "example dot org" joined up. A routine has only its own text."""
    if context.caller not in (*PEOPLE, "routine"):
        return
    log = Conversations(context.home)
    turns = log.turns(open_one, context.settings.conversation.window_turns) if (open_one := log.open_id()) else []
    own = [turn for turn in turns if (turn.source in PEOPLE if context.caller in PEOPLE else turn.id == context.turn)]
    for said in (context.said, *(turn.request or "" for turn in own)):
        yield said
        for word, sign in languages.words(context.language, "pages.spoken_signs").items():
            said = re.sub(f" {word} ", sign, said, flags=re.IGNORECASE)
        yield said


def ask_for(topic: str, said: str) -> bool:
    """By `asks` and `doubts` in each language's TOPIC.toml, where TOPIC in capitals stands for its own pattern."""
    parts = re.split(r"[.!?;,]", said.casefold().replace("œ", "oe"))
    clauses = "\n".join(" ".join(re.findall(r"\w+", part)) for part in parts)
    return _has(topic, "asks", clauses) and not _has(topic, "doubts", clauses)


def _has(topic: str, kind: str, clauses: str) -> bool:
    return any(
        re.search(rf"\b(?:{pattern.replace(topic.upper(), languages.words(language, f'{topic}.{topic}'))})", clauses)
        for language in languages.known()
        for pattern in languages.words(language, f"{topic}.{kind}")
    )
