"""`a[key]`: elements, views, and selections by masks and arrays of indexes."""

from typing import Any

import numpy as np
from xvmlib.builtins.operators import as_index
from xvmlib.machine import (
    count,
    force,
    indexed,
    instruction,
    is_unrolled,
    lazy,
    natural,
    part_of,
    record,
    refuse,
    type_name,
    unrolled,
    wrong_type,
)
from xvmlib.numpy import masks
from xvmlib.numpy.arrays import advanced, array_of, load_at, may_share_memory, ndarray, new_array, offset_of, store_at
from xvmlib.numpy.assigning import as_source, assign
from xvmlib.numpy.converting import array, asarray
from xvmlib.numpy.dtypes import cast, has_no_axes, isscalar, stored
from xvmlib.numpy.elementwise import stretched
from xvmlib.numpy.layouts import is_last_innermost, laid_out
from xvmlib.numpy.shapes import broadcast_shapes, indexes


def position(key: Any, length: int, axis: int) -> int:
    """From 0 to `length - 1`."""
    if type_name(key) != "int":
        if "bool" in type_name(key):
            refuse("a single boolean cannot be an index in xvm", "convert it with `int(…)`, or use `if`")
        if "int" not in type_name(key):
            wrong_type(
                f"IndexError: only integers, slices, `...`, `None` and arrays are valid indices, not {type_name(key)}",
                "convert it with `int(…)`, or divide with `//`" if "float" in type_name(key) else "",
            )
        key = as_index(key)
    index = key
    if key < 0:
        index = key + length
        if index < 0:
            raise IndexError(f"index {key} is out of bounds for axis {axis} with size {length}")
    elif key >= length:
        raise IndexError(f"index {key} is out of bounds for axis {axis} with size {length}")
    return natural(index)


def _keys(key: Any, ndim: int) -> Any:
    if not isinstance(key, tuple):
        return (key,)
    if is_unrolled(key):
        return key
    if len(key) != ndim:
        raise IndexError("in xvm, a tuple whose length is not known when compiling must index every axis")
    return tuple(key[k] for k in unrolled(ndim))


def _is_selector(key: Any) -> bool:
    return isinstance(key, (ndarray, list, tuple, range))


def _is_element(a: Any, keys: Any) -> bool:
    if count(keys) != count(a.shape):
        return False
    for key in keys:
        if key is None or key is ... or isinstance(key, (slice, ndarray, list, tuple, range)):
            return False
    return True


def _element(a: Any, keys: Any) -> tuple[Any, int]:
    """Its memory and its offset."""
    memory, offset = a.memory, 0
    for axis in unrolled(count(keys)):
        memory = _indexed(memory, keys[axis], axis)
        offset = advanced(offset, position(keys[axis], a.shape[axis], axis), a.steps[axis])
    return memory, offset


def _indexed(memory: Any, key: Any, axis: int) -> Any:
    return indexed(memory, key, axis) if type_name(key) == "int" else memory


def row(a: Any, k: int) -> Any:
    """`a[k]`, unchecked."""
    if count(a.shape) == 1:
        return a.at((k,))
    start = instruction("Add", a.start, k * a.steps[0])
    return array_of(part_of(a.memory), start, a.shape[1:], a.steps[1:], a.dtype)


def _selector(key: Any) -> Any:
    if not _is_selector(key):
        return key
    if isinstance(key, ndarray):
        if key.dtype.kind not in "biu":
            wrong_type("IndexError: arrays used as indices must be of integer (or boolean) type", "convert it with `.astype(int)`")
        if key.dtype.kind == "b" and key.ndim == 0:
            position(key[()], 0, 0)
        return key
    given = asarray(key)
    return _indexes_of(given)


def _indexes_of(given: Any) -> Any:
    """An empty list makes an array of floats, which as an index counts as ints."""
    if given.dtype.kind in "biu":
        return given
    if given.size != 0:
        raise IndexError("arrays used as indices must be of integer (or boolean) type")
    return new_array(given.shape, np.int64)


def _axes_of(key: Any) -> int:
    if key is None or key is ...:
        return 0
    return key.ndim if isinstance(key, ndarray) and key.dtype.kind == "b" else 1


