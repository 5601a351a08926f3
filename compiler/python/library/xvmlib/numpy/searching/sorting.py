"""Stable sorting, by `SORT`. A line that is too long for it is sorted in runs, which are then merged."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.kernels import MOST_CELLS, block, row_blocks, run_kernel, spans
from xvmlib.numpy.layouts import new_like

from xvmlib.machine import is_unrolled, refuse, routine, wrong_type
from xvmlib.numpy.lines import axis_last

__all__ = ["argpartition", "argsort", "lexsort", "partition", "sort"]


def precedes(x: Any, y: Any) -> Any:
    """NumPy's order: NaN is last, and complex numbers go by their real parts first."""
    if x.dtype.kind == "c":
        x_nans = 2 * int(np.isnan(x.real)) + int(np.isnan(x.imag))
        y_nans = 2 * int(np.isnan(y.real)) + int(np.isnan(y.imag))
        if x_nans != y_nans:
            return x_nans < y_nans
        return bool(x.real < y.real or (not x.real > y.real and x.imag < y.imag))
    if x.dtype.kind == "f":
        return bool((x < y) | np.isnan(y) & ~np.isnan(x))
    return bool(x < y)


def _merge_pairs(target: Any, source: Any, width: int, keys: Any) -> None:
    """Merges each two runs of this width. With `keys`, the items are positions in those."""
    n = source.size
    for start in range(0, n, 2 * width):
        middle, stop = min(start + width, n), min(start + 2 * width, n)
        left, right, place = start, middle, start
        while left < middle and right < stop:
            x, y = source.at((left,)), source.at((right,))
            step = int(precedes(y, x) if keys is None else precedes(keys.at((int(y),)), keys.at((int(x),))))
            # Arithmetic, since a branch on the comparison could not be predicted.
            target.set_at((place,), source.at((left + step * (right - left),)))
            left, right, place = left + 1 - step, right + step, place + 1
        target[place:stop] = source[left:middle] if left < middle else source[right:stop]


def _merge_runs(line: Any, keys: Any) -> None:
    spare, width = new_array(line.shape, line.dtype, False), MOST_CELLS
    source, is_in_place = line, True
    while width < line.size:
        _merge_pairs(spare, source, width, keys)
        source, spare = spare, source
        width, is_in_place = 2 * width, not is_in_place
    if not is_in_place:
        line[:] = source


@routine
def _sort_real_lines(name: str, target: Any, source: Any) -> None:
    """`name` is "Sort" or "SortPositions"."""
    for results, rows in row_blocks(target, source, MOST_CELLS):
        height, length = rows.shape
        for left, width in spans(length, MOST_CELLS):
            run = block(results, 0, left, height, width)
            run_kernel(name, run, block(rows, 0, left, height, width))
            if name == "SortPositions" and left > 0:
                run += left
        if length > MOST_CELLS:
            _merge_runs(results[0], rows[0] if name == "SortPositions" else None)


def _positions(line: Any) -> Any:
    """Those that would sort a vector."""
    if line.dtype.kind == "c":
        return lexsort((line.imag, line.real, 2 * np.isnan(line.real) + np.isnan(line.imag)))
    order = new_array(line.shape, np.dtype(np.int64), False)
    _sort_real_lines("SortPositions", order, line)
    return order


def _sort_lines(name: str, target: Any, source: Any) -> None:
    """Sorts along the last axis. `target` may be `source`."""
    if source.dtype.kind != "c":
        _sort_real_lines(name, target, source)
        return
    for results, rows in row_blocks(target, source, 1):
        order = _positions(rows[0])
        results[0] = rows[0][order] if name == "Sort" else order


def _check_kind(kind: str | None) -> None:
    if kind not in (None, "quicksort", "mergesort", "heapsort", "stable"):
        wrong_type("sort kind must be one of 'quicksort', 'mergesort', 'heapsort' or 'stable'")


def sort_in_place(a: Any, axis: int = -1, kind: str | None = None, *, stable: Any = None) -> None:
    _check_kind(kind)
    lines = axis_last(a, axis)
    _sort_lines("Sort", lines, lines)


def sort(a: Any, axis: int | None = -1, kind: str | None = None, *, stable: Any = None) -> Any:
    _check_kind(kind)
    if axis is None:
        return sort(np.ravel(a))
    items = np.asarray(a)
    result = new_like(items, items.dtype, False)
    _sort_lines("Sort", axis_last(result, axis), axis_last(items, axis))
    return result


def argsort(a: Any, axis: int | None = -1, kind: str | None = None, *, stable: Any = None) -> Any:
    _check_kind(kind)
    keys = asarray(a)
    if axis is None or keys.ndim == 0:
        return argsort(np.ravel(keys), -1 if axis is None else axis)
    result = new_array(keys.shape, np.dtype(np.int64), False)
    _sort_lines("SortPositions", axis_last(result, axis), axis_last(keys, axis))
    return result


def lexsort(keys: Any) -> Any:
    columns = tuple(asarray(key) for key in keys) if is_unrolled(keys) else asarray(keys)
    if columns[0].ndim != 1:
        refuse("`lexsort` takes only vectors as keys", "sort each row by itself")
    order = np.arange(columns[0].size)
    for column in columns:
        if column.size != order.size:
            raise ValueError("all keys need to be the same shape")
        order = order[_positions(column[order])]
    return order


def partition(a: Any, kth: Any, axis: Any = -1) -> Any:
    refuse("the order that `partition` gives depends on the processor", "use `np.sort`")


def argpartition(a: Any, kth: Any, axis: Any = -1) -> Any:
    refuse("the order that `argpartition` gives depends on the processor", "use `np.argsort`")
