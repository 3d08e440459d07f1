"""Saving, recalling, listing and forgetting facts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from jarvis.core.errors import Unclear
from jarvis.memory import forgetting
from jarvis.memory.facts import LONGEST_FACT, Fact, Facts
from jarvis.memory.matching import either, fillers, plain_words
from jarvis.memory.mentions import subject_and_value
from jarvis.memory.sheet import Watcher
from jarvis.tools.base import Arguments, Context, declare
from jarvis.tools.results import Intent, Result, Wording
from jarvis.tools.undo import undoable

MOST_LISTED = 50


@dataclass(frozen=True)
class Remembered(Result):
    fact: Fact
    turn: str
    replaced: Fact | None = None

    def reply(self, say: Wording) -> str:
        if self.replaced:
            return say("memory.replaced", fact=_quoted(say, self.fact), old=_quoted(say, self.replaced))
        return say("memory.remembered", fact=_quoted(say, self.fact))

    def for_model(self, say: Wording) -> str:
        return f"Remembered: {self.fact.content}" + (f"\nIn place of: {self.replaced.content}" if self.replaced else "")

    def topic(self) -> Mapping[str, Any]:
        return {"memory": self.fact.id, "memory_saved_in": self.turn}

    def intent(self, say: Wording) -> Intent:
        return Intent("remember", {"text": self.fact.content})


@dataclass(frozen=True)
class Recalled(Result):
    facts: Sequence[Fact]
    if_none: str = "memory.none_fits"

    def topic(self) -> Mapping[str, Any]:
        return {"memory": self.facts[0].id if len(self.facts) == 1 else "", "memory_saved_in": ""}

    def reply(self, say: Wording) -> str:
        if not self.facts:
            return say(self.if_none)
        return say("memory.told", facts=say.series([_quoted(say, fact) for fact in self.facts]))

    def for_model(self, say: Wording) -> str:
        lines = [
            f"[{fact.id}] {fact.content} ({fact.category}{f', saved {fact.saved}' if fact.saved else ''})"
            for fact in self.facts[:MOST_LISTED]
        ]
        if (more := len(self.facts) - MOST_LISTED) > 0:
            lines.append(f"...and {more:,} more: use recall_memory.")
        return "\n".join(lines) or "Nothing that I remember matches."


@dataclass(frozen=True)
class Forgotten(Result):
    """It holds no more of the fact than what it was about, since a result is stored and sent."""

    subject: str
    was_sent: bool

    def reply(self, say: Wording) -> str:
        gone = say("memory.forgotten_about", subject=self.subject) if self.subject else say("memory.forgotten")
        return f"{gone} {say('memory.was_sent')}" if self.was_sent else gone

    def for_model(self, say: Wording) -> str:
        return "Forgotten, and erased from this conversation. The user is told of that for you."


def _asking_to_save(context: Context, arguments: Arguments) -> str:
    say, content, replaces = context.say, arguments["content"], str(arguments.get("replaces") or "none")
    if replaces.lower() == "none":
        return say("memory.ask_to_save", fact=content)
    return say("memory.ask_to_replace", fact=content, old=_facts(context).find(replaces).content)


@declare("changes", undoable=True, background=("mining",), needs_trust=_asking_to_save)
def save_memory(context: Context, content: str, category: str = "", replaces: str = "") -> Remembered:
    """Remember one lasting fact about the user, as a sentence that stands alone. `category` is a word such as family,
    health, work or preferences. If it corrects an older fact, `replaces` is that one's id or words, or "none" if
    the user says that both hold."""
    facts, today = _facts(context, undoable(context, f'remembering "{content}"')), context.now().date()
    if replaces and replaces.lower() != "none":
        old, new = facts.correct(replaces, content, category, today)
        return Remembered(new, context.turn, old)
    # Mining is shown the related facts, and has nobody to ask.
    if not replaces and context.caller != "mining" and (earlier := facts.seemingly_replaced_by(content)):
        question = context.say("memory.replaces", old=_quoted(context.say, earlier))
        raise Unclear(question, {"yes": {"replaces": earlier.id}, "no": {"replaces": "none"}})
    return Remembered(facts.add(content, category, today), context.turn)


@declare("changes", undoable=True, needs_trust=_asking_to_save, for_model=False)
def restate_memory(context: Context, content: str, told: str, replaces: str = "") -> Remembered:
    """Saves it in place of the fact just told, unless a correction has already taken that one back."""
    return save_memory(context, content, replaces=replaces or (told if tell_memories(context, [told]).facts else ""))


@declare("reads", background=("routine", "mission", "dream", "mining"))
def recall_memory(context: Context, query: str, limit: Annotated[int, Field(ge=1, le=MOST_LISTED)] = 5) -> Recalled:
    """Search what you remember about the user, by meaning and by keywords. The best match comes first."""
    return Recalled(_facts(context).recall(query, limit))


@declare("reads", background=("routine", "mission"))
def list_memories(context: Context, category: str = "") -> Recalled:
    """List what you remember, the newest first."""
    return Recalled(_facts(context).list(category=category), "memory.none_fits" if category else "memory.none")


@declare("reads", background=("routine",), for_model=False)
def tell_memories(context: Context, ids: list[str]) -> Recalled:
    """Says these facts in their own words."""
    return Recalled([fact for fact in _facts(context).list() if fact.id in ids])


def _asking_to_forget(context: Context, arguments: Arguments) -> str:
    return context.say("memory.ask_to_forget", fact=_facts(context).find(arguments["memory"]).content)


@declare("changes", undoable=True, needs_trust=_asking_to_forget, erases=True)
def forget_memory(context: Context, memory: Annotated[str, Field(max_length=LONGEST_FACT)]) -> Forgotten:
    """Forget one fact, when the user asks. `memory` is its id, or some of its words."""
    fact = _facts(context, undoable(context, "forgetting a memory")).delete(memory)
    was_sent = forgetting.erase(context.home, fact, context.language, context.turn)
    subject = subject_and_value(fact.content, context.language)[0]
    # In "4711 is my PIN", the subject is the secret.
    is_a_name = not fillers(context.language).isdisjoint(plain_words(subject)[:2]) and not re.search(r"\d", subject)
    return Forgotten(subject if is_a_name else "", was_sent)


@declare("changes", undoable=True, erases=True, for_model=False)
def forget_one_of(context: Context, ids: list[str], chosen: str = "") -> Forgotten:
    """Asks which of these facts is meant, even if there is only one, and then forgets it."""
    if chosen:
        return forget_memory(context, chosen)
    say, facts = context.say, tell_memories(context, ids).facts
    names = [_quoted(say, fact) for fact in facts]
    question = say("memory.which_to_forget", facts=either(names, context.language) if names[1:] else names[0])
    raise Unclear(question, {fact.content if facts[1:] else "yes": {"chosen": fact.id} for fact in facts})


def _facts(context: Context, watcher: Watcher | None = None) -> Facts:
    return Facts(context.home, watcher, context.language)


def _quoted(say: Wording, fact: Fact) -> str:
    return say("memory.quoted", text=fact.content.rstrip("."))
