"""Sorting, by a stable merge sort, and selection by rank."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.shapes import indexes

from xvmlib.machine import is_unrolled, refuse, routine, wrong_type
from xvmlib.numpy.lines import axis_last, line_at
from xvmlib.numpy.shaping.arguments import copied

__all__ = ["argpartition", "argsort", "lexsort", "partition", "sort"]

# Runs of this length are sorted by insertion.
_RUN = 8


def precedes(x: Any, y: Any) -> Any:
    """NumPy's order: NaN is last, and complex numbers go by their real parts first."""
    if x.dtype.kind == "c":
        x_nans = 2 * int(np.isnan(x.real)) + int(np.isnan(x.imag))
        y_nans = 2 * int(np.isnan(y.real)) + int(np.isnan(y.imag))
        if x_nans != y_nans:
            return x_nans < y_nans
        return bool(x.real < y.real or (not x.real > y.real and x.imag < y.imag))
    if x.dtype.kind == "f":
        return bool(x < y or (np.isnan(y) and not np.isnan(x)))
    return bool(x < y)


def _insertion_sort(keys: Any, order: Any, start: int, stop: int) -> None:
    for i in range(start + 1, stop):
        key = keys.at((i,))
        origin = None if order is None else order.at((i,))
        j = i
        while j > start and precedes(key, keys.at((j - 1,))):
            keys.set_at((j,), keys.at((j - 1,)))
            if order is not None:
                order.set_at((j,), order.at((j - 1,)))
            j -= 1
        keys.set_at((j,), key)
        if order is not None:
            order.set_at((j,), origin)


def _merge_runs(keys: Any, order: Any, new_keys: Any, new_order: Any, width: int) -> None:
    n = keys.size
    for start in range(0, n, 2 * width):
        middle, stop = min(start + width, n), min(start + 2 * width, n)
        left, right = start, middle
        for place in range(start, stop):
            if left == middle:
                step = 1
            elif right == stop:
                step = 0
            else:
                step = int(precedes(keys.at((right,)), keys.at((left,))))
            # Arithmetic, since a branch on the comparison could not be predicted.
            taken = left + step * (right - left)
            left, right = left + 1 - step, right + step
            new_keys.set_at((place,), keys.at((taken,)))
            if order is not None:
                new_order.set_at((place,), order.at((taken,)))


@routine
def merge_sort(keys: Any, order: Any) -> None:
    """Sorts a vector in place. `order`, unless it is None, is rearranged with it."""
    n = keys.size
    for start in range(0, n, _RUN):
        _insertion_sort(keys, order, start, min(start + _RUN, n))
    if n <= _RUN:
        return
    current, spare = keys, new_array((n,), keys.dtype)
    current_order, spare_order = order, None if order is None else new_array((n,), order.dtype)
    width, is_in_place = _RUN, True
    while width < n:
        _merge_runs(current, current_order, spare, spare_order, width)
        current, spare = spare, current
        current_order, spare_order = spare_order, current_order
        width, is_in_place = 2 * width, not is_in_place
    if not is_in_place:
        for i in range(n):
            keys.set_at((i,), current.at((i,)))
            if order is not None:
                order.set_at((i,), current_order.at((i,)))


@routine
def select(line: Any, rank: int) -> None:
    """Puts the element of this rank in its place, with no greater one before or lesser after."""
    low, high = 0, line.size - 1
    # Sorting takes over when the pivots have been poor, which bounds the time.
    budget = 8 * line.size
    while high - low >= _RUN and budget > 0:
        budget -= high - low
        pivot = line.at(((low + high) // 2,))
        i, j = low, high
        while i <= j:
            while precedes(line.at((i,)), pivot):
                i += 1
            while precedes(pivot, line.at((j,))):
                j -= 1
            if i <= j:
                held = line.at((i,))
                line.set_at((i,), line.at((j,)))
                line.set_at((j,), held)
                i, j = i + 1, j - 1
        if rank <= j:
            high = j
        elif rank >= i:
            low = i
        else:
            return
    merge_sort(line[low : high + 1], None)


def _check_kind(kind: str | None) -> None:
    if kind not in (None, "quicksort", "mergesort", "heapsort", "stable"):
        wrong_type("sort kind must be one of 'quicksort', 'mergesort', 'heapsort' or 'stable'")


def sort_in_place(a: Any, axis: int = -1, kind: str | None = None, *, stable: Any = None) -> None:
    _check_kind(kind)
    lines = axis_last(a, axis)
    for index in indexes(lines.shape[:-1]):
        merge_sort(line_at(lines, index), None)


def _sortable_copy(a: Any, axis: int | None) -> Any:
    a = asarray(a)
    return a.flatten() if axis is None else copied(a)


def sort(a: Any, axis: int | None = -1, kind: str | None = None, *, stable: Any = None) -> Any:
    result = np.ravel(a).copy() if axis is None else np.copy(a)
    sort_in_place(result, -1 if axis is None else axis, kind)
    return result


def argsort(a: Any, axis: int | None = -1, kind: str | None = None, *, stable: Any = None) -> Any:
    _check_kind(kind)
    keys = _sortable_copy(a, axis)
    result = new_array(keys.shape, np.dtype(np.int64))
    along = -1 if axis is None else axis
    key_lines, order_lines = axis_last(keys, along), axis_last(result, along)
    for index in indexes(key_lines.shape[:-1]):
        order = line_at(order_lines, index)
        for i in range(order.size):
            order.set_at((i,), np.int64(i))
        merge_sort(line_at(key_lines, index), order)
    return result


def lexsort(keys: Any) -> Any:
    columns = tuple(asarray(key) for key in keys) if is_unrolled(keys) else asarray(keys)
    if columns[0].ndim != 1:
        refuse("`lexsort` takes only vectors as keys", "sort each row by itself")
    order = np.arange(columns[0].size)
    for column in columns:
        if column.size != order.size:
            raise ValueError("all keys need to be the same shape")
        merge_sort(column[order], order)
    return order


def partition(a: Any, kth: Any, axis: Any = -1) -> Any:
    refuse("the order that `partition` gives depends on the processor", "use `np.sort`")


def argpartition(a: Any, kth: Any, axis: Any = -1) -> Any:
    refuse("the order that `argpartition` gives depends on the processor", "use `np.argsort`")
