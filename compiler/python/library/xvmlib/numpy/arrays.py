"""`ndarray`: a view of some memory, through a shape and a step for each axis."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from xvmlib.machine import (
    address,
    allocate,
    count,
    fill_cells,
    fixed,
    frozen,
    instruction,
    lazy,
    load,
    make,
    make_complex,
    part_of,
    parts,
    raw,
    record,
    refuse,
    routine,
    store,
    typed,
    unrolled,
    wrapping,
)
from xvmlib.numpy import assigning, indexing
from xvmlib.numpy.dtypes import dtype as as_dtype
from xvmlib.numpy.dtypes import cast, named, stored
from xvmlib.numpy.methods import ArrayMethods
from xvmlib.numpy.printing.layout import show_array
from xvmlib.numpy.searching.sorting import sort_in_place
from xvmlib.numpy.shapes import as_shape, indexes, size_of
from xvmlib.numpy.shaping.arguments import new_resized
from xvmlib.numpy.shaping.reshaping import flatten as flatten_method
from xvmlib.xvm.interface import ArrayType

MAX_AXES = 6
# From so many on, one instruction for all is quicker than a loop.
MANY_CELLS = 512


def cells_of(dtype: Any) -> int:
    return 2 if "complex" in dtype.name else 1


def c_steps(shape: Any, dtype: Any) -> Any:
    steps: Any = ()
    step = fixed(cells_of(dtype))
    for k in unrolled(count(shape)):
        steps = (step,) + steps
        if k + 1 < count(shape):
            step = step * shape[-1 - k]
    return steps


def array_of(memory: Any, start: Any, shape: Any, steps: Any, dtype: Any) -> Any:
    if count(shape) > MAX_AXES:
        refuse("an array has at most six axes in xvm", "join some of them with `reshape`")
    return make(ndarray, memory, start, shape, steps, dtype)


def new_array(shape: Any, dtype: Any, is_zeroed: bool = True) -> Any:
    """Unless it is zeroed, the caller must write every element."""
    own = as_dtype(dtype)
    cells = size_of(shape) * cells_of(own)
    memory, start, is_used = allocate(cells, own.name)
    if is_zeroed and is_used:
        _clear(memory, start, cells, 0.0 if own.kind in "fc" else 0)
    return array_of(memory, start, tuple(shape), c_steps(shape, own), own)


@routine
def _clear(memory: Any, start: Any, cells: int, zero: Any) -> None:
    if cells >= MANY_CELLS:
        fill_cells(memory, start, cells, zero)
        return
    for k in range(cells):
        store(memory, start, k, zero)


def view(a: Any, shape: Any, steps: Any, offset: int = 0) -> Any:
    return array_of(part_of(a.memory), instruction("Add", a.start, offset), shape, steps, a.dtype)


def is_contiguous(a: Any) -> bool:
    for length, step, packed in zip(a.shape, a.steps, c_steps(a.shape, a.dtype)):
        if step != packed and length > 1:
            return False
    return True


def extent(a: Any) -> tuple[int, int]:
    """The first cell that it reaches, and the one after the last."""
    low = instruction("ToInt", a.start)
    high = low + cells_of(a.dtype)
    for length, step in zip(a.shape, a.steps):
        reach = (length - 1) * step
        low, high = low + instruction("Min", reach, 0), high + instruction("Max", reach, 0)
    return low, high


def may_share_memory(a: Any, b: Any) -> bool:
    if address(a.memory) != address(b.memory) or a.size == 0 or b.size == 0:
        return False
    (low, high), (other_low, other_high) = extent(a), extent(b)
    return low < other_high and other_low < high


def load_at(memory: Any, start: Any, offset: int, dtype: Any) -> Any:
    if "complex" not in dtype.name:
        return load(memory, start, offset, dtype.name)
    part = "float32" if dtype.name == "complex64" else "float64"
    return make_complex(dtype.name, load(memory, start, offset, part), load(memory, start, offset + 1, part))


def store_at(memory: Any, start: Any, offset: int, x: Any) -> None:
    """`x` has the array's type."""
    if "complex" in x.type_name:
        store(memory, start, offset, parts(x)[0])
        store(memory, start, offset + 1, parts(x)[1])
    else:
        store(memory, start, offset, x)


def advanced(offset: int, index: int, step: int) -> int:
    """The index is within an array, so nothing can overflow."""
    with wrapping():
        return raw(typed("int64", offset) + typed("int64", index) * typed("int64", step))


def offset_of(index: Any, steps: Any) -> int:
    offset = 0
    for k in unrolled(count(steps)):
        offset = advanced(offset, index[k], steps[k])
    return offset


def _in_place(operation: Any) -> Any:
    deferred = lazy(operation)
    return lazy(lambda a, b: assigning.update(a, deferred(a, b)))


