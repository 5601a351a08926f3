"""`a[mask]`, for a mask with all of the array's axes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from xvmlib.machine import instruction, natural, routine
from xvmlib.numpy.arrays import new_array, view
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.shapes import indexes
from xvmlib.numpy.traversal import merged_shape

# A branch on the mask is mostly foreseen if at most one element in this many goes the other way.
_RARE = 32


def _in_order(a: Any, mask: Any) -> Iterator[Any]:
    yield from indexes(merged_shape(a.shape, (a.steps, mask.steps)))


@routine
def read(a: Any, mask: Any) -> Any:
    size, found = int(np.count_nonzero(mask)), 0
    result = new_array((size + 1,), a.dtype, False)
    if min(size, mask.size - size) * _RARE <= mask.size:
        for index in _in_order(a, mask):
            if mask.at(index):
                result.set_at((natural(found),), a.at(index))
                found = instruction("WrappingAdd", found, 1)
    else:
        # An element that is not wanted is overwritten by the next, or lands after the last.
        for index in _in_order(a, mask):
            result.set_at((natural(found),), a.at(index))
            found = instruction("WrappingAdd", found, int(mask.at(index)))
    return view(result, (natural(size),), result.steps)


def fill(a: Any, mask: Any, x: Any) -> None:
    """The mask must not overlap the array."""
    for index in _in_order(a, mask):
        if mask.at(index):
            a.set_at(index, x)


def write(a: Any, mask: Any, values: Any) -> None:
    """`values` is a vector. Neither it nor the mask may overlap the array."""
    size, found = int(np.count_nonzero(mask)), 0
    if values.size != size and values.size != 1:
        raise ValueError(
            f"NumPy boolean array indexing assignment cannot assign {values.size} input values "
            f"to the {size} output values where the mask is true"
        )
    step = int(values.size != 1)
    for index in _in_order(a, mask):
        if mask.at(index):
            a.set_at(index, cast(values.at((natural(found),)), a.dtype))
            found = instruction("WrappingAdd", found, step)
