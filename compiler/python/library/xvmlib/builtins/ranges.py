"""`range` and `slice`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from xvmlib.builtins.operators import as_index
from xvmlib.machine import (
    instruction,
    is_constant,
    is_natural,
    make,
    natural,
    record,
    show,
    type_name,
    wrong_type,
)


def range_bounds(bounds: Any) -> Any:
    if len(bounds) == 1:
        return 0, as_index(bounds[0]), 1
    if len(bounds) == 2:
        return as_index(bounds[0]), as_index(bounds[1]), 1
    if len(bounds) != 3:
        wrong_type("range expected one to three arguments")
    step = as_index(bounds[2])
    if step == 0:
        raise ValueError("range() arg 3 must not be zero")
    return as_index(bounds[0]), as_index(bounds[1]), step


def _count(start: int, stop: int, step: int) -> int:
    if is_constant(step) and step == 1:
        return natural(instruction("Max", stop - start, 0))
    return natural(instruction("Max", -((start - stop) // step), 0))


def checked_index(index: Any, length: int, message: str) -> int:
    """From 0 to `length - 1`."""
    if index < 0:
        index += length
        if index < 0:
            raise IndexError(message)
    if index >= length:
        raise IndexError(message)
    return natural(index)


@record
class range:
    start: int
    stop: int
    step: int

    if TYPE_CHECKING:

        def __init__(self, *bounds: Any) -> None: ...

    def __new__(cls, *bounds: Any) -> Any:
        return make(cls, *range_bounds(bounds))

    def __iter__(self) -> Iterator[int]:
        i, stop, step = self.start, self.stop, self.step
        if not is_constant(step):
            left = len(self)
            while left > 0:
                yield i
                i, left = instruction("WrappingAdd", i, step), left - 1
        elif step > 0:
            while i < stop:
                yield natural(i) if is_natural(self.start) else i
                i += step
        else:
            while i > stop:
                yield natural(i) if is_natural(stop) or is_constant(stop) and stop == -1 else i
                i += step

    def __len__(self) -> int:
        return _count(self.start, self.stop, self.step)

    def __sequence__(self) -> Any:
        return self

    def __reversed__(self) -> Any:
        last = self.start + (len(self) - 1) * self.step
        return make(range, last, self.start - self.step, -self.step)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            first, count, step = key.span(len(self))
            start, step = self.start + first * self.step, step * self.step
            return make(range, start, start + count * step, step)
        index = checked_index(as_index(key), len(self), "range object index out of range")
        return self.start + index * self.step

    def __contains__(self, x: Any) -> Any:
        distance = x - self.start
        return distance % self.step == 0 and 0 <= distance // self.step < len(self)

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, range) and list(self) == list(other)

    def __show__(self, is_repr: bool) -> None:
        show("range({}, {}", self.start, self.stop)
        if self.step != 1:
            show(", {}", self.step)
        show(")")


def _clipped(bound: Any, length: int, low: int) -> int:
    """Between `low` and `length + low`."""
    if "float" in type_name(bound):
        wrong_type("slice indices must be integers or None", "convert it with `int(…)`, or divide with `//`")
    index = as_index(bound)
    if index < 0:
        return instruction("Max", index + length, low)
    return instruction("Min", index, length + low)


@record
class slice:
    start: Any
    stop: Any
    step: Any

    def __new__(cls, *bounds: Any) -> Any:
        if len(bounds) == 1:
            return make(cls, None, bounds[0], None)
        return make(cls, bounds[0], bounds[1], bounds[2] if len(bounds) == 3 else None)

    def indices(self, length: int) -> Any:
        step = _or_else(self.step, 1, as_index)
        if step == 0:
            raise ValueError("slice step cannot be zero")
        low = 0 if step > 0 else -1
        first, last = (0, length) if step > 0 else (length - 1, -1)
        start = _or_else(self.start, first, lambda bound: _clipped(bound, length, low))
        return start, _or_else(self.stop, last, lambda bound: _clipped(bound, length, low)), step

    def span(self, length: int) -> Any:
        """The first index, how many there are, and the step."""
        if self.start is None and self.stop is None and self.step is None:
            return 0, length, 1
        start, stop, step = self.indices(length)
        return start, _count(start, stop, step), step


def _or_else(bound: Any, default: int, read: Any) -> int:
    return default if bound is None else read(bound)
