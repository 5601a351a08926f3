"""The order in which a loop nest visits an array's elements, and the lengths of its loops.

What holds in one run mostly holds in all, so each choice is a branch. The optimiser then compiles only the way that it has seen.
"""

from collections.abc import Iterator
from typing import Any

from xvmlib.machine import count, instruction, lazy, natural, routine
from xvmlib.numpy.arrays import ndarray
from xvmlib.numpy.methods import ArrayMethods
from xvmlib.numpy.shapes import indexes

# An innermost loop that is shorter than this spends more time on starting than on its elements.
SHORT = 12


@lazy
def all_steps(a: Any, ndim: int) -> Any:
    """Those of each array that it reads, with zeros for the axes that one lacks."""
    if isinstance(a, ndarray):
        return ((0,) * (ndim - count(a.steps)) + a.steps,)
    found: Any = ()
    for x in a.operands if isinstance(a, ArrayMethods) else ():
        found += all_steps(x, ndim)
    return found


def _continues(steps: Any, axis: int, length: int) -> bool:
    """Whether a step along this axis is so many along the last, in every array."""
    for own in steps:
        if own[axis] != instruction("WrappingMul", own[-1], length):
            return False
    return True


def _merged(shape: Any, steps: Any, axis: int) -> Any:
    """Makes the last axis take over this one and those before it, as far as it can."""
    if axis < 0 or shape[axis] != 1 and not _continues(steps, axis, shape[-1]):
        return shape
    length = instruction("WrappingMul", shape[axis], shape[-1])
    return _merged(shape[:axis] + (1,) + shape[axis + 1 : -1] + (length,), steps, axis - 1)


@routine
def _plan(shape: Any, steps: Any) -> Any:
    """The loops' lengths, and whether the last two have changed places."""
    merged = _merged(shape, steps, count(shape) - 2)
    rows, columns = merged[-2:]
    is_by_column = 0 < abs(steps[0][-2]) < abs(steps[0][-1])
    if rows >= SHORT and (columns < SHORT or is_by_column):
        return merged[:-2] + (columns, rows), True
    return merged, False


def merged_shape(shape: Any, steps: Any) -> Any:
    """A shape with longer rows, whose indexes reach the same elements in the same order in arrays with these steps."""
    return shape if count(shape) <= 1 else _merged_routine(shape, steps)


@routine
def _merged_routine(shape: Any, steps: Any) -> Any:
    return _merged(shape, steps, count(shape) - 2)


def visits(shape: Any, steps: Any) -> Iterator[Any]:
    """An index for each element, in any order. It is right only for arrays with these steps, of which the first counts most."""
    if count(shape) <= 1:
        yield from indexes(shape)
    else:
        lengths, is_swapped = _plan(shape, steps)
        swapped, kept = (1, 0) if is_swapped else (0, 1)
        for outer in indexes(lengths[:-1]):
            row, column = _times(outer[-1], kept), _times(outer[-1], swapped)
            for (k,) in indexes(lengths[-1:]):
                yield outer[:-1] + (_along(row, k, swapped), _along(column, k, kept))


def _times(k: int, step: int) -> int:
    return instruction("WrappingMul", k, step)


def _along(start: int, k: int, step: int) -> int:
    return natural(instruction("WrappingAdd", start, _times(k, step)))
