"""Python's `itertools`, as generators."""

from collections.abc import Iterator
from typing import Any

from xvmlib.builtins import long_tuples
from xvmlib.builtins.iteration import Lazy, sequence
from xvmlib.machine import force, is_constant, is_unrolled, lazy, make, natural, refuse, unrolled

# The most loops that `product` nests for one iterable.
DEEPEST_NEST = 4


def _check_length(length: int, name: str) -> None:
    if length < 0:
        raise ValueError(f"{name} must be non-negative")


def _picked(pool: list[Any], places: list[int], length: int) -> Any:
    if is_constant(length):
        return tuple(pool[natural(places[k])] for k in unrolled(length))
    return long_tuples.tuple(pool[natural(place)] for place in places[:length])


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


class chain(Lazy):
    iterables: Any

    @lazy
    def __new__(cls, *iterables: Any) -> Any:
        return make(cls, iterables)

    @staticmethod
    @lazy
    def from_iterable(iterables: Any) -> Any:
        return make(chain, iterables)

    @lazy
    def __iter__(self) -> Iterator[Any]:
        for iterable in self.iterables:
            for item in iterable:
                yield item


@lazy
def starmap(function: Any, iterable: Any) -> Iterator[Any]:
    for arguments in iterable:
        yield function(*arguments)


@lazy
def compress(data: Any, selectors: Any) -> Iterator[Any]:
    for item, is_selected in zip(data, selectors):
        if is_selected:
            yield item


@lazy
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[tuple[Any, ...]]:
    columns = tuple(sequence(iterable) for iterable in iterables)
    k, filler = 0, force(fillvalue)
    while any(k < len(column) for column in columns):
        yield tuple(column[k] if k < len(column) else filler for column in columns)
        k += 1


@lazy
def groupby(iterable: Any, key: Any = None) -> Iterator[tuple[Any, Any]]:
    keyed = [(item if key is None else key(item), item) for item in iterable]
    start = 0
    while start < len(keyed):
        end = start + 1
        while end < len(keyed) and keyed[start][0] == keyed[end][0]:
            end += 1
        items = [item for _, item in keyed[start:end]]
        yield keyed[start][0], iter(items)
        # A group that is read after the next has been reached is empty.
        items.clear()
        start = end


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
def dropwhile(predicate: Any, iterable: Any) -> Iterator[Any]:
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and bool(predicate(item))
        if not is_dropping:
            yield item


@lazy
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total = force(initial)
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


def _words(pool: list[Any], length: int) -> Iterator[Any]:
    places = [0] * length
    goes_on = length == 0 or len(pool) != 0
    while goes_on:
        yield _picked(pool, places, length)
        k = length - 1
        while k >= 0 and places[k] == len(pool) - 1:
            places[k] = 0
            k -= 1
        goes_on = k >= 0
        if goes_on:
            places[k] += 1


@lazy
def product(*iterables: Any, repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    pools = tuple(list(iterable) for iterable in iterables)
    _check_length(repeat, "repeat")
    if is_constant(repeat) and repeat <= DEEPEST_NEST:
        return _product(pools * repeat)
    if len(pools) != 1:
        refuse("with several iterables, `repeat` must be a small constant", "nest two products")
    return _words(pools[0], repeat)


def _ascending(pool: list[Any], length: int, gap: int) -> Iterator[Any]:
    """The tuples whose places in the pool are at least `gap` apart."""
    _check_length(length, "r")
    places = [k * gap for k in range(length)]
    goes_on = length == 0 or places[-1] < len(pool)
    while goes_on:
        yield _picked(pool, places, length)
        k = length - 1
        while k >= 0 and places[k] == len(pool) - 1 - gap * (length - 1 - k):
            k -= 1
        goes_on = k >= 0
        if goes_on:
            places[k] += 1
            for later in range(k + 1, length):
                places[later] = places[later - 1] + gap


@lazy
def combinations(iterable: Any, r: int) -> Iterator[tuple[Any, ...]]:
    return _ascending(list(iterable), r, 1)


@lazy
def combinations_with_replacement(iterable: Any, r: int) -> Iterator[tuple[Any, ...]]:
    return _ascending(list(iterable), r, 0)


@lazy
def permutations(iterable: Any, r: Any = None) -> Iterator[tuple[Any, ...]]:
    pool = list(iterable)
    # The length of these may be a constant.
    whole = iterable if is_unrolled(iterable) or isinstance(iterable, range) else pool
    return _arrangements(pool, len(whole) if r is None else r)


def _arrangements(pool: list[Any], length: int) -> Iterator[Any]:
    _check_length(length, "r")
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
