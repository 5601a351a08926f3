"""Shapes, axes and the indexes of an array."""

from collections.abc import Iterator
from typing import Any

from xvmlib.builtins.operators import as_index
from xvmlib.machine import is_constant, is_unrolled, lazy, natural, refuse, type_name, unrolled


class AxisError(ValueError): ...


def indexes(shape: tuple[int, ...], outer: tuple[int, ...] = ()) -> Iterator[Any]:
    if len(outer) == len(shape):
        yield outer
    else:
        k, length = 0, shape[len(outer)]
        while k < length:
            yield from indexes(shape, outer + (natural(k),))
            k += 1


def as_shape(x: Any) -> tuple[int, ...]:
    if not is_unrolled(x) and (type_name(x) in ("list", "tuple") or type_name(x) == "numpy.ndarray" and x.ndim > 0):
        refuse("the number of axes must be known when compiling", "write the lengths out in a tuple")
    lengths = tuple(as_index(length) for length in x) if is_unrolled(x) else (as_index(x),)
    for length in lengths:
        if length < 0:
            raise ValueError("negative dimensions are not allowed")
    return tuple(natural(length) for length in lengths)


def size_of(shape: tuple[int, ...]) -> int:
    size = 1
    for length in shape:
        size *= length
    return size


@lazy
def static_axis(axis: Any, ndim: int, function: Any) -> Any:
    """Calls the function with the axis as a constant from 0 on."""
    given = as_index(axis)
    if given < -ndim or given >= ndim:
        raise AxisError(f"axis {given} is out of bounds for array of dimension {ndim}")
    for k in unrolled(ndim - 1):
        if given == k or given == k - ndim:
            return function(k)
    return function(ndim - 1)


def broadcast_shapes(*shapes: Any) -> tuple[int, ...]:
    result: tuple[int, ...] = ()
    for given in shapes:
        shape = given if is_unrolled(given) else as_shape(given)
        result = _broadcast(result, shape) if len(result) > 0 else tuple(shape)
    return result


def _broadcast(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[int, ...]:
    extra = len(first) - len(second)
    result = first[:extra] if extra >= 0 else second[:-extra]
    for k in unrolled(len(second) if extra >= 0 else len(first)):
        n, m = first[k + extra if extra > 0 else k], second[k - extra if extra < 0 else k]
        if is_constant(m) and m == 1 or n == m:
            length = n
        elif n == 1:
            length = m
        elif m == 1:
            length = n
        else:
            raise ValueError(f"operands could not be broadcast together with shapes {first} {second}")
        result += (length,)
    return result


@lazy
def without(items: Any, k: int) -> Any:
    return items[:k] + items[k + 1 :]


@lazy
def inserted(items: Any, k: int, x: Any) -> Any:
    return items[:k] + (x,) + items[k:]


@lazy
def replaced(items: Any, k: int, x: Any) -> Any:
    return items[:k] + (x,) + items[k + 1 :]
