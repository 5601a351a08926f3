"""Writes the elements of an array as words of one width.

Each class has `width`, and `show(k)`, which writes element `k` up to its trailing blanks and gives
their number. The caller writes those, as NumPy drops them at the end of a line.
"""

import math
from typing import Any

from xvmlib.machine import instruction, raw, record, round_decimal, routine, show
from xvmlib.numpy.printing.digits import (
    LARGE_FLOAT32,
    SMALL,
    decimals_of,
    exponent_of,
    has_minus,
    int_width,
    shortest,
    to_float32,
)
from xvmlib.numpy.printing.options import options

_LARGE_FLOAT64 = 1e8
_WIDEST_RATIO = 1000.0
# Dividing by a power of ten leaves this many decimals right.
_MANTISSA_DECIMALS = 13


def show_times(text: str, count: int) -> None:
    for _ in range(count):
        show(text)


@record
class _Bools:
    items: Any
    width: int

    def show(self, k: int) -> int:
        if self.items.at((k,)):
            show(" True")
        else:
            show("False")
        return 0


@record
class _Ints:
    items: Any
    width: int

    def show(self, k: int) -> int:
        kind = "u" if self.items.dtype.kind == "u" else "d"
        show("{:{}" + kind + "}", raw(self.items.at((k,))), self.width)
        return 0


@record
class _Floats:
    items: Any
    width: int
    is_float32: bool
    has_plus: bool
    # The width after the point, without the exponent.
    decimals: int
    # Zero in positional notation.
    exponent_digits: int

    def show(self, k: int) -> int:
        return _show_float(self, float(self.items.at((k,))))


@record
class _Complexes:
    real: _Floats
    imag: _Floats
    width: int

    def show(self, k: int) -> int:
        show_times(" ", self.real.show(k))
        blanks = self.imag.show(k)
        show("j")
        return blanks


@routine
def _ints(items: Any) -> _Ints:
    width = 1
    for k in range(items.shape[0]):
        n = raw(items.at((k,)))
        if items.dtype.kind == "u" and n < 0:
            width = max(width, int_width(instruction("DivUnsigned", n, 10)) + 1)
        else:
            width = max(width, int_width(n))
    return _Ints(items, width)


def _needs_exponent(items: Any, is_float32: bool) -> bool:
    least, greatest = 0.0, 0.0
    for k in range(items.shape[0]):
        size = abs(float(items.at((k,))))
        if math.isfinite(size) and size != 0.0:
            least = size if least == 0.0 else min(least, size)
            greatest = max(greatest, size)
    if greatest >= (LARGE_FLOAT32 if is_float32 else _LARGE_FLOAT64):
        return True
    if options.suppress or greatest == 0.0:
        return False
    if least < (to_float32(SMALL) if is_float32 else SMALL):
        return True
    ratio = greatest / least
    return (to_float32(ratio) if is_float32 else ratio) > _WIDEST_RATIO


@routine
def _rounded(x: float, is_float32: bool, precision: int, has_exponent: bool) -> Any:
    """The shortest digits of `x`, or at most `precision` decimals: value, exponent and decimals."""
    value = shortest(x, is_float32)
    exponent = exponent_of(value) if has_exponent else 0
    if round_decimal(value, precision - exponent) != value:
        value = round_decimal(x, precision - exponent)
        if not math.isfinite(value):
            # It was rounded past the greatest float. A tenth of it has the same digits.
            tenth = round_decimal(x / 10.0, precision - exponent + 1)
            return x, exponent, decimals_of(tenth, exponent - 1)
        if has_exponent:
            exponent = exponent_of(value)
    return value, exponent, decimals_of(value, exponent)


@routine
def _floats(items: Any, is_float32: bool, has_plus: bool) -> _Floats:
    has_exponent = _needs_exponent(items, is_float32)
    before_point, decimals, least_width = 0, 0, 0
    exponent_digits = 2 if has_exponent else 0
    for k in range(items.shape[0]):
        x = float(items.at((k,)))
        sign_width = int(has_plus or has_minus(x))
        if math.isfinite(x):
            value, exponent, own_decimals = _rounded(x, is_float32, options.precision, has_exponent)
            whole = 0 if has_exponent else int(abs(value))
            before_point = max(before_point, sign_width + int_width(whole))
            decimals = max(decimals, own_decimals)
            if abs(exponent) >= 100:
                exponent_digits = 3
        else:
            least_width = max(least_width, 3 + sign_width)
    width = before_point + 1 + decimals + (2 + exponent_digits if has_exponent else 0)
    return _Floats(items, max(width, least_width), is_float32, has_plus, decimals, exponent_digits)


def _show_signed(kind: str, x: float, width: int, decimals: int, has_plus: bool) -> None:
    if has_plus:
        show("{:+#{}.{}" + kind + "}", x, width, decimals)
    else:
        show("{:#{}.{}" + kind + "}", x, width, decimals)


def _show_float(words: _Floats, x: float) -> int:
    value, width, decimals, exponent = x, words.width, words.decimals, 0
    has_exponent = words.exponent_digits > 0
    blanks = 0
    if math.isfinite(x):
        value, exponent, own_decimals = _rounded(x, words.is_float32, decimals, has_exponent)
        if not has_exponent:
            blanks = decimals - own_decimals
        elif own_decimals < decimals:
            # NumPy goes on with the exact digits, where one might expect zeros.
            value = x
    # Python's format has no way to ask for a third digit of the exponent.
    pads_exponent = math.isfinite(x) and words.exponent_digits == 3 and abs(exponent) < 100
    if pads_exponent:
        if decimals > _MANTISSA_DECIMALS:
            raise ValueError(
                f"xvm cannot print exponents of two and three digits with {decimals} decimals"
            )
        value /= instruction("Pow", 10.0, float(exponent))
        width -= len("e+000")
    if has_exponent and not pads_exponent:
        _show_signed("e", value, width, decimals, words.has_plus)
    else:
        _show_signed("f", value, width - blanks, decimals - blanks, words.has_plus)
    if pads_exponent:
        show("e{:+04d}", exponent)
    return blanks


def words_of(items: Any, dtype: Any) -> Any:
    """For the elements of an array of this dtype, which `items` holds in the widest of its kind."""
    if dtype.kind == "b":
        return _Bools(items, len("False"))
    if dtype.kind == "f":
        return _floats(items, dtype.name == "float32", False)
    if dtype.kind == "c":
        real = _floats(items.real, dtype.name == "complex64", False)
        imag = _floats(items.imag, dtype.name == "complex64", True)
        return _Complexes(real, imag, real.width + imag.width + len("j"))
    return _ints(items)
