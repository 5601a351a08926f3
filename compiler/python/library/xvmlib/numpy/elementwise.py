"""Lazy arrays, which make one loop nest of a whole expression, and the ufuncs that give them."""

from typing import Any

import numpy as np
from xvmlib.machine import (
    count,
    fixed,
    force,
    frozen,
    lazy,
    make,
    record,
    refuse,
    result_of,
    type_name,
    unknown,
    wrapping,
    wrong_type,
)
from xvmlib.numpy import assigning, indexing
from xvmlib.numpy.arrays import ndarray, view
from xvmlib.numpy.converting import asarray, operand
from xvmlib.numpy.dtypes import cast, generic, has_no_axes, result_type, stored
from xvmlib.numpy.dtypes import dtype as as_dtype
from xvmlib.numpy.layouts import is_last_innermost, new_like
from xvmlib.numpy.methods import ArrayMethods
from xvmlib.numpy.reducing.methods import ufunc_accumulate, ufunc_reduce
from xvmlib.numpy.shapes import as_shape, broadcast_shapes


@record
class LazyArray(ArrayMethods):
    kernel: Any
    # Scalars, lazy arrays, and arrays whose axes of length one have a step of zero.
    operands: Any
    shape: Any
    dtype: Any
    is_last_innermost: bool

    @lazy
    def at(self, index: Any) -> Any:
        numbers: Any = ()
        for x in self.operands:
            numbers += (x.at(index[count(index) - count(x.shape) :]) if isinstance(x, ArrayMethods) else x,)
        with wrapping():
            return cast(self.kernel(*numbers), self.dtype)

    @lazy
    def __force__(self) -> Any:
        result = new_like(self, self.dtype, False)
        assigning.write(result, self)
        return result

    def __getitem__(self: Any, key: Any) -> Any:
        return self[key]

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        self[key] = value

    def __iter__(self: Any) -> Any:
        return self

    def __show__(self: Any, is_repr: bool) -> None:
        self.__show__(is_repr)


def loosened(a: Any) -> Any:
    """A view in which any index will do along an axis of length one."""
    return view(a, a.shape, tuple(_loose(length, step) for length, step in zip(a.shape, a.steps)))


def _loose(length: int, step: int) -> int:
    # Each branch lets the optimiser find a constant, if it has seen only that way.
    return 0 if length == 1 else step


@lazy
def elementwise(kernel: Any, *operands: Any) -> Any:
    return _gathered(kernel, (), operands)


@lazy
def _gathered(kernel: Any, ready: Any, rest: Any) -> Any:
    return _mapped(kernel, ready) if count(rest) == 0 else _with_operand(kernel, ready, rest[0], rest[1:])


@lazy
def _with_operand(kernel: Any, ready: Any, x: Any, rest: Any) -> Any:
    if isinstance(x, (ArrayMethods, generic, int, float, complex)) and not has_no_axes(x):
        return _gathered(kernel, ready + (x,), rest)
    return _with_operand(kernel, ready, asarray(x), rest)


@lazy
def _mapped(kernel: Any, operands: Any) -> Any:
    shapes: Any = ()
    samples: Any = ()
    for x in operands:
        is_array = isinstance(x, ArrayMethods)
        shapes += (x.shape,) if is_array else ()
        samples += (unknown(cast(0, x.dtype) if is_array else x),)
    if count(shapes) == 0:
        with wrapping():
            return asarray(kernel(*operands))
    with wrapping():
        dtype = result_type(result_of(lambda: kernel(*samples)))
    return _lazy_array(kernel, operands, broadcast_shapes(*shapes), dtype)


@lazy
def _lazy_array(kernel: Any, operands: Any, shape: Any, dtype: Any) -> Any:
    loose = tuple(loosened(x) if isinstance(x, ndarray) else x for x in operands)
    is_plain = fixed(all(is_last_innermost(x) for x in operands))
    return make(LazyArray, kernel, loose, shape, dtype, is_plain)