@record
class Selection:
    """The elements that a key reaches. The arrays in the key together give the axes from `first` on."""

    memory: Any
    start: Any
    shape: Any
    steps: Any
    # Each an array of indexes, and the number, the length and the step of the axis that it indexes.
    pickers: Any
    first: int

    def picked(self) -> Any:
        """The shape of the arrays in the key, and those broadcast to it."""
        shape = _common_shape(tuple(picker[0].shape for picker in self.pickers))
        return shape, tuple((stretched(picker[0], shape),) + picker[1:] for picker in self.pickers)

    def full_shape(self, picked_shape: Any) -> Any:
        return self.shape[: self.first] + picked_shape + self.shape[self.first :]

    def offset(self, pickers: Any, index: Any) -> int:
        end = self.first + count(index) - count(self.shape)
        offset = offset_of(index[: self.first] + index[end:], self.steps)
        for keys, axis, length, step in pickers:
            offset = advanced(offset, position(keys.at(index[self.first : end]), length, axis), step)
        return offset


def _common_shape(shapes: Any) -> Any:
    for shape in shapes[1:]:
        for n, m in zip(shapes[0][::-1], shape[::-1]):
            if n != m and n != 1 and m != 1:
                raise IndexError("shape mismatch: indexing arrays could not be broadcast together")
    return broadcast_shapes(*shapes)


def _check_mask(mask: Any, shape: Any, axis: int) -> None:
    for k in unrolled(mask.ndim):
        if mask.shape[k] != shape[axis + k]:
            raise IndexError(
                f"boolean index did not match indexed array along axis {axis + k}; size of axis is "
                f"{shape[axis + k]} but size of corresponding boolean axis is {mask.shape[k]}"
            )


def _select(a: Any, keys: Any) -> Any:
    spare = a.ndim
    for key in keys:
        spare -= _axes_of(key)
    if spare < 0:
        wrong_type(f"IndexError: too many indices for array: array is {a.ndim}-dimensional, but {a.ndim - spare} were indexed")
    memory, offset, axis = a.memory, 0, 0
    shape: Any = ()
    steps: Any = ()
    pickers: Any = ()
    # Ints and arrays that stand together keep their place. If others part them, their axes come first.
    first: Any = None
    has_ended = False
    for key in keys:
        if key is None:
            shape, steps = shape + (1,), steps + (0,)
        elif key is ...:
            shape, steps = shape + a.shape[axis : axis + spare], steps + a.steps[axis : axis + spare]
            axis, spare = axis + spare, 0
        elif isinstance(key, slice):
            start, length, step = key.span(a.shape[axis])  # type: ignore[attr-defined]
            offset += start * a.steps[axis]
            shape, steps = shape + (length,), steps + (a.steps[axis] * step,)
        elif not isinstance(key, ndarray):
            memory = _indexed(memory, key, axis)
            offset += position(key, a.shape[axis], axis) * a.steps[axis]
        else:
            if key.dtype.kind == "b":
                _check_mask(key, a.shape, axis)
            for k, part in enumerate(np.nonzero(key) if key.dtype.kind == "b" else (key,), axis):
                pickers += ((part, k, a.shape[k], a.steps[k]),)
        if key is None or key is ... or isinstance(key, slice):
            has_ended = first is not None
        else:
            first = count(shape) if first is None else 0 if has_ended else first
        axis += _axes_of(key)
    start = instruction("Add", a.start, offset)
    return Selection(part_of(memory), start, shape + a.shape[axis:], steps + a.steps[axis:], pickers, first)


def _with_selectors(keys: Any, function: Any, ready: Any = ()) -> Any:
    """Calls the function with the keys as arrays, once for each type that they may have."""
    if count(keys) == 0:
        return function(ready)
    return _with_selector(_selector(keys[0]), keys[1:], function, ready)


def _with_selector(key: Any, rest: Any, function: Any, ready: Any) -> Any:
    return _with_selectors(rest, function, ready + (key,))


@lazy
def _is_whole_mask(a: Any, key: Any) -> bool:
    return type_name(key) == "numpy.ndarray" and key.dtype.kind == "b" and key.ndim == a.ndim


def get_item(a: Any, key: Any) -> Any:
    keys = _keys(key, a.ndim)
    if _is_element(a, keys):
        memory, offset = _element(a, keys)
        return load_at(memory, a.start, offset, a.dtype)
    if _is_whole_mask(a, key):
        _check_mask(key, a.shape, 0)
        return masks.read(a, key)
    return _with_selectors(keys, lambda keys: _read(_select(a, keys), a.dtype))


def _read(selection: Any, dtype: Any) -> Any:
    memory, start = selection.memory, selection.start
    if count(selection.pickers) == 0:
        return array_of(memory, start, selection.shape, selection.steps, dtype)
    picked_shape, pickers = selection.picked()
    result = _new_selected(selection, picked_shape, pickers, dtype)
    for index in indexes(result.shape):
        result.set_at(index, load_at(memory, start, selection.offset(pickers, index), dtype))
    return result[()] if result.ndim == 0 else result


