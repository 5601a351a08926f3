"""The instructions `MATMUL`, `SORT` and `FFT`, which take matrices of a bounded size."""

from collections.abc import Iterator
from typing import Any

from xvmlib.machine import kernel
from xvmlib.numpy.arrays import view
from xvmlib.numpy.shapes import indexes

MOST_CELLS = 1 << 22
MOST_MULTIPLICATIONS = 1 << 28
LARGEST_FACTOR = 61


def run_kernel(name: str, target: Any, *sources: Any) -> None:
    operands: Any = ()
    for a in (target,) + sources:
        operands += (a.memory, a.start) + a.steps
    first = sources[0]
    shape = first.shape + target.shape[1:] if len(sources) == 2 else first.shape
    kernel(name, "uint8" if first.dtype.kind == "b" else first.dtype.name, *operands, *shape)


def block(a: Any, top: int, left: int, height: int, width: int) -> Any:
    """A view of part of a matrix. It is not checked."""
    return view(a, (height, width), a.steps, top * a.steps[0] + left * a.steps[1])


def spans(length: int, most: int) -> Iterator[tuple[int, int]]:
    """The start and the length of each piece."""
    start = 0
    while start < length:
        yield start, min(most, length - start)
        start += most


def matrix_at(a: Any, stack: tuple[int, ...]) -> Any:
    """A view of the last two axes, at this index of the others. A vector is one row."""
    if a.ndim == 1:
        return view(a, (1,) + a.shape, (0,) + a.steps)
    offset = 0
    for i, step in zip(stack, a.steps[:-2]):
        offset += i * step
    return view(a, a.shape[-2:], a.steps[-2:], offset)


def row_blocks(target: Any, source: Any, most_cells: int) -> Iterator[tuple[Any, Any]]:
    """The same lines of two arrays, as matrices of at most so many elements, or of one row."""
    length = max(target.shape[-1], source.shape[-1], 1)
    for stack in indexes(target.shape[:-2]):
        a, b = matrix_at(target, stack), matrix_at(source, stack)
        for top, height in spans(a.shape[0], max(most_cells // length, 1)):
            yield block(a, top, 0, height, a.shape[1]), block(b, top, 0, height, b.shape[1])
