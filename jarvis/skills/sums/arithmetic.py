"""Arithmetic on exact fractions. The expression is parsed, and never run."""

import ast
import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any

from jarvis.core.errors import Problem

Number = Fraction | float

MOST_DIGITS = 1000

_SIGNS = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-", "π": "pi"})
_CONSTANTS = {"pi": math.pi, "e": math.e, "tau": math.tau}


def evaluate(expression: str) -> Number:
    source = re.sub(r"%\s*of\b", "/100*", " ".join(expression.lower().translate(_SIGNS).split()))
    try:
        return _value(ast.parse(source, mode="eval").body, source)
    except ZeroDivisionError:
        raise Problem("sums.by_zero") from None
    except OverflowError:
        raise Problem("sums.too_large") from None
    except (SyntaxError, RecursionError, MemoryError):
        raise Problem("sums.unreadable") from None
    except (ValueError, TypeError):
        raise Problem("sums.not_real") from None


def _value(node: ast.expr, source: str) -> Number:
    match node:
        case ast.Constant(value=int(whole)):
            value: Any = whole
        case ast.Constant(value=float()):
            # From the digits as written, since 0.1 is not a tenth once it is a float.
            digits = Decimal(ast.get_source_segment(source, node) or "")
            if abs(digits.adjusted()) > MOST_DIGITS:
                raise Problem("sums.too_many_digits", most=MOST_DIGITS)
            value = digits
        case ast.Name(id=name) if name in _CONSTANTS:
            value = _CONSTANTS[name]
        case ast.UnaryOp(op=ast.UAdd() | ast.USub() as sign, operand=operand):
            value = _value(operand, source) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            value = _OPERATORS[type(sign)](_value(left, source), _value(right, source))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            value = _FUNCTIONS[name](*(_value(argument, source) for argument in arguments))
        case ast.Tuple():
            raise Problem("sums.comma")
        case _:
            raise Problem("sums.unknown", part=ast.unparse(node)[:60])
    return _bounded(value)


def _bounded(value: Any) -> Number:
    if isinstance(value, float):
        if not math.isfinite(value):
            raise OverflowError
        return value
    exact = Fraction(value)
    if _digits(exact) > MOST_DIGITS:
        raise Problem("sums.too_many_digits", most=MOST_DIGITS)
    return exact


def _digits(number: Fraction) -> float:
    return math.log10(max(abs(number.numerator), number.denominator))


def _power(base: Number, exponent: Number) -> Number:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        if _digits(base) * abs(exponent) <= MOST_DIGITS:
            return base**exponent.numerator
        if base.denominator == 1:
            raise Problem("sums.too_many_digits", most=MOST_DIGITS)
    return math.pow(base, exponent)


def _sqrt(number: Number) -> Number:
    if isinstance(number, Fraction):
        root = Fraction(math.isqrt(number.numerator), math.isqrt(number.denominator))
        if root * root == number:
            return root
    return math.sqrt(number)


def _whole(number: Number) -> int:
    if number != (whole := int(number)):
        raise ValueError
    if abs(whole) > MOST_DIGITS:
        raise Problem("sums.too_many_digits", most=MOST_DIGITS)
    return whole


def _round(number: Number, places: Number = Fraction(0)) -> Fraction:
    """Halves go away from zero, as at school."""
    scale = Fraction(10) ** _whole(places)
    return math.floor(abs(Fraction(number)) * scale + Fraction(1, 2)) / scale * (-1 if number < 0 else 1)


def written(number: Number) -> str:
    if isinstance(number, float):
        return f"about {number:.12g}"
    with localcontext(prec=4 * MOST_DIGITS) as decimals:
        if pow(10, decimals.prec - MOST_DIGITS, number.denominator) == 0:
            exact = f"{Decimal(number.numerator) / number.denominator:f}"
            if number.denominator == 1 or len(exact) <= 40:
                return exact
        decimals.prec = 12
        near = f"about {Decimal(number.numerator) / number.denominator:g}"
    return f"{near} (exactly {number})" if _digits(number) < 12 else near


_OPERATORS: dict[type[ast.operator], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: _power,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sqrt": _sqrt, "abs": abs, "round": _round, "floor": math.floor, "ceil": math.ceil, "min": min, "max": max,
    "factorial": lambda number: math.factorial(_whole(number)), "exp": math.exp, "ln": math.log, "log": math.log,
    "log10": math.log10, "log2": math.log2, "sin": math.sin, "cos": math.cos, "tan": math.tan, "asin": math.asin,
    "acos": math.acos, "atan": math.atan, "radians": math.radians, "degrees": math.degrees,
}  # fmt: skip
