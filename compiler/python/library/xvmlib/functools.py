"""Python's `functools`."""

from collections.abc import Callable
from typing import Any

from xvmlib.machine import fixed, force, lazy, record, type_name, wrong_type
from xvmlib.typing import NamedTuple


@lazy
def reduce(function: Callable[[Any, Any], Any], iterable: Any, *initial: Any) -> Any:
    if len(initial) > 1:
        wrong_type("reduce expected at most 3 arguments")
    # The value so far is in a tuple, as it may be None.
    state = force(initial) if len(initial) == 1 else None
    for item in iterable:
        state = (item,) if state is None else (function(state[0], item),)
    if state is None:
        raise TypeError("reduce() of empty iterable with no initial value")
    return state[0]


def _overridden(old: Any, new: Any) -> Any:
    names = tuple(name for name, _ in new)
    return tuple(pair for pair in old if pair[0] not in names) + new


def partial(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Callable[..., Any]:
    def call(*more: Any, **more_keywords: Any) -> Any:
        return function(*arguments, *more, **_overridden(keywords, more_keywords))

    return call


@record
class _Compared:
    value: Any
    compare: Callable[[Any, Any], Any]

    def __lt__(self, other: "_Compared") -> Any:
        return self.compare(self.value, other.value) < 0

    def __gt__(self, other: "_Compared") -> Any:
        return self.compare(self.value, other.value) > 0

    def __eq__(self, other: Any) -> Any:
        return self.compare(self.value, other.value) == 0


def cmp_to_key(mycmp: Callable[[Any, Any], Any]) -> Callable[[Any], _Compared]:
    return lambda value: _Compared(value, mycmp)


@record
class CacheInfo(NamedTuple):
    hits: int
    misses: int
    maxsize: Any
    currsize: int


class _Cached:
    """A function with its results, from the least to the most recently used."""

    def __init__(self, function: Callable[..., Any], maxsize: Any, typed: bool) -> None:
        self.__wrapped__ = function
        self._maxsize = None if maxsize is None else max(maxsize, 0)
        self._typed = fixed(typed)
        self._results: Any = {}
        self._hits = self._misses = 0

    @property
    def __name__(self) -> str:
        return self.__wrapped__.__name__

    def _key(self, arguments: Any, keywords: Any) -> Any:
        """Two calls have equal keys exactly where they have in CPython."""
        if self._typed:
            values = arguments + tuple(value for _, value in keywords)
            return (arguments, keywords, tuple(type_name(value) for value in values))
        if len(arguments) == 1 and len(keywords) == 0 and type_name(arguments[0]) == "int":
            return arguments[0]
        return (arguments, keywords)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        key, results = self._key(arguments, keywords), self._results
        if key in results:
            self._hits += 1
            if self._maxsize is not None:
                results[key] = results.pop(key)
            return results[key]
        self._misses += 1
        result = self.__wrapped__(*arguments, **keywords)
        results[key] = result
        if self._maxsize is not None and len(results) > self._maxsize:
            results.pop(results.key_at(results.first_entry))
        return result

    def cache_info(self) -> CacheInfo:
        return CacheInfo(self._hits, self._misses, self._maxsize, len(self._results))

    def cache_clear(self) -> None:
        self._results.clear()
        self._hits = self._misses = 0


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return _Cached(maxsize, 128, typed)
    if not (maxsize is None or isinstance(maxsize, int)):
        wrong_type("Expected first argument to be an integer, a callable, or None")
    return lambda function: _Cached(function, maxsize, typed)


def cache(user_function: Callable[..., Any], /) -> _Cached:
    return _Cached(user_function, None, False)
