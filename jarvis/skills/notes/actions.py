"""What is asked of the notes."""

from jarvis.core.errors import Missing
from jarvis.memory.matching import key_words
from jarvis.skills.notes import tools
from jarvis.tools.permissions import is_locked_out
from jarvis.understanding.actions import ForTheModel, Known, Plan, action, call

TITLE_WORDS = 8
LONGEST_TITLE_CHARACTERS = 100


@action(free_text="verbatim")
def make_note(known: Known, text: str = "") -> Plan:
    if not text:
        raise Missing("notes.what", slot="text")
    if text.casefold() in known.say.words("notes.said_before"):
        return ForTheModel(known.say("notes.say_the_words"))
    return call(tools.create_note, title=" ".join(text.split()[:TITLE_WORDS])[:LONGEST_TITLE_CHARACTERS], content=text)


@action(free_text="verbatim")
def read_notes(known: Known, text: str = "", number: int = 5, if_noted: bool = False, fewest_words: int = 2) -> Plan:
    """`if_noted` is for a question that names no note: one alone must hold its `fewest_words` key words or more."""
    if if_noted and not (len(key_words(text, known.language)) >= fewest_words and _notes_holding(known, text) == 1):
        return None
    return call(tools.list_notes, count=number, about=text) if number in range(1, 11) else None


@action(free_text="verbatim")
def delete_note(known: Known, text: str = "") -> Plan:
    return call(tools.delete_note, note=text)


@action(free_text="verbatim")
def that_note(known: Known, deletes: bool = False, says_note: bool = False, text: str = "") -> Plan:
    """The one that he has just written or read. A bare "it" may be anything else."""
    if note := text or known.just("notes", "note"):
        return delete_note(known, note) if deletes else read_notes(known, note)
    if says_note:
        raise Missing("notes.which_one", slot="text")
    return None


@action
def delete_all_notes(known: Known) -> Plan:
    return ForTheModel(known.say("notes.one_at_a_time"))


def _notes_holding(known: Known, text: str) -> int:
    return known.look(lambda context: 0 if is_locked_out(context) else len(tools.holding(context, text)))
