"""Products of vectors and matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np
from xvmlib.numpy.arrays import cells_of, ndarray, new_array
from xvmlib.numpy.converting import asarray, operand
from xvmlib.numpy.dtypes import cast, result_type
from xvmlib.numpy.elementwise import stretched
from xvmlib.numpy.kernels import matrix_at
from xvmlib.numpy.multiplying import gram_into, is_large_gram, multiply_into
from xvmlib.numpy.shapes import broadcast_shapes, indexes, size_of

from xvmlib.machine import (
    is_constant,
    is_unrolled,
    lazy,
    refuse,
    routine,
    unrolled,
    wrapping,
    wrong_type,
)
from xvmlib.numpy.shaping.arguments import checked_axes

__all__ = ["cross", "dot", "inner", "kron", "matmul", "outer", "tensordot", "trace", "vdot"]

# Up to so many real multiplications, a loop is quicker than `MATMUL`.
_SMALL_PRODUCT = 512


def accumulator_type(dtype: Any) -> Any:
    """The widest type of the kind. A sum of ints wraps in it to the same low bits."""
    if dtype.kind == "c":
        return np.dtype(np.complex128)
    return np.dtype(np.float64 if dtype.kind == "f" else np.int64)


def sum_of_products(
    start: int, stop: int, first: Callable[[int], Any], second: Callable[[int], Any], dtype: Any
) -> Any:
    wide = accumulator_type(dtype)
    total = cast(0, wide)
    with wrapping():
        for k in range(start, stop):
            total += cast(first(k), wide) * cast(second(k), wide)
    return cast(total, dtype)


@lazy
def _entry(a: Any, b: Any, stack: Any, row: Any, column: Any, dtype: Any) -> Any:
    """One element of a product. `row` or `column` is empty where that operand is a vector."""
    return sum_of_products(
        0,
        a.shape[-1],
        lambda k: a.at(stack + row + (k,)),
        lambda k: b.at(stack + (k,) + column),
        dtype,
    )


def _is_for_loops(multiplications: int, dtype: Any) -> bool:
    return dtype.kind not in "fc" or multiplications <= _SMALL_PRODUCT // cells_of(dtype)


@lazy
def _product(a: Any, b: Any) -> Any:
    """`a @ b`, for operands that are known to align."""
    dtype = result_type(a.dtype, b.dtype)
    if a.ndim == 1 and b.ndim == 1:
        return _vector_product(a, b, dtype)
    if dtype.kind in "fc" and a.ndim == 2 and b.ndim == 1 and not isinstance(a, ndarray):
        return np.sum(a * b, axis=1)
    if dtype.kind in "fc":
        return _array_product(asarray(a, dtype), asarray(b, dtype), dtype)
    return _array_product(a, b, dtype)


@lazy
def _vector_product(a: Any, b: Any, dtype: Any) -> Any:
    if _is_for_loops(a.size, dtype):
        return _entry(a, b, (), (), (), dtype)
    if dtype.kind == "f" and isinstance(a, ndarray) and isinstance(b, ndarray) and a.dtype == b.dtype:
        return _long_product(a, b)
    return np.sum(a * b)


@routine
def _long_product(a: Any, b: Any) -> Any:
    result = new_array((1, 1), a.dtype, False)
    multiply_into(result, a[None], b[:, None])
    return result.at((0, 0))


def _array_product(a: Any, b: Any, dtype: Any) -> Any:
    rows = a.shape[-2:-1]
    columns = b.shape[-1:] if b.ndim > 1 else ()
    stacks = broadcast_shapes(a.shape[:-2], b.shape[:-2])
    if a.ndim > 2 and b.ndim <= 2:
        # One tall matrix is quicker than many short ones.
        tall = a.reshape((size_of(a.shape[:-1]), a.shape[-1]))
        return _array_product(tall, b, dtype).reshape(stacks + rows + columns)
    result = new_array(stacks + rows + columns, dtype, False)
    if len(stacks) > 0:
        a = stretched(a, stacks + a.shape[-2:])
        b = stretched(b, stacks + b.shape[-2:])
    if not _is_for_loops(size_of(rows + columns) * a.shape[-1], dtype):
        if b.ndim == 1:
            _multiply_stacks(result[:, None], a, b[:, None])
        elif len(rows) == 0:
            _multiply_stacks(result[..., None, :], a[..., None, :], b)
        else:
            _multiply_stacks(result, a, b)
        return result
    for stack in indexes(stacks):
        for row in indexes(rows):
            for column in indexes(columns):
                result.set_at(stack + row + column, _entry(a, b, stack, row, column, dtype))
    return result


@routine
def _multiply_stacks(result: Any, a: Any, b: Any) -> None:
    for stack in indexes(result.shape[:-2]):
        target, first, second = matrix_at(result, stack), matrix_at(a, stack), matrix_at(b, stack)
        if is_large_gram(first, second):
            gram_into(target, first)
        else:
            multiply_into(target, first, second)


def _delivered(result: Any, out: Any) -> Any:
    if out is None:
        return result
    if out.dtype != result.dtype or out.ndim != result.ndim:
        refuse("`out` must have the product's type and axes", "assign the product to `out[...]`")
    if out.shape != result.shape:
        raise ValueError("output array has wrong dimensions")
    out[...] = result
    return out


@lazy
def matmul(x1: Any, x2: Any, out: Any = None) -> Any:
    a, b = operand(x1), operand(x2)
    if a.ndim == 0 or b.ndim == 0:
        wrong_type("matmul: an operand does not have enough dimensions", "use `*` for a scalar")
    length = b.shape[-2:][0]
    if a.shape[-1] != length:
        raise ValueError(
            "matmul: Input operand 1 has a mismatch in its core dimension 0, with gufunc "
            f"signature (n?,k),(k,m?)->(n?,m?) (size {length} is different from {a.shape[-1]})"
        )
    return _delivered(_product(a, b), out)


@lazy
def dot(a: Any, b: Any, out: Any = None) -> Any:
    a, b = operand(a), operand(b)
    if a.ndim == 0 or b.ndim == 0:
        with wrapping():
            scaled = a * b
        # NumPy has BLAS do these, whose results are in C order.
        is_packed = scaled.ndim == 2 and scaled.dtype.kind in "fc"
        return _delivered(asarray(scaled, order="C") if is_packed else scaled, out)
    axis = 0 if b.ndim == 1 else b.ndim - 2
    if a.shape[-1] != b.shape[axis]:
        raise ValueError(
            f"shapes {a.shape} and {b.shape} not aligned: "
            f"{a.shape[-1]} (dim {a.ndim - 1}) != {b.shape[axis]} (dim {axis})"
        )
    return _delivered(_product(a, b) if b.ndim <= 2 else tensordot(a, b, (-1, -2)), out)


@lazy
def inner(a: Any, b: Any) -> Any:
    b = operand(b)
    return dot(a, b if b.ndim < 2 else np.swapaxes(b, -1, -2))


@lazy
def vdot(a: Any, b: Any) -> Any:
    a, b = _as_vector(a), _as_vector(b)
    if a.size != b.size:
        raise ValueError(f"cannot reshape array of size {b.size} into shape ({a.size},)")
    return _product(np.conj(a) if a.dtype.kind == "c" else a, b)


@lazy
def _as_vector(a: Any) -> Any:
    a = operand(a)
    return a if a.ndim == 1 else np.ravel(a)


@lazy
def outer(a: Any, b: Any, out: Any = None) -> Any:
    column, row = np.ravel(a)[:, None], np.ravel(b)[None, :]
    return column * row if out is None else np.multiply(column, row, out=out)


def tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    a, b = asarray(a), asarray(b)
    if is_unrolled(axes):
        summed_a, summed_b = checked_axes(axes[0], a.ndim), checked_axes(axes[1], b.ndim)
    elif is_constant(axes):
        summed_a, summed_b = unrolled(a.ndim)[a.ndim - axes :], unrolled(axes)
    else:
        refuse("the axes of `tensordot` must be known when compiling", "write them out")
    lengths = tuple(a.shape[k] for k in summed_a)
    if lengths != tuple(b.shape[k] for k in summed_b):
        raise ValueError("shape-mismatch for sum")
    kept_a = tuple(k for k in unrolled(a.ndim) if k not in summed_a)
    kept_b = tuple(k for k in unrolled(b.ndim) if k not in summed_b)
    rows, columns = tuple(a.shape[k] for k in kept_a), tuple(b.shape[k] for k in kept_b)
    left = np.transpose(a, kept_a + summed_a).reshape((size_of(rows), size_of(lengths)))
    right = np.transpose(b, summed_b + kept_b).reshape((size_of(lengths), size_of(columns)))
    result = _product(left, right)
    return result.reshape(rows + columns)


def cross(
    a: Any, b: Any, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> Any:
    if axis is not None:
        return cross(a, b, axis, axis, axis)
    a, b = np.moveaxis(asarray(a), axisa, -1), np.moveaxis(asarray(b), axisb, -1)
    if a.dtype == np.bool_ and b.dtype == np.bool_:
        wrong_type("numpy boolean subtract, the `-` operator, is not supported")
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        raise ValueError(
            "incompatible dimensions for cross product (dimension must be 3; "
            "in a plane, write a[0] * b[1] - a[1] * b[0])"
        )
    stacks = broadcast_shapes(a.shape[:-1], b.shape[:-1])
    dtype = result_type(a.dtype, b.dtype)
    result = new_array(stacks + (3,), dtype)
    a, b = stretched(a, result.shape), stretched(b, result.shape)
    with wrapping():
        for stack in indexes(stacks):
            u = tuple(cast(a.at(stack + (k,)), dtype) for k in unrolled(3))
            v = tuple(cast(b.at(stack + (k,)), dtype) for k in unrolled(3))
            for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
                result.set_at(stack + (i,), u[j] * v[k] - u[k] * v[j])
    return np.moveaxis(result, -1, axisc)


def trace(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None) -> Any:
    return np.sum(np.diagonal(a, offset, axis1, axis2), axis=-1, dtype=dtype)


def kron(a: Any, b: Any) -> Any:
    a, b = asarray(a), asarray(b)
    if a.ndim == 0 or b.ndim == 0:
        return np.multiply(a, b)
    ndim = max(a.ndim, b.ndim)
    return _kron(
        stretched(a, (1,) * (ndim - a.ndim) + a.shape),
        stretched(b, (1,) * (ndim - b.ndim) + b.shape),
    )


@routine
def _kron(a: Any, b: Any) -> Any:
    shape = tuple(m * n for m, n in zip(a.shape, b.shape))
    result = new_array(shape, result_type(a.dtype, b.dtype))
    for block in indexes(a.shape):
        for within in indexes(b.shape):
            place = tuple(i * n + j for i, n, j in zip(block, b.shape, within))
            with wrapping():
                result.set_at(place, a.at(block) * b.at(within))
    return result
