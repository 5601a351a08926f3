"""Reads and writes the elements that a mask or an array of indexes picks."""

from typing import Any

import numpy as np

from xvmlib.machine import wrong_type
from xvmlib.numpy.dtypes import result_type
from xvmlib.numpy.shapes import replaced, static_axis
from xvmlib.numpy.shaping.arguments import as_int_array
from xvmlib.numpy.shaping.reshaping import ravel
from xvmlib.numpy.shaping.selecting import take

__all__ = ["compress", "extract", "put", "put_along_axis", "putmask", "take_along_axis"]


def _key_along(a: Any, indices: Any, axis: Any) -> Any:
    if not (isinstance(a, np.ndarray) and isinstance(indices, np.ndarray)):
        wrong_type("`arr` and `indices` must be arrays")
    if indices.dtype.kind not in "iu":
        wrong_type("`indices` must be an integer array")
    if indices.ndim != a.ndim:
        wrong_type("`indices` and `arr` must have the same number of dimensions")
    grids = np.indices(a.shape, sparse=True)
    return static_axis(axis, a.ndim, lambda k: replaced(grids, k, as_int_array(indices)))


def take_along_axis(arr: Any, indices: Any, axis: Any = -1) -> Any:
    if axis is None:
        return take_along_axis(arr.flatten(), indices, 0)
    return arr[_key_along(arr, indices, axis)]


def put_along_axis(arr: Any, indices: Any, values: Any, axis: Any) -> None:
    arr[_key_along(arr, indices, axis)] = values


def compress(condition: Any, a: Any, axis: Any = None) -> Any:
    if np.ndim(condition) != 1:
        wrong_type("condition must be a 1-d array")
    return take(a, np.flatnonzero(condition), axis)


def extract(condition: Any, arr: Any) -> Any:
    return take(arr, np.flatnonzero(condition))


def _values_for(a: Any, values: Any) -> Any:
    """A copy, since they may be elements of `a`."""
    if not isinstance(a, np.ndarray):
        wrong_type("the first argument must be an array")
    return ravel(np.array(values, a.dtype))


def put(a: Any, ind: Any, v: Any) -> None:
    values, places = _values_for(a, v), ravel(as_int_array(ind)).copy()
    if a.size == 0 and places.size > 0:
        raise IndexError("cannot replace elements of an empty array")
    for k in range(places.size if values.size > 0 else 0):
        a.flat[places[k]] = values[k % values.size]


def putmask(a: Any, mask: Any, values: Any) -> None:
    if isinstance(values, np.ndarray) and result_type(a, values) != a.dtype:
        wrong_type("Cannot cast array data according to the rule 'safe'")
    items = _values_for(a, values)
    if np.size(mask) != a.size:
        raise ValueError("putmask: mask and data must be the same size")
    if items.size > 0:
        for place in np.flatnonzero(mask):
            a.flat[place] = items[place % items.size]
