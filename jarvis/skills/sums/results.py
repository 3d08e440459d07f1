"""A number or a measure, exact for the model and rounded for a listener."""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any

from jarvis.skills.sums import arithmetic, measures
from jarvis.skills.sums.arithmetic import Number
from jarvis.skills.sums.measures import Measure
from jarvis.tools.results import Result, Wording

SUM_DIGITS = 5
MEASURE_DIGITS = 3
COOKS_TOLERANCE = 0.05
"""A cup or a spoon this near to a mark on it is said as that mark."""

_MARKS = {"": 0, "⅛": 1 / 8, "⅙": 1 / 6, "¼": 1 / 4, "⅓": 1 / 3, "⅜": 3 / 8, "½": 1 / 2, "⅔": 2 / 3, "¾": 3 / 4}
_SCOOPED = ("cup", "teaspoon", "tablespoon", "stick")


@dataclass(frozen=True)
class Calculated(Result):
    value: Number
    in_fractions: bool = False

    def reply(self, say: Wording) -> str:
        number = _rounded(self.value, SUM_DIGITS, say, least_places=2)
        if (
            self.in_fractions
            and isinstance(self.value, Fraction)
            and 0 < self.value < 1
            and self.value.denominator < 99
        ):
            number = say("sums.or", first=self.value, second=number)
        return say("sums.result", number=number)

    def for_model(self, say: Wording) -> str:
        return arithmetic.written(self.value)

    def topic(self) -> dict[str, Any]:
        return {"number": str(self.value), "unit": ""}


@dataclass(frozen=True)
class Share(Result):
    """What each of several people pays."""

    value: Number

    def reply(self, say: Wording) -> str:
        cents = round(self.value * 100)
        number = _digits(f"{cents / 100:.2f}".removesuffix(".00"), say)
        return say("sums.each", number=number if cents == self.value * 100 else say("sums.about", number=number))

    def topic(self) -> dict[str, Any]:
        return {"number": str(self.value), "unit": ""}


@dataclass(frozen=True)
class Scaled(Result):
    measure: Measure

    def reply(self, say: Wording) -> str:
        return say("sums.result", number=_spoken(self.measure, say))

    def topic(self) -> dict[str, Any]:
        return {"number": repr(self.measure.amount), "unit": self.measure.unit}


@dataclass(frozen=True)
class Converted(Result):
    given: Measure
    found: Measure
    ingredient: str = ""

    def reply(self, say: Wording) -> str:
        given, found = self.given, self.found
        setting = measures.oven(given)
        if setting and given.unit == "gas_mark" and found.unit in ("degC", "degF"):
            return _capital(say("sums.oven", given=_spoken(given, say), **setting.dials))
        # The system is named once, and a spoon's makes too little difference.
        named = [each.system if "spoon" not in each.unit else "" for each in (given, found)]
        first = _in_parts(given, say, exactly=True) or _spoken(given._replace(system=named[0]), say, digits=12)
        if self.ingredient and found.unit == "gram":
            weight = round(found.amount / 5) * 5 if found.amount > 50 else round(found.amount, found.amount < 10)
            second = say("sums.about", number=_spoken(found._replace(amount=weight), say))
        else:
            second = _spoken(found._replace(system="" if named[0] == named[1] else named[1]), say)
        if in_parts := _in_parts(found, say):
            second = say("sums.or", first=second, second=in_parts)
        if setting and (dial := setting.dials.get(found.unit)):
            second = second if dial == round(found.amount) else say("sums.on_a_dial", exact=second, dial=dial)
        if self.ingredient:
            first = say("sums.of", measure=first, ingredient=_names("ingredients", self.ingredient, say)[0])
        return _capital(say("sums.converted", given=first, found=second))

    def for_model(self, say: Wording) -> str:
        return " ".join(f"{self.found.amount:.12g} {self.found.system} {self.found.unit}".split())

    def topic(self) -> dict[str, Any]:
        return {"number": repr(self.found.amount), "unit": self.found.unit}


def _spoken(measure: Measure, say: Wording, digits: int = MEASURE_DIGITS) -> str:
    amount, unit, system = measure
    one, several, *_ = _names("units", unit, say) * 2
    if unit in ("gas_mark", "thermostat"):
        return f"{one} {_at_a_mark(amount) if amount < 1 else round(amount)}"
    mark = _at_a_mark(amount) if unit in _SCOOPED else ""
    is_one = (
        mark in (*_MARKS, "1") if mark else abs(amount) < 2 if say.words("sums.is_singular_below_two") else amount == 1
    )
    name = say(f"sums.{system}", unit=one if is_one else several) if system else one if is_one else several
    if mark:
        said = say("sums.part_of", part=mark, unit=name) if mark in _MARKS else f"{mark} {name}"
        is_exact = any(abs(amount - part - round(amount - part)) < 1e-6 for part in _MARKS.values())
        return said if is_exact else say("sums.about", number=said)
    return f"{_rounded(float(f'{amount:.12g}'), digits, say, exact_digits=max(digits, 4))} {name}"


def _at_a_mark(amount: float) -> str:
    """ "2¾", if it is near enough to that."""
    errors = {
        f"{whole or ''}{sign}": abs(whole + part - amount)
        for whole in (int(amount), int(amount) + 1)
        for sign, part in _MARKS.items()
        if not whole or sign not in ("⅛", "⅙", "⅜") or whole + part == amount
    }
    mark = min(errors, key=errors.__getitem__)
    return mark if 0 < amount < 20 and errors[mark] <= COOKS_TOLERANCE * amount else ""


def _in_parts(measure: Measure, say: Wording, *, exactly: bool = False) -> str:
    """ "5 feet 11 inches"."""
    part, count = measures.PARTS.get(measure.unit, ("", 1))
    wholes, parts = divmod(round(measure.amount * count), count)
    if not (0 < wholes < 30 and parts) or (exactly and abs(wholes + parts / count - measure.amount) > 1e-6):
        return ""
    return f"{_spoken(Measure(wholes, measure.unit), say)} {_spoken(Measure(parts, part), say)}"


def _rounded(value: Number, digits: int, say: Wording, *, least_places: int = 0, exact_digits: int = 0) -> str:
    """The whole part is never rounded."""
    numerator, denominator = (Decimal(f"{value:.12g}") if isinstance(value, float) else value).as_integer_ratio()
    with localcontext(prec=2 * arithmetic.MOST_DIGITS) as decimals:
        exact = Decimal(numerator) / denominator
        is_short = len(exact.normalize().as_tuple().digits) <= exact_digits
        decimals.prec = exact_digits if is_short else max(digits, exact.adjusted() + 1 + least_places)
        near = exact.normalize()
    number = _digits(f"{near:f}", say)
    return number if near == exact else say("sums.about", number=number)


def _digits(number: str, say: Wording) -> str:
    return number.replace(".", ",") if say.words("times.has_decimal_comma") else number


def _names(table: str, value: str, say: Wording) -> list[str]:
    """Its spellings, of which the first two are the singular and the plural."""
    names = next((names for names, each in say.words(f"sums.{table}").items() if each == value), value)
    return [name.strip() for name in names.split("|")]


def _capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
