"""Runs a `prange` in chunks. The compiler has found what its iterations read and write.

Each task has a copy of the loop's arrays, and hands back the slices that it has written.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from xvmlib.builtins.ranges import range, range_bounds
from xvmlib.machine import (
    empty_cells,
    iteration,
    join,
    make,
    record,
    routine,
    spawn,
    unsplit,
    wait,
)
from xvmlib.numpy.arrays import extent, is_contiguous, may_share_memory
from xvmlib.numpy.dtypes import cast
from xvmlib.xvm.transfer import pack, unpack

# How many chunks there are depends only on the range and on the program, and so does the order of a sum.
FEW_CHUNKS = 16
MOST_CHUNKS = 256
GOOD_CHUNK = 256


class prange(range):
    placement: Any

    def __new__(cls, *bounds: Any, node: Any = None, requires: Any = None, rank: Any = None) -> Any:
        return make(cls, *range_bounds(bounds), (node, requires, rank))


@record
class Chunk:
    iterations: Any
    # Each generator from outside the loop, with what stands for its state before the loop.
    streams: Any

    def __iter__(self) -> Iterator[int]:
        for i in self.iterations:
            for generator, key in self.streams:
                if generator is not None:
                    generator.__enter_iteration__(key, i)
            yield iteration(i)


@unsplit
def _combined(op: str, a: Any, b: Any) -> Any:
    if op == "min" or op == "max":
        is_scalar = np.isscalar(a)
        if op == "min":
            return min(a, b) if is_scalar else np.where(b < a, b, a)
        return max(a, b) if is_scalar else np.where(b > a, b, a)
    if op == "+" or op == "*":
        return a + b if op == "+" else a * b
    return a & b if op == "&" else a | b if op == "|" else a ^ b


def _neutral(op: str, x: Any) -> Any:
    """What a chunk after the first starts with, in the type of `x`."""
    if op in ("min", "max", "&", "|"):
        return x
    return type(x)(1 if op == "*" else 0)


@record
class Total:
    """A variable that the loop accumulates into."""

    op: str
    start: Any


def total(op: str, start: Any) -> Any:
    """For an array, which is changed in place, its start is `None`."""
    return Total(op, start if np.isscalar(start) else None)


def check_ordered(x: Any) -> None:
    if x != x:
        raise ValueError("in a prange, min and max take a NaN only with the variable as their first argument")


@record
class ArrayTotal:
    """An array that the loop accumulates into, anywhere."""

    array: Any
    op: str
    is_large = True

    def fits(self, iterations: Any) -> bool:
        return True

    def prepare(self, iterations: Any, is_first: bool) -> None:
        if not is_first and self.op in ("+", "*", "^"):
            self.array.fill(cast(1 if self.op == "*" else 0, self.array.dtype))

    def written(self, iterations: Any) -> Any:
        return self.array

    def merge(self, iterations: Any, is_first: bool, written: Any) -> None:
        self.array[...] = written if is_first else _combined(self.op, self.array, written)


@record
class Slices:
    """An array in which iteration `i` reaches only `scale * i + offset` of one axis, for some offsets."""

    array: Any
    axis: int
    scale: int
    writes: Any
    reaches: Any

    @property
    def is_large(self) -> Any:
        """Whether each task needs a copy of all of it."""
        return self.axis > 0

    def _span(self, iterations: Any) -> tuple[int, int]:
        first, last = self.scale * iterations[0], self.scale * iterations[-1]
        return min(first, last) + min(self.reaches), max(first, last) + max(self.reaches) + 1

    def fits(self, iterations: Any) -> bool:
        """Whether no index counts from the end, and no iteration reaches another's slice."""
        low, high = self._span(iterations)
        stride = self.scale * iterations.step
        is_apart = all(a == b or (a - b) % stride != 0 for a in self.writes for b in self.reaches)
        # A view whose slices overlap, as a broadcast one, has a step of zero.
        return is_apart and low >= 0 and high <= self.array.shape[self.axis] and self.array.steps[self.axis] != 0

    def prepare(self, iterations: Any, is_first: bool) -> None:
        """Gives up the other tasks' rows, so that the first store copies only this task's."""
        if self.axis == 0 and is_contiguous(self.array):
            low, high = self._span(iterations)
            for part in (self.array[:low], self.array[high:]):
                if part.size > 0:
                    first, end = extent(part)
                    empty_cells(part.memory, part.start, end - first)

    def _view(self, iterations: Any, offset: int) -> Any:
        rest = self.array[(slice(None),) * self.axis + (slice(self.scale * iterations[0] + offset, None, self.scale * iterations.step),)]
        return rest[(slice(None),) * self.axis + (slice(len(iterations)),)]

    def written(self, iterations: Any) -> Any:
        return tuple(self._view(iterations, offset) for offset in self.writes)

    def merge(self, iterations: Any, is_first: bool, written: Any) -> None:
        for offset, values in zip(self.writes, written):
            self._view(iterations, offset)[...] = values


