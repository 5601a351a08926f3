"""Python's `copy`, for numbers, containers and arrays."""

from collections import deque
from typing import Any

import numpy as np

from xvmlib.machine import address, refuse, type_name


def _is_atomic(x: Any) -> bool:
    return x is None or isinstance(x, (int, float, complex, str, range, np.generic))


def copy(x: Any) -> Any:
    if _is_atomic(x) or isinstance(x, tuple):
        return x
    if isinstance(x, np.ndarray):
        return np.copy(x)
    if not isinstance(x, (list, dict, set, deque)):
        refuse(f"a '{type_name(x)}' cannot be copied", "make a new one from its fields")
    return x.copy()


def deepcopy(x: Any) -> Any:
    return _deep_copy(x, set())


def _deep_copy(x: Any, seen: set[int]) -> Any:
    if _is_atomic(x):
        return x
    if isinstance(x, tuple):
        items = tuple(_deep_copy(item, seen) for item in x)
        return items if type(x) is tuple else type(x)(*items)
    result = copy(x)
    # CPython would put one copy in both places.
    if address(x) in seen:
        raise NotImplementedError("deepcopy of a value that holds the same list or array twice")
    seen.add(address(x))
    if isinstance(x, dict):
        for key, value in x.items():
            result[key] = _deep_copy(value, seen)
    elif isinstance(x, (list, deque)):
        for k in range(len(x)):
            result[k] = _deep_copy(x[k], seen)
    return result
