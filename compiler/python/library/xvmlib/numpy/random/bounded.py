"""Uniform integers, by Lemire's multiplication or by masking, each with rejection.

A `span` is the largest offset from the lower bound, as an unsigned word.
"""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray

from xvmlib.machine import instruction, is_below, raw, refuse, routine, typed, wrong_type
from xvmlib.numpy.random.arithmetic import (
    LARGEST_INT,
    MASK_32,
    add,
    covering_mask,
    multiply,
    multiply_high,
    shift_right,
    subtract,
)
from xvmlib.numpy.random.parameters import filled, is_real, shape_of_draws, spread_over
from xvmlib.numpy.shapes import as_shape, indexes, size_of

# Narrow types share a 32-bit word. Its unused bits lie below a marker bit.
NO_BITS = 1


def _width(dtype: Any) -> int:
    return 1 if dtype.kind == "b" else 8 * dtype.itemsize


def _candidate(word: int, span: int, width: int, is_masked: bool) -> tuple[int, bool]:
    """The offset for a word of up to 32 bits, and whether it is accepted."""
    if is_masked:
        offset = word & covering_mask(span)
        return offset, offset <= span
    largest = (1 << width) - 1
    product = multiply(word, add(span, 1))
    rest = product & largest
    is_fair = rest > span or rest >= instruction("ModUnsigned", largest - span, span + 1)
    return shift_right(product, width), is_fair


@routine
def _long_offset(bits: Any, span: int, method: str) -> int:
    while True:
        word = bits.next64()
        if span == -1:
            return word
        if method == "masked":
            word &= covering_mask(span)
            if not is_below(span, word):
                return word
        else:
            count = add(span, 1)
            if not is_below(multiply(word, count), instruction("ModUnsigned", ~span, count)):
                return multiply_high(word, count)


def next_offset(bits: Any, span: int, method: str) -> int:
    """`method` is "masked" or "lemire"."""
    if span == 0:
        return 0
    if is_below(MASK_32, span):
        return _long_offset(bits, span, method)
    while True:
        offset, is_fair = _candidate(bits.next32(), span, 32, method == "masked")
        if is_fair:
            return offset


def _typed_offset(bits: Any, span: int, method: str, dtype: Any, unused: int) -> tuple[int, int]:
    """Gives the offset, and the bits that are still unused."""
    if _width(dtype) >= 32:
        return next_offset(bits, span, method), unused
    if span == 0:
        return 0, unused
    while True:
        if unused == NO_BITS:
            unused = bits.next32() | (1 << 32)
        word = unused & ((1 << _width(dtype)) - 1)
        unused = shift_right(unused, _width(dtype))
        offset, is_fair = _candidate(word, span, _width(dtype), method == "masked")
        if is_fair:
            return offset, unused


@routine
def fill_integers(bits: Any, cells: Any, low: int, span: int, method: str) -> None:
    count, name = len(cells), cells.dtype.name
    if _width(cells.dtype) >= 32 and 0 < span <= MASK_32:
        k = 0
        while k < count:
            for word in bits.words32(count - k):
                # A rejected number is overwritten, which saves a branch that is hard to predict.
                offset, is_fair = _candidate(word, span, 32, method == "masked")
                cells.set_at((k,), typed(name, add(low, offset)))
                k = add(k, int(is_fair))
        return
    unused = NO_BITS
    for k in range(count):
        offset, unused = _typed_offset(bits, span, method, cells.dtype, unused)
        cells.set_at((k,), typed(name, add(low, offset)))


def _split(bound: Any) -> tuple[int, bool]:
    """A bound's bits, and whether it is beyond an `int`."""
    if isinstance(bound, np.uint64):
        return raw(bound), raw(bound) < 0
    return int(bound), False


def _low_and_span(low: Any, high: Any, dtype: Any, endpoint: bool) -> tuple[int, int]:
    first, is_first_large = _split(low)
    last, is_last_large = _split(high)
    if not endpoint:
        last = subtract(last, 1) if is_last_large else last - 1
        is_last_large = is_last_large and last < 0
    largest = LARGEST_INT if _width(dtype) == 64 else (1 << _width(dtype)) - 1
    if dtype.kind == "i" and _width(dtype) < 64:
        largest >>= 1
    if not is_first_large and first < (-largest - 1 if dtype.kind == "i" else 0):
        raise ValueError(f"low is out of bounds for {dtype.name}")
    if dtype.name != "uint64" and (is_last_large or last > largest):
        raise ValueError(f"high is out of bounds for {dtype.name}")
    if first > last if is_first_large == is_last_large else is_first_large:
        _raise_empty(first, endpoint)
    return first, subtract(last, first)


def _raise_empty(low: int, endpoint: bool) -> None:
    if endpoint:
        if low == 0:
            raise ValueError("high < 0")
        raise ValueError("low > high")
    if low == 0:
        raise ValueError("high <= 0")
    raise ValueError("low >= high")


def _as_bound(bound: Any) -> Any:
    if is_real(bound):
        return bound
    array = asarray(bound)
    if array.dtype.kind not in "biu":
        refuse("an array of bounds must hold integers", "convert it with `astype(int)`")
    return array


def _bound_at(bound: Any, index: tuple[int, ...]) -> Any:
    return bound if is_real(bound) else bound.at(index)


def _between_arrays(
    bits: Any, bounds: tuple[Any, Any], size: Any, dtype: Any, endpoint: bool, method: str
) -> Any:
    if len(tuple(b for b in bounds if isinstance(b, (float, np.floating)))) > 0:
        refuse("a bound beside an array of bounds must be an integer", "convert it with `int`")
    shape = shape_of_draws(size, bounds)
    result = np.empty(shape, dtype)
    lows, highs = spread_over(shape, bounds)
    unused = NO_BITS
    for index in indexes(shape):
        low, span = _low_and_span(_bound_at(lows, index), _bound_at(highs, index), dtype, endpoint)
        offset, unused = _typed_offset(bits, span, method, dtype, unused)
        result.set_at(index, typed(dtype.name, add(low, offset)))
    return result


def draw_integers(
    bits: Any, low: Any, high: Any, size: Any, given_type: Any, endpoint: bool, method: str
) -> Any:
    dtype = np.dtype(given_type)
    if dtype.kind not in "biu":
        wrong_type(f"Unsupported dtype {dtype.name} for random integers")
    bounds = (0, _as_bound(low)) if high is None else (_as_bound(low), _as_bound(high))
    if not (is_real(bounds[0]) and is_real(bounds[1])):
        return _between_arrays(bits, bounds, size, dtype, endpoint, method)
    if size is None:
        first, span = _low_and_span(bounds[0], bounds[1], dtype, endpoint)
        offset, _ = _typed_offset(bits, span, method, dtype, NO_BITS)
        number = typed(dtype.name, add(first, offset))
        return given_type(number) if given_type is int or given_type is bool else number
    shape = as_shape(size)
    # Bounds are not checked when nothing is drawn.
    first, span = 0, 0
    if size_of(shape) != 0:
        first, span = _low_and_span(bounds[0], bounds[1], dtype, endpoint)
    return filled(shape, dtype, lambda cells: fill_integers(bits, cells, first, span, method))
