"""The order of a result's axes in memory. As in NumPy it is that of the operands.

It decides whether `ravel` and `reshape` give a view or a copy.
"""

from typing import Any

from xvmlib.machine import count, fixed, is_constant, lazy, routine, unrolled
from xvmlib.numpy.arrays import array_of, cells_of, ndarray, new_array
from xvmlib.numpy.methods import ArrayMethods


@lazy
def _all_steps(a: Any, ndim: int) -> Any:
    """Those of each array with several axes that it reads, with zeros for the axes that it lacks."""
    if not isinstance(a, ArrayMethods) or a.ndim < 2:
        return ()
    if isinstance(a, ndarray):
        return ((0,) * (ndim - a.ndim) + a.steps,)
    found: Any = ()
    for x in a.operands:
        found += _all_steps(x, ndim)
    return found


def _is_outside(all_steps: Any, axis: int, other: int) -> int:
    """1 if the arrays agree that `axis` lies outside `other`, 0 if none says, and else -1."""
    verdict = 0
    for steps in all_steps:
        if steps[axis] != 0 and steps[other] != 0:
            if abs(steps[axis]) <= abs(steps[other]):
                return -1
            verdict = 1
    return verdict


@routine
def ordered_steps(shape: Any, all_steps: Any, cells: int) -> Any:
    # From the innermost axis outward, sorted by insertion.
    axes = list(range(count(shape) - 1, -1, -1))
    for k in range(1, count(shape)):
        place = k
        for earlier in range(k - 1, -1, -1):
            verdict = _is_outside(all_steps, axes[earlier], axes[k])
            if verdict < 0:
                break
            place = earlier if verdict > 0 else place
        axes.insert(place, axes.pop(k))
    steps = list(shape)
    for axis in axes:
        steps[axis], cells = cells, cells * shape[axis]
    return tuple(steps[k] for k in unrolled(count(shape)))


def _descends(steps: Any) -> Any:
    outer = 0
    for step in steps:
        if step != 0:
            if 0 < outer < abs(step):
                return False
            outer = abs(step)
    return True


@lazy
def is_last_innermost(a: Any) -> bool:
    """Whether it is known when compiling that a result keeps its last axis innermost."""
    if not isinstance(a, ArrayMethods) or a.ndim < 2:
        return True
    if isinstance(a, ndarray):
        return is_constant(a.steps[-1]) and 0 <= a.steps[-1] <= cells_of(a.dtype)
    return a.is_last_innermost


@lazy
def new_like(a: Any, dtype: Any, is_zeroed: bool = True) -> Any:
    """A new array with the shape and the layout of an array, which may be lazy."""
    return laid_out(new_array(a.shape, dtype, is_zeroed), _all_steps(a, a.ndim), is_last_innermost(a))


def laid_out(new: Any, all_steps: Any, keeps_last: bool) -> Any:
    """A new array, with its axes in the order of these steps, in which a zero says nothing."""
    if keeps_last and new.ndim < 3 or all(_descends(steps) for steps in all_steps):
        return new
    steps = ordered_steps(new.shape, all_steps, cells_of(new.dtype))
    if keeps_last:
        steps = steps[:-1] + (fixed(cells_of(new.dtype)),)
    return array_of(new.memory, new.start, new.shape, steps, new.dtype)
