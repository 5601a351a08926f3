"""The stable sort of lists."""

from collections.abc import Callable
from typing import Any

from xvmlib.builtins.hashing import holds_nan
from xvmlib.builtins.sets import Members
from xvmlib.machine import natural, refuse, routine

# Runs of this length are sorted by insertion, and then merged.
RUN_LENGTH = 8


def sort_list(items: list[Any], key: Any, reverse: Any) -> None:
    if key is None:
        _sort(items, _itself, bool(reverse))
        return
    # As in CPython, the list is empty while its keys are computed.
    originals = items.copy()
    items.clear()
    pairs = [(key(item), item) for item in originals]
    if len(items) != 0:
        raise ValueError("list modified during sort")
    _sort(pairs, _first, bool(reverse))
    for pair in pairs:
        items.append(pair[1])


def _itself(item: Any) -> Any:
    return item


def _first(pair: tuple[Any, Any]) -> Any:
    return pair[0]


def _check_order(key: Any) -> None:
    """Where the order is partial, the result would depend on the algorithm."""
    if isinstance(key, Members):
        refuse("sets have no total order to be sorted in", "pass `key=sorted` or `key=len`")
    if holds_nan(key):
        raise ValueError("cannot sort a list that holds NaN")


@routine
def _sort(items: list[Any], key_of: Callable[[Any], Any], reverse: bool) -> None:
    count = len(items)
    if count < 2:
        return
    for item in items:
        _check_order(key_of(item))
    # Reversing before and after keeps equal items in their order.
    if reverse:
        items.reverse()
    for start in range(0, count, RUN_LENGTH):
        _insertion_sort(items, key_of, start, min(start + RUN_LENGTH, count))
    if count > RUN_LENGTH:
        spare = items.copy()
        width = RUN_LENGTH
        while width < count:
            for middle in range(width, count, 2 * width):
                _merge(items, spare, key_of, middle - width, middle, min(middle + width, count))
            width *= 2
    if reverse:
        items.reverse()


def _insertion_sort(items: list[Any], key_of: Callable[[Any], Any], start: int, end: int) -> None:
    for unsorted in range(start + 1, end):
        item = items[natural(unsorted)]
        place = unsorted
        while place > start and key_of(item) < key_of(items[natural(place - 1)]):
            items[natural(place)] = items[natural(place - 1)]
            place -= 1
        items[natural(place)] = item


def _merge(
    items: list[Any],
    spare: list[Any],
    key_of: Callable[[Any], Any],
    start: int,
    middle: int,
    end: int,
) -> None:
    if not key_of(items[middle]) < key_of(items[middle - 1]):
        return
    for k in range(start, middle):
        spare[natural(k)] = items[natural(k)]
    left, right, place = start, middle, start
    while left < middle:
        if right < end and key_of(items[natural(right)]) < key_of(spare[natural(left)]):
            items[natural(place)] = items[natural(right)]
            right += 1
        else:
            items[natural(place)] = spare[natural(left)]
            left += 1
        place += 1
