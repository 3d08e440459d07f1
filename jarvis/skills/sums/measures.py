"""Converting measures: units by Pint, within one system, and what a cook converts by table."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from jarvis.core.errors import Problem
from jarvis.settings.locale import Locale, session_locale

if TYPE_CHECKING:
    from pint import UnitRegistry

GRAMS_PER_US_CUP = {
    "flour": 125, "cornflour": 120, "sugar": 200, "brown sugar": 220, "icing sugar": 120, "butter": 227, "oil": 218,
    "water": 237, "milk": 244, "cream": 238, "yogurt": 245, "honey": 340, "syrup": 320, "rice": 185, "oats": 90,
    "cocoa": 85, "salt": 290, "baking powder": 220, "yeast": 150, "ground almonds": 96, "nuts": 120, "raisins": 150,
    "chocolate chips": 170, "grated cheese": 110, "peanut butter": 258, "lentils": 190, "couscous": 175,
    "breadcrumbs": 110, "coconut": 85, "margarine": 227, "stock": 240, "buttermilk": 245, "golden syrup": 340,
    "molasses": 337, "baking soda": 220,
}  # fmt: skip
"""Level, and spooned in; brown sugar is packed."""
FAN_COOLER_CELSIUS = 20
THERMOSTAT_STEP_CELSIUS = 30
PARTS = {"foot": ("inch", 12), "stone": ("pound", 14), "pound": ("ounce", 16)}
"""Units that people count in together, as in 5 feet 10 inches."""


class Oven(NamedTuple):
    """One setting, as the dials are marked."""

    gas_mark: float
    celsius: int
    fahrenheit: int

    @property
    def dials(self) -> dict[str, float]:
        fan = self.celsius - FAN_COOLER_CELSIUS
        return {"gas_mark": self.gas_mark, "degC": self.celsius, "degF": self.fahrenheit, "fan": fan}


OVENS = tuple(map(
    Oven, (0.25, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9), (110, 120, 140, 150, 160, 180, 190, 200, 220, 230, 240),
    range(225, 500, 25),
))  # fmt: skip

_OF_A_SYSTEM = re.compile(r"(?:(us|imperial|metric)_)?(cup|teaspoon|tablespoon|fluid_ounce|pint|quart|gallon)s?")
_IN_PINT = {"us": "{}", "imperial": "imperial_{}", "metric": "metric_{}"}
_COUNTERPARTS = (
    ("inch", "centimeter"), ("foot", "meter"), ("yard", "meter"), ("mile", "kilometer"), ("ounce", "gram"),
    ("pound", "kilogram"), ("stone", "kilogram"), ("fluid_ounce", "milliliter"), ("cup", "milliliter"),
    ("quart", "liter"), ("pint", "liter"), ("gallon", "liter"), ("degF", "degC"), ("mile/hour", "kilometer/hour"),
)  # fmt: skip
_SPOONS = ("teaspoon", "tablespoon")


class Measure(NamedTuple):
    amount: float
    unit: str
    system: str = ""
    """Whose cup or pint it is, where that makes a difference."""


def convert(amount: float, unit: str, to: str, ingredient: str, locale: Locale) -> tuple[Measure, Measure]:
    """What was given and what it comes to."""
    import pint

    try:
        unit, to = (_fluid_beside_a_volume(*pair, ingredient) for pair in ((unit, to), (to, unit)))
        system = _system([unit, to], ingredient, locale)
        given, wanted = _in_system(amount, unit, system), _in_system(0, to, system)
        return given, wanted._replace(amount=_as(_quantity(given), wanted, ingredient))
    except pint.DimensionalityError:
        raise Problem("sums.unlike") from None
    except (pint.PintError, ValueError, TypeError):
        raise Problem("sums.unknown_units", unit=unit, to=to) from None


def usual(unit: str, is_metric: bool) -> str:
    """What a unit becomes when no other is named. Empty for one of the owner's own system."""
    if unit in ("gas_mark", "thermostat", "fan"):
        return "degC"
    return next((pair[is_metric] for pair in _COUNTERPARTS if pair[not is_metric] == unit), "")


