"""A coin, dice, a random number and spelling."""

from jarvis.languages.spelling import fold
from jarvis.skills.games import tools
from jarvis.times.numbers import numbers
from jarvis.understanding.actions import Known, Plan, Say, action, call
from jarvis.understanding.slots import Slot

SLOTS = {
    "sides": Slot(numbers),
    "highest": Slot(numbers),
    "word": Slot(lambda words, start: [(start + 1, None)] if words[start].isalpha() else [], is_free=True),
}


@action
def flip_coin(_: Known) -> Plan:
    return call(tools.draw_numbers, is_a_coin=True)


@action
def roll_dice(_: Known, number: float = 1, sides: float = 6) -> Plan:
    can_be_rolled = number in range(1, tools.MOST_DRAWS + 1) and isinstance(sides, int) and sides > 1
    return call(tools.draw_numbers, count=number, highest=sides) if can_be_rolled else None


@action
def random_number(_: Known, number: float = 1, highest: float = 100) -> Plan:
    are_whole = isinstance(number, int) and isinstance(highest, int)
    return call(tools.draw_numbers, lowest=min(number, highest), highest=max(number, highest)) if are_whole else None


@action
def once_more(known: Known, label: str = "") -> Plan:
    asked = known.topic.get("drawn")
    return call(tools.draw_numbers, **asked) if asked and known.topic.get("last_action") in _OF_CHANCE else None


@action
def spell(known: Known, word: str, text: str = "") -> Plan:
    plain = fold(word).replace("'", "")
    if plain in known.say.words("games.no_word").split():
        return None
    letters = ", ".join(letter.upper() for letter in word if letter.isalpha())
    return Say(known.say("games.spelled", word=word.capitalize(), letters=letters), {"spelled": word})


@action
def spell_again(known: Known) -> Plan:
    return spell(known, word) if (word := known.just("games", "spelled")) else None


_OF_CHANCE = ("flip_coin", "roll_dice", "random_number", "once_more")
