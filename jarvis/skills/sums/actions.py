"""From a spoken sum or measure to the calls of the tools."""

import re

from jarvis.core.errors import Missing
from jarvis.skills.sums import measures, spoken, tools
from jarvis.times.numbers import counts, numbers
from jarvis.times.words import Words, split
from jarvis.understanding.actions import Known, Plan, action, call
from jarvis.understanding.slots import Ends, Slot, label

_SCOOPS = ("cup", "teaspoon", "tablespoon", "milliliter", "centiliter", "deciliter", "liter")
_TIMES = ("second", "minute", "hour", "day", "week")
_NO_MEASURES = (*_TIMES, "percent", "gas_mark", "thermostat")


@action
def calculate(known: Known, sum: str = "") -> Plan:
    if not sum:
        raise Missing("sums.which_sum", slot="sum")
    if not (expression := _expression(known, sum)):
        return None
    if "that" in expression and (unit := known.topic.get("unit")):
        return call(tools.scale_measure, expression=_with_the_last(known, expression), unit=unit)
    return call(tools.calculate, expression=_with_the_last(known, expression))


@action
def scale(known: Known, sum: str, unit: str, ingredient: str = "") -> Plan:
    """ "Half of three quarters of a cup"."""
    expression = _expression(known, sum)
    if unit == "pound" and not ingredient and "100" in expression:  # A share of some pounds is one of money.
        return calculate(known, sum)
    is_a_measure = expression and unit not in _TIMES
    return call(tools.scale_measure, expression=_with_the_last(known, expression), unit=unit) if is_a_measure else None


@action
def reckon_measures(known: Known, measured: str, ingredient: str = "") -> Plan:
    """ "250 grams divided by four", "750 ml minus 200 ml"."""
    words, units = _without_units(Words(split(measured), known.language), 0)[-1][1:]
    expression = _expression(known, " ".join(words))
    is_a_measure = units[0] not in _NO_MEASURES and not (units[1:] and re.search(r"[*] | / ", expression))
    return call(tools.scale_measure, expression=expression, unit=units[0]) if expression and is_a_measure else None


@action
def cooking_time(
    known: Known, number: float, unit: str, amount: float, other_unit: str, parts: float = 0, thing: str = ""
) -> Plan:
    """So many minutes a pound of a `thing`, and `parts` minutes more."""
    expression = f"{number} * {amount} + {parts}"
    return call(tools.scale_measure, expression=expression, unit="minute") if unit == other_unit else None


@action
def change_due(known: Known, bill: float, price: float) -> Plan:
    return call(tools.calculate, expression=f"{bill} - {price}") if price <= bill else None


@action
def percentage(known: Known, number: float, bill: float) -> Plan:
    return call(tools.scale_measure, expression=f"100 * {number} / {bill}", unit="percent")


@action
def divide(known: Known, number: float, bill: float = 1) -> Plan:
    return call(tools.calculate, expression=f"{number} / {bill}")


@action
def split_bill(known: Known, people: int, bill: float = 0, tip: float = 0) -> Plan:
    total = bill or known.just("sums", "number")
    return call(tools.split_bill, expression=f"({total}) * (100 + {tip}) / 100 / {people}") if total else None


@action
def convert(
    known: Known,
    unit: str,
    amount: float | None = None,
    other_unit: str = "",
    parts: float = 0,
    part_unit: str = "",
    ingredient: str = "",
    thing: str = "",
) -> Plan:
    """With no second unit, it is the nearest one of the owner's own system. `thing` is what was measured."""
    is_metric, (part, count) = known.settings.locale.is_metric, measures.PARTS.get(unit, ("", 0))
    if unit in ("gas_mark", "thermostat") and amount is None:  # Its number comes after it.
        amount, parts = parts or None, 0
    if parts >= 1 and (not count or part_unit not in ("", part)):
        return None
    if unit == "degree":
        is_fahrenheit = other_unit == "degC" or (
            other_unit != "degF" and (amount or 0) > measures.OVENS[-1].celsius + 10
        )
        unit = "degF" if is_fahrenheit else "degC"
    if other_unit == "degree":
        other_unit = "degF" if unit == "degC" or (unit != "degF" and not is_metric) else "degC"
    other_unit = other_unit or ("gram" if ingredient and unit != "gram" else measures.usual(unit, is_metric))
    if not other_unit:
        raise Missing("sums.into_what", slot="unit")
    if amount is None and other_unit in (
        "degC",
        "degF",
        "fan",
        "gas_mark",
    ):  # One degree tells nothing about the others.
        raise Missing("sums.how_many_degrees", slot="amount")
    ingredient = ingredient or ("butter" if "stick" in (unit, other_unit) else "")
    if not ingredient and {unit, other_unit} & {*_SCOOPS} and {unit, other_unit} & {"gram", "kilogram", "pound"}:
        raise Missing("sums.of_what", slot="ingredient")
    amount = (1 if amount is None else amount) + (parts if parts < 1 else parts / count)
    return call(tools.convert_units, amount=amount, unit=unit, to=other_unit, ingredient=ingredient)


