"""What is asked of his memory. A fact is only ever said by a tool, which a locked screen refuses."""

import re
from collections.abc import Sequence
from dataclasses import replace

from jarvis.core.errors import Missing
from jarvis.memory.facts import Fact, Facts
from jarvis.skills.memory import tools
from jarvis.skills.memory.fitting import Asks, Phrase, fit
from jarvis.understanding.actions import ForTheModel, Known, Plan, action, call

MOST_SPELLED_LETTERS = 40


@action(free_text="verbatim")
def remember(known: Known, text: str = "", only_a_statement: bool = False, needs_a_pause: bool = False) -> Plan:
    """With no "that" before it, the text may be anything: "remember the Alamo", "remember me"."""
    if not text:
        raise Missing("memory.what", slot="text")
    if only_a_statement and (known.said.endswith("?") or not Phrase(text, known.language).is_statement):
        return None
    if needs_a_pause and not re.search(rf"{re.escape(text)}\s*[,.;:!]", known.said):
        return None  # "I need my PIN and I can't remember it."
    return call(tools.save_memory, content=text)


@action(free_text="verbatim")
def recall(known: Known, text: str, asks: Asks = "thing", is_from_memory: bool = False) -> Plan:
    """Any question comes here, so one that no fact answers is left to whoever else can."""
    question = Phrase(text, known.language)
    fitting, _ = _fitting(known, question, asks)
    if len(fitting) == 1:
        return call(tools.tell_memories, ids=[fitting[0].id])
    if fitting:
        return ForTheModel(known.say("memory.several_fit"))
    return ForTheModel(known.say("memory.do_not_know")) if is_from_memory or _is_private(question, asks) else None


@action(free_text="verbatim")
def recall_about(known: Known, text: str, is_from_memory: bool = False) -> Plan:
    """To know about Paris is not to know that the user lives there, unless they ask what they have told him."""
    topic = Phrase(text, known.language)
    is_from_memory |= topic.has("own")
    facts = [
        fact
        for fact in _about(known, topic)
        if is_from_memory or Phrase(fact.content, known.language).keys[0] in topic.keys
    ]
    if facts:
        return call(tools.tell_memories, ids=[fact.id for fact in facts])
    return ForTheModel(known.say("memory.do_not_know")) if is_from_memory else None


@action
def list_memories(known: Known) -> Plan:
    return call(tools.list_memories)


@action(free_text="verbatim")
def forget(known: Known, text: str, asks: Asks = "thing", is_from_memory: bool = False) -> Plan:
    """ "Forget the milk" is seldom about a fact, so a near match is asked about only if his memory is plainly meant."""
    named = Phrase(text, known.language)
    fitting, is_exact = _fitting(known, named, asks)
    about = _about(known, named)
    quoted = [fact for fact in about if _says_the_same(named, Phrase(fact.content, known.language))]
    is_from_memory |= asks != "thing"
    is_sure = is_exact and (is_from_memory or named.is_personal or len(named.keys) > 1)
    if len(sure := quoted or (fitting if is_sure else [])) == 1:
        return call(tools.forget_memory, memory=sure[0].id)
    if doubtful := sure or fitting or (about if is_from_memory or named.is_personal else []):
        return call(tools.forget_one_of, ids=[fact.id for fact in doubtful])
    return ForTheModel(known.say("memory.nothing_to_forget")) if is_from_memory or named.is_personal else None


@action
def forget_the_last(known: Known) -> Plan:
    """Right after he has saved one. To undo would leave its words in the conversation."""
    is_the_last = known.topic.get("memory_saved_in", "") == known.topic.get("changed_in") != ""
    return call(tools.forget_memory, memory=known.topic["memory"]) if is_the_last else None


@action
def forget_everything(known: Known) -> Plan:
    return ForTheModel(known.say("memory.one_at_a_time"))


@action(free_text="verbatim")
def learn_spelling(known: Known, text: str) -> Plan:
    """The spelling is kept as a memory, so it can be listed, undone and forgotten like any other."""
    doubling = "|".join(known.say.words("memory.double"))
    runs = re.findall(r"\w+", re.sub(rf"(?i)\b(?:{doubling})\W+(\w)\b", r"\1 \1", text))
    word = "".join(runs).capitalize()
    is_spelled = all(len(run) == 1 or run.isupper() for run in runs)
    if not (is_spelled and word.isalpha() and 3 <= len(word) <= MOST_SPELLED_LETTERS):
        return None
    fact = known.say("memory.spelling", word=word, letters="-".join(word.upper()))
    learned = known.say("memory.learned", word=word, letters=", ".join(word.upper()))
    return replace(call(tools.save_memory, content=fact, replaces="none"), tell=lambda _: learned)


def _fitting(known: Known, question: Phrase, asks: Asks) -> tuple[list[Fact], bool]:
    """The facts that answer it best, and whether they do so exactly."""
    fits = {fact: fit(question, asks, Phrase(fact.content, known.language)) for fact in _about(known, question)}
    exact = [fact for fact, how in fits.items() if how == "exact"]
    return exact or [fact for fact, how in fits.items() if how], bool(exact)


def _about(known: Known, topic: Phrase) -> list[Fact]:
    """Those that hold all its key words."""
    found: Sequence[Fact] = known.look(lambda context: Facts(context.home).holding(topic.clues)) if topic.keys else ()
    distinct = {fact.id: fact for fact in found}.values()
    return [fact for fact in distinct if set(topic.keys) <= set(Phrase(fact.content, known.language).keys)]


def _says_the_same(one: Phrase, other: Phrase) -> bool:
    return set(one.keys) == set(other.keys) and one.is_statement and one.has("speakers") == other.has("speakers")


def _is_private(question: Phrase, asks: Asks) -> bool:
    """Only the user could have told him."""
    return question.has("private") or (question.has("own") or (asks == "place" and question.has("speakers")))
