"""Assembles an array from blocks, numbers and ranges."""

from typing import Any

import numpy as np

from xvmlib.machine import is_unrolled, record, refuse, type_name, wrong_type
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.shaping.arguments import is_number
from xvmlib.numpy.shaping.joining import column_stack, concatenate
from xvmlib.numpy.shaping.reshaping import with_ndim

__all__ = ["block", "c_", "r_"]


def _depth(blocks: Any) -> int:
    if type_name(blocks) == "tuple":
        wrong_type("only lists can be used to arrange blocks")
    if not isinstance(blocks, list):
        return 0
    if not is_unrolled(blocks):
        refuse("the blocks must be written out in the call", "use np.vstack and np.hstack")
    depths = tuple(_depth(part) for part in blocks)
    if len(depths) == 0 or min(depths) != max(depths):
        wrong_type("List depths are mismatched, or a list is empty")
    return 1 + depths[0]


def _most_axes(blocks: Any) -> int:
    if isinstance(blocks, list):
        return max(tuple(_most_axes(part) for part in blocks))
    return np.ndim(blocks)


def _assembled(blocks: Any, depth: int, ndim: int) -> Any:
    if depth == 0:
        return with_ndim(blocks, ndim)
    return concatenate(tuple(_assembled(part, depth - 1, ndim) for part in blocks), -depth)


def block(arrays: Any) -> Any:
    depth = _depth(arrays)
    if depth == 0:
        return np.array(arrays)
    return _assembled(arrays, depth, max(depth, _most_axes(arrays)))


def _piece(key: Any) -> Any:
    if isinstance(key, str):
        refuse("`r_` and `c_` take no directives", "use np.concatenate or np.stack")
    if not isinstance(key, slice):
        return key if is_number(key) else asarray(key)
    start = 0 if key.start is None else key.start
    if isinstance(key.step, (complex, np.complexfloating)):
        return np.linspace(start, key.stop, int(abs(key.step)))
    return np.arange(start, key.stop, key.step)


@record
class _Joiner:
    has_columns: bool

    def __getitem__(self, key: Any) -> Any:
        pieces = tuple(_piece(part) for part in (key if type_name(key) == "tuple" else (key,)))
        dtype = np.result_type(*pieces)
        arrays = tuple(with_ndim(asarray(piece, dtype), 1) for piece in pieces)
        if not self.has_columns:
            return concatenate(arrays)
        return concatenate(arrays, -1) if arrays[0].ndim > 2 else column_stack(arrays)


r_ = _Joiner(False)
c_ = _Joiner(True)
