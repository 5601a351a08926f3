"""Lays out the elements of an array in brackets and lines."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.shapes import indexes, size_of

from xvmlib.builtins.text import show_value
from xvmlib.machine import record, routine, show
from xvmlib.numpy.printing.digits import int_width
from xvmlib.numpy.printing.options import options
from xvmlib.numpy.printing.words import show_times, words_of

_PREFIX = "array("


@record
class _Outline:
    """A shape whose number of axes is no part of its type, so that one routine serves all."""

    lengths: Any
    size: int

    def is_summary(self) -> bool:
        return self.size > options.threshold

    def shown(self, axis: int) -> int:
        """How many positions are printed along an axis."""
        length = int(self.lengths.at((axis,)))
        return min(length, 2 * options.edgeitems) if self.is_summary() else length


def _widest(dtype: Any) -> Any:
    if dtype.kind == "f":
        return np.dtype(np.float64)
    if dtype.kind == "c":
        return np.dtype(np.complex128)
    return dtype if dtype.name in ("bool", "uint64") else np.dtype(np.int64)


@routine
def _gather(a: Any) -> Any:
    """The outline of an array, and the elements that are printed, in order."""
    outline = _Outline(new_array((a.ndim,), np.dtype(np.int64)), a.size)
    for axis, length in enumerate(a.shape):
        outline.lengths.set_at((axis,), np.int64(length))
    shown = tuple(outline.shown(axis) for axis, _ in enumerate(a.shape))
    items = new_array((size_of(shown),), _widest(a.dtype))
    for k, index in enumerate(indexes(shown)):
        source = tuple(i if 2 * i < m else i + n - m for i, m, n in zip(index, shown, a.shape))
        items.set_at((k,), cast(a.at(source), items.dtype))
    return outline, items


def _boundary(outline: _Outline, k: int) -> tuple[int, bool]:
    """How many brackets close before printed element `k`, and whether others are left out there."""
    last = outline.lengths.shape[0] - 1
    axis = last
    while True:
        shown = outline.shown(axis)
        if k % shown != 0:
            return last - axis, shown < outline.lengths.at((axis,)) and 2 * (k % shown) == shown
        k //= shown
        axis -= 1


@routine
def _lay_out(outline: _Outline, words: Any, count: int, is_repr: bool) -> int:
    """Gives the length of the last line."""
    ndim = outline.lengths.shape[0]
    indent = ndim + (len(_PREFIX) if is_repr else 0)
    # Every line keeps room for all the closing brackets.
    limit = options.linewidth - ndim - int(is_repr)
    show_times("[", ndim)
    column, blanks = indent, 0
    for k in range(count):
        if k > 0:
            closed, has_gap = _boundary(outline, k)
            for turn in range(1 + int(has_gap)):
                is_gap = has_gap and turn == 0
                column += 1 + int(is_repr)
                wraps = closed > 0 or column + (len("...") if is_gap else words.width) > limit
                if is_repr or closed > 0 or not wraps:
                    show_times(" ", blanks)
                show_times("]", closed if turn == 0 else 0)
                if is_repr:
                    show(",")
                if wraps:
                    show_times("\n", max(closed, 1))
                    column = indent
                show_times(" ", indent - closed if wraps else 1)
                if is_gap:
                    show("...")
                    column += len("...")
                    blanks = 0
            show_times("[", closed)
        blanks = words.show(k)
        column += words.width
    show_times(" ", blanks)
    show_times("]", ndim)
    return column + ndim


@routine
def _show_suffix(outline: _Outline, column: int, name: str) -> None:
    """What `repr` adds where the elements do not tell the shape or the dtype."""
    ndim = outline.lengths.shape[0]
    has_shape = outline.is_summary() or (outline.size == 0 and ndim > 1)
    has_dtype = outline.size == 0 or name not in ("bool", "int64", "float64", "complex128")
    column += len(")")
    if has_shape:
        column += len(", shape=") + int(ndim == 1)
        for axis in range(ndim):
            column += int_width(int(outline.lengths.at((axis,)))) + 2
    if has_dtype:
        column += len(", dtype=") + len(name)
    if has_shape or has_dtype:
        if column > options.linewidth:
            show(",\n" + " " * len(_PREFIX))
        else:
            show(", ")
    if has_shape:
        show("shape=({}", int(outline.lengths.at((0,))))
        for axis in range(1, ndim):
            show(", {}", int(outline.lengths.at((axis,))))
        show_times(",", int(ndim == 1))
        show(")")
        show_times(", ", int(has_dtype))
    if has_dtype:
        show("dtype=" + name)
    show(")")


def show_array(a: Any, is_repr: bool) -> None:
    if a.ndim == 0 and not is_repr:
        show_value(a[()], False)
        return
    if a.ndim == 0 and a.dtype.kind == "b":
        show("array({})", "True" if a else "False")
        return
    outline, items = _gather(a)
    if is_repr:
        show(_PREFIX)
    if outline.size == 0:
        show("[]")
        column = len(_PREFIX + "[]")
    else:
        column = _lay_out(outline, words_of(items, a.dtype), items.shape[0], is_repr)
    if is_repr:
        _show_suffix(outline, column, a.dtype.name)
