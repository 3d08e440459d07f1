"""A fact that is said again with another value: "actually the key is in the garage now"."""

from jarvis.memory.facts import Fact, Facts
from jarvis.skills.memory import tools
from jarvis.skills.memory.fitting import ComparedText, about, are_alike
from jarvis.tools.base import Context
from jarvis.understanding.actions import Call, Known, call


def just_told(known: Known) -> Fact | None:
    """The one that he has just saved or recalled."""
    if not (told := known.just("memory", "memory")):
        return None
    return next((fact for fact in known.look(_every) if fact.id == told), None)


def saving(known: Known, content: str) -> Call:
    """The tool asks before it replaces a fact, unless that is the one just spoken of, with a value of its kind."""
    told = just_told(known)
    said = ComparedText(known.said, known.language)
    # The "no" that answers his question is no correction.
    says_so = said.has("changed") and not set(ComparedText(content, known.language).words[-1:]).isdisjoint(said.words)
    if told and says_so and told == _replaced_by(known, content) and _is_alike(known, told, content):
        return call(tools.restate_memory, content=content, told=told.id)
    return call(tools.save_memory, content=content)


def replacing(known: Known, subject: str, value: str, statement: str) -> Call | None:
    """None unless it is about a fact that he has. A `subject` may be "it", or short for the one just spoken of."""
    named, told = ComparedText(subject, known.language), just_told(known)
    if told and value and _stands_for(named, ComparedText(told.content, known.language).halves[0]):
        statement = _with_value(known, told, value)
        is_elsewhere = ComparedText(value, known.language).has("kept_elsewhere")
        if not named.keys and (is_elsewhere or not _is_alike(known, told, statement)):
            return None  # "It's on the list now." "Actually it's fine."
    elif not statement:
        facts = [fact for fact in about(known, named) if _is_named(named, ComparedText(fact.content, known.language))]
        statement = _with_value(known, facts[0], value) if len(facts) == 1 else ""
    return saving(known, statement) if statement and _replaced_by(known, statement) else None


def garbles(known: Known, content: str) -> bool:
    """To swap words for "change the code to 9876" would make "the garage 9876 is 1234"."""
    if content in known.said or not (told := just_told(known)):
        return False
    (old, old_value), (new, value) = (ComparedText(text, known.language).halves for text in (told.content, content))
    return bool(old.keys) and old_value == value and old.head not in new.keys


def _stands_for(short: ComparedText, subject: ComparedText) -> bool:
    if not short.keys:
        return bool(subject.keys) and short.has("pronouns")
    return subject.head in short.keys and set(short.keys) <= set(subject.keys) and not short.has("own", "others")


def _is_named(name: ComparedText, fact: ComparedText) -> bool:
    return set(name.keys) == set(fact.halves[0].keys) and not name.has("others")


def _with_value(known: Known, fact: Fact, value: str) -> str:
    return fact.content.removesuffix(ComparedText(fact.content, known.language).halves[1].text) + value


def _is_alike(known: Known, fact: Fact, content: str) -> bool:
    return are_alike(ComparedText(fact.content, known.language), ComparedText(content, known.language))


def _replaced_by(known: Known, content: str) -> Fact | None:
    return known.look(lambda context: Facts(context.home, language=known.language).seemingly_replaced_by(content))


def _every(context: Context) -> list[Fact]:
    return Facts(context.home).list()
