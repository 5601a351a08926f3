"""The product of two matrices of one inexact type, by `MATMUL`."""

from typing import Any

from xvmlib.machine import routine
from xvmlib.numpy.kernels import MOST_CELLS, MOST_MULTIPLICATIONS, block, run_kernel, spans

# `MATMUL` adds this many terms at a time to its result, so blocks of terms that are multiples of it change no bit.
_DEPTH = 256
_LONGEST_SIDE = 2048


def multiply_into(target: Any, a: Any, b: Any, update: str = "Product") -> None:
    """`update` may also be "AddProduct" or "SubtractProduct". `target` overlaps neither factor."""
    if target.dtype.kind == "c":
        _multiply_complex(target, a, b, update)
    else:
        _multiply_real(target, a, b, update)


def _continued(update: str) -> str:
    return "AddProduct" if update == "Product" else update


def _multiply_complex(target: Any, a: Any, b: Any, update: str) -> None:
    opposite = "AddProduct" if update == "SubtractProduct" else "SubtractProduct"
    _multiply_real(target.real, a.real, b.real, update)
    _multiply_real(target.real, a.imag, b.imag, opposite)
    _multiply_real(target.imag, a.real, b.imag, update)
    _multiply_real(target.imag, a.imag, b.real, _continued(update))


def _multiply_real(target: Any, a: Any, b: Any, update: str) -> None:
    (rows, terms), columns = a.shape, b.shape[1]
    if max(rows, terms, columns) <= _LONGEST_SIDE and rows * terms * columns <= MOST_MULTIPLICATIONS:
        run_kernel(update, target, a, b)
    else:
        _multiply_blocks(target, a, b, update)


def _even_share(length: int, most: int) -> int:
    """The length of pieces that are about equal. One of a single row would be summed in another order."""
    pieces = length // most + 1
    return length // pieces + 1


@routine
def _multiply_blocks(target: Any, a: Any, b: Any, update: str) -> None:
    (rows, terms), columns = a.shape, b.shape[1]
    most_height = _even_share(rows, _LONGEST_SIDE)
    most_width = _even_share(columns, min(MOST_MULTIPLICATIONS // _DEPTH // most_height, _LONGEST_SIDE))
    most_depth = min(MOST_CELLS // max(most_height, most_width), MOST_MULTIPLICATIONS // (most_height * most_width))
    for top, height in spans(rows, most_height):
        for left, width in spans(columns, most_width):
            part = block(target, top, left, height, width)
            # With no terms, there are still zeros to write.
            for start, depth in spans(max(terms, 1), most_depth // _DEPTH * _DEPTH):
                factors = block(a, top, start, height, min(depth, terms)), block(b, start, left, min(depth, terms), width)
                if start == 0:
                    run_kernel(update, part, *factors)
                else:
                    run_kernel(_continued(update), part, *factors)
