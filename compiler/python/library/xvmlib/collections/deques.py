"""`deque`, as a ring in a list."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xvmlib.builtins.sets import show_items
from xvmlib.builtins.text import snapshot
from xvmlib.machine import lazy, natural, record, routine, show, type_name, wrong_type

MIN_RING = 8


class deque:
    """The ring's length is a power of two. Its unused places hold any item."""

    @lazy
    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self.maxlen = None if maxlen is None else int(maxlen)
        self.ring: list[Any] = []
        self.head = 0
        self.length = 0
        self.changes = 0
        for item in iterable:
            self.append(item)

    def _place(self, position: int) -> int:
        return natural((self.head + position) & (len(self.ring) - 1))

    def _checked_place(self, index: Any) -> int:
        if not isinstance(index, (int, np.integer)):
            wrong_type(f"sequence index must be integer, not '{type_name(index)}'")
        if not -self.length <= int(index) < self.length:
            raise IndexError("deque index out of range")
        return self._place(int(index) + self.length if index < 0 else int(index))

    @routine
    def _grow(self, filler: Any) -> None:
        ring = [filler] * max(2 * self.length, MIN_RING)
        for position in range(self.length):
            ring[position] = self.ring[self._place(position)]
        self.ring, self.head = ring, 0

    def _lengthen(self, item: Any) -> None:
        if self.length == len(self.ring):
            self._grow(item)
        self.length += 1
        self.changes += 1

    def _shorten(self) -> None:
        if self.length == 0:
            raise IndexError("pop from an empty deque")
        self.length -= 1
        self.changes += 1

    def _is_too_long(self) -> bool:
        return self.maxlen is not None and self.length > self.maxlen

    def check_unchanged(self, changes: int) -> None:
        if self.changes != changes:
            raise RuntimeError("deque mutated during iteration")

    def __len__(self) -> int:
        return self.length

    def __bool__(self) -> bool:
        return self.length != 0

    def __getitem__(self, index: Any) -> Any:
        return self.ring[self._checked_place(index)]

    def __setitem__(self, index: Any, item: Any) -> None:
        self.ring[self._checked_place(index)] = item

    def __iter__(self) -> Iterator[Any]:
        changes = self.changes
        for position in range(self.length):
            yield self.ring[self._place(position)]
            self.check_unchanged(changes)

    def __sequence__(self) -> "Positions":
        return Positions(self, self.changes)

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, deque) and list(self) == list(other)

    def __ne__(self, other: Any) -> bool:
        return not self == other

    def __show__(self, is_repr: bool) -> None:
        show("deque([")
        show_items(self)
        if self.maxlen is None:
            show("])")
        else:
            show("], maxlen={})", self.maxlen)

    def __snapshot__(self) -> "deque":
        return deque((snapshot(item) for item in self), self.maxlen)

    def append(self, item: Any) -> None:
        self._lengthen(item)
        self.ring[self._place(self.length - 1)] = item
        if self._is_too_long():
            self.popleft()

    def appendleft(self, item: Any) -> None:
        self._lengthen(item)
        self.head = self._place(-1)
        self.ring[self.head] = item
        if self._is_too_long():
            self.pop()

    def pop(self) -> Any:
        self._shorten()
        return self.ring[self._place(self.length)]

    def popleft(self) -> Any:
        self._shorten()
        item = self.ring[natural(self.head)]
        self.head = self._place(1)
        return item

    @lazy
    def extend(self, iterable: Any) -> None:
        for item in list(iterable) if isinstance(iterable, deque) else iterable:
            self.append(item)

    @lazy
    def extendleft(self, iterable: Any) -> None:
        for item in list(iterable) if isinstance(iterable, deque) else iterable:
            self.appendleft(item)

    def clear(self) -> None:
        self.ring.clear()
        self.changes += self.length
        self.head, self.length = 0, 0

    def copy(self) -> "deque":
        return deque(self, self.maxlen)

    def count(self, item: Any) -> int:
        return list(self).count(item)

    def index(self, item: Any) -> int:
        return list(self).index(item)

    def remove(self, item: Any) -> None:
        for position in range(self.index(item), self.length - 1):
            self[position] = self[position + 1]
        self._shorten()

    def reverse(self) -> None:
        for position in range(self.length // 2):
            self[position], self[-1 - position] = self[-1 - position], self[position]
        self.changes += 1

    def rotate(self, n: int = 1) -> None:
        if self.length <= 1:
            return
        steps = int(n) % self.length
        if steps <= self.length // 2:
            for _ in range(steps):
                self.appendleft(self.pop())
        else:
            for _ in range(self.length - steps):
                self.append(self.popleft())


@record
class Positions:
    """A deque for `zip` and `reversed`, which must not change meanwhile."""

    items: deque
    changes: int

    def __len__(self) -> int:
        self.items.check_unchanged(self.changes)
        return len(self.items)

    def __getitem__(self, position: int) -> Any:
        self.items.check_unchanged(self.changes)
        return self.items[position]