def depends_on_the_system(unit: str) -> bool:
    return bool(_OF_A_SYSTEM.fullmatch(unit))


def oven(measure: Measure) -> Oven | None:
    """The setting that is marked so on a dial."""
    return next((each for each in OVENS if each.dials.get(measure.unit) == measure.amount), None)


def _system(units: list[str], ingredient: str, locale: Locale) -> str:
    """One for both units. A recipe in cups is American, unless the owner's own country has a metric cup."""
    found = [match for unit in units if (match := _OF_A_SYSTEM.fullmatch(unit.lower()))]
    if len(named := {match[1] for match in found if match[1]}) == 1 and not all(match[1] for match in found):
        return str(named.pop())
    country, kinds = session_locale("LC_MEASUREMENT"), {match[2] for match in found}
    is_customary = bool(kinds - {"cup", *_SPOONS})
    if kinds <= {*_SPOONS}:
        return "metric" if locale.is_metric else "us"
    if re.search(r"_(GB|IE)", country):
        return "imperial" if is_customary or not (ingredient or found[1:]) else "us"
    return "metric" if locale.is_metric and "_" in country and not (is_customary or found[1:]) else "us"


def _in_system(amount: float, unit: str, system: str) -> Measure:
    if not (found := _OF_A_SYSTEM.fullmatch(unit.lower())):
        return Measure(amount, unit)
    system = found[1] or system
    return Measure(amount, found[2], "metric" if system == "imperial" and found[2] in _SPOONS else system)


def _fluid_beside_a_volume(unit: str, other: str, ingredient: str) -> str:
    is_volume = _OF_A_SYSTEM.fullmatch(other.lower()) or re.search(r"(?i)lit(er|re)s?$|^[mcd]?l$", other)
    return "fluid_ounce" if unit in ("ounce", "ounces", "oz") and is_volume and not ingredient else unit


def _unit(measure: Measure) -> Any:
    return _registry().Unit(_IN_PINT.get(measure.system, "{}").format(measure.unit))


def _quantity(measure: Measure) -> Any:
    if measure.unit != "gas_mark":
        return _registry().Quantity(measure.amount, _unit(measure))
    if not (setting := oven(measure)):
        raise Problem("sums.no_such_mark")
    return _registry().Quantity(setting.celsius, "degC")


def _as(quantity: Any, wanted: Measure, ingredient: str) -> float:
    if wanted.unit == "gas_mark":
        celsius = quantity.to("degC").magnitude
        if abs((nearest := min(OVENS, key=lambda each: abs(each.celsius - celsius))).celsius - celsius) > 10:
            raise Problem("sums.no_such_mark")
        return nearest.gas_mark
    if {quantity.dimensionality, _unit(wanted).dimensionality} == {_registry().get_dimensionality(u) for u in "gl"}:
        if ingredient not in GRAMS_PER_US_CUP:
            raise Problem("sums.unknown_ingredient")
        density = _registry().Quantity(GRAMS_PER_US_CUP[ingredient], "gram / cup")
        quantity = quantity / density if quantity.check("[mass]") else quantity * density
    return float(quantity.to(_unit(wanted)).magnitude)


@cache
def _registry() -> "UnitRegistry[Any]":
    import pint

    registry: UnitRegistry[Any] = pint.UnitRegistry()
    for definition in (
        "metric_cup = 250 ml", "metric_tablespoon = 15 ml", "metric_teaspoon = 5 ml", "stick = 4 ounce",
        f"fan = kelvin; offset: {273.15 + FAN_COOLER_CELSIUS}",
        f"thermostat = {THERMOSTAT_STEP_CELSIUS} * kelvin; offset: 273.15",
    ):  # fmt: skip
        registry.define(definition)
    return registry