@action
def convert_again(known: Known, other_unit: str) -> Plan:
    """The last answer in another unit."""
    unit = known.just("sums", "unit")
    return convert(known, unit, float(known.topic["number"]), other_unit) if unit else None


def _expression(known: Known, said: str) -> str:
    """Empty if it can't be read, or is about a last answer that there isn't."""
    if re.fullmatch(r"[\d\s.+*/×÷^()−-]+", said):
        return re.sub(r"(?<=[/÷] )(\d+/\d+)", r"(\1)", re.sub(r"\b(\d+) (\d+/\d+)", r"(\1 + (\2))", said))
    if re.search(r"[()^!]", said):  # They change a sum, and are not among its words.
        return ""
    words = Words(split(re.sub(r" [-−] ", f" {known.say.words('common.minus')} ", said)), known.language)
    expression = dict(_sums(words, 0)).get(len(words.words), "")
    return "" if "that" in expression and not known.just("sums", "number") else expression


def _with_the_last(known: Known, expression: str) -> str:
    return expression.replace("that", f"({known.topic.get('number', '').replace('/', ' / ')})")


def _sums(words: Words, start: int) -> Ends:
    """The "of a" in "half of 3/4 of a cup" ends the sum, and so does a currency."""
    for end, expression in spoken.expressions(words, start):
        yield from ((at, expression) for at in (end, *words.past("of_a", end), *words.past("sums.money", end)))


def _without_units(words: Words, start: int) -> list[tuple[int, list[str], list[str]]]:
    """For each place where it could end: the words without their units, and those, as long as they are all one."""
    found: list[tuple[int, list[str], list[str]]] = []
    at, rest, units = start, list[str](), list[str]()
    while at < len(words.words):
        if unit := max(words.meanings("sums.units", at), default=None):
            if units and unit[1] != units[0]:
                break
            at, units = unit[0], [*units, unit[1]]
        else:
            at, rest = at + 1, [*rest, words[at]]
        found.append((at, rest, units))
    return found


def _measures(words: Words, start: int) -> Ends:
    """A sum that begins with a measure."""
    if not any(words.past("sums.units", end) for end, _ in numbers(words, start)):
        return
    for end, rest, units in _without_units(words, start):
        if units and len(rest) in dict(spoken.expressions(Words(rest, words.language), 0)):
            yield end, None


def _unit(words: Words, start: int) -> Ends:
    yield from words.meanings("sums.units", start)
    for place, system in words.meanings("sums.systems", start):
        units = words.meanings("sums.units", place)
        yield from ((end, f"{system}_{unit}") for end, unit in units if measures.depends_on_the_system(unit))


def _amount(words: Words, start: int) -> Ends:
    yield from counts(words, start)
    for place in words.past("common.minus", start):
        yield from ((end, -number) for end, number in numbers(words, place))


def _price(words: Words, start: int) -> Ends:
    yield from (*numbers(words, start), *spoken.prices(words, start))
    yield from (each for each in spoken.in_two_parts(words, start) if each[1] < 100)


SLOTS = {
    "sum": Slot(lambda words, start: ((end, None) for end, _ in _sums(words, start))),
    "ingredient": Slot(lambda words, start: words.meanings("sums.ingredients", start)),
    "amount": Slot(_amount),
    **dict.fromkeys(("unit", "other_unit", "part_unit"), Slot(_unit)),
    **dict.fromkeys(("parts", "people", "tip"), Slot(numbers)),
    **dict.fromkeys(("bill", "price"), Slot(_price)),
    "measured": Slot(_measures),
    "thing": Slot(label, is_free=True),
}
