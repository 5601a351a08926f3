"""Python's `statistics`. As in CPython, sums are exact and each result is rounded once."""

import math
from collections import Counter
from typing import Any

import numpy as np

from xvmlib.machine import lazy, refuse, routine, type_name
from xvmlib.statistics.naturals import (
    add_at,
    add_product,
    compare,
    natural_of,
    product,
    rounded_root,
    truncated_root,
)

__all__ = [
    "StatisticsError",
    "fmean",
    "mean",
    "median",
    "median_high",
    "median_low",
    "mode",
    "pstdev",
    "pvariance",
    "stdev",
    "variance",
]


class StatisticsError(ValueError): ...


def _split(x: Any) -> tuple[int, int]:
    """Its magnitude, as an int and a power of two to multiply that by."""
    if isinstance(x, int):
        return abs(x), 0
    if not isinstance(x, float):
        refuse(f"`statistics` does not take a '{type_name(x)}' in xvm", "use NumPy's own function")
    if not math.isfinite(x):
        raise ValueError("these statistics of infinity or NaN are not available in xvm")
    fraction, exponent = math.frexp(abs(x))
    return int(math.ldexp(fraction, 53)), exponent - 53


@routine
def _sum(items: list[Any]) -> tuple[int, list[int], int]:
    """Its sign, and its magnitude in units of a power of two, whose exponent comes last."""
    unit = min(_split(x)[1] for x in items)
    gains: list[int] = []
    losses: list[int] = []
    for x in items:
        amount, exponent = _split(x)
        add_at(losses if x < 0 else gains, amount, exponent - unit)
    sign = -1 if compare(gains, losses) < 0 else 1
    larger, smaller = (losses, gains) if sign < 0 else (gains, losses)
    add_product(larger, smaller, [1], -1)
    return sign, larger, unit


@routine
def _spread(items: list[Any]) -> tuple[list[int], int]:
    """The count times the sum of the squared deviations, and the exponent of the items' unit."""
    _, total, unit = _sum(items)
    squares: list[int] = []
    for x in items:
        amount, exponent = _split(x)
        digits = natural_of(amount, exponent - unit)
        add_product(squares, digits, digits, 1)
    spread = product(squares, natural_of(len(items)))
    add_product(spread, total, total, -1)
    return spread, unit


def _quotient(items: list[Any], top: list[int], bottom: list[int], exponent: int) -> Any:
    """Has the type of the items, unless they are ints and it is not whole."""
    zero = sum(type(x)(0) for x in items)
    result = rounded_root(top, bottom, 1, exponent)
    if not isinstance(zero, int):
        return np.float64(result) if isinstance(zero, np.float64) else result
    if result >= 2.0**63:
        raise OverflowError("the result does not fit in 64 bits")
    whole, is_exact = truncated_root(top, bottom, 1, 0)
    return whole if is_exact else result


@lazy
def _at_least(count: int, data: Any, name: str) -> list[Any]:
    items = list(data)
    if len(items) < count:
        wanted = "one data point" if count == 1 else "two data points"
        raise StatisticsError(f"{name} requires at least {wanted}")
    return items


@lazy
def mean(data: Any) -> Any:
    items = _at_least(1, data, "mean")
    if not all(math.isfinite(x) for x in items):
        return sum(x for x in items if not math.isfinite(x)) / len(items)
    sign, total, unit = _sum(items)
    return sign * _quotient(items, total, natural_of(len(items)), unit)


@lazy
def fmean(data: Any) -> float:
    items = _at_least(1, data, "fmean")
    return math.fsum(items) / len(items)


def _divisor(items: list[Any], lost_degrees: int) -> list[int]:
    return natural_of(len(items) * (len(items) - lost_degrees))


def _variance(items: list[Any], lost_degrees: int) -> Any:
    spread, unit = _spread(items)
    return _quotient(items, spread, _divisor(items, lost_degrees), 2 * unit)


def _deviation(items: list[Any], lost_degrees: int) -> float:
    spread, unit = _spread(items)
    return rounded_root(spread, _divisor(items, lost_degrees), 2, unit)


@lazy
def variance(data: Any) -> Any:
    return _variance(_at_least(2, data, "variance"), 1)


@lazy
def pvariance(data: Any) -> Any:
    return _variance(_at_least(1, data, "pvariance"), 0)


@lazy
def stdev(data: Any) -> float:
    return _deviation(_at_least(2, data, "stdev"), 1)


@lazy
def pstdev(data: Any) -> float:
    return _deviation(_at_least(1, data, "pstdev"), 0)


@lazy
def _middle(data: Any) -> tuple[Any, Any, bool]:
    """The two items in the middle, and whether they are one."""
    items = sorted(data)
    if len(items) == 0:
        raise StatisticsError("no median for empty data")
    return items[(len(items) - 1) // 2], items[len(items) // 2], len(items) % 2 == 1


@lazy
def median(data: Any) -> Any:
    low, high, is_one = _middle(data)
    return low if is_one else (low + high) / 2


@lazy
def median_low(data: Any) -> Any:
    return _middle(data)[0]


@lazy
def median_high(data: Any) -> Any:
    return _middle(data)[1]


@lazy
def mode(data: Any) -> Any:
    counts = Counter(item for item in data)
    if len(counts) == 0:
        raise StatisticsError("no mode for empty data")
    return counts.most_common(1)[0][0]