@record
class ndarray(ArrayMethods):
    memory: Any
    start: Any
    shape: Any
    steps: Any
    dtype: Any

    def __new__(cls, shape: Any, dtype: Any = None) -> Any:
        return new_array(as_shape(shape), dtype)

    def __class_getitem__(cls, key: Any) -> Any:
        return ArrayType.of(key)

    def at(self, index: Any) -> Any:
        return load_at(self.memory, self.start, offset_of(index, self.steps), self.dtype)

    def set_at(self, index: Any, x: Any) -> None:
        store_at(self.memory, self.start, offset_of(index, self.steps), cast(x, self.dtype))

    __getitem__ = indexing.get_item
    __setitem__ = indexing.set_item
    __store_back__ = indexing.store_back

    def __iter__(self) -> Iterator[Any]:
        k, length = 0, len(self)
        while k < length:
            yield indexing.row(self, k)
            k += 1

    def __sequence__(self) -> Any:
        return self

    def __contains__(self, x: Any) -> Any:
        return (self == x).any()

    def _part(self, offset: int) -> Any:
        part = named("float32" if self.dtype.name == "complex64" else "float64")
        return array_of(part_of(self.memory), instruction("Add", self.start, offset), self.shape, self.steps, part)

    @property
    def real(self) -> Any:
        return self._part(0) if self.dtype.kind == "c" else self

    @property
    def imag(self) -> Any:
        return self._part(1) if self.dtype.kind == "c" else frozen(new_resized(self, self.shape))

    @property
    def T(self) -> Any:
        return view(self, self.shape[::-1], self.steps[::-1])

    @property
    def flat(self) -> Any:
        return Flat(self)

    def fill(self, value: Any) -> None:
        assigning.fill(self, stored(value, self.dtype))

    def item(self, *index: Any) -> Any:
        if len(index) > 0:
            return (self.flat[index[0]] if len(index) == 1 else self[index]).item()
        if self.size != 1:
            raise ValueError("can only convert an array of size 1 to a Python scalar")
        return self.at((0,) * self.ndim).item()

    def tolist(self) -> Any:
        return self.item() if self.ndim == 0 else [row.tolist() for row in self]

    def reshape(self, *shape: Any, order: str = "C") -> Any:
        return np.reshape(self, shape[0] if len(shape) == 1 else shape, order)

    def transpose(self, *axes: Any) -> Any:
        return np.transpose(self, None if len(axes) == 0 else axes[0] if len(axes) == 1 else axes)

    sort = sort_in_place
    argsort = np.argsort
    diagonal = np.diagonal
    flatten = flatten_method
    nonzero = np.nonzero
    ravel = np.ravel
    repeat = np.repeat
    searchsorted = np.searchsorted
    squeeze = np.squeeze
    swapaxes = np.swapaxes
    take = np.take
    trace = np.trace

    __iadd__ = _in_place(lambda a, b: a + b)
    __isub__ = _in_place(lambda a, b: a - b)
    __imul__ = _in_place(lambda a, b: a * b)
    __itruediv__ = _in_place(lambda a, b: a / b)
    __ifloordiv__ = _in_place(lambda a, b: a // b)
    __imod__ = _in_place(lambda a, b: a % b)
    __ipow__ = _in_place(lambda a, b: a ** b)
    __iand__ = _in_place(lambda a, b: a & b)
    __ior__ = _in_place(lambda a, b: a | b)
    __ixor__ = _in_place(lambda a, b: a ^ b)
    __ilshift__ = _in_place(lambda a, b: a << b)
    __irshift__ = _in_place(lambda a, b: a >> b)
    __imatmul__ = _in_place(lambda a, b: a @ b)

    def __show__(self, is_repr: bool) -> None:
        show_array(self, is_repr)

    def __snapshot__(self) -> Any:
        return self.copy()


@record
class Flat:
    """An array's elements, counted in C order."""

    array: Any

    def _index(self, key: Any) -> Any:
        position = indexing.position(key, self.array.size, 0)
        index: Any = ()
        for length in self.array.shape[::-1]:
            index, position = (position % length,) + index, position // length
        return index

    def __len__(self) -> Any:
        return self.array.size

    def __getitem__(self, key: Any) -> Any:
        return self.array.at(self._index(key)) if np.isscalar(key) else self.array.flatten()[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        if np.isscalar(key):
            self.array[self._index(key)] = value
        elif np.isscalar(value):
            for position in np.arange(self.array.size)[key].ravel():
                self[position] = value
        else:
            refuse("`flat` takes only one value for several elements", "assign to `a.reshape(-1)[…]`")

    def __iter__(self) -> Iterator[Any]:
        for index in indexes(self.array.shape):
            yield self.array.at(index)
