"""Python's `itertools`, as generators."""

from collections.abc import Iterator
from typing import Any

from xvmlib.machine import is_constant, is_unrolled, lazy, natural, refuse, unrolled


def _constant_length(length: int, name: str) -> int:
    if not is_constant(length):
        refuse(f"`{name}` is the length of a tuple, so it must be a constant", "write a number")
    if length < 0:
        raise ValueError(f"{name} must be non-negative")
    return length


def _picked(pool: list[Any], places: list[int], length: int) -> tuple[Any, ...]:
    return tuple(pool[natural(places[k])] for k in unrolled(length))


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def repeat(object: Any, times: Any = None) -> Iterator[Any]:
    done = 0
    while times is None or done < times:
        yield object
        done += 1


@lazy
def cycle(iterable: Any) -> Iterator[Any]:
    items = list(iterable)
    while len(items) != 0:
        for item in items:
            yield item


@lazy
def chain(*iterables: Any) -> Iterator[Any]:
    for iterable in iterables:
        for item in iterable:
            yield item


@lazy
def islice(iterable: Any, *limits: Any) -> Iterator[Any]:
    start, stop, step = (None, limits[0], None) if len(limits) == 1 else (*limits, None)[:3]
    wanted = 0 if start is None else start
    stride = 1 if step is None else step
    if wanted < 0 or stride <= 0 or (stop is not None and stop < 0):
        raise ValueError("Indices for islice() must not be negative, and its step must be positive")
    # No item is taken beyond the last that CPython takes.
    end = -1 if stop is None else max(stop, wanted)
    if end == 0:
        return
    position = 0
    for item in iterable:
        if position == wanted:
            yield item
            wanted += stride
        position += 1
        if position == end:
            return


@lazy
def takewhile(predicate: Any, iterable: Any) -> Iterator[Any]:
    for item in iterable:
        if not predicate(item):
            return
        yield item


@lazy
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total = initial
    if initial is not None:
        yield total
    for item in iterable:
        if total is None:
            total = item
        else:
            total = total + item if func is None else func(total, item)
        yield total


@lazy
def pairwise(iterable: Any) -> Iterator[tuple[Any, Any]]:
    # In a tuple, as an item may be None.
    previous = None
    for item in iterable:
        if previous is not None:
            yield (previous[0], item)
        previous = (item,)


def _product(pools: tuple[list[Any], ...]) -> Iterator[tuple[Any, ...]]:
    if len(pools) == 0:
        yield ()
    else:
        for item in pools[0]:
            for rest in _product(pools[1:]):
                yield (item, *rest)


@lazy
def product(*iterables: Any, repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    pools = tuple(list(iterable) for iterable in iterables)
    return _product(pools * _constant_length(repeat, "repeat"))


def _ascending(pool: list[Any], length: int, start: int, gap: int) -> Iterator[tuple[Any, ...]]:
    """The tuples whose places in the pool are at least `gap` apart."""
    if length == 0:
        yield ()
    else:
        for place in range(start, len(pool) - gap * (length - 1)):
            for rest in _ascending(pool, length - 1, place + gap, gap):
                yield (pool[natural(place)], *rest)


@lazy
def combinations(iterable: Any, r: int) -> Iterator[tuple[Any, ...]]:
    return _ascending(list(iterable), _constant_length(r, "r"), 0, 1)


@lazy
def combinations_with_replacement(iterable: Any, r: int) -> Iterator[tuple[Any, ...]]:
    return _ascending(list(iterable), _constant_length(r, "r"), 0, 0)


@lazy
def permutations(iterable: Any, r: Any = None) -> Iterator[tuple[Any, ...]]:
    if r is None and not (is_unrolled(iterable) or isinstance(iterable, range)):
        refuse("the length of these permutations is not a constant", "pass it as `r`")
    length = _constant_length(len(iterable) if r is None else r, "r")
    pool = list(iterable)
    places = list(range(len(pool)))
    goes_on = length <= len(pool)
    while goes_on:
        yield _picked(pool, places, length)
        goes_on = _advance(places, length)


def _reverse_from(places: list[int], start: int) -> None:
    end = len(places) - 1
    while start < end:
        places[start], places[end] = places[end], places[start]
        start, end = start + 1, end - 1


def _advance(places: list[int], length: int) -> bool:
    """Goes to the next permutation whose first `length` places differ, if there is one."""
    _reverse_from(places, length)
    pivot = len(places) - 2
    while pivot >= 0 and places[pivot] > places[pivot + 1]:
        pivot -= 1
    if pivot < 0:
        return False
    larger = len(places) - 1
    while places[larger] < places[pivot]:
        larger -= 1
    places[pivot], places[larger] = places[larger], places[pivot]
    _reverse_from(places, pivot + 1)
    return True
