"""Iterators, and what takes an iterable apart.

`zip` and its like are lazy records, which a loop inlines. One that is kept becomes an `iterator`.
"""

from collections.abc import Iterator
from typing import Any

from xvmlib.builtins import long_tuples
from xvmlib.builtins.operators import as_index
from xvmlib.builtins.text import Spread
from xvmlib.machine import (
    count,
    force,
    has,
    is_natural,
    is_unrolled,
    lazy,
    make,
    natural,
    record,
    refuse,
    tuple_of,
    type_name,
    unrolled,
    unsplit,
    wrong_type,
)
from xvmlib.numpy.dtypes import inexact


@lazy
def len(x: Any) -> Any:
    if is_unrolled(x):
        return count(x)
    if not has(x, "__len__"):
        wrong_type(f"object of type '{type_name(x)}' has no len()")
    return x.__len__()


class iterator:
    """Gives the items of a sequence once."""

    def __init__(self, items: Any) -> None:
        self.items = items
        self.position = 0

    def __iter__(self) -> Iterator[Any]:
        while self.position < len(self.items):
            self.position += 1
            yield self.items[natural(self.position - 1)]


@lazy
def iterator_of(iterable: Any) -> Any:
    return iterator(list(iterable))


@lazy
def sequence(iterable: Any) -> Any:
    """Something with `len` and `[k]` for the same items."""
    if is_unrolled(iterable):
        return iterable
    if has(iterable, "__sequence__"):
        return iterable.__sequence__()
    if isinstance(iterable, iterator):
        refuse("an iterator that has been kept cannot be zipped or reversed", "make it a list")
    return list(iterable)


@lazy
def iter(iterable: Any) -> Any:
    return iterable if isinstance(iterable, iterator) else iterator(sequence(iterable))


@lazy
def next(items: Any, *default: Any) -> Any:
    if has(items, "__len__") or is_unrolled(items):
        wrong_type(f"'{type_name(items)}' object is not an iterator")
    for item in items:
        return item
    if len(default) == 0:
        raise StopIteration
    return default[0]


@record
class Lazy:
    @lazy
    def __force__(self) -> Any:
        return iterator_of(self)


class enumerate(Lazy):
    items: Any
    start: int

    @lazy
    def __new__(cls, iterable: Any, start: Any = 0) -> Any:
        return make(cls, settled(iterable), as_index(start))

    @lazy
    def __iter__(self) -> Iterator[Any]:
        position = self.start
        for item in self.items:
            yield natural(position) if is_natural(self.start) else position, item
            position += 1


@lazy
def settled(iterable: Any) -> Any:
    """A lazy array is computed now, as the loop that reads it may change its operands."""
    return force(iterable) if type_name(iterable) == "numpy.ndarray" else iterable


class zip(Lazy):
    columns: Any
    strict: bool

    @lazy
    def __new__(cls, *iterables: Any, strict: bool = False) -> Any:
        if any(isinstance(iterable, Spread) for iterable in iterables):
            if count(iterables) > 1:
                refuse("the number of these arguments is not known when compiling", "put them all in one list")
            return long_tuples.transposed(iterables[0].items, strict)
        return make(cls, tuple(settled(iterable) for iterable in iterables), strict)

    @lazy
    def __iter__(self) -> Iterator[Any]:
        if all(is_unrolled(column) for column in self.columns):
            lengths = tuple(len(column) for column in self.columns)
            for k in unrolled(min(lengths) if len(lengths) > 0 else 0):
                yield tuple(column[k] for column in self.columns)
            if self.strict and min(lengths) != max(lengths):
                raise ValueError("zip() arguments have different lengths")
        else:
            # The first may be any iterable, and is read as it comes.
            others = tuple(sequence(column) for column in self.columns[1:])
            k = 0
            for first in self.columns[0]:
                if any(k >= len(other) for other in others):
                    if self.strict:
                        raise ValueError("zip() arguments have different lengths")
                    return
                yield (first,) + tuple(other[natural(k)] for other in others)
                k += 1
            if self.strict and any(k != len(other) for other in others):
                raise ValueError("zip() arguments have different lengths")


class reversed(Lazy):
    items: Any

    @lazy
    def __new__(cls, items: Any) -> Any:
        if is_unrolled(items):
            return make(cls, items[::-1])
        if has(items, "__reversed__"):
            return make(cls, items.__reversed__())
        if not has(items, "__len__") or isinstance(items, set):
            wrong_type(f"'{type_name(items)}' object is not reversible")
        return make(cls, _backward(sequence(settled(items))))

    @lazy
    def __iter__(self) -> Iterator[Any]:
        yield from self.items


def _backward(items: Any) -> Iterator[Any]:
    k = len(items) - 1
    while 0 <= k < len(items):
        yield items[natural(k)]
        k -= 1


class map(Lazy):
    function: Any
    rows: Any

    @lazy
    def __new__(cls, function: Any, *iterables: Any) -> Any:
        return make(cls, function, zip(*iterables))

    @lazy
    def __iter__(self) -> Iterator[Any]:
        for row in self.rows:
            yield self.function(*row)


class filter(Lazy):
    function: Any
    items: Any

    @lazy
    def __new__(cls, function: Any, iterable: Any) -> Any:
        return make(cls, function, settled(iterable))

    @lazy
    def __iter__(self) -> Iterator[Any]:
        for item in self.items:
            if item if self.function is None else self.function(item):
                yield item


@unsplit
def is_same_item(a: Any, b: Any) -> Any:
    """As a container compares its items. CPython takes a NaN for itself, which it knows by its address."""
    if _is_nan(a) and _is_nan(b):
        raise ValueError("two NaNs cannot be compared as items of containers; use math.isnan")
    return a == b


@unsplit
def _is_nan(x: Any) -> Any:
    return isinstance(x, (float, complex, inexact)) and x != x


@lazy
@unsplit
def contains(container: Any, x: Any) -> Any:
    return _contains(container, (force(x),))


@lazy
def _contains(container: Any, boxed: Any) -> Any:
    if not is_unrolled(container) and has(container, "__contains__"):
        return container.__contains__(boxed[0])
    for item in container:
        if is_same_item(item, boxed[0]):
            return True
    return False


@lazy
def _all_items(iterable: Any) -> Any:
    return list(iterable) if isinstance(iterable, iterator) else sequence(settled(iterable))


@lazy
def unpack(iterable: Any, wanted: int) -> Any:
    items = tuple_of(iterable) if isinstance(iterable, Lazy) or type_name(iterable) == "generator" else None
    if items is not None:
        return items
    items = _all_items(iterable)
    if len(items) > wanted:
        raise ValueError(f"too many values to unpack (expected {wanted})")
    if len(items) < wanted:
        raise ValueError(f"not enough values to unpack (expected {wanted}, got {len(items)})")
    return tuple(items[k] for k in unrolled(wanted))


@lazy
def unpack_starred(iterable: Any, before: int, after: int) -> Any:
    items = _all_items(iterable)
    total = len(items)
    if total < before + after:
        raise ValueError(f"not enough values to unpack (expected at least {before + after}, got {total})")
    first = tuple(items[k] for k in unrolled(before))
    last = tuple(items[total - after + k] for k in unrolled(after))
    return first + (list(items[before : total - after]),) + last
