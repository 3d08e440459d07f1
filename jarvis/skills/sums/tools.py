"""Arithmetic and measures."""

import re
from typing import Annotated

from pydantic import Field

from jarvis.skills.sums import arithmetic, measures
from jarvis.skills.sums.results import Calculated, Converted, Scaled, Share
from jarvis.tools.base import Context, declare

Expression = Annotated[str, Field(max_length=500)]
# A name, or one name over another. Pint would work out any expression, however long that took.
Unit = Annotated[str, Field(max_length=40, pattern=r"^[A-Za-z°µ_ ]+(/[A-Za-z_ ]+)?$")]


@declare("reads", background=("routine", "mission", "dream"), from_other_rooms=True)
def calculate(context: Context, expression: Expression) -> Calculated:
    """Compute exactly. Use it for any arithmetic: + - * / // % ** and brackets, pi, e, sqrt, abs, round, floor, ceil,
    min, max, factorial, exp, ln, log(x, base), log10, log2, sin, cos, tan, asin, acos, atan, radians, degrees."""
    return Calculated(arithmetic.evaluate(expression), in_fractions=bool(re.search(r"\(\d+/\d+\)", expression)))


@declare("reads", background=("routine",), from_other_rooms=True)
def convert_units(context: Context, amount: float, unit: Unit, to: Unit, ingredient: str = "") -> Converted:
    """Convert a measure, with unit names such as mile, fluid_ounce, imperial_pint, degF, gas_mark or km/hour. Not
    money. Between a volume and a weight, give the ingredient, such as flour."""
    return Converted(
        *measures.convert(amount, unit, to, ingredient.lower(), context.settings.locale), ingredient.lower()
    )


@declare("reads", background=("routine",), from_other_rooms=True, for_model=False)
def split_bill(context: Context, expression: Expression) -> Share:
    """What each pays, to the cent."""
    return Share(arithmetic.evaluate(expression))


@declare("reads", background=("routine",), from_other_rooms=True, for_model=False)
def scale_measure(context: Context, expression: Expression, unit: Unit) -> Scaled:
    """A sum whose answer is in a unit, such as half of a recipe's cups."""
    return Scaled(measures.Measure(float(arithmetic.evaluate(expression)), unit))