def array_total(array: Any, op: str) -> Any:
    return None if array is None else ArrayTotal(array, op)


def slices(array: Any, axis: int, scale: int, writes: Any, reaches: Any) -> Any:
    return None if array is None else Slices(array, axis, scale, writes, reaches)


@record
class Plan:
    """Any of these is `None` where a variable holds something else in this run."""

    written: Any
    read: Any
    generators: Any


def _overlap(output: Any, other: Any) -> bool:
    if output is None or other is None:
        return False
    return may_share_memory(output.array, other if isinstance(other, np.ndarray) else other.array)


def is_independent(span: Any, plan: Plan) -> bool:
    """What only the run can tell."""
    if len(span) < 2:
        return False
    for k, output in enumerate(plan.written):
        if output is not None and not output.fits(span):
            return False
        for other in plan.written[:k] + plan.read:
            if _overlap(output, other):
                return False
    return True


def _distinct(generators: Any) -> Any:
    """One may have several names, as that of `np.random` has in each of its functions."""
    return tuple(None if any(it is other for other in generators[:k]) else it for k, it in enumerate(generators))


def _starts(totals: Any, is_first: bool) -> Any:
    return tuple(None if it.start is None else it.start if is_first else _neutral(it.op, it.start) for it in totals)


def _part(span: Any, chunk: int, chunks: int) -> Any:
    size, step = len(span), span.step
    low = chunk * (size // chunks) + min(chunk, size % chunks)
    start = span.start + low * step
    return make(range, start, start + (size // chunks + (chunk < size % chunks)) * step, step)


def rehearse(body: Any, span: Any, totals: Any) -> None:
    """Is compiled and thrown away, for the compiler to see the body's accesses."""
    _run_body(body, _part(span, 0, 1), (), _starts(totals, True))


def _run_body(body: Any, iterations: Any, streams: Any, starts: Any) -> Any:
    return body(Chunk(iterations, streams), starts)


@routine
def _chunk(body: Any, iterations: Any, is_first: bool, totals: Any, outputs: Any, streams: Any) -> Any:
    for output in outputs:
        if output is not None:
            output.prepare(iterations, is_first)
    results = _run_body(body, iterations, streams, _starts(totals, is_first))
    written = tuple(None if output is None else output.written(iterations) for output in outputs)
    states = tuple(None if generator is None else generator.__leave_chunk__() for generator, _ in streams)
    return pack((results, written, states))


def run(body: Any, span: Any, totals: Any, plan: Plan) -> Any:
    """Gives the totals."""
    size = len(span)
    chunks = min(size, max(FEW_CHUNKS, min(size // GOOD_CHUNK, MOST_CHUNKS)))
    if any(output is not None and output.is_large for output in plan.written):
        chunks = min(chunks, FEW_CHUNKS)
    streams = tuple((it, None if it is None else it.__enter_loop__()) for it in _distinct(plan.generators))

    def start(chunk: int) -> Any:
        return spawn(_chunk, span.placement, False, body, _part(span, chunk, chunks), chunk == 0, totals, plan.written, streams)

    # A list or a loop's variable could widen the type of `blank`, which must be exactly the task's.
    first, blank = start(0)
    places = [first]
    for chunk in range(1, chunks):
        places.append(start(chunk)[0])
    # No array changes until every task has ended, so none has to be copied for them.
    for place in places:
        wait(place)
    results = _merge(join(first, blank), _part(span, 0, chunks), True, plan)
    for chunk in range(1, chunks):
        more = _merge(join(places[chunk], blank), _part(span, chunk, chunks), False, plan)
        results = tuple(None if it.start is None else _combined(it.op, a, b) for it, a, b in zip(totals, results, more))
    return results


@routine
def _merge(outcome: Any, iterations: Any, is_first: bool, plan: Plan) -> Any:
    results, written, states = unpack(outcome)
    for output, values in zip(plan.written, written):
        if output is not None:
            output.merge(iterations, is_first, values)
    for generator, state in zip(plan.generators, states):
        if state is not None:
            generator.__adopt__(state)
    return results
