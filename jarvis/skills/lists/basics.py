"""Adding to the shopping list, in a language that has no folder."""

from jarvis.skills.lists import tools
from jarvis.skills.lists.results import Added
from jarvis.understanding.actions import Known, Step, call
from jarvis.understanding.basics import Phrasebook


def _add(known: Known, book: Phrasebook, item: str) -> Step:
    def reply(result: Added) -> str:
        tasks = book.series([todo.task for todo in (*result.new, *result.already_there)])
        return book.reply(item=tasks) or tasks

    return book.after(call(tools.add_to_list, list=known.say("lists.shopping"), items=book.parts(item)), reply)


INTENTS = {"HassShoppingListAddItem": _add}
