"""Makes arrays of lists and of other arrays."""

from typing import Any

import numpy as np
from xvmlib.builtins.iteration import sequence
from xvmlib.machine import count, force, is_unrolled, item_types, lazy, refuse, type_name, wrong_type
from xvmlib.numpy.arrays import c_steps, is_contiguous, ndarray, new_array, view
from xvmlib.numpy.assigning import assign, copy_elements, update, write
from xvmlib.numpy.dtypes import cast, generic, has_no_axes, isscalar, named, result_type, stored
from xvmlib.numpy.dtypes import dtype as as_dtype
from xvmlib.numpy.elementwise import LazyArray, elementwise
from xvmlib.numpy.indexing import row
from xvmlib.numpy.layouts import new_like

RAGGED = "setting an array element with a sequence. The requested array has an inhomogeneous shape."


def _samples(x: Any) -> Any:
    """One value of each type that its items may have."""
    if is_unrolled(x):
        return x
    if isinstance(x, tuple):
        return _samples(sequence(x))
    if isinstance(x, list):
        return item_types(x.buffer)  # type: ignore[attr-defined]
    if not isinstance(x, range):
        refuse(f"an array holds numbers, and cannot be made of a '{type_name(x)}'", "make a list of numbers first")
    return (0,)


def _is_number(x: Any) -> bool:
    return isscalar(x) and type_name(x) != "str" or has_no_axes(x)


def _depth(x: Any) -> int:
    if _is_number(x) or isinstance(x, ndarray):
        return 0 if _is_number(x) else x.ndim
    samples = _samples(x)
    return 1 if count(samples) == 0 else 1 + _depth(samples[0])


def _shape_of(x: Any) -> Any:
    if _is_number(x) or isinstance(x, ndarray):
        return () if _is_number(x) else x.shape
    if _depth(x) == 1:
        return (len(x),)
    if len(x) == 0:
        raise ValueError("an empty list of rows has no shape in xvm; use np.empty((0, n))")
    return (len(x),) + _shape_of(x[0])


def _is_all_double(x: Any) -> bool:
    if _is_number(x) or isinstance(x, ndarray):
        return result_type(x).name == "float64"
    return all(_is_all_double(sample) for sample in _samples(x))


def _widened(found: Any, x: Any) -> Any:
    """The type for what has been found so far, and for this."""
    if _is_number(x) or isinstance(x, ndarray):
        return result_type(x) if found is None else result_type(found, result_type(x))
    for item in x:
        found = _widened(found, item)
    return found


def _fill(target: Any, x: Any) -> None:
    if _is_number(x) or _depth(x) != target.ndim or len(x) != target.shape[0]:
        raise ValueError(RAGGED)
    if isinstance(x, ndarray):
        if x.shape != target.shape:
            raise ValueError(RAGGED)
        copy_elements(target, x)
        return
    k = 0
    for item in x:
        if target.ndim > 1:
            _fill(row(target, k), item)
        else:
            _set(target, k, item)
        k += 1


def _set(target: Any, k: int, item: Any) -> None:
    if not _is_number(item):
        _samples(item) if not isinstance(item, ndarray) else None
        raise ValueError(RAGGED)
    target.set_at((k,), stored(item, target.dtype))


def _nested(x: Any, shape: Any, dtype: Any) -> Any:
    result = new_array(shape, named("float64") if dtype is None else dtype, False)
    _fill(result, x)
    return result


@lazy
def array(object: Any, dtype: Any = None, *, copy: Any = True, ndmin: int = 0, order: Any = None) -> Any:
    if order is not None and order != "K":
        return _in_order(array(object, dtype, copy=False, ndmin=ndmin), order, copy)
    if ndmin > 0:
        whole = force(array(object, dtype, copy=copy))
        extra = max(ndmin - whole.ndim, 0)
        return array([whole], ndmin=ndmin) if whole.ndim == 0 else whole[(None,) * extra + (...,)]
    if isinstance(object, LazyArray):
        return object if dtype is None else astype(object, dtype)
    if has_no_axes(object):
        return array(object[()], dtype)
    if isinstance(object, ndarray):
        return astype(object, object.dtype if dtype is None else dtype, copy=copy)
    if _is_number(object):
        own = result_type(object) if dtype is None else as_dtype(dtype)
        return cast(object, own) if isinstance(object, generic) else stored(object, own)
    return _from_items(object, dtype)


@lazy
def _in_order(a: Any, order: Any, copy: Any) -> Any:
    if order != "C" and order != "F":
        refuse(f"`order={order!r}` is not available in xvm", "use 'C' or 'F'")
    if isscalar(a):
        return a
    if order == "F":
        return _in_order(a.T, "C", copy).T
    if isinstance(a, LazyArray):
        result = new_array(a.shape, a.dtype, False)
        write(result, a)
        return result
    if not copy and is_contiguous(a):
        # Any step will do along an axis of length one.
        return view(a, a.shape, c_steps(a.shape, a.dtype))
    result = new_array(a.shape, a.dtype, False)
    copy_elements(result, a)
    return result


def _from_items(x: Any, dtype: Any) -> Any:
    if dtype is not None:
        return _nested(x, _shape_of(x), as_dtype(dtype))
    if isinstance(x, range):
        return _nested(x, _shape_of(x), named("int64"))
    return _nested(x, _shape_of(x), None if _is_all_double(x) else _widened(None, x))


@lazy
def asarray(a: Any, dtype: Any = None, order: Any = None) -> Any:
    if dtype is None and order is None and isinstance(a, (ndarray, generic)) and not has_no_axes(a):
        return a
    return force(array(a, dtype, copy=False, order=order))


@lazy
def operand(x: Any) -> Any:
    return x if isinstance(x, LazyArray) else asarray(x)


@lazy
def astype(x: Any, dtype: Any, *, copy: Any = True) -> Any:
    to = as_dtype(dtype)
    if not isinstance(x, (LazyArray, ndarray, generic)):
        wrong_type("Input should be a NumPy array or scalar", "use `np.array(x, dtype)`")
    if has_no_axes(x):
        return np.array(x, to, copy=copy)
    if not isinstance(x, ndarray) or x.dtype.name != to.name:
        return elementwise(lambda item: cast(item, to), x)
    if not copy:
        return x
    result = new_like(x, to, False)
    copy_elements(result, x)
    return result


@lazy
def copyto(dst: Any, src: Any) -> None:
    if not isinstance(dst, ndarray):
        wrong_type("copyto() argument 1 must be a numpy.ndarray")
    if isscalar(src) and result_type(dst, src) == dst.dtype:
        assign(dst, src)
    else:
        update(dst, operand(src))


@lazy
def fromiter(iter: Any, dtype: Any) -> Any:
    return array(list(iter), dtype)
