"""`list`."""

from collections.abc import Iterator
from typing import Any

from xvmlib.builtins.iteration import is_same_item, settled
from xvmlib.builtins.operators import as_index
from xvmlib.builtins.ranges import checked_index
from xvmlib.builtins.sorting import sort_list
from xvmlib.builtins.text import show_value, snapshot
from xvmlib.builtins.tuples import Comparable, compare_items
from xvmlib.machine import (
    instruction,
    is_unrolled,
    item,
    lazy,
    length,
    make,
    new_buffer,
    pop,
    push,
    record,
    set_item,
    show,
    type_name,
    unsplit,
    wrong_type,
)


def _position(key: Any, size: int, message: str) -> int:
    if "float" in type_name(key):
        wrong_type("list indices must be integers or slices, not float", "convert it with `int(…)`, or divide with `//`")
    return checked_index(as_index(key), size, message)


@record
class list(Comparable):
    __hidden__ = "buffer"
    buffer: Any

    @lazy
    def __new__(cls, iterable: Any = ()) -> Any:
        result = make(cls, new_buffer())
        result.extend(iterable)
        return result

    def __len__(self) -> int:
        return length(self.buffer)

    def __sequence__(self) -> Any:
        return self

    def __iter__(self) -> Iterator[Any]:
        k = 0
        while k < length(self.buffer):
            yield item(self.buffer, k)
            k += 1

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            start, count, step = key.span(len(self))  # type: ignore[attr-defined]
            return list(item(self.buffer, start + k * step) for k in range(count))
        return item(self.buffer, _position(key, len(self), "list index out of range"))

    @unsplit
    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(key, slice):
            self._replace(key, list(value))
        else:
            position = _position(key, len(self), "list assignment index out of range")
            set_item(self.buffer, position, value)

    def _replace(self, key: Any, values: Any) -> None:
        start, count, step = key.span(len(self))
        if len(values) == count:
            for k in range(count):
                set_item(self.buffer, start + k * step, values[k])
        elif step != 1:
            raise ValueError(f"attempt to assign sequence of size {len(values)} to extended slice of size {count}")
        else:
            values.extend(self[start + count :])
            self._cut(start)
            self.extend(values)

    def _cut(self, size: int) -> None:
        while len(self) > size:
            pop(self.buffer)

    def __delitem__(self, key: Any) -> None:
        if not isinstance(key, slice):
            self.pop(_position(key, len(self), "list assignment index out of range"))
            return
        doomed, kept = range(len(self))[key], 0
        for k in range(len(self)):
            if k not in doomed:
                set_item(self.buffer, kept, item(self.buffer, k))
                kept += 1
        self._cut(kept)

    @unsplit
    def append(self, value: Any) -> None:
        push(self.buffer, value)

    @lazy
    def extend(self, values: Any) -> None:
        if is_unrolled(values):
            _push_all(self, *values)
        elif isinstance(values, list):
            # It may be this very list.
            for k in range(len(values)):
                push(self.buffer, item(values.buffer, k))
        else:
            for value in settled(values):
                self.append(value)

    @unsplit
    def insert(self, index: Any, value: Any) -> None:
        start = slice(index, None).indices(len(self))[0]
        push(self.buffer, value)
        for k in range(len(self) - 1, start, -1):
            set_item(self.buffer, k, item(self.buffer, k - 1))
        set_item(self.buffer, start, value)

    def pop(self, index: Any = None) -> Any:
        if len(self) == 0:
            raise IndexError("pop from empty list")
        if index is None:
            return pop(self.buffer)
        start = _position(index, len(self), "pop index out of range")
        value = item(self.buffer, start)
        for k in range(start + 1, len(self)):
            set_item(self.buffer, k - 1, item(self.buffer, k))
        pop(self.buffer)
        return value

    def index(self, x: Any, start: Any = None, stop: Any = None) -> int:
        for k in range(len(self))[start:stop]:
            if is_same_item(item(self.buffer, k), x):
                return k
        raise ValueError(f"{x!r} is not in list")

    def remove(self, x: Any) -> None:
        for k in range(len(self)):
            if is_same_item(item(self.buffer, k), x):
                self.pop(k)
                return
        raise ValueError("list.remove(x): x not in list")

    def count(self, x: Any) -> int:
        return sum(1 for value in self if is_same_item(value, x))

    def clear(self) -> None:
        self._cut(0)

    def copy(self) -> Any:
        return list(self)

    def reverse(self) -> None:
        last = len(self) - 1
        for k in range(len(self) // 2):
            low, high = item(self.buffer, k), item(self.buffer, last - k)
            set_item(self.buffer, k, high)
            set_item(self.buffer, last - k, low)

    def sort(self: Any, *, key: Any = None, reverse: Any = False) -> None:
        sort_list(self, key, reverse)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, list):
            return NotImplemented
        result = list(self)
        result.extend(other)
        return result

    @lazy
    def __iadd__(self, other: Any) -> Any:
        self.extend(other)
        return self

    def __mul__(self, times: Any) -> Any:
        result = list(())
        for _ in range(times):
            result.extend(self)
        return result

    def __rmul__(self, times: Any) -> Any:
        return self * times

    def __imul__(self, times: Any) -> Any:
        size = len(self)
        for k in range(size * (as_index(times) - 1)):
            push(self.buffer, item(self.buffer, k))
        self._cut(size * instruction("Max", as_index(times), 0))
        return self

    def __compare__(self, op: str, other: Any) -> Any:
        return compare_items(op, self, other) if isinstance(other, list) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return self.__compare__("==", other)

    def __show__(self, is_repr: bool) -> None:
        show("[")
        for k in range(len(self)):
            if k > 0:
                show(", ")
            show_value(item(self.buffer, k), True)
        show("]")

    def __snapshot__(self) -> Any:
        return list(snapshot(value) for value in self)


def _push_all(target: Any, *values: Any) -> None:
    push(target.buffer, *values)
