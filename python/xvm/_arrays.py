"""Arrays that a job cannot use where they lie, and what NumPy would take for an array."""

from typing import Any

import numpy as np

from xvm._native import layout_of

MAX_AXES = 6
ANY_ORDER = -1
C_ORDER = -2

# Each array that could not be lent, with its copy.
StandIns = list[tuple[Any, Any]]


def is_array_like(cls: type) -> bool:
    """Another subclass, such as a masked array, computes in its own way."""
    if issubclass(cls, np.ndarray):
        return cls in (np.ndarray, np.memmap)
    return hasattr(cls, "__array__") and not issubclass(cls, np.generic)


def lendable(value: Any, stand_ins: StandIns) -> Any:
    """An array for a value that is none, or is not aligned, or has its bytes in another order."""
    array = np.asarray(value)
    if layout_of(array) is not None:
        return None if array is value else array
    if array.dtype.kind not in "biufc":
        return None
    copy = array.astype(array.dtype.newbyteorder("="))
    copy.flags.writeable = array.flags.writeable
    stand_ins.append((array, copy))
    return copy


def put_back(stand_ins: StandIns) -> None:
    changed = [(array, copy) for array, copy in stand_ins if not np.array_equal(array, copy, equal_nan=True)]
    for array, copy in changed:
        array[...] = copy
