"""Python's `heapq`: binary heaps in lists, laid out as CPython lays them out."""

from collections.abc import Iterator
from typing import Any

from xvmlib.machine import lazy, natural, routine, type_name, wrong_type

__all__ = [
    "heapify",
    "heappop",
    "heappush",
    "heappushpop",
    "heapreplace",
    "merge",
    "nlargest",
    "nsmallest",
]


def _check_list(heap: Any) -> None:
    if not isinstance(heap, list):
        wrong_type(f"a heap must be a list, not {type_name(heap)}")


def _rise(heap: list[Any], item: Any, place: int, top: int) -> None:
    """Stores the item at this place or above it, as far up as `top`."""
    while place > top:
        parent = (place - 1) >> 1
        above = heap[natural(parent)]
        if not item < above:
            break
        heap[natural(place)] = above
        place = parent
    heap[natural(place)] = item


@routine
def _sink(heap: list[Any], item: Any, top: int) -> None:
    """Replaces the item at `top`. The gap goes down to a leaf, and the new item rises from there."""
    count = len(heap)
    place = top
    child = 2 * place + 1
    while child < count:
        if child + 1 < count:
            child += int(not heap[natural(child)] < heap[natural(child + 1)])
        heap[natural(place)] = heap[natural(child)]
        place = child
        child = 2 * place + 1
    _rise(heap, item, place, top)


def heappush(heap: list[Any], item: Any) -> None:
    _check_list(heap)
    heap.append(item)
    _rise(heap, item, len(heap) - 1, 0)


def heappop(heap: list[Any]) -> Any:
    _check_list(heap)
    if len(heap) == 0:
        raise IndexError("index out of range")
    smallest = heap[0]
    last = heap.pop()
    if len(heap) != 0:
        _sink(heap, last, 0)
    return smallest


def heapreplace(heap: list[Any], item: Any) -> Any:
    _check_list(heap)
    if len(heap) == 0:
        raise IndexError("index out of range")
    smallest = heap[0]
    _sink(heap, item, 0)
    return smallest


def heappushpop(heap: list[Any], item: Any) -> Any:
    _check_list(heap)
    if len(heap) != 0 and heap[0] < item:
        return heapreplace(heap, item)
    return item


def heapify(heap: list[Any]) -> None:
    _check_list(heap)
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, heap[top], top)


@lazy
def nsmallest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key)[: max(n, 0)]


@lazy
def nlargest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


@lazy
def merge(*iterables: Any, key: Any = None, reverse: bool = False) -> Iterator[Any]:
    # The inputs lie one after another in one list.
    items: list[Any] = []
    heads, ends = [], []
    for iterable in iterables:
        heads.append(len(items))
        items.extend(iterable)
        ends.append(len(items))
    keys = items if key is None else [key(item) for item in items]
    for _ in range(len(items)):
        best = -1
        for source in range(len(heads)):
            if heads[source] == ends[source]:
                continue
            if best < 0 or _precedes(keys[heads[source]], keys[heads[best]], reverse):
                best = source
        heads[best] += 1
        yield items[heads[best] - 1]


def _precedes(first: Any, second: Any, reverse: bool) -> Any:
    return second < first if reverse else first < second