@lazy
def stretched(a: Any, shape: Any) -> Any:
    """An array, a lazy one or a scalar, broadcast to this shape."""
    extra = count(shape) - count(a.shape)
    fits = extra >= 0
    if fits:
        for own, wanted in zip(a.shape, shape[extra:]):
            fits = fits and (own == wanted or own == 1)
    if not fits:
        raise ValueError(f"could not broadcast input array from shape {a.shape} into shape {shape}")
    if isinstance(a, ndarray):
        return view(a, shape, (0,) * extra + loosened(a).steps)
    if count(shape) == 0:
        return a
    return _lazy_array(lambda x: x, (a,), shape, a.dtype)


def broadcast_to(array: Any, shape: Any) -> Any:
    return frozen(stretched(np.asarray(array), as_shape(shape)))


@lazy
def _is_weak(x: Any) -> bool:
    name = type_name(x)
    return name == "int" or name == "float" or name == "complex"


@lazy
def _as_input(x: Any) -> Any:
    return x if _is_weak(x) else operand(x)


@lazy
def _update_where(out: Any, result: Any, mask: Any) -> Any:
    if out is None:
        refuse("without `out`, NumPy gives no value where the mask is false", "pass `out=np.zeros(…)`")
    if mask.dtype.kind != "b":
        wrong_type("`where` must be an array of bools")
    assigning.check_cast(result.dtype, out.dtype)
    chosen = elementwise(lambda holds, new, old: cast(new, out.dtype) if holds else old, mask, result, out)
    return assigning.update(out, chosen)


@record
class ufunc:
    name: Any
    inputs: int
    kernel: Any
    loop_type: Any

    def __new__(cls, name: Any, inputs: int, kernel: Any, loop_type: Any) -> Any:
        return make(cls, name, fixed(inputs), kernel, loop_type)

    @lazy
    def __call__(self, *args: Any, out: Any = None, dtype: Any = None, where: Any = None) -> Any:
        if count(args) == self.inputs + 1 and out is None:
            return self(*args[:-1], out=args[-1], dtype=dtype, where=where)
        if count(args) != self.inputs:
            wrong_type(f"{self.name}() takes {self.inputs} arrays")
        first = _as_input(args[0])
        result = self._apply(first, _as_input(args[1]) if self.inputs == 2 else None, dtype)
        if where is not None:
            return _update_where(force(out), result, operand(where))
        return result if out is None else assigning.update(force(out), result)

    @lazy
    def _apply(self, a: Any, b: Any, dtype: Any) -> Any:
        operands = (a,) if b is None else (a, b)
        kernel = self.kernel
        if self.loop_type is None:
            if dtype is not None and (self.name == "ldexp" or as_dtype(dtype).kind != "b"):
                refuse(f"`{self.name}` takes no `dtype` in xvm", "convert the result with `astype`")
            are_weak = _is_weak(a) and (b is None or _is_weak(b))
            return _gathered(kernel, (), (asarray(a),) + operands[1:] if are_weak else operands)
        loop = self.loop_type(result_type(*operands) if dtype is None else as_dtype(dtype))
        ready: Any = ()
        for x in operands:
            if dtype is not None and type_name(x) != "int":
                assigning.check_cast(result_type(x), loop, "ufunc input")
            ready += (stored(x, loop) if _is_weak(x) else x,)
        if b is None:
            return _gathered(lambda x: kernel(cast(x, loop)), (), ready)
        return _gathered(lambda x, y: kernel(cast(x, loop), cast(y, loop)), (), ready)

    @lazy
    def outer(self, a: Any, b: Any) -> Any:
        first, second = asarray(a), asarray(b)
        return self(first[(...,) + (None,) * second.ndim] if first.ndim > 0 else first, second)

    def at(self, a: Any, indices: Any, b: Any = None) -> None:
        indexing.apply_at(a, indices, b, self)

    reduce = ufunc_reduce
    accumulate = ufunc_accumulate
