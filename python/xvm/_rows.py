"""`map`: one call for each row of its arguments.

Rows run ahead on copies, and take effect in order. One whose values an earlier row has changed
meanwhile, such as a generator that they share, is run again. So the results are a plain loop's.
"""

import contextvars
import io
import itertools
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent import futures
from typing import Any, TypeVar, overload

from xvm._jobs import Run
from xvm._native import Control, Work
from xvm._options import present
from xvm._progress import Bar

_T = TypeVar("_T")
_Row = tuple[tuple[Any, ...], dict[str, Any]]
_Prepare = Callable[[tuple[Any, ...], dict[str, Any]], Work]

ROWS_ON_CLUSTER = 64
# For each row that runs, so many may wait or have ended.
LOOK_AHEAD = 4


class Rows(Sequence[_T]):
    """The results of `map`. Asking for a row that has failed raises its exception.

    `errors` has those exceptions, by row.
    """

    __module__ = "xvm"

    def __init__(self, results: list[Any], errors: dict[int, Exception]) -> None:
        self._results, self.errors = results, errors

    def __len__(self) -> int:
        return len(self._results)

    @overload
    def __getitem__(self, row: int) -> _T: ...
    @overload
    def __getitem__(self, row: slice) -> list[_T]: ...
    def __getitem__(self, row: int | slice) -> Any:
        chosen = range(len(self))[row]
        if isinstance(chosen, range):
            return [self[it] for it in chosen]
        if chosen in self.errors:
            raise self.errors[chosen]
        return self._results[chosen]

    def __iter__(self) -> Iterator[_T]:
        # The inherited one would take a row's `IndexError` for the end.
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        return f"Rows({[self.errors.get(row, result) for row, result in enumerate(self._results)]!r})"


def _rows_of(columns: tuple[Any, ...], keyword_columns: dict[str, Any]) -> list[_Row]:
    given = [*columns, *keyword_columns.values()]
    varying = [isinstance(it, Iterable) and not isinstance(it, str) for it in given]
    lengths = {len(it) for it in itertools.compress(given, varying) if isinstance(it, Sized)}
    if not any(varying) or len(lengths) > 1:
        raise ValueError("map() needs iterables of one length; give a value for all rows with `itertools.repeat`")
    rows = zip(*(it if varies else itertools.repeat(it) for it, varies in zip(given, varying)))
    return [(row[: len(columns)], dict(zip(keyword_columns, row[len(columns) :]))) for row in rows]


class _Attempt:
    def __init__(self, prepare: _Prepare, row: _Row, pool: futures.Executor) -> None:
        self.row, self.lines = row, io.StringIO()
        self._control = Control(self.lines, False)
        self._run: Run | None = None
        self.future = pool.submit(contextvars.copy_context().run, self._perform, prepare)

    def _perform(self, prepare: _Prepare) -> Run:
        self._run = Run(prepare(*self.row), present(), self._control)
        self._run.wait()
        return self._run

    def interrupt(self) -> None:
        self.future.cancel()
        self._control.stop()
        if self._run is not None:
            self._run.interrupt()


def run(prepare: _Prepare, columns: tuple[Any, ...], keyword_columns: dict[str, Any]) -> Rows[Any]:
    rows, values = _rows_of(columns, keyword_columns), present().values
    width = ROWS_ON_CLUSTER if values.get("cluster") else values.get("threads") or os.cpu_count() or 1
    results: list[Any] = []
    errors: dict[int, Exception] = {}
    attempts: deque[_Attempt] = deque()
    window, bar = width * LOOK_AHEAD, Bar()
    with futures.ThreadPoolExecutor(width, "xvm") as pool:
        try:
            while len(results) < len(rows):
                attempts += (
                    _Attempt(prepare, row, pool) for row in rows[len(results) + len(attempts) : len(results) + window]
                )
                first = attempts[0]
                while not futures.wait([first.future], timeout=0.1).done:
                    bar.update((len(results), len(rows)), 0, 0)
                ended, now = first.future.result(), prepare(*first.row) if window > 1 else None
                if now and (now.code, now.digest) != (ended.work.code, ended.work.digest):
                    # The rows depend on each other, so running ahead is of no use.
                    window = 1
                    while attempts:
                        attempts.pop().interrupt()
                    continue
                if lines := attempts.popleft().lines.getvalue():
                    bar.make_way()
                    sys.stdout.write(lines)
                try:
                    results.append(ended.finish())
                except Exception as error:
                    errors[len(results)] = error
                    results.append(None)
                bar.update((len(results), len(rows)), 0, 0)
        finally:
            bar.close()
            for attempt in attempts:
                attempt.interrupt()
    return Rows(results, errors)
