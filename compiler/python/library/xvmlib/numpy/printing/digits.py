"""Counts the decimal digits of numbers, without making their text."""

import math

from xvmlib.machine import instruction, round_decimal, shorten, typed

# NumPy writes floats in scientific notation from these magnitudes.
SMALL = 1e-4
LARGE_FLOAT32 = 1e6


def has_minus(x: float) -> bool:
    """A NaN is printed without its sign."""
    return math.copysign(1.0, x) < 0.0 and not math.isnan(x)


def int_width(n: int) -> int:
    """With its minus."""
    width = 1
    if n < 0:
        width = 2
        # The most negative int has no opposite, and is as wide as its neighbour.
        n = -max(n, -0x7FFF_FFFF_FFFF_FFFF)
    while n >= 10:
        n //= 10
        width += 1
    return width


def to_float32(x: float) -> float:
    return instruction("ToSingle", x)


def shortest(x: float, is_float32: bool) -> float:
    """The float whose shortest digits are those that identify `x` in its own type."""
    return shorten(typed("float32", x)) if is_float32 else x


def exponent_of(x: float) -> int:
    """The power of ten of the first of its shortest digits."""
    if x == 0.0:
        return 0
    nearest = int(instruction("Floor", instruction("Log10", abs(x)) + 0.5))
    power = round_decimal(instruction("Pow", 10.0, float(nearest)), -nearest)
    return nearest if abs(x) >= power else nearest - 1


def decimals_of(x: float, exponent: int) -> int:
    """How many of its shortest digits follow the one that stands for `10 ** exponent`."""
    decimals = 0
    while round_decimal(x, decimals - exponent) != x:
        decimals += 1
    return decimals
