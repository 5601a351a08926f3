"""The product of two matrices of one inexact type, by `MATMUL`."""

from collections.abc import Iterator
from typing import Any

from xvmlib.machine import address, instruction, routine
from xvmlib.numpy.arrays import cells_of, new_array, view
from xvmlib.numpy.assigning import write
from xvmlib.numpy.converting import array
from xvmlib.numpy.kernels import MOST_CELLS, MOST_MULTIPLICATIONS, block, run_kernel, spans
from xvmlib.numpy.shapes import indexes

# `MATMUL` adds this many terms at a time to its result, so blocks of terms that are multiples of it change no bit.
_DEPTH = 256
_LONGEST_SIDE = 2048
# Long rows are read fastest.
_WIDEST = MOST_CELLS // _DEPTH
_EXPANDED_SIDE = 256
_SPLIT_SIDE = 1024
_MOST_SPLIT_ROWS = MOST_MULTIPLICATIONS // (2 * _SPLIT_SIDE) ** 2
_STRIP = 256


def multiply_into(target: Any, a: Any, b: Any, update: str = "Product") -> None:
    """`update` may also be "SubtractProduct". `target` has adjacent columns, and overlaps neither factor."""
    if target.dtype.kind == "c":
        _multiply_complex(target, a, b, update)
    else:
        _multiply_real(target, a, b, update)


def _multiply_part(target: Any, a: Any, b: Any, update: str, start: int) -> None:
    """For the terms from `start` on, when those before are done."""
    if update == "Product" and start > 0:
        run_kernel("AddProduct", target, a, b)
    else:
        run_kernel(update, target, a, b)


def _term_spans(terms: int, most: int) -> Iterator[tuple[int, int]]:
    """There is always one, since an empty product still has zeros to write."""
    for start, depth in spans(max(terms, 1), most):
        yield start, min(depth, terms)


def _by_rows(a: Any) -> Any:
    return a if a.steps[1] == cells_of(a.dtype) else array(a, order="C")


def _interleaved(a: Any) -> Any:
    """A complex matrix whose columns are adjacent, as a real one with twice as many."""
    return view(a.real, (a.shape[0], 2 * a.shape[1]), (a.steps[0], 1))


def _expanded(b: Any) -> Any:
    """The real matrix that multiplies interleaved rows as `b` multiplies complex ones."""
    rows, columns = b.shape
    pairs = new_array((rows, 2, columns), b.dtype, False)
    for i, j in indexes(b.shape):
        z = b.at((i, j))
        pairs.set_at((i, 0, j), z)
        pairs.set_at((i, 1, j), complex(-z.imag, z.real))
    return _interleaved(view(pairs, (2 * rows, columns), pairs.steps[1:]))


def _multiply_expanded(target: Any, a: Any, b: Any, update: str) -> None:
    (rows, terms), columns = a.shape, b.shape[1]
    a = _by_rows(a)
    for left, width in spans(columns, _EXPANDED_SIDE):
        for start, depth in _term_spans(terms, _EXPANDED_SIDE):
            expanded = _expanded(block(b, start, left, depth, width))
            for top, height in spans(rows, MOST_MULTIPLICATIONS // (2 * _EXPANDED_SIDE) ** 2):
                part, factors = block(target, top, left, height, width), block(a, top, start, height, depth)
                _multiply_part(_interleaved(part), _interleaved(factors), expanded, update, start)


def _multiply_split(target: Any, a: Any, b: Any, update: str) -> None:
    """Multiplies `b`, where it lies, by the real parts of `a` and by the imaginary ones."""
    (rows, terms), columns = a.shape, b.shape[1]
    parts = new_array((2 * rows, terms), a.real.dtype, False)
    for i, k in indexes(a.shape):
        parts.set_at((i, k), a.at((i, k)).real)
        parts.set_at((rows + i, k), a.at((i, k)).imag)
    sums = new_array((2 * rows, min(columns, _SPLIT_SIDE)), a.dtype, False)
    for left, width in spans(columns, _SPLIT_SIDE):
        for start, depth in _term_spans(terms, _SPLIT_SIDE):
            factors = block(parts, 0, start, 2 * rows, depth), _interleaved(block(b, start, left, depth, width))
            _multiply_part(_interleaved(block(sums, 0, 0, 2 * rows, width)), *factors, "Product", start)
        for i, j in indexes((rows, width)):
            x, y, place = sums.at((i, j)), sums.at((rows + i, j)), (i, left + j)
            z = complex(x.real - y.imag, x.imag + y.real)
            target.set_at(place, z if update == "Product" else target.at(place) - z)


@routine
def _multiply_complex(target: Any, a: Any, b: Any, update: str) -> None:
    """Copies the smaller factor."""
    rows, columns = target.shape
    if rows > _MOST_SPLIT_ROWS or rows >= columns:
        _multiply_expanded(target, a, b, update)
    else:
        _multiply_split(target, a, _by_rows(b), update)


def _multiply_real(target: Any, a: Any, b: Any, update: str) -> None:
    (rows, terms), columns = a.shape, b.shape[1]
    if max(rows, terms, columns) <= _LONGEST_SIDE and rows * terms * columns <= MOST_MULTIPLICATIONS:
        run_kernel(update, target, a, b)
    else:
        _multiply_blocks(target, a, b, update)


def _even_share(length: int, most: int) -> int:
    """The length of pieces that are about equal. A last one of a single row would be summed in another order."""
    share = length // (length // most + 1) + 1
    return share - 1 if length % share == 1 and length > share else share


@routine
def _multiply_blocks(target: Any, a: Any, b: Any, update: str) -> None:
    (rows, terms), columns = a.shape, b.shape[1]
    most_height = _even_share(rows, _LONGEST_SIDE)
    most_width = _even_share(columns, min(MOST_MULTIPLICATIONS // _DEPTH // most_height, _WIDEST))
    most_depth = min(MOST_CELLS // max(most_height, most_width), MOST_MULTIPLICATIONS // (most_height * most_width))
    for top, height in spans(rows, most_height):
        for left, width in spans(columns, most_width):
            part = block(target, top, left, height, width)
            for start, depth in _term_spans(terms, most_depth // _DEPTH * _DEPTH):
                factors = block(a, top, start, height, depth), block(b, start, left, depth, width)
                _multiply_part(part, *factors, update, start)


def is_large_gram(a: Any, b: Any) -> bool:
    """Whether `b` is the transpose of `a`, and half of their product is much less work than all."""
    if a.dtype.kind == "c" or min(a.shape) < _STRIP or address(a.memory) != address(b.memory):
        return False
    return instruction("Sub", a.start, b.start) == 0 and a.shape == b.shape[::-1] and a.steps == b.steps[::-1]


def gram_into(target: Any, a: Any) -> None:
    """`a @ a.T`, with the bits that `multiply_into` gives it."""
    n, terms = a.shape
    for left, width in spans(n, _even_share(n, _STRIP)):
        right = left + width
        lower = block(a, left, 0, n - left, terms)
        _multiply_real(block(target, left, left, n - left, width), lower, block(a, left, 0, width, terms).T, "Product")
        write(block(target, left, right, width, n - right), block(target, right, left, n - right, width).T)
