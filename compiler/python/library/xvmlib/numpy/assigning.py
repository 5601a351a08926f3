"""Writes a value to all of an array, as if the value had been computed first."""

from typing import Any

from xvmlib.machine import address, copy_cells, count, fill_cells, force, instruction, lazy, routine, wrong_type
from xvmlib.numpy.arrays import (
    MANY_CELLS,
    cells_of,
    is_contiguous,
    may_share_memory,
    ndarray,
    new_array,
    offset_of,
    store_at,
)
from xvmlib.numpy.converting import array, operand
from xvmlib.numpy.dtypes import cast, isscalar, stored
from xvmlib.numpy.elementwise import LazyArray, loosened, stretched
from xvmlib.numpy.traversal import all_steps, visits


@lazy
def write(target: Any, source: Any) -> None:
    """They have the same shape, and no element of `target` is read after it is written."""
    memory, start, steps, dtype = target.memory, target.start, target.steps, target.dtype
    for index in visits(target.shape, (steps,) + all_steps(source, count(steps))):
        store_at(memory, start, offset_of(index, steps), cast(source.at(index), dtype))


@routine
def copy_elements(target: Any, source: Any) -> None:
    """As `write`, for two arrays."""
    if target.dtype.name == source.dtype.name and target.size >= MANY_CELLS:
        if is_contiguous(target) and is_contiguous(source):
            cells = target.size * cells_of(target.dtype)
            copy_cells(target.memory, target.start, source.start, cells, source.memory)
            return
    write(target, source)


def fill(target: Any, x: Any) -> None:
    """`x` has the array's type."""
    if target.dtype.kind != "c" and target.size >= MANY_CELLS and is_contiguous(target):
        fill_cells(target.memory, target.start, target.size, x)
    else:
        write(target, x)


@lazy
def clashes(target: Any, source: Any) -> bool:
    """Whether writing `target` in order could change an element of `source` before it is read."""
    if isinstance(source, LazyArray):
        for x in source.operands:
            if clashes(target, x):
                return True
        return False
    if not isinstance(source, ndarray) or ("int" in source.dtype.name) != ("int" in target.dtype.name):
        return False
    return address(source.memory) == address(target.memory) and _overlaps(target, source)


@routine
def _overlaps(target: Any, source: Any) -> bool:
    if count(source.shape) == count(target.shape) and instruction("Sub", source.start, target.start) == 0:
        if loosened(source).steps == loosened(target).steps:
            return False
    return may_share_memory(target, source)


@routine
def _copy_overlapping(target: Any, source: Any) -> None:
    """NumPy makes no copy of a vector that runs the target's way, even where it then reads what it has written."""
    if count(target.shape) == 1 and target.steps[0] * source.steps[0] > 0 and target.steps != source.steps:
        if target.steps[0] < 0:
            target, source = target[::-1], source[::-1]
        is_backward = 0 < instruction("Sub", target.start, source.start) < source.size * source.steps[0]
        for k in range(target.size - 1, -1, -1) if is_backward else range(target.size):
            target[k] = source[k]
    else:
        copy_elements(target, source.copy())


@lazy
def as_source(value: Any, shape: Any, dtype: Any) -> Any:
    """What is assigned to elements of this shape and type, broadcast."""
    if isscalar(value):
        return stored(value, dtype)
    source = operand(value) if isinstance(value, (ndarray, LazyArray)) else array(value, dtype)
    extra = count(source.shape) - count(shape)
    if extra > 0:
        if any(length != 1 for length in source.shape[:extra]):
            raise ValueError(f"could not broadcast input array from shape {source.shape} into shape {shape}")
        return stretched(force(source)[(0,) * extra], shape)
    return stretched(source, shape)


@lazy
def assign(target: Any, value: Any) -> None:
    source = as_source(value, target.shape, target.dtype)
    if isscalar(source):
        fill(target, cast(source, target.dtype))
    elif isinstance(source, ndarray):
        if clashes(target, source):
            _copy_overlapping(target, source)
        else:
            copy_elements(target, source)
    else:
        # One loop nest serves both cases.
        is_clashing = clashes(target, source)
        written = new_array(target.shape, target.dtype, False) if is_clashing else target
        write(written, source)
        if is_clashing:
            copy_elements(target, written)


def _rank(dtype: Any) -> int:
    kind = dtype.kind
    return 0 if kind == "b" else 1 if kind == "u" else 2 if kind == "i" else 3 if kind == "f" else 4


def check_cast(source: Any, target: Any, what: str = "ufunc output") -> None:
    """NumPy's rule `same_kind`."""
    if _rank(source) > _rank(target):
        wrong_type(
            f"Cannot cast {what} from dtype('{source.name}') to dtype('{target.name}')",
            "give the array the wider type, or write `a = a + b`" if what == "ufunc output" else "convert it with `astype`",
        )


@lazy
def update(target: Any, result: Any) -> Any:
    """Stores the result of `+=` or of a ufunc with `out`."""
    if result is NotImplemented or not isinstance(target, ndarray):
        wrong_type("this operation cannot store its result in an array")
    check_cast(result.dtype, target.dtype)
    if count(result.shape) > count(target.shape):
        raise ValueError(f"non-broadcastable output operand with shape {target.shape} doesn't match {result.shape}")
    assign(target, cast(result, target.dtype) if isscalar(result) else result)
    return target
