"""Arrays with no axes, which a program gets where NumPy gives one.

The library itself works on scalars: `converting.asarray` and `cast` take the number out of such an array.
"""

from typing import Any

from xvmlib.machine import lazy
from xvmlib.numpy import converting
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.dtypes import generic, has_no_axes
from xvmlib.numpy.methods import ArrayMethods
from xvmlib.numpy.ufuncs import choosing

__all__ = ["array", "asanyarray", "asarray", "copy", "where"]


@lazy
def as_ndarray(x: Any) -> Any:
    """Puts a NumPy scalar in an array of its own, and leaves all else as it is."""
    if not isinstance(x, generic):
        return x
    result = new_array((), x.dtype, False)
    result.set_at((), x)
    return result


@lazy
def array(object: Any, dtype: Any = None, *, copy: Any = True, ndmin: int = 0, order: Any = None) -> Any:
    if copy is False and not isinstance(object, ArrayMethods):
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    if has_no_axes(object) and not copy and (dtype is None or object.dtype == dtype):
        return object[(None,) * ndmin + (...,)]
    return as_ndarray(converting.array(object, dtype, copy=copy, ndmin=ndmin, order=order))


@lazy
def asarray(a: Any, dtype: Any = None, order: Any = None) -> Any:
    if has_no_axes(a):
        return array(a, dtype, copy=False)
    return as_ndarray(converting.asarray(a, dtype, order))


asanyarray = asarray


@lazy
def copy(a: Any, order: Any = None) -> Any:
    return array(a, order=order)


@lazy
def where(condition: Any, x: Any = None, y: Any = None, /) -> Any:
    return as_ndarray(choosing.where(condition, x, y))
