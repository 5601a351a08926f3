"""Python's `bisect`: binary search in a sorted sequence."""

from collections.abc import Callable
from typing import Any

from xvmlib.machine import instruction, natural

__all__ = ["bisect", "bisect_left", "bisect_right", "insort", "insort_left", "insort_right"]


def _key_of(item: Any, key: Any) -> Any:
    return item if key is None else key(item)


def _search(a: Any, lo: Any, hi: Any, is_before: Callable[[Any], Any]) -> int:
    """The first place whose item does not come before the one that is sought."""
    low = int(lo)
    if low < 0:
        raise ValueError("lo must be non-negative")
    high = len(a) if hi is None or hi == -1 else int(hi)
    while low < high:
        middle = instruction("Shr", instruction("WrappingAdd", low, high), 1)
        if is_before(a[natural(middle)]):
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, lo, hi, lambda item: _key_of(item, key) < x)


def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, lo, hi, lambda item: not x < _key_of(item, key))


def insort_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_left(a, _key_of(x, key), lo, hi, key=key), x)


def insort_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, _key_of(x, key), lo, hi, key=key), x)


bisect = bisect_right
insort = insort_right