def _new_selected(selection: Any, picked_shape: Any, pickers: Any, dtype: Any) -> Any:
    """As in NumPy, the picked axes lie outermost, and each group of axes keeps its order."""
    picked, first, kept = count(picked_shape), selection.first, selection.steps
    all_steps = tuple(picker[0].steps + (0,) * count(kept) for picker in pickers if picked > 1)
    keeps_last = all(is_last_innermost(picker[0]) for picker in pickers) if count(kept) == 0 else True
    if count(kept) > 1:
        rest = array_of(selection.memory, selection.start, selection.shape, kept, dtype)
        all_steps += ((0,) * picked + kept,)
        keeps_last = is_last_innermost(rest)
    new = laid_out(new_array(picked_shape + selection.shape, dtype, False), all_steps, keeps_last)
    steps = new.steps[picked : picked + first] + new.steps[:picked] + new.steps[picked + first :]
    return array_of(new.memory, new.start, selection.full_shape(picked_shape), steps, dtype)


@lazy
def set_item(a: Any, key: Any, value: Any) -> None:
    given = _as_given(key)
    keys = _keys(given, a.ndim)
    if _is_element(a, keys):
        memory, offset = _element(a, keys)
        if type_name(value) in ("numpy.ndarray", "list", "tuple") and not has_no_axes(value):
            raise ValueError("setting an array element with a sequence.")
        store_at(memory, a.start, offset, stored(value, a.dtype))
    elif _is_whole_mask(a, given) and isscalar(value):
        _check_mask(given, a.shape, 0)
        masks.fill(a, _apart(given, a), stored(value, a.dtype))
    elif _is_whole_mask(a, given) and a.ndim > 0 and type_name(value) == "numpy.ndarray" and value.ndim == 1:
        _check_mask(given, a.shape, 0)
        masks.write(a, _apart(given, a), _apart(value, a))
    else:
        _with_selectors(keys, lazy(lambda keys: _write(a, _select(a, keys), value)))


def _as_given(key: Any) -> Any:
    """With its lazy arrays computed, and its lists as they are written."""
    return key


def _apart(x: Any, a: Any) -> Any:
    """A copy, if writing to `a` could change it."""
    is_possible = isinstance(x, ndarray) and ("int" in x.dtype.name) == ("int" in a.dtype.name)
    return array(x) if is_possible and may_share_memory(x, a) else x


@lazy
def _write(a: Any, selection: Any, value: Any) -> None:
    memory, start = selection.memory, selection.start
    if count(selection.pickers) > 0:
        _update(a, selection, force(value), None)
    else:
        assign(array_of(memory, start, selection.shape, selection.steps, a.dtype), value)


def _update(a: Any, selection: Any, value: Any, operation: Any) -> None:
    """Stores each value, or else what the operation makes of it and the element."""
    memory, start = selection.memory, selection.start
    picked_shape, shared = selection.picked() if count(selection.pickers) > 0 else ((), ())
    pickers = tuple((_apart(picker[0], a),) + picker[1:] for picker in shared)
    shape = selection.full_shape(picked_shape)
    if operation is None:
        source = as_source(_apart(value, a), shape, a.dtype)
    else:
        source = None if value is None else stretched(asarray(_apart(value, a)), shape)
    for index in indexes(shape):
        offset = selection.offset(pickers, index)
        if operation is None:
            new = source.at(index)
        else:
            old = load_at(memory, start, offset, a.dtype)
            new = operation(old) if source is None else operation(old, source.at(index))
        store_at(memory, start, offset, cast(new, a.dtype))


def apply_at(a: Any, key: Any, value: Any, operation: Any) -> None:
    _with_selectors(_keys(key, a.ndim), lambda keys: _update(a, _select(a, keys), value, operation))


@record
class KeyMaker:
    is_tuple: bool

    def __getitem__(self, key: Any) -> Any:
        return (key,) if self.is_tuple and not isinstance(key, tuple) else key


s_ = KeyMaker(False)
index_exp = KeyMaker(True)


def store_back(a: Any, key: Any, value: Any) -> None:
    """Ends `a[key] += x`. A view has been changed where it lies."""
    if not isinstance(value, ndarray) or any(_is_selector(part) for part in _keys(key, a.ndim)):
        set_item(a, key, value)
