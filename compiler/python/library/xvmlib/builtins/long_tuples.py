"""Tuples whose length is known only when the program runs, as that of `tuple(some_list)` is."""

from collections.abc import Iterator
from typing import Any

from xvmlib.builtins import tuples
from xvmlib.builtins.operators import as_index
from xvmlib.builtins.ranges import checked_index
from xvmlib.builtins.sets import show_items
from xvmlib.builtins.text import snapshot
from xvmlib.machine import is_unrolled, item_types, lazy, make, natural, record, show, unrolled


@record
class tuple(tuples.tuple):
    """It has the name of the class that it derives from, and compares as that does."""

    # Nothing else refers to this list, so it never changes.
    _items: Any

    @lazy
    def __new__(cls, iterable: Any = ()) -> Any:
        return make(cls, list(iterable))

    def __len__(self) -> int:
        return len(self._items)

    def __sequence__(self) -> Any:
        return self._items

    def __iter__(self) -> Iterator[Any]:
        for item in self._items:
            yield item

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return make(tuple, self._items[key])
        index = checked_index(as_index(key), len(self), "tuple index out of range")
        return self._items[natural(index)]

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, tuples.tuple):
            return NotImplemented
        return make(tuple, self._items + tuple(other)._items)

    def __radd__(self, other: Any) -> Any:
        return tuple(other) + self if isinstance(other, tuples.tuple) else NotImplemented

    def __mul__(self, times: Any) -> Any:
        return make(tuple, self._items * times)

    def __rmul__(self, times: Any) -> Any:
        return self * times

    def __show__(self, is_repr: bool) -> None:
        show("(")
        show_items(self)
        if len(self) == 1:
            show(",")
        show(")")

    def __snapshot__(self) -> Any:
        return tuple(snapshot(item) for item in self)


@lazy
def transposed(iterables: Any, strict: bool) -> Any:
    """`zip(*iterables)`, where their number is not known when compiling."""
    rows: Any = [row if is_unrolled(row) else list(row) for row in iterables]
    if len(rows) == 0:
        raise ValueError("in xvm, `zip(*rows)` needs at least one row")
    width = min(len(row) for row in rows)
    if strict and any(len(row) != width for row in rows):
        raise ValueError("zip() arguments have different lengths")
    # Each column of a table of tuples keeps its own type.
    lengths: Any = tuples.tuple(len(row) if is_unrolled(row) else None for row in item_types(rows.buffer))
    places = unrolled(min(lengths)) if None not in lengths else range(width)
    return _columns(rows, places)


@lazy
def _columns(rows: Any, places: Any) -> Iterator[Any]:
    for k in places:
        yield tuple(row[k] for row in rows)
