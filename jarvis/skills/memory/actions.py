"""What is asked of his memory. A fact is only ever said by a tool, which a locked screen refuses."""

import re
from dataclasses import replace

from jarvis.core import soul
from jarvis.core.errors import Missing
from jarvis.memory.facts import Fact, Facts
from jarvis.skills.memory import restating, tools
from jarvis.skills.memory.fitting import Asks, ComparedText, about, fit
from jarvis.understanding.actions import ForTheModel, Known, Plan, Say, action, call

MOST_SPELLED_LETTERS = 40
MOST_KEYS_OF_A_FACTS_NAME = 4


@action(free_text="verbatim")
def remember(known: Known, text: str = "", only_a_statement: bool = False, needs_a_pause: bool = False) -> Plan:
    """With no "that" before it, the text may be anything: "remember the Alamo", "remember me"."""
    if not text:
        raise Missing("memory.what", slot="text")
    if needs_a_pause and text in known.said and not re.search(rf"{re.escape(text)}\s*[,.;:!]", known.said):
        return None  # "I need my PIN and I can't remember it."
    fact = ComparedText(text := _in_full(known, text), known.language)
    is_a_question = known.said.endswith("?") and not re.search(known.say.words("memory.polite"), known.said)
    if is_a_question or fact.starts_with_a_verb or (not fact.is_statement and (only_a_statement or not fact.words[1:])):
        return None
    if restating.garbles(known, text):
        return None
    return [restating.saving(known, fact) for fact in re.split(known.say.words("memory.and_that"), text)]


def _in_full(known: Known, text: str) -> str:
    """With its "is" spelled out, if it has no other verb."""
    is_whole = ComparedText(text, known.language).is_statement
    return text if is_whole else re.sub(known.say.words("memory.short_is"), " is", text, count=1)


@action(free_text="verbatim")
def remember_too(known: Known, text: str, needs_a_subject: bool = False) -> Plan:
    """Right after "remember", as in "and that Tom is 7"."""
    if known.topic.get("last_action") not in ("remember", "remember_too"):
        return None
    if needs_a_subject and not ComparedText(text, known.language).halves[0].keys:
        return None
    return remember(known, text, only_a_statement=True)


@action(free_text="verbatim")
def restate(known: Known, text: str, old: str = "") -> Plan:
    """A whole statement, or the new value of what is named `old`."""
    said = ComparedText(text, known.language)
    if known.said.endswith("?") and not old:
        return None
    if old:
        return restating.replacing(known, old, text, statement="")
    subject, value = said.halves
    return restating.replacing(known, subject.text, value.text, text) if said.is_statement else None


@action(free_text="verbatim")
def recall(known: Known, text: str, asks: Asks = "thing", is_from_memory: bool = False, old: str = "") -> Plan:
    """Any question comes here, so one that no fact answers is left to whoever else can. `old` is its first part."""
    question = ComparedText(f"{old} {text}", known.language)
    fitting, _ = _fitting(known, question, asks)
    if len(fitting) == 1:
        return call(tools.tell_memories, ids=[fitting[0].id])
    if fitting:
        return ForTheModel(known.say("memory.several_fit"))
    is_private = _is_private(question, asks, ComparedText(known.said, known.language))
    return ForTheModel(known.say("memory.do_not_know")) if is_from_memory or is_private else None


@action
def recall_name(known: Known) -> Plan:
    """The user's own. How he is told to address them is no secret, as he says it to whoever speaks."""
    facts = known.look(lambda context: Facts(context.home).list())
    if named := [fact.id for fact in facts if re.match(known.say.words("memory.own_name"), fact.content)]:
        return call(tools.tell_memories, ids=named[:1])
    address = known.look(lambda context: soul.load(context.home).address)
    return Say(known.say("memory.address", name=address)) if address else ForTheModel(known.say("memory.do_not_know"))


@action(free_text="verbatim")
def recall_about(known: Known, text: str, is_from_memory: bool = False) -> Plan:
    """To know about Paris is not to know that the user lives there, unless they ask what they have told him."""
    topic = ComparedText(text, known.language)
    is_from_memory |= topic.has("own")
    facts = [
        fact
        for fact in about(known, topic)
        if is_from_memory or ComparedText(fact.content, known.language).keys[0] in topic.keys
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
    named = ComparedText(text, known.language)
    fitting, is_exact = _fitting(known, named, asks)
    related = about(known, named)
    quoted = [fact for fact in related if _says_the_same(named, ComparedText(fact.content, known.language))]
    is_from_memory |= asks != "thing"
    is_sure = is_exact and (is_from_memory or named.is_personal or len(named.keys) > 1)
    if len(sure := quoted or (fitting if is_sure else [])) == 1:
        return call(tools.forget_memory, memory=sure[0].id)
    may_be_a_fact = is_from_memory or named.is_personal
    # What follows a comma may be a reason or an exception, so he asks.
    related = related or about(known, ComparedText(text.partition(",")[0], known.language))
    if doubtful := sure or fitting or (related if may_be_a_fact else []):
        return call(tools.forget_one_of, ids=[fact.id for fact in doubtful])
    return ForTheModel(known.say("memory.nothing_to_forget")) if may_be_a_fact else None


@action(free_text="verbatim")
def no_longer(known: Known, text: str, old: str = "") -> Plan:
    """A fact that has stopped being true would be told wrongly, so he offers to forget it."""
    denied = ComparedText(f"{old} {text}", known.language)
    if not (old or denied.is_negative) or known.said.endswith("?"):
        return None
    facts = {fact.id: ComparedText(fact.content, known.language) for fact in about(known, denied)}
    stale = [name for name, fact in facts.items() if set(fact.keys) == set(denied.keys) and not fact.is_negative]
    return call(tools.forget_one_of, ids=stale) if stale else None


@action
def forget_the_last(known: Known, or_the_one_told: bool = False) -> Plan:
    """Right after he has saved one. To undo would leave its words in the conversation."""
    is_the_last = known.topic.get("memory_saved_in", "") == known.topic.get("changed_in") != ""
    if is_the_last:
        return call(tools.forget_memory, memory=known.topic["memory"])
    # "Forget that" may also mean "never mind".
    return (
        call(tools.forget_one_of, ids=[told.id]) if or_the_one_told and (told := restating.just_told(known)) else None
    )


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


def _fitting(known: Known, question: ComparedText, asks: Asks) -> tuple[list[Fact], bool]:
    """The facts that answer it best, and whether they do so exactly."""
    fits = {fact: fit(question, asks, ComparedText(fact.content, known.language)) for fact in about(known, question)}
    exact = [fact for fact, how in fits.items() if how == "exact"]
    return exact or [fact for fact, how in fits.items() if how], bool(exact)


def _says_the_same(one: ComparedText, other: ComparedText) -> bool:
    is_alike = one.has("speakers") == other.has("speakers") and one.is_negative == other.is_negative
    return set(one.keys) == set(other.keys) and one.is_statement and is_alike


def _is_private(question: ComparedText, asks: Asks, said: ComparedText) -> bool:
    """Only the user could have told him. A near miss of "where", such as "we're", asks nothing."""
    if asks == "whether" or (asks == "place" and not said.has("where")):
        return False
    if question.has("kept_elsewhere") or len(question.keys) > MOST_KEYS_OF_A_FACTS_NAME:
        return False
    return question.has("private", "own") or (asks == "place" and question.has("speakers"))
