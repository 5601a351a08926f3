"""The loops of a reduction. `reduced` is a tuple that says of each axis whether it goes."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.converting import operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.layouts import is_last_innermost, laid_out
from xvmlib.numpy.shapes import indexes, replaced, size_of, static_axis
from xvmlib.numpy.shaping.arguments import checked_axis
from xvmlib.numpy.traversal import all_steps, merged_shape

from xvmlib.machine import instruction, lazy, refuse, unrolled, wrong_type

# Rows shorter than this are not worth a loop of their own.
_SHORT_ROW = 16
# So many rows are taken in one pass over the results, unless the expression reads more arrays than that.
_ROWS = 4


@lazy
def over_axes(a: Any, axis: Any, keepdims: Any, body: Any) -> Any:
    """Gives `body(a, reduced, keepdims)`. A scalar counts as a vector."""
    if a.ndim == 0:
        if isinstance(axis, tuple) and len(axis) > 0:
            checked_axis(axis[0], 0)
        return over_axes(np.full(1, a), axis, False, body)
    if axis is None:
        return body(a, (True,) * a.ndim, keepdims)
    if isinstance(axis, list):
        wrong_type("'list' object cannot be interpreted as an integer", "give the axes as a tuple")
    axes = axis if isinstance(axis, tuple) else (axis,)
    return _marking(axes, (False,) * a.ndim, lambda reduced: body(a, reduced, keepdims))


def _marking(axes: tuple[Any, ...], reduced: tuple[bool, ...], body: Any) -> Any:
    if len(axes) == 0:
        return body(reduced)

    def mark(axis: int) -> Any:
        if reduced[axis]:
            raise ValueError("duplicate value in 'axis'")
        return _marking(axes[1:], replaced(reduced, axis, True), body)

    return static_axis(axes[0], len(reduced), mark)


def gone(items: tuple[int, ...], reduced: tuple[bool, ...]) -> tuple[int, ...]:
    return tuple(items[k] for k in unrolled(len(items)) if reduced[k])


def kept(items: tuple[int, ...], reduced: tuple[bool, ...]) -> tuple[int, ...]:
    return tuple(items[k] for k in unrolled(len(items)) if not reduced[k])


def merged(outer: Any, inner: Any, reduced: tuple[bool, ...]) -> tuple[int, ...]:
    """The items whose `kept` are `outer`, and whose `gone` are `inner`."""
    if len(reduced) == 0:
        return ()
    if reduced[0]:
        return (inner[0],) + merged(outer, inner[1:], reduced[1:])
    return (outer[0],) + merged(outer[1:], inner, reduced[1:])


def _in_result(outer: Any, reduced: tuple[bool, ...], keepdims: Any, filler: int) -> Any:
    return merged(outer, (filler,) * len(reduced), reduced) if keepdims else outer


@lazy
def new_result(a: Any, reduced: tuple[bool, ...], keepdims: Any, dtype: Any) -> Any:
    """It is not zeroed. As in NumPy, the axes that are kept keep their order in memory."""
    out = new_array(_in_result(kept(a.shape, reduced), reduced, keepdims, 1), dtype, False)
    if len(kept(a.shape, reduced)) < 2:
        return out
    steps = tuple(_in_result(kept(own, reduced), reduced, keepdims, 0) for own in all_steps(a, a.ndim))
    return laid_out(out, steps, is_last_innermost(a) and not reduced[-1])


@lazy
def count_of(a: Any, reduced: tuple[bool, ...]) -> int:
    """How many elements make one result."""
    return size_of(gone(a.shape, reduced))


@lazy
def check_not_empty(a: Any, reduced: tuple[bool, ...], name: str) -> None:
    if count_of(a, reduced) == 0:
        raise ValueError(f"zero-size array to reduction operation {name} which has no identity")


@lazy
def one_by_one(
    a: Any, reduced: tuple[bool, ...], keepdims: Any, dtype: Any, result: Any, needs_rows: bool = False
) -> Any:
    """Finds each `result(item, shape)` in turn. `item(index)` reads along the reduced axes.

    Unless the result `needs_rows`, it may be given another shape with the same elements in the same order.
    """
    shape = gone(a.shape, reduced)
    if not needs_rows and reduced[-1]:
        shape = merged_shape(shape, tuple(gone(own, reduced) for own in all_steps(a, a.ndim)))
    if False not in reduced and not keepdims:
        return cast(result(lambda index: a.at(index), shape), dtype)
    out = new_result(a, reduced, keepdims, dtype)
    for outer in indexes(kept(a.shape, reduced)):
        x = result(_reader(a, outer, reduced), shape)
        out.set_at(_in_result(outer, reduced, keepdims, 0), cast(x, dtype))
    return out


@lazy
def _reader(a: Any, outer: Any, reduced: tuple[bool, ...]) -> Any:
    return lambda inner: a.at(merged(outer, inner, reduced))


def in_order(item: Any, shape: tuple[int, ...], start: Any, step: Any) -> Any:
    for index in indexes(shape):
        start = step(start, item(index))
    return start


@lazy
def fold(
    a: Any, reduced: tuple[bool, ...], keepdims: Any, start: Any, step: Any, result: Any = None, needs_rows: bool = False
) -> Any:
    """Applies `step(so_far, x)` from `start`. `result`, as for `one_by_one`, is a better way."""
    if reduced[-1] or a.shape[-1] < _SHORT_ROW:
        if result is not None:
            return one_by_one(a, reduced, keepdims, start.dtype, result, needs_rows)
        return one_by_one(
            a,
            reduced,
            keepdims,
            start.dtype,
            lambda item, shape: in_order(item, shape, start, step),
        )
    # All results advance together, so that memory is read in order.
    out = new_result(a, reduced, keepdims, start.dtype)
    out.fill(start)
    axis = max((0,) + tuple(k for k in unrolled(a.ndim) if reduced[k]))
    rows = _ROWS if reduced[axis] and len(all_steps(a, a.ndim)) <= _ROWS else 1

    @lazy
    def advance(outer: Any, row: int, count: int) -> None:
        for inner in indexes(a.shape[axis + 1 :]):
            place = _in_result(kept(outer + (row,) + inner, reduced), reduced, keepdims, 0)
            so_far = out.at(place)
            for k in unrolled(count):
                so_far = step(so_far, a.at(outer + (instruction("WrappingAdd", row, k),) + inner))
            out.set_at(place, so_far)

    for outer in indexes(a.shape[:axis]):
        whole = a.shape[axis] - a.shape[axis] % rows
        for row in range(0, whole, rows):
            advance(outer, row, rows)
        if rows > 1:
            for row in range(whole, a.shape[axis]):
                advance(outer, row, 1)
    return out


@lazy
def folded(a: Any, axis: Any, keepdims: Any, start: Any, step: Any, result: Any = None) -> Any:
    """`fold`, with the axes as a program gives them."""

    @lazy
    def body(a: Any, reduced: tuple[bool, ...], keepdims: Any) -> Any:
        return fold(a, reduced, keepdims, start, step, result)

    return over_axes(a, axis, keepdims, body)


@lazy
def masked(a: Any, where: Any, filler: Any) -> Any:
    """Has `filler` for each element that `where` leaves out."""
    if where is None:
        return a
    return operand(np.where(mask_for(a, where), a, cast(filler, a.dtype)))


@lazy
def mask_for(a: Any, where: Any) -> Any:
    if operand(where).dtype.kind != "b":
        wrong_type("`where` must be an array of bools")
    return np.broadcast_to(where, a.shape)


def delivered(result: Any, out: Any) -> Any:
    if out is None:
        return result
    if out.dtype != result.dtype or out.ndim != result.ndim:
        refuse(
            "`out` must have the type and the dimensions of the result",
            "assign the result instead, as in out[...] = np.sum(a, axis=0)",
        )
    if out.shape != result.shape:
        raise ValueError("output parameter for reduction operation has the wrong shape")
    out[...] = result
    return out
